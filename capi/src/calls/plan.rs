//! Running a plan with options, and verifying one.

use core::ffi::c_void;
use core::ptr::NonNull;

use cmn700::plan::Plan;

use crate::calls::handle::cmn700_timeout;
use crate::error::{Misuse, cmn700_error, cmn700_result};
use crate::plan::with_plan;
use crate::window::cmn700_window;

/// How a plan is to run. With no field set, it runs its first variant with the default time-out.
#[repr(C)]
pub struct cmn700_plan_options {
    /// Which variant runs. They count from 0, in the order of the files that `cmn700 plan` was
    /// given.
    pub variant: u16,
    /// The bound on the wait for the homes' power, and on the wait for the links.
    pub timeout: cmn700_timeout,
}

fn with_options<'a>(
    plan: Plan<'a>,
    options: Option<&cmn700_plan_options>,
) -> Result<Plan<'a>, Misuse> {
    let Some(options) = options else { return Ok(plan) };
    Ok(plan.variant(options.variant).with_timeout(options.timeout.get()?))
}

/// Brings the mesh up with a plan, as cmn700_run_plan does, but with a choice of variant and
/// time-out. `options` may be null.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
/// plan's nodes. It is needed only during the call. The requesters are stalled while a table
/// changes, so the code, its data and its stack must not lie behind the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_run_plan_with(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    storage: *mut c_void,
    size: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| with_options(plan, options);
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::run) }
}

/// Reads back everything that a plan sets, and fails with the first difference. Give it the
/// `options` that the plan ran with.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
/// plan's nodes. It is needed only during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_plan(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    storage: *mut c_void,
    size: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| with_options(plan, options);
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::verify) }
}

/// Brings the mesh up with a variant whose DRAM size is a parameter. `dram_size` is in bytes, and
/// must be one of the sizes that the plan was compiled for. `options` may be null.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
/// plan's nodes. It is needed only during the call. The requesters are stalled while a table
/// changes, so the code, its data and its stack must not lie behind the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_run_plan_with_dram(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    dram_size: u64,
    storage: *mut c_void,
    size: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| Ok(with_options(plan, options)?.with_dram_size(dram_size));
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::run) }
}

/// Reads back everything that cmn700_run_plan_with_dram sets with these `options` and this
/// `dram_size`, and fails with the first difference.
///
/// # Safety
///
/// `storage` must be an array of uint64_t, of `size` bytes, with a word for each of the
/// plan's nodes. It is needed only during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_plan_with_dram(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    dram_size: u64,
    storage: *mut c_void,
    size: usize,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| Ok(with_options(plan, options)?.with_dram_size(dram_size));
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::verify) }
}
