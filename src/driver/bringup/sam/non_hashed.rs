//! The table of non-hashed ranges, which I/O homes and gateways share.
//!
//! Every RN-SAM gets each range in the same slot. So a call looks at the first RN-SAM's table,
//! edits a copy, and writes the slots that it touched to all of them. No range ever changes its
//! slot to make room for another.

use super::fit::check_fit;
use super::note::{Note, Parts};
use super::survey::{Sams, Stage, part_of};
use crate::driver::engine::{Bits, Chip, Lane, Sink, Tables, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::tables::NON_HASHED;
use crate::hw::decode::{Region, SamBuild, Target};
use crate::hw::mesh::Node;
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::{
    cml_port_aggr_mode_ctrl_reg as aggregation, non_hash_mem_region_reg as word,
    non_hash_tgt_nodeid as targets,
};
use crate::hw::rules::{MapEntry, MapFault, Ranges, Regions, RequesterMap};

/// The table as it will be.
pub struct NonHashed {
    pub regions: Regions,
    /// The slots that this call writes.
    touched: Bits<2>,
    /// Those are all the slots that what it replaces could be in.
    swept: bool,
    /// Those that it fills are as reset left them, in every RN-SAM.
    pub blank: bool,
    /// How many slots the table needs. It counts on past the last, to say so in a refusal.
    needed: u32,
}

impl NonHashed {
    pub const EMPTY: Self = Self {
        regions: Regions::EMPTY,
        touched: Bits::EMPTY,
        swept: false,
        blank: false,
        needed: 0,
    };

    /// Starts from what the first RN-SAM holds.
    pub fn observe(&mut self, chip: &Chip, sams: &Sams) {
        (self.touched, self.needed) = (Bits::EMPTY, 0);
        match sams.are_fresh() {
            true => (0..Regions::SLOTS).for_each(|slot| self.regions.clear(slot)),
            false => sams.first.decode(chip, |sam| self.regions.read(sam)),
        }
        if let Stage::Cut(Note::Slot { slot, resized: false }) = sams.stage {
            self.remove(slot.into());
        }
    }

    /// Empties one slot.
    pub fn remove(&mut self, slot: u16) {
        self.regions.clear(slot);
        self.touched.set(slot.into(), true);
    }

    /// Removes the regions that `stale` accepts.
    pub fn remove_where(&mut self, stale: &dyn Fn(&Region) -> bool) {
        for slot in 0..Regions::SLOTS {
            if self.regions.region(slot).as_ref().is_some_and(stale) {
                self.remove(slot);
            }
        }
    }

    /// The first slot that holds no region, after `skipped` others that hold none. That is one
    /// past the end, if the table is full.
    pub fn free_slot(&self, skipped: usize) -> u8 {
        let mut free = (0..Regions::SLOTS).filter(|&slot| self.regions.region(slot).is_none());
        free.nth(skipped).unwrap_or(Regions::SLOTS) as u8
    }

    /// Puts a region in its slot.
    pub fn put(&mut self, region: &Region) {
        let slot = u16::from(region.slot);
        self.needed = match slot < Regions::SLOTS {
            true => self.needed.max(u32::from(slot) + 1),
            false => self.needed.max(slot.into()) + 1,
        };
        self.regions.set(region);
        self.touched.set(slot.into(), true);
    }

    /// Whether this call writes any slot.
    pub fn is_touched(&self) -> bool {
        self.touched != Bits::EMPTY
    }

    /// Refuses new `ranges` for which some RN-SAM has no room, or which its format cannot hold.
    pub fn check_room(
        &self,
        chip: &Chip,
        sams: &Sams,
        ranges: &dyn Ranges,
        setting: Setting,
    ) -> Result<(), Error> {
        sams.check_builds(chip, &mut |sam| {
            let slots = sam.build.non_hashed_slots().into();
            at_most(sam.node, Setting::NonHashedRanges, self.needed, slots)?;
            check_fit(chip, sam.node, sam.build.non_hashed_format(), ranges, setting)
        })
    }

    /// Holds a map with this table to the rules, and fails with its first fault. An empty `window`
    /// leaves out the rule that the mesh's own registers stay within reach.
    pub fn check_rules(
        &self,
        chip: &Chip,
        gic: Option<Region>,
        hashed: &dyn Ranges,
        window: AddressRange,
    ) -> Result<(), Error> {
        let map = RequesterMap { gic, regions: &self.regions, hashed };
        for entry in (0..u16::MAX).map_while(|n| map.entry(n)) {
            let Some((range, fault)) = map.fault(entry, chip.mesh, window) else { continue };
            let setting = match entry {
                MapEntry::Gic => Setting::Gic,
                MapEntry::Hashed(_) => Setting::Dram,
                MapEntry::NonHashed(slot) => setting_of(self.regions.region(slot)),
            };
            return Err(match fault {
                MapFault::Overlap(other) => {
                    let theirs = setting_of(self.regions.find(|it| it.range == other));
                    let same_kind = setting == Setting::Dram || setting == theirs;
                    let setting = if same_kind { setting } else { Setting::NonHashedRanges };
                    Error::Overlap { setting, first: other.base, second: range.base }
                }
                MapFault::WrongTarget(id) => Error::NotAnIoHome { setting, id },
                MapFault::HidesWindow => {
                    Error::WouldHideWindow { setting, window, root: chip.mesh.root().id() }
                }
                MapFault::Hidden(under) => {
                    Error::DramHidden { dram: range.base, under: under.base }
                }
            });
        }
        Ok(())
    }

    /// An RN-SAM that holds something else than the first does, in a slot that this call writes.
    /// Only other software, or a call that was cut off, leaves one so.
    pub fn odd_one_out(&self, chip: &Chip, sams: &Sams) -> Option<Node> {
        let mut touched = (0..Regions::SLOTS).filter(|&slot| self.touched.contains(slot.into()));
        touched.find_map(|slot| {
            let held = |sam| {
                Some(chip.read(sam, word.at(slot)))
                    .filter(|it| it.is_set(word::valid))
                    // The size is left out, since maps of the other format have none.
                    .map(|it| (it.read(word::base_addr), it.read(word::target_type)))
            };
            let usual = held(sams.first.node);
            chip.sams().skip(1).find(|&sam| held(sam) != usual)
        })
    }

    /// Widens the call to every slot that the `named` parts could be in, unless the first RN-SAM
    /// can stand for all. The I/O ranges are always swept, and a link's ranges only in doubt.
    pub fn sweep_if_needed(&mut self, chip: &Chip, sams: &Sams, named: Parts) {
        self.swept = !sams.are_fresh()
            && named.intersects(Parts::IO.with(Parts::REMOTE_RANGES))
            && (named.contains(Parts::IO)
                || sams.unfinished.intersects(Parts::REMOTE_RANGES)
                || self.odd_one_out(chip, sams).is_some());
        for slot in (0..Regions::SLOTS).filter(|_| self.swept) {
            if self.regions.region(slot).is_none_or(|it| named.contains(part_of(&it))) {
                self.touched.set(slot.into(), true);
            }
        }
    }

    /// Refuses a sweep that would take a range which is not `named` from some RN-SAM, or leave
    /// it one that is.
    pub fn check_sweep(&self, chip: &Chip, sams: &Sams, named: Parts) -> Result<(), Error> {
        if !self.swept || named.contains(Parts::IO.with(Parts::REMOTE_RANGES)) {
            return Ok(());
        }
        for sam in sams.each(chip) {
            for slot in 0..Regions::SLOTS {
                let is_named = sam.region(chip, slot).map(|held| named.contains(part_of(&held)));
                if is_named == Some(!self.touched.contains(slot.into())) {
                    return Err(sams.disagreement(sam.node));
                }
            }
        }
        Ok(())
    }

    /// States the touched slots, for one RN-SAM.
    pub fn emit(&self, tables: &Tables, build: &SamBuild) {
        let (slots, format) = (build.non_hashed_slots(), build.non_hashed_format());
        for slot in (0..slots).filter(|&slot| self.touched.contains(slot.into())) {
            let region = self.regions.region(slot);
            let code = word::target_type.val(region.map_or(0, |it| it.target_type.0.into()));
            // A slot shares its other registers with its neighbours, but its range is its own.
            let own = Tables { fresh: tables.fresh || self.blank && region.is_some(), ..*tables };
            own.range(&NON_HASHED, format, slot, region.map(|it| it.range), code);
        }
        tables.lanes(targets, slots, &|slot| {
            self.lane(slot, |region| targets::nodeid.val(region.node.0.into()).into())
        });
        tables.lanes(aggregation, slots, &|slot| {
            self.lane(slot, |region| {
                match region.target {
                    Target::Node(_) => aggregation::pag_en.val(0) + aggregation::pag_grpid.val(0),
                    Target::Ports(group) => {
                        aggregation::pag_en.val(1) + aggregation::pag_grpid.val(group.into())
                    }
                }
                .into()
            })
        });
    }

    fn lane(&self, slot: u16, used: fn(&Region) -> Lane) -> Lane {
        match self.touched.contains(slot.into()) {
            true => self.regions.region(slot).as_ref().map_or(Lane::Unused, used),
            false => Lane::Kept,
        }
    }

    /// States the touched slots for every RN-SAM.
    pub fn emit_all(&self, chip: &Chip, sams: &Sams, sink: &dyn Sink) {
        sams.emit_each(chip, sink, &|tables, build| self.emit(tables, build));
    }

    /// Writes them, under `note`.
    pub fn write(&self, chip: &Chip, sams: &mut Sams, note: Note) -> Result<(), Error> {
        sams.change(chip, note, &|sams, sink| self.emit_all(chip, sams, sink))
    }
}

fn setting_of(region: Option<Region>) -> Setting {
    match region.as_ref().map(part_of) {
        Some(Parts::REMOTE_RANGES) => Setting::Gateway,
        _ => Setting::Io,
    }
}
