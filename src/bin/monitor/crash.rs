//! Explains the end of a guest that has no exception vectors, or that leaves its memory.

use aarch64_cpu::registers::*;

use crate::host;
use crate::wire::event::Site;

/// VBAR_EL1 until the guest sets it. Nothing is mapped there, so an exception ends up here.
pub const NO_VECTORS: u64 = 0xffff_ffff_f800;

pub fn instruction_abort(site: Site) -> ! {
    if site.pc & !0x7ff != NO_VECTORS {
        host::stop(site, format_args!("the guest crashed: it jumped to where there is no memory"));
    }
    use ESR_EL1::EC::Value::*;
    const ALIGNMENT_FAULT: u64 = 0x21;
    let (esr, far) = (ESR_EL1.get(), FAR_EL1.get());
    let synchronous = site.pc & 0x180 == 0;
    let cause = match ESR_EL1.read_as_enum(ESR_EL1::EC) {
        _ if !synchronous => format_args!("an interrupt"),
        Some(Unknown) => format_args!("an instruction that is undefined at EL1"),
        Some(TrappedFP) => format_args!("floating point or SIMD, which CPACR_EL1 has not enabled"),
        Some(DataAbortCurrentEL) if esr & 0x3f == ALIGNMENT_FAULT => {
            format_args!("a misaligned access to {far:#x}")
        }
        Some(DataAbortCurrentEL | DataAbortLowerEL) => format_args!("a data abort at {far:#x}"),
        Some(InstrAbortCurrentEL | InstrAbortLowerEL) => format_args!("an instruction abort"),
        Some(Brk64) => format_args!("a breakpoint or trap instruction"),
        _ => format_args!("an exception"),
    };
    let site = Site { pc: ELR_EL1.get(), ..site };
    host::stop(site, format_args!("the guest crashed on {cause} (ESR {esr:#x})"))
}
