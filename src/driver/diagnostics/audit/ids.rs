//! The gateways' tables that turn logical IDs into agent IDs and back, across coherent links.

use super::{Audit, Problem, Vote, digest};
use crate::driver::bringup::reach::linked_gateways;
use crate::driver::engine::Bits;
use crate::hw::decode::{GatewaySam, HomeAgent, LINKED_AGENTS};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ha::{por_ccg_ha_id, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids};
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_val as links, por_ccg_ra_cfg_ctl as modes,
    por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd_ids, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids,
    por_ccg_ra_rni_ldid_to_exp_raid_reg as rni_ids,
};

type AgentIds = Bits<32>;
pub(super) type LogicalIds = Bits<16>;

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
    pub(super) fn ids(&self) {
        let vote = Vote::of(&mut self.coherent(NodeKind::CcgRa), &|agent| {
            digest(self.requesters().map(|it| self.agent_id(agent, it).map_or(u64::MAX, u64::from)))
        });
        let model = vote.winner();
        for agent in self.mesh.all(NodeKind::CcgRa) {
            // A link to a device may do without agent IDs.
            let model = model.filter(|_| self.coherent(NodeKind::CcgRa).any(|it| it == agent));
            let fault = model.and_then(|model| self.agent_id_fault(agent, model));
            if let Some((requester, problem)) = fault.or_else(|| self.uneven_agent_id(agent)) {
                self.flag_at(agent, agent_id_offset(requester), problem);
            } else if let Some(stray) = self.stray_link_entry(agent) {
                self.flag(agent, links, Problem::StrayLinkEntry { agent: stray });
            }
        }
        let Some(model) = model else { return };
        for agent in self.coherent(NodeKind::CcgHa) {
            if let Some((id, problem)) = self
                .logical_id_fault(agent, model)
                .or_else(|| self.unlike_logical_id(agent))
                .or_else(|| self.shared_base(agent, model))
            {
                self.flag(agent, logical_ids.at(id / 4), problem);
            }
            self.home_agent_id(agent);
        }
    }

    /// The agents of this kind in the gateways that have a coherent link.
    pub(super) fn coherent(&self, kind: NodeKind) -> impl Iterator<Item = Node> {
        let linked = linked_gateways(self.chip);
        self.mesh.all(kind).filter(move |agent| linked >> (agent.logical_id() % 64) & 1 != 0)
    }

    pub(super) fn requesters(&self) -> impl Iterator<Item = Node> {
        let is_requester =
            |node: &Node| matches!(node.kind(), NodeKind::RnF | NodeKind::RnD | NodeKind::RnI);
        self.mesh
            .nodes()
            .iter()
            .copied()
            .filter(move |node| is_requester(node) && !node.is_harvested())
    }

    /// The logical IDs of the RN-Fs that the coherent links bring in.
    pub(super) fn remote_logical_ids(&self) -> LogicalIds {
        let mut ids = LogicalIds::EMPTY;
        for agent in self.coherent(NodeKind::CcgHa) {
            HomeAgent::new(&self.reader(agent))
                .remote_rnfs()
                .for_each(|(_, id)| ids.set(id.into(), true));
        }
        self.mesh.all(NodeKind::RnF).for_each(|rnf| ids.set(rnf.logical_id().into(), false));
        ids
    }

    /// How many those are.
    pub(super) fn remote_rnfs(&self) -> u16 {
        let ids = self.remote_logical_ids();
        (0..LogicalIds::CAPACITY).filter(|&id| ids.contains(id as usize)).count() as u16
    }

    fn agent_id(&self, agent: Node, requester: Node) -> Option<u16> {
        GatewaySam::new(self.mesh.revision(), &self.reader(agent)).agent_id(requester)
    }

    fn agent_id_fault(&self, agent: Node, model: Node) -> Option<(Node, Problem)> {
        let mut taken = AgentIds::EMPTY;
        self.requesters().find_map(|node| {
            let (kind, requester) = (node.kind(), node.id());
            let problem = match (self.agent_id(agent, node), self.agent_id(model, node)) {
                (None, _) => Problem::NoAgentId { kind, requester },
                (Some(own), Some(usual)) if own != usual => {
                    Problem::AgentIdsDisagree { requester, other: model.id() }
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

    /// Every known firmware gives requester `n` of each kind the ID `first + n * step`. A chip
    /// with one gateway holds its IDs nowhere else, so only that pattern can show a wrong one.
    fn uneven_agent_id(&self, agent: Node) -> Option<(Node, Problem)> {
        let read = self.reader(agent);
        let own = GatewaySam::new(self.mesh.revision(), &read);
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

    /// The one entry of a link table that stands neither for a far home agent in the gateway's map
    /// nor for a requester of the far chip, which is numbered like this one. It is what remains
    /// when the map names a requester in place of the home agent. Some firmware enters every ID,
    /// so more such entries than one tell nothing.
    fn stray_link_entry(&self, agent: Node) -> Option<u16> {
        let bit = |id: u16| 1_u64 << (id % LINKED_AGENTS);
        let read = self.reader(agent);
        let own = GatewaySam::new(self.mesh.revision(), &read);
        let entered = read(links.offset());
        let unnamed = own.regions().fold(entered, |bits, region| bits & !bit(region.haid));
        let counts =
            [NodeKind::RnF, NodeKind::RnD, NodeKind::RnI].map(|it| self.mesh.built(it).len());
        let (rnfs, requesters) = (counts[0] as u16, counts.into_iter().max()? as u16);
        let id = |number| own.agent_id(self.requesters().find(|it| it.logical_id() == number)?);
        let step = if requesters > 1 { id(1)?.wrapping_sub(id(0)?) } else { 0 };

        let read = self.reader(self.mesh.find_logical(NodeKind::CcgHa, agent.logical_id())?);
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

    /// The first agent in a home agent's table that has another RN-F's agent ID or logical ID.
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

    /// The first remote RN-F that another gateway numbers otherwise. One that is not behind this
    /// gateway's links may be left out.
    fn unlike_logical_id(&self, home_agent: Node) -> Option<(u16, Problem)> {
        let read = self.reader(home_agent);
        let own = HomeAgent::new(&read);
        self.coherent(NodeKind::CcgHa).filter(|&other| other != home_agent).find_map(|other| {
            let is_unlike = |&(agent, theirs): &(u16, u16)| match own.logical_id(agent) {
                // The later of the two is blamed.
                Some(ours) => ours != theirs && other.logical_id() < home_agent.logical_id(),
                None => own.link(agent).is_some(),
            };
            let (agent, _) = HomeAgent::new(&self.reader(other)).remote_rnfs().find(is_unlike)?;
            Some((agent, Problem::LogicalIdsDisagree { agent, other: other.id() }))
        })
    }

    /// The first remote RN-F whose agent ID has the low bits of a local requester's.
    fn shared_base(&self, home_agent: Node, request_agent: Node) -> Option<(u16, Problem)> {
        HomeAgent::new(&self.reader(home_agent)).remote_rnfs().find_map(|(agent, _)| {
            let mut local = self.requesters().filter_map(|it| self.agent_id(request_agent, it));
            let other = local.find(|id| id % LINKED_AGENTS == agent % LINKED_AGENTS)?;
            Some((agent, Problem::BaseShared { agent, other }))
        })
    }

    /// Checks that no other gateway in use, on this chip or at a far end, has this home agent's ID.
    /// One that serves as a memory node leaves its IDs at zero.
    fn home_agent_id(&self, agent: Node) {
        let id_of = |node| HomeAgent::new(&self.reader(node)).id();
        let haid = id_of(agent);
        let has_it = |other: Node| {
            let read = self.reader(other);
            let mut far_ends = GatewaySam::new(self.mesh.revision(), &read).regions().peekable();
            let home = self.mesh.find_logical(NodeKind::CcgHa, other.logical_id());
            far_ends.peek().is_some()
                && !self.read(other, modes).is_set(modes::cxsa_mode_en)
                && (far_ends.any(|it| it.haid == haid)
                    || home.is_some_and(|home| home != agent && id_of(home) == haid))
        };
        if self.mesh.all(NodeKind::CcgRa).any(has_it) {
            self.flag(agent, por_ccg_ha_id, Problem::HomeAgentShared { haid });
        }
    }
}
