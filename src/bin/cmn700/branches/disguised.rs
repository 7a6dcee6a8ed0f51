//! Finds the returns that are spoiled by calls such as `mov lr, pc; mov pc, r3`.
//!
//! Such a call pushes nothing on the return stack, yet its return pops. So that return goes wrong,
//! and those of its callers too. A second predictor, which is told of these calls, shows which.

use cmn700::model::arm11::{Branch, Kind, Lookup, Outcome, Predictor};
use rustc_hash::FxHashMap;

/// A return that would have been predicted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spoiled {
    /// The address of the call that is to blame.
    pub call: u32,
    pub branch: Branch,
    /// The return stack was empty, rather than wrong.
    pub was_empty: bool,
}

#[derive(Default)]
pub struct Disguised {
    /// The predictor that sees disguised calls as calls. It is made at the first of them.
    pub informed: Option<Predictor>,
    /// The address of each call, by the address after it.
    calls: FxHashMap<u32, u32>,
    /// The address of the latest disguised call.
    latest: u32,
    pub spoiled: FxHashMap<Spoiled, u64>,
}

impl Disguised {
    /// Notes a disguised call, which the `real` predictor has taken for a jump.
    #[cold]
    pub fn call(&mut self, branch: &Branch, outcome: Outcome, real: &Predictor) {
        let informed = self.informed.get_or_insert_with(|| real.clone());
        informed.observe(&Branch { kind: Kind::IndirectCall, ..*branch }, outcome);
        self.calls.insert(branch.fall_through, branch.address);
        self.latest = branch.address;
    }

    /// Notes any other branch, for which the real predictor gave `lookup`.
    #[inline]
    pub fn other(&mut self, branch: &Branch, outcome: Outcome, lookup: Lookup) {
        let Some(informed) = &mut self.informed else { return };
        let would_be_right = informed.observe(branch, outcome).lookup == Lookup::Right;
        if would_be_right && lookup != Lookup::Right && matches!(branch.kind, Kind::Return(_)) {
            let call = self.calls.get(&outcome.next).copied().unwrap_or(self.latest);
            let spoiled = Spoiled { call, branch: *branch, was_empty: lookup == Lookup::Miss };
            *self.spoiled.entry(spoiled).or_default() += 1;
        }
    }
}
