//! AArch64: at EL3 with the MMU off, or at EL1 with a flat map and up to eight cores.

use core::arch::{asm, naked_asm};
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU64, Ordering};

use aarch64_cpu::asm::{barrier, wfi};
use aarch64_cpu::registers::*;
use qemu_exit::QEMUExit;

const CORES: usize = 8;
const STACK_SHIFT: usize = 18;

#[repr(align(16))]
struct Stack(#[expect(dead_code)] [u8; 1 << STACK_SHIFT]);

#[unsafe(link_section = ".stacks")]
static mut STACKS: MaybeUninit<[Stack; CORES]> = MaybeUninit::uninit();

#[unsafe(naked)]
#[unsafe(no_mangle)]
#[unsafe(link_section = ".text.start")]
extern "C" fn _start() -> ! {
    naked_asm!(
        // At EL3 every core comes here from reset, and all but the first stay.
        "mrs x0, mpidr_el1",
        "tst x0, #{core_mask}",
        "2: b.eq 3f",
        "wfi",
        "b 2b",
        "3: ldr x0, =__bss_start",
        "ldr x1, =__bss_end",
        "0: cmp x0, x1",
        "b.hs 1f",
        "stp xzr, xzr, [x0], #16",
        "b 0b",
        "1: ldr x0, ={first}",
        "b {enter}",
        core_mask = const CORES - 1,
        first = sym first_core,
        enter = sym enter,
    )
}

/// Gives this core its stack and runs `work` there.
#[unsafe(naked)]
extern "C" fn enter(work: extern "C" fn()) -> ! {
    naked_asm!(
        "mrs x1, mpidr_el1",
        "and x1, x1, #{core_mask}",
        "add x1, x1, #1",
        "ldr x2, ={stacks}",
        "add x2, x2, x1, lsl #{shift}",
        "mov sp, x2",
        "adr x1, 0f",
        "b {run}",
        ".balign 2048",
        "0: .rept 16",
        "b {exception}",
        ".balign 128",
        ".endr",
        core_mask = const CORES - 1,
        stacks = sym STACKS,
        shift = const STACK_SHIFT,
        run = sym run,
        exception = sym exception,
    )
}

extern "C" fn run(work: extern "C" fn(), vectors: u64) -> ! {
    if at_el3() {
        VBAR_EL3.set(vectors);
    } else {
        VBAR_EL1.set(vectors);
        enable_mmu();
    }
    work();
    loop {
        wfi();
    }
}

extern "C" fn first_core() {
    crate::main()
}

fn at_el3() -> bool {
    CurrentEL.matches_all(CurrentEL::EL::EL3)
}

#[repr(align(4096))]
struct Table([u64; 512]);

/// 512 GiB in blocks of one: RAM is Normal memory, which locks need, and the rest is Device.
static FLAT_MAP: Table = {
    const BLOCK: u64 = 1 << 10 | 1;
    const NORMAL: u64 = 3 << 8 | 1 << 2;
    const EXECUTE_NEVER: u64 = 3 << 53;
    let mut table = [0; 512];
    let mut gib = 0;
    while gib < table.len() {
        let kind = if gib == 1 || gib == 2 { NORMAL } else { EXECUTE_NEVER };
        table[gib] = (gib as u64) << 30 | kind | BLOCK;
        gib += 1;
    }
    Table(table)
};

fn enable_mmu() {
    // Attribute 0 is Device-nGnRnE, attribute 1 is write-back.
    MAIR_EL1.set(0xff00);
    TTBR0_EL1.set(FLAT_MAP.0.as_ptr().addr() as u64);
    TCR_EL1.write(
        TCR_EL1::T0SZ.val(25)
            + TCR_EL1::IPS::Bits_40
            + TCR_EL1::EPD1::DisableTTBR1Walks
            + TCR_EL1::SH0::Inner
            + TCR_EL1::IRGN0::WriteBack_ReadAlloc_WriteAlloc_Cacheable
            + TCR_EL1::ORGN0::WriteBack_ReadAlloc_WriteAlloc_Cacheable,
    );
    barrier::isb(barrier::SY);
    SCTLR_EL1.modify(SCTLR_EL1::M::Enable + SCTLR_EL1::C::Cacheable + SCTLR_EL1::I::Cacheable);
    barrier::isb(barrier::SY);
}

extern "C" fn exception() -> ! {
    let (esr, elr, far) = if at_el3() {
        (ESR_EL3.get(), ELR_EL3.get(), FAR_EL3.get())
    } else {
        (ESR_EL1.get(), ELR_EL1.get(), FAR_EL1.get())
    };
    defmt::panic!("unexpected exception at {:#x}: ESR {:#x}, FAR {:#x}", elr, esr, far)
}

/// Starts core `index` through PSCI. It runs `work` and then sleeps. False if there is no such
/// core, it is already running, or this is EL3, where nothing answers the call.
pub fn start_core(index: usize, work: extern "C" fn()) -> bool {
    const CPU_ON: u64 = 0xc400_0003;
    if index >= CORES || at_el3() {
        return false;
    }
    let status: u64;
    // SAFETY: the new core starts in `enter`, on a stack of its own.
    unsafe {
        asm!(
            "smc #0",
            inout("x0") CPU_ON => status,
            in("x1") index,
            in("x2") enter,
            in("x3") work,
            clobber_abi("C"),
        );
    }
    status == 0
}

/// Ends QEMU with `status`.
pub fn exit(status: u32) -> ! {
    qemu_exit::AArch64::new().exit(status)
}

/// The MPIDR of the core inside the critical section. No MPIDR is zero.
static OWNER: AtomicU64 = AtomicU64::new(0);
/// In the restore state, beside the DAIF bits: this `acquire` took the lock.
const LOCKED: usize = 1;

struct OneCoreAtATime;
critical_section::set_impl!(OneCoreAtATime);

// SAFETY: interrupts are masked and `OWNER` keeps other cores out. EL3 has only one core, and
// with the MMU off it has no exclusives to lock with.
unsafe impl critical_section::Impl for OneCoreAtATime {
    unsafe fn acquire() -> usize {
        let daif: usize;
        // SAFETY: masking interrupts is always sound.
        unsafe { asm!("mrs {}, daif", "msr daifset, #3", out(reg) daif) };
        let me = MPIDR_EL1.get();
        if at_el3() || OWNER.load(Ordering::Relaxed) == me {
            return daif;
        }
        while OWNER.compare_exchange_weak(0, me, Ordering::Acquire, Ordering::Relaxed).is_err() {
            core::hint::spin_loop();
        }
        daif | LOCKED
    }

    unsafe fn release(state: usize) {
        if state & LOCKED != 0 {
            OWNER.store(0, Ordering::Release);
        }
        // SAFETY: this restores what the matching `acquire` found.
        unsafe { asm!("msr daif, {}", in(reg) state & !LOCKED) };
    }
}
