//! The rules for programming a requester's map.

use super::map::Entry;
use super::{Matched, Model, RouteError};
use crate::hw::decode::{Flow, Hash};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::rnsam::{
    gic_mem_region_reg, non_hash_mem_region_reg, por_rnsam_secure_register_groups_override,
    rnsam_status, sys_cache_grp_region, sys_cache_grp_secondary_reg,
};
use crate::model::{Hit, Rule};
use alloc::vec::Vec;

impl Model {
    pub(in crate::model) fn sam_written(&mut self, hit: &Hit) {
        if let Some((old, new)) = hit.on(rnsam_status) {
            let moved = rnsam_status::default_nodeid.read(hit.old ^ hit.new) != 0;
            match [old, new].map(|status| Flow::of(status) == Flow::Mapped) {
                [false, true] => self.judge_release(hit),
                [true, true] => self.flag_if(moved, hit, Rule::NotStalled),
                _ => {}
            }
        } else if hit.old != hit.new && hit.on(por_rnsam_secure_register_groups_override).is_none()
        {
            self.flag_if(self.is_live(hit.node), hit, Rule::NotStalled);
        }
    }

    pub(in crate::model) fn is_live(&self, sam: Node) -> bool {
        Flow::of(self.peek(sam, rnsam_status)) == Flow::Mapped
    }

    fn live_sams(&self) -> impl Iterator<Item = Node> {
        let powered = self.pages.iter().filter(|page| page.powered).map(|page| page.node);
        powered.filter(|&node| node.kind() == NodeKind::RnSam && self.is_live(node))
    }

    /// Whether a map in use sends requests out over this link.
    pub(in crate::model) fn carries_a_range(&mut self, gateway: Node, link: u8) -> bool {
        let sams: Vec<Node> = self.live_sams().collect();
        sams.into_iter().any(|sam| {
            let Ok((_, map)) = self.requester_map(sam) else { return false };
            self.routes.map(map).entries.iter().any(|entry| {
                entry.targets().any(|id| id == gateway.id())
                    && self.exit(gateway, entry.range.base).is_ok_and(|exit| exit.0 == link)
            })
        })
    }

    /// Whether requests from `requester` follow a map whose homes are all on.
    pub(in crate::model) fn is_ready_for(&mut self, requester: NodeId) -> bool {
        // A map that lies outside the mesh, or that is not modelled, cannot be judged.
        let Some(Ok((flow, map))) = self.sam_of(requester).map(|sam| self.requester_map(sam))
        else {
            return true;
        };
        let targets = self.routes.map(map).entries.iter().flat_map(Entry::targets);
        let mut nodes = targets.filter_map(|id| self.routes.target(id));
        flow == Flow::Mapped && nodes.all(|node| !node.kind().is_home() || self.is_on(node))
    }

    fn judge_release(&mut self, hit: &Hit) {
        let Ok((_, index)) = self.requester_map(hit.node) else { return };
        // Each map was compared with one that was live before it, so any one stands for all.
        let other = self.live_sams().find(|&sam| sam != hit.node);
        let other = other.and_then(|sam| Some((sam.id(), self.requester_map(sam).ok()?.1)));
        let map = self.routes.map(index);
        let mut broken: Vec<Rule> = Vec::new();
        if let Some((other, theirs)) = other.filter(|&(_, theirs)| theirs != index) {
            let is_gateway =
                |id| self.routes.target(id).is_some_and(|n| n.kind() == NodeKind::CcgRa);
            let difference = map.first_difference(self.routes.map(theirs), is_gateway);
            broken.extend(difference.map(|address| Rule::MapsDisagree { other, address }));
        }
        for (n, entry) in map.entries.iter().enumerate() {
            broken.extend(self.judge_range(hit.node, entry));
            broken.extend(self.judge_entry(entry));
            let clashes = |earlier: &Entry| {
                priority(earlier) == priority(entry) && earlier.range.overlaps(entry.range)
            };
            if map.entries[..n].iter().any(clashes) {
                broken.push(Rule::Assumed("regions of equal priority must not overlap"));
            }
        }
        for rule in broken {
            self.flag(hit, rule);
        }
    }

    /// Whether a region covers other addresses than its registers seem to say.
    fn judge_range(&self, sam: Node, entry: &Entry) -> Option<Rule> {
        let word = match entry.region {
            Matched::Gic => gic_mem_region_reg.offset(),
            Matched::NonHashed(slot) => non_hash_mem_region_reg.at(slot.into()).offset(),
            Matched::Group(number) => sys_cache_grp_region.at(number.into()).offset(),
            Matched::Secondary(number) => sys_cache_grp_secondary_reg.at(number.into()).offset(),
            Matched::Default => return None,
        };
        // They all have the base in the same bits.
        let base = gic_mem_region_reg::base_addr;
        if entry.range.size == 0 {
            Some(Rule::Assumed("a region must not end before it starts"))
        } else if base.read(self.raw(sam, word)) != base.read(entry.range.base) {
            Some(Rule::Assumed("a region's base must be aligned to its size, or to the granule"))
        } else {
            None
        }
    }

    /// The gravest thing that is wrong with one region's targets.
    fn judge_entry(&self, entry: &Entry) -> Option<Rule> {
        if !entry.is_sound() {
            return Some(Rule::BadMap(RouteError::BadGroup(entry.region)));
        }
        let striping = match entry.spread.hash {
            Hash::Hierarchical { clusters, striping, .. } if 1 << striping != clusters => Some(
                Rule::Assumed("a hierarchical hash drops log2 of its clusters in address bits"),
            ),
            _ => None,
        };
        let targets = entry.targets().filter_map(|id| self.judge_target(entry, id).err());
        targets.chain(striping).min_by_key(|rule| core::cmp::Reverse(rule.severity()))
    }

    fn judge_target(&self, entry: &Entry, target: NodeId) -> Result<(), Rule> {
        let node = self.routes.target(target).ok_or(Rule::BadMap(RouteError::NoHome(target)))?;
        // A group of homes may list gateways among them.
        let remote_member = priority(entry) == 2 && node.kind() == NodeKind::CcgRa;
        if !entry.target_type.fits(node.kind()) && !remote_member {
            return Err(Rule::BadMap(RouteError::WrongType { region: entry.region, target }));
        }
        self.powered(node).map_err(Rule::BadMap)?;
        match node.kind() {
            NodeKind::CcgRa => {
                self.through_gateway(node, entry.range.base).map(drop).map_err(Rule::NotReady)
            }
            kind if kind.is_home() && !self.is_on(node) => {
                Err(Rule::NotReady(RouteError::HomeOff(target)))
            }
            _ => Ok(()),
        }
    }
}

fn priority(entry: &Entry) -> u8 {
    match entry.region {
        Matched::Gic => 0,
        Matched::NonHashed(_) => 1,
        _ => 2,
    }
}
