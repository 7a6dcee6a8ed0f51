//! Which local counters a node's events can reach.

use crate::hw::mesh::{Mesh, Node, NodeKind};

/// How many events a node can select at once. A monitor has as many local counters.
pub const SLOTS: u16 = 4;
/// How many global counters a DTC has.
pub const GLOBALS: u16 = 8;
/// The cycle counter's bit in the overflow status.
pub const CYCLES_OVERFLOW: u64 = 1 << GLOBALS;

/// The monitor (DTM) that counts a node's events, and the inputs at which they arrive there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wiring {
    /// The crosspoint that holds the monitor.
    pub xp: Node,
    /// The monitor's number in that crosspoint.
    pub dtm: u16,
    /// The input of the node's slot 0. The inputs of its other slots follow.
    first_input: u8,
}

impl Wiring {
    /// Returns the wiring of `node`. `multi_dtm` says that each pair of ports has a monitor of its
    /// own, as the root's `mxp_multiple_dtm_en` reports.
    pub fn of(mesh: Mesh, node: Node, multi_dtm: bool) -> Option<Self> {
        if node.kind() == NodeKind::Xp {
            return Some(Self { xp: node, dtm: 0, first_input: 4 });
        }
        let (xp, at) = (mesh.crosspoint(node.id())?, mesh.locate(node.id())?);
        let (dtm, port) = if multi_dtm { (at.port / 2, at.port % 2) } else { (0, at.port) };
        Some(Self { xp, dtm: dtm.into(), first_input: 0x10 + 16 * port + 4 * at.device })
    }

    /// Returns the value of `pmevcnt_input_sel` that picks this slot of the node.
    pub fn input(self, slot: u16) -> u64 {
        u64::from(self.first_input) + u64::from(slot)
    }
}
