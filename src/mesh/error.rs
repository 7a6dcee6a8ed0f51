//! Why discovery can fail.

use super::NodeId;
use core::fmt;

/// A part number, as the root node reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Part(pub u16);

impl Part {
    /// The one part that this crate drives.
    pub const CMN_700: Self = Self(0x43c);
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.0 {
            0x434 => "CMN-600",
            0x436 => "CMN-650",
            0x43a => "CI-700",
            0x43c => "CMN-700",
            0x43e => "CMN S3",
            _ => "unknown product",
        };
        write!(f, "{name} (part {:#x})", self.0)
    }
}

/// The window does not hold a sound CMN-700, or the storage is too small for it.
///
/// Offsets count from the root node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum DiscoveryError {
    #[error("a window of {size:#x} bytes cannot hold even the root node")]
    WindowTooSmall { size: u32 },
    #[error("no root node at the base of the window: its node type reads {node_type:#x}, not 0x2")]
    NoRoot { node_type: u16 },
    #[error("this is a {0}, not a CMN-700")]
    WrongPart(Part),
    #[error("revision r{0} is newer than any known; r3 is the latest")]
    UnknownRevision(u8),
    #[error(
        "the node at offset {offset:#x} lists {count} children at {pointers:#x}, which cannot be"
    )]
    BadChildList { offset: u32, count: u16, pointers: u16 },
    #[error(
        "child pointer {pointer:#x}, at offset {offset:#x}, is misaligned or leaves the window"
    )]
    BadPointer { offset: u32, pointer: u32 },
    #[error(
        "the node at offset {offset:#x} has type {node_type:#x} and ID {id}, which do not fit its parent"
    )]
    BadNode { offset: u32, node_type: u16, id: NodeId },
    #[error("the node at offset {offset:#x} is listed twice")]
    ListedTwice { offset: u32 },
    #[error("crosspoint {xp} reports {ports} ports, which cannot be")]
    BadPortCount { xp: NodeId, ports: u8 },
    #[error("port {port} of crosspoint {xp} reports {devices} devices, which cannot be")]
    BadDeviceCount { xp: NodeId, port: u8, devices: u8 },
    #[error("the {crosspoints} crosspoints do not form a mesh from 1x1 to 12x12")]
    BadGeometry { crosspoints: u16 },
    #[error("the mesh needs storage for {needed} nodes, and there is room for {given}")]
    StorageTooSmall { needed: u16, given: u16 },
    #[error("{0} is named as harvested, but is no HN-F, HN-S or RN-F")]
    NotHarvestable(NodeId),
    #[error(
        "the pointer to node {0} does not spell its ID, so harvested nodes cannot be told apart unread"
    )]
    OpaquePointer(NodeId),
}
