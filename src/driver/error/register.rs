//! The register that an error or a finding is about.

use crate::hw::explained::{Explain, Printer, say};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::{self, Block, Revision};
use core::fmt;

/// A register of a node. Printing it gives Arm's name, and so links some 50 KB of tables. Within an
/// [`Error`](crate::Error) it prints by offset instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterId {
    /// The node's ID.
    pub node: NodeId,
    /// The node's kind.
    pub kind: NodeKind,
    /// The mesh's revision.
    pub revision: Revision,
    /// The offset within the node.
    pub offset: u16,
}

impl RegisterId {
    pub(crate) const fn new(node: Node, offset: u16, revision: Revision) -> Self {
        Self { node: node.id(), kind: node.kind(), revision, offset }
    }
}

impl fmt::Display for RegisterId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ", self.kind, self.node)?;
        let blocks = [self.kind.block(), Block::Any];
        match regs::instances(self.revision)
            .find(|it| blocks.contains(&it.block) && it.offset() == self.offset)
        {
            Some(register) => write!(f, "{register}"),
            None => write!(f, "register {:#x}", self.offset),
        }
    }
}

/// It logs the offset, so that the tables of names are not linked.
#[cfg(feature = "defmt")]
impl defmt::Format for RegisterId {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{} {} register {=u16:#x}", self.kind, self.node, self.offset);
    }
}

impl Explain for RegisterId {
    fn explain(&self, out: &mut Printer) {
        say!(out, "{} {} register {:#x}", self.kind, self.node, self.offset);
    }
}
