//! Checks an RN-SAM whose tables are already in its registers, whoever wrote them.

use super::ranges::Computed;
use super::requester::{GIC_LARGEST, MapEntry, MapFault, RequesterMap, leads_to};
use crate::hw::decode::{
    Format, Group, Hash, RnSam, SamBuild, Slot, Target, TargetType, bytes, zeros,
};
use crate::hw::mesh::Mesh;
use crate::hw::range::{AddressRange, RangeProblem};

/// The address space that a mesh's maps divide.
#[derive(Clone, Copy)]
pub struct Space {
    /// How many bits an address has.
    pub bits: u8,
    /// Where the mesh's own registers lie.
    pub window: AddressRange,
}

/// The ways in which a region can match other addresses than its writer seems to have meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeFault {
    /// The table cannot hold the range as it was written.
    Unfit(RangeProblem),
    /// The table is in size format, but the size was left at zero and this end address was written
    /// instead.
    EndIgnored(u64),
    /// The end register has ones below the granule, as when it names the range's last byte.
    LowOnes,
}

/// Checks the entry in `slot`, if it is valid. A fault comes with the range as it was written.
pub fn range_fault(slot: &Slot, address_bits: u8) -> Option<(AddressRange, RangeFault)> {
    /// Some end registers keep the properties of a memory node in these bits.
    const PROPERTIES: u64 = 0x1ff;
    let (entry, addresses, end) = (slot.entry()?, slot.table.address_mask(), slot.end());
    let written = AddressRange::new(entry.word & addresses, entry.range.size);
    let last = end & addresses;
    let past = last + bytes(zeros(addresses));
    let fault = match (slot.format.fit(written, address_bits), slot.format) {
        (Err(problem), _) => RangeFault::Unfit(problem),
        (_, Format::Size { unit })
            if written.size == bytes(unit) && last > written.base && past != written.end() =>
        {
            RangeFault::EndIgnored(past)
        }
        (_, Format::Ends { granule }) if end & (bytes(granule) - 1) & !PROPERTIES != 0 => {
            RangeFault::LowOnes
        }
        _ => return None,
    };
    Some((written, fault))
}

/// What can be wrong with an entry of an RN-SAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamFault {
    /// Its registers do not hold its range properly.
    Range(RangeFault),
    /// It breaks a rule of the map as a whole.
    Map(MapFault),
    /// It goes to this aggregation group, which is not valid or is too wide for its place in the table.
    NoPortGroup(u8),
    /// Its hash, or the member table, cannot serve this many entries.
    UnsoundHash(u8),
    /// Its hierarchical hash skips another number of address bits than it takes to choose a
    /// cluster.
    ClusterBits,
}

/// A function that is told of each fault, with the entry that has it and that entry's range.
type Report<'a> = &'a mut dyn FnMut(MapEntry, AddressRange, SamFault);

impl MapEntry {
    /// Every entry that `sam` was built with, valid or not.
    pub fn all_in(sam: &RnSam) -> impl Iterator<Item = Self> + use<> {
        let regions = (0..sam.build().non_hashed_slots()).map(Self::NonHashed);
        [Self::Gic]
            .into_iter()
            .chain(regions)
            .chain((0..2 * sam.build().groups()).map(Self::Hashed))
    }

    /// The registers in which `sam` keeps this entry.
    pub fn slot<'a>(self, sam: &RnSam<'a>) -> Slot<'a> {
        match self {
            Self::Gic => sam.gic_slot(),
            Self::NonHashed(slot) => sam.non_hashed_slot(slot),
            Self::Hashed(index) => sam.hashed_slot(index),
        }
    }
}

/// Passes each fault of the map in `sam` to `report`, with the entry that has it and its range.
pub fn judge_sam(sam: &RnSam, mesh: Mesh, space: &Space, report: Report) {
    judge_entries(sam, mesh, space, report);
    judge_together(sam, mesh, space, report);
    judge_groups(sam, mesh, report);
}

/// Reports the faults that each entry has by itself.
fn judge_entries(sam: &RnSam, mesh: Mesh, space: &Space, report: Report) {
    for entry in MapEntry::all_in(sam) {
        if let Some((range, fault)) = range_fault(&entry.slot(sam), space.bits) {
            report(entry, range, SamFault::Range(fault));
        }
    }
    if let Some(gic) = sam.gic().filter(|gic| gic.range.size > bytes(GIC_LARGEST)) {
        let fault = RangeFault::Unfit(RangeProblem::TooLarge(GIC_LARGEST));
        report(MapEntry::Gic, gic.range, SamFault::Range(fault));
    }
    for region in sam.regions() {
        if let Some(fault) = port_group_fault(sam, mesh, region.target, region.target_type) {
            report(MapEntry::NonHashed(region.slot.into()), region.range, fault);
        }
    }
}

/// Reports the faults that show when the entries are taken as one map.
fn judge_together(sam: &RnSam, mesh: Mesh, space: &Space, report: Report) {
    let non_hashed = |slot| sam.non_hashed_slot(slot as u16).range();
    let non_hashed = &Computed(sam.build().non_hashed_slots().into(), non_hashed);
    let hashed = |index| sam.hashed_slot(index as u16).range();
    let hashed = &Computed(2 * usize::from(sam.build().groups()), hashed);
    let map = RequesterMap { gic: sam.gic(), region: &|slot| sam.region(slot), non_hashed, hashed };
    for entry in (0..).map_while(|n| map.entry(n)) {
        if let Some((range, fault)) = map.fault(entry, mesh, space.window) {
            report(entry, range, SamFault::Map(fault));
        }
    }
}

/// Reports the hashed groups whose hash or members are unsound.
fn judge_groups(sam: &RnSam, mesh: Mesh, report: Report) {
    for group in sam.groups() {
        if let Some(fault) = group_fault(sam, mesh, &group)
            && let Some((index, range)) = group.ranges().next()
        {
            report(MapEntry::Hashed(index), range, fault);
        }
    }
}

/// If `target` is an aggregation group, checks that it exists and lists nodes of this `kind`.
fn port_group_fault(sam: &RnSam, mesh: Mesh, target: Target, kind: TargetType) -> Option<SamFault> {
    let Target::Ports(number) = target else { return None };
    let fits = |ports: u8| {
        sam.nodes(target).count() == usize::from(ports)
            && (sam.build().is_flexible()
                || SamBuild::fixed_port_group_size(number) >= u16::from(ports))
    };
    if !sam.port_group(number).is_some_and(|group| fits(group.ports)) {
        return Some(SamFault::NoPortGroup(number));
    }
    let wrong = sam.nodes(target).find(|&id| !leads_to(mesh, kind, id))?;
    Some(SamFault::Map(MapFault::WrongTarget(wrong)))
}

fn group_fault(sam: &RnSam, mesh: Mesh, group: &Group) -> Option<SamFault> {
    let spread = group.spread;
    if !spread.is_sound() || sam.entries(*group).count() < spread.entries.into() {
        return Some(SamFault::UnsoundHash(spread.entries));
    }
    // A group of homes may list gateways among them.
    let fits =
        |id| leads_to(mesh, group.target_type, id) || leads_to(mesh, TargetType::GATEWAY, id);
    if let Some(wrong) = sam.members(*group).find(|&id| !fits(id)) {
        return Some(SamFault::Map(MapFault::WrongTarget(wrong)));
    }
    matches!(spread.hash, Hash::Hierarchical { clusters, striping, .. } if 1 << striping != clusters)
        .then_some(SamFault::ClusterBits)
}
