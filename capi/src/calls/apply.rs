//! Applying and verifying a configuration.
//!
//! Rust firmware links only the sections that its configuration's type can hold. C has no such types.
//! So there are separate functions for tuning alone, for a map, and for a map with links.

use core::ptr::NonNull;

use cmn700::link::Links;
use cmn700::sam::AddressMap;
use cmn700::{AnyTuning, Error};

use crate::calls::handle::{Driver, cmn700_handle};
use crate::calls::links::{cmn700_links, links};
use crate::calls::map::cmn700_map;
use crate::calls::tuning::{cmn700_tuning, sections};
use crate::error::{Name, cmn700_error, cmn700_result};
use crate::values::required;

type Local<'a> = (AddressMap<'a>, &'a [AnyTuning<'a>]);
type Linked<'a> = (AddressMap<'a>, Links<'a>, &'a [AnyTuning<'a>]);

/// Converts the tuning sections, and makes `call` with them.
///
/// # Safety
///
/// `tuning` must be null, or point to `count` sections.
unsafe fn with_tuning(
    cmn: cmn700_handle,
    (tuning, count): (*const cmn700_tuning, usize),
    error: Option<NonNull<cmn700_error>>,
    call: fn(&mut Driver, &[AnyTuning]) -> Result<(), Error>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        // SAFETY: the caller vouches for the list.
        Ok(call(cmn, unsafe { sections(tuning, count, false, &mut scratch) }?)?)
    })
}

/// Converts a map and the tuning sections, and makes `call` with them.
///
/// # Safety
///
/// `tuning` must be null, or point to `count` sections.
unsafe fn with_map(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    (tuning, count): (*const cmn700_tuning, usize),
    error: Option<NonNull<cmn700_error>>,
    call: fn(&mut Driver, &Local) -> Result<(), Error>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let scratch = &mut scratch.lend();
        // SAFETY: the caller vouches for the list.
        let tuning = unsafe { sections(tuning, count, true, scratch) }?;
        Ok(call(cmn, &(required(map, Name::Map)?.get(scratch)?, tuning))?)
    })
}

/// Converts a map, links and the tuning sections, and makes `call` with them.
///
/// # Safety
///
/// `tuning` must be null, or point to `count` sections.
unsafe fn with_links(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    gateways: Option<&cmn700_links>,
    (tuning, count): (*const cmn700_tuning, usize),
    error: Option<NonNull<cmn700_error>>,
    call: fn(&mut Driver, &Linked) -> Result<(), Error>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let scratch = &mut scratch.lend();
        // SAFETY: the caller vouches for the list.
        let tuning = unsafe { sections(tuning, count, true, scratch) }?;
        let map = required(map, Name::Map)?.get(scratch)?;
        Ok(call(cmn, &(map, links(gateways, scratch)?, tuning))?)
    })
}

/// Programs the address map and the `count` sections of `tuning`, which may be null. It checks them
/// all first, so a refusal leaves every register as it was. It refuses to move memory that is in
/// use. If the call is cut off, making it again finishes the work.
///
/// # Safety
///
/// The requesters are stalled while a table changes, so the code, its data and its stack
/// must not lie behind the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_apply(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_map(cmn, map, (tuning, count), error, |cmn, config| cmn.apply(config)) }
}

/// Programs the address map, the `links` to other chips and the tuning, with the checks of
/// cmn700_apply. The links come up last, side by side. If one fails, the chip runs with its own
/// memory and its other links, and making the call again retries the failed one.
///
/// # Safety
///
/// The requesters are stalled while a table changes, so the code, its data and its stack
/// must not lie behind the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_apply_linked(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    links: Option<&cmn700_links>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_links(cmn, map, links, (tuning, count), error, |cmn, config| cmn.apply(config)) }
}

/// Checks the `count` sections of `tuning`, and then programs them. A refusal leaves every register
/// as it was. Firmware that calls only this links none of the code for address maps.
///
/// # Safety
///
/// `tuning` must be null, or point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_apply_tuning(
    cmn: cmn700_handle,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_tuning(cmn, (tuning, count), error, |cmn, config| cmn.apply(config)) }
}

/// Reads back everything that cmn700_apply would set from these arguments, and fails with the first
/// difference.
///
/// # Safety
///
/// `tuning` must be null, or point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_map(cmn, map, (tuning, count), error, |cmn, config| cmn.verify(config)) }
}

/// Reads back everything that cmn700_apply_linked would set from these arguments, and fails with
/// the first difference.
///
/// # Safety
///
/// `tuning` must be null, or point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_linked(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    links: Option<&cmn700_links>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_links(cmn, map, links, (tuning, count), error, |cmn, config| cmn.verify(config)) }
}

/// Reads back everything that cmn700_apply_tuning would set from these arguments, and fails with
/// the first difference.
///
/// # Safety
///
/// `tuning` must be null, or point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_tuning(
    cmn: cmn700_handle,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_tuning(cmn, (tuning, count), error, |cmn, config| cmn.verify(config)) }
}

/// Does what cmn700_apply does, but may also move or cover DRAM that is in use, and may send the
/// mesh's own window elsewhere.
///
/// # Safety
///
/// Nothing may use an address whose home or memory changes, and no cache may hold one. If
/// the window moves, this processor must reach it by some other way than the mesh. The requesters
/// are stalled while a table changes, so the code, its data and its stack must not lie behind the
/// mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_remap(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_map(cmn, map, (tuning, count), error, |cmn, config| cmn.remap(config)) }
}

/// Does what cmn700_apply_linked does, but may also move or cover DRAM that is in use, take a live
/// link down, and send the mesh's own window elsewhere.
///
/// # Safety
///
/// Nothing may use an address whose home or memory changes, and no cache may hold one. If
/// the window moves, this processor must reach it by some other way than the mesh. The requesters
/// are stalled while a table changes, so the code, its data and its stack must not lie behind the
/// mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_remap_linked(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    links: Option<&cmn700_links>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_links(cmn, map, links, (tuning, count), error, |cmn, config| cmn.remap(config)) }
}
