//! What the mesh's counters get from outside the registers: a clock, an interrupt line, and
//! events that a test injects.

use aarch64_cpu::registers::{CNTFRQ_EL0, CNTPCT_EL0, Readable};
use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::pmu::{Event, Unit};

use crate::host;
use crate::protocol::MESH_INTERRUPT;
use crate::wire::event::Site;

const MESH_HERTZ: u64 = 2_000_000_000;

/// In the control page: a node's type, an event number and the node's logical ID, 16 bits each.
const SELECT: u64 = 0x8;
/// In the control page: makes the selected event happen this many times.
const INJECT: u64 = 0x10;

const GICD_ISPENDR: usize = 0x0800_0200;
const GICD_ICPENDR: usize = 0x0800_0280;

#[derive(Default)]
pub struct Counters {
    /// While the mesh counts: the system counter when its clock was last brought up to date.
    clock: Option<u64>,
    interrupting: bool,
    selected: u64,
}

impl Counters {
    /// Brings the cycle counters up to now. The model's time moves only at an access.
    #[inline]
    pub fn before_access(&mut self, model: &mut Model) {
        if let Some(then) = &mut self.clock {
            let ticks = CNTPCT_EL0.get() - *then;
            *then += ticks;
            model.advance_clock(ticks * (MESH_HERTZ / CNTFRQ_EL0.get()));
        }
    }

    /// Follows the model as it starts or stops counting, and drives the overflow interrupt.
    #[inline]
    pub fn after_access(&mut self, model: &Model) {
        if model.is_counting() || self.clock.is_some() || self.interrupting {
            self.follow(model);
        }
    }

    #[inline(never)]
    fn follow(&mut self, model: &Model) {
        self.clock = model.is_counting().then(|| self.clock.unwrap_or_else(|| CNTPCT_EL0.get()));
        // The GIC forgets a pending bit once it is acknowledged, so a level has to be set anew.
        let high = model.pmu_interrupts() != 0;
        if high || self.interrupting {
            let id = 32 + MESH_INTERRUPT as usize;
            let register = if high { GICD_ISPENDR } else { GICD_ICPENDR } + id / 32 * 4;
            // SAFETY: the board's GIC distributor is there, and the bit is the mesh's own.
            unsafe { (register as *mut u32).write_volatile(1 << (id % 32)) };
        }
        self.interrupting = high;
    }

    /// A write to the control page.
    pub fn control(&mut self, site: Site, model: &mut Model, offset: u64, value: u64) {
        match offset {
            SELECT => self.selected = value,
            INJECT => self.inject(site, model, value),
            _ => {}
        }
    }

    fn inject(&self, site: Site, model: &mut Model, times: u64) {
        let [node_type, number, logical_id] = [0, 16, 32].map(|low| (self.selected >> low) as u16);
        let kind = NodeKind::from_type(node_type);
        let unit = Unit::ALL.into_iter().find(|unit| unit.is_in(kind));
        let Some((node, unit)) = model.mesh().find_logical(kind, logical_id).zip(unit) else {
            host::stop(
                site,
                format_args!(
                    "cannot inject an event: no node of type {node_type:#x} with logical ID \
                     {logical_id} has counters"
                ),
            );
        };
        model.count(node, Event::numbered(unit, number), times);
    }
}
