//! Shows the guest the same caches in every QEMU.
//!
//! Later releases set IDC and DIC in the `max` CPU's CTR_EL0. A guest that saw those bits would
//! rightly skip the cache maintenance for new code, so that maintenance would go untested.

use core::arch::asm;

use crate::guest::Frame;

const IDC_AND_DIC: u64 = 3 << 28;

fn real() -> u64 {
    let value;
    // SAFETY: reading an ID register has no effect.
    unsafe { asm!("mrs {}, ctr_el0", out(reg) value) };
    value
}

/// Traps this core's reads of CTR_EL0, if the register has either bit.
pub fn trap_reads() {
    const CTR_EL0: u64 = 1 << 14;
    if real() & IDC_AND_DIC != 0 {
        // SAFETY: this is HFGRTR_EL2, which every QEMU with those bits has. It resets to 0.
        unsafe { asm!("msr s3_4_c1_c1_4, {}", in(reg) CTR_EL0) };
    }
}

/// Handles the system instruction that trapped with `esr`, if it is a read of CTR_EL0.
pub fn emulate(frame: &mut Frame, esr: u64) -> bool {
    /// The syndrome's op0, op2, op1, CRn, CRm and direction, and their values for that read.
    const INSTRUCTION: u64 = 0x3f_fc1f;
    const READ_CTR_EL0: u64 = 3 << 20 | 1 << 17 | 3 << 14 | 1;
    let is_read = esr & INSTRUCTION == READ_CTR_EL0;
    if is_read {
        frame.x[esr as usize >> 5 & 31] = real() & !IDC_AND_DIC;
        frame.step();
    }
    is_read
}
