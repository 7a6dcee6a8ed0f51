//! The counters: from a node's event selector, through its crosspoint, to a DTC.

use super::{Hit, Model, Rule};
use crate::hw::events::{CYCLES_OVERFLOW, Event, Filter, SLOTS, Wiring};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::dtc::*;
use crate::hw::regs::pmu::{por_dtm_control, por_dtm_pmevcnt, por_dtm_pmu_config as config};
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::xp::por_dtm_unit_info;
use crate::hw::regs::{Field, Reg, Register, lane};

impl Model {
    /// Whether firmware has started the counters. While it has not, [`Self::count`] does nothing.
    #[inline]
    #[doc(hidden)]
    pub fn is_counting(&self) -> bool {
        self.counting
    }

    /// Makes `event` happen `times` times at `node`, for each counter that selects it there.
    ///
    /// If the event has a filter, give its narrowest form, such as `hnf_qos_pocq_occupancy_read`.
    /// Counters that select a wider form count it too.
    #[inline]
    pub fn count(&mut self, node: Node, event: Event, times: u64) {
        if self.counting {
            self.deliver(node, event, times);
        }
    }

    /// Lets `cycles` of the mesh's clock pass, for the cycle counters. A DTC is idle if no
    /// crosspoint's counter feeds it, and then counts cycles only if its clock gating is off.
    #[inline]
    pub fn advance_clock(&mut self, cycles: u64) {
        for index in 0..if self.counting { self.dtcs().len() } else { 0 } {
            let dtc = self.dtcs()[index];
            let is_clocked = self.fed_dtcs >> (dtc.logical_id() % 4) & 1 != 0
                || self.peek(dtc, por_dt_dtc_ctl).is_set(por_dt_dtc_ctl::cg_disable);
            if is_clocked
                && self.is_running(dtc)
                && self.add(dtc, por_dt_pmccntr, por_dt_pmccntr::pmccntr, cycles) != 0
            {
                self.overflow(dtc, CYCLES_OVERFLOW);
            }
        }
    }

    /// The DTCs whose overflow interrupt is high: a bit for each, by logical ID.
    pub fn pmu_interrupts(&self) -> u8 {
        let raised = self.dtcs().iter().filter(|&&dtc| {
            self.peek(dtc, por_dt_pmovsr).get() != 0
                && self.peek(dtc, por_dt_pmcr).is_set(por_dt_pmcr::ovfl_intr_en)
        });
        raised.fold(0, |lines, dtc| lines | 1 << (dtc.logical_id() % 4))
    }

    pub(super) fn pmu_written(&mut self, hit: &Hit) {
        let mut combined = false;
        if let Some((_, cleared)) = hit.on(por_dt_pmovsr_clr) {
            let left = self.peek(hit.node, por_dt_pmovsr).get() & !cleared.get();
            self.poke(hit.node, por_dt_pmovsr, por_dt_pmovsr::pmovsr.val(left));
        } else if let Some((_, new)) = hit.on(por_dt_pmcr) {
            combined = new.is_set(por_dt_pmcr::cntcfg);
        } else if let Some((dtm, _, new)) = hit.within(config) {
            let is_on =
                self.peek(hit.node, por_dtm_control.at(dtm)).is_set(por_dtm_control::dtm_enable);
            let rule = Rule::Assumed("a monitor is set up only while its dtm_enable is clear");
            self.flag_if(is_on && hit.old != hit.new, hit, rule);
            if config::pmevcnt_paired.is_set(hit.old ^ hit.new) {
                self.find_fed_dtcs();
            }
            let modes = [
                config::pmevcnt01_combined,
                config::pmevcnt23_combined,
                config::pmevcntall_combined,
            ];
            combined = modes.into_iter().any(|mode| new.is_set(mode));
        }
        self.flag_if(combined, hit, Rule::NotModelled);
        if hit.node.kind() == NodeKind::Dtc {
            self.start_or_stop_counting();
        }
    }

    pub(super) fn start_or_stop_counting(&mut self) {
        self.counting = self.dtcs().first().is_some_and(|&dtc| self.is_running(dtc));
    }

    pub(super) fn find_fed_dtcs(&mut self) {
        let feeds = |&xp: &Node| {
            let mut monitors = 0..config.len(self.revision());
            monitors.any(|dtm| self.peek(xp, config.at(dtm)).is_set(config::pmevcnt_paired))
        };
        let domain = |xp| self.peek(xp, por_dtm_unit_info).read(por_dtm_unit_info::dtc_domain);
        self.fed_dtcs =
            self.mesh().all(NodeKind::Xp).filter(feeds).fold(0, |all, xp| all | 1 << domain(xp));
    }

    fn dtcs(&self) -> &[Node] {
        self.mesh().built(NodeKind::Dtc)
    }

    fn is_running(&self, dtc: Node) -> bool {
        self.peek(dtc, por_dt_dtc_ctl).is_set(por_dt_dtc_ctl::dt_en)
            && self.peek(dtc, por_dt_pmcr).is_set(por_dt_pmcr::pmu_en)
            && !self.peek(dtc, por_dt_secure_access).is_set(por_dt_secure_access::pm_disable)
    }

    fn deliver(&mut self, node: Node, event: Event, times: u64) {
        let selector = self.raw(node, event.unit.selector());
        let read = |mask: u64| ((selector & mask) >> mask.trailing_zeros()) as u16;
        for slot in 0..SLOTS {
            if read(event.unit.slot(slot).mask()) == event.number
                && event.unit.is_in(node.kind())
                && event.exists_in(self.revision())
                && event.filter.is_none_or(|(it, value)| admits(it, read(it.bits().mask()), value))
            {
                self.count_locally(node, slot, times);
            }
        }
    }

    fn count_locally(&mut self, node: Node, slot: u16, times: u64) {
        let multi_dtm = self
            .peek(self.mesh().root(), por_info_global)
            .is_set(por_info_global::mxp_multiple_dtm_en);
        let Some(wiring @ Wiring { xp, dtm, .. }) = Wiring::of(self.mesh(), node, multi_dtm) else {
            return;
        };
        let setup = self.peek(xp, config.at(dtm));
        if !setup.is_set(config::pmu_en)
            || setup.read(lane(config::pmevcnt_input_sel, slot)) != wiring.input(slot)
        {
            return;
        }
        let wraps =
            self.add(xp, por_dtm_pmevcnt.at(dtm), lane(por_dtm_pmevcnt::pmevcnt, slot), times);
        if wraps == 0 || setup.read(config::pmevcnt_paired) >> slot & 1 == 0 {
            return;
        }
        let global = setup.read(lane(config::pmevcnt_global_num, slot)) as u16;
        let domain = self.peek(xp, por_dtm_unit_info).read(por_dtm_unit_info::dtc_domain);
        let dtc = self.mesh().find_logical(NodeKind::Dtc, domain as u16);
        if let Some(dtc) = dtc.filter(|&dtc| self.is_running(dtc))
            && self.add(
                dtc,
                por_dt_pmevcnt.at(global / 2),
                lane(por_dt_pmevcnt::pmevcnt, global % 2),
                wraps,
            ) != 0
        {
            self.overflow(dtc, 1 << global);
        }
    }

    /// Adds to a counter, and says how often it wrapped.
    fn add<R: Register>(
        &mut self,
        node: Node,
        register: Reg<R>,
        counter: Field<R>,
        amount: u64,
    ) -> u64 {
        let sum = u128::from(self.peek(node, register).read(counter)) + u128::from(amount);
        self.poke(node, register, counter.val(sum as u64));
        (sum >> counter.mask.count_ones()) as u64
    }

    fn overflow(&mut self, dtc: Node, bit: u64) {
        let status = self.peek(dtc, por_dt_pmovsr).get() | bit;
        self.poke(dtc, por_dt_pmovsr, por_dt_pmovsr::pmovsr.val(status));
    }
}

/// Whether a filter that is set to `selected` lets through an occurrence of the form `value`.
fn admits(filter: Filter, selected: u16, value: u8) -> bool {
    match (filter, selected) {
        _ if selected == u16::from(value) => true,
        (Filter::Class, _) => false,
        (_, 0) => true,
        // A modelled home serves only its own memory, and sends requests on only to memory nodes.
        (Filter::Owner | Filter::Destination, 1) => value != 2,
        (Filter::Queue, 7) => value != 6,
        (Filter::Throttle, 5) => matches!(value, 1 | 3),
        (Filter::Throttle, 6) => matches!(value, 2 | 4),
        _ => false,
    }
}
