//! Each form of load and store does on the window what QEMU makes it do on RAM.

#![no_std]
#![no_main]

use core::arch::asm;

use aarch64_cpu::asm::barrier::{SY, isb};
use aarch64_cpu::registers::{CPACR_EL1, Writeable};

/// Offsets of the root node that the model does not define, and so keeps as plain storage.
const SCRATCH: *mut u64 = 0x1_4000_7000_usize as _;
const WORDS: usize = 8;

/// Everything that an instruction can change.
#[derive(PartialEq, defmt::Format)]
struct Effect {
    base_moved: u64,
    general: [u64; 2],
    vectors: [u128; 2],
    memory: [u64; WORDS],
}

/// Runs the instructions with `x0` at the middle of `memory`, and `x3` = 1.
macro_rules! effect {
    ($memory:expr, $instructions:literal) => {{
        let memory: *mut u64 = $memory;
        let mut vectors = [0x0101_0202_0303_0404_0505_0606_0707_0808_u128, u128::MAX / 7];
        let mut general = [0xa1a2_a3a4_a5a6_a7a8, 0xb1b2_b3b4_b5b6_b7b8];
        // SAFETY: every form stays inside the `WORDS` words, and restores the stack pointer.
        unsafe {
            for word in 0..WORDS {
                memory.add(word).write_volatile(0x8182_8384_9192_9394 + word as u64);
            }
            let middle = memory.add(WORDS / 2).addr() as u64;
            let base: u64;
            asm!(
                ".arch_extension fp",
                "ldp q0, q31, [{vectors}]",
                $instructions,
                "stp q0, q31, [{vectors}]",
                ".arch_extension nofp",
                vectors = in(reg) &raw mut vectors,
                inout("x0") middle => base,
                inout("x1") general[0],
                inout("x30") general[1],
                inout("x3") 1 => _,
            );
            let memory = core::array::from_fn(|word| memory.add(word).read_volatile());
            Effect { base_moved: base.wrapping_sub(middle), general, vectors, memory }
        }
    }};
}

macro_rules! compare {
    ($($instructions:literal),* $(,)?) => {{
        let mut ram = [0u128; WORDS / 2];
        $(
            let on_ram = effect!(ram.as_mut_ptr().cast(), $instructions);
            defmt::assert_eq!(effect!(SCRATCH, $instructions), on_ram, "{=str}", $instructions);
        )*
        [$($instructions),*].len()
    }};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    CPACR_EL1.write(CPACR_EL1::FPEN::TrapNothing);
    isb(SY);
    let forms = compare![
        "ldr x1, [x0]",
        "ldr w30, [x0, #4]",
        "ldrsw x1, [x0, #4]",
        "ldur x1, [x0, #-8]",
        "ldr x1, [x0, x3, lsl #3]",
        "ldar x1, [x0]",
        "ldr xzr, [x0]; str xzr, [x0, #8]",
        "str x30, [x0]",
        "str w1, [x0, #4]",
        "stlr w1, [x0]",
        "ldr x1, [x0], #8",
        "ldr w1, [x0, #-4]!",
        "ldrsw x30, [x0], #-4",
        "str x1, [x0, #16]!",
        "str wzr, [x0], #4",
        "ldp x1, x30, [x0]",
        "ldp w30, w1, [x0, #-8]!",
        "ldpsw x1, x30, [x0], #8",
        "ldnp x1, x30, [x0, #16]",
        "ldp xzr, x1, [x0]",
        "stp x1, x30, [x0, #-16]!",
        "stp xzr, x1, [x0], #16",
        "stp w1, w30, [x0]",
        "mov x3, sp; mov sp, x0; stp x1, x30, [sp, #-16]!; mov x0, sp; mov sp, x3",
        "msr spsel, #0; mov sp, x0; ldr x1, [sp], #16; mov x0, sp; msr spsel, #1",
        "ldr q0, [x0]",
        "ldr d31, [x0, x3, lsl #3]",
        "ldr s0, [x0], #4",
        "str q31, [x0, #-16]!",
        "stur d0, [x0, #-8]",
        "ldp q31, q0, [x0]",
        "ldp s0, s31, [x0]",
        "stp q0, q31, [x0, #-32]",
        "stp d31, d0, [x0], #16",
    ];
    defmt::info!("{} forms agree", forms);
    rt::exit(0)
}
