//! What a safe call refuses and an unsafe one allows: moving or hiding memory that is in use.

use super::layout::Layout;
use super::survey::{Sam, Sams, is_live};
use crate::driver::engine::{Chip, Tables};
use crate::driver::error::{Error, Setting};
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Ranges};

/// Who answers for the memory and the links that are in use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// The driver does, and refuses to disturb them.
    Driver,
    /// The caller has vouched that nothing uses what changes.
    Caller,
}

impl Guard {
    /// The addresses that must stay within reach: the mesh's own window, or none.
    pub fn window(self, chip: &Chip) -> AddressRange {
        if self == Self::Driver { chip.window() } else { AddressRange::default() }
    }
}

/// Whether one of the `new` ranges takes an address from a `hashed` range. Those in the `holes`,
/// which are the non-hashed ranges so far, have been taken already.
pub fn takes_addresses(new: &dyn Ranges, hashed: &dyn Ranges, holes: &dyn Ranges) -> bool {
    (0..hashed.slots()).filter_map(|index| hashed.get(index)).any(|dram| {
        let mut inside = (0..new.slots()).filter_map(|index| new.get(index));
        inside.any(|range| range.overlaps(dram) && !holes.cover(range.intersection(dram)))
    })
}

/// Given the hashed ranges that are in use and the non-hashed ones, names a section beside the
/// address map that would move some of their addresses.
pub type Others<'a> = &'a dyn Fn(&dyn Ranges, &dyn Ranges) -> Option<Setting>;

/// Refuses a layout that changes where some address of a hashed range in use goes. Ranges may grow,
/// and groups be added after the last. `others` judges the other sections.
pub fn keep_memory_in_use(sams: &Sams, layout: &Layout, others: Others) -> Result<(), Error> {
    let Layout { chip, map, .. } = *layout;
    let judge = |node| keep_what_it_maps(&Sam::observe(chip, node), layout, others);
    match sams.live {
        _ if !sams.used => Ok(()),
        // A call was cut off.
        None => judge(sams.first.node).or_else(|_| judge(sams.other_end(chip))),
        Some(live) => {
            judge(live)?;
            for sam in sams.each(chip).filter(|sam| map.dram.is_some() && is_live(chip, sam.node)) {
                keep_groups(&sam, &sam.hashed_ranges(chip), layout)?;
            }
            Ok(())
        }
    }
}

fn keep_what_it_maps(sam: &Sam, layout: &Layout, others: Others) -> Result<(), Error> {
    let Layout { chip, map, .. } = *layout;
    let hashed = &sam.hashed_ranges(chip);
    if hashed.slots() == 0 {
        return Ok(());
    }
    if map.dram.is_some() {
        keep_groups(sam, hashed, layout)?;
    }
    if chip
        .compare(|sink| map.emit_homes(chip, sink, layout.home_build, false, Some(hashed)))
        .is_err()
    {
        let setting = if map.memory.is_some() { Setting::Memory } else { Setting::Subregion };
        return Err(Error::WouldRemap(setting));
    }
    let holes = &sam.non_hashed_ranges(chip);
    let gic = &Computed(1, |_| sam.gic(chip).map(|it| it.range));
    let new_gic = &map.io_ranges(map.gic_list());
    let setting = if takes_addresses(&map.io_ranges(map.io.unwrap_or_default()), hashed, holes) {
        Setting::Io
    } else if takes_addresses(new_gic, hashed, holes) && takes_addresses(new_gic, hashed, gic) {
        Setting::Gic
    } else if let Some(setting) = others(hashed, holes) {
        setting
    } else {
        return Ok(());
    };
    Err(Error::WouldRemap(setting))
}

/// Refuses a layout in which a group of `sam` loses one of the addresses that it has in `held`, or
/// hashes them otherwise. No hash depends on where a range starts or ends.
fn keep_groups(sam: &Sam, held: &dyn Ranges, layout: &Layout) -> Result<(), Error> {
    let Layout { chip, map, .. } = *layout;
    let named = &map.hashed_ranges();
    let is_kept = |index: usize| {
        let of_its_group: &dyn Ranges = &Computed(2, |n| named.get(index / 2 * 2 + n));
        held.get(index).is_none_or(|range| of_its_group.cover(range))
    };
    let hashes_alike = chip.compare(|sink| {
        let tables = Tables { sink, node: sam.node, revision: chip.revision(), fresh: false };
        layout.groups.emit(&tables, &sam.build, map, held, held.slots().div_ceil(2) as u16);
    });
    match hashes_alike.is_ok() && (0..held.slots()).all(is_kept) {
        true => Ok(()),
        false => Err(Error::WouldRemap(Setting::Dram)),
    }
}
