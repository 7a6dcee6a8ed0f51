//! The audit across chips: what no one chip's registers can show.

mod compare;
mod mismatch;
mod side;

pub use mismatch::{Disagreement, Mismatch};

use super::{End, System};
use alloc::vec::Vec;
use compare::Survey;
use side::Side;

impl System {
    /// Finds the IDs, ranges and modes on which the chips disagree. Each chip's own faults are left
    /// to [its audit](crate::Cmn::audit). It changes no register.
    pub fn audit(&self) -> Vec<Disagreement> {
        Survey::of(self).disagreements()
    }

    /// Joins the gateways that name each other's home agents, for chips whose wiring is not known.
    /// Of those that remain, it joins two if one names the other, so that [`audit`](Self::audit)
    /// can say what is wrong with the second. A gateway to CXL memory is never joined.
    pub fn join_by_ids(&mut self) {
        let mut sides = Side::all(self);
        sides.retain(|side| side.is_in_use() && !side.leads_to_memory());
        let mut pairs: Vec<(u8, End, End)> = Vec::new();
        for near in &sides {
            for far in sides.iter().filter(|far| far.end.chip > near.end.chip) {
                pairs.push((
                    u8::from(near.names(far)) + u8::from(far.names(near)),
                    near.end,
                    far.end,
                ));
            }
        }
        pairs.sort_by_key(|&(evidence, ..)| core::cmp::Reverse(evidence));
        for (_, near, far) in pairs.into_iter().filter(|&(evidence, ..)| evidence > 0) {
            // Joining fails only where an end has been joined on better evidence.
            _ = self.join(near, far);
        }
    }
}
