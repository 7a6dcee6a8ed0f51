//! The EL2 vectors, and what each trap from the guest means.

use core::arch::global_asm;

use aarch64_cpu::registers::*;

use crate::guest::Frame;
use crate::requester::{stepping, tlbi};
use crate::{cache_type, crash, emulate, host, psci};

global_asm!(
    ".section .text.vectors, \"ax\"",
    ".balign 2048",
    ".global vectors",
    "vectors:",
    ".rept 8",
    "b {unexpected}",
    ".balign 128",
    ".endr",
    // Synchronous, from the guest.
    "b 0f",
    ".rept 7",
    ".balign 128",
    "b {unexpected}",
    ".endr",
    "0: sub sp, sp, #256",
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30",
    "str x\\n, [sp, #8 * \\n]",
    ".endr",
    "str xzr, [sp, #8 * 31]",
    "mov x0, sp",
    "bl {from_guest}",
    ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30",
    "ldr x\\n, [sp, #8 * \\n]",
    ".endr",
    "add sp, sp, #256",
    "eret",
    unexpected = sym unexpected,
    from_guest = sym from_guest,
);

unsafe extern "C" {
    static vectors: u8;
}

pub fn install() {
    VBAR_EL2.set((&raw const vectors).addr() as u64);
}

extern "C" fn from_guest(frame: &mut Frame) {
    use ESR_EL2::EC::Value::*;
    let esr = ESR_EL2.extract();
    match esr.read_as_enum(ESR_EL2::EC) {
        Some(DataAbortLowerEL) => emulate::data_abort(frame, esr.get(), fault_address()),
        Some(SoftwareStepLowerEL) => stepping::look_ahead(frame),
        Some(HVC64) => {
            stepping::stop();
            psci::call(frame);
        }
        // The stepping may be what made it trap, so the instruction runs again without.
        _ if stepping::stop() => {}
        Some(InstrAbortLowerEL) => crash::instruction_abort(frame.site()),
        Some(TrappedMsrMrs) if tlbi::emulate(frame, esr.get()) => {}
        Some(TrappedMsrMrs) if cache_type::emulate(frame, esr.get()) => {}
        Some(SMC64) => {
            psci::call(frame);
            frame.step();
        }
        _ => host::stop(frame.site(), format_args!("the guest trapped with ESR {:#x}", esr.get())),
    }
}

/// The guest-physical address of a stage-2 fault.
fn fault_address() -> u64 {
    HPFAR_EL2.read(HPFAR_EL2::FIPA) << 12 | FAR_EL2.get() & 0xfff
}

extern "C" fn unexpected() -> ! {
    let (esr, elr, far) = (ESR_EL2.get(), ELR_EL2.get(), FAR_EL2.get());
    panic!("exception at {elr:#x}: ESR {esr:#x}, FAR {far:#x}")
}
