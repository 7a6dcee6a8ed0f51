//! Times trapped register accesses against a trap that does not reach the model.

#![no_std]
#![no_main]

use aarch64_cpu::registers::{CNTFRQ_EL0, CNTVCT_EL0, Readable};
use cmn700::{Bus, Mmio};

const ROUNDS: u32 = 40;
const ACCESSES: u32 = 2000;
const NODE_INFO: u32 = 0;
const CHILD_POINTERS: u32 = 0x100;
const SECURE_ACCESS: u32 = 0x980;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: the monitor serves both ranges, and nothing else uses them.
    let (mut empty, mut mesh) =
        unsafe { (Mmio::new(0x0c00_0000, 8), Mmio::new(0x1_4000_0000, 1 << 30)) };
    let crosspoint = mesh.read32(CHILD_POINTERS);
    // Rounds take turns and the best of each counts, which keeps the host's load out of the ratio.
    let mut best = [u64::MAX; 3];
    for _ in 0..ROUNDS {
        let round = [
            nanoseconds(|| _ = empty.read64(0)),
            nanoseconds(|| _ = mesh.read64(crosspoint + NODE_INFO)),
            nanoseconds(|| mesh.write64(SECURE_ACCESS, 0)),
        ];
        best = core::array::from_fn(|kind| best[kind].min(round[kind]));
    }
    let [empty, read, write] = best;
    defmt::info!("empty trap: {} ns", empty);
    defmt::info!("register read: {} ns, {}% of that", read, 100 * read / empty);
    defmt::info!("register write: {} ns, {}% of that", write, 100 * write / empty);
    rt::exit(0)
}

fn nanoseconds(mut access: impl FnMut()) -> u64 {
    let start = CNTVCT_EL0.get();
    (0..ACCESSES).for_each(|_| access());
    (CNTVCT_EL0.get() - start) * 1_000_000_000 / CNTFRQ_EL0.get() / u64::from(ACCESSES)
}
