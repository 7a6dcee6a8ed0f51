//! ARM1136 and ARM1176. `main` runs in Supervisor mode with the caches on and interrupts masked.
//!
//! An image serves an exception by defining `extern "C" fn on_swi(&mut Frame)`, `on_undefined` or
//! `on_irq` under that name.

mod caches;
mod exceptions;
mod uart;

use core::arch::{asm, naked_asm};
use core::mem::MaybeUninit;

pub use exceptions::{Frame, in_user_mode};
pub use uart::Uart;

const STACK_BYTES: usize = 64 * 1024;

#[repr(align(8))]
struct Stack(#[expect(dead_code)] [u8; STACK_BYTES]);

#[unsafe(link_section = ".stacks")]
static mut STACKS: MaybeUninit<[Stack; 5]> = MaybeUninit::uninit();

#[unsafe(naked)]
#[unsafe(no_mangle)]
#[unsafe(link_section = ".text.start")]
extern "C" fn _start() -> ! {
    naked_asm!(
        // A Pi loads a raw image where it is linked, but QEMU's `-kernel` loads it higher up. So it
        // moves down: first this code, which the rest would overwrite.
        ".if {raw_image}",
        "sub r0, pc, #8",
        "ldr r1, =_start",
        ".irp end, 3f, __bss_start",
        "ldr r2, =\\end",
        "1: ldr r3, [r0], #4",
        "str r3, [r1], #4",
        "cmp r1, r2",
        "blo 1b",
        "ldr pc, =2f",
        "2:",
        ".endr",
        ".endif",
        "ldr r0, ={stacks}",
        // IRQ, Abort, Undefined, System (whose stack User mode shares) and Supervisor.
        ".irp mode, 0x12, 0x17, 0x1b, 0x1f, 0x13",
        "cpsid if, #\\mode",
        "add r0, r0, #{stack_bytes}",
        "mov sp, r0",
        ".endr",
        "ldr r0, =__bss_start",
        "ldr r1, =__bss_end",
        "sub r1, r1, r0",
        "bl __aeabi_memclr",
        "bl {install_vectors}",
        "b {start}",
        ".ltorg",
        "3:",
        raw_image = const cfg!(feature = "pi-zero") as u8,
        stacks = sym STACKS,
        stack_bytes = const STACK_BYTES,
        install_vectors = sym exceptions::install_vectors,
        start = sym start,
    )
}

extern "C" fn start() -> ! {
    // SAFETY: reset comes here once, with the MMU and the data cache off.
    unsafe { caches::enable() };
    uart::init();
    crate::main()
}

/// Ends QEMU with `status`.
#[cfg(not(feature = "pi-zero"))]
pub fn exit(status: u32) -> ! {
    semihosting::process::exit(status.cast_signed())
}

/// Says how the program ended, and idles: a board has nothing to exit to.
#[cfg(feature = "pi-zero")]
pub fn exit(status: u32) -> ! {
    crate::println!("Halted with status {status}.");
    loop {
        // SAFETY: waiting for an interrupt changes no state.
        unsafe { asm!("mcr p15, 0, {}, c7, c0, 4", in(reg) 0) };
    }
}

struct MaskInterrupts;
critical_section::set_impl!(MaskInterrupts);

// SAFETY: there is one core, and its IRQs are masked from `acquire` to `release`. User mode cannot
// mask them, so an image that takes IRQs there must keep critical sections out of `on_irq`.
unsafe impl critical_section::Impl for MaskInterrupts {
    unsafe fn acquire() -> usize {
        let cpsr;
        // SAFETY: masking interrupts is always sound.
        unsafe { asm!("mrs {}, cpsr", "cpsid i", out(reg) cpsr) };
        cpsr
    }

    unsafe fn release(cpsr: usize) {
        // SAFETY: this restores what the matching `acquire` found.
        unsafe { asm!("msr cpsr_c, {}", in(reg) cpsr) };
    }
}
