//! The ARM11's branch predictors and instruction memory barriers.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use cmn700::cpu::arm11::{self, Arm11, Dispatch, Native, Predictors, Swi};

use crate::error::{Failure, Name, cmn700_error, cmn700_result, report};
use crate::values::optional::IS_SET;
use crate::values::{cmn700_optional, required};

/// Lends the core to `work`, unless the caller is in User mode or on another kind of core.
fn with_core(
    error: Option<NonNull<cmn700_error>>,
    work: impl FnOnce(&mut Arm11<Native>) -> Result<(), Failure>,
) -> cmn700_result {
    report(error, Arm11::new().map_err(Failure::from).and_then(|mut core| work(&mut core)))
}

/// The switches of an ARM11's branch predictors.
#[repr(C)]
pub struct cmn700_arm11_predictors {
    /// SCTLR.Z, the main switch. While it is off, the others have no effect.
    pub enabled: cmn700_optional<bool>,
    /// Returns are predicted from the last three calls.
    pub return_stack: cmn700_optional<bool>,
    /// Branches are predicted from their history in the branch target cache (BTAC).
    pub dynamic: cmn700_optional<bool>,
    /// Branches that the BTAC lacks are predicted from their direction.
    pub static_rule: cmn700_optional<bool>,
    /// A predicted branch leaves the instruction stream. The ARM1136 cannot turn this off.
    pub folding: cmn700_optional<bool>,
}

/// Sets every field of `*predictors` as the core has it, for CMN700_GET to read. It needs a
/// privileged mode.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_arm11_get_predictors(
    predictors: Option<&mut MaybeUninit<cmn700_arm11_predictors>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    let switch = |on| cmn700_optional::from_word(IS_SET | u64::from(on));
    with_core(error, |core| {
        let now = core.predictors();
        required(predictors, Name::Predictors)?.write(cmn700_arm11_predictors {
            enabled: switch(now.enabled),
            return_stack: switch(now.return_stack),
            dynamic: switch(now.dynamic),
            static_rule: switch(now.static_rule),
            folding: switch(now.folding),
        });
        Ok(())
    })
}

/// Changes the switches that `predictors` sets, and flushes the branch target cache. The new
/// settings are in force on return. It needs a privileged mode.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_arm11_set_predictors(
    predictors: Option<&cmn700_arm11_predictors>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    with_core(error, |core| {
        let (named, now) = (required(predictors, Name::Predictors)?, core.predictors());
        Ok(core.set_predictors(Predictors {
            enabled: named.enabled.get(Name::Enabled)?.unwrap_or(now.enabled),
            return_stack: named.return_stack.get(Name::ReturnStack)?.unwrap_or(now.return_stack),
            dynamic: named.dynamic.get(Name::Dynamic)?.unwrap_or(now.dynamic),
            static_rule: named.static_rule.get(Name::StaticRule)?.unwrap_or(now.static_rule),
            folding: named.folding.get(Name::Folding)?.unwrap_or(now.folding),
        })?)
    })
}

/// Makes the core forget every branch. Call it after turning the MMU on or off, or changing a
/// mapping. It needs a privileged mode.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_arm11_flush_btac(error: Option<NonNull<cmn700_error>>) -> cmn700_result {
    report(error, Arm11::new().map(|mut core| core.flush_btac()))
}

/// Runs an instruction memory barrier (IMB), which makes instructions that were written anywhere
/// safe to run. cmn700_sync_code does so for one range. It needs a privileged mode.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_arm11_imb(error: Option<NonNull<cmn700_error>>) -> cmn700_result {
    report(error, Arm11::new().and_then(|mut core| core.imb()))
}

/// The registers as the SWI exception left them.
#[repr(C)]
pub struct cmn700_arm11_swi {
    pub r0: u32,
    pub r1: u32,
    pub lr: *const c_void,
    pub spsr: u32,
}

/// Serves SWI 0xF00000, which is an IMB, and SWI 0xF00001, which is an IMB of the range from r0 to
/// r1. Call it from the SWI vector. For any other SWI it sets `*other` to the SWI's number, for the
/// firmware to serve, and otherwise to -1.
///
/// An unmapped range would abort inside the handler. So `caller_owns` is called with `context` for
/// each range, and must return whether the caller may use it.
///
/// # Safety
///
/// The instruction before `swi->lr` must be readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cmn700_arm11_handle_swi(
    swi: Option<&cmn700_arm11_swi>,
    caller_owns: Option<extern "C" fn(context: *mut c_void, start: usize, end: usize) -> bool>,
    context: *mut c_void,
    other: Option<&mut MaybeUninit<i32>>,
    error: Option<NonNull<cmn700_error>>,
) -> cmn700_result {
    let other = other.map(|other| other.write(-1));
    with_core(error, |core| {
        let (swi, other) = (required(swi, Name::Swi)?, required(other, Name::Other)?);
        let owns = required(caller_owns, Name::CallerOwns)?;
        required(NonNull::new(swi.lr.cast_mut()), Name::SwiLr)?;
        // SAFETY: the caller vouches for the registers and the code.
        let swi = unsafe { Swi::decode(swi.r0, swi.r1, swi.lr.cast(), swi.spsr) };
        if let Dispatch::Other(swi) = core.handle_swi(swi, |it| owns(context, it.start, it.end))? {
            *other = swi.number as i32;
        }
        Ok(())
    })
}

/// Runs an IMB from any mode, through SWI 0xF00000. The SWI vector must call
/// cmn700_arm11_handle_swi.
#[unsafe(no_mangle)]
pub extern "C" fn cmn700_arm11_swi_imb() {
    arm11::imb();
}
