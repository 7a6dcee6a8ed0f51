//! Which predictor answers for a branch, and what it costs: by the ARM1176 manual, and in a tight
//! loop by timings from a Raspberry Pi.

use super::{Assumptions, Branch, Kind, Lookup, Observation, Source};
use crate::cpu::arm11::Predictors;

/// The cycles of a taken branch that the static rule or the return stack predicted rightly.
const REDIRECT_CYCLES: u8 = 4;
/// A branch that is resolved in the pipeline, with the flags ready in time.
const EARLY_RESOLVE_CYCLES: u8 = 5;
/// The same with the flags set by the instruction before, or after a wrong return address.
const LATE_RESOLVE_CYCLES: u8 = 7;
const LOAD_CYCLES: u8 = 8;
const STACK_LOAD_CYCLES: u8 = 9;
/// What the core fetches in one cycle.
const FETCH_BYTES: u32 = 8;

/// What predicted a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mechanism {
    /// Its counter in the BTAC.
    Dynamic,
    /// Its direction.
    Static,
    /// The return stack.
    ReturnStack,
    /// Nothing did, so the core fetched straight on.
    None,
}

/// What one run of a branch cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What predicted it.
    pub by: Mechanism,
    /// Whether the core fetched down the wrong path, as it also does past a taken branch that
    /// nothing predicted.
    pub mispredicted: bool,
    /// The cycles of the whole instruction: 0 if it was folded.
    pub cycles: u8,
    /// The cycles beyond those of a perfect prediction with every switch on.
    pub lost_cycles: u8,
}

impl Observation {
    /// Prices this run of `branch` under `switches`, which may turn off, but not on, predictors
    /// that were on when it was observed.
    pub fn verdict(self, branch: &Branch, switches: Predictors, assumed: &Assumptions) -> Verdict {
        let on = |switch: bool| switches.enabled && switch;
        let hit = matches!(self.lookup, Lookup::Right | Lookup::Wrong);
        let (by, right) = match branch.kind {
            Kind::Jump(_) | Kind::Call(_) if hit && on(switches.dynamic) => {
                (Mechanism::Dynamic, self.lookup == Lookup::Right)
            }
            Kind::Jump(_) | Kind::Call(_) if on(switches.static_rule) => {
                (Mechanism::Static, static_rule_takes(branch, assumed) == self.taken)
            }
            Kind::Return(_) if hit && on(switches.return_stack) => {
                (Mechanism::ReturnStack, self.lookup == Lookup::Right)
            }
            _ => (Mechanism::None, !self.taken),
        };

        let foldable = matches!(branch.kind, Kind::Jump(_)) && !self.lands_on_branch;
        let wait = if self.taken { fetch_wait(branch) } else { 0 };
        let best = match branch.target() {
            Some(_) => u8::from(!foldable).max(wait),
            None if self.taken => REDIRECT_CYCLES,
            None => 1,
        };
        let cycles = match by {
            _ if !right => recovery_cycles(branch, by),
            Mechanism::Dynamic if switches.folding => best,
            Mechanism::Static | Mechanism::ReturnStack if self.taken => REDIRECT_CYCLES,
            _ => wait.max(1),
        };
        Verdict { by, mispredicted: !right, cycles, lost_cycles: cycles - best }
    }
}

/// The cycles for which a loop of straight-line code waits for its own instructions. A turn takes
/// at least one cycle more than the doublewords that it fetches, and its body hides one for each
/// instruction. That fits both loops that were timed with prediction on, and is assumed for others.
fn fetch_wait(branch: &Branch) -> u8 {
    match branch.kind {
        Kind::Jump(head) if head <= branch.address && !branch.encloses_branch => {
            let doublewords = branch.address / FETCH_BYTES - head / FETCH_BYTES + 1;
            let size = branch.fall_through.wrapping_sub(branch.address).max(1);
            (doublewords + 1).saturating_sub((branch.address - head) / size) as u8
        }
        _ => 0,
    }
}

fn static_rule_takes(branch: &Branch, assumed: &Assumptions) -> bool {
    match branch.kind {
        Kind::Jump(target) if target <= branch.address => true,
        Kind::Jump(_) => !branch.conditional && assumed.forward_jump_is_taken,
        _ => !branch.conditional,
    }
}

fn recovery_cycles(branch: &Branch, by: Mechanism) -> u8 {
    match branch.kind {
        Kind::Return(Source::Stack | Source::ThumbPop) | Kind::ExceptionReturn { loaded: true } => {
            STACK_LOAD_CYCLES
        }
        Kind::Loaded => LOAD_CYCLES,
        _ if by == Mechanism::ReturnStack => LATE_RESOLVE_CYCLES,
        _ if branch.conditional => {
            LATE_RESOLVE_CYCLES.saturating_sub(branch.flag_distance).max(EARLY_RESOLVE_CYCLES)
        }
        _ => EARLY_RESOLVE_CYCLES,
    }
}
