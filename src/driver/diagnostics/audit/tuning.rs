//! CBusy limits, MPAM enables, single controls and exclusive monitors.

use super::{Audit, Problem};
use crate::driver::tuning::mpam::{Space, each_limited};
use crate::hw::decode::capacity::Capacities;
use crate::hw::decode::cbusy::{HasLimits, HomeCBusy, Limits, Throttle, WriteLimits};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::Reg;
use crate::hw::regs::ccg_ra::por_ccg_ra_cbusy_limit_ctl;
use crate::hw::regs::hnf::por_hnf_cfg_ctl::{slc_mpam_ccap_enable, slc_mpam_cpor_enable};
use crate::hw::regs::hnf::*;
use crate::hw::regs::sbsx::por_sbsx_cbusy_limit_ctl;
use crate::hw::rules::{LevelFault, QueueDepth, misaligned_regions, streamed_late_writes};

impl Audit<'_, '_> {
    pub(super) fn tuning(&self) {
        for home in self.mesh.homes() {
            self.cbusy(home);
            self.mpam(home);
        }
        self.mesh.all(NodeKind::Sbsx).for_each(|node| self.limits(node, por_sbsx_cbusy_limit_ctl));
        self.mesh
            .all(NodeKind::CcgRa)
            .for_each(|node| self.limits(node, por_ccg_ra_cbusy_limit_ctl));
        self.controls();
    }

    fn controls(&self) {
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

    fn depth(&self, node: Node) -> QueueDepth {
        QueueDepth::of(node.kind(), self.mesh.revision(), &self.reader(node))
    }

    fn limits<R: HasLimits>(&self, node: Node, register: Reg<R>) {
        let problem = match self.depth(node).check_limits(Limits::decode(self.read(node, register)))
        {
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

    fn cbusy(&self, home: Node) {
        let settings = HomeCBusy::decode(self.mesh.revision(), &self.reader(home));
        self.limits(home, por_hnf_cbusy_limit_ctl);
        if let WriteLimits::Separate(_) = settings.write_limits {
            self.limits(home, por_hnf_cbusy_write_limit_ctl);
        }
        let (depth, allowed) = (self.depth(home), self.chip.features().throttle_steps);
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
    pub(super) fn monitors(&self, secure: bool) {
        let revision = self.mesh.revision();
        let requesters =
            self.requesters().count() as u16 + if secure { self.remote_rnfs() } else { 0 };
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
