//! The address and width of a register, in one word.

use crate::hw::mesh::Node;
use crate::hw::regs::{Reg, Register};

/// A register of a node, without its Rust type, so that the code which accesses registers exists
/// only once.
///
/// It holds the register's offset from the root. Offsets are aligned, so bit 0 is free to mark a
/// 32-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(u32);

impl Address {
    /// The register at `offset` in `node`, which is `bits` wide.
    pub const fn new(node: Node, offset: u16, bits: u8) -> Self {
        Self(node.address(offset) | (bits == 32) as u32)
    }

    pub const fn of<R: Register>(node: Node, register: Reg<R>) -> Self {
        Self::new(node, register.offset(), const { R::DEF.bits })
    }

    /// Whether the register has 32 bits. All others have 64.
    pub const fn is_narrow(self) -> bool {
        self.0 & 1 != 0
    }

    pub const fn offset_from_root(self) -> u32 {
        self.0 & !1
    }
}
