//! Changing one I/O range at run time.

use super::config::Io;
use super::guard::{Guard, first_to_cover_dram};
use super::non_hashed::{Content, NamedRanges, NonHashed};
use super::note::{Note, Parts};
use super::survey::{Sam, Sams, Stage};
use crate::driver::engine::{Chip, Cmn};
use crate::driver::error::{Disruption, Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::decode::SamBuild;
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Ranges};

/// What is to become of the I/O range that starts at some address.
#[derive(Clone, Copy)]
enum Edit {
    Add(Io),
    AddOrResize(Io),
    Resize(u64),
    Remove,
}

impl Edit {
    /// The range that `base` will have after the edit, given the `old` one that it has now.
    fn outcome(self, base: u64, old: Option<Io>, sams: &Sams) -> Result<Option<Io>, Error> {
        match (self, old) {
            (Self::Add(io) | Self::AddOrResize(io), None) => Ok(Some(io)),
            (Self::Add(io), Some(old)) if io == old => Ok(Some(io)),
            (Self::AddOrResize(io), Some(old)) if io.target == old.target => Ok(Some(io)),
            (Self::Add(_) | Self::AddOrResize(_), Some(_)) => {
                Err(Error::Overlap { setting: Setting::Io, first: base, second: base })
            }
            (Self::Resize(size), Some(old)) => Ok(Some(Io::new(base, size, old.target))),
            (Self::Remove, Some(_)) => Ok(None),
            // The range may be gone because this same call was cut off, and then the call must
            // finish.
            (Self::Remove, None) if sams.are_left_stalled() => Ok(None),
            (Self::Resize(_) | Self::Remove, None) => {
                sams.require_unfinished_within(Parts::NONE).and(Err(Error::NoSuchRange { base }))
            }
        }
    }
}

/// Each call that changes a range checks it first, stalls every RN-SAM for the change, and then
/// releases them all. If a call is cut off, repeating it finishes it.
///
/// Addresses are the system's, so no chip offset is added. Nothing may be using the addresses that
/// change their target.
impl<B: Bus> Cmn<'_, B> {
    /// Adds an I/O range, in the first free slot. It may not lie in DRAM, nor take the addresses or
    /// the last slot from a link that is down.
    pub fn add_io(&mut self, io: Io) -> Result<(), Error> {
        edit_io(&self.chip(), io.range.base, Edit::Add(io), Guard::Driver)
    }

    /// Gives the I/O range that starts at `base` a new size. It may not grow into DRAM.
    pub fn resize_io(&mut self, base: u64, size: u64) -> Result<(), Error> {
        edit_io(&self.chip(), base, Edit::Resize(size), Guard::Driver)
    }

    /// Adds an I/O range, or resizes the one that has the same base and target. The range may lie
    /// inside DRAM, where most boards keep their PCIe windows.
    ///
    /// # Safety
    ///
    /// The addresses that it takes must hold no memory that is in use, and no cache may hold one.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn remap_io(&mut self, io: Io) -> Result<(), Error> {
        edit_io(&self.chip(), io.range.base, Edit::AddOrResize(io), Guard::Caller)
    }

    /// Removes the I/O range that starts at `base`.
    pub fn remove_io(&mut self, base: u64) -> Result<(), Error> {
        edit_io(&self.chip(), base, Edit::Remove, Guard::Driver)
    }

    /// Calls `found` with each I/O range in force, in the order of their slots.
    pub fn io_ranges(&mut self, mut found: impl FnMut(Io)) -> Result<(), Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        let sams = Sams::survey(chip)?;
        if matches!(sams.stage, Stage::Cut(note) if note.parts().contains(Parts::IO)) {
            sams.require_unfinished_within(Parts::NONE)?;
        }
        for slot in 0..sams.first.build.non_hashed_slots() {
            if let Some(region) = sams.first.region(chip, slot)
                && !region.target_type.is_remote()
            {
                found(Io { range: region.range, target: region.node });
            }
        }
        Ok(())
    }
}

/// Checks and makes one `edit` of the I/O range that starts at `base`.
fn edit_io(chip: &Chip, base: u64, edit: Edit, guard: Guard) -> Result<(), Error> {
    chip.require_secure()?;
    let (sams, new) = (&mut Sams::survey(chip)?, &mut None);
    let table = &mut NonHashed::new(chip, sams, NamedRanges::default());
    table.observe(sams);
    let cut_slot = match sams.stage {
        Stage::Cut(Note::Slot { slot, .. }) => Some(u16::from(slot)),
        _ => None,
    };
    let slot = choose_slot(table, base, cut_slot);
    // This call can finish an earlier one only if that was cut off in the same slot.
    sams.require_unfinished_within(Parts::NONE.with_if(cut_slot == Some(slot), Parts::IO))?;

    let old = table.region(slot).map(|region| Io { range: region.range, target: region.node });
    *new = edit.outcome(base, old, sams)?;
    table.named.io = new.as_slice();
    table.set(slot, if new.is_some() { Content::Io(0) } else { Content::Empty });
    let (range, hashed) = (&Computed(1, |_| new.map(|io| io.range)), &sams.hashed_ranges(chip));
    if new.is_some() {
        table.check_room(sams, range, Setting::Io)?;
    }
    let size = |io: Option<Io>| io.map_or(0, |io| io.range.size);
    let changed = AddressRange::new(base, size(old).max(size(*new)));
    table.check_rules(None, hashed, changed, chip.window())?;
    if size(*new) > size(old) {
        table.check_reserved(sams)?;
    }
    // The range may keep the addresses that it has already. If a resize was cut off, the first
    // RN-SAM may hold half of each size, and then the last one has the old range.
    let grows_into_dram =
        |held| first_to_cover_dram(range, hashed, &Computed(1, |_| held)).is_some();
    let in_last =
        || Sam::observe(chip, sams.last_internal(chip)).non_hashed_ranges(chip).get(slot.into());
    if guard == Guard::Driver
        && grows_into_dram(old.map(|io| io.range))
        && (cut_slot.is_none() || grows_into_dram(in_last()))
    {
        return Err(Error::WouldRemap(Disruption::Covered { setting: Setting::Io, base }));
    }
    if let Some(other) = table.find_differing_sam().filter(|_| cut_slot.is_none()) {
        return Err(sams.disagreement(other));
    }
    if sams.stage == Stage::Live && old.is_some() && *new == old {
        return Ok(());
    }
    table.write(sams, Note::Slot { slot: slot as u8, resized: old.is_some() && new.is_some() })
}

/// The slot of the I/O range at `base`. A range that is not in the table gets `cut_slot`, which a
/// call that was cut off left empty, or else the first free slot.
fn choose_slot(table: &NonHashed, base: u64, cut_slot: Option<u16>) -> u16 {
    let starts_there = |&slot: &u16| {
        table.content(slot).part() == Parts::IO
            && table.range(slot).is_some_and(|it| it.base == base)
    };
    let held = (0..SamBuild::MOST_SLOTS).find(starts_there);
    let vacant = cut_slot.filter(|&slot| table.content(slot) == Content::Empty);
    held.or(vacant).unwrap_or_else(|| table.free_slot(0))
}
