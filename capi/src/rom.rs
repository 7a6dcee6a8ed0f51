//! The one call that a boot ROM needs. It is built as an object file of its own, in which the optimiser
//! folds the executor into its only caller. That saves some 300 bytes.

use core::ffi::c_void;
use core::ptr::NonNull;

use cmn700::plan::Plan;

use crate::error::{cmn700_error, cmn700_result};
use crate::plan::with_plan;
use crate::window::cmn700_window;

/// Brings the mesh up with the first variant of a plan, which `cmn700 plan` compiled into `length`
/// bytes. It writes nothing until it has confirmed that this is the plan's mesh. If it is cut off,
/// or a link fails, running it again finishes the work.
///
/// This is the smallest way to run a plan, because it has its own copy of the executor. Firmware
/// that also verifies its plan is smaller with cmn700_run_plan_with.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
/// plan's nodes. It is needed only during the call. The requesters are stalled while a table
/// changes, so the code, its data and its stack must not lie behind the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_run_plan(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    storage: *mut c_void,
    size: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, Ok, Plan::run) }
}
