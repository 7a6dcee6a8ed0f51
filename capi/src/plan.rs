//! What the calls that take a plan share.

use core::ffi::c_void;
use core::ptr::NonNull;

use cmn700::plan::{Error, Plan};

use crate::error::{Misuse, Name, cmn700_error, cmn700_result, report};
use crate::scratch::words_at;
use crate::values::{required, unless_zero};
use crate::window::{Mmio, cmn700_window};

/// Checks C's arguments, lets `choose` set the plan's options, makes the `call`, and reports how it ends.
///
/// # Safety
///
/// Each pointer must be null, or have as many bytes as it comes with.
pub unsafe fn with_plan<'a>(
    window: Option<&cmn700_window>,
    (bytes, length): (*const u8, usize),
    (storage, size): (*mut c_void, usize),
    error: Option<NonNull<cmn700_error>>,
    choose: impl FnOnce(Plan<'a>) -> Result<Plan<'a>, Misuse>,
    call: impl FnOnce(&Plan<'a>, &mut Mmio, &mut [u64]) -> Result<(), Error>,
) -> cmn700_result {
    let arguments = || -> Result<_, Misuse> {
        let bus = required(window, Name::Window)?.as_mapped()?;
        required(unless_zero(bytes.addr()), Name::Plan)?;
        // SAFETY: the caller vouches for both. The storage is C's, so each word holds some number.
        let (bytes, storage) = unsafe {
            (core::slice::from_raw_parts(bytes, length), words_at(storage, size)?.assume_init_mut())
        };
        Ok((choose(Plan::new(bytes))?, bus, storage))
    };
    match arguments() {
        Ok((plan, mut bus, storage)) => report(error, call(&plan, &mut bus, storage)),
        Err(misuse) => report(error, Err(misuse)),
    }
}
