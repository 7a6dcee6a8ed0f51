//! Four cores use the window at once, each its own register, and none disturbs another.

#![no_std]
#![no_main]

#[path = "../cores.rs"]
mod cores;

use cmn700::{Bus, Mmio};
use cores::CORES;

const ROUNDS: u64 = 2000;
/// Offsets of the root node that the model does not define, and so keeps as plain storage.
const SCRATCH: u32 = 0x7000;

fn window() -> Mmio {
    // SAFETY: the window is Device memory, and each core writes only its own register.
    unsafe { Mmio::new(0x1_4000_0000, 1 << 30) }
}

extern "C" fn count() {
    let own = SCRATCH + 8 * cores::this() as u32;
    cores::meet();
    let mut bus = window();
    for _ in 0..ROUNDS {
        let value = bus.read64(own);
        bus.write64(own, value + 1);
    }
    cores::meet();
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    cores::all_do(count);
    defmt::assert!(!rt::start_core(CORES, count));
    for core in 0..CORES as u32 {
        defmt::assert_eq!(window().read64(SCRATCH + 8 * core), ROUNDS);
    }
    rt::exit(0)
}
