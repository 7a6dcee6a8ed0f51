//! Each atomic and exclusive does on the model's memory what QEMU does on RAM. Then one goes to an
//! HN-I, and aborts.

#![no_std]
#![no_main]

#[path = "../mesh_memory.rs"]
mod mesh_memory;
#[path = "../own_map.rs"]
mod own_map;

use core::arch::asm;

use cmn700::Node;
use cmn700::ras::{Reporting, Space};
use mesh_memory::{CACHED, IO, UNCACHED};

/// Takes the address in x0 and works on x2 to x5.
type Form = (&'static str, fn(u64, &mut [u64; 4]));

macro_rules! form {
    ($($text:expr),+) => {
        (concat!($($text),+), |address, [a, b, c, d]| {
            // SAFETY: the address is of 16 bytes that are set aside for this.
            unsafe {
                asm!(
                    ".arch_extension lse",
                    concat!($($text),+),
                    in("x0") address,
                    inout("x2") *a, inout("x3") *b, inout("x4") *c, inout("x5") *d,
                );
            }
        })
    };
}

macro_rules! in_each_size {
    ($($name:literal)+) => {
        [$(
            form!($name, "b w2, w4, [x0]"),
            form!($name, "h w2, w4, [x0]"),
            form!($name, " w2, w4, [x0]"),
            form!($name, " x2, x4, [x0]"),
        )+]
    };
}

const SIZED: [Form; 40] = in_each_size!(
    "ldadd" "ldclra" "ldeorl" "ldsetal" "ldsmax" "ldsmin" "ldumax" "ldumin" "swpal" "casa"
);

const OTHERS: [Form; 17] = [
    form!("stadd x2, [x0]"),
    form!("stsminh w2, [x0]"),
    form!("swp xzr, x2, [x0]"),
    form!("ldadd x2, x2, [x0]"),
    form!("casp x2, x3, x4, x5, [x0]"),
    form!("caspal w2, w3, w4, w5, [x0]"),
    form!("ldxrb w2, [x0]; stxrb w3, w4, [x0]"),
    form!("ldaxrh w2, [x0]; add w4, w4, w2; stlxrh w3, w4, [x0]"),
    form!("ldxr wzr, [x0]; stxr w3, wzr, [x0]"),
    form!("ldxr x2, [x0]; b 2f; clrex; 2: eor x4, x4, x2; stxr w3, x4, [x0]"),
    form!("ldxp w2, w3, [x0]; stxp w2, w4, w5, [x0]"),
    form!("ldaxp x2, x3, [x0]; stlxp w2, x5, x4, [x0]"),
    form!("ldxr x2, [x0]; ldr x4, [x0, #8]; stxr w3, x4, [x0]"),
    // These stores fail: after a CLREX, the second for one load, and after a load elsewhere.
    form!("ldxr x2, [x0]; nop; clrex; stxr w3, x4, [x0]"),
    form!("ldxr x2, [x0]; stxr w3, x4, [x0]; stxr w2, x5, [x0]"),
    form!("ldxr x2, [x0]; add x5, x0, #8; ldxr x5, [x5]; stxr w3, x4, [x0]"),
    // What traps between the two is not lost.
    form!("ldxr x2, [x0]; mrs x3, mdscr_el1; ldr x4, [x0, #8]; tlbi vmalle1is; clrex"),
];

const MEMORY: [u64; 2] = [0x8877_6655_c433_a291, 0x0123_4567_89ab_cdef];

/// Compares hold for the first in 64 bits and the second in 32. The last has the other signs.
const OPERANDS: [[u64; 4]; 3] = [
    [MEMORY[0], MEMORY[1], 0x1111_2222_3333_4444, 0xf555_6666_7777_8888],
    [0xffff_ffff_c433_a291, 0x8877_6655, u64::MAX, 7],
    [0x7000_0000_7000_707f, 1, 2, 3],
];

/// The registers and the memory afterwards.
fn outcome(form: &Form, address: u64, mut registers: [u64; 4]) -> ([u64; 4], [u64; 2]) {
    let memory = address as *mut [u64; 2];
    // SAFETY: as in `form`.
    unsafe { memory.write_volatile(MEMORY) };
    form.1(address, &mut registers);
    // SAFETY: as in `form`.
    (registers, unsafe { memory.read_volatile() })
}

/// The status of an exclusive store straight after a read of the window.
fn store_after_window_access(address: u64) -> u64 {
    let form: Form = form!("ldxr x2, [x0]; ldr x5, [x5]; stxr w3, x4, [x0]");
    outcome(&form, address, [0, 0, 0, 0x1_4000_0000]).0[1]
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut nodes = [Node::EMPTY; 512];
    let mut cmn = mesh_memory::bring_up(&mut nodes);
    for space in [Space::Secure, Space::NonSecure] {
        defmt::unwrap!(cmn.set_error_reporting(space, Reporting::Log));
    }
    mesh_memory::map_cached();
    let mut ram = 0_u128;
    let ram = (&raw mut ram).expose_provenance() as u64;
    for form in SIZED.iter().chain(&OTHERS) {
        for operands in OPERANDS {
            let expected = outcome(form, ram, operands);
            for address in [CACHED, UNCACHED] {
                let found = outcome(form, address, operands);
                defmt::assert_eq!(found, expected, "{} at {:#x}", form.0, address);
            }
        }
    }
    defmt::println!("{} forms agree", SIZED.len() + OTHERS.len());
    // In RAM the return from the trap clears the core's own monitor.
    defmt::assert_eq!([CACHED, UNCACHED, ram].map(store_after_window_access), [0, 0, 1]);
    outcome(&SIZED[3], IO + 16, OPERANDS[0]);
    rt::exit(0)
}
