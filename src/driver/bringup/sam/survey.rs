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

/// One RN-SAM.
#[derive(Clone, Copy)]
pub struct Sam {
    pub node: Node,
    pub build: SamBuild,
}

impl Sam {
    pub fn observe(chip: &Chip, node: Node) -> Self {
        Self { node, build: SamBuild::read(&chip.reader(node)) }
    }

    /// What `look` finds in its registers.
    pub fn decode<T>(&self, chip: &Chip, look: impl FnOnce(&RnSam) -> T) -> T {
        look(&RnSam::built_as(self.build, &chip.reader(self.node)))
    }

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

    pub fn non_hashed_ranges(&self, chip: &Chip) -> impl Ranges {
        Computed(self.build.non_hashed_slots().into(), move |slot| {
            self.decode(chip, |sam| sam.non_hashed_slot(slot as u16).range())
        })
    }

    pub fn gic(&self, chip: &Chip) -> Option<Region> {
        self.decode(chip, |sam| sam.gic())
    }

    fn hashed_range(&self, chip: &Chip, index: usize) -> Option<AddressRange> {
        self.decode(chip, |sam| sam.hashed_slot(index as u16).range())
    }

    /// Its hashed ranges, up to the last that is valid: each group's first, and then its second.
    pub fn hashed_ranges(&self, chip: &Chip) -> impl Ranges + Copy {
        self.first_hashed_ranges(chip, self.hashed_slots_in_use(chip))
    }

    fn hashed_slots_in_use(&self, chip: &Chip) -> usize {
        let built = 2 * usize::from(self.build.groups());
        (0..built).rfind(|&index| self.hashed_range(chip, index).is_some()).map_or(0, |it| it + 1)
    }

    fn first_hashed_ranges(&self, chip: &Chip, len: usize) -> impl Ranges + Copy {
        Computed(len, move |index| self.hashed_range(chip, index))
    }

    /// The parts of a bring-up of which it holds something.
    fn non_empty_parts(&self, chip: &Chip) -> Parts {
        let parts = Parts::NONE
            .with_if(self.hashed_slots_in_use(chip) != 0, Parts::DRAM)
            .with_if(self.gic(chip).is_some(), Parts::GIC);
        let slots = 0..self.build.non_hashed_slots();
        slots.filter_map(|slot| self.part_in(chip, slot)).fold(parts, Parts::with)
    }
}

/// Whether requests follow the map of this RN-SAM.
pub fn is_live(chip: &Chip, sam: Node) -> bool {
    Flow::of(chip.read(sam, rnsam_status)) == Flow::Mapped
}

/// The fields of the status that stall an RN-SAM, or release it.
pub fn flow_fields(stalled: bool) -> FieldValue<rnsam_status::Register> {
    rnsam_status::use_default_node.val(stalled.into())
        + rnsam_status::nstall_req.val((!stalled).into())
}

/// How far the RN-SAMs have come, taken together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// All are as reset left them.
    Fresh,
    /// All are in use.
    Live,
    /// A call was cut off before its first change or after its last, so some are still stalled.
    Paused,
    /// A call was cut off while it was changing tables, and all are stalled.
    Cut(Note),
    /// Other software left some stalled, and nothing says how far it had come.
    Unknown,
}

/// The facts about all RN-SAMs that have power.
#[derive(Clone)]
pub struct Sams {
    /// The one that holds the note. Its tables stand for all, where they must be looked up.
    pub first: Sam,
    pub last: Node,
    /// Any one that is in use.
    pub live: Option<Node>,
    pub stage: Stage,
    /// Requesters have been using the maps.
    pub used: bool,
    /// The parts that may be half written.
    pub unfinished: Parts,
    /// Every one was built as the first.
    alike: bool,
    /// The size of the smallest member table.
    pub(super) fewest_member_slots: u16,
    /// The size of the smallest table of non-hashed ranges.
    pub(super) fewest_non_hashed_slots: u16,
    /// What the status of every one holds beside its flow, if they agree on that.
    pub common_status: Option<u64>,
    /// The first's compare mask ignores some of the address bits that would hold the note.
    mask_blocks_note: bool,
}

impl Sams {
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
        // A lone RN-SAM can be stalled with no note and no live neighbour, so all of it must tell.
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

    /// Takes nothing for granted in the `named` parts, so that every register of them is compared.
    pub fn assume_unfinished(&mut self, named: Parts) {
        (self.stage, self.unfinished) = (Stage::Unknown, named);
    }

    pub fn are_fresh(&self) -> bool {
        self.stage == Stage::Fresh
    }

    /// Whether some are stalled that should not be, so that even a call with nothing to change
    /// has work to do.
    pub fn are_left_stalled(&self) -> bool {
        !matches!(self.stage, Stage::Fresh | Stage::Live)
    }

    /// Refuses a call that will release the RN-SAMs, but rewrites only the `named` parts.
    pub fn require_unfinished_within(&self, named: Parts) -> Result<(), Error> {
        let node = self.first.node.id();
        match self.unfinished.first_not_in(named) {
            Some(setting) => Err(Error::HalfProgrammed { node, setting }),
            None if self.mask_blocks_note => Err(Error::MaskedAddressBits { node }),
            None => Ok(()),
        }
    }

    /// The last RN-SAM inside the mesh. They are written in order, so after a cut it or the first
    /// is whole. An external one may hold a copy of the torn one.
    pub fn last_internal(&self, chip: &Chip) -> Node {
        chip.mesh.all(NodeKind::RnSam).last().unwrap_or(self.last)
    }

    /// The error for an RN-SAM whose non-hashed ranges are not where the first has them.
    pub fn disagreement(&self, other: Node) -> Error {
        let (first, other) = (self.first.node.id(), other.id());
        Error::NodesDisagree { setting: Setting::NonHashedRanges, first, other }
    }

    pub fn each(&self, chip: &Chip) -> impl Iterator<Item = Sam> {
        chip.sams().map(move |node| match self.alike {
            true => Sam { node, ..self.first },
            false => Sam::observe(chip, node),
        })
    }

    /// Fails with the first build of RN-SAM that `check` refuses.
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

    /// The first's hashed ranges, as [`Sam::hashed_ranges`] has them.
    pub fn hashed_ranges(&self, chip: &Chip) -> impl Ranges + Copy {
        let len = if self.are_fresh() { 0 } else { self.first.hashed_slots_in_use(chip) };
        self.first.first_hashed_ranges(chip, len)
    }

    /// Passes the tables of each to `emit`.
    pub fn emit_each(&self, chip: &Chip, sink: &dyn Sink, emit: &dyn Fn(&Tables, &SamBuild)) {
        for Sam { node, build } in self.each(chip) {
            let tables = Tables { sink, node, revision: chip.revision(), fresh: self.are_fresh() };
            emit(&tables, &build);
        }
    }
}

/// What the registers of an RN-SAM hold if no table has been begun. Other firmware, too, fills
/// each from its first entry.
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

/// Refuses a call that changes no table, while an earlier one is holding the RN-SAMs stalled.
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
            let was_used = |&last: &Node| match last == first {
                true => Sam::observe(chip, first).non_empty_parts(chip) != Parts::NONE,
                false => is_live(chip, last),
            };
            chip.sams().last().filter(was_used).map(|_| Setting::AddressMap)
        }
    };
    setting.map_or(Ok(()), |setting| Err(Error::HalfProgrammed { node: first.id(), setting }))
}
