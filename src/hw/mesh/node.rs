//! One entry of the table that discovery fills.

use super::id::NodeId;
use super::kind::{NodeKind, PortType};
use core::fmt;

/// A node of the mesh, in eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Node {
    pub(super) id: NodeId,
    pub(super) logical_id: u16,
    /// The offset of its registers, in units of 64 KiB.
    pub(super) page: u16,
    pub(super) kind: NodeKind,
    /// For a crosspoint, its number of ports. For any other node, its port's type and the bit
    /// `HARVESTED`.
    pub(super) detail: u8,
}

impl Node {
    /// A placeholder, with which to fill the storage before discovery.
    pub const EMPTY: Self =
        Self { id: NodeId(0), logical_id: 0, page: 0, kind: NodeKind::Root, detail: 0 };

    /// The bytes of configuration space that each node spans.
    pub const SPAN: u32 = 0x1_0000;

    pub(super) const HARVESTED: u8 = 0x80;

    /// Its node ID. The nodes of one device, such as a home and its MPAM pages, share an ID.
    ///
    /// An external node whose ID discovery could not work out has the ID of its crosspoint, and an
    /// empty [`port_type`](Self::port_type).
    pub const fn id(self) -> NodeId {
        self.id
    }

    /// Its number among the nodes of its kind. RN-SAMs, SN-Fs and external nodes have no numbers,
    /// and give 0. A harvested home cannot be read, and gives `u16::MAX`.
    pub const fn logical_id(self) -> u16 {
        self.logical_id
    }

    /// What it is.
    pub const fn kind(self) -> NodeKind {
        self.kind
    }

    /// The name of its kind, such as `HN-F`. The HN-I inside an HN-D, HN-T or HN-V has the name of
    /// that device.
    pub const fn name(self) -> &'static str {
        match (self.kind, self.port_type().name()) {
            (NodeKind::HnI, Some(device)) => device,
            _ if self.lacks_own_id() => "external node on crosspoint",
            _ => self.kind.name(),
        }
    }

    /// Whether the caller named it as fused off.
    pub const fn is_harvested(self) -> bool {
        self.detail & Self::HARVESTED != 0
    }

    /// What its crosspoint says is on its port. The root and the crosspoints have no port.
    pub const fn port_type(self) -> PortType {
        match self.kind {
            NodeKind::Xp => PortType::EMPTY,
            _ => PortType(self.detail & !Self::HARVESTED),
        }
    }

    /// The device ports that a crosspoint was built with, or 0 for another node.
    pub const fn ports(self) -> u8 {
        match self.kind {
            NodeKind::Xp => self.detail,
            _ => 0,
        }
    }

    /// The offset of its registers from the root, if it has any.
    pub const fn offset(self) -> Option<u32> {
        match self.kind {
            _ if self.is_harvested() => None,
            NodeKind::RnF | NodeKind::SnF => None,
            _ => Some(self.address(0)),
        }
    }

    /// The offset from the root of the register at offset `register` in this node.
    pub(crate) const fn address(self, register: u16) -> u32 {
        self.page as u32 * Self::SPAN + register as u32
    }

    /// This node with another `kind`, as for an external node that has been read and identified.
    pub(crate) const fn identified_as(self, kind: NodeKind) -> Self {
        Self { kind, ..self }
    }

    /// This node with another ID, as for an external node whose ID the board gives.
    pub(crate) const fn with_id(self, id: NodeId) -> Self {
        Self { id, ..self }
    }

    /// Whether it is an external node of which only the crosspoint is known.
    pub(super) const fn lacks_own_id(self) -> bool {
        matches!(self.kind, NodeKind::External) && self.detail == PortType::EMPTY.0
    }

    /// The key by which the table of nodes is sorted: the kind, the logical ID, the ID and the
    /// offset.
    pub(super) const fn sort_key(self) -> u64 {
        (self.kind as u64) << 48
            | (self.logical_id as u64) << 32
            | (self.id.0 as u64) << 16
            | self.page as u64
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name(), self.id)
    }
}
