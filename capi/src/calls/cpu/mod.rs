//! Making written code safe to run.

#[cfg(feature = "arm11")]
mod arm11;

use core::ffi::c_void;
use core::ptr::NonNull;

use crate::error::{cmn700_error, cmn700_result, report};

/// Makes the instructions just written from `start` up to `end` safe to run on this core. On AArch64,
/// each other core must still run an `isb`. On an ARM11, a caller in User mode goes through SWI
/// 0xF00001, and so needs cmn700_arm11_handle_swi.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_sync_code(
    start: *const c_void,
    end: *const c_void,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    report(error, cmn700::cpu::sync_code(start.addr()..end.addr()))
}
