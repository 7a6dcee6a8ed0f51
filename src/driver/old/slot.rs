//! Naming a register in one word.

use crate::hw::mesh::Node;
use crate::hw::regs::{Reg, Register};

/// A register of a node, with its type erased, so that the code which accesses it exists once.
/// It is one word: the register's address, with two flags in the low bits that alignment frees.
#[derive(Clone, Copy)]
pub(super) struct Slot(u32);

impl Slot {
    /// It has 32 bits, not 64.
    pub const NARROW: u32 = 1;
    /// It is known to be as reset left it.
    pub const FRESH: u32 = 2;

    #[inline(always)]
    pub const fn wide(node: Node, offset: u16) -> Self {
        Self(node.address(offset))
    }

    #[inline(always)]
    pub const fn of<R: Register>(node: Node, register: Reg<R>) -> Self {
        Self::wide(node, 0).to(register)
    }

    /// From the start of a node to one of its registers.
    #[inline(always)]
    pub const fn to<R: Register>(self, register: Reg<R>) -> Self {
        self.at(
            register.offset() | if const { R::DEF.bits == 32 } { Self::NARROW as u16 } else { 0 }
        )
    }

    #[inline(always)]
    pub const fn at(self, offset: u16) -> Self {
        Self(self.0.wrapping_add(offset as u32))
    }

    #[inline(always)]
    pub const fn with(self, flag: u32, set: bool) -> Self {
        Self(if set { self.0 | flag } else { self.0 & !flag })
    }

    pub const fn is(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub const fn address(self) -> u32 {
        self.0 & !(Self::NARROW | Self::FRESH)
    }
}
