//! The rules for programming a requester's map.

use super::map::Entry;
use super::{Matched, Model, RouteError};
use crate::hw::decode::{Flow, RnSam, address_bits};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::range::{AddressRange, RangeProblem};
use crate::hw::regs::rnsam::{por_rnsam_secure_register_groups_override, rnsam_status};
use crate::hw::regs::root::por_info_global;
use crate::hw::rules::{MapEntry, MapFault, RangeFault, SamFault, Space, judge_sam};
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

    pub(super) fn live_sams(&self) -> impl Iterator<Item = Node> {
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
        let mut broken: Vec<Rule> = self.disagreement(hit.node, index).into_iter().collect();
        let (mesh, read) = (self.mesh(), self.reader(hit.node));
        let bits = address_bits(self.peek(mesh.root(), por_info_global));
        // Whether firmware reaches its window through the mesh is not known, so the map may take it.
        let space = &Space { bits, window: AddressRange::default() };
        let sam = &RnSam::new(&read);
        judge_sam(sam, mesh, space, &mut |entry, _, fault| {
            broken.extend(self.rule_for(entry, fault))
        });
        drop(read);
        broken.extend(self.routes.map(index).entries.iter().filter_map(|it| self.unready(it)));
        for rule in broken {
            self.flag(hit, rule);
        }
    }

    /// Compares the map of `sam` with another that is in use. One is enough, because each of those
    /// was compared in the same way when it was released.
    fn disagreement(&mut self, sam: Node, index: u16) -> Option<Rule> {
        let other = self.live_sams().find(|&other| other != sam)?;
        let (_, theirs) = self.requester_map(other).ok().filter(|&(_, theirs)| theirs != index)?;
        let is_gateway = |id| self.routes.target(id).is_some_and(|n| n.kind() == NodeKind::CcgRa);
        let address =
            self.routes.map(index).first_difference(self.routes.map(theirs), is_gateway)?;
        Some(Rule::MapsDisagree { other: other.id(), address })
    }

    /// How the report words a fault that the shared rules find.
    fn rule_for(&self, entry: MapEntry, fault: SamFault) -> Option<Rule> {
        let region = match entry {
            MapEntry::Gic => Matched::Gic,
            MapEntry::NonHashed(slot) => Matched::NonHashed(slot as u8),
            MapEntry::Hashed(index) if index % 2 == 0 => Matched::Group((index / 2) as u8),
            MapEntry::Hashed(index) => Matched::Secondary((index / 2) as u8),
        };
        Some(match fault {
            SamFault::Range(RangeFault::Unfit(problem)) => Rule::Assumed(match problem {
                RangeProblem::Empty => "a region must not end before it starts",
                RangeProblem::TooLarge(_) => "the GIC's region is at most 512 KiB",
                RangeProblem::TooHigh(_) => "a region must lie within the mesh's address bits",
                _ => "a region's base must be aligned to its size, or to the granule",
            }),
            // These were reported when the end register was written.
            SamFault::Range(RangeFault::EndIgnored(_) | RangeFault::LowOnes) => return None,
            SamFault::Map(MapFault::Overlap(_)) => {
                Rule::Assumed("regions of equal priority must not overlap")
            }
            SamFault::Map(MapFault::Hidden(_)) => {
                Rule::Assumed("non-hashed regions must not take all of a hashed one")
            }
            SamFault::Map(MapFault::HidesWindow) => return None,
            SamFault::Map(MapFault::WrongTarget(target)) => {
                Rule::BadMap(match self.routes.target(target) {
                    Some(_) => RouteError::WrongType { region, target },
                    None => RouteError::NoHome(target),
                })
            }
            SamFault::NoPortGroup(_) | SamFault::UnsoundHash(_) => {
                Rule::BadMap(RouteError::BadGroup(region))
            }
            SamFault::ClusterBits => {
                Rule::Assumed("a hierarchical hash drops log2 of its clusters in address bits")
            }
        })
    }

    /// The gravest reason why one of a region's targets cannot take requests yet.
    fn unready(&self, entry: &Entry) -> Option<Rule> {
        let nodes = entry.targets().filter_map(|id| self.routes.target(id));
        let rules = nodes.filter_map(|node| match (self.powered(node), node.kind()) {
            (Err(error), _) => Some(Rule::BadMap(error)),
            (_, NodeKind::CcgRa) => {
                self.through_gateway(node, entry.range.base).err().map(Rule::NotReady)
            }
            (_, kind) if kind.is_home() && !self.is_on(node) => {
                Some(Rule::NotReady(RouteError::HomeOff(node.id())))
            }
            _ => None,
        });
        rules.min_by_key(|rule| core::cmp::Reverse(rule.severity()))
    }
}
