//! The table of non-hashed ranges, which I/O homes and gateways share.

use super::fit::{check_clear_of, check_disjoint, in_place};
use super::rnsam::{Sam, check_each, first_sam};
use crate::driver::error::Setting;
use crate::driver::old::{Checked, Plan, Ranges, Session, Tables};
use crate::hw::decode::{Encoded, Format};
use crate::hw::mesh::NodeId;
use crate::hw::range::AddressRange;
use crate::hw::regs::Revision;
use crate::hw::regs::rnsam::{
    cml_port_aggr_mode_ctrl_reg as aggregation, non_hash_mem_region_cfg2_reg as end,
    non_hash_mem_region_reg as word, non_hash_tgt_nodeid as targets,
};
use core::ops::Range;

/// No table has more slots, and no list of gateways is longer.
pub(super) const MOST_RANGES: u16 = word.len(Revision::R1);

/// Values of `target_type`.
pub(super) const IO_HOME: u8 = 1;
const GATEWAY: u8 = 2;
const PCIE_GATEWAY: u8 = 4;

/// What one slot holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub valid: bool,
    pub range: AddressRange,
    pub target: NodeId,
    target_type: u8,
    /// The aggregation group that takes the target's place.
    pub group: Option<u8>,
}

impl Entry {
    pub const EMPTY: Self = Self {
        valid: false,
        range: AddressRange::new(0, 0),
        target: NodeId(0),
        target_type: 0,
        group: None,
    };

    pub const fn io(range: AddressRange, target: NodeId) -> Self {
        Self { valid: true, range, target, target_type: IO_HOME, group: None }
    }

    pub const fn remote(range: AddressRange, gateway: NodeId, group: Option<u8>) -> Self {
        Self { valid: true, range, target: gateway, target_type: GATEWAY, group }
    }

    pub fn encode(&self, format: &Format) -> Encoded {
        format.encode(self.valid.then_some(&self.range))
    }

    pub const fn is_remote(&self) -> bool {
        matches!(self.target_type, GATEWAY | PCIE_GATEWAY)
    }
}

/// What a run of slots is to hold. Either all its entries are valid, or none is.
pub(crate) trait Entries {
    fn at(&self, slot: u16) -> Entry;
}

impl Entries for Entry {
    fn at(&self, _: u16) -> Entry {
        *self
    }
}

/// Whether the slots from `slot` on are known to be as reset left them.
fn unused_from(session: &Session, sam: &Sam, slot: u16) -> bool {
    sam.is_fresh() || session.memo.unused_from.is_some_and(|unused| slot >= unused)
}

pub(crate) fn read(session: &mut Session, sam: &Sam, slot: u16) -> Entry {
    if unused_from(session, sam, slot) {
        return Entry::EMPTY;
    }
    let found = session.read(sam.node, word.at(slot));
    if !found.is_set(word::valid) {
        return Entry::EMPTY;
    }
    let range =
        sam.read_range(session, &sam.build.non_hashed_format(), end.at(slot).offset(), found.get());
    let mode = session.read_lane(sam.tables(), aggregation, slot);
    Entry {
        valid: true,
        range,
        target: NodeId(session.read_lane(sam.tables(), targets, slot).read(targets::nodeid) as u16),
        target_type: found.read(word::target_type) as u8,
        group: mode.is_set(aggregation::pag_en).then(|| mode.read(aggregation::pag_grpid) as u8),
    }
}

/// Range `index` of one sort, as it will be: from `plan` if that names the sort, or else from `sam`.
#[inline(never)]
pub(super) fn range_after(
    session: &mut Session,
    plan: &Plan,
    sam: &Sam,
    remote: bool,
    index: u16,
) -> Option<AddressRange> {
    match if remote { plan.remote } else { plan.io } {
        Some(named) => named.get(index.into()),
        None if index >= sam.build.non_hashed_slots() => None,
        None => {
            let held = read(session, sam, index);
            (held.valid && held.is_remote() == remote).then_some(held.range)
        }
    }
}

/// The first slot from `start` on whose contents `wanted` accepts.
pub(crate) fn find(
    session: &mut Session,
    sam: &Sam,
    start: u16,
    wanted: impl Fn(&Entry) -> bool,
) -> Option<u16> {
    (start..sam.build.non_hashed_slots()).find(|&slot| wanted(&read(session, sam, slot)))
}

/// The first slot from `start` on that holds a remote range with the base of `range`.
pub(crate) fn find_remote(
    session: &mut Session,
    sam: &Sam,
    start: u16,
    range: &AddressRange,
) -> Option<u16> {
    find(session, sam, start, |held| held.is_remote() && held.range.base == range.base)
}

#[inline(always)]
pub(crate) fn write_one(session: &mut Session, sam: &Sam, slot: u16, entry: &Entry) {
    write(session, sam, slot..slot + 1, entry);
}

pub(crate) fn write(session: &mut Session, sam: &Sam, slots: Range<u16>, entries: &dyn Entries) {
    let tables = Tables::new(sam.node, unused_from(session, sam, slots.start));
    let (format, mut grouped) = (&sam.build.non_hashed_format(), false);
    // The first words say whether a slot was ever used: first to be filled, last to be emptied.
    let filling = entries.at(slots.start).valid;
    if filling {
        for slot in slots.clone() {
            put_word(session, tables, slot, &entries.at(slot), format);
        }
    }
    for slot in slots.clone() {
        let entry = &entries.at(slot);
        grouped |= entry.group.is_some();
        if format.has_ends() {
            session.put(tables, end.at(slot), in_place(end::end_addr, entry.encode(format).last));
        }
    }
    session.put_lanes(tables, targets, slots.clone(), |_, slot| {
        targets::nodeid.val(entries.at(slot).target.0.into())
    });
    if grouped || !tables.are_fresh() {
        session.put_lanes(tables, aggregation, slots.clone(), |_, slot| {
            let group = entries.at(slot).group;
            aggregation::pag_en.val(group.is_some().into())
                + aggregation::pag_grpid.val(group.unwrap_or(0).into())
        });
    }
    if !filling {
        for slot in slots {
            put_word(session, tables, slot, &entries.at(slot), format);
        }
    }
}

fn put_word(session: &mut Session, tables: Tables, slot: u16, entry: &Entry, format: &Format) {
    let Encoded { valid, base, size, .. } = entry.encode(format);
    let kind = word::valid.val(valid.into()) + word::target_type.val(entry.target_type.into());
    let extent = in_place(word::base_addr, base) + word::size.val(size.into());
    session.put(tables, word.at(slot), kind + extent);
}

/// Empties every slot from `start` on whose contents `stale` accepts, the lowest last.
pub(crate) fn sweep(session: &mut Session, sam: &Sam, start: u16, stale: impl Fn(&Entry) -> bool) {
    let built = session.memo.unused_from.unwrap_or(sam.extent(0, sam.build.non_hashed_slots()));
    let mut others_remain = false;
    for slot in (start..built).rev() {
        let entry = &read(session, sam, slot);
        if stale(entry) {
            vacate(session, sam, slot, others_remain);
        } else {
            others_remain |= entry.valid;
        }
    }
}

/// Empties one slot. While others are in use, slot 0 keeps enough to show that.
pub(super) fn vacate(session: &mut Session, sam: &Sam, slot: u16, others_remain: bool) {
    if session.verifying || slot == 0 && others_remain {
        session.set(sam.node, word.at(slot), word::valid.val(0));
    } else {
        write_one(session, sam, slot, &Entry::EMPTY);
    }
}

/// Replaces the I/O ranges with `count` new ones in the first slots, and keeps the remote ones.
pub(super) fn replace_io(session: &mut Session, sam: &Sam, count: u16, entries: &dyn Entries) {
    for slot in 0..count {
        let held = &read(session, sam, slot);
        // An interrupted call may have made the copy already.
        if held.is_remote()
            && !session.verifying
            && let Some(free) = find_remote(session, sam, count, &held.range)
                .or_else(|| find(session, sam, count, |it| !it.is_remote()))
        {
            write_one(session, sam, free, held);
        }
    }
    write(session, sam, 0..count, entries);
    sweep(session, sam, count, |entry| !entry.is_remote());
}

/// Refuses `named` ranges that do not fit beside those of the other sort: the plan's if it names
/// them too, and otherwise the ones in the table.
pub(crate) fn check(
    session: &mut Session,
    plan: &Plan,
    named: &dyn Ranges,
    setting: Setting,
) -> Checked {
    let count = check_beside_others(session, plan, named, setting)?;
    check_each(session, |session, sam| {
        sam.check_room(session, count)?;
        sam.build.non_hashed_format().check_all(session, named, sam.node.id(), setting)
    })
}

/// Refuses overlaps, and returns how many slots the two sorts take.
fn check_beside_others(
    session: &mut Session,
    plan: &Plan,
    named: &dyn Ranges,
    setting: Setting,
) -> Checked<u32> {
    let first = first_sam(session)?;
    let first = &Sam::open(session, first);
    let mut count = (0..named.len()).filter(|&index| named.get(index).is_some()).count() as u32;
    // Before the searches for overlap, whose time grows with the square of the count.
    first.check_room(session, count)?;
    check_disjoint(session, named, setting)?;
    for index in 0..MOST_RANGES {
        if let Some(other) = &range_after(session, plan, first, setting == Setting::Io, index) {
            count += 1;
            check_clear_of(session, other, named, named.len(), Setting::NonHashedRanges)?;
        }
    }
    Ok(count)
}
