//! Changing one I/O range at run time.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::NodeId;
use cmn700::sam::Io;

use crate::calls::handle::cmn700_handle;
use crate::calls::map::cmn700_io;
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::values::required;

/// Makes every requester send a range to the I/O home whose node ID is `target`. The range must not
/// overlap a DRAM range; cmn700_remap_io allows that. Addresses are the system's, so no map's
/// `offset` is added.
///
/// Take care: Nothing may be using the addresses that change their target. The requesters are
/// stalled during the change, so the code, its data and its stack must not lie behind the mesh.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_add_io(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    target: u16,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.add_io(Io::new(base, size, NodeId(target)))?))
}

/// Gives the I/O range that starts at `base` a new size. It must not grow into a DRAM range.
/// Addresses are the system's, so no map's `offset` is added.
///
/// Take care: Nothing may be using the addresses that change their target. The requesters are
/// stalled during the change, so the code, its data and its stack must not lie behind the mesh.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_resize_io(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.resize_io(base, size)?))
}

/// Adds an I/O range, or resizes the one that has this `base` and `target`. The range may lie
/// inside a DRAM range, which is where most boards keep their PCIe windows. Addresses are the
/// system's, so no map's `offset` is added.
///
/// # Safety
///
/// The addresses that the range takes must hold no memory that is in use, and no cache
/// may hold one of them. The requesters are stalled during the change, so the code, its data and
/// its stack must not lie behind the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_remap_io(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    target: u16,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    cmn.call(error, |cmn, _| Ok(unsafe { cmn.remap_io(Io::new(base, size, NodeId(target))) }?))
}

/// Removes the I/O range that starts at `base`. Addresses are the system's, so no map's `offset` is
/// added.
///
/// Take care: Nothing may be using the addresses that change their target. The requesters are
/// stalled during the change, so the code, its data and its stack must not lie behind the mesh.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_remove_io(
    cmn: cmn700_handle,
    base: u64,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.remove_io(base)?))
}

/// Copies the I/O ranges that are in force into `ranges`, and sets `*count` to their number. If
/// there are more than `capacity`, it copies that many and fails with CMN700_E_STORAGE_TOO_SMALL.
///
/// # Safety
///
/// `ranges` must have room for `capacity` ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_io_ranges(
    cmn: cmn700_handle,
    ranges: *mut cmn700_io,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| {
        let count = required(count, Name::Count)?.write(0);
        if ranges.is_null() && capacity != 0 {
            return Err(Misuse::Null(Name::Ranges).into());
        }
        cmn.io_ranges(|io| {
            if *count < capacity {
                // SAFETY: the caller vouches for that much room.
                unsafe { ranges.add(*count).write(cmn700_io::from(io)) };
            }
            *count += 1;
        })?;
        let bytes = |count| (count * size_of::<cmn700_io>()) as u32;
        if *count > capacity {
            let (needed, given) = (bytes(*count), bytes(capacity));
            return Err(Misuse::StorageTooSmall { needed, given }.into());
        }
        Ok(())
    })
}
