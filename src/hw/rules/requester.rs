//! The rules for the ranges of a requester's address map.

use super::ranges::Ranges;
use crate::hw::decode::{Region, Target, TargetType};
use crate::hw::mesh::{Mesh, NodeId, NodeKind};
use crate::hw::range::AddressRange;

/// log2 of the largest range for the interrupt controller.
pub const GIC_LARGEST: u8 = 19;

/// The ranges of one RN-SAM, as they are or as they will be. The interrupt controller's region
/// takes priority over the non-hashed ranges, and those over the hashed ones.
pub struct RequesterMap<'a> {
    pub gic: Option<Region>,
    /// The region in each non-hashed slot.
    pub region: &'a dyn Fn(u16) -> Option<Region>,
    /// The ranges of those regions, which take fewer reads than the regions do.
    pub non_hashed: &'a dyn Ranges,
    /// The hashed ranges. Entry `2 * n` is the range of group `n`, and entry `2 * n + 1` is its
    /// secondary range.
    pub hashed: &'a dyn Ranges,
}

/// One entry of a [`RequesterMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapEntry {
    Gic,
    NonHashed(u16),
    Hashed(u16),
}

/// What can be wrong with an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapFault {
    /// It overlaps this earlier entry of its table, so an address in both has no defined target.
    Overlap(AddressRange),
    /// Its target is not a working node of the type that it states.
    WrongTarget(NodeId),
    /// It takes some of the mesh's own window away from the root's HN-D.
    HidesWindow,
    /// It is hashed, but non-hashed ranges cover all of it. This is the first of them.
    Hidden(AddressRange),
}

/// Whether the mesh has a working node with this ID that can stand behind `target_type`.
pub fn leads_to(mesh: Mesh, target_type: TargetType, id: NodeId) -> bool {
    // A large group asks this for each of its many members, so a home is sought among the homes
    // only.
    let mut nodes =
        if target_type.fits(NodeKind::HnF) { mesh.built_homes() } else { mesh.nodes() }.iter();
    nodes.any(|node| node.id() == id && target_type.fits(node.kind()) && !node.is_harvested())
}

impl RequesterMap<'_> {
    /// The `n`th entry in order of priority, the empty ones included, or `None` after the last.
    pub fn entry(&self, n: u16) -> Option<MapEntry> {
        let Some(slot) = n.checked_sub(1) else { return Some(MapEntry::Gic) };
        match slot.checked_sub(self.non_hashed.slots() as u16) {
            None => Some(MapEntry::NonHashed(slot)),
            Some(index) => (self.hashed.slots() > index.into()).then_some(MapEntry::Hashed(index)),
        }
    }

    /// The range of `entry`, if it is in use.
    pub fn range(&self, entry: MapEntry) -> Option<AddressRange> {
        match entry {
            MapEntry::Gic => self.gic.map(|gic| gic.range),
            MapEntry::NonHashed(slot) => self.non_hashed.get(slot.into()),
            MapEntry::Hashed(index) => self.hashed.get(index.into()),
        }
    }

    /// The range of `entry` and the first rule that it breaks, if it is in use and breaks one.
    /// `window` is where the mesh's own registers lie.
    pub fn fault(
        &self,
        entry: MapEntry,
        mesh: Mesh,
        window: AddressRange,
    ) -> Option<(AddressRange, MapFault)> {
        let regions = self.non_hashed;
        let (region, earlier) = match entry {
            MapEntry::Gic => (self.gic?, 0),
            MapEntry::NonHashed(slot) => ((self.region)(slot)?, slot),
            MapEntry::Hashed(index) => {
                let range = self.hashed.get(index.into())?;
                let fault = if let Some(other) = self.hashed.overlapping(range, index.into()) {
                    MapFault::Overlap(other)
                } else if regions.cover(range) {
                    MapFault::Hidden(regions.overlapping(range, regions.slots())?)
                } else if !regions.cover(range.intersection(window)) {
                    MapFault::HidesWindow
                } else {
                    return None;
                };
                return Some((range, fault));
            }
        };
        let Region { range, target, target_type, .. } = region;
        let fault = if let Some(other) = regions.overlapping(range, earlier.into()) {
            MapFault::Overlap(other)
        } else if let Target::Node(id) = target
            && !leads_to(mesh, target_type, id)
        {
            MapFault::WrongTarget(id)
        } else if range.overlaps(window) && target != Target::Node(mesh.root().id()) {
            MapFault::HidesWindow
        } else {
            return None;
        };
        Some((range, fault))
    }
}
