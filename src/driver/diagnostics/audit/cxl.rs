//! CXL memory: the homes' regions that lead to it, and the gateways that serve it.

use super::{Audit, Problem};
use crate::hw::decode::{CxlRegion, HomeSam};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_la::por_ccla_cfg_ctl as link_modes;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_cfg_ctl as modes,
    por_ccg_ra_sam_addr_region_reg as own_regions,
};

impl Audit<'_, '_> {
    /// Checks that a CXL region of `home` names only gateways, and each of them once.
    pub(super) fn check_cxl_region(&self, home: Node, sam: &HomeSam, region: &CxlRegion) {
        let (offset, range) = (sam.striped_slot(region.slot.into()).offset(), region.range);
        let gateways = region.gateways();
        let is_twice = |id| gateways.iter().filter(|&other| other == id).count() > 1;
        if gateways.is_empty() || gateways.iter().any(is_twice) {
            self.flag_at(home, offset, Problem::IllFormedCxl { range });
        }
        if let Some(&target) =
            gateways.iter().find(|&&id| self.mesh.find(NodeKind::CcgRa, id).is_none())
        {
            self.flag_at(home, offset, Problem::WrongTarget { range, target, wanted: "a gateway" });
        }
    }

    /// Returns whether some home sends CXL memory to this request agent. If so, it checks that the
    /// gateway forwards that memory and is in CXL mode.
    pub(super) fn check_cxl_gateway(&self, agent: Node) -> bool {
        let (mut is_used, mut not_forwarded) = (false, None);
        for home in self.mesh.homes() {
            let read = self.reader(home);
            let regions = HomeSam::new(self.mesh.revision(), &read).cxl_regions();
            for CxlRegion { range, .. } in regions.filter(|it| it.gateways().contains(&agent.id()))
            {
                is_used = true;
                not_forwarded =
                    not_forwarded.or_else(|| (!self.forwards(agent.id(), range)).then_some(range));
            }
        }
        if let Some(range) = not_forwarded {
            self.flag(agent, own_regions.at(0), Problem::CxlNotForwarded { range });
        }
        if !is_used {
            return false;
        }
        if !self.read(agent, modes).is_set(modes::cxsa_mode_en) {
            self.flag(agent, modes, Problem::NotInCxlMode { field: "cxsa_mode_en" });
        }
        if self.read(agent, control.at(0)).is_set(control::smp_mode_en) {
            self.flag(agent, control.at(0), Problem::CxlInSmpMode);
        }
        let link = self.mesh.find_logical(NodeKind::CcgLa, agent.logical_id());
        if let Some(link) =
            link.filter(|&it| !self.read(it, link_modes).is_set(link_modes::la_cxl_mode_en))
        {
            self.flag(link, link_modes, Problem::NotInCxlMode { field: "la_cxl_mode_en" });
        }
        true
    }
}
