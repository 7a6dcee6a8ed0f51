//! Cortex-M7.

use core::arch::{asm, global_asm, naked_asm};

use qemu_exit::QEMUExit;

global_asm!(
    ".section .text.start, \"ax\"",
    ".word __stack_top, _start",
    ".rept 14",
    ".word {exception}",
    ".endr",
    exception = sym exception,
);

#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    naked_asm!(
        "ldr r0, =__bss_start",
        "ldr r1, =__bss_end",
        "subs r1, r1, r0",
        "bl __aeabi_memclr",
        "b {start}",
        start = sym start,
    )
}

extern "C" fn start() -> ! {
    #[cfg(feature = "heap")]
    // SAFETY: reset comes here once.
    unsafe {
        crate::heap::init();
    }
    crate::main()
}

#[unsafe(naked)]
extern "C" fn exception() -> ! {
    // The core has stacked r0-r3, r12, lr and then the PC.
    naked_asm!("mrs r0, ipsr", "ldr r1, [sp, #24]", "b {report}", report = sym report)
}

extern "C" fn report(number: u32, pc: u32) -> ! {
    defmt::panic!("unexpected exception {} at {:#x}", number, pc)
}

/// Ends QEMU with `status`.
pub fn exit(status: u32) -> ! {
    qemu_exit::AArch32::new().exit(status)
}

struct MaskInterrupts;
critical_section::set_impl!(MaskInterrupts);

// SAFETY: there is one core, and its interrupts are masked from `acquire` to `release`.
unsafe impl critical_section::Impl for MaskInterrupts {
    unsafe fn acquire() -> usize {
        let primask;
        // SAFETY: masking interrupts is always sound.
        unsafe { asm!("mrs {}, primask", "cpsid i", out(reg) primask) };
        primask
    }

    unsafe fn release(primask: usize) {
        // SAFETY: this restores what the matching `acquire` found.
        unsafe { asm!("msr primask, {}", in(reg) primask) };
    }
}
