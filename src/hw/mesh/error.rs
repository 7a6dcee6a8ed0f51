//! Why discovery can fail.

use super::id::NodeId;
use crate::hw::explained::{Explain, Printer, displayed, explained, say};

/// A part number, as the root node reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Part(pub u16);

impl Part {
    /// The one part that this crate drives.
    pub(crate) const CMN_700: Self = Self(0x43c);
}

displayed!(Part);

impl Explain for Part {
    fn explain(&self, out: &mut Printer) {
        let name = match self.0 {
            0x434 => "CMN-600",
            0x436 => "CMN-650",
            0x43a => "CI-700",
            0x43c => "CMN-700",
            0x43e => "CMN S3",
            _ => "product that is not known",
        };
        say!(out, "{} (part {:#x})", name, self.0);
    }
}

explained! {
    /// The window does not hold a sound CMN-700, or the storage is too small for it.
    ///
    /// Offsets count from the root node.
    pub enum DiscoveryError {
        WindowTooSmall { size: u32 }
            => "a window of {:#x} bytes cannot hold even the root node", size;
        NoRoot { node_type: u16 }
            => "no root node at the base of the window: its node type reads {:#x}, not 0x2",
            node_type;
        WrongPart(part: Part) => "this is a {}, not a CMN-700", part;
        UnknownRevision(number: u8)
            => "revision r{} is newer than any known; r3 is the latest", number;
        BadChildList { offset: u32, count: u16, pointers: u16 }
            => "the node at offset {:#x} lists {} children at {:#x}, which cannot be",
            offset, count, pointers;
        BadPointer { offset: u32, pointer: u32 }
            => "child pointer {:#x}, at offset {:#x}, is misaligned or leaves the window",
            pointer, offset;
        BadNode { offset: u32, node_type: u16, id: NodeId }
            => "the node at offset {:#x} has type {:#x} and ID {}, which do not fit its parent",
            offset, node_type, id;
        ListedTwice { offset: u32 } => "the node at offset {:#x} is listed twice", offset;
        BadPortCount { xp: NodeId, ports: u8 }
            => "crosspoint {} reports {} ports, which cannot be", xp, ports;
        BadDeviceCount { xp: NodeId, port: u8, devices: u8 }
            => "port {} of crosspoint {} reports {} devices, which cannot be", port, xp, devices;
        BadGeometry { crosspoints: u16 }
            => "the {} crosspoints do not form a mesh from 1x1 to 12x12", crosspoints;
        StorageTooSmall { needed: u16, given: u16 }
            => "the mesh needs storage for {} nodes, and there is room for {}", needed, given;
        NotHarvestable(node: NodeId)
            => "{} is named as harvested, but is no HN-F, HN-S or RN-F", node;
        NeedsOffsets(node: NodeId)
            => "harvested node {} shares its crosspoint with working nodes, and no pointer says whose it is; give its offsets to `discover_with`",
            node;
        NoSuchPointer { node: NodeId, offset: u32 }
            => "offset {:#x} is given for {}, but no pointer of its crosspoint holds that",
            offset, node;
        OffsetLeftOut { node: NodeId, offset: u32 }
            => "{} is named as harvested, but its offset {:#x} is not given", node, offset;
        HomeNotFound(node: NodeId)
            => "home {} is not named as harvested, but its offset is given for a node that is", node;
        NotExternal { node: NodeId, offset: u32 }
            => "{} is named as external, but has no external pointer to offset {:#x}", node, offset;
        ExternalNeedsOffset(node: NodeId)
            => "no pointer says which external node of its crosspoint is {}; give its offset to `discover_with`",
            node;
    }
}
