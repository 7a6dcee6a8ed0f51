//! Finds the call chains that overflow the return stack, by keeping the whole stack beside it.

use std::collections::VecDeque;

use cmn700::model::arm11::{Branch, Kind, Lookup, RETURN_STACK_ENTRIES};

use super::tally::Tally;

/// Deeper recursion, and calls that never return, lose their oldest frames.
const MAX_FRAMES: usize = 4096;
/// How many frames a return may skip, as `longjmp` does, and still be matched with its call.
const MAX_SKIPPED_FRAMES: usize = 16;

/// The addresses of one more nested call than the return stack holds, outermost first.
pub type Chain = [u32; RETURN_STACK_ENTRIES + 1];

/// Tells one run of a function from every other.
pub type Activation = u64;

struct Frame {
    call: u32,
    return_address: u32,
    activation: Activation,
    /// The calls that pushed this one off the return stack.
    lost_to: Option<Chain>,
}

#[derive(Default)]
pub struct Calls {
    frames: VecDeque<Frame>,
    made: u64,
    /// The returns that each chain left without a right prediction.
    pub overflows: Tally<Chain>,
}

impl Calls {
    #[inline]
    pub fn activation(&self) -> Activation {
        self.frames.back().map_or(0, |frame| frame.activation)
    }

    /// Notes a taken call.
    #[inline]
    pub fn enter(&mut self, call: &Branch) {
        if self.frames.len() == MAX_FRAMES {
            self.frames.pop_front();
        }
        self.made += 1;
        self.frames.push_back(Frame {
            call: call.address,
            return_address: call.fall_through,
            activation: self.made,
            lost_to: None,
        });
        if let Some(lost) = self.frames.len().checked_sub(RETURN_STACK_ENTRIES + 1) {
            let chain = std::array::from_fn(|depth| self.frames[lost + depth].call);
            self.frames[lost].lost_to.get_or_insert(chain);
        }
    }

    /// Notes a taken indirect branch, which is a return if it goes back to a caller.
    #[inline]
    pub fn leave(&mut self, branch: &Branch, next: u32, lookup: Lookup) {
        let reach = if matches!(branch.kind, Kind::Return(_)) { MAX_SKIPPED_FRAMES } else { 0 };
        let mut newest_first = self.frames.iter().enumerate().rev().take(1 + reach);
        let Some((depth, frame)) = newest_first.find(|(_, frame)| frame.return_address == next)
        else {
            return;
        };
        if let (Some(chain), Lookup::Miss | Lookup::Wrong) = (frame.lost_to, lookup) {
            self.overflows.add(chain, 1);
        }
        self.frames.truncate(depth);
    }
}
