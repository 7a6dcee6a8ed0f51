//! Refusing to release tables that an earlier call left half written.
//!
//! Maps are changed one after another and released together. So a call that was cut off while
//! writing a table leaves a stalled map in which that table is unlike the others'.

use super::copy::{GIC, HASHED, PORT_GROUPS, PREFETCH, Table, copy};
use super::non_hashed::{self, Entry};
use super::rnsam::{Sam, check_each, next_stored, survey};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Plan, SamState, Session};
use crate::hw::decode::SamBuild;

/// For a call that will release the maps, and writes only what `plan` names and non-hashed `slot`.
#[inline(never)]
pub(crate) fn check(session: &mut Session, plan: &Plan, slot: Option<u16>) -> Checked {
    survey(session);
    let mut judged = None;
    // There are no more builds than nodes, whatever the registers say.
    for _ in session.mesh.nodes() {
        let Some(stalled) = &stalled_after(session, judged) else { break };
        check_each(session, |session, sam| match difference(session, plan, slot, stalled, sam) {
            None => Ok(()),
            Some(setting) => session.refuse(Error::HalfProgrammed { node: sam.node.id(), setting }),
        })?;
        judged = Some(stalled.build);
    }
    Ok(())
}

/// The first map that was left stalled, of the next build after `judged` that has one.
pub(super) fn stalled_after(session: &mut Session, judged: Option<SamBuild>) -> Option<Sam> {
    let (mut cursor, mut found) = (0, None::<Sam>);
    while let Some(node) = next_stored(session, &mut cursor) {
        let sam = Sam::open(session, node);
        if sam.state == SamState::Interrupted
            && judged < Some(sam.build)
            && found.is_none_or(|found| sam.build < found.build)
        {
            found = Some(sam);
        }
    }
    found
}

/// What differs between two maps, and would stay so.
fn difference(
    session: &mut Session,
    plan: &Plan,
    named_slot: Option<u16>,
    a: &Sam,
    b: &Sam,
) -> Option<Setting> {
    if !a.is_built_like(b) {
        return None;
    }
    let mut differs = |named: bool, tables: &[Table], setting| {
        (!named && session.would_change(|session| copy(session, tables, &a.node, &b.node)))
            .then_some(setting)
    };
    differs(plan.names_dram, HASHED, Setting::Dram)
        .or_else(|| differs(plan.names_dram || plan.names_memory, PREFETCH, Setting::Memory))
        .or_else(|| differs(plan.names_gic, GIC, Setting::Gic))
        .or_else(|| differs(plan.remote.is_some(), PORT_GROUPS, Setting::Aggregated))
        .or_else(|| {
            let mut slots = (0..a.build.non_hashed_slots()).filter(|&it| Some(it) != named_slot);
            slots
                .any(|slot| lacks(session, plan, a, slot, b) || lacks(session, plan, b, slot, a))
                .then_some(Setting::NonHashedRanges)
        })
}

/// Whether `sam` has a range in `slot` that `plan` leaves alone, and that `other` does not have.
#[inline(never)]
fn lacks(session: &mut Session, plan: &Plan, sam: &Sam, slot: u16, other: &Sam) -> bool {
    let held = &non_hashed::read(session, sam, slot);
    let named = if held.is_remote() { plan.remote } else { plan.io };
    if !held.valid || named.is_some() {
        return false;
    }
    // New I/O ranges move a remote one past them. A copy that was cut off there will be redone.
    let is_copy = plan.io.is_some_and(|io| {
        let moved = |it: &Entry| it.is_remote() && it.range.base == held.range.base;
        non_hashed::find(session, sam, 0, moved)
            .is_some_and(|first| usize::from(first) < io.len() && io.len() <= slot.into())
    });
    !is_copy && non_hashed::find(session, other, 0, |it| it == held).is_none()
}
