//! The predictors' state: the BTAC and the return stack.

use super::{Assumptions, Branch, Kind, Outcome, Source, Verdict};
use crate::cpu::arm11::Predictors;

/// The entries of the direct-mapped branch target address cache.
#[doc(hidden)]
pub const BTAC_ENTRIES: usize = 128;
/// The calls that the return stack remembers.
#[doc(hidden)]
pub const RETURN_STACK_ENTRIES: usize = 3;

/// What the BTAC or the return stack had to say about a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// Neither handles this kind of branch.
    Unhandled,
    /// The BTAC lacked the branch, or the return stack was empty.
    Miss,
    /// It predicted what happened.
    Right,
    /// It predicted something else.
    Wrong,
}

/// One run of a branch as the predictors saw it. Its [verdict](Observation::verdict) can be had
/// for any setting of the switches, so one pass over a program prices them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observation {
    /// The answer of the BTAC or the return stack.
    pub lookup: Lookup,
    /// Whether the branch was taken.
    pub taken: bool,
    /// Whether a branch ran next.
    pub lands_on_branch: bool,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    address: u32,
    target: u32,
    /// From 0, strongly not taken, to 3, strongly taken.
    counter: u8,
}

/// The branch predictors of one core.
///
/// ```
/// use cmn700::model::arm11::{Assumptions, Instruction, Outcome, Predictor};
///
/// let bne = Instruction::Arm(0x1aff_fffa).branch(0x8010).unwrap();
/// let again = Outcome { next: 0x8000, lands_on_branch: false };
/// let mut predictor = Predictor::new(Assumptions::default());
/// assert_eq!(predictor.run(&bne, again).cycles, 4); // the static rule
/// assert_eq!(predictor.run(&bne, again).cycles, 0); // now in the BTAC, and folded
/// ```
#[derive(Clone, Debug)]
pub struct Predictor {
    assumptions: Assumptions,
    switches: Predictors,
    btac: [Option<Entry>; BTAC_ENTRIES],
    /// Newest first.
    returns: [Option<u32>; RETURN_STACK_ENTRIES],
}

impl Predictor {
    /// Empty predictors, all switched on.
    pub fn new(assumptions: Assumptions) -> Self {
        Self {
            assumptions,
            switches: Predictors::ALL,
            btac: [None; BTAC_ENTRIES],
            returns: [None; RETURN_STACK_ENTRIES],
        }
    }

    /// Sets the switches and flushes the BTAC, as the driver's call of this name does.
    pub fn set_predictors(&mut self, switches: Predictors) {
        self.switch(switches);
        self.flush_btac();
    }

    /// Sets the switches and nothing else, as a write to SCTLR or ACTLR does.
    pub fn switch(&mut self, switches: Predictors) {
        self.switches = switches;
    }

    /// Forgets the branches in the doubleword that holds `address`.
    pub fn flush_btac_entry(&mut self, address: u32) {
        for word in [address & !7, address & !7 | 4] {
            let slot = &mut self.btac[self.assumptions.btac_index.slot(word)];
            slot.take_if(|entry| entry.address & !7 == address & !7);
        }
    }

    /// Forgets every branch.
    pub fn flush_btac(&mut self) {
        self.btac.fill(None);
    }

    /// The address of the branch that holds the BTAC entry to which `address` maps.
    #[inline]
    #[doc(hidden)]
    pub fn occupant(&self, address: u32) -> Option<u32> {
        self.btac[self.assumptions.btac_index.slot(address)].map(|entry| entry.address)
    }

    /// Runs one branch and prices it.
    pub fn run(&mut self, branch: &Branch, outcome: Outcome) -> Verdict {
        self.observe(branch, outcome).verdict(branch, self.switches, &self.assumptions)
    }

    /// Runs one branch: asks the predictors that are on, and trains them.
    #[inline]
    pub fn observe(&mut self, branch: &Branch, outcome: Outcome) -> Observation {
        let taken = branch.was_taken(outcome.next);
        let dynamic = self.switches.enabled && self.switches.dynamic;
        let return_stack = self.switches.enabled && self.switches.return_stack;
        let lookup = match branch.kind {
            Kind::Jump(target) | Kind::Call(target) if dynamic => {
                self.consult_btac(branch.address, target, taken)
            }
            Kind::Return(source) if return_stack && self.pops(source) => {
                self.consult_returns(branch, outcome.next)
            }
            _ => Lookup::Unhandled,
        };
        if return_stack && branch.is_call() && (taken || self.assumptions.failed_call_pushes) {
            let [newest, older, _] = self.returns;
            self.returns = [Some(branch.fall_through), newest, older];
        }
        Observation { lookup, taken, lands_on_branch: outcome.lands_on_branch }
    }

    #[inline]
    fn consult_btac(&mut self, address: u32, target: u32, taken: bool) -> Lookup {
        match &mut self.btac[self.assumptions.btac_index.slot(address)] {
            Some(entry) if entry.address == address => {
                let right = (entry.counter >= 2) == taken && (!taken || entry.target == target);
                entry.target = target;
                entry.counter = if taken {
                    (entry.counter + 1).min(3)
                } else {
                    entry.counter.saturating_sub(1)
                };
                if right { Lookup::Right } else { Lookup::Wrong }
            }
            slot => {
                let strong = u8::from(self.assumptions.new_entry_is_strong);
                let counter = if taken { 2 + strong } else { 1 - strong };
                *slot = Some(Entry { address, target, counter });
                Lookup::Miss
            }
        }
    }

    #[inline]
    fn pops(&self, source: Source) -> bool {
        match source {
            Source::BxLr | Source::Stack => true,
            Source::MovPcLr => self.assumptions.mov_pc_lr_pops,
            Source::ThumbPop => self.assumptions.thumb_pop_pops,
        }
    }

    #[inline]
    fn consult_returns(&mut self, branch: &Branch, next: u32) -> Lookup {
        let [newest, older, oldest] = self.returns;
        let lookup = match newest {
            _ if branch.conditional => Lookup::Unhandled,
            None => Lookup::Miss,
            Some(address) if address == next => Lookup::Right,
            Some(_) => Lookup::Wrong,
        };
        let pop = match lookup {
            Lookup::Unhandled => self.assumptions.conditional_return_pops && branch.was_taken(next),
            Lookup::Wrong => !self.assumptions.wrong_return_is_restored,
            Lookup::Miss | Lookup::Right => true,
        };
        if pop {
            self.returns = [older, oldest, newest.filter(|_| self.assumptions.return_stack_wraps)];
        }
        lookup
    }
}
