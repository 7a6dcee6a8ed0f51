//! The tables that turn logical IDs into agent IDs and back, across coherent links.

use super::{Audit, Problem, digest, typical};
use crate::driver::bringup::reach::linked_gateways;
use crate::driver::engine::Bits;
use crate::hw::decode::{GatewaySam, HomeSam, SnoopTarget, Target};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ha::por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd_ids, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids,
    por_ccg_ra_rni_ldid_to_exp_raid_reg as rni_ids,
};
use crate::hw::regs::hnf::por_hnf_unit_info_1;
use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as snoop_table;
use crate::hw::regs::{Revision, Value, lane};

/// A set of agent IDs or of logical IDs.
type Ids = Bits<32>;

/// Adds `id`, and says whether it is new.
fn insert(ids: &mut Ids, id: u16) -> bool {
    let new = !ids.contains(id.into());
    ids.set(id.into(), true);
    new
}

fn members(ids: &Ids) -> impl Iterator<Item = u16> {
    (0..Ids::CAPACITY as u16).filter(|&id| ids.contains(id.into()))
}

impl Audit<'_, '_> {
    #[inline(never)]
    pub(super) fn ids(&self) {
        let Some(model) = typical(&mut self.coherent(NodeKind::CcgRa), &|agent| {
            digest(self.requesters().map(|it| self.agent_id(agent, it).map_or(u64::MAX, u64::from)))
        }) else {
            return;
        };
        self.coherent(NodeKind::CcgRa).for_each(|agent| self.agent_ids(agent, model));
        self.coherent(NodeKind::CcgHa).for_each(|agent| self.logical_ids(agent, model));
        let remote = self.remote_logical_ids();
        self.mesh.homes().for_each(|home| self.snoop_targets(home, &remote));
    }

    /// How many RN-Fs of other chips the coherent links bring in.
    pub(super) fn remote_rnfs(&self) -> u16 {
        members(&self.remote_logical_ids()).count() as u16
    }

    /// The agents of this kind in the gateways that have a coherent link.
    fn coherent(&self, kind: NodeKind) -> impl Iterator<Item = Node> {
        let linked = linked_gateways(self.chip);
        self.mesh.all(kind).filter(move |agent| linked >> (agent.logical_id() % 64) & 1 != 0)
    }

    pub(super) fn requesters(&self) -> impl Iterator<Item = Node> {
        [NodeKind::RnF, NodeKind::RnD, NodeKind::RnI]
            .into_iter()
            .flat_map(|kind| self.mesh.all(kind))
    }

    fn agent_id(&self, agent: Node, requester: Node) -> Option<u16> {
        GatewaySam::new(self.mesh.revision(), &self.reader(agent)).agent_id(requester)
    }

    #[inline(never)]
    fn agent_ids(&self, agent: Node, model: Node) {
        let mut taken = Ids::EMPTY;
        for node in self.requesters() {
            let (kind, requester, register) = (node.kind(), node.id(), node.logical_id() / 4);
            let problem = match (self.agent_id(agent, node), self.agent_id(model, node)) {
                (None, _) => Problem::NoAgentId { kind, requester },
                (Some(own), Some(usual)) if own != usual => {
                    Problem::AgentIdsDisagree { requester, other: model.id() }
                }
                // Requesters of different kinds may share an ID.
                (Some(id), _) if kind == NodeKind::RnF && !insert(&mut taken, id) => {
                    Problem::AgentIdShared { agent: id }
                }
                _ => continue,
            };
            let offset = match kind {
                NodeKind::RnF => rnf_ids.at(register).offset(),
                NodeKind::RnD => rnd_ids.at(register).offset(),
                _ => rni_ids.at(register).offset(),
            };
            return self.flag_at(agent, offset, problem);
        }
    }

    /// The agent ID and logical ID of each remote RN-F in a home agent's table.
    fn remote_entries(&self, agent: Node) -> impl Iterator<Item = (u16, u16)> {
        (0..logical_ids.len(self.mesh.revision())).flat_map(move |register| {
            let value = self.read(agent, logical_ids.at(register));
            (0..4).filter_map(move |n| {
                rnf_entry(value, n).map(|logical_id| (4 * register + n, logical_id))
            })
        })
    }

    fn remote_logical_ids(&self) -> Ids {
        let mut ids = Ids::EMPTY;
        for agent in self.coherent(NodeKind::CcgHa) {
            for (_, logical_id) in self.remote_entries(agent) {
                if self.mesh.find_logical(NodeKind::RnF, logical_id).is_none() {
                    ids.set(logical_id.into(), true);
                }
            }
        }
        ids
    }

    #[inline(never)]
    fn logical_ids(&self, home_agent: Node, request_agent: Node) {
        let (mut local_agents, mut taken) = (Ids::EMPTY, Ids::EMPTY);
        for rnf in self.mesh.all(NodeKind::RnF) {
            self.agent_id(request_agent, rnf).map(|id| insert(&mut local_agents, id));
            insert(&mut taken, rnf.logical_id());
        }
        let first = self.coherent(NodeKind::CcgHa).next().unwrap_or(home_agent);
        for (agent, logical_id) in self.remote_entries(home_agent) {
            let register = logical_ids.at(agent / 4);
            let problem = if !insert(&mut local_agents, agent) {
                Problem::AgentIdShared { agent }
            } else if !insert(&mut taken, logical_id) {
                Problem::LogicalIdShared { logical_id }
            } else if rnf_entry(self.read(first, register), agent % 4)
                .is_some_and(|it| it != logical_id)
            {
                Problem::LogicalIdsDisagree { agent, other: first.id() }
            } else {
                continue;
            };
            return self.flag(home_agent, register, problem);
        }
    }

    #[inline(never)]
    fn snoop_targets(&self, home: Node, remote: &Ids) {
        // Where RN-Fs are clustered, it is not known which entry is whose.
        if self.read(home, por_hnf_unit_info_1).read(por_hnf_unit_info_1::max_rnf_per_cluster) > 1 {
            return;
        }
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let is_lost = |&logical_id: &u16| match sam.snoop_target(logical_id) {
            Some(SnoopTarget { remote: true, target: Target::Node(id) }) => {
                self.mesh.find(NodeKind::CcgHa, id).is_none()
            }
            Some(SnoopTarget { remote: true, target: Target::Ports(_) }) => false,
            _ => true,
        };
        if let Some(logical_id) = members(remote).find(is_lost) {
            let last = snoop_table.len(Revision::R3) - 4;
            self.flag(
                home,
                snoop_table.at((4 * logical_id).min(last)),
                Problem::NotSnooped { logical_id },
            );
        }
    }
}

fn rnf_entry(register: Value<logical_ids::Register>, n: u16) -> Option<u16> {
    let is_rnf = register.is_set(lane(logical_ids::valid, n))
        && register.is_set(lane(logical_ids::ldid_rnf, n));
    is_rnf.then(|| register.read(lane(logical_ids::ldid, n)) as u16)
}
