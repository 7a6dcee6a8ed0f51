//! The homes' tables of RN-Fs, which say where the snoops for each RN-F go.
//!
//! A home that tracks more than 128 RN-Fs puts several in each cluster of its table. Arm does not
//! say which slot then belongs to which logical ID, so the local RN-Fs' entries have to confirm it.

use super::ids::{LogicalIds, count};
use super::{Audit, Item, Problem, Subject, Vote, digest};
use crate::hw::decode::{
    HomeAgent, HomeSam, LINKED_AGENTS, SamBuild, SnoopTable, SnoopTarget, Target,
};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::Revision;
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_val as links, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids,
};
use crate::hw::regs::hnf::por_hnf_cfg_ctl;
use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as rnf_table;

/// What every home's table is held against.
struct Expected {
    /// The logical IDs of the RN-Fs on other chips.
    remote: LogicalIds,
    /// How the RN-SAMs were built, which also decides how a home's aggregation groups are laid out.
    build: SamBuild,
    /// It is known which slot belongs to which logical ID.
    slots_known: bool,
}

impl Audit<'_, '_> {
    /// Checks that each home can snoop every RN-F, and that all homes do so in the same way.
    pub(super) fn check_snoop_tables(&self) {
        let Some(sam) = self.mesh.all(NodeKind::RnSam).next() else { return };
        let (remote, build) = (self.remote_logical_ids(), SamBuild::read(&self.reader(sam)));
        let mut readable = self.mesh.homes().filter(|&home| self.snoop_layout(home).is_some());
        let confirming = readable.clone().find(|&home| self.confirms_slots(home, &remote));
        let typical = confirming.or_else(|| readable.next());
        let layout = typical.and_then(|home| self.snoop_layout(home));
        let is_comparable = |&home: &Node| layout.is_some() && self.snoop_layout(home) == layout;
        for home in self.mesh.homes().filter(|home| !is_comparable(home)) {
            self.flag(home, por_hnf_cfg_ctl, Problem::UnknownSnoopLayout);
        }
        if let (Some(home), None) = (typical, confirming) {
            self.flag(home, rnf_table.at(0), Problem::UnconfirmedClusters);
        }
        let expected = &Expected { remote, build, slots_known: confirming.is_some() };
        let vote = self.compare_snoop_tables(self.mesh.homes().filter(is_comparable), expected);
        if let Some(home) = vote.winner().filter(|_| expected.slots_known) {
            for agent in self.coherent_agents(NodeKind::CcgHa) {
                self.check_snoop_links(home, agent, &expected.build);
            }
        }
    }

    fn snoop_layout(&self, home: Node) -> Option<SnoopTable> {
        HomeSam::new(self.mesh.revision(), &self.reader(home)).snoop_layout()
    }

    /// Whether `home` shows which slot belongs to which logical ID. That does not matter on a lone
    /// chip whose RN-Fs all fit one cluster.
    fn confirms_slots(&self, home: Node, remote: &LogicalIds) -> bool {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let cluster_size = usize::from(sam.build().snoop_table().cluster_size());
        sam.has_known_snoop_table(self.mesh)
            || *remote == LogicalIds::EMPTY && self.mesh.built(NodeKind::RnF).len() <= cluster_size
    }

    /// Flags each of `homes` whose table has a fault. It then compares the sound ones, and returns
    /// their vote.
    fn compare_snoop_tables(
        &self,
        homes: impl Iterator<Item = Node> + Clone,
        expected: &Expected,
    ) -> Vote {
        let mut vote = Vote::NONE;
        for home in homes.clone() {
            let mut sum = 0_u64;
            match self.list_snoops(home, expected, &mut |it| sum = sum.wrapping_add(it.digest)) {
                Some((offset, problem)) => self.flag_at(home, offset, problem),
                None => vote.add(home, sum),
            }
        }
        let mut sound = homes.filter(|&it| self.list_snoops(it, expected, &mut |_| {}).is_none());
        let list = &|home, visit: &mut dyn FnMut(_)| _ = self.list_snoops(home, expected, visit);
        self.flag_minority(&vote, &mut sound, list);
        vote
    }

    /// Passes each valid entry of `home` to `visit`. Returns the table's first fault with the offset
    /// of its register. A remote RN-F that is not snooped comes before any other fault.
    fn list_snoops(
        &self,
        home: Node,
        Expected { remote, build, slots_known }: &Expected,
        visit: &mut dyn FnMut(Item),
    ) -> Option<(u16, Problem)> {
        let read = self.reader(home);
        let sam = HomeSam::new(self.mesh.revision(), &read);
        let offset = |logical_id| sam.build().snoop_table().locate(logical_id).0.offset();
        let (mut unsnooped, mut astray, mut to_gateways) = (None, None, 0);
        for logical_id in 0..LogicalIds::CAPACITY as u16 {
            let entry = sam.snoop_target(logical_id);
            let nodes = || entry.into_iter().flat_map(|it| sam.snooped_nodes(it.target, build));
            let leads_to_gateways = entry.is_some_and(|it| it.remote)
                && nodes().next().is_some()
                && nodes().all(|id| self.mesh.find(NodeKind::CcgHa, id).is_some());
            to_gateways += u16::from(leads_to_gateways);
            if remote.contains(logical_id.into()) {
                unsnooped = unsnooped.or((!leads_to_gateways).then_some(logical_id));
            } else if let Some(entry) = entry.filter(|_| astray.is_none()) {
                // The hardware fills the local entries in. A missing one is no fault, because a dump
                // that was not taken from hardware may lack them all.
                let fault = self.local_entry_fault(logical_id, entry, &mut nodes());
                astray = fault.map(|problem| (logical_id, problem));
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
        if !slots_known {
            // Whichever slots they have, the remote RN-Fs need an entry each.
            let (entries, rnfs) = (to_gateways, count(remote));
            return (entries < rnfs)
                .then_some((offset(0), Problem::FewRemoteEntries { entries, rnfs }));
        }
        let unsnooped =
            unsnooped.map(|logical_id| (logical_id, Problem::NotSnooped { logical_id }));
        unsnooped.or(astray).map(|(logical_id, problem)| (offset(logical_id), problem))
    }

    /// Checks an entry whose logical ID no gateway knows, and which should therefore be a local
    /// RN-F's. The entry leads to `nodes`.
    fn local_entry_fault(
        &self,
        logical_id: u16,
        SnoopTarget { remote, target }: SnoopTarget,
        mut nodes: &mut dyn Iterator<Item = NodeId>,
    ) -> Option<Problem> {
        let is_coherent =
            |id: NodeId| self.coherent_agents(NodeKind::CcgHa).any(|agent| agent.id() == id);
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

    /// Checks that `home_agent` has a link for each RN-F that `home` snoops through it.
    fn check_snoop_links(&self, home: Node, home_agent: Node, build: &SamBuild) {
        let (read_home, read_agent) = (self.reader(home), self.reader(home_agent));
        let (sam, tables) =
            (HomeSam::new(self.mesh.revision(), &read_home), HomeAgent::new(&read_agent));
        let goes_here = |logical_id| {
            let entry = sam.snoop_target(logical_id);
            entry.is_some_and(|it| {
                sam.snooped_nodes(it.target, build).any(|id| id == home_agent.id())
            })
        };
        for (agent, _) in tables.remote_rnfs().filter(|&(_, logical_id)| goes_here(logical_id)) {
            if tables.link(agent).is_none() {
                return self.flag(home_agent, links, Problem::NoSnoopLink { agent });
            }
            // An RN-F that is snooped through other gateways is on a third chip. Links go by the low
            // six bits of an agent ID, so its ID must differ from this one in those bits.
            let mut same_low_bits = (agent % LINKED_AGENTS..4 * logical_ids.len(Revision::R3))
                .step_by(LINKED_AGENTS.into());
            if let Some(other) = same_low_bits
                .find(|&other| tables.logical_id(other).is_some_and(|it| !goes_here(it)))
            {
                let problem = Problem::BaseShared { agent, other };
                return self.flag(home_agent, logical_ids.at(agent / 4), problem);
            }
        }
    }
}
