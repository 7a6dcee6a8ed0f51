//! What the plugin sends to `cmn700 branches`: a stream of 32-bit words in the host's byte order.
//!
//! [`DEFINE`] introduces a block of straight-line code. It is followed by the block's address, its
//! instruction count, and each instruction's size and bits. Blocks are numbered from 0 as they are
//! defined. Any other word says that a block starts to run: it is the block's number, plus
//! [`CUT_SHORT`] if the block before never reached its last instruction.

pub const DEFINE: u32 = u32::MAX;
pub const CUT_SHORT: u32 = 1 << 31;
