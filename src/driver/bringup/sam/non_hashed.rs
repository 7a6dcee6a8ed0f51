//! The table of non-hashed ranges, which I/O homes and gateways share.
//!
//! Every RN-SAM has each range in the same slot. So a call reads the first RN-SAM's table, decides
//! what each slot is to hold, and writes the slots that it *touched* to all RN-SAMs.
//!
//! Where the first RN-SAM may not stand for the others, the call makes a *sweep*: it also touches
//! the slots that seem to be right already, and so corrects them in any RN-SAM that differs.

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
use crate::hw::rules::{Computed, MapEntry, MapFault, Ranges, RequesterMap};

const SLOTS: u16 = SamBuild::MOST_SLOTS;

/// What a slot is to hold. This only says where the region can be found, because 64 whole regions
/// would fill a small stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Empty,
    /// A region that the call does not name, and that is read from the first RN-SAM when it is
    /// needed. The part is `Parts::IO` or `Parts::REMOTE_RANGES`.
    Existing(Parts),
    /// The call's I/O range with this index.
    Io(u8),
    /// The call's remote range with this index.
    Remote(u8),
}

impl Content {
    /// The part of a bring-up that the content belongs to.
    pub fn part(self) -> Parts {
        match self {
            Self::Empty => Parts::NONE,
            Self::Existing(part) => part,
            Self::Io(_) => Parts::IO,
            Self::Remote(_) => Parts::REMOTE_RANGES,
        }
    }

    /// The setting by which an error names it.
    fn setting(self) -> Setting {
        if self.part() == Parts::REMOTE_RANGES { Setting::Gateway } else { Setting::Io }
    }
}

/// The ranges behind the gateways. This is a trait so that a map without links needs none of their
/// code.
pub trait RemoteRanges {
    /// How many ranges there are.
    fn count(&self) -> u8;
    /// The region for the range with this `index`, as it would be in `slot`.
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

/// The table as it will be after this call.
pub struct NonHashed<'c, 'm> {
    pub chip: &'c Chip<'m>,
    pub named: NamedRanges<'c>,
    /// The RN-SAM from which existing regions are read.
    first: Sam,
    contents: [Content; SLOTS as usize],
    /// The slots that this call writes.
    touched: Bits<2>,
    /// The call makes a sweep.
    swept: bool,
    /// The slots that this call fills are as reset left them in every RN-SAM, and need no reading.
    pub new_slots_are_fresh: bool,
    /// How many slots the touched ranges need an RN-SAM to have. It counts on past the end of the
    /// table, so that a refusal can give the number.
    slots_needed: u32,
}

impl<'c, 'm> NonHashed<'c, 'm> {
    /// An empty table.
    pub fn new(chip: &'c Chip<'m>, sams: &Sams, named: NamedRanges<'c>) -> Self {
        let (first, contents) = (sams.first, [Content::Empty; SLOTS as usize]);
        let (touched, swept, new_slots_are_fresh) = (Bits::EMPTY, false, false);
        Self { chip, named, first, contents, touched, swept, new_slots_are_fresh, slots_needed: 0 }
    }

    /// Resets the table to what the first RN-SAM holds, with no slot touched.
    pub fn observe(&mut self, sams: &Sams) {
        let built = if sams.are_fresh() { 0 } else { self.first.build.non_hashed_slots() };
        for slot in 0..SLOTS {
            let part = if slot < built { self.first.part_in(self.chip, slot) } else { None };
            self.set(slot, part.map_or(Content::Empty, |part| self.identify(slot, part)));
        }
        (self.touched, self.slots_needed) = (Bits::EMPTY, 0);
        // A slot that was being filled or emptied when a call was cut off counts as empty.
        if let Stage::Cut(Note::Slot { slot, resized: false }) = sams.stage {
            self.set(slot.into(), Content::Empty);
        }
    }

    /// The content of a slot in which the first RN-SAM has a region of this `part`: the named range
    /// that equals the region, or else `Existing`.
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

    /// The region that `slot` will hold.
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

    /// The addresses of that region. For an existing region this takes fewer reads than
    /// [`Self::region`].
    pub fn range(&self, slot: u16) -> Option<AddressRange> {
        match self.content(slot) {
            Content::Existing(_) => self.first.non_hashed_ranges(self.chip).get(slot.into()),
            _ => self.region(slot).map(|region| region.range),
        }
    }

    /// Gives a slot new content, and marks it as touched. A slot past the end is only counted, for
    /// [`Self::check_room`] to refuse.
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

    /// The first empty slot, after skipping `skipped` empty ones. If there is none, this returns
    /// the slot just past the end.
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

    /// Checks a map made of this table, the `gic` region and the `hashed` ranges, and fails with
    /// its first fault.
    ///
    /// Only the entries that overlap the `changed` addresses are checked, which spares most reads.
    /// `window` must stay within reach; an empty one turns that rule off.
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

    /// An RN-SAM that holds another range than the first RN-SAM does, in a slot that this call
    /// touches. Only other software, or a call that was cut off, can cause that.
    pub fn find_differing_sam(&self) -> Option<Node> {
        (0..SLOTS).filter(|&slot| self.touches(slot)).find_map(|slot| {
            let held = |sam| {
                Some(self.chip.read(sam, word.at(slot)))
                    .filter(|it| it.is_set(word::valid))
                    // The size is not compared, because an RN-SAM in range format has none.
                    .map(|it| (it.read(word::base_addr), it.read(word::target_type)))
            };
            let usual = held(self.first.node);
            self.chip.sams().skip(1).find(|&sam| held(sam) != usual)
        })
    }

    /// Decides whether the call makes a sweep. If so, it touches every slot that is empty or
    /// belongs to the `named` parts.
    ///
    /// A call that names the I/O ranges always sweeps. One that names only remote ranges sweeps if
    /// those were left half written, or if the RN-SAMs differ.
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

    /// Refuses a sweep if some RN-SAM has its ranges in other slots than the first. The sweep would
    /// then overwrite a range that is not `named`, or miss one that is.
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

    /// Emits the touched slots for one RN-SAM.
    pub fn emit(&self, tables: &Tables, build: &SamBuild) {
        let (slots, format) = (build.non_hashed_slots(), build.non_hashed_format());
        for slot in (0..slots).filter(|&slot| self.touches(slot)) {
            let region = self.region(slot);
            let code = word::target_type.val(region.map_or(0, |it| it.target_type.0.into()));
            // A slot's range has registers of its own, which can be fresh when the shared ones are
            // not.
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

    /// The entry for `slot` in a packed table. `used` makes the entry for a region.
    fn lane(&self, slot: u16, used: fn(&Region) -> Lane) -> Lane {
        match self.touches(slot) {
            true => self.region(slot).as_ref().map_or(Lane::Unused, used),
            false => Lane::Kept,
        }
    }

    /// Emits the touched slots for every RN-SAM.
    pub fn emit_all(&self, sams: &Sams, sink: &dyn Sink) {
        sams.emit_each(self.chip, sink, &|tables, build| self.emit(tables, build));
    }

    /// Writes the touched slots while the RN-SAMs are stalled. `note` describes the change.
    pub fn write(&self, sams: &mut Sams, note: Note) -> Result<(), Error> {
        sams.change(self.chip, note, &|sams, sink| self.emit_all(sams, sink))
    }
}

impl Io {
    /// The region that holds this range in `slot`, moved up by `offset`.
    pub(super) fn region(&self, slot: u8, offset: u64) -> Region {
        Region {
            slot,
            range: self.range.moved_up(offset),
            target_type: TargetType::IO_HOME,
            node: self.target,
            target: Target::Node(self.target),
        }
    }
}
