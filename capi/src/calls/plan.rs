//! Running a plan with options, and verifying one.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cmn700::plan::Plan;

use crate::calls::handle::cmn700_timeout;
use crate::error::{Misuse, cmn700_error, cmn700_result};
use crate::plan::with_plan;
use crate::window::cmn700_window;

/// How a plan is to run.
#[repr(C)]
pub struct cmn700_plan_options {
    /// Which of its configurations, counted from 0.
    variant: u16,
    timeout: cmn700_timeout,
}

fn chosen<'a>(plan: Plan<'a>, options: Option<&cmn700_plan_options>) -> Result<Plan<'a>, Misuse> {
    let Some(options) = options else { return Ok(plan) };
    Ok(plan.variant(options.variant).with_timeout(options.timeout.get()?))
}

/// As cmn700_run_plan, with `options`, which may be null.
///
/// # Safety
///
/// As for cmn700_run_plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_run_plan_with(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    storage: *mut c_void,
    size: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| chosen(plan, options);
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::run) }
}

/// Reads back all that the plan sets, and fails with the first difference.
///
/// # Safety
///
/// As for cmn700_run_plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_plan(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    storage: *mut c_void,
    size: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| chosen(plan, options);
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::verify) }
}

/// As cmn700_run_plan_with, for a variant whose DRAM size is a parameter.
///
/// # Safety
///
/// As for cmn700_run_plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_run_plan_with_dram(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    dram_size: u64,
    storage: *mut c_void,
    size: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| Ok(chosen(plan, options)?.with_dram_size(dram_size));
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::run) }
}

/// As cmn700_verify_plan, for such a variant.
///
/// # Safety
///
/// As for cmn700_run_plan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_verify_plan_with_dram(
    window: Option<&cmn700_window>,
    plan: *const u8,
    length: usize,
    options: Option<&cmn700_plan_options>,
    dram_size: u64,
    storage: *mut c_void,
    size: usize,
    error: Option<&mut MaybeUninit<cmn700_error>>,
) -> cmn700_result {
    let choose = |plan| Ok(chosen(plan, options)?.with_dram_size(dram_size));
    // SAFETY: the caller's duty is the same.
    unsafe { with_plan(window, (plan, length), (storage, size), error, choose, Plan::verify) }
}
