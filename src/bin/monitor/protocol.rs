//! How the command starts the monitor. Both compile this file.

#![allow(dead_code, reason = "each side uses its half")]

use core::ops::Range;

/// The memory that the guest sees.
pub const GUEST_RAM: Range<u64> = 0x4000_0000..0xc000_0000;
/// The memory that only the monitor sees.
pub const MONITOR: Range<u64> = 0xc000_0000..0xe000_0000;
/// Where the command loads [`Boot`], and after it the words of the mesh.
pub const BOOT: u64 = 0xdc00_0000;
/// The most words that fit there.
pub const MAX_WORDS: usize = ((JOURNAL - BOOT) as usize - size_of::<Boot>()) / 8;
/// Where the monitor keeps the journal's shared part.
pub const JOURNAL: u64 = MONITOR.end - 0x2_0000;
/// The shared peripheral interrupt that the mesh's counters raise.
pub const MESH_INTERRUPT: u32 = 200;
/// The most cores that a guest can have.
pub const MAX_CORES: usize = 8;

/// How to start the guest.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Boot {
    pub entry: u64,
    /// The guest's first `x0`.
    pub argument: u64,
    /// QEMU's file descriptor for the journal's pipe.
    pub pipe: u64,
    /// 1 for the Non-secure view.
    pub non_secure: u64,
    /// 1 to have each access sent at once.
    pub trace: u64,
    /// 1 to have the counts and error records that traffic changes sent too.
    pub mirror: u64,
    /// How many words follow.
    pub words: u64,
}

impl Boot {
    /// The fields as they lie in memory.
    pub fn words(self) -> [u64; 7] {
        let Self { entry, argument, pipe, non_secure, trace, mirror, words } = self;
        [entry, argument, pipe, non_secure, trace, mirror, words]
    }
}
