//! What a safe call refuses and an unsafe one allows: moving or hiding memory that is in use.

use super::config::AddressMap;
use super::layout::Layout;
use super::survey::{Sam, Sams, is_live};
use crate::driver::engine::{Chip, Tables};
use crate::driver::error::{Disruption, Error, Setting};
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Ranges};

/// Who makes sure that a call disturbs no memory or link that is in use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// The call is safe, so the driver checks, and refuses.
    Driver,
    /// The call is unsafe, and its caller has promised that nothing uses what changes.
    Caller,
}

impl Guard {
    /// The addresses that the call must keep within reach: the mesh's own window for a safe call,
    /// and an empty range for an unsafe one.
    pub fn window(self, chip: &Chip) -> AddressRange {
        if self == Self::Driver { chip.window() } else { AddressRange::default() }
    }
}

/// The base of the first `new` range that takes an address from a `hashed` range. Addresses in the
/// `holes`, which are the present non-hashed ranges, do not reach DRAM and so do not count.
pub fn first_to_cover_dram(
    new: &dyn Ranges,
    hashed: &dyn Ranges,
    holes: &dyn Ranges,
) -> Option<u64> {
    for dram in (0..hashed.slots()).filter_map(|index| hashed.get(index)) {
        for range in (0..new.slots()).filter_map(|index| new.get(index)) {
            if range.overlaps(dram) && !holes.cover(range.intersection(dram)) {
                return Some(range.base);
            }
        }
    }
    None
}

/// Says how the links or the CXL section would disturb DRAM, given the hashed ranges that are in
/// use and then the non-hashed ones.
pub type OtherSections<'a> = &'a dyn Fn(&dyn Ranges, &dyn Ranges) -> Option<Disruption>;

/// Refuses a layout that would send an address of a hashed range in use to another place. Ranges
/// may grow, and groups may be added after the last.
pub fn require_memory_kept(
    sams: &Sams,
    layout: &Layout,
    others: OtherSections,
) -> Result<(), Error> {
    let Layout { chip, map, .. } = *layout;
    let judge_by = |node| disruption(&Sam::observe(chip, node), layout, others);
    let found = match sams.live {
        _ if !sams.used => None,
        // A call was cut off, so one RN-SAM may be half written. The first and the last cannot
        // both be, and it is enough that the layout suits one of them.
        None => judge_by(sams.first.node).and_then(|_| judge_by(sams.last_internal(chip))),
        // Other firmware may have given the RN-SAMs different groups, so each is looked at.
        Some(live) => judge_by(live).or_else(|| {
            let mut in_use =
                sams.each(chip).filter(|sam| map.dram.is_some() && is_live(chip, sam.node));
            in_use.find_map(|sam| changed_group(&sam, &sam.hashed_ranges(chip), layout))
        }),
    };
    found.map_or(Ok(()), |cause| Err(Error::WouldRemap(cause)))
}

/// The first way in which `layout` would disturb the DRAM that `sam` maps now.
fn disruption(sam: &Sam, layout: &Layout, others: OtherSections) -> Option<Disruption> {
    let Layout { chip, map, .. } = *layout;
    let hashed = &sam.hashed_ranges(chip);
    if hashed.slots() == 0 {
        return None;
    }
    if map.dram.is_some()
        && let Some(cause) = changed_group(sam, hashed, layout)
    {
        return Some(cause);
    }
    let changed_home = |map: &AddressMap| {
        chip.first_to_differ(|sink| {
            map.emit_homes(chip, sink, layout.home_build, false, Some(hashed))
        })
    };
    if let Some(home) = changed_home(map) {
        let by_memory = changed_home(&AddressMap { subregions: None, ..*map }).is_some();
        let setting = if by_memory { Setting::Memory } else { Setting::Subregion };
        return Some(Disruption::Home { setting, home });
    }
    let holes = &sam.non_hashed_ranges(chip);
    let new_io = &map.io_ranges(map.io.unwrap_or_default());
    if let Some(base) = first_to_cover_dram(new_io, hashed, holes) {
        return Some(Disruption::Covered { setting: Setting::Io, base });
    }
    // The interrupt controller may also keep the addresses that it has now.
    let old_gic = &Computed(1, |_| sam.gic(chip).map(|it| it.range));
    let new_gic = &map.io_ranges(map.gic_list());
    if first_to_cover_dram(new_gic, hashed, holes).is_some()
        && let Some(base) = first_to_cover_dram(new_gic, hashed, old_gic)
    {
        return Some(Disruption::Covered { setting: Setting::Gic, base });
    }
    others(hashed, holes)
}

/// The first group of `sam` that would lose one of its `held` addresses, or hash them to other
/// homes. A range may grow, because no hash depends on where it starts or ends.
fn changed_group(sam: &Sam, held: &dyn Ranges, layout: &Layout) -> Option<Disruption> {
    let Layout { chip, map, .. } = *layout;
    let named = &map.hashed_ranges();
    let keeps_range = |index: usize| {
        let of_its_group: &dyn Ranges = &Computed(2, |n| named.get(index / 2 * 2 + n));
        held.get(index).is_none_or(|range| of_its_group.cover(range))
    };
    let keeps_first = |groups: usize| {
        let hashes_alike = chip.compare(|sink| {
            let tables = Tables { sink, node: sam.node, revision: chip.revision(), fresh: false };
            layout.groups.emit(&tables, &sam.build, map, held, groups as u16);
        });
        hashes_alike.is_ok() && (0..held.slots().min(2 * groups)).all(keeps_range)
    };
    // Counting down takes a single comparison when all groups are kept.
    let all = held.slots().div_ceil(2);
    let kept = (0..all + 1).rfind(|&groups| keeps_first(groups)).unwrap_or(0);
    let first_lost = (2 * kept..held.slots()).find_map(|index| held.get(index))?;
    Some(Disruption::Dram { base: first_lost.base })
}
