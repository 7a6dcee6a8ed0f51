//! The real instructions. Thumb has no `MCR` and only 8 bits of SWI number, so every function with
//! assembly is in ARM state, whatever its caller is.

use super::regs::{DataMemoryBarrier, DataSyncBarrier, FlushPrefetchBuffer, InvalidateICache};
use super::swi::{SWI_IMB, SWI_IMB_RANGE};
use super::{Arm11, Cp15, Error, Register};
use crate::cpu::span::Span;
use core::{arch::asm, marker::PhantomData, ops::Range};

const MODE_MASK: u32 = 0x1f;
const MODE_USER: u32 = 0x10;
const MODE_SUPERVISOR: u32 = 0x13;

/// The CP15 of the core that runs the caller. It exists only inside an [`Arm11`], which keeps
/// arbitrary writes out of safe code's reach.
#[derive(Debug)]
pub struct Native(PhantomData<*const ()>);

const NATIVE: Native = Native(PhantomData);

impl Arm11<Native> {
    /// Takes the core that runs the caller.
    ///
    /// # Errors
    ///
    /// [`Error::UserMode`] and [`Error::UnsupportedCore`].
    #[inline]
    pub fn new() -> Result<Self, Error> {
        if mode() == MODE_USER { Err(Error::UserMode) } else { Self::over(NATIVE) }
    }
}

impl Cp15 for Native {
    #[inline]
    fn read<R: Register>(&mut self) -> u32 {
        mrc::<R>()
    }

    #[inline]
    fn write<R: Register>(&mut self, value: u32) {
        mcr::<R>(value);
    }

    #[inline]
    fn invalidate_icache_repeatedly(&mut self) {
        invalidate_icache_repeatedly();
    }
}

/// Makes the instructions just written to `range` safe to run.
///
/// A privileged caller does the work itself. A User-mode caller goes through
/// [`imb_range`](crate::cpu::arm11::imb_range), and so needs the SWI handler.
///
/// # Errors
///
/// [`Error::ReversedRange`] and [`Error::UnsupportedCore`]. An empty range does nothing.
pub fn sync_code(range: Range<usize>) -> Result<(), Error> {
    match Arm11::new() {
        Err(Error::UserMode) => imb_range(range),
        cpu => cpu?.imb_range(range),
    }
}

/// Makes instructions written anywhere safe to run, through `SWI 0xF00000`.
///
/// The firmware's SWI vector must call [`Arm11::handle_swi`].
#[inline]
pub fn imb() {
    swi::<SWI_IMB>(0, 0);
}

/// Makes the instructions written to `range` safe to run, through `SWI 0xF00001`.
///
/// The firmware's SWI vector must call [`Arm11::handle_swi`].
///
/// # Errors
///
/// [`Error::ReversedRange`]. An empty range does nothing.
#[inline]
pub fn imb_range(range: Range<usize>) -> Result<(), Error> {
    if Span::new(range.clone())?.is_some() {
        swi::<SWI_IMB_RANGE>(range.start, range.end);
    }
    Ok(())
}

/// Data synchronisation barrier: waits for every earlier access and cache operation.
#[inline]
pub fn dsb() {
    mcr::<DataSyncBarrier>(0);
}

/// Data memory barrier: orders earlier accesses before later ones.
#[inline]
pub fn dmb() {
    mcr::<DataMemoryBarrier>(0);
}

/// Fetches the following instructions anew: ARMv6's form of `isb`.
#[inline]
pub fn flush_prefetch_buffer() {
    mcr::<FlushPrefetchBuffer>(0);
}

#[inline]
#[instruction_set(arm::a32)]
fn mode() -> u32 {
    let cpsr: u32;
    // SAFETY: every mode may read CPSR.
    unsafe { asm!("mrs {}, cpsr", out(reg) cpsr, options(nomem, nostack, preserves_flags)) };
    cpsr & MODE_MASK
}

#[inline]
#[instruction_set(arm::a32)]
fn mrc<R: Register>() -> u32 {
    let value;
    // SAFETY: an ARM11's CP15 reads change no state, and one that the core lacks is Undefined.
    unsafe {
        asm!(
            "mrc p15, 0, {}, c{}, c{}, {}",
            out(reg) value,
            const R::ENCODING.crn,
            const R::ENCODING.crm,
            const R::ENCODING.op2,
            options(nostack, preserves_flags),
        );
    }
    value
}

#[inline]
#[instruction_set(arm::a32)]
fn mcr<R: Register>(value: u32) {
    // SAFETY: `Arm11` never lends its `Native` out, so only its own writes and the barriers come
    // here. They change predictor and counter bits, clean data and discard copies of
    // instructions, none of which alters a value in memory.
    unsafe {
        asm!(
            "mcr p15, 0, {}, c{}, c{}, {}",
            in(reg) value,
            const R::ENCODING.crn,
            const R::ENCODING.crm,
            const R::ENCODING.op2,
            options(nostack, preserves_flags),
        );
    }
}

#[inline]
#[instruction_set(arm::a32)]
fn invalidate_icache_repeatedly() {
    // SAFETY: the instruction cache holds only copies, and the masks are put back.
    unsafe {
        asm!(
            "mrs {cpsr}, cpsr",
            "cpsid aif",
            ".rept 4",
            "mcr p15, 0, {zero}, c{crn}, c{crm}, {op2}",
            ".endr",
            "msr cpsr_xc, {cpsr}",
            // `nop` would assemble to an ARMv6K hint, which the ARM1136 r0 predates.
            ".rept 11",
            "mov r0, r0",
            ".endr",
            cpsr = out(reg) _,
            zero = in(reg) 0,
            crn = const InvalidateICache::ENCODING.crn,
            crm = const InvalidateICache::ENCODING.crm,
            op2 = const InvalidateICache::ENCODING.op2,
            options(nostack, preserves_flags),
        );
    }
}

/// Makes the software interrupt `NUMBER`. In Supervisor mode the exception overwrites the caller's
/// own LR and SPSR, so both are saved.
#[inline]
#[instruction_set(arm::a32)]
fn swi<const NUMBER: u32>(r0: usize, r1: usize) {
    // SAFETY: the handler of these calls keeps to the C calling convention, under which LR is
    // clobbered and r4 and r5 survive. SPSR is touched only in a mode that has one.
    unsafe {
        asm!(
            "cmp r4, #{supervisor}",
            "mrseq r5, spsr",
            "svc #{number}",
            "cmp r4, #{supervisor}",
            "msreq spsr_fsxc, r5",
            supervisor = const MODE_SUPERVISOR,
            number = const NUMBER,
            in("r0") r0,
            in("r1") r1,
            in("r4") mode(),
            out("r5") _,
            clobber_abi("C"),
        );
    }
}
