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
    /// A crosspoint's port count or another node's port type, and `HARVESTED`.
    pub(super) detail: u8,
}

impl Node {
    /// Fills the storage before discovery.
    pub const EMPTY: Self =
        Self { id: NodeId(0), logical_id: 0, page: 0, kind: NodeKind::Root, detail: 0 };

    /// The bytes of configuration space that each node spans.
    pub const SPAN: u32 = 0x1_0000;

    pub(super) const HARVESTED: u8 = 0x80;

    /// Its address on the mesh. The parts of one device share it.
    ///
    /// An external node that discovery could not name has the ID of its crosspoint, and an empty
    /// [`port_type`](Self::port_type).
    pub const fn id(self) -> NodeId {
        self.id
    }

    /// Its number among the nodes of its kind. It is 0 where the kind has no numbers (RN-SAM,
    /// SN-F, external) and `u16::MAX` for a harvested home, which cannot be asked.
    pub const fn logical_id(self) -> u16 {
        self.logical_id
    }

    /// What it is.
    pub const fn kind(self) -> NodeKind {
        self.kind
    }

    /// What to call it: as its kind, except that the HN-I in an HN-D, HN-T or HN-V is called that.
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

    pub(crate) const fn address(self, register: u16) -> u32 {
        self.page as u32 * Self::SPAN + register as u32
    }

    /// An external node, once it has been read and found to be of `kind`.
    pub(crate) const fn identified_as(self, kind: NodeKind) -> Self {
        Self { kind, ..self }
    }

    /// The same node, once its ID is known.
    pub(crate) const fn with_id(self, id: NodeId) -> Self {
        Self { id, ..self }
    }

    /// Whether it is an external node of which only the crosspoint is known.
    pub(super) const fn lacks_own_id(self) -> bool {
        matches!(self.kind, NodeKind::External) && self.detail == PortType::EMPTY.0
    }

    /// The order of the table.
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
