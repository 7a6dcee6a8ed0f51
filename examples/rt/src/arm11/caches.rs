//! Turns the caches on, which for data takes the MMU.

use core::arch::asm;

const SECTION_SHIFT: usize = 20;
/// Both boards have RAM this far, and their devices beyond.
const RAM_SECTIONS: usize = 256;
/// A section that every mode may read and write.
const SECTION: u32 = 0b11 << 10 | 0b10;
const WRITE_BACK: u32 = 0b11 << 2;
const DEVICE_NEVER_EXECUTED: u32 = 1 << 4 | 0b01 << 2;
/// SCTLR's XP (ARMv6 page tables), I, C and M.
const SCTLR_CACHES_ON: u32 = 1 << 23 | 1 << 12 | 1 << 2 | 1;

#[repr(align(16384))]
struct Table([u32; 4096]);

static FLAT_MAP: Table = {
    let mut table = [0; 4096];
    let mut index = 0;
    while index < table.len() {
        let kind = if index < RAM_SECTIONS { WRITE_BACK } else { DEVICE_NEVER_EXECUTED };
        table[index] = (index << SECTION_SHIFT) as u32 | SECTION | kind;
        index += 1;
    }
    Table(table)
};

/// # Safety
///
/// The MMU and the data cache must be off, so that the cache holds nothing of value.
pub unsafe fn enable() {
    // SAFETY: every address maps to itself.
    unsafe {
        asm!(
            "mcr p15, 0, {zero}, c7, c7, 0",  // invalidate both caches
            "mcr p15, 0, {zero}, c8, c7, 0",  // and the TLB
            "mcr p15, 0, {zero}, c7, c10, 4", // DSB
            "mcr p15, 0, {zero}, c2, c0, 2",  // TTBCR: one table for everything
            "mcr p15, 0, {table}, c2, c0, 0", // TTBR0
            "mcr p15, 0, {client}, c3, c0, 0", // DACR: domain 0 obeys the table
            "mcr p15, 0, {zero}, c7, c5, 4",  // flush the prefetch buffer
            "mrc p15, 0, {sctlr}, c1, c0, 0",
            "orr {sctlr}, {sctlr}, {on}",
            "mcr p15, 0, {sctlr}, c1, c0, 0",
            "mcr p15, 0, {zero}, c7, c5, 6",  // flush the BTAC
            "mcr p15, 0, {zero}, c7, c5, 4",
            zero = in(reg) 0,
            client = in(reg) 1,
            table = in(reg) FLAT_MAP.0.as_ptr(),
            on = in(reg) SCTLR_CACHES_ON,
            sctlr = out(reg) _,
        );
    }
}
