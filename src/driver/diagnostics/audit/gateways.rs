//! The gateways' maps and links.

use super::maps::non_hashed_regions;
use super::{Audit, Problem};
use crate::hw::decode::{
    GatewaySam, HomeAgent, LINKED_AGENTS, LinkFault, RnSam, downgrades_exclusives, gateway_fault,
};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_val as home_links, por_ccg_ha_cxprtcl_link_ctl as home_control,
};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_val as links, por_ccg_ra_ccprtcl_link_ctl as control,
    por_ccg_ra_ccprtcl_link_status as status, por_ccg_ra_cfg_ctl,
    por_ccg_ra_sam_addr_region_reg as region,
};
use crate::hw::rules::{Computed, Ranges};

/// Passes each range that `map` sends to `gateway` to `visit`.
fn list_ranges_sent(map: &RnSam, gateway: NodeId, visit: &mut dyn FnMut(AddressRange)) {
    for (_, it) in non_hashed_regions(map) {
        if map.nodes(it.target).any(|id| id == gateway) {
            visit(it.range);
        }
    }
    for group in map.groups().filter(|group| map.has_member(group, gateway)) {
        group.ranges().for_each(|(_, range)| visit(range));
    }
}

impl Audit<'_, '_> {
    /// Whether the node with this ID is a gateway whose own map covers `range`.
    pub(super) fn forwards(&self, id: NodeId, range: AddressRange) -> bool {
        let Some(agent) = self.mesh.find(NodeKind::CcgRa, id) else { return false };
        let read = self.reader(agent);
        let own = GatewaySam::new(self.mesh.revision(), &read);
        <dyn Ranges>::cover(
            &Computed(own.slots().into(), |slot| own.slot(slot as u16).range()),
            range,
        )
    }

    /// Whether the node with this ID is a gateway whose own map holds any address of `ranges`.
    pub(super) fn forwards_some(&self, id: NodeId, ranges: &dyn Ranges) -> bool {
        let Some(agent) = self.mesh.find(NodeKind::CcgRa, id) else { return false };
        GatewaySam::new(self.mesh.revision(), &self.reader(agent))
            .regions()
            .any(|it| ranges.overlapping(it.range, ranges.slots()).is_some())
    }

    /// Whether the node with this ID is the request agent of a gateway that has a coherent link.
    pub(super) fn is_coherent(&self, id: NodeId) -> bool {
        self.coherent_agents(NodeKind::CcgRa).any(|agent| agent.id() == id)
    }

    pub(super) fn check_gateways(&self) {
        self.mesh.all(NodeKind::CcgRa).for_each(|agent| self.check_gateway(agent));
    }

    /// Checks the map and the links of the gateway that has this request agent.
    fn check_gateway(&self, agent: Node) {
        let read = self.reader(agent);
        let own = &GatewaySam::new(self.mesh.revision(), &read);
        self.check_ranges(agent, own.slots(), &|slot| own.slot(slot));
        let is_sent_to = self.check_forwarding(agent);
        self.check_cxl_mode(agent);
        // Arm does not say whether CXL memory needs the handshake or an entry in the table of
        // links. So a gateway that serves nothing else is not checked for those.
        if !is_sent_to && self.leads_to_cxl(agent) {
            return;
        }
        if let Some(unlinked) = own.regions().find(|it| own.link(it.haid).is_none()) {
            self.flag(agent, links, Problem::NoLink { haid: unlinked.haid });
        }
        let home = self.mesh.find_logical(NodeKind::CcgHa, agent.logical_id());
        let mut in_use = false;
        for link in 0..control.len(self.mesh.revision()) {
            let carries = own.regions().any(|it| u16::from(own.link(it.haid).unwrap_or(0)) == link);
            if carries
                || self.read(agent, control.at(link)).is_set(control::link_en)
                || home.is_some_and(|it| {
                    self.read(it, home_control.at(link)).is_set(home_control::link_en)
                })
            {
                in_use = true;
                self.check_link(agent, link as u8, carries && is_sent_to);
            }
        }
        if let Some(home) = home.filter(|_| in_use) {
            let read = self.reader(home);
            let differs = |&id: &u16| own.link(id) != HomeAgent::new(&read).link(id);
            if let Some(agent) = (0..LINKED_AGENTS).find(differs) {
                self.flag(home, home_links, Problem::LinkTablesDiffer { agent });
            }
        }
    }

    /// Checks that `agent` forwards every range that the typical map sends to it. Returns whether
    /// any map in use sends it a range.
    fn check_forwarding(&self, agent: Node) -> bool {
        let mut is_sent_to = false;
        self.with_typical_map(|_, map| {
            list_ranges_sent(map, agent.id(), &mut |range| {
                is_sent_to = true;
                if !self.forwards(agent.id(), range) {
                    self.flag(agent, region.at(0), Problem::NotForwarded { range });
                }
            });
        });
        // A requester may have a gateway of its own. If that does not forward the range, the
        // comparison of the maps has said so.
        if !is_sent_to && self.maps.get().contested().is_some() {
            for sam in self.sams_in_use() {
                list_ranges_sent(&RnSam::new(&self.reader(sam)), agent.id(), &mut |range| {
                    is_sent_to |= self.forwards(agent.id(), range);
                });
            }
        }
        is_sent_to
    }

    /// Checks that a link is up and keeps exclusives intact. The link is `needed` if requesters
    /// send a range over it, which makes it an error for the link to be down.
    fn check_link(&self, agent: Node, link: u8, needed: bool) {
        let (control_at, status_at) = (control.at(link.into()), status.at(link.into()));
        match gateway_fault(self.mesh, &|node, offset| self.reader(node)(offset), agent, link) {
            None => {}
            Some(LinkFault::Unacknowledged) => {
                self.flag(agent, status_at, Problem::LinkSilent { link })
            }
            Some(fault) if needed || fault == LinkFault::SmpMismatch => {
                self.flag(agent, control_at, Problem::LinkBroken { link, fault });
            }
            Some(fault) => self.flag(agent, control_at, Problem::LinkDown { link, fault }),
        }
        let asked = self.read(agent, control_at);
        let smp = asked.is_set(control::smp_mode_en);
        if downgrades_exclusives(asked) {
            let problem =
                if smp { Problem::SmpDowngrade { link } } else { Problem::Downgrade { link } };
            self.flag(agent, control_at, problem);
        }
        if smp && self.read(agent, por_ccg_ra_cfg_ctl).is_set(por_ccg_ra_cfg_ctl::cxsa_mode_en) {
            self.flag(agent, por_ccg_ra_cfg_ctl, Problem::ActsAsMemory { link });
        }
    }
}
