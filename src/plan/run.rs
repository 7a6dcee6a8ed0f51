//! Which parts of a plan are taken, and in what order.

use super::error::{Cause, Error, Site};
use super::executor::{Executor, Mode};
use super::format::{DramSize, Fact, Part, Plan};
use super::nodes::discover;
use crate::hw::bus::Bus;

/// The tables, each with the test that must hold before it may change.
const TABLES: &[(Part, Part)] = &[
    (Part::Map, Part::Unused),
    (Part::Io, Part::NoRemoteRanges),
    (Part::Gateways, Part::LinksDown),
];

impl Plan<'_> {
    /// Brings the mesh up. `storage` needs [`Plan::nodes`] entries, which may hold anything.
    ///
    /// It writes nothing until every check has passed. If it is cut off, or a link fails, running
    /// it again finishes the work.
    pub fn run(&self, bus: &mut impl Bus, storage: &mut [u64]) -> Result<(), Error> {
        self.on_its_mesh(bus, storage, Executor::bring_up)
    }

    /// Reads back everything that [`Plan::run`] sets, and fails with the first difference.
    pub fn verify(&self, bus: &mut impl Bus, storage: &mut [u64]) -> Result<(), Error> {
        self.on_its_mesh(bus, storage, Executor::verify)
    }

    /// Does `work`, once it is clear that the plan is whole and that this is the mesh for it.
    fn on_its_mesh<'a, B: Bus>(
        &'a self,
        bus: &'a mut B,
        storage: &'a mut [u64],
        work: impl FnOnce(&mut Executor<'a, B>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let nodes = self.find_nodes(bus, storage)?;
        let mut executor = Executor { plan: self, bus, nodes, unmet: Site::NONE };
        let outcome = executor.confirm().and_then(|()| work(&mut executor));
        outcome.map_err(|cause| Error { cause, site: executor.unmet })
    }

    fn find_nodes<'s>(
        &self,
        bus: &mut impl Bus,
        storage: &'s mut [u64],
    ) -> Result<&'s [u64], Cause> {
        self.check()?;
        match (self.dram_size, self.fact(Fact::DramSizes)) {
            (DramSize::Unsaid, 0) | (DramSize::Checked, _) => {}
            _ => return Err(Cause::BadDramSize),
        }
        let nodes = storage.get_mut(..self.nodes()).ok_or(Cause::StorageTooSmall)?;
        let digest = discover(bus, |key| self.is_exception(key), nodes);
        if digest == Some(self.digest()) { Ok(nodes) } else { Err(Cause::OtherTopology) }
    }
}

impl<B: Bus> Executor<'_, B> {
    fn confirm(&mut self) -> Result<(), Cause> {
        if self.holds(Part::Denied) {
            Err(Cause::NonSecure)
        } else if !self.holds(Part::Premises) {
            Err(Cause::OtherBuild)
        } else {
            Ok(())
        }
    }

    fn bring_up(&mut self) -> Result<(), Cause> {
        let is_blank = self.holds(Part::Blank);
        let is_unused = is_blank || self.holds(Part::Unused);
        if !(is_unused || self.holds(Part::Interrupted) || self.holds(Part::Running)) {
            return Err(Cause::HalfProgrammed);
        }
        let gateways = self.plan.fact(Fact::Gateways).into();
        let mut is_current =
            !is_unused && self.holds(Part::Release) && (0..gateways).all(|it| self.is_up(it));
        for &(table, may_change) in TABLES {
            if !is_blank && !self.holds(table) {
                let difference = self.unmet;
                if !self.holds(may_change) {
                    self.unmet = difference;
                    return Err(Cause::WouldRemap);
                }
                is_current = false;
            }
        }

        // Every check has passed. Power comes first, so that no requester waits while the homes do.
        if !self.complete(Part::Power, 1) {
            return Err(Cause::TimedOut);
        }
        let mode = if is_blank { Mode::WriteBlank } else { Mode::Write };
        if !is_current {
            if !self.write(if is_unused { Part::Begin } else { Part::Stall }) {
                return Err(Cause::WriteIgnored);
            }
            for &(table, _) in TABLES {
                if is_blank || !self.holds(table) {
                    self.take(table, 0, mode);
                }
            }
            // A link may have gone down under its range, and requests to that would hang.
            for gateway in 0..gateways {
                if !is_blank && !self.is_up(gateway) {
                    self.take(Part::Range, gateway, Mode::Undo);
                }
            }
            self.write(if is_unused { Part::End } else { Part::Release });
        }
        self.write(Part::Tuning);
        self.connect(gateways, mode)
    }

    /// Brings the links up with no requester stalled, and then turns on the ranges of those that are up.
    fn connect(&mut self, gateways: usize, mode: Mode) -> Result<(), Cause> {
        let all_are_up = self.complete(Part::Handshake, gateways);
        let (failure, mut is_stalled) = (self.unmet, false);
        for gateway in 0..gateways {
            if self.is_up(gateway) && !self.is_entered(gateway) {
                if !is_stalled && !self.write(Part::Stall) {
                    return Err(Cause::WriteIgnored);
                }
                is_stalled = true;
                self.take(Part::Range, gateway, mode);
            }
        }
        if is_stalled {
            self.write(Part::Release);
        }
        self.unmet = failure;
        if all_are_up { Ok(()) } else { Err(Cause::TimedOut) }
    }

    fn verify(&mut self) -> Result<(), Cause> {
        let parts = [Part::Power, Part::Map, Part::Io, Part::Gateways, Part::End, Part::Tuning];
        let is_as_planned = parts.iter().all(|&part| self.holds(part))
            && (0..self.plan.fact(Fact::Gateways).into())
                .all(|gateway| self.is_up(gateway) && self.is_entered(gateway));
        if is_as_planned { Ok(()) } else { Err(Cause::Mismatch) }
    }

    /// Takes the first `count` of `part` over and over, until all their steps are met or the time
    /// is up. Each gets a turn in every round, since each far end has an order of its own.
    fn complete(&mut self, part: Part, count: usize) -> bool {
        let plan = self.plan;
        plan.timeout.poll(|| {
            let mut all_are_met = true;
            for n in 0..count {
                all_are_met &= self.take(part, n, Mode::Write);
            }
            all_are_met
        })
    }

    fn is_up(&mut self, gateway: usize) -> bool {
        self.take(Part::Handshake, gateway, Mode::Compare)
    }

    /// Whether the requesters send the ranges of `gateway` there.
    fn is_entered(&mut self, gateway: usize) -> bool {
        self.take(Part::Range, gateway, Mode::Compare)
    }

    fn holds(&mut self, part: Part) -> bool {
        self.take(part, 0, Mode::Compare)
    }

    /// Only a part that expects something can fail.
    fn write(&mut self, part: Part) -> bool {
        self.take(part, 0, Mode::Write)
    }
}
