//! The requesters' address maps.

use super::targets::{Wanted, is_covered};
use super::{Audit, Problem, digest, typical};
use crate::AddressRange;
use crate::decode::{Flow, Group, Hash, Region, RnSam, Spread, Target};
use crate::mesh::{Node, NodeId, NodeKind};
use crate::regs::rnsam::{
    gic_mem_region_reg, hashed_target_grp_hash_cntl_reg as hash_control, non_hash_mem_region_reg,
    rnsam_status, sys_cache_grp_region, sys_cache_grp_secondary_reg,
};

/// A range, with its register's offset and a digest of where it leads.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub offset: u16,
    pub range: AddressRange,
    pub leads_to: u64,
}

impl Route {
    /// The same for two maps that hold the same routes, in whichever slots.
    pub fn digest(routes: impl Iterator<Item = Self>) -> u64 {
        routes.fold(0, |sum, it| {
            sum.wrapping_add(digest([it.range.base, it.range.size, it.leads_to]))
        })
    }

    /// A route that only one of two maps has, by preference `ours`.
    pub fn difference<I: Iterator<Item = Self>>(
        ours: impl Fn() -> I,
        theirs: impl Fn() -> I,
    ) -> Option<Self> {
        let lacks = |mut map: I, it: &Self| {
            map.all(|own| (own.range, own.leads_to) != (it.range, it.leads_to))
        };
        ours().find(|it| lacks(theirs(), it)).or_else(|| theirs().find(|it| lacks(ours(), it)))
    }
}

fn regions(sam: RnSam<'_>) -> impl Iterator<Item = (u16, Region)> {
    sam.regions().map(|region| (non_hash_mem_region_reg.at(region.slot.into()).offset(), region))
}

/// The regions that win over the hashed ones.
pub(super) fn unhashed(sam: RnSam<'_>) -> impl Iterator<Item = (u16, Region)> {
    sam.gic().map(|gic| (gic_mem_region_reg.offset(), gic)).into_iter().chain(regions(sam))
}

fn ranges(group: Group) -> impl Iterator<Item = (u16, AddressRange)> {
    let number = group.number.into();
    let primary = group.primary.map(|range| (sys_cache_grp_region.at(number).offset(), range));
    primary.into_iter().chain(
        group.secondary.map(|range| (sys_cache_grp_secondary_reg.at(number).offset(), range)),
    )
}

/// The nodes that a region leads to.
pub(super) fn targets(sam: RnSam<'_>, target: Target) -> impl Iterator<Item = NodeId> {
    let (node, group) = match target {
        Target::Node(id) => (Some(id), None),
        Target::Ports(number) => (None, sam.port_group(number)),
    };
    node.into_iter().chain(group.into_iter().flat_map(move |group| sam.gateways(group)))
}

fn routes(sam: RnSam<'_>) -> impl Iterator<Item = Route> {
    let compared = sam.compare_mask();
    let direct = unhashed(sam).map(move |(offset, region)| {
        let ids = targets(sam, region.target).map(|id| id.0.into());
        Route { offset, range: region.range, leads_to: digest(ids.chain([compared])) }
    });
    direct.chain(sam.groups().flat_map(move |group| {
        let Spread { hash, cal_bits, cal_from_low_bits, .. } = group.spread;
        let hash = match hash {
            Hash::PowerOfTwo => [0; 4],
            Hash::NonPowerOfTwo => [1; 4],
            Hash::AxiId => [2; 4],
            Hash::Hierarchical { clusters, entries, striping } => [3, clusters, entries, striping],
        };
        let how = [
            u32::from_le_bytes(hash).into(),
            cal_bits.into(),
            cal_from_low_bits.into(),
            sam.hash_mask(),
            compared,
        ];
        let leads_to = digest(sam.entries(group).map(|id| id.0.into()).chain(how));
        ranges(group).map(move |(offset, range)| Route { offset, range, leads_to })
    }))
}

impl Audit<'_, '_> {
    /// The RN-SAM whose map stands for them all, if any has a region.
    fn typical_map(&self) -> Option<Node> {
        let written = self
            .mesh
            .all(NodeKind::RnSam)
            .filter(|&node| routes(RnSam::new(&self.reader(node))).next().is_some());
        typical(written, |node| Route::digest(routes(RnSam::new(&self.reader(node)))))
    }

    /// Checks every map, and returns the typical one.
    #[inline(never)]
    pub(super) fn requester_maps(&self) -> Option<Node> {
        let Some(model) = self.typical_map() else {
            self.flag(self.mesh.all(NodeKind::RnSam).next()?, rnsam_status, Problem::NotBroughtUp);
            return None;
        };
        let read_model = self.reader(model);
        let usual = RnSam::new(&read_model);
        let usual_digest = Route::digest(routes(usual));
        for node in self.mesh.all(NodeKind::RnSam) {
            let read = self.reader(node);
            let sam = RnSam::new(&read);
            match sam.flow() {
                Flow::DefaultOnly => self.flag(node, rnsam_status, Problem::MapUnused),
                Flow::Stalled => self.flag(node, rnsam_status, Problem::Stalled),
                Flow::Mapped => {}
            }
            if sam.flow() != Flow::DefaultOnly
                && Route::digest(routes(sam)) != usual_digest
                && let Some(Route { offset, range, .. }) =
                    Route::difference(|| routes(sam), || routes(usual))
            {
                self.flag_at(node, offset, Problem::MapsDisagree { range, other: model.id() });
            }
            self.unhashed_regions(node, sam);
            self.groups(node, sam);
        }
        Some(model)
    }

    fn unhashed_regions(&self, node: Node, sam: RnSam) {
        let (default, code) = sam.default_target();
        self.check_targets(
            (node, rnsam_status.offset()),
            AddressRange::ALL,
            Wanted::of(code),
            [default].into_iter(),
        );
        self.check_ranges(node, || regions(sam).map(|(offset, region)| (offset, region.range)));
        for (offset, Region { range, target, target_type, .. }) in unhashed(sam) {
            match target {
                Target::Ports(group) if sam.port_group(group).is_none() => {
                    self.flag_at(node, offset, Problem::NoPortGroup { range, group });
                }
                _ => self.check_targets(
                    (node, offset),
                    range,
                    Wanted::of(target_type),
                    targets(sam, target),
                ),
            }
        }
    }

    fn groups(&self, node: Node, sam: RnSam) {
        self.check_ranges(node, || sam.groups().flat_map(ranges));
        let window = self.with_session(|session| session.window());
        for group in sam.groups() {
            let Some((offset, range)) = ranges(group).next() else { continue };
            let entries = group.spread.entries;
            if !group.spread.is_sound() || sam.entries(group).count() < entries.into() {
                self.flag(
                    node,
                    hash_control.at(group.number.into()),
                    Problem::UnsoundHash { range, entries },
                );
            }
            self.check_targets(
                (node, offset),
                range,
                Wanted::of(group.target_type),
                sam.members(group),
            );
            for (offset, range) in ranges(group).filter(|(_, range)| range.overlaps(window)) {
                if !is_covered(range.intersection(window), || {
                    unhashed(sam).map(|(_, region)| region.range)
                }) {
                    self.flag_at(node, offset, Problem::WindowHashed { range });
                }
            }
        }
    }
}
