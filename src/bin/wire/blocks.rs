//! What the plugin sends to `cmn700 branches`: a stream of 32-bit words in the host's byte order.
//!
//! A word below [`FIRST_TAG`] says that a block of straight-line code starts to run. It is the
//! block's number, plus [`CUT_SHORT`] if the block before never reached its last instruction. Any
//! other word is a tag, and one word follows it.

pub const CUT_SHORT: u32 = 1 << 31;
pub const FIRST_TAG: u32 = FLUSH_BTAC_ENTRY;

/// Introduces a block, with its address. Then come its instruction count, and each instruction's
/// size and bits. Blocks are numbered from 0 as they are defined.
pub const DEFINE: u32 = u32::MAX;
/// The next block is the vector of an interrupt or a prefetch abort, which came just before the
/// instruction at this address.
pub const INTERRUPT: u32 = u32::MAX - 1;
/// The next block is the vector of a data abort, in the instruction at this address.
pub const ABORT: u32 = u32::MAX - 2;
/// The guest writes this value to SCTLR.
pub const SCTLR: u32 = u32::MAX - 3;
/// The guest writes this value to ACTLR.
pub const ACTLR: u32 = u32::MAX - 4;
/// The guest reads ACTLR. The word means nothing.
pub const ACTLR_READ: u32 = u32::MAX - 5;
/// The guest empties the BTAC. The word means nothing.
pub const FLUSH_BTAC: u32 = u32::MAX - 6;
/// The guest flushes the BTAC's entry for this address.
pub const FLUSH_BTAC_ENTRY: u32 = u32::MAX - 7;

/// Whether the ARM instruction `bits` waits for an interrupt, as `WFI` or through CP15. The plugin
/// sends all that it has before one.
pub fn sleeps(bits: u32) -> bool {
    bits & 0x0fff_ffff == 0x0320_f003 || bits & 0x0fff_0fff == 0x0e07_0f90
}
