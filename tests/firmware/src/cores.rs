//! Four cores that work in step.

use core::sync::atomic::{AtomicUsize, Ordering};

use aarch64_cpu::registers::{MPIDR_EL1, Readable};

pub const CORES: usize = 4;

/// The number of the core that calls it.
pub fn this() -> usize {
    MPIDR_EL1.get() as usize & 0xff
}

/// Starts the other cores on `work`, and does it too.
pub fn all_do(work: extern "C" fn()) {
    for core in 1..CORES {
        defmt::assert!(rt::start_core(core, work), "no core {}", core);
    }
    work();
}

/// Returns once every core has called it as often as this one.
pub fn meet() {
    static ARRIVALS: AtomicUsize = AtomicUsize::new(0);
    let everyone = (ARRIVALS.fetch_add(1, Ordering::AcqRel) + 1).next_multiple_of(CORES);
    while ARRIVALS.load(Ordering::Acquire) < everyone {
        core::hint::spin_loop();
    }
}
