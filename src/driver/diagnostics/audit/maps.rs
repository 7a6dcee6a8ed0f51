//! The requesters' address maps.

use super::table::{Route, Table, Test};
use super::targets::Wanted;
use super::{Audit, Problem, digest, typical};
use crate::hw::decode::{Flow, Group, Hash, Region, RnSam, Spread, Target};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::{
    gic_mem_region_reg, hashed_target_grp_hash_cntl_reg as hash_control, non_hash_mem_region_reg,
    rnsam_status, sys_cache_grp_region, sys_cache_grp_secondary_reg,
};

fn offset_of(region: &Region) -> u16 {
    non_hash_mem_region_reg.at(region.slot.into()).offset()
}

/// Whether a region that wins over the hashed ones passes `test`, which gets its offset too.
pub(super) fn any_unhashed(sam: &RnSam, test: &mut dyn FnMut(u16, &Region) -> bool) -> bool {
    sam.gic().is_some_and(|gic| test(gic_mem_region_reg.offset(), &gic))
        || sam.regions().any(|region| test(offset_of(&region), &region))
}

/// Whether a range of `group` passes `test`.
fn any_range(group: &Group, leads_to: u64, test: Test) -> bool {
    let number = group.number.into();
    let mut passes = |offset, range: Option<_>| {
        range.is_some_and(|range| test(&Route { offset, range, leads_to }))
    };
    passes(sys_cache_grp_region.at(number).offset(), group.primary)
        || passes(sys_cache_grp_secondary_reg.at(number).offset(), group.secondary)
}

/// What `look` makes of the nodes that a region leads to, unless it names a port group that is not
/// valid.
pub(super) fn with_targets<T>(
    sam: &RnSam,
    target: Target,
    look: impl FnOnce(&mut dyn Iterator<Item = NodeId>) -> T,
) -> Option<T> {
    match target {
        Target::Node(id) => Some(look(&mut core::iter::once(id))),
        Target::Ports(group) => Some(look(&mut sam.gateways(sam.port_group(group)?))),
    }
}

/// A digest of which member of `group` each address goes to.
#[inline(never)]
fn hashing(sam: &RnSam, group: &Group) -> u64 {
    let Spread { hash, cal_bits, cal_from_low_bits, .. } = group.spread;
    let [kind, clusters, entries, striping] = match hash {
        Hash::PowerOfTwo => [0; 4],
        Hash::NonPowerOfTwo => [1; 4],
        Hash::AxiId => [2; 4],
        Hash::Hierarchical { clusters, entries, striping } => [3, clusters, entries, striping],
    };
    let how = [kind, clusters, entries, striping, cal_bits, cal_from_low_bits.into(), 0, 0];
    let members = digest(sam.entries(*group).map(|id| id.0.into()));
    digest([members, u64::from_le_bytes(how), sam.hash_mask()])
}

/// A whole map, as a [`Table`].
fn any_route(sam: &RnSam, test: Test) -> bool {
    let compared = sam.compare_mask();
    any_unhashed(sam, &mut |offset, region| {
        let nodes = with_targets(sam, region.target, |ids| digest(ids.map(|id| id.0.into())));
        let leads_to = digest([nodes.unwrap_or(0), compared]);
        test(&Route { offset, range: region.range, leads_to })
    }) || sam.groups().any(|it| any_range(&it, digest([hashing(sam, &it), compared]), test))
}

/// Several steps are kept out of line, so that their stack frames do not add up.
impl Audit<'_, '_> {
    fn with_map<T>(&self, node: Node, look: impl FnOnce(Table) -> T) -> T {
        let read = self.reader(node);
        let sam = RnSam::new(&read);
        look(Table(&|test| any_route(&sam, test)))
    }

    #[inline(never)]
    fn map_digest(&self, node: Node) -> u64 {
        self.with_map(node, |map| map.digest())
    }

    /// The RN-SAM whose map stands for them all, if any has a region.
    #[inline(never)]
    fn typical_map(&self) -> Option<Node> {
        let is_written = |&node: &Node| self.with_map(node, |map| map.any(&mut |_| true));
        let mut written = self.mesh.all(NodeKind::RnSam).filter(is_written);
        typical(&mut written, &|node| self.map_digest(node))
    }

    /// Checks every map, and returns the typical one.
    #[inline(never)]
    pub(super) fn requester_maps(&self) -> Option<Node> {
        let Some(model) = self.typical_map() else {
            self.flag(self.mesh.all(NodeKind::RnSam).next()?, rnsam_status, Problem::NotBroughtUp);
            return None;
        };
        let usual_digest = self.map_digest(model);
        for node in self.mesh.all(NodeKind::RnSam) {
            let flow = Flow::of(self.read(node, rnsam_status));
            match flow {
                Flow::DefaultOnly => self.flag(node, rnsam_status, Problem::MapUnused),
                Flow::Stalled => self.flag(node, rnsam_status, Problem::Stalled),
                Flow::Mapped => {}
            }
            if flow != Flow::DefaultOnly && self.map_digest(node) != usual_digest {
                self.compare_maps(node, model);
            }
            self.unhashed_regions(node);
            self.groups(node);
        }
        Some(model)
    }

    #[inline(never)]
    fn compare_maps(&self, node: Node, model: Node) {
        self.with_map(node, |own| {
            self.with_map(model, |usual| self.check_same((node, own), (model, usual)));
        });
    }

    #[inline(never)]
    fn unhashed_regions(&self, node: Node) {
        let read = self.reader(node);
        let sam = &RnSam::new(&read);
        let (default, code) = sam.default_target();
        let (status, default) = ((node, rnsam_status.offset()), &mut core::iter::once(default));
        self.check_targets(status, AddressRange::ALL, Wanted::of(code), default);
        let regions =
            |test: Test| sam.regions().any(|it| test(&Route::anywhere(offset_of(&it), it.range)));
        self.check_ranges(node, Table(&regions));
        let (window, root) = (self.chip.window(), self.mesh.root().id());
        any_unhashed(sam, &mut |offset, &Region { range, target, target_type, .. }| {
            if range.overlaps(window) && target != Target::Node(root) {
                let problem = match target_type.fits(NodeKind::CcgRa) {
                    true => Problem::WindowRemote { range },
                    false => Problem::WindowElsewhere { range, root },
                };
                self.flag_at(node, offset, problem);
            }
            let checked = with_targets(sam, target, |ids| {
                self.check_targets((node, offset), range, Wanted::of(target_type), ids);
            });
            if let (None, Target::Ports(group)) = (checked, target) {
                self.flag_at(node, offset, Problem::NoPortGroup { range, group });
            }
            false
        });
    }

    #[inline(never)]
    fn groups(&self, node: Node) {
        let read = self.reader(node);
        let sam = &RnSam::new(&read);
        let hashed = Table(&|test| sam.groups().any(|group| any_range(&group, 0, test)));
        self.check_ranges(node, hashed);
        sam.groups().for_each(|group| self.members(node, sam, &group));

        let window = self.chip.window();
        let unhashed =
            Table(&|test| any_unhashed(sam, &mut |at, it| test(&Route::anywhere(at, it.range))));
        hashed.for_each(|&Route { offset, range, .. }| {
            if range.overlaps(window) && !unhashed.covers(range.intersection(window)) {
                self.flag_at(node, offset, Problem::WindowHashed { range });
            }
        });
    }

    /// Its findings name the group's first range.
    #[inline(never)]
    fn members(&self, node: Node, sam: &RnSam, group: &Group) {
        any_range(group, 0, &mut |&Route { offset, range, .. }| {
            let entries = group.spread.entries;
            if !group.spread.is_sound() || sam.entries(*group).count() < entries.into() {
                let control = hash_control.at(group.number.into());
                self.flag(node, control, Problem::UnsoundHash { range, entries });
            }
            let wanted = Wanted::of(group.target_type);
            self.check_targets((node, offset), range, wanted, &mut sam.members(*group));
            true
        });
    }
}
