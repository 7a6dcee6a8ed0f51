//! What [`Cmn::apply`](crate::Cmn::apply) refuses and [`Cmn::remap`](crate::Cmn::remap) allows.

use super::AddressMap;
use super::hashed::{self, Groups, groups_in_use};
use super::io::{hides_window, read_io};
use super::rnsam::{Sam, check_each};
use crate::driver::{Ranges, SamState, Session};
use crate::error::{Error, Setting};

/// Refuses a change to where DRAM that is in use goes. Groups may be added after the last.
pub(super) fn keep_live_dram(
    map: &AddressMap,
    groups: Option<&Groups>,
    session: &mut Session,
) -> Result<(), Error> {
    if groups.is_none() && map.memory.is_none() && map.subregions.is_none() {
        return Ok(());
    }
    let mut live = false;
    check_each(session, &mut |session, sam| {
        let in_use = if sam.state == SamState::Live { groups_in_use(session, sam) } else { 0 };
        live |= in_use > 0;
        let moves = groups.is_some_and(|groups| {
            let entries = groups.entries_of_first(in_use);
            in_use > groups.count()
                || session.would_change(&mut |session| groups.write(session, sam, in_use, entries))
        });
        if moves { Err(Error::WouldRemap(Setting::Dram)) } else { Ok(()) }
    })?;
    match live && session.would_change(&mut |session| map.write_homes(session)) {
        true => Err(Error::WouldRemap(if map.memory.is_some() {
            Setting::Memory
        } else {
            Setting::Subregion
        })),
        false => Ok(()),
    }
}

/// Refuses a map under which some of the mesh's own registers could not be reached through it.
pub(super) fn keep_window(
    map: &AddressMap,
    groups: Option<&Groups>,
    session: &mut Session,
) -> Result<(), Error> {
    if let Some(Some(gic)) = map.gic {
        gic.moved_up(map.offset).window_share(session, Setting::Gic)?;
    }
    if groups.is_none() && map.io.is_none() {
        return Ok(());
    }
    let (first, window) = (Sam::first(session)?, session.window());
    let mut carried = 0;
    for index in 0..first.non_hashed_slots() {
        let io = match map.io {
            Some(io) => io.get(usize::from(index)).map(|io| io.moved_up(map.offset)),
            None => read_io(session, &first, index),
        };
        carried += io.map_or(Ok(0), |io| io.window_share(session, Setting::Io))?;
    }
    // What no range claims goes to the default target, which is the root's HN-D.
    let hashed = carried < window.size
        && match groups.map(Groups::ranges) {
            Some(ranges) => <dyn Ranges>::iter(&ranges).any(|range| range.overlap(window) != 0),
            None => hashed::overlaps(session, &first, window),
        };
    if hashed { Err(hides_window(session, Setting::Dram)) } else { Ok(()) }
}
