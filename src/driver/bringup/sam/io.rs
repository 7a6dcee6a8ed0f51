//! Changing one I/O range at run time.

use super::config::Io;
use super::guard::{Guard, takes_addresses};
use super::non_hashed::NonHashed;
use super::note::{Note, Parts};
use super::survey::{Sam, Sams, Stage, part_of};
use crate::driver::engine::{Chip, Cmn};
use crate::driver::error::{Error, Setting};
use crate::hw::bus::Bus;
use crate::hw::decode::Region;
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Regions};

/// What is to become of the I/O range that starts at some address.
#[derive(Clone, Copy)]
enum Edit {
    Add(Io),
    AddOrResize(Io),
    Resize(u64),
    Remove,
}

/// Each of these checks first, stalls every RN-SAM for the change, and leaves none stalled. If
/// one is cut off, the same call finishes it. Addresses are the system's, with no chip offset
/// added. Nothing may be using those that move.
impl<B: Bus> Cmn<'_, B> {
    /// Adds an I/O range in the first free slot. It may not lie in a hashed range.
    pub fn add_io(&mut self, io: Io) -> Result<(), Error> {
        edit_io(&self.chip(), io.range.base, Edit::Add(io), Guard::Driver)
    }

    /// Gives the I/O range that starts at `base` a new size. It may not grow into a hashed range.
    pub fn resize_io(&mut self, base: u64, size: u64) -> Result<(), Error> {
        edit_io(&self.chip(), base, Edit::Resize(size), Guard::Driver)
    }

    /// Adds an I/O range, or resizes the one with its base and target, even inside a hashed
    /// range. That is where most boards keep their PCIe windows.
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
        chip.require_bring_up(Setting::Io)?;
        let sams = Sams::survey(chip)?;
        if matches!(sams.stage, Stage::Cut(note) if note.parts().contains(Parts::IO)) {
            sams.require_whole(Parts::NONE)?;
        }
        for slot in 0..Regions::SLOTS {
            if let Some(region) = sams.first.region(chip, slot).filter(is_io) {
                found(Io { range: region.range, target: region.node });
            }
        }
        Ok(())
    }
}

fn is_io(region: &Region) -> bool {
    part_of(region) == Parts::IO
}

fn edit_io(chip: &Chip, base: u64, edit: Edit, guard: Guard) -> Result<(), Error> {
    chip.require_bring_up(Setting::Io)?;
    let (sams, table) = (&mut Sams::survey(chip)?, &mut { NonHashed::EMPTY });
    table.observe(chip, sams);
    let old = table.regions.find(|region| is_io(region) && region.range.base == base);
    let noted =
        if let Stage::Cut(Note::Slot { slot, .. }) = sams.stage { Some(slot) } else { None };
    let vacant = noted.filter(|&slot| table.regions.region(slot.into()).is_none());
    let slot = old.map(|old| old.slot).or(vacant).unwrap_or_else(|| table.free_slot(0));
    sams.require_whole(Parts::NONE.with_if(noted == Some(slot), Parts::IO))?;

    let new = match (edit, old) {
        (Edit::Add(io) | Edit::AddOrResize(io), None) => Some(io),
        (Edit::Add(io), Some(old)) if io.region(slot, 0) == old => Some(io),
        (Edit::AddOrResize(io), Some(old)) if io.target == old.node => Some(io),
        (Edit::Add(_) | Edit::AddOrResize(_), Some(_)) => {
            return Err(Error::Overlap { setting: Setting::Io, first: base, second: base });
        }
        (Edit::Resize(size), Some(old)) => Some(Io::new(base, size, old.node)),
        (Edit::Remove, Some(_)) => None,
        // The range may be gone because this very call was cut off, which it must then finish.
        (Edit::Remove, None) if sams.are_held_up() => None,
        (Edit::Resize(_) | Edit::Remove, None) => {
            return sams.require_whole(Parts::NONE).and(Err(Error::NoSuchRange { base }));
        }
    };

    let (gic, hashed) = (sams.first.gic(chip), &sams.hashed_ranges(chip));
    // Where an unsafe call has sent the window elsewhere, this one need not bring it back.
    let is_sound = table.check_rules(chip, gic, hashed, chip.window()).is_ok();
    let window = if is_sound { chip.window() } else { AddressRange::default() };
    let range = &Computed(1, |_| new.map(|io| io.range));
    table.remove(slot.into());
    if let Some(io) = new {
        io.check_target(chip.mesh, Setting::Io)?;
        table.put(&io.region(slot, 0));
        table.check_room(chip, sams, range, Setting::Io)?;
    }
    table.check_rules(chip, gic, hashed, window)?;
    // A resize that was cut off may have torn the first RN-SAM's range, and then the last is whole.
    let takes_from = |held: Option<Region>| {
        takes_addresses(range, hashed, &Computed(1, |_| held.map(|it| it.range)))
    };
    let in_last = || Sam::observe(chip, sams.other_end(chip)).region(chip, slot.into());
    if guard == Guard::Driver && takes_from(old) && (noted.is_none() || takes_from(in_last())) {
        return Err(Error::WouldRemap(Setting::Io));
    }
    if let Some(other) = table.odd_one_out(chip, sams).filter(|_| noted.is_none()) {
        return Err(sams.disagreement(other));
    }
    if sams.stage == Stage::Live && old.is_some() && new.map(|io| io.region(slot, 0)) == old {
        return Ok(());
    }
    table.write(chip, sams, Note::Slot { slot, resized: old.is_some() && new.is_some() })
}
