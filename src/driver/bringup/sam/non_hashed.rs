//! The table of non-hashed ranges, which I/O homes and gateways share.
//!
//! Every RN-SAM gets each range in the same slot. So a call looks at the first RN-SAM's table,
//! decides what each slot is to hold, and writes the slots that it touched to all of them. No
//! range ever changes its slot to make room for another.

use super::config::Io;
use super::fit::check_fit;
use super::note::{Note, Parts};
use super::survey::{Sam, Sams, Stage};
use crate::driver::engine::{Bits, Chip, Lane, Sink, Tables, at_most};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::tables::NON_HASHED;
use crate::hw::decode::{Region, SamBuild, Target, TargetType};
use crate::hw::mesh::{Mesh, Node};
use crate::hw::range::AddressRange;
use crate::hw::regs::rnsam::{
    cml_port_aggr_mode_ctrl_reg as aggregation, non_hash_mem_region_reg as word,
    non_hash_tgt_nodeid as targets,
};
use crate::hw::rules::{Computed, MapEntry, MapFault, Ranges, RequesterMap, leads_to};

const SLOTS: u16 = SamBuild::MOST_SLOTS;

/// What a slot holds. It says where the region is to be found, since 64 whole ones would fill a
/// small stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Empty,
    /// A region of this part that the call does not name. The first RN-SAM has it.
    Existing(Parts),
    /// The call's I/O range with this index.
    Io(u8),
    /// Its remote range with this index.
    Remote(u8),
}

impl Content {
    pub fn part(self) -> Parts {
        match self {
            Self::Empty => Parts::NONE,
            Self::Existing(part) => part,
            Self::Io(_) => Parts::IO,
            Self::Remote(_) => Parts::REMOTE_RANGES,
        }
    }

    fn setting(self) -> Setting {
        if self.part() == Parts::REMOTE_RANGES { Setting::Gateway } else { Setting::Io }
    }
}

/// The ranges behind a table of gateways.
pub trait RemoteRanges {
    /// No index is this high.
    fn count(&self) -> u8;
    /// The region that `index` stands for in `slot`, if it stands for one.
    fn region(&self, mesh: Mesh, index: u8, slot: u8) -> Option<Region>;
}

/// The ranges that a call names.
#[derive(Clone, Copy, Default)]
pub struct NamedRanges<'a> {
    pub io: &'a [Io],
    /// How far up the I/O ranges are moved.
    pub offset: u64,
    pub remote: Option<&'a dyn RemoteRanges>,
}

/// The table as it will be.
pub struct NonHashed<'c, 'm> {
    pub chip: &'c Chip<'m>,
    pub named: NamedRanges<'c>,
    first: Sam,
    contents: [Content; SLOTS as usize],
    /// The slots that this call writes.
    touched: Bits<2>,
    /// Those are all the slots that what it replaces could be in.
    swept: bool,
    /// Those that it fills are as reset left them, in every RN-SAM.
    pub new_slots_are_fresh: bool,
    /// How many slots the table needs. It counts on past the last, to say so in a refusal.
    slots_needed: u32,
}

impl<'c, 'm> NonHashed<'c, 'm> {
    /// An empty table.
    pub fn new(chip: &'c Chip<'m>, sams: &Sams, named: NamedRanges<'c>) -> Self {
        let (first, contents) = (sams.first, [Content::Empty; SLOTS as usize]);
        let (touched, swept, new_slots_are_fresh) = (Bits::EMPTY, false, false);
        Self { chip, named, first, contents, touched, swept, new_slots_are_fresh, slots_needed: 0 }
    }

    /// Starts over from what the first RN-SAM holds.
    pub fn observe(&mut self, sams: &Sams) {
        let built = if sams.are_fresh() { 0 } else { self.first.build.non_hashed_slots() };
        for slot in 0..SLOTS {
            let part = if slot < built { self.first.part_in(self.chip, slot) } else { None };
            self.set(slot, part.map_or(Content::Empty, |part| self.identify(slot, part)));
        }
        (self.touched, self.slots_needed) = (Bits::EMPTY, 0);
        if let Stage::Cut(Note::Slot { slot, resized: false }) = sams.stage {
            self.set(slot.into(), Content::Empty);
        }
    }

    /// Which of the named ranges, if any, the first RN-SAM holds in a slot of this `part`.
    fn identify(&self, slot: u16, part: Parts) -> Content {
        let (count, named): (_, fn(u8) -> Content) = match part {
            Parts::IO => (self.named.io.len().min(SLOTS.into()) as u8, Content::Io),
            _ => (self.named.remote.map_or(0, |it| it.count()), Content::Remote),
        };
        let held = if count == 0 { None } else { self.first.region(self.chip, slot) };
        let found = (0..count).map(named).find(|&it| self.region_of(it, slot) == held);
        found.unwrap_or(Content::Existing(part))
    }

    pub fn content(&self, slot: u16) -> Content {
        *self.contents.get(usize::from(slot)).unwrap_or(&Content::Empty)
    }

    /// The first slot that holds `content`.
    pub fn slot_of(&self, content: Content) -> Option<u16> {
        (0..SLOTS).find(|&slot| self.content(slot) == content)
    }

    pub fn region(&self, slot: u16) -> Option<Region> {
        self.region_of(self.content(slot), slot)
    }

    fn region_of(&self, content: Content, slot: u16) -> Option<Region> {
        let NamedRanges { io, offset, remote } = self.named;
        match content {
            Content::Empty => None,
            Content::Existing(_) => self.first.region(self.chip, slot),
            Content::Io(index) => Some(io.get(usize::from(index))?.region(slot as u8, offset)),
            Content::Remote(index) => remote?.region(self.chip.mesh, index, slot as u8),
        }
    }

    pub fn range(&self, slot: u16) -> Option<AddressRange> {
        match self.content(slot) {
            Content::Existing(_) => self.first.non_hashed_ranges(self.chip).get(slot.into()),
            _ => self.region(slot).map(|region| region.range),
        }
    }

    /// Gives a slot new content, which this call will write.
    pub fn set(&mut self, slot: u16, content: Content) {
        self.touched.set(slot.into(), true);
        match self.contents.get_mut(usize::from(slot)) {
            Some(place) => *place = content,
            None => self.slots_needed = self.slots_needed.max(slot.into()) + 1,
        }
        if content != Content::Empty {
            self.slots_needed = self.slots_needed.max(u32::from(slot) + 1);
        }
    }

    /// Empties the slots whose content `stale` accepts.
    pub fn remove_where(&mut self, stale: &dyn Fn(Content) -> bool) {
        for slot in 0..SLOTS {
            if stale(self.content(slot)) {
                self.set(slot, Content::Empty);
            }
        }
    }

    /// The first empty slot after `skipped` others. That is one past the end, if the table is full.
    pub fn free_slot(&self, skipped: usize) -> u16 {
        let mut free = (0..SLOTS).filter(|&slot| self.content(slot) == Content::Empty);
        free.nth(skipped).unwrap_or(SLOTS)
    }

    /// Whether this call writes any slot.
    pub fn is_touched(&self) -> bool {
        self.touched != Bits::EMPTY
    }

    fn touches(&self, slot: u16) -> bool {
        self.touched.contains(slot.into())
    }

    /// Refuses new `ranges` for which some RN-SAM has no room, or which its format cannot hold.
    pub fn check_room(
        &self,
        sams: &Sams,
        ranges: &dyn Ranges,
        setting: Setting,
    ) -> Result<(), Error> {
        sams.check_builds(self.chip, &mut |sam| {
            let slots = sam.build.non_hashed_slots().into();
            at_most(sam.node, Setting::NonHashedRanges, self.slots_needed, slots)?;
            check_fit(self.chip, sam.node, sam.build.non_hashed_format(), ranges, setting)
        })
    }

    /// Holds a map with this table to the rules, and fails with its first fault.
    ///
    /// Only the entries that overlap the `changed` addresses are judged, which spares most reads.
    /// An empty `window` leaves out the rule that the mesh's own registers stay within reach.
    pub fn check_rules(
        &self,
        gic: Option<Region>,
        hashed: &dyn Ranges,
        changed: AddressRange,
        window: AddressRange,
    ) -> Result<(), Error> {
        let (mesh, region) = (self.chip.mesh, &|slot| self.region(slot));
        let non_hashed = &Computed(SLOTS.into(), |slot| self.range(slot as u16));
        let map = RequesterMap { gic, region, non_hashed, hashed };
        for entry in (0..u16::MAX).map_while(|n| map.entry(n)) {
            if !map.range(entry).is_some_and(|range| range.overlaps(changed)) {
                continue;
            }
            let Some((range, fault)) = map.fault(entry, mesh, window.intersection(changed)) else {
                continue;
            };
            let setting = match entry {
                MapEntry::Gic => Setting::Gic,
                MapEntry::Hashed(_) => Setting::Dram,
                MapEntry::NonHashed(slot) => self.content(slot).setting(),
            };
            return Err(match fault {
                MapFault::Overlap(other) => {
                    let theirs = (0..SLOTS).find(|&slot| self.range(slot) == Some(other));
                    let same_kind = setting == Setting::Dram
                        || theirs.is_some_and(|slot| self.content(slot).setting() == setting);
                    let setting = if same_kind { setting } else { Setting::NonHashedRanges };
                    Error::Overlap { setting, first: other.base, second: range.base }
                }
                MapFault::WrongTarget(id) => Error::NotAnIoHome { setting, id },
                MapFault::HidesWindow => {
                    Error::WouldHideWindow { setting, window, root: mesh.root().id() }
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
    pub fn find_differing_sam(&self) -> Option<Node> {
        (0..SLOTS).filter(|&slot| self.touches(slot)).find_map(|slot| {
            let held = |sam| {
                Some(self.chip.read(sam, word.at(slot)))
                    .filter(|it| it.is_set(word::valid))
                    // The size is left out, since maps of the other format have none.
                    .map(|it| (it.read(word::base_addr), it.read(word::target_type)))
            };
            let usual = held(self.first.node);
            self.chip.sams().skip(1).find(|&sam| held(sam) != usual)
        })
    }

    /// Widens the call to every slot that the `named` parts could be in, unless the first RN-SAM
    /// can stand for all. The I/O ranges are always swept, and a link's ranges only in doubt.
    pub fn sweep_if_needed(&mut self, sams: &Sams, named: Parts) {
        self.swept = !sams.are_fresh()
            && named.intersects(Parts::IO.with(Parts::REMOTE_RANGES))
            && (named.contains(Parts::IO)
                || sams.unfinished.intersects(Parts::REMOTE_RANGES)
                || self.find_differing_sam().is_some());
        for slot in 0..SLOTS {
            if self.swept && named.contains(self.content(slot).part()) {
                self.touched.set(slot.into(), true);
            }
        }
    }

    /// Refuses a sweep that would take a range which is not `named` from some RN-SAM, or leave
    /// it one that is.
    pub fn check_sweep(&self, sams: &Sams, named: Parts) -> Result<(), Error> {
        if !self.swept || named.contains(Parts::IO.with(Parts::REMOTE_RANGES)) {
            return Ok(());
        }
        for sam in sams.each(self.chip) {
            for slot in 0..sam.build.non_hashed_slots() {
                let is_named = sam.part_in(self.chip, slot).map(|part| named.contains(part));
                if is_named == Some(!self.touches(slot)) {
                    return Err(sams.disagreement(sam.node));
                }
            }
        }
        Ok(())
    }

    /// States the touched slots, for one RN-SAM.
    pub fn emit(&self, tables: &Tables, build: &SamBuild) {
        let (slots, format) = (build.non_hashed_slots(), build.non_hashed_format());
        for slot in (0..slots).filter(|&slot| self.touches(slot)) {
            let region = self.region(slot);
            let code = word::target_type.val(region.map_or(0, |it| it.target_type.0.into()));
            // A slot shares its other registers with its neighbours, but its range is its own.
            let own = Tables {
                fresh: tables.fresh || self.new_slots_are_fresh && region.is_some(),
                ..*tables
            };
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
        match self.touches(slot) {
            true => self.region(slot).as_ref().map_or(Lane::Unused, used),
            false => Lane::Kept,
        }
    }

    /// States the touched slots for every RN-SAM.
    pub fn emit_all(&self, sams: &Sams, sink: &dyn Sink) {
        sams.emit_each(self.chip, sink, &|tables, build| self.emit(tables, build));
    }

    /// Writes them, under `note`.
    pub fn write(&self, sams: &mut Sams, note: Note) -> Result<(), Error> {
        sams.change(self.chip, note, &|sams, sink| self.emit_all(sams, sink))
    }
}

impl Io {
    /// Its region for `slot`, moved up by `offset`.
    pub(super) fn region(&self, slot: u8, offset: u64) -> Region {
        Region {
            slot,
            range: self.range.moved_up(offset),
            target_type: TargetType::IO_HOME,
            node: self.target,
            target: Target::Node(self.target),
        }
    }

    pub(super) fn check_target(&self, mesh: Mesh, setting: Setting) -> Result<(), Error> {
        match leads_to(mesh, TargetType::IO_HOME, self.target) {
            true => Ok(()),
            false => Err(Error::NotAnIoHome { setting, id: self.target }),
        }
    }
}
