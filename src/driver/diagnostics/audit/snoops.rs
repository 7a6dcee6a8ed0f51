//! The homes' tables of RN-Fs, which say where each one's snoops go.

use super::ids::LogicalIds;
use super::{Audit, Item, Problem, digest};
use crate::hw::decode::{HomeAgent, HomeSam, LINKED_AGENTS, SamBuild, SnoopTarget, Target};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::Revision;
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_val as links, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids,
};
use crate::hw::regs::hnf::por_hnf_unit_info_1 as info;
use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as table;

/// The logical IDs that the table has room for.
const ENTRIES: u16 = table.len(Revision::R3) / 4;

fn offset(logical_id: u16) -> u16 {
    table.at(4 * logical_id.min(ENTRIES - 1)).offset()
}

impl Audit<'_, '_> {
    pub(super) fn snoops(&self) {
        let Some(sam) = self.mesh.all(NodeKind::RnSam).next() else { return };
        let (build, remote) = (&SamBuild::read(&self.reader(sam)), &self.remote_logical_ids());
        // Where RN-Fs are clustered, it is not known which entry is whose.
        let homes = self
            .mesh
            .homes()
            .filter(|&home| self.read(home, info).read(info::max_rnf_per_cluster) <= 1);
        // A home that has a finding of its own is not compared with the others.
        let sound = homes.clone().filter(|&home| self.snoop_fault(home, remote, build).is_none());
        for home in homes {
            if let Some((logical_id, problem)) = self.snoop_fault(home, remote, build) {
                self.flag_at(home, offset(logical_id), problem);
            }
        }
        let list = &|home, visit: &mut dyn FnMut(_)| self.list_snoops(home, build, visit);
        let describe = |logical_id, other| Problem::SnoopsDiffer { logical_id, other };
        if let Some(home) = self.compare(sound, list, describe) {
            self.coherent(NodeKind::CcgHa).for_each(|agent| self.snoops_leave(home, agent, build));
        }
    }

    /// The first entry of `home` that does not lead to its RN-F, by preference a remote one's.
    fn snoop_fault(
        &self,
        home: Node,
        remote: &LogicalIds,
        build: &SamBuild,
    ) -> Option<(u16, Problem)> {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let is_lost = |&logical_id: &u16| {
            let Some(SnoopTarget { remote: true, target }) = sam.snoop_target(logical_id) else {
                return true;
            };
            let mut nodes = sam.snooped_nodes(target, build).peekable();
            nodes.peek().is_none() || nodes.any(|id| self.mesh.find(NodeKind::CcgHa, id).is_none())
        };
        let mut remote_ids =
            (0..LogicalIds::CAPACITY as u16).filter(|&id| remote.contains(id.into()));
        if let Some(logical_id) = remote_ids.find(is_lost) {
            return Some((logical_id, Problem::NotSnooped { logical_id }));
        }
        let is_coherent = |id: NodeId| self.coherent(NodeKind::CcgHa).any(|agent| agent.id() == id);
        (0..ENTRIES).filter(|&id| !remote.contains(id.into())).find_map(|logical_id| {
            // The local entries are the hardware's, and a dump that was made up may lack them.
            let SnoopTarget { remote, target } = sam.snoop_target(logical_id)?;
            let problem = match self.mesh.find_logical(NodeKind::RnF, logical_id) {
                Some(rnf) if remote || target != Target::Node(rnf.id()) => {
                    Problem::SnoopsAstray { requester: rnf.id() }
                }
                None if remote && sam.snooped_nodes(target, build).any(is_coherent) => {
                    Problem::UnknownRnf { logical_id }
                }
                _ => return None,
            };
            Some((logical_id, problem))
        })
    }

    /// The subject of each item is a logical ID.
    fn list_snoops(&self, home: Node, build: &SamBuild, visit: &mut dyn FnMut(Item<u16>)) {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        for subject in 0..ENTRIES {
            if let Some(entry) = sam.snoop_target(subject) {
                let nodes = digest(sam.snooped_nodes(entry.target, build).map(|id| id.0.into()));
                visit(Item {
                    offset: offset(subject),
                    subject,
                    digest: digest([subject.into(), nodes]),
                });
            }
        }
    }

    /// Checks that a home agent has a link for each RN-F that `home` snoops through it.
    fn snoops_leave(&self, home: Node, node: Node, build: &SamBuild) {
        let (read_home, read_agent) = (self.reader(home), self.reader(node));
        let (sam, own) =
            (HomeSam::new(self.mesh.revision(), &read_home), HomeAgent::new(&read_agent));
        let goes_here = |logical_id| {
            let entry = sam.snoop_target(logical_id);
            entry.is_some_and(|it| sam.snooped_nodes(it.target, build).any(|id| id == node.id()))
        };
        for (agent, _) in own.remote_rnfs().filter(|&(_, logical_id)| goes_here(logical_id)) {
            if own.link(agent).is_none() {
                return self.flag(node, links, Problem::NoSnoopLink { agent });
            }
            // An RN-F that is snooped through other gateways is on a third chip.
            let mut same_base = (agent % LINKED_AGENTS..4 * logical_ids.len(Revision::R3))
                .step_by(LINKED_AGENTS.into());
            if let Some(other) =
                same_base.find(|&other| own.logical_id(other).is_some_and(|it| !goes_here(it)))
            {
                return self.flag(
                    node,
                    logical_ids.at(agent / 4),
                    Problem::BaseShared { agent, other },
                );
            }
        }
    }
}
