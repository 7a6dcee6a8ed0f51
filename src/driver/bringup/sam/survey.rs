//! Observing the RN-SAMs: how they were built, whether they are in use, and what an earlier call
//! left unfinished.

use super::note::{NO_NOTE, NOTE, Note, Parts};
use crate::driver::engine::{Address, Change, Chip, Sink, Tables};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{Flow, Region, RnSam, SamBuild, TargetType};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::FieldValue;
use crate::hw::regs::rnsam::{
    non_hash_mem_region_reg, rnsam_region_cmp_addr_mask_reg as compare_mask, rnsam_status,
    sys_cache_grp_region,
};
use crate::hw::rules::{Computed, Ranges};

/// One RN-SAM, with its build parameters.
#[derive(Clone, Copy)]
pub struct Sam {
    pub node: Node,
    pub build: SamBuild,
}

impl Sam {
    pub fn observe(chip: &Chip, node: Node) -> Self {
        Self { node, build: SamBuild::read(&chip.reader(node)) }
    }

    /// Calls `look` with a decoder of this RN-SAM's registers.
    pub fn decode<T>(&self, chip: &Chip, look: impl FnOnce(&RnSam) -> T) -> T {
        look(&RnSam::built_as(self.build, &chip.reader(self.node)))
    }

    /// The region in a non-hashed slot, if that is valid.
    pub fn region(&self, chip: &Chip, slot: u16) -> Option<Region> {
        self.decode(chip, |sam| sam.region(slot))
    }

    /// The part that the range in a non-hashed slot belongs to, if the slot holds one.
    pub fn part_in(&self, chip: &Chip, slot: u16) -> Option<Parts> {
        let word = chip.read(self.node, non_hash_mem_region_reg.at(slot));
        let is_remote =
            TargetType(word.read(non_hash_mem_region_reg::target_type) as u8).is_remote();
        let part = if is_remote { Parts::REMOTE_RANGES } else { Parts::IO };
        word.is_set(non_hash_mem_region_reg::valid).then_some(part)
    }

    /// Its non-hashed ranges by slot. Each is read when it is asked for.
    pub fn non_hashed_ranges(&self, chip: &Chip) -> impl Ranges {
        Computed(self.build.non_hashed_slots().into(), move |slot| {
            self.decode(chip, |sam| sam.non_hashed_slot(slot as u16).range())
        })
    }

    /// Its region for the interrupt controller, if that is valid.
    pub fn gic(&self, chip: &Chip) -> Option<Region> {
        self.decode(chip, |sam| sam.gic())
    }

    fn hashed_range(&self, chip: &Chip, index: usize) -> Option<AddressRange> {
        self.decode(chip, |sam| sam.hashed_slot(index as u16).range())
    }

    /// Its hashed ranges, up to the last that is valid. Entry `2 * n` is the range of group `n`,
    /// and entry `2 * n + 1` is its secondary range.
    pub fn hashed_ranges(&self, chip: &Chip) -> impl Ranges + Copy {
        self.first_hashed_ranges(chip, self.hashed_slots_in_use(chip))
    }

    /// How many entries [`Self::hashed_ranges`] has.
    fn hashed_slots_in_use(&self, chip: &Chip) -> usize {
        let built = 2 * usize::from(self.build.groups());
        (0..built).rfind(|&index| self.hashed_range(chip, index).is_some()).map_or(0, |it| it + 1)
    }

    fn first_hashed_ranges(&self, chip: &Chip, len: usize) -> impl Ranges + Copy {
        Computed(len, move |index| self.hashed_range(chip, index))
    }

    /// The parts of a bring-up for which this RN-SAM has a valid range.
    fn non_empty_parts(&self, chip: &Chip) -> Parts {
        let parts = Parts::NONE
            .with_if(self.hashed_slots_in_use(chip) != 0, Parts::DRAM)
            .with_if(self.gic(chip).is_some(), Parts::GIC);
        let slots = 0..self.build.non_hashed_slots();
        slots.filter_map(|slot| self.part_in(chip, slot)).fold(parts, Parts::with)
    }
}

/// Whether this RN-SAM is *live*: it is not stalled, and requests follow its map.
pub fn is_live(chip: &Chip, sam: Node) -> bool {
    Flow::of(chip.read(sam, rnsam_status)) == Flow::Mapped
}

/// The fields of the status that stall an RN-SAM, or release it.
pub fn flow_fields(stalled: bool) -> FieldValue<rnsam_status::Register> {
    rnsam_status::use_default_node.val(stalled.into())
        + rnsam_status::nstall_req.val((!stalled).into())
}

/// The state of the RN-SAMs, taken together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// All are as reset left them.
    Fresh,
    /// All are live.
    Live,
    /// A call was cut off while it was stalling or releasing them. Some are stalled, but every
    /// table is whole.
    Paused,
    /// A call was cut off while it was changing tables, and all are stalled.
    Cut(Note),
    /// Other software left some stalled, and no note says how far it had come.
    Unknown,
}

/// The facts about all RN-SAMs that have power.
#[derive(Clone)]
pub struct Sams {
    /// The RN-SAM that holds the note. When a call needs to know what the maps hold, it reads this
    /// one.
    pub first: Sam,
    /// The RN-SAM that is written last. It may be an external one.
    pub last: Node,
    /// Some RN-SAM that is live, if any is.
    pub live: Option<Node>,
    pub stage: Stage,
    /// Requesters have been using the maps, even if they are stalled now.
    pub used: bool,
    /// The parts that may be half written.
    pub unfinished: Parts,
    /// All have the build parameters of the first.
    alike: bool,
    /// The size of the smallest member table.
    pub(super) fewest_member_slots: u16,
    /// The size of the smallest table of non-hashed ranges.
    pub(super) fewest_non_hashed_slots: u16,
    /// The value of the status register, if all have the same apart from the bits that stall them.
    pub common_status: Option<u64>,
    /// Other software has cleared some of the bits of the compare mask that would hold the note.
    mask_blocks_note: bool,
}

impl Sams {
    /// Reads the build and the status of every RN-SAM that has power, and the note if there is one.
    pub fn survey(chip: &Chip) -> Result<Self, Error> {
        let (node, setting) = (chip.mesh.root().id(), Setting::AddressMap);
        let first = chip.sams().next().ok_or(Error::NotBuilt { node, setting })?;
        let first = Sam::observe(chip, first);
        let (mut last, mut live, mut alike, mut fresh) = (first.node, None, true, true);
        let (mut first_stalled, mut others_stalled) = (false, false);
        let (mut fewest_member_slots, mut fewest_non_hashed_slots) = (u16::MAX, u16::MAX);
        let mut common_status = None;
        for sam in chip.sams() {
            let own = if sam == first.node { first.build } else { Sam::observe(chip, sam).build };
            alike &= own == first.build;
            fewest_member_slots = fewest_member_slots.min(own.member_slots());
            fewest_non_hashed_slots = fewest_non_hashed_slots.min(own.non_hashed_slots());
            let status = chip.read(sam, rnsam_status);
            let rest = Some(flow_fields(true).modify(status.get()));
            common_status = rest.filter(|_| sam == first.node || rest == common_status);
            fresh = fresh && !status.is_set(rnsam_status::nstall_req) && is_blank(chip, sam);
            match Flow::of(status) {
                Flow::Mapped => live = live.or(Some(sam)),
                _ if sam == first.node => first_stalled = true,
                _ => others_stalled = true,
            }
            last = sam;
        }
        // A call that is cut off just before it releases the only RN-SAM leaves no note, and no
        // live RN-SAM either. Only a look at all its tables tells that from reset.
        fresh = fresh && (first.node != last || first.non_empty_parts(chip) == Parts::NONE);
        let bits = chip.read(first.node, compare_mask).read(NOTE);
        let note = Note::decode(bits).filter(|_| first_stalled);
        let stage = match note {
            Some(note) if live.is_none() => Stage::Cut(note),
            Some(_) => Stage::Paused,
            None if fresh => Stage::Fresh,
            None if others_stalled => Stage::Unknown,
            None if first_stalled => Stage::Paused,
            None => Stage::Live,
        };
        let used = match stage {
            Stage::Fresh | Stage::Cut(Note::Tables { unused: true, .. }) => false,
            Stage::Unknown => live.is_some(),
            _ => true,
        };
        let mask_blocks_note = bits != NO_NOTE && note.is_none();
        let unfinished = if let Stage::Cut(note) = stage { note.parts() } else { Parts::NONE };
        let mut sams = Self {
            first,
            last,
            live,
            stage,
            used,
            unfinished,
            alike,
            fewest_member_slots,
            fewest_non_hashed_slots,
            common_status,
            mask_blocks_note,
        };
        if stage == Stage::Unknown {
            sams.unfinished =
                sams.each(chip).fold(unfinished, |all, it| all.with(it.non_empty_parts(chip)));
        }
        Ok(sams)
    }

    /// Treats the `named` parts as half written, so that every register of them is emitted and none
    /// is taken to be fresh.
    pub fn assume_unfinished(&mut self, named: Parts) {
        (self.stage, self.unfinished) = (Stage::Unknown, named);
    }

    pub fn are_fresh(&self) -> bool {
        self.stage == Stage::Fresh
    }

    /// Whether an earlier call left RN-SAMs stalled. Even a call that changes nothing must then
    /// release them.
    pub fn are_left_stalled(&self) -> bool {
        !matches!(self.stage, Stage::Fresh | Stage::Live)
    }

    /// Fails unless the `named` parts include all that are half written, since a call that rewrites
    /// them will release the RN-SAMs. It also fails if the compare mask has no room for a note.
    pub fn require_unfinished_within(&self, named: Parts) -> Result<(), Error> {
        let node = self.first.node.id();
        match self.unfinished.first_not_in(named) {
            Some(setting) => Err(Error::HalfProgrammed { node, setting }),
            None if self.mask_blocks_note => Err(Error::MaskedAddressBits { node }),
            None => Ok(()),
        }
    }

    /// The last RN-SAM inside the mesh. RN-SAMs are written in order, so after a cut either this
    /// one or the first is whole. An external one will not do, as it may be a copy of the
    /// half-written one.
    pub fn last_internal(&self, chip: &Chip) -> Node {
        chip.mesh.all(NodeKind::RnSam).last().unwrap_or(self.last)
    }

    /// The error for an RN-SAM whose non-hashed ranges are not where the first has them.
    pub fn disagreement(&self, other: Node) -> Error {
        let (first, other) = (self.first.node.id(), other.id());
        Error::NodesDisagree { setting: Setting::NonHashedRanges, first, other }
    }

    /// Every RN-SAM that has power. Their builds are read again only if they differ.
    pub fn each(&self, chip: &Chip) -> impl Iterator<Item = Sam> {
        chip.sams().map(move |node| match self.alike {
            true => Sam { node, ..self.first },
            false => Sam::observe(chip, node),
        })
    }

    /// Calls `check` for each RN-SAM until it fails, or only for the first if all were built alike.
    pub fn check_builds(
        &self,
        chip: &Chip,
        check: &mut dyn FnMut(&Sam) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for sam in self.each(chip).take(if self.alike { 1 } else { usize::MAX }) {
            check(&sam)?;
        }
        Ok(())
    }

    /// The hashed ranges of the first RN-SAM, as [`Sam::hashed_ranges`] gives them. A fresh one is
    /// not read.
    pub fn hashed_ranges(&self, chip: &Chip) -> impl Ranges + Copy {
        let len = if self.are_fresh() { 0 } else { self.first.hashed_slots_in_use(chip) };
        self.first.first_hashed_ranges(chip, len)
    }

    /// Calls `emit` with the tables and the build of each RN-SAM.
    pub fn emit_each(&self, chip: &Chip, sink: &dyn Sink, emit: &dyn Fn(&Tables, &SamBuild)) {
        for Sam { node, build } in self.each(chip) {
            let tables = Tables { sink, node, revision: chip.revision(), fresh: self.are_fresh() };
            emit(&tables, &build);
        }
    }
}

/// The first non-hashed and the first hashed entry of an RN-SAM, with their reset values. Other
/// firmware, too, fills each table from its first entry, so these two show whether a map was begun.
pub fn blank_entries(chip: &Chip, sam: Node) -> [Change; 2] {
    let (non_hashed, hashed) = (non_hash_mem_region_reg.at(0), sys_cache_grp_region.at(0));
    let (mask, revision) = (u64::MAX, chip.revision());
    [
        (Address::of(sam, non_hashed), non_hashed.reset_value(revision)),
        (Address::of(sam, hashed), hashed.reset_value(revision)),
    ]
    .map(|(register, value)| Change { register, mask, value })
}

fn is_blank(chip: &Chip, sam: Node) -> bool {
    blank_entries(chip, sam).iter().all(|entry| chip.load(entry.register) == entry.value)
}

/// Fails if a call that was cut off has left the RN-SAMs stalled. Calls that change no table use
/// this in place of a survey, because it usually takes one read.
pub fn require_finished(chip: &Chip) -> Result<(), Error> {
    let Some(first) = chip.sams().next() else {
        return Ok(());
    };
    if is_live(chip, first) {
        return Ok(());
    }
    let setting = match Note::decode(chip.read(first, compare_mask).read(NOTE)) {
        Some(note) => note.parts().first_not_in(Parts::NONE),
        None => {
            // Without a note, the first RN-SAM is either fresh, or the only one left to be
            // released.
            let was_used = |&last: &Node| match last == first {
                true => Sam::observe(chip, first).non_empty_parts(chip) != Parts::NONE,
                false => is_live(chip, last),
            };
            chip.sams().last().filter(was_used).map(|_| Setting::AddressMap)
        }
    };
    setting.map_or(Ok(()), |setting| Err(Error::HalfProgrammed { node: first.id(), setting }))
}
