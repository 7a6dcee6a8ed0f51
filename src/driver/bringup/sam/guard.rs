//! What [`Cmn::apply`](crate::Cmn::apply) refuses and [`Cmn::remap`](crate::Cmn::remap) allows.

use super::AddressMap;
use super::fit::overlap;
use super::hashed::{self, entries_of_first, groups_in_use};
use super::io::{refuse_hiding_window, window_carried};
use super::non_hashed::{self, Entries};
use super::rnsam::{Sam, check_each, first_sam};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, SamState, Session};

/// Refuses a change to where DRAM that is in use goes. Groups may be added after the last.
pub(super) fn keep_live_dram(map: &AddressMap, session: &mut Session) -> Checked {
    if map.dram.is_none() && map.memory.is_none() && map.subregions.is_none() {
        return Ok(());
    }
    let mut live = false;
    check_each(session, |session, sam| {
        let in_use = if sam.state == SamState::Live { groups_in_use(session, sam) } else { 0 };
        live |= in_use > 0;
        let entries = entries_of_first(session, in_use);
        let moves = map.dram.is_some()
            && (in_use > map.groups()
                || session
                    .would_change(|session| hashed::write(map, session, sam, in_use, entries)));
        if moves { session.refuse(Error::WouldRemap(Setting::Dram)) } else { Ok(()) }
    })?;
    if live && session.would_change(|session| map.write_homes(session)) {
        let setting = if map.memory.is_some() { Setting::Memory } else { Setting::Subregion };
        return session.refuse(Error::WouldRemap(setting));
    }
    Ok(())
}

/// Refuses a map under which some of the mesh's own registers could not be reached through it.
pub(super) fn keep_window(map: &AddressMap, session: &mut Session) -> Checked {
    window_carried(session, &map.gic_entry(), Setting::Gic)?;
    if map.dram.is_none() && map.io.is_none() {
        return Ok(());
    }
    let first = first_sam(session)?;
    let (first, window) = (&Sam::open(session, first), &session.window());
    let mut uncarried = window.size as u32;
    for slot in 0..first.build.non_hashed_slots() {
        let entry =
            &if map.io.is_some() { map.at(slot) } else { non_hashed::read(session, first, slot) };
        if entry.valid && !entry.is_remote() {
            uncarried = uncarried.saturating_sub(window_carried(session, entry, Setting::Io)?);
        }
    }
    // What no range claims goes to the default target, which is the root's HN-D.
    if uncarried == 0 {
        return Ok(());
    }
    for index in 0..hashed::ranges_after(map, first) {
        let range = hashed::range_after(map, session, first, index);
        if range.as_ref().is_some_and(|range| overlap(range, window) != 0) {
            return refuse_hiding_window(session, Setting::Dram);
        }
    }
    Ok(())
}
