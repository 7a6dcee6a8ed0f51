//! CXL memory: the homes' regions that lead to it, and the gateways that serve it.

use super::context::CxlGateways;
use super::{Audit, Problem};
use crate::hw::decode::{CxlRegion, HomeSam};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::ccg_la::por_ccla_cfg_ctl as link_modes;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_cfg_ctl as modes,
    por_ccg_ra_sam_addr_region_reg as own_regions,
};

fn bit(agent: Node) -> u64 {
    1 << (agent.logical_id() % 64)
}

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
        self.note_cxl_gateways(gateways, range, &|id| self.forwards(id, range));
    }

    /// Notes the gateways among `targets`, to which a home sends its misses in `range`. Each must
    /// have a map that `is_enough`, and is flagged only for the first range that it lacks.
    pub(super) fn note_cxl_gateways(
        &self,
        targets: &[NodeId],
        range: AddressRange,
        is_enough: &dyn Fn(NodeId) -> bool,
    ) {
        for agent in targets.iter().filter_map(|&id| self.mesh.find(NodeKind::CcgRa, id)) {
            let CxlGateways { mut used, mut flagged } = self.cxl.get();
            used |= bit(agent);
            if flagged & bit(agent) == 0 && !is_enough(agent.id()) {
                flagged |= bit(agent);
                self.flag(agent, own_regions.at(0), Problem::CxlNotForwarded { range });
            }
            self.cxl.set(CxlGateways { used, flagged });
        }
    }

    /// Whether the gateway of this request agent leads to CXL memory: homes use it so, or it is set
    /// up for that. Not all firmware sets `cxsa_mode_en`, so that bit alone cannot tell.
    pub(super) fn leads_to_cxl(&self, agent: Node) -> bool {
        self.cxl.get().used & bit(agent) != 0
            || self.read(agent, modes).is_set(modes::cxsa_mode_en) && !self.is_coherent(agent.id())
    }

    /// If homes send CXL memory to this request agent, checks that its gateway is in CXL mode.
    pub(super) fn check_cxl_mode(&self, agent: Node) {
        if self.cxl.get().used & bit(agent) == 0 {
            return;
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
    }
}
