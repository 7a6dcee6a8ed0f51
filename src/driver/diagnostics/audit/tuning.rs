//! CBusy limits, MPAM enables and exclusive monitors.

use super::{Audit, Problem};
use crate::driver::error::{Error, Setting};
use crate::driver::tuning::capacity::Capacities;
use crate::driver::tuning::cbusy::{
    HasLimits, Limits, Throttle, WriteLimits, check_static_limits, home_settings,
};
use crate::driver::tuning::mpam::{Space, each_limited};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::Reg;
use crate::hw::regs::ccg_ra::por_ccg_ra_cbusy_limit_ctl;
use crate::hw::regs::hnf::por_hnf_cfg_ctl::{slc_mpam_ccap_enable, slc_mpam_cpor_enable};
use crate::hw::regs::hnf::*;
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;

impl Audit<'_, '_> {
    #[inline(never)]
    pub(super) fn tuning(&self) {
        for home in self.mesh.homes() {
            self.cbusy(home);
            self.mpam(home);
        }
        self.mesh.all(NodeKind::Sbsx).for_each(|node| self.limits(node, por_sbsx_cbusy_limit_ctl));
        self.mesh
            .all(NodeKind::CcgRa)
            .for_each(|node| self.limits(node, por_ccg_ra_cbusy_limit_ctl));
    }

    fn capacities(&self, node: Node) -> Capacities {
        Capacities::decode(node.kind(), self.mesh.revision(), &mut self.reader(node))
    }

    /// A node that reports no depth has no known limit.
    fn depth(&self, node: Node) -> u16 {
        self.capacities(node).queue_depth.filter(|&depth| depth != 0).unwrap_or(u16::MAX)
    }

    fn limits<R: HasLimits>(&self, node: Node, register: Reg<R>) {
        let (found @ Limits(limits), depth) =
            (Limits::decode(self.read(node, register)), self.depth(node));
        match found.check(node, Setting::Limits, depth) {
            Ok(()) => {}
            Err(Error::NotRising { .. }) => {
                self.flag(node, register, Problem::LimitsOutOfOrder { limits })
            }
            Err(_) => {
                self.flag(node, register, Problem::LimitAboveDepth { limit: limits[2], depth })
            }
        }
    }

    fn cbusy(&self, home: Node) {
        let settings = home_settings(self.chip, home);
        self.limits(home, por_hnf_cbusy_limit_ctl);
        if let Some(WriteLimits::Separate(_)) = settings.write_limits {
            self.limits(home, por_hnf_cbusy_write_limit_ctl);
        }
        if let Some(Throttle::Static { limits: Some(limits) }) = settings.throttle
            && let depth = self.depth(home)
            && check_static_limits(home, limits, depth).is_err()
        {
            self.flag(home, por_hnf_cbusy_resp_ctl, Problem::StaticLimits { limits, depth });
        }
    }

    fn mpam(&self, home: Node) {
        let controls = self.read(home, por_hnf_cfg_ctl);
        let (obeys_portions, obeys_capacity) =
            (controls.is_set(slc_mpam_cpor_enable), controls.is_set(slc_mpam_ccap_enable));
        let (mut with_portions, mut with_capacity) = (None, None);
        for space in [Space::NonSecure, Space::Secure]
            .into_iter()
            .filter(|_| !(obeys_portions && obeys_capacity))
        {
            let Some(page) = space.pages(self.mesh).find(|page| page.id() == home.id()) else {
                continue;
            };
            each_limited(self.chip, space, page, &mut |it, _| {
                with_portions = with_portions.or(it.portions.map(|_| it.id));
                with_capacity = with_capacity.or(it.max_percent.map(|_| it.id));
            });
        }
        if let Some(partid) = with_portions.filter(|_| !obeys_portions) {
            self.flag(home, por_hnf_cfg_ctl, Problem::PortionsIgnored { partid });
        }
        if let Some(partid) = with_capacity.filter(|_| !obeys_capacity) {
            self.flag(home, por_hnf_cfg_ctl, Problem::CapacityIgnored { partid });
        }
    }

    /// The counts are Non-secure, apart from that of the other chips' RN-Fs.
    #[inline(never)]
    pub(super) fn monitors(&self, secure: bool) {
        let requesters =
            self.requesters().count() as u16 + if secure { self.remote_rnfs() } else { 0 };
        for home in self.mesh.homes() {
            if let Some(monitors) =
                self.capacities(home).exclusive_monitors.filter(|&it| 0 < it && it < requesters)
            {
                self.flag(home, por_hnf_unit_info_1, Problem::FewMonitors { requesters, monitors });
            }
        }
    }
}
