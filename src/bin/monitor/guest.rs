//! The guest's state: entering it, and reaching its registers and code from a trap.

use core::arch::asm;

use aarch64_cpu::asm::barrier::{SY, isb};
use aarch64_cpu::registers::*;

use crate::protocol::GUEST_RAM;
use crate::requester::Core;
use crate::wire::event::Site;
use crate::{crash, paging};

/// SPSR_EL2 for EL1 on its own stack, with every interrupt masked.
pub const EL1H_MASKED: u64 = 0x3c5;
/// In SPSR_EL2: one instruction runs before the next step exception.
pub const STEP: u64 = 1 << 21;

/// Where a core enters the guest.
#[derive(Clone, Copy)]
pub struct Start {
    pub entry: u64,
    /// `x0`.
    pub argument: u64,
}

/// Drops to EL1 with the MMU off and interrupts masked. Timers and the GIC pass through.
pub fn enter(start: Start) -> ! {
    /// AArch64 at EL1, TLBI and SMC trapped, stage 2 on; pointer authentication not trapped.
    const HCR: u64 = 1 << 31 | 1 << 25 | 1 << 19 | 1 | 3 << 40;
    /// The bits that are RES1 on a core without SVE: floating point is not trapped.
    const CPTR: u64 = 0x33ff;
    /// The bits that are RES1 in Armv8.0.
    const SCTLR: u64 = 0x30d0_0800;

    Core::this().run(Some(0));
    paging::map_guest();
    HCR_EL2.set(HCR);
    CPTR_EL2.set(CPTR);
    CNTHCTL_EL2.write(CNTHCTL_EL2::EL1PCEN::SET + CNTHCTL_EL2::EL1PCTEN::SET);
    CNTVOFF_EL2.set(0);
    ICC_SRE_EL2.write(ICC_SRE_EL2::SRE::SET + ICC_SRE_EL2::ENABLE::SET);
    SCTLR_EL1.set(SCTLR);
    VBAR_EL1.set(crash::NO_VECTORS);
    SPSR_EL2.set(EL1H_MASKED);
    ELR_EL2.set(start.entry);
    // SAFETY: the guest cannot reach the monitor's memory, and comes back only through `trap`.
    unsafe {
        asm!(
            "msr vpidr_el2, {midr}",
            "msr vmpidr_el2, {mpidr}",
            "eret",
            midr = in(reg) MIDR_EL1.get(),
            mpidr = in(reg) MPIDR_EL1.get(),
            in("x0") start.argument,
            in("x1") 0,
            in("x2") 0,
            in("x3") 0,
            options(noreturn),
        )
    }
}

/// The guest's general registers, as a trap saved them.
#[repr(C)]
pub struct Frame {
    /// The last is the zero register: cleared on entry and never restored.
    pub x: [u64; 32],
}

impl Frame {
    pub fn site(&self) -> Site {
        Site { pc: ELR_EL2.get(), link: self.x[30], frame: self.x[29] }
    }

    /// Resumes after the instruction that trapped. A single step counts it as the one that ran.
    pub fn step(&mut self) {
        ELR_EL2.set(ELR_EL2.get().wrapping_add(4));
        let state = SPSR_EL2.get();
        if state & STEP != 0 {
            SPSR_EL2.set(state & !STEP);
        }
    }

    /// A base register, where 31 is the stack pointer.
    pub fn base(&self, register: u8) -> u64 {
        match register {
            31 if on_sp_el1() => SP_EL1.get(),
            31 => SP_EL0.get(),
            _ => self.x[usize::from(register)],
        }
    }

    pub fn set_base(&mut self, register: u8, value: u64) {
        match register {
            31 if on_sp_el1() => SP_EL1.set(value),
            31 => SP_EL0.set(value),
            _ => self.x[usize::from(register)] = value,
        }
    }
}

fn on_sp_el1() -> bool {
    SPSR_EL2.get() & 1 != 0
}

/// What the AT instruction in `translate` finds. The guest's PAR_EL1 keeps its value.
pub fn translated(translate: impl FnOnce()) -> u64 {
    let guests_own = PAR_EL1.get();
    translate();
    isb(SY);
    let result = PAR_EL1.get();
    PAR_EL1.set(guests_own);
    result
}

/// Where both stages map the guest's virtual `address`.
fn physical(address: u64) -> Option<u64> {
    // SAFETY: an address translation changes only PAR_EL1, which `translated` puts back.
    let result = translated(|| unsafe { asm!("at s12e1r, {}", in(reg) address) });
    (result & 1 == 0).then_some(result & 0xffff_ffff_f000 | address & 0xfff)
}

/// The instruction at the guest's virtual address `pc`, if it can be read.
pub fn instruction(pc: u64) -> Option<u32> {
    // SAFETY: stage 2 maps the address, so the monitor's own map holds it too.
    physical(pc & !3).map(|address| unsafe { (address as *const u32).read_volatile() })
}

/// The guest's stack pointer, and the words from there up for as long as they are in RAM.
pub fn stack() -> (u64, impl Iterator<Item = u64>) {
    const PAGE: u64 = 0x1000;
    let pointer = if on_sp_el1() { SP_EL1.get() } else { SP_EL0.get() };
    let pages = (pointer & !(PAGE - 1)..=u64::MAX).step_by(PAGE as usize);
    let pages = pages.map_while(|page| physical(page).filter(|page| GUEST_RAM.contains(page)));
    let addresses = pages.flat_map(|page| (page..page + PAGE).step_by(8));
    // SAFETY: the address is aligned, and in RAM that the monitor's own map holds.
    let read = |address| unsafe { (address as *const u64).read_volatile() };
    (pointer, addresses.skip((pointer % PAGE / 8) as usize).map(read))
}

/// Lets `change` work on the guest's SIMD registers. The monitor is built without floating
/// point, so they stay in the core during a trap.
pub fn with_vectors(change: impl FnOnce(&mut [u128; 32])) {
    macro_rules! each_vector {
        ($operation:literal, $vectors:expr) => {
            asm!(
                ".arch_extension fp",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                concat!($operation, " q\\n, [{0}, #16 * \\n]"),
                ".endr",
                ".arch_extension nofp",
                in(reg) $vectors,
            )
        };
    }
    let mut vectors = [0; 32];
    // SAFETY: the array holds all 32 registers.
    unsafe { each_vector!("str", &raw mut vectors) };
    change(&mut vectors);
    // SAFETY: as above, and no compiled code uses these registers.
    unsafe { each_vector!("ldr", &raw const vectors) };
}
