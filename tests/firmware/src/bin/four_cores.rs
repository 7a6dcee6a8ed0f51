//! Four cores use the window at once, each its own register, and none disturbs another.

#![no_std]
#![no_main]

use core::sync::atomic::{AtomicU32, Ordering};

use cmn700::{Bus, Mmio};

const CORES: u32 = 4;
const ROUNDS: u64 = 2000;
/// Offsets of the root node that the model does not define, and so keeps as plain storage.
const SCRATCH: u32 = 0x7000;

static STARTED: AtomicU32 = AtomicU32::new(0);
static FINISHED: AtomicU32 = AtomicU32::new(0);

fn window() -> Mmio {
    // SAFETY: the window is Device memory, and each core writes only its own register.
    unsafe { Mmio::new(0x1_4000_0000, 1 << 30) }
}

fn wait_for_all(counter: &AtomicU32) {
    while counter.load(Ordering::Acquire) < CORES {
        core::hint::spin_loop();
    }
}

extern "C" fn count() {
    let own = SCRATCH + 8 * STARTED.fetch_add(1, Ordering::AcqRel);
    wait_for_all(&STARTED);
    let mut bus = window();
    for _ in 0..ROUNDS {
        let value = bus.read64(own);
        bus.write64(own, value + 1);
    }
    FINISHED.fetch_add(1, Ordering::AcqRel);
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    for core in 1..CORES as usize {
        defmt::assert!(rt::start_core(core, count), "no core {}", core);
    }
    defmt::assert!(!rt::start_core(CORES as usize, count));
    count();
    wait_for_all(&FINISHED);
    for core in 0..CORES {
        defmt::assert_eq!(window().read64(SCRATCH + 8 * core), ROUNDS);
    }
    rt::exit(0)
}
