//! CBusy limits, MPAM enables, single controls and exclusive monitors.

use super::ids::count;
use super::{Audit, Problem};
use crate::driver::tuning::mpam::{Space, each_limited_partition};
use crate::hw::decode::capacity::Capacities;
use crate::hw::decode::cbusy::{HasLimits, HomeCBusy, Limits, Throttle, WriteLimits};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_cbusy_limit_ctl, por_ccg_ra_ccprtcl_link_ctl as link_control,
};
use crate::hw::regs::dn::por_dn_cfg_ctl;
use crate::hw::regs::hnf::por_hnf_cfg_ctl::{slc_mpam_ccap_enable, slc_mpam_cpor_enable};
use crate::hw::regs::hnf::*;
use crate::hw::regs::mpam::mpamcfg_cpbm;
use crate::hw::regs::root::por_cfgm_secure_access;
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;
use crate::hw::regs::{Reg, Register, reserved_field};
use crate::hw::rules::{LevelFault, QueueDepth, misaligned_regions, streamed_late_writes};

impl Audit<'_, '_> {
    pub(super) fn check_tuning(&self) {
        for home in self.mesh.homes() {
            self.check_cbusy(home);
            self.check_mpam(home);
        }
        self.mesh
            .all(NodeKind::Sbsx)
            .for_each(|node| self.check_limits(node, por_sbsx_cbusy_limit_ctl));
        self.mesh
            .all(NodeKind::CcgRa)
            .for_each(|node| self.check_limits(node, por_ccg_ra_cbusy_limit_ctl));
        self.check_single_fields();
        self.check_reserved_values();
    }

    /// Checks the two rules that the `Registers` section also obeys.
    fn check_single_fields(&self) {
        let read = &|node, offset| self.reader(node)(offset);
        if let Some((home, requester)) = streamed_late_writes(self.mesh, read) {
            self.flag(home, por_hnf_cfg_ctl, Problem::StreamsWrites { requester: requester.id() });
        }
        for home in self.mesh.all(NodeKind::HnI).chain(self.mesh.all(NodeKind::HnP)) {
            for (region, offset) in misaligned_regions(self.mesh, self.reader(home)) {
                self.flag_at(home, offset, Problem::OrderRegionMisaligned { region });
            }
        }
    }

    /// Checks the two-bit controls for which Arm defines only the values 0 to 2.
    fn check_reserved_values(&self) {
        self.check_reserved(self.mesh.root(), por_cfgm_secure_access);
        self.mesh.homes().for_each(|home| self.check_reserved(home, por_hnf_lbt_cbusy_ctl));
        for dn in self.mesh.all(NodeKind::Dn).filter(|_| self.chip.features().dvm_snoop_limit) {
            self.check_reserved(dn, por_dn_cfg_ctl);
        }
        for agent in self.mesh.all(NodeKind::CcgRa) {
            for link in 0..link_control.len(self.mesh.revision()) {
                self.check_reserved(agent, link_control.at(link));
            }
        }
    }

    fn check_reserved<R: Register>(&self, node: Node, register: Reg<R>) {
        if register.exists_in(self.mesh.revision())
            && let Some(field) = reserved_field(self.read(node, register))
        {
            self.flag(node, register, Problem::Reserved { field });
        }
    }

    fn queue_depth(&self, node: Node) -> QueueDepth {
        QueueDepth::of(node.kind(), self.mesh.revision(), &self.reader(node))
    }

    /// Checks that the CBusy limits in `register` rise, and fit the node's queue.
    fn check_limits<R: HasLimits>(&self, node: Node, register: Reg<R>) {
        let problem =
            match self.queue_depth(node).check_limits(Limits::decode(self.read(node, register))) {
                Ok(()) => return,
                Err(LevelFault::OutOfRange { value, max, .. }) => {
                    Problem::LimitAboveDepth { limit: value, depth: max }
                }
                Err(LevelFault::NotRising(limits) | LevelFault::NotFalling(limits)) => {
                    Problem::LimitsOutOfOrder { limits }
                }
            };
        self.flag(node, register, problem);
    }

    fn check_cbusy(&self, home: Node) {
        let settings = HomeCBusy::decode(self.mesh.revision(), &self.reader(home));
        self.check_limits(home, por_hnf_cbusy_limit_ctl);
        if let WriteLimits::Separate(_) = settings.write_limits {
            self.check_limits(home, por_hnf_cbusy_write_limit_ctl);
        }
        let (depth, allowed) = (self.queue_depth(home), self.chip.features().throttle_steps);
        let problem = match settings.throttle {
            Throttle::Static { limits: Some(limits) }
                if depth.check_static_limits(limits).is_err() =>
            {
                Problem::StaticLimits { limits, depth: depth.0 }
            }
            Throttle::Dynamic { step: Some(step) } if !allowed.contains(&step.into()) => {
                Problem::ThrottleStep { step }
            }
            _ => return,
        };
        self.flag(home, por_hnf_cbusy_resp_ctl, problem);
    }

    /// Checks that every partition has some portion of the cache, and no kind of limit that `home`
    /// does not enforce.
    fn check_mpam(&self, home: Node) {
        let controls = self.read(home, por_hnf_cfg_ctl);
        let (obeys_portions, obeys_capacity) =
            (controls.is_set(slc_mpam_cpor_enable), controls.is_set(slc_mpam_ccap_enable));
        let (mut with_portions, mut with_capacity) = (None, None);
        for space in [Space::NonSecure, Space::Secure] {
            let Some(page) = space.pages(self.mesh).find(|page| page.id() == home.id()) else {
                continue;
            };
            let mut without_portions = None;
            each_limited_partition(self.chip, space, page, &mut |it, _| {
                without_portions = without_portions.or((it.portions == Some(0)).then_some(it.id));
                with_portions = with_portions.or(it.portions.map(|_| it.id));
                with_capacity = with_capacity.or(it.max_percent.map(|_| it.id));
            });
            if let Some(partid) = without_portions {
                self.flag(page, mpamcfg_cpbm, Problem::NoPortions { partid });
            }
        }
        if let Some(partid) = with_portions.filter(|_| !obeys_portions) {
            self.flag(home, por_hnf_cfg_ctl, Problem::PortionsIgnored { partid });
        }
        if let Some(partid) = with_capacity.filter(|_| !obeys_capacity) {
            self.flag(home, por_hnf_cfg_ctl, Problem::CapacityIgnored { partid });
        }
    }

    /// Warns of each home that has fewer exclusive monitors than there are requesters. A Non-secure
    /// caller cannot count the other chips' RN-Fs, so they are then left out.
    pub(super) fn check_exclusive_monitors(&self) {
        let revision = self.mesh.revision();
        let requesters = self.requesters().count() as u16
            + if self.secure { count(&self.remote_logical_ids()) } else { 0 };
        for home in self.mesh.homes() {
            let built = Capacities::decode(home.kind(), revision, &self.reader(home));
            if let Some(monitors) = built.exclusive_monitors.filter(|&it| 0 < it && it < requesters)
            {
                let problem = Problem::FewMonitors { requesters, monitors };
                self.flag_at(home, revision.reports().home_monitors.offset, problem);
            }
        }
    }
}
