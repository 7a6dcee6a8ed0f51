//! Which parts of a plan are taken, and in what order.

use super::error::{Cause, Error, Site};
use super::executor::{Executor, Mode, Reading};
use super::format::{DramSize, Fact, Part, Plan};
use super::nodes::discover;
use crate::hw::bus::Bus;

/// The parts that write tables. Beside each is the test that must hold before that table may change.
const TABLES: &[(Part, Part)] = &[
    (Part::DramMap, Part::Unused),
    (Part::IoRanges, Part::NoRemoteRanges),
    (Part::GatewayTables, Part::LinksDown),
];

/// Once a wait has lasted this many polls, only one poll in this many takes all of its steps again.
const POLLS_PER_ROUND: u32 = 128;

impl Plan<'_> {
    /// Brings the mesh up. `storage` needs [`Plan::nodes`] entries, which may hold anything.
    ///
    /// It writes nothing until every check has passed. If it is cut off, or a link fails, running
    /// it again finishes the work.
    pub fn run(&self, bus: &mut impl Bus, storage: &mut [u64]) -> Result<(), Error> {
        self.after_checks(bus, storage, Executor::bring_up)
    }

    /// Reads back everything that [`Plan::run`] sets, and fails with the first difference.
    pub fn verify(&self, bus: &mut impl Bus, storage: &mut [u64]) -> Result<(), Error> {
        self.after_checks(bus, storage, Executor::verify)
    }

    /// Checks that the plan is undamaged and that it was compiled for this mesh, and then does `work`.
    fn after_checks<'a, B: Bus>(
        &'a self,
        bus: &'a mut B,
        storage: &'a mut [u64],
        work: impl FnOnce(&mut Executor<'a, B>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        self.check_bytes()?;
        self.check_dram_size()?;
        let nodes = self.find_nodes(bus, storage)?;
        let (failed_step, failed_read) = (Site::NONE, Reading::NONE);
        let mut executor = Executor { plan: self, bus, nodes, failed_step, failed_read };
        let outcome = executor.check_caller_and_build().and_then(|()| work(&mut executor));
        outcome.map_err(|cause| Error { cause, site: executor.failed_step })
    }

    /// A variant whose DRAM size is a parameter needs a size that the compiler checked. Any other
    /// variant takes none.
    fn check_dram_size(&self) -> Result<(), Cause> {
        match (self.dram_size, self.fact(Fact::DramSizes)) {
            (DramSize::NotGiven, 0) | (DramSize::Checked, _) => Ok(()),
            _ => Err(Cause::BadDramSize),
        }
    }

    /// Fills `storage` with the mesh's nodes, and refuses a mesh that has other nodes than the plan.
    fn find_nodes<'s>(
        &self,
        bus: &mut impl Bus,
        storage: &'s mut [u64],
    ) -> Result<&'s [u64], Cause> {
        let nodes = storage.get_mut(..self.nodes()).ok_or(Cause::StorageTooSmall)?;
        let offsets = self.digest(Fact::OffsetsDigest);
        let found = discover(bus, |key| self.is_exception(key), offsets, nodes)?;
        match found.topology == self.digest(Fact::TopologyDigest) {
            true => Ok(nodes),
            false => Err(Cause::OtherTopology),
        }
    }
}

impl<B: Bus> Executor<'_, B> {
    fn check_caller_and_build(&mut self) -> Result<(), Cause> {
        if self.holds(Part::NonSecure) {
            Err(Cause::NonSecure)
        } else if !self.holds(Part::Premises) {
            Err(Cause::OtherBuild)
        } else {
            Ok(())
        }
    }

    fn bring_up(&mut self) -> Result<(), Cause> {
        // First learn the state of the mesh. These tests only read.
        let is_fresh = self.holds(Part::Fresh);
        let is_unused = is_fresh || self.holds(Part::Unused);
        if !(is_unused || self.holds(Part::CanFinish) || self.holds(Part::NotCutOff)) {
            return Err(Cause::HalfProgrammed);
        }
        let gateways = self.plan.fact(Fact::GatewayCount).into();
        // A mesh that runs with the plan's tables and links already is not stalled for nothing.
        let mut is_up_to_date =
            !is_unused && self.holds(Part::Release) && (0..gateways).all(|it| self.link_is_up(it));
        for &(table, may_change) in TABLES {
            if !is_fresh && !self.holds(table) {
                let difference = self.failed_step;
                if !self.holds(may_change) {
                    // The error names the entry that would change, and not the test that forbids it.
                    self.failed_step = difference;
                    return Err(Cause::WouldRemap);
                }
                is_up_to_date = false;
            }
        }

        // Every check has passed. Power comes first, so that no requester waits while the homes do.
        if !self.write_and_wait(Part::Power, 1) {
            return Err(Cause::TimedOut);
        }
        let mode = if is_fresh { Mode::WriteFresh } else { Mode::Write };
        if !is_up_to_date {
            // Both of these parts end by reading a write back.
            if !self.write(if is_unused { Part::BeginFirstMap } else { Part::Stall }) {
                return Err(Cause::WriteIgnored);
            }
            for &(table, _) in TABLES {
                if is_fresh || !self.holds(table) {
                    self.take(table, 0, mode);
                }
            }
            // A link may have gone down since its range was turned on. Requests to it would hang.
            for gateway in 0..gateways {
                if !is_fresh && !self.link_is_up(gateway) {
                    self.take(Part::RemoteRange, gateway, Mode::Clear);
                }
            }
            self.write(if is_unused { Part::EndFirstMap } else { Part::Release });
        }
        self.write(Part::Tuning);
        if !self.holds(Part::Tuning) {
            return Err(Cause::WriteIgnored);
        }
        self.connect(gateways, mode)
    }

    /// Brings the links up while no requester is stalled. Then it stalls the requesters just long
    /// enough to turn on the ranges of the links that came up.
    fn connect(&mut self, gateways: usize, mode: Mode) -> Result<(), Cause> {
        let all_are_up = self.write_and_wait(Part::Handshake, gateways);
        let (failed_handshake, mut is_stalled) = (self.failed_step, false);
        for gateway in 0..gateways {
            if self.link_is_up(gateway) && !self.range_is_on(gateway) {
                if !is_stalled && !self.write(Part::Stall) {
                    return Err(Cause::WriteIgnored);
                }
                is_stalled = true;
                self.take(Part::RemoteRange, gateway, mode);
            }
        }
        if is_stalled {
            self.write(Part::Release);
        }
        self.failed_step = failed_handshake;
        if all_are_up { Ok(()) } else { Err(Cause::TimedOut) }
    }

    fn verify(&mut self) -> Result<(), Cause> {
        use Part::{DramMap, EndFirstMap, GatewayTables, IoRanges, Power, Tuning};
        let parts = [Power, DramMap, IoRanges, GatewayTables, EndFirstMap, Tuning];
        let is_as_planned = parts.iter().all(|&part| self.holds(part))
            && (0..self.plan.fact(Fact::GatewayCount).into())
                .all(|gateway| self.link_is_up(gateway) && self.range_is_on(gateway));
        if is_as_planned { Ok(()) } else { Err(Cause::Mismatch) }
    }

    /// Takes a part that awaits the hardware, over and over, until all its steps succeed. It returns
    /// false if the time is up first. `copies` is the number of gateways for a handshake, or else 1.
    ///
    /// A *round* takes every copy from its first step, as far as it gets. So the links come up side
    /// by side, in whichever order their far ends answer. A round costs dozens of reads. In a long
    /// wait, most polls therefore read only the register at which the last round stopped.
    fn write_and_wait(&mut self, part: Part, copies: usize) -> bool {
        let (plan, mut polls) = (self.plan, 0_u32);
        plan.timeout.poll(|| {
            let is_round_due = polls < POLLS_PER_ROUND || polls.is_multiple_of(POLLS_PER_ROUND);
            polls = polls.wrapping_add(1);
            if !is_round_due && !self.failed_read.has_changed(self.bus) {
                return false;
            }
            let mut all_succeeded = true;
            for copy in 0..copies {
                all_succeeded &= self.take(part, copy, Mode::Write);
            }
            all_succeeded
        })
    }

    fn link_is_up(&mut self, gateway: usize) -> bool {
        self.take(Part::Handshake, gateway, Mode::Compare)
    }

    /// Whether the requesters send the addresses behind `gateway` to it.
    fn range_is_on(&mut self, gateway: usize) -> bool {
        self.take(Part::RemoteRange, gateway, Mode::Compare)
    }

    /// Whether the mesh passes a test, or is already as a part that writes would leave it.
    fn holds(&mut self, part: Part) -> bool {
        self.take(part, 0, Mode::Compare)
    }

    /// Writes a part. It returns false only if the part has an `Expect` step, and that step fails.
    fn write(&mut self, part: Part) -> bool {
        self.take(part, 0, Mode::Write)
    }
}
