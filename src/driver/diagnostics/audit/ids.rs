//! The gateways' ID tables.
//!
//! A request agent gives each local requester the agent ID by which the other chips know it. A home
//! agent turns the agent ID of each remote RN-F into a logical ID, by which the local homes track
//! it.

use super::{Audit, Problem, Vote, digest};
use crate::driver::bringup::reach::linked_gateways;
use crate::driver::engine::Bits;
use crate::hw::decode::{GatewaySam, HomeAgent, LINKED_AGENTS};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ha::{por_ccg_ha_id, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_val as links, por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd_ids,
    por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids, por_ccg_ra_rni_ldid_to_exp_raid_reg as rni_ids,
};

type AgentIds = Bits<32>;
pub(super) type LogicalIds = Bits<16>;

/// How many logical IDs a set holds.
pub(super) fn count(ids: &LogicalIds) -> u16 {
    (0..LogicalIds::CAPACITY).filter(|&id| ids.contains(id as usize)).count() as u16
}

/// Adds `id` to `set`, and says whether it is new.
fn insert<const WORDS: usize>(set: &mut Bits<WORDS>, id: u16) -> bool {
    let new = !set.contains(id.into());
    set.set(id.into(), true);
    new
}

/// The offset of the register that holds the agent ID of `requester`.
fn agent_id_offset(requester: Node) -> u16 {
    let register = requester.logical_id() / 4;
    match requester.kind() {
        NodeKind::RnF => rnf_ids.at(register).offset(),
        NodeKind::RnD => rnd_ids.at(register).offset(),
        _ => rni_ids.at(register).offset(),
    }
}

impl Audit<'_, '_> {
    /// Checks the ID tables of every gateway, and reports the first fault of each table.
    pub(super) fn check_ids(&self) {
        let vote = Vote::of(&mut self.coherent_agents(NodeKind::CcgRa), &|agent| {
            digest(self.requesters().map(|it| self.agent_id(agent, it).map_or(u64::MAX, u64::from)))
        });
        let typical = vote.winner();
        for agent in self.mesh.all(NodeKind::CcgRa) {
            // A link to a device may do without agent IDs.
            let typical = typical.filter(|_| self.is_coherent(agent.id()));
            let fault = typical.and_then(|typical| self.agent_id_fault(agent, typical));
            if let Some((requester, problem)) = fault.or_else(|| self.uneven_agent_id(agent)) {
                self.flag_at(agent, agent_id_offset(requester), problem);
            } else if let Some(stray) = self.stray_link_entry(agent) {
                self.flag(agent, links, Problem::StrayLinkEntry { agent: stray });
            }
        }
        let Some(typical) = typical else { return };
        for agent in self.coherent_agents(NodeKind::CcgHa) {
            if let Some((id, problem)) = self
                .logical_id_fault(agent, typical)
                .or_else(|| self.disputed_logical_id(agent))
                .or_else(|| self.shared_low_bits(agent, typical))
            {
                self.flag(agent, logical_ids.at(id / 4), problem);
            }
            self.check_home_agent_id(agent);
        }
    }

    /// Returns the request agents or the home agents of the gateways that have a coherent link.
    pub(super) fn coherent_agents(&self, kind: NodeKind) -> impl Iterator<Item = Node> {
        let linked = linked_gateways(self.chip);
        self.mesh.all(kind).filter(move |agent| linked >> (agent.logical_id() % 64) & 1 != 0)
    }

    /// Returns the working RN-Fs, RN-Ds and RN-Is of this chip.
    pub(super) fn requesters(&self) -> impl Iterator<Item = Node> {
        let is_requester =
            |node: &Node| matches!(node.kind(), NodeKind::RnF | NodeKind::RnD | NodeKind::RnI);
        self.mesh
            .nodes()
            .iter()
            .copied()
            .filter(move |node| is_requester(node) && !node.is_harvested())
    }

    /// Returns the logical IDs of the RN-Fs on other chips, as the home agents list them.
    pub(super) fn remote_logical_ids(&self) -> LogicalIds {
        let mut ids = LogicalIds::EMPTY;
        for agent in self.coherent_agents(NodeKind::CcgHa) {
            HomeAgent::new(&self.reader(agent))
                .remote_rnfs()
                .for_each(|(_, id)| ids.set(id.into(), true));
        }
        self.mesh.all(NodeKind::RnF).for_each(|rnf| ids.set(rnf.logical_id().into(), false));
        ids
    }

    /// Returns the agent ID that this request agent gives to `requester`.
    fn agent_id(&self, agent: Node, requester: Node) -> Option<u16> {
        GatewaySam::new(self.mesh.revision(), &self.reader(agent)).agent_id(requester)
    }

    /// Finds the first requester whose agent ID in `agent` is missing, differs from its ID in the
    /// `typical` request agent, or is also another RN-F's.
    fn agent_id_fault(&self, agent: Node, typical: Node) -> Option<(Node, Problem)> {
        let mut taken = AgentIds::EMPTY;
        self.requesters().find_map(|node| {
            let (kind, requester) = (node.kind(), node.id());
            let problem = match (self.agent_id(agent, node), self.agent_id(typical, node)) {
                (None, _) => Problem::NoAgentId { kind, requester },
                (Some(own), Some(usual)) if own != usual => {
                    Problem::AgentIdsDisagree { requester, other: typical.id() }
                }
                // Requesters of different kinds may share an ID.
                (Some(id), _) if kind == NodeKind::RnF && !insert(&mut taken, id) => {
                    Problem::AgentIdShared { agent: id }
                }
                _ => return None,
            };
            Some((node, problem))
        })
    }

    /// Finds the first requester whose agent ID breaks the usual pattern.
    ///
    /// Every known firmware gives the requester with logical ID `n` the agent ID `first + n *
    /// step`, whatever its kind. A chip with one gateway has no second copy of its IDs, so only
    /// this pattern can show a wrong one.
    fn uneven_agent_id(&self, agent: Node) -> Option<(Node, Problem)> {
        let read = self.reader(agent);
        let own = GatewaySam::new(self.mesh.revision(), &read);
        // The pairs of logical ID and agent ID must lie on one straight line.
        let point =
            |node: Node| (i32::from(node.logical_id()), own.agent_id(node).map_or(-1, i32::from));
        let (first_n, first_id) = point(self.requesters().next()?);
        let from_first = |node| {
            let (n, id) = point(node);
            (n - first_n, id - first_id)
        };
        let (run, rise) =
            self.requesters().map(from_first).find(|&(n, _)| n != 0).unwrap_or((1, 0));
        let odd = self.requesters().find(|&node| {
            let (n, id) = from_first(node);
            id * run != n * rise
        })?;
        Some((odd, Problem::AgentIdsUneven))
    }

    /// Finds a lone entry of the agent-to-link table that stands for nobody.
    ///
    /// Each entry should stand for a far home agent that the gateway's map names, or for a
    /// requester of the far chip. If the map names a far requester by mistake, the entry of the
    /// real home agent is left over. Some firmware enters every ID, so two or more leftovers tell
    /// nothing.
    fn stray_link_entry(&self, agent: Node) -> Option<u16> {
        let bit = |id: u16| 1_u64 << (id % LINKED_AGENTS);
        let read = self.reader(agent);
        let own = GatewaySam::new(self.mesh.revision(), &read);
        let entered = read(links.offset());
        let unnamed = own.regions().fold(entered, |bits, region| bits & !bit(region.haid));
        // The far chip is taken to have as many requesters as this one, with IDs the same step apart.
        let counts =
            [NodeKind::RnF, NodeKind::RnD, NodeKind::RnI].map(|it| self.mesh.built(it).len());
        let (rnfs, requesters) = (counts[0] as u16, counts.into_iter().max()? as u16);
        let id = |number| own.agent_id(self.requesters().find(|it| it.logical_id() == number)?);
        let step = if requesters > 1 { id(1)?.wrapping_sub(id(0)?) } else { 0 };

        let read = self.reader(self.mesh.find_logical(NodeKind::CcgHa, agent.logical_id())?);
        // Each far chip's IDs start with that of its first RN-F. Of the chips whose IDs are all
        // entered, the one that leaves the fewest entries over is taken to be behind this link.
        let firsts =
            HomeAgent::new(&read).remote_rnfs().filter(|it| it.1.checked_rem(rnfs) == Some(0));
        let strays = firsts.filter_map(|(first, _)| {
            let ids = (0..requesters).map(|n| first.wrapping_add(n.wrapping_mul(step)));
            let chip = ids.fold(0, |bits, id| bits | bit(id));
            (chip & !entered == 0).then_some(unnamed & !chip)
        });
        let strays = strays.min_by_key(|strays| strays.count_ones())?;
        strays.is_power_of_two().then(|| strays.trailing_zeros() as u16)
    }

    /// Finds the first remote RN-F in a home agent's table that has the agent ID of a local RN-F,
    /// or a logical ID that is taken. Returns its agent ID with the problem.
    fn logical_id_fault(&self, home_agent: Node, request_agent: Node) -> Option<(u16, Problem)> {
        let (mut local_agents, mut taken) = (AgentIds::EMPTY, LogicalIds::EMPTY);
        for rnf in self.mesh.all(NodeKind::RnF) {
            self.agent_id(request_agent, rnf).map(|id| insert(&mut local_agents, id));
            insert(&mut taken, rnf.logical_id());
        }
        HomeAgent::new(&self.reader(home_agent)).remote_rnfs().find_map(|(agent, logical_id)| {
            if local_agents.contains(agent.into()) {
                return Some((agent, Problem::AgentIdShared { agent }));
            }
            (!insert(&mut taken, logical_id))
                .then_some((agent, Problem::LogicalIdShared { logical_id }))
        })
    }

    /// Finds the first remote RN-F to which another gateway gives a different logical ID.
    /// `home_agent` may leave out an RN-F that is behind none of its links.
    fn disputed_logical_id(&self, home_agent: Node) -> Option<(u16, Problem)> {
        let read = self.reader(home_agent);
        let own = HomeAgent::new(&read);
        self.coherent_agents(NodeKind::CcgHa).filter(|&other| other != home_agent).find_map(
            |other| {
                let is_unlike = |&(agent, theirs): &(u16, u16)| match own.logical_id(agent) {
                    // Only the gateway with the higher logical ID is flagged.
                    Some(ours) => ours != theirs && other.logical_id() < home_agent.logical_id(),
                    None => own.link(agent).is_some(),
                };
                let (agent, _) =
                    HomeAgent::new(&self.reader(other)).remote_rnfs().find(is_unlike)?;
                Some((agent, Problem::LogicalIdsDisagree { agent, other: other.id() }))
            },
        )
    }

    /// Finds the first remote RN-F whose agent ID has the same low six bits as a local requester's.
    /// Links are chosen by those bits.
    fn shared_low_bits(&self, home_agent: Node, request_agent: Node) -> Option<(u16, Problem)> {
        HomeAgent::new(&self.reader(home_agent)).remote_rnfs().find_map(|(agent, _)| {
            let mut local = self.requesters().filter_map(|it| self.agent_id(request_agent, it));
            let other = local.find(|id| id % LINKED_AGENTS == agent % LINKED_AGENTS)?;
            Some((agent, Problem::BaseShared { agent, other }))
        })
    }

    /// Checks that no other gateway in use has this home agent's ID, on this chip or at the far end
    /// of a link. A gateway to CXL memory does not count, because its IDs stay zero.
    fn check_home_agent_id(&self, agent: Node) {
        let id_of = |node| HomeAgent::new(&self.reader(node)).id();
        let haid = id_of(agent);
        let has_it = |other: Node| {
            let read = self.reader(other);
            let mut far_ends = GatewaySam::new(self.mesh.revision(), &read).regions().peekable();
            let home = self.mesh.find_logical(NodeKind::CcgHa, other.logical_id());
            far_ends.peek().is_some()
                && !self.leads_to_cxl(other)
                && (far_ends.any(|it| it.haid == haid)
                    || home.is_some_and(|home| home != agent && id_of(home) == haid))
        };
        if self.mesh.all(NodeKind::CcgRa).any(has_it) {
            self.flag(agent, por_ccg_ha_id, Problem::HomeAgentShared { haid });
        }
    }
}
