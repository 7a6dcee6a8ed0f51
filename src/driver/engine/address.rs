//! Naming a register in one word.

use crate::hw::mesh::Node;
use crate::hw::regs::{Reg, Register};

/// A register of a node, without its type, so that the code which accesses it exists only once.
/// It holds the offset from the root. Alignment frees bit 0, which marks a 32-bit register.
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

    pub const fn is_narrow(self) -> bool {
        self.0 & 1 != 0
    }

    pub const fn offset_from_root(self) -> u32 {
        self.0 & !1
    }
}
