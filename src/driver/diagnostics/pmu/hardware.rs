//! The counters' registers.
//!
//! An event passes through three stages. A node's *selector* puts it on one of four lines. A 16-bit
//! *local counter* in the crosspoint's *monitor* (DTM) counts that line. Each wrap of the local
//! counter adds one to a 32-bit *global counter* in a DTC.
//!
//! The driver keeps no list of the local counters that are taken. A local counter is in use exactly
//! while its monitor pairs it with a global counter.

use crate::driver::engine::{Action, Address, Change, Chip, Sink};
use crate::driver::error::{Error, Setting};
use crate::hw::events::{CYCLES_OVERFLOW, Event, GLOBALS, SLOTS, Unit, Wiring};
use crate::hw::mesh::{Mesh, Node, NodeKind};
use crate::hw::regs::dtc::*;
use crate::hw::regs::pmu::{
    por_dtm_control as control, por_dtm_pmevcnt, por_dtm_pmu_config as config,
};
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::{FieldValue, Value, lane};

/// The global counters and the cycle counter start half way up. The overflow interrupt then comes
/// half a range before a count could be in doubt.
const HALF_OF_GLOBAL: u32 = 1 << 31;
pub(super) const HALF_OF_CYCLES: u64 = 1 << 39;

const MAX_DTCS: usize = 4;
/// How often a sample is tried while the counters run, before they are stopped for it.
const ATTEMPTS: u8 = 3;

/// What the counters behind one event held at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// The event's global counter in each DTC.
    globals: [u32; MAX_DTCS],
    /// The sum of its local counters.
    locals: u32,
}

impl Sample {
    /// Returns how many events lie between `earlier` and this sample.
    pub fn since(&self, earlier: &Self) -> u64 {
        let pairs = self.globals.iter().zip(&earlier.globals);
        let wraps = pairs.fold(0, |sum, (now, then)| sum + u64::from(now.wrapping_sub(*then)));
        (wraps << 16).wrapping_add(self.locals.into()).wrapping_sub(earlier.locals.into())
    }

    /// Returns what the sample would be after [`Hardware::preset`].
    pub const fn after_preset(self) -> Self {
        Self { globals: [HALF_OF_GLOBAL; MAX_DTCS], ..self }
    }
}

/// The counters' registers, as one call sees them.
pub(super) struct Hardware<'a> {
    chip: Chip<'a>,
    /// This DTC's enable starts and stops every counter of the mesh.
    first_dtc: Node,
    /// Each pair of ports has a monitor of its own.
    multi_dtm: bool,
}

/// Sets some bits of the event selector that `unit` has in `node`.
fn set_selector(sink: &dyn Sink, node: Node, unit: Unit, mask: u64, value: u64) {
    sink.take(&Action::Set(Change {
        register: Address::new(node, unit.selector(), 64),
        mask,
        value,
    }));
}

/// Clears the overflows of a DTC.
fn clear_overflows(sink: &dyn Sink, dtc: Node) {
    let all = por_dt_pmovsr_clr::pmovsr_clr.val(CYCLES_OVERFLOW | (CYCLES_OVERFLOW - 1));
    sink.command(dtc, por_dt_pmovsr_clr, all);
}

impl<'a> Hardware<'a> {
    pub fn new(chip: Chip<'a>) -> Result<Self, Error> {
        let root = chip.mesh.root();
        let first_dtc = (chip.mesh.all(NodeKind::Dtc).next())
            .ok_or(Error::NotBuilt { node: root.id(), setting: Setting::Counters })?;
        let multi_dtm =
            chip.read(root, por_info_global).is_set(por_info_global::mxp_multiple_dtm_en);
        Ok(Self { chip, first_dtc, multi_dtm })
    }

    pub const fn mesh(&self) -> Mesh<'a> {
        self.chip.mesh
    }

    pub const fn first_dtc(&self) -> Node {
        self.first_dtc
    }

    /// Stops everything, and leaves no event selected and no overflow pending.
    pub fn clear(&self) -> Result<(), Error> {
        let mesh = self.mesh();
        self.chip.write(|sink| {
            for dtc in mesh.all(NodeKind::Dtc) {
                sink.command(dtc, por_dt_pmcr, FieldValue::none());
                sink.set(dtc, por_dt_dtc_ctl, por_dt_dtc_ctl::cg_disable.val(0));
                clear_overflows(sink, dtc);
            }
            for xp in mesh.all(NodeKind::Xp) {
                for dtm in 0..if self.multi_dtm { xp.ports().div_ceil(2) } else { 1 } {
                    // A monitor's other registers must not change while it is on.
                    sink.set(xp, control.at(dtm.into()), control::dtm_enable.val(0));
                    sink.command(xp, config.at(dtm.into()), FieldValue::none());
                }
            }
            // The units of one device share their lines. An event that stayed selected in one unit
            // would be counted with those of another.
            for unit in Unit::ALL {
                unit.nodes(mesh).for_each(|node| set_selector(sink, node, unit, u64::MAX, 0));
            }
        })
    }

    /// Starts the counters from half way, with the overflow interrupt on. The first DTC's clock is
    /// kept running, so that it counts cycles in an idle mesh too.
    pub fn start(&self) -> Result<(), Error> {
        self.chip.write(|sink| {
            for dtc in self.mesh().all(NodeKind::Dtc) {
                let ungated = por_dt_dtc_ctl::cg_disable.val((dtc == self.first_dtc).into());
                sink.set(dtc, por_dt_dtc_ctl, por_dt_dtc_ctl::dt_en.val(1) + ungated);
                let follows = por_dt_pmcr::pmu_en.val((dtc != self.first_dtc).into());
                sink.set(dtc, por_dt_pmcr, por_dt_pmcr::ovfl_intr_en.val(1) + follows);
            }
        })?;
        self.preset()?;
        self.set_running(true)
    }

    /// Starts or stops every counter at once.
    pub fn set_running(&self, running: bool) -> Result<(), Error> {
        self.chip.write(|sink| {
            sink.barrier();
            sink.set(self.first_dtc, por_dt_pmcr, por_dt_pmcr::pmu_en.val(running.into()));
            sink.barrier();
        })
    }

    /// Sets the DTCs' counters half way, and clears their overflows. The counters must be stopped.
    pub fn preset(&self) -> Result<(), Error> {
        let half = |number| lane(por_dt_pmevcnt::pmevcnt, number).val(HALF_OF_GLOBAL.into());
        self.chip.write(|sink| {
            for dtc in self.mesh().all(NodeKind::Dtc) {
                for pair in 0..GLOBALS / 2 {
                    sink.command(dtc, por_dt_pmevcnt.at(pair), half(0) + half(1));
                }
                sink.command(dtc, por_dt_pmccntr, por_dt_pmccntr::pmccntr.val(HALF_OF_CYCLES));
                clear_overflows(sink, dtc);
            }
        })
    }

    pub fn has_overflowed(&self) -> bool {
        self.mesh().all(NodeKind::Dtc).any(|dtc| self.chip.read(dtc, por_dt_pmovsr).get() != 0)
    }

    pub fn cycles(&self) -> u64 {
        let read = || self.chip.read(self.first_dtc, por_dt_pmccntr).read(por_dt_pmccntr::pmccntr);
        // A 32-bit processor reads the two halves apart, so a carry between them can spoil a read.
        // The reads before and after reveal such a carry. A fourth read is then safe, because the
        // next carry is seconds away.
        let (before, cycles, after) = (read(), read(), read());
        if before >> 32 == after >> 32 { cycles } else { read() }
    }

    /// Fails unless the monitor of `node` has a free local counter for each of `all` that is wired
    /// to it.
    pub fn check_room(&self, node: Node, all: &mut dyn Iterator<Item = Node>) -> Result<(), Error> {
        let wiring = self
            .wiring(node)
            .ok_or(Error::NotBuilt { node: node.id(), setting: Setting::Counters })?;
        let taken = self.monitor_config(wiring).read(config::pmevcnt_paired).count_ones() as usize;
        let needed = all
            .filter_map(|it| self.wiring(it))
            .filter(|it| (it.xp, it.dtm) == (wiring.xp, wiring.dtm));
        match taken + needed.count() <= SLOTS.into() {
            true => Ok(()),
            false => Err(Error::NoFreeCounter { kind: NodeKind::Xp, node: wiring.xp.id() }),
        }
    }

    /// Gives `node` a local counter that feeds the global counter `global`. No event is selected
    /// yet.
    pub fn connect(&self, node: Node, global: u16) -> Result<(), Error> {
        let Some(wiring) = self.wiring(node) else { return Ok(()) };
        let paired = self.monitor_config(wiring).read(config::pmevcnt_paired);
        let slot = paired.trailing_ones() as u16;
        let fields = config::pmu_en.val(1)
            + config::pmevcnt_paired.val(paired | 1 << (slot % SLOTS))
            + lane(config::pmevcnt_global_num, slot).val(global.into())
            + lane(config::pmevcnt_input_sel, slot).val(wiring.input(slot));
        self.chip.write(|sink| sink.set(wiring.xp, config.at(wiring.dtm), fields))
    }

    /// Puts `event` on the line of the local counter that `connect` gave to `node`.
    pub fn select(&self, node: Node, event: Event, global: u16) -> Result<(), Error> {
        let Some((_, slot)) = self.local_counter(node, global) else { return Ok(()) };
        // The filter is set first. It lies in the other half of the register, so one write could
        // start the event unfiltered.
        let filter = event.filter.map(|(filter, value)| (filter.bits(), value.into()));
        self.chip.write(|sink| {
            for (bits, value) in filter.into_iter().chain([(event.unit.slot(slot), event.number)]) {
                set_selector(sink, node, event.unit, bits.mask(), bits.val(value));
            }
        })
    }

    /// Frees every local counter through which a node with `unit` feeds `global`.
    pub fn disconnect(&self, unit: Unit, global: u16) -> Result<(), Error> {
        self.chip.write(|sink| {
            for node in unit.nodes(self.mesh()) {
                let Some((wiring, slot)) = self.local_counter(node, global) else { continue };
                let paired =
                    self.monitor_config(wiring).read(config::pmevcnt_paired) & !(1 << slot);
                set_selector(sink, node, unit, unit.slot(slot).mask(), 0);
                sink.set(wiring.xp, config.at(wiring.dtm), config::pmevcnt_paired.val(paired));
            }
        })
    }

    /// Finds the monitor and the number of the local counter through which `node` feeds `global`.
    pub fn local_counter(&self, node: Node, global: u16) -> Option<(Wiring, u16)> {
        let wiring = self.wiring(node)?;
        let setup = self.monitor_config(wiring);
        let slot = (0..SLOTS).find(|&slot| {
            setup.read(config::pmevcnt_paired) >> slot & 1 != 0
                && setup.read(lane(config::pmevcnt_global_num, slot)) == u64::from(global)
                && setup.read(lane(config::pmevcnt_input_sel, slot)) == wiring.input(slot)
        });
        Some((wiring, slot?))
    }

    /// Reads the counters behind one event.
    ///
    /// A local counter that wraps during the reads would put the sum out by 65536, so such a sample
    /// is taken again. The counters are stopped only if that keeps happening.
    pub fn sample(&self, unit: Unit, global: u16) -> Result<Sample, Error> {
        for _ in 0..ATTEMPTS {
            let sample = self.sample_once(unit, global);
            if sample.globals == self.globals(global) {
                return Ok(sample);
            }
        }
        self.set_running(false)?;
        let sample = self.sample_once(unit, global);
        self.set_running(true).map(|()| sample)
    }

    fn sample_once(&self, unit: Unit, global: u16) -> Sample {
        let mut sample = Sample { globals: self.globals(global), locals: 0 };
        for node in unit.nodes(self.mesh()) {
            if let Some((Wiring { xp, dtm, .. }, slot)) = self.local_counter(node, global) {
                let counts = self.chip.read(xp, por_dtm_pmevcnt.at(dtm));
                sample.locals += counts.read(lane(por_dtm_pmevcnt::pmevcnt, slot)) as u32;
            }
        }
        sample
    }

    fn globals(&self, global: u16) -> [u32; MAX_DTCS] {
        let mut counts = [HALF_OF_GLOBAL; MAX_DTCS];
        for (count, dtc) in counts.iter_mut().zip(self.mesh().all(NodeKind::Dtc)) {
            let pair = self.chip.read(dtc, por_dt_pmevcnt.at(global / 2));
            *count = pair.read(lane(por_dt_pmevcnt::pmevcnt, global % 2)) as u32;
        }
        counts
    }

    fn wiring(&self, node: Node) -> Option<Wiring> {
        Wiring::of(self.mesh(), node, self.multi_dtm)
    }

    fn monitor_config(&self, wiring: Wiring) -> Value<config::Register> {
        self.chip.read(wiring.xp, config.at(wiring.dtm))
    }
}
