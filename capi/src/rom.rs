//! The one call that a boot ROM needs. It is built as an object of its own, in which the optimiser
//! folds the executor into its only caller. That saves some 300 bytes.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cmn700::plan::Plan;

use crate::error::{cmn700_error, cmn700_result};
use crate::plan::with_plan;
use crate::window::cmn700_window;

/// Brings the mesh up by a plan of `length` bytes, from `cmn700 plan`. It writes nothing until it has
/// confirmed that this is the plan's mesh. If it is cut off, or a link fails, running it again
/// finishes the work.
///
/// This is the smallest way to run a plan. It has its own copy of the executor, so firmware that also
/// verifies should use cmn700_run_plan_with.
///
/// # Safety
///
/// `storage` is an array of uint64_t, of `size` bytes, with a word for each of the plan's
/// nodes. Run from memory that is not behind the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_run_plan(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    storage: *mut c_void,
    size: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, Ok, Plan::run) }
}
