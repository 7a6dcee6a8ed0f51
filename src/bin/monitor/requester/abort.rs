//! Gives the guest the synchronous external abort that an error response causes.

use aarch64_cpu::registers::*;

use crate::guest::EL1H_MASKED;

/// Enters the guest's vector as if the trapped instruction had aborted on `virtual_address`.
pub fn inject(virtual_address: u64, write: bool) {
    /// A 32-bit instruction, and a synchronous external abort.
    const SYNDROME: u64 = 1 << 25 | 0x10;
    let state = SPSR_EL2.extract();
    let (class, vector) = match state.read_as_enum(SPSR_EL2::M) {
        Some(SPSR_EL2::M::Value::EL1t) => (ESR_EL1::EC::DataAbortCurrentEL, 0),
        Some(SPSR_EL2::M::Value::EL1h) => (ESR_EL1::EC::DataAbortCurrentEL, 0x200),
        _ => (ESR_EL1::EC::DataAbortLowerEL, 0x400),
    };
    ESR_EL1.set(class.value | u64::from(write) << 6 | SYNDROME);
    FAR_EL1.set(virtual_address);
    ELR_EL1.set(ELR_EL2.get());
    SPSR_EL1.set(state.get());
    ELR_EL2.set(VBAR_EL1.get() + vector);
    SPSR_EL2.set(EL1H_MASKED);
}
