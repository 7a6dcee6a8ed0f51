//! The MPAM pages: registers that are banked by PARTID or by monitor, and the error status.
//!
//! The selected bank lives in the register itself, so a dump shows what silicon would.

use super::{Hit, Model, Rule};
use crate::driver::tuning::mpam::ErrorCode;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::mpam::*;
use crate::hw::regs::root::{por_mpam_ns_err_int_status, por_mpam_s_err_int_status};
use crate::hw::regs::{Reg, Register, Value};

const BY_PARTID: [u16; 2] = [mpamcfg_cmax.offset(), mpamcfg_cpbm.offset()];
const BY_MONITOR: [u16; 3] =
    [msmon_cfg_csu_flt.offset(), msmon_cfg_csu_ctl.offset(), msmon_csu.offset()];

impl Model {
    pub(super) fn peek_bank<R: Register>(
        &self,
        page: Node,
        register: Reg<R>,
        selector: u16,
    ) -> Value<R> {
        Value::new(self.bank(page, register.offset(), selector))
    }

    /// What the banked register at `offset` in an MPAM page holds for one PARTID or monitor, with
    /// no side effect.
    #[doc(hidden)]
    pub fn bank(&self, page: Node, offset: u16, selector: u16) -> u64 {
        match self.selector_of(page, offset) == Some(selector) {
            true => self.raw(page, offset),
            false => self.hidden_bank(page, offset, selector),
        }
    }

    /// The PARTID or monitor that the register at `offset` from the root shows, if it is banked.
    #[doc(hidden)]
    pub fn selected_bank(&self, offset: u32) -> Option<u16> {
        let page = self.page(offset)?.node;
        let is_mpam = matches!(page.kind(), NodeKind::MpamSecure | NodeKind::MpamNonSecure);
        self.selector_of(page, offset as u16).filter(|_| is_mpam)
    }

    fn selector_of(&self, page: Node, offset: u16) -> Option<u16> {
        match offset {
            _ if BY_PARTID.contains(&offset) => Some(self.selected_partid(page)),
            _ => BY_MONITOR.contains(&offset).then(|| self.selected_monitor(page)),
        }
    }

    pub(super) fn mpam_written(&mut self, hit: &Hit) {
        let page = hit.node;
        if let Some((old, new)) = hit.on(mpamcfg_part_sel) {
            let [old, new] =
                [old, new].map(|value| value.read(mpamcfg_part_sel::partid_sel) as u16);
            self.switch_bank(page, &BY_PARTID, old, new);
        } else if let Some((old, new)) = hit.on(msmon_cfg_mon_sel) {
            let [old, new] = [old, new].map(|value| value.read(msmon_cfg_mon_sel::mon_sel) as u16);
            self.switch_bank(page, &BY_MONITOR, old, new);
        } else if !self.mpam_selection_is_valid(hit) {
            self.set_raw(page, hit.register.offset(), hit.old);
        } else if let Some((_, new)) = hit.on(mpamcfg_cpbm) {
            let empty = new.read(mpamcfg_cpbm::cpbm) == 0;
            self.flag_if(empty, hit, Rule::IllegalValue("a portion bitmap must not be zero"));
        } else if let Some((old, mut new)) = hit.on(msmon_cfg_csu_ctl) {
            // The architecture fixes the type, whatever is written.
            new.modify(msmon_cfg_csu_ctl::ctl_type.val(old.read(msmon_cfg_csu_ctl::ctl_type)));
            self.set_raw(page, msmon_cfg_csu_ctl.offset(), new.get());
        } else if let Some((_, new)) = hit.on(msmon_cfg_csu_flt) {
            let (partid, pmg) = (
                new.read(msmon_cfg_csu_flt::partid) as u16,
                new.read(msmon_cfg_csu_flt::pmg) as u8,
            );
            let (max_partid, max_pmg) = self.mpam_limits(page);
            if partid > max_partid || pmg > max_pmg {
                self.log_mpam_error(page, ErrorCode::MonitorFilter, partid, pmg);
                self.flag(
                    hit,
                    Rule::IllegalValue("the monitor's PARTID or group is past the highest"),
                );
            }
        }
    }

    /// Checks, for an access to a banked register, that its selector names a bank that exists.
    pub(super) fn mpam_selection_is_valid(&mut self, hit: &Hit) -> bool {
        let (page, offset) = (hit.node, hit.register.offset());
        let monitors = self.peek(page, mpam_csumon_idr).read(mpam_csumon_idr::num_mon) as u16;
        let (code, selector, problem) =
            match (self.selected_partid(page), self.selected_monitor(page)) {
                (partid, _) if BY_PARTID.contains(&offset) && partid > self.mpam_limits(page).0 => {
                    (ErrorCode::SelectedPartid, partid, "the selected PARTID is past the highest")
                }
                (_, monitor) if BY_MONITOR.contains(&offset) && monitor >= monitors => {
                    (ErrorCode::SelectedMonitor, monitor, "the selected monitor does not exist")
                }
                _ => return true,
            };
        self.log_mpam_error(page, code, selector, 0);
        self.flag(hit, Rule::IllegalValue(problem));
        false
    }

    /// The highest PARTID and monitoring group in a page's security state.
    pub(super) fn mpam_limits(&self, page: Node) -> (u16, u8) {
        if page.kind() == NodeKind::MpamSecure {
            let id = self.peek(page, mpam_sidr);
            (id.read(mpam_sidr::s_partid_max) as u16, id.read(mpam_sidr::s_pmg_max) as u8)
        } else {
            let id = self.peek(page, mpam_idr);
            (id.read(mpam_idr::partid_max) as u16, id.read(mpam_idr::pmg_max) as u8)
        }
    }

    pub(super) fn log_mpam_error(
        &mut self,
        page: Node,
        code: ErrorCode,
        partid_or_monitor: u16,
        pmg: u8,
    ) {
        let overwritten = self.peek(page, mpam_esr).read(mpam_esr::errcode) != 0;
        let status = mpam_esr::partid_mon.val(partid_or_monitor.into())
            + mpam_esr::pmg.val(pmg.into())
            + mpam_esr::errcode.val(code.number().into())
            + mpam_esr::ovrwr.val(overwritten.into());
        self.poke(page, mpam_esr, status);
        if self.peek(page, mpam_ecr).is_set(mpam_ecr::inten) && page.logical_id() < 128 {
            let (root, word) = (self.mesh().root(), page.logical_id() / 64);
            let offset = match page.kind() {
                NodeKind::MpamSecure => por_mpam_s_err_int_status.at(word).offset(),
                _ => por_mpam_ns_err_int_status.at(word).offset(),
            };
            self.set_raw(root, offset, self.raw(root, offset) | 1 << (page.logical_id() % 64));
        }
    }

    fn selected_partid(&self, page: Node) -> u16 {
        self.peek(page, mpamcfg_part_sel).read(mpamcfg_part_sel::partid_sel) as u16
    }

    fn selected_monitor(&self, page: Node) -> u16 {
        self.peek(page, msmon_cfg_mon_sel).read(msmon_cfg_mon_sel::mon_sel) as u16
    }

    fn hidden_bank(&self, page: Node, offset: u16, selector: u16) -> u64 {
        let stored = self.banks.get(&(page.address(offset), selector)).copied();
        stored.unwrap_or_else(|| self.reset_value(page, offset))
    }

    fn switch_bank(&mut self, page: Node, offsets: &[u16], from: u16, to: u16) {
        for &offset in offsets {
            let value = self.raw(page, offset);
            if value != self.reset_value(page, offset) {
                self.banks.insert((page.address(offset), from), value);
            }
            self.set_raw(page, offset, self.hidden_bank(page, offset, to));
            self.banks.remove(&(page.address(offset), to));
        }
    }
}
