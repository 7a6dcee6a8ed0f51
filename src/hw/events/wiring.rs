//! Which local counters a node's events can reach.

use crate::hw::mesh::{Mesh, Node, NodeKind};

/// Event slots in a node, and local counters in a monitor.
pub const SLOTS: u16 = 4;
/// Global counters in a DTC.
pub const GLOBALS: u16 = 8;
/// The cycle counter's bit in the overflow status.
pub const CYCLES_OVERFLOW: u64 = 1 << GLOBALS;

/// The monitor that a node reports to, and the input at which it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wiring {
    pub xp: Node,
    pub dtm: u16,
    /// The input of slot 0. The others follow.
    first_input: u8,
}

impl Wiring {
    /// `multi_dtm` is the root's `mxp_multiple_dtm_en`.
    pub fn of(mesh: Mesh, node: Node, multi_dtm: bool) -> Option<Self> {
        if node.kind() == NodeKind::Xp {
            return Some(Self { xp: node, dtm: 0, first_input: 4 });
        }
        let (xp, at) = (mesh.crosspoint(node.id())?, mesh.locate(node.id())?);
        let (dtm, port) = if multi_dtm { (at.port / 2, at.port % 2) } else { (0, at.port) };
        Some(Self { xp, dtm: dtm.into(), first_input: 0x10 + 16 * port + 4 * at.device })
    }

    pub fn input(self, slot: u16) -> u64 {
        u64::from(self.first_input) + u64::from(slot)
    }
}
