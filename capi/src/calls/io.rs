//! Changing one I/O range at run time.

use core::mem::MaybeUninit;

use cmn700::NodeId;
use cmn700::sam::Io;

use crate::calls::handle::cmn700_handle;
use crate::calls::map::cmn700_io;
use crate::error::{Misuse, Name, cmn700_error, cmn700_result};
use crate::values::required;

/// Adds an I/O range to every requester. It may not lie in a hashed range. In this call and the
/// next four, addresses are the system's, with no chip offset added.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_add_io(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    target: u16,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.add_io(Io::new(base, size, NodeId(target)))?))
}

/// Gives the I/O range that starts at `base` a new size. It may not grow into a hashed range.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_resize_io(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.resize_io(base, size)?))
}

/// Adds an I/O range, or resizes the one with its base and target, even inside a hashed range. That
/// is where most boards keep their PCIe windows.
///
/// # Safety
///
/// The addresses that it takes must hold no memory that is in use, and no cache may hold one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_remap_io(
    cmn: cmn700_handle,
    base: u64,
    size: u64,
    target: u16,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    cmn.call(error, |cmn, _| Ok(unsafe { cmn.remap_io(Io::new(base, size, NodeId(target))) }?))
}

/// Removes the I/O range that starts at `base`.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_remove_io(
    cmn: cmn700_handle,
    base: u64,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    cmn.call(error, |cmn, _| Ok(cmn.remove_io(base)?))
}

/// Lists the I/O ranges in force, and sets `*count` to their number. If that is more than
/// `capacity`, it fails with CMN700_E_STORAGE_TOO_SMALL.
///
/// # Safety
///
/// `ranges` must have room for `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_io_ranges(
    cmn: cmn700_handle,
    ranges: *mut cmn700_io,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<cmn700_error>>,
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
