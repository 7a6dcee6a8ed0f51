//! The gateways' maps and links.

use super::maps::{any_unhashed, with_targets};
use super::table::{Route, Table};
use super::{Audit, Problem};
use crate::hw::decode::downgrades_exclusives;
use crate::hw::decode::{GatewaySam, Region, RnSam};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_cxprtcl_link_ctl as ha_control, por_ccg_ha_cxprtcl_link_status as ha_status,
};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_val, por_ccg_ra_ccprtcl_link_ctl as control,
    por_ccg_ra_ccprtcl_link_status as status, por_ccg_ra_sam_addr_region_reg as region,
};

impl Audit<'_, '_> {
    #[inline(never)]
    pub(super) fn gateway(&self, agent: Node, map: &RnSam) {
        let read = self.reader(agent);
        let own = GatewaySam::new(self.mesh.revision(), &read);
        let first = region.at(0).offset();
        let regions =
            Table(&|test| own.regions().any(|it| test(&Route::anywhere(first, it.range))));
        self.check_ranges(agent, regions);
        any_unhashed(map, &mut |_, &Region { range, target, .. }| {
            let is_here =
                |mut ids: &mut dyn Iterator<Item = _>| (&mut ids).any(|id| id == agent.id());
            if with_targets(map, target, is_here) == Some(true) && !regions.covers(range) {
                self.flag_at(agent, first, Problem::NotForwarded { range });
            }
            false
        });
        if let Some(lost) = own.regions().find(|it| own.link(it.haid).is_none()) {
            self.flag(agent, por_ccg_ra_agentid_to_linkid_val, Problem::NoLink { haid: lost.haid });
        }
        for link in 0..control.len(self.mesh.revision()) as u8 {
            let carries = own.regions().any(|it| own.link(it.haid).unwrap_or(0) == link);
            if carries || self.read(agent, control.at(link.into())).is_set(control::link_en) {
                self.link(agent, link);
            }
        }
    }

    fn link(&self, agent: Node, link: u8) {
        let index = link.into();
        let (asked, state) =
            (self.read(agent, control.at(index)), self.read(agent, status.at(index)));
        let smp = asked.is_set(control::smp_mode_en);
        let mut up = asked.is_set(control::link_up)
            && state.is_set(status::link_ack)
            && !state.is_set(status::link_down);
        if let Some(home) = self.mesh.find_logical(NodeKind::CcgHa, agent.logical_id()) {
            up &= self.read(home, ha_status.at(index)).is_set(ha_status::link_ack);
            if smp != self.read(home, ha_control.at(index)).is_set(ha_control::smp_mode_en) {
                self.flag(agent, control.at(index), Problem::SmpMismatch { link });
            }
        }
        if !up {
            self.flag(agent, status.at(index), Problem::LinkDown { link });
        }
        if downgrades_exclusives(asked) {
            let problem =
                if smp { Problem::SmpDowngrade { link } } else { Problem::Downgrade { link } };
            self.flag(agent, control.at(index), problem);
        }
    }
}
