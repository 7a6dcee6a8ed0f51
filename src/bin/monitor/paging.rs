//! Translation tables. Both stages map one to one.

use alloc::boxed::Box;
use core::ops::Range;
use core::sync::atomic::{AtomicU64, Ordering};

use aarch64_cpu::asm::barrier::{SY, dsb, isb};
use aarch64_cpu::registers::*;

use crate::protocol::GUEST_RAM;

const GIB: u64 = 1 << 30;
/// The size of a stage-2 block, to which holes are rounded out.
pub const BLOCK_SIZE: u64 = 1 << 21;

const TABLE: u64 = 0b11;
/// A valid block: accessed and inner shareable.
const BLOCK: u64 = 1 << 10 | 3 << 8 | 0b01;
/// Stage 2: readable, writable and write-back, so that the guest's own attributes decide.
const UNRESTRICTED: u64 = 3 << 6 | 0xf << 2;
/// TCR_EL2 and VTCR_EL2: RES1, 48-bit output, 4 KiB pages, cached and shared walks.
const WALKS: u64 = 1 << 31 | 5 << 16 | 3 << 12 | 1 << 10 | 1 << 8;

#[repr(align(4096))]
struct Table([u64; 512]);

impl Table {
    fn address(&'static self) -> u64 {
        self.0.as_ptr().addr() as u64
    }

    fn leak(entry: impl FnMut(usize) -> u64) -> u64 {
        Box::leak(Box::new(Self(core::array::from_fn(entry)))).address()
    }
}

/// Devices (attribute 1) in the first GiB, then three of RAM.
static MONITOR_MAP: Table = {
    let mut table = [0; 512];
    table[0] = BLOCK | 1 << 2;
    let mut gib = 1;
    while gib < 4 {
        table[gib] = (gib as u64 * GIB) | BLOCK;
        gib += 1;
    }
    Table(table)
};

static GUEST_MAP: AtomicU64 = AtomicU64::new(0);

/// Turns this core's MMU on: locks need Normal memory.
pub fn map_monitor() {
    MAIR_EL2.set(0x00ff);
    TTBR0_EL2.set(MONITOR_MAP.address());
    TCR_EL2.set(WALKS | 1 << 23 | (64 - 39));
    isb(SY);
    SCTLR_EL2.modify(SCTLR_EL2::M::Enable + SCTLR_EL2::C::Cacheable + SCTLR_EL2::I::Cacheable);
    isb(SY);
}

/// Gives the guest the board's devices and its RAM, less `holes`. Every other address traps.
pub fn build_guest_map(holes: &[Range<u64>]) {
    let block = |address: u64| {
        let hole = holes.iter().any(|hole| hole.start < address + BLOCK_SIZE && address < hole.end);
        if hole { 0 } else { address | UNRESTRICTED | BLOCK }
    };
    let level1 = Table::leak(|gib| match gib as u64 * GIB {
        base @ ..GUEST_END => Table::leak(|n| block(base + n as u64 * BLOCK_SIZE)) | TABLE,
        _ => 0,
    });
    let level0 = Table::leak(|index| if index == 0 { level1 | TABLE } else { 0 });
    GUEST_MAP.store(level0, Ordering::Release);
    dsb(SY);
}

const GUEST_END: u64 = GUEST_RAM.end;

/// Points this core's stage 2 at the guest's map.
pub fn map_guest() {
    const START_AT_LEVEL_0: u64 = 2 << 6;
    VTCR_EL2.set(WALKS | START_AT_LEVEL_0 | (64 - 48));
    VTTBR_EL2.set(GUEST_MAP.load(Ordering::Acquire));
}
