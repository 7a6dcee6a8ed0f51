//! The table of non-hashed ranges, which I/O homes and gateways share.

use super::format::{Encoded, check_clear_of, check_disjoint, in_place};
use super::rnsam::{Sam, check_each};
use crate::driver::{Plan, Ranges, Session, Tables, check_range};
use crate::error::{Error, Setting};
use crate::regs::rnsam::{
    cml_port_aggr_mode_ctrl_reg as aggregation, non_hash_mem_region_cfg2_reg as end,
    non_hash_mem_region_reg as word, non_hash_tgt_nodeid as targets,
};
use crate::{AddressRange, NodeId};
use core::ops::Range;

/// Values of `target_type`.
pub(super) const IO_HOME: u8 = 1;
const GATEWAY: u8 = 2;
const PCIE_GATEWAY: u8 = 4;

/// What one slot holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub range: AddressRange,
    pub target: NodeId,
    target_type: u8,
    /// The aggregation group that takes the target's place.
    pub group: Option<u8>,
}

impl Entry {
    pub const fn io(range: AddressRange, target: NodeId) -> Self {
        Self { range, target, target_type: IO_HOME, group: None }
    }

    pub const fn remote(range: AddressRange, gateway: NodeId, group: Option<u8>) -> Self {
        Self { range, target: gateway, target_type: GATEWAY, group }
    }

    pub const fn is_remote(&self) -> bool {
        matches!(self.target_type, GATEWAY | PCIE_GATEWAY)
    }
}

pub(crate) fn read(session: &mut Session, sam: &Sam, slot: u16) -> Option<Entry> {
    if sam.is_fresh() || session.memo.unused_from.is_some_and(|unused| slot >= unused) {
        return None;
    }
    let (node, format) = (sam.node, sam.non_hashed_format());
    let found =
        Some(session.read(node, word.at(slot))).filter(|found| found.is_set(word::valid))?;
    let last = if format.has_ends() {
        session.read(node, end.at(slot)).read(end::end_addr) << end::end_addr.shift
    } else {
        0
    };
    let base = found.read(word::base_addr) << word::base_addr.shift;
    let mode = session.read_lane(node, aggregation, slot);
    Some(Entry {
        range: format.decode(Encoded { base, size: found.read(word::size) as u8, last }),
        target: NodeId(session.read_lane(node, targets, slot).read(targets::nodeid) as u16),
        target_type: found.read(word::target_type) as u8,
        group: mode.is_set(aggregation::pag_en).then(|| mode.read(aggregation::pag_grpid) as u8),
    })
}

/// The first slot from `start` on whose contents `wanted` accepts.
pub(crate) fn find(
    session: &mut Session,
    sam: &Sam,
    start: u16,
    wanted: &dyn Fn(Option<Entry>) -> bool,
) -> Option<u16> {
    (start..sam.non_hashed_slots()).find(|&slot| wanted(read(session, sam, slot)))
}

/// Gives each of `slots` what `entry` returns for it.
pub(crate) fn write(
    session: &mut Session,
    sam: &Sam,
    slots: Range<u16>,
    entry: &dyn Fn(u16) -> Option<Entry>,
) {
    let unused = session.memo.unused_from.is_some_and(|unused| slots.start >= unused);
    let (tables, format) =
        (Tables { node: sam.node, fresh: sam.is_fresh() || unused }, sam.non_hashed_format());
    let put_word = |session: &mut Session, slot| {
        let Encoded { base, size, .. } = format.encode(entry(slot).map(|entry| entry.range));
        let (valid, target_type) =
            entry(slot).map_or((0, 0), |entry| (1, entry.target_type.into()));
        let kind = word::valid.val(valid) + word::target_type.val(target_type);
        session.put(
            tables,
            word.at(slot),
            kind + in_place(word::base_addr, base) + word::size.val(size.into()),
        );
    };
    // The first words say whether a slot was ever used: first to be filled, last to be emptied.
    slots.clone().filter(|&slot| entry(slot).is_some()).for_each(|slot| put_word(session, slot));
    for slot in slots.clone().filter(|_| format.has_ends()) {
        session.put(
            tables,
            end.at(slot),
            in_place(end::end_addr, format.encode(entry(slot).map(|it| it.range)).last),
        );
    }
    session.put_lanes(tables, targets, slots.clone(), |_, slot| {
        targets::nodeid.val(entry(slot).map_or(0, |it| it.target.0.into()))
    });
    if !tables.fresh
        || slots.clone().any(|slot| entry(slot).is_some_and(|entry| entry.group.is_some()))
    {
        session.put_lanes(tables, aggregation, slots.clone(), |_, slot| {
            let group = entry(slot).and_then(|entry| entry.group);
            aggregation::pag_en.val(group.is_some().into())
                + aggregation::pag_grpid.val(group.unwrap_or(0).into())
        });
    }
    slots.filter(|&slot| entry(slot).is_none()).for_each(|slot| put_word(session, slot));
}

/// Empties every slot from `start` on whose contents `stale` accepts, the lowest last.
pub(crate) fn sweep(
    session: &mut Session,
    sam: &Sam,
    start: u16,
    stale: &dyn Fn(Option<Entry>) -> bool,
) {
    let built = session.memo.unused_from.unwrap_or(sam.extent(0, sam.non_hashed_slots()));
    let mut others_remain = false;
    for slot in (start..built).rev() {
        let entry = read(session, sam, slot);
        if !stale(entry) {
            others_remain |= entry.is_some();
        } else {
            vacate(session, sam, slot, others_remain);
        }
    }
}

/// Empties one slot. While others are in use, slot 0 keeps enough to show that.
pub(super) fn vacate(session: &mut Session, sam: &Sam, slot: u16, others_remain: bool) {
    if session.verifying || slot == 0 && others_remain {
        session.set(sam.node, word.at(slot), word::valid.val(0));
    } else {
        write(session, sam, slot..slot + 1, &|_| None);
    }
}

/// Replaces the I/O ranges with `count` new ones in the first slots, and keeps the remote ones.
pub(super) fn replace_io(
    session: &mut Session,
    sam: &Sam,
    count: u16,
    entry: &dyn Fn(u16) -> Option<Entry>,
) {
    for slot in 0..count {
        let Some(remote) =
            read(session, sam, slot).filter(|entry| entry.is_remote() && !session.verifying)
        else {
            continue;
        };
        // An interrupted call may have made the copy already.
        let copy = find(session, sam, count, &|it| {
            it.is_some_and(|it| it.is_remote() && it.range.base == remote.range.base)
        });
        if let Some(free) =
            copy.or_else(|| find(session, sam, count, &|it| it.is_none_or(|it| !it.is_remote())))
        {
            write(session, sam, free..free + 1, &|_| Some(remote));
        }
    }
    write(session, sam, 0..count, entry);
    sweep(session, sam, count, &|entry| entry.is_none_or(|entry| !entry.is_remote()));
}

/// Refuses `named` ranges that do not fit beside those of the other sort: the plan's if it names
/// them too, and otherwise the ones in the table.
pub(crate) fn check(
    session: &mut Session,
    plan: &Plan,
    named: &dyn Ranges,
    setting: Setting,
) -> Result<(), Error> {
    let naming_io = setting == Setting::Io;
    let others = if naming_io { plan.remote } else { plan.io };
    let present = |ranges: &dyn Ranges| ranges.iter().count() as u32;
    let first = Sam::first(session)?;
    let mut count = present(named) + others.map_or(0, present);
    // Before the searches for overlap, whose time grows with the square of the count.
    check_range(first.node, Setting::NonHashedRanges, count, 0, first.non_hashed_slots().into())?;
    check_disjoint(setting, named)?;
    let clear = |range| check_clear_of(Setting::NonHashedRanges, range, named, named.len());
    if let Some(others) = others {
        others.iter().try_for_each(clear)?;
    } else {
        for slot in 0..first.non_hashed_slots() {
            if let Some(kept) =
                read(session, &first, slot).filter(|entry| entry.is_remote() == naming_io)
            {
                clear(kept.range)?;
                count += 1;
            }
        }
    }
    check_each(session, &mut |session, sam| {
        check_range(sam.node, Setting::NonHashedRanges, count, 0, sam.non_hashed_slots().into())?;
        named
            .iter()
            .try_for_each(|range| sam.non_hashed_format().check(session, sam.node, setting, range))
    })
}
