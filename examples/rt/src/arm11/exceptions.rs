//! The vectors, and the way to User mode and back.

use core::arch::naked_asm;

const MODE_MASK: u32 = 0x1f;
const MODE_SUPERVISOR: u32 = 0x13;

/// The registers of the code that an exception interrupted. Changes take effect on return.
#[repr(C)]
pub struct Frame {
    /// r0 to r12.
    pub r: [u32; 13],
    /// The LR of User and System mode.
    pub user_lr: u32,
    /// Where it resumes: after a SWI or an undefined instruction, the next one.
    pub pc: *const u8,
    /// Its CPSR.
    pub spsr: u32,
}

unsafe extern "C" {
    safe fn on_swi(frame: &mut Frame);
    safe fn on_undefined(frame: &mut Frame);
    safe fn on_irq(frame: &mut Frame);
    safe static __left_user_mode: u8;
}

/// Copies eight jumps and their eight targets to address 0.
#[unsafe(naked)]
pub(super) extern "C" fn install_vectors() {
    naked_asm!(
        "adr r0, 2f",
        "mov r1, #0",
        "1: ldr r2, [r0, r1]",
        "str r2, [r1], #4",
        "cmp r1, #64",
        "bne 1b",
        "bx lr",

        "2: .rept 8",
        "ldr pc, [pc, #24]",
        ".endr",
        ".word _start, 3f, 4f, 5f, 5f, 5f, 6f, 5f",

        ".macro serve mode, handler",
        "srsdb sp!, #\\mode",
        "sub sp, sp, #56",
        "stm sp, {{r0-r12, lr}}^",
        "mov r0, sp",
        "mov r4, sp",
        "bic sp, sp, #7",
        "bl \\handler",
        "mov sp, r4",
        "ldm sp, {{r0-r12, lr}}^",
        "add sp, sp, #56",
        "rfeia sp!",
        ".endm",
        "3: serve 0x1b, {undefined}",
        "4: serve 0x13, {swi}",
        "5: serve 0x17, {unexpected}",
        "6: sub lr, lr, #4",
        "serve 0x12, {irq}",
        undefined = sym on_undefined,
        swi = sym swi,
        unexpected = sym unexpected_exception,
        irq = sym on_irq,
    )
}

extern "C" fn swi(frame: &mut Frame) {
    if frame.pc == &raw const __left_user_mode {
        frame.spsr = frame.spsr & !MODE_MASK | MODE_SUPERVISOR;
    } else {
        on_swi(frame);
    }
}

#[unsafe(no_mangle)]
extern "C" fn unexpected_exception(frame: &mut Frame) {
    panic!("unexpected exception before {:p}, with CPSR {:#x}", frame.pc, frame.spsr)
}

/// Runs `work` in User mode. Call it from Supervisor mode.
pub fn in_user_mode(mut work: impl FnMut()) {
    extern "C" fn call(work: &mut &mut dyn FnMut()) {
        work();
    }

    #[unsafe(naked)]
    extern "C" fn switch(work: &mut &mut dyn FnMut()) {
        naked_asm!(
            "push {{r4, lr}}",
            "cps #0x10",
            "bl {call}",
            "svc #0",
            ".global __left_user_mode",
            "__left_user_mode: pop {{r4, pc}}",
            call = sym call,
        )
    }

    switch(&mut (&mut work as &mut dyn FnMut()));
}
