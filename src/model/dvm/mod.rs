//! DVM traffic: invalidations that go from a requester through the DNs to every other.
//!
//! Where an operation goes follows from the registers alone. Its whole journey is worked out when
//! it is sent, so send operations in the order of their cycles.

mod chips;
mod dn;
mod events;
mod journey;
mod operation;
mod rules;
mod sets;
mod stale;
mod state;
mod timing;
mod tlb;

pub use operation::{
    Completion, Kind, NoSuchRequester, Operation, Owner, Pages, Requester, Shareability,
    Translation,
};
pub use stale::{Cause, Stale};
pub use timing::Timing;
pub use tlb::TLB_ENTRIES;

pub(super) use state::{Absence, State};

use super::{Model, System};
use crate::hw::decode::dvm::Targets;
use crate::hw::mesh::NodeKind;
use chips::Chips;
use core::cell::RefMut;
use core::ops::DerefMut;
use journey::Journey;
use state::Member;

/// The DNs, requesters and TLBs of a chip or of a system.
pub struct Network<'a, M = &'a mut Model> {
    chips: Chips<'a, M>,
    timing: Timing,
    pc: Option<u64>,
}

impl Model {
    /// Its DVM traffic. An operation that crosses a link is answered at once by the far end, which
    /// is not modelled.
    pub fn dvm(&mut self) -> Network<'_> {
        Network::new(Chips::alone(self))
    }
}

impl System {
    /// Its DVM traffic. Drop this before the next call on the system or on one of its buses.
    pub fn dvm(&self) -> Network<'_, RefMut<'_, Model>> {
        self.exchange();
        Network::new(Chips::of(self))
    }
}

impl<'a, M: DerefMut<Target = Model>> Network<'a, M> {
    fn new(mut chips: Chips<'a, M>) -> Self {
        for chip in 0..chips.len() {
            chips[chip].prepare_dvm();
        }
        Self { chips, timing: Timing::DEFAULT, pc: None }
    }

    /// Replaces the default delays.
    #[must_use]
    pub fn with_timing(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    /// Gives the guest's program counter, for the report.
    #[must_use]
    #[doc(hidden)]
    pub fn with_pc(self, pc: u64) -> Self {
        Self { pc: Some(pc), ..self }
    }

    /// Sends `operation` at cycle `at`. The sender invalidates its own TLB, and is not snooped.
    ///
    /// Each requester that it leaves with a stale translation is a violation in its chip's report.
    pub fn send(
        &mut self,
        from: Requester,
        operation: &Operation,
        at: u64,
    ) -> Result<Completion, NoSuchRequester> {
        let sender = self.member(from)?;
        sender.tlb.invalidate(operation, at);
        let (node, earlier) = (sender.node, sender.unsynced.unwrap_or_default());
        let mut journey = Journey::new(from, node, Some(operation), earlier);
        let completion = self.travel(&mut journey, at);
        if self.member(from)?.unsynced.replace(journey.unsynced).is_none() {
            self.chips[usize::from(from.chip)].dvm.unsynced += 1;
        }
        Ok(Completion { stale: self.report_stale(&journey, operation), ..completion })
    }

    /// Sends a Sync at cycle `at`. It completes once the sender's earlier operations have taken
    /// effect everywhere.
    pub fn sync(&mut self, from: Requester, at: u64) -> Result<Completion, NoSuchRequester> {
        let sender = self.member(from)?;
        let (node, earlier) = (sender.node, sender.unsynced.take());
        self.chips[usize::from(from.chip)].dvm.unsynced -= u32::from(earlier.is_some());
        Ok(self.travel(&mut Journey::new(from, node, None, earlier.unwrap_or_default()), at))
    }

    /// Puts `translation` in the requester's TLB, as a table walk would.
    pub fn fill(
        &mut self,
        requester: Requester,
        translation: Translation,
    ) -> Result<(), NoSuchRequester> {
        self.member(requester)?.tlb.fill(translation);
        let holders = &mut self.chips[usize::from(requester.chip)].dvm.holders;
        *holders = holders.union(&Targets::only(requester.kind, requester.logical_id));
        Ok(())
    }

    /// Whether the requester's TLB still holds `translation` at cycle `at`.
    pub fn holds(
        &mut self,
        requester: Requester,
        translation: Translation,
        at: u64,
    ) -> Result<bool, NoSuchRequester> {
        Ok(self.member(requester)?.tlb.holds(&translation, at))
    }

    /// Injects or ends a fault: the requester answers each operation with an error, and ignores it.
    pub fn fail_snoops(&mut self, requester: Requester, fail: bool) -> Result<(), NoSuchRequester> {
        self.member(requester)?.failing = fail;
        Ok(())
    }

    fn member(&mut self, requester: Requester) -> Result<&mut Member, NoSuchRequester> {
        let chip = usize::from(requester.chip);
        let place = Targets::only(requester.kind, requester.logical_id).places().next();
        place
            .filter(|_| chip < self.chips.len() && requester.kind != NodeKind::CcgRa)
            .and_then(|place| self.chips[chip].dvm.member_mut(place))
            .ok_or(NoSuchRequester(requester))
    }
}
