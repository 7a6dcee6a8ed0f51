//! The homes' tables of RN-Fs, which say where each one's snoops go.

use super::ids::LogicalIds;
use super::{Audit, Item, Problem, Subject, Vote, digest};
use crate::hw::decode::{HomeAgent, HomeSam, LINKED_AGENTS, SamBuild, SnoopTarget, Target};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::Revision;
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_val as links, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids,
};

impl Audit<'_, '_> {
    pub(super) fn snoops(&self) {
        let Some(sam) = self.mesh.all(NodeKind::RnSam).next() else { return };
        let (build, remote) = (&SamBuild::read(&self.reader(sam)), &self.remote_logical_ids());
        // Where no home shows how its RN-Fs are clustered, it is not known which entry is whose.
        let layout = |home| {
            let read = self.reader(home);
            let sam = HomeSam::new(self.mesh.revision(), &read);
            sam.has_known_snoop_table(self.mesh).then(|| sam.build().snoop_table())
        };
        let Some(known) = self.mesh.homes().find_map(layout) else { return };
        let homes = self.mesh.homes().filter(|&home| {
            HomeSam::new(self.mesh.revision(), &self.reader(home)).build().snoop_table() == known
        });
        // A home that has a finding of its own is not compared with the others.
        let mut vote = Vote::NONE;
        for home in homes.clone() {
            let mut sum = 0_u64;
            match self.list_snoops(home, remote, build, &mut |it| sum = sum.wrapping_add(it.digest))
            {
                Some((offset, problem)) => self.flag_at(home, offset, problem),
                None => vote.add(home, sum),
            }
        }
        let mut sound =
            homes.filter(|&it| self.list_snoops(it, remote, build, &mut |_| {}).is_none());
        let list =
            &|home, visit: &mut dyn FnMut(_)| _ = self.list_snoops(home, remote, build, visit);
        self.blame(&vote, &mut sound, list);
        if let Some(home) = vote.winner() {
            self.coherent(NodeKind::CcgHa).for_each(|agent| self.snoops_leave(home, agent, build));
        }
    }

    /// Passes on each entry of `home`. Returns the offset and the fault of the first that
    /// does not lead to its RN-F, by preference a remote one's.
    fn list_snoops(
        &self,
        home: Node,
        remote: &LogicalIds,
        build: &SamBuild,
        visit: &mut dyn FnMut(Item),
    ) -> Option<(u16, Problem)> {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let offset = |logical_id| sam.build().snoop_table().locate(logical_id).0.offset();
        let (mut lost, mut astray) = (None, None);
        for logical_id in 0..LogicalIds::CAPACITY as u16 {
            let entry = sam.snoop_target(logical_id);
            let nodes = || entry.into_iter().flat_map(|it| sam.snooped_nodes(it.target, build));
            if remote.contains(logical_id.into()) {
                let is_gateway = |id| self.mesh.find(NodeKind::CcgHa, id).is_some();
                let leaves = entry.is_some_and(|it| it.remote) && nodes().next().is_some();
                lost = lost.or((!leaves || !nodes().all(is_gateway)).then_some(logical_id));
            } else if let Some(entry) = entry.filter(|_| astray.is_none()) {
                // The local entries are the hardware's, and a dump that was made up may lack them.
                astray =
                    self.local_fault(logical_id, entry, &mut nodes()).map(|it| (logical_id, it));
            }
            if entry.is_some() {
                let digest = digest([logical_id.into(), digest(nodes().map(|id| id.0.into()))]);
                visit(Item {
                    offset: offset(logical_id),
                    subject: Subject::Snoops(logical_id),
                    digest,
                });
            }
        }
        let lost = lost.map(|logical_id| (logical_id, Problem::NotSnooped { logical_id }));
        lost.or(astray).map(|(logical_id, problem)| (offset(logical_id), problem))
    }

    /// What is wrong with an entry that leads to `nodes`, if no gateway knows its logical ID.
    fn local_fault(
        &self,
        logical_id: u16,
        SnoopTarget { remote, target }: SnoopTarget,
        mut nodes: &mut dyn Iterator<Item = NodeId>,
    ) -> Option<Problem> {
        let is_coherent = |id: NodeId| self.coherent(NodeKind::CcgHa).any(|agent| agent.id() == id);
        match self.mesh.find_logical(NodeKind::RnF, logical_id) {
            Some(rnf) if remote || target != Target::Node(rnf.id()) => {
                Some(Problem::SnoopsAstray { requester: rnf.id() })
            }
            None if remote && (&mut nodes).any(is_coherent) => {
                Some(Problem::UnknownRnf { logical_id })
            }
            _ => None,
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
