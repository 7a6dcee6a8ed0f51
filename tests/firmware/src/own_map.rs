//! A copy of the runtime's flat map, in which one GiB can change.

use core::arch::asm;
use core::sync::atomic::{AtomicU64, Ordering};

use aarch64_cpu::registers::{Readable, TTBR0_EL1, Writeable};

pub const GIB: u64 = 1 << 30;

#[repr(align(4096))]
struct Table([AtomicU64; 512]);

static TABLE: Table = Table([const { AtomicU64::new(0) }; 512]);

/// Moves this core to the copy, with the GiB at `from` mapped as [`redirect`] does.
pub fn install(from: u64, to: u64) {
    // SAFETY: the runtime's table has 512 entries and never changes.
    let flat = unsafe { &*(TTBR0_EL1.get() as *const [u64; 512]) };
    for gib in (0..flat.len()).filter(|&gib| gib as u64 != from / GIB) {
        TABLE.0[gib].store(flat[gib], Ordering::Release);
    }
    redirect(from, to);
    TTBR0_EL1.set(TABLE.0.as_ptr().addr() as u64);
    // SAFETY: invalidating is harmless.
    unsafe { asm!("dsb sy", "isb", "tlbi vmalle1", "dsb sy", "isb") };
}

/// Maps the GiB at `from` to `to`, with the attributes of RAM. It invalidates nothing.
pub fn redirect(from: u64, to: u64) {
    let attributes = TABLE.0[1].load(Ordering::Acquire) - GIB;
    TABLE.0[(from / GIB) as usize].store(to | attributes, Ordering::Release);
}
