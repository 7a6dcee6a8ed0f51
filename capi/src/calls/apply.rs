//! Applying and verifying a configuration.
//!
//! The driver links only the sections that a configuration's type can hold. C has no such types, so
//! each of the three has its own functions.

use core::mem::MaybeUninit;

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

/// `tuning` must be null, or point to `count` sections. That holds for the next two as well.
unsafe fn with_tuning(
    cmn: cmn700_handle,
    (tuning, count): (*const cmn700_tuning, usize),
    error: Option<&mut MaybeUninit<cmn700_error>>,
    call: fn(&mut Driver, &[AnyTuning]) -> Result<(), Error>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        // SAFETY: the caller vouches for the list.
        Ok(call(cmn, unsafe { sections(tuning, count, false, &mut scratch) }?)?)
    })
}

unsafe fn with_map(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    (tuning, count): (*const cmn700_tuning, usize),
    error: Option<&mut MaybeUninit<cmn700_error>>,
    call: fn(&mut Driver, &Local) -> Result<(), Error>,
) -> cmn700_result {
    cmn.call(error, |cmn, mut scratch| {
        let scratch = &mut scratch.lend();
        // SAFETY: the caller vouches for the list.
        let tuning = unsafe { sections(tuning, count, true, scratch) }?;
        Ok(call(cmn, &(required(map, Name::Map)?.get(scratch)?, tuning))?)
    })
}

unsafe fn with_links(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    gateways: Option<&cmn700_links>,
    (tuning, count): (*const cmn700_tuning, usize),
    error: Option<&mut MaybeUninit<cmn700_error>>,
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

/// Checks the map and the `count` sections of `tuning`, and only then programs the mesh. A refusal
/// leaves every register as it was. If a call is cut off, the same call finishes it.
///
/// # Safety
///
/// Every requester is stalled while a table changes, so run from memory that is not behind
/// the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_apply(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_map(cmn, map, (tuning, count), error, |cmn, config| cmn.apply(config)) }
}

/// The same for one of several chips. The links come up last, side by side. If one fails, the chip
/// runs with its own memory and the others; call it again to retry.
///
/// # Safety
///
/// As for cmn700_apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_apply_linked(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    links: Option<&cmn700_links>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_links(cmn, map, links, (tuning, count), error, |cmn, config| cmn.apply(config)) }
}

/// The same for tuning alone.
///
/// # Safety
///
/// `tuning` must point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_apply_tuning(
    cmn: cmn700_handle,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_tuning(cmn, (tuning, count), error, |cmn, config| cmn.apply(config)) }
}

/// Reads back all that cmn700_apply would set, and fails with the first difference.
///
/// # Safety
///
/// `tuning` must point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_map(cmn, map, (tuning, count), error, |cmn, config| cmn.verify(config)) }
}

/// The same for cmn700_apply_linked.
///
/// # Safety
///
/// `tuning` must point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_linked(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    links: Option<&cmn700_links>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_links(cmn, map, links, (tuning, count), error, |cmn, config| cmn.verify(config)) }
}

/// The same for cmn700_apply_tuning.
///
/// # Safety
///
/// `tuning` must point to `count` sections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_tuning(
    cmn: cmn700_handle,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_tuning(cmn, (tuning, count), error, |cmn, config| cmn.verify(config)) }
}

/// As cmn700_apply, but it may also move or cover DRAM that is in use, and send the mesh's own
/// window elsewhere.
///
/// # Safety
///
/// Nothing may use an address whose home or memory changes, and no cache may hold one. If
/// the window moves, this processor must reach it by some other way than the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_remap(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_map(cmn, map, (tuning, count), error, |cmn, config| cmn.remap(config)) }
}

/// The same for cmn700_apply_linked. It may also take a link down.
///
/// # Safety
///
/// As for cmn700_remap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_remap_linked(
    cmn: cmn700_handle,
    map: Option<&cmn700_map>,
    links: Option<&cmn700_links>,
    tuning: *const cmn700_tuning,
    count: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_links(cmn, map, links, (tuning, count), error, |cmn, config| cmn.remap(config)) }
}
