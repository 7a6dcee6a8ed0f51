//! Which facts about a mesh its file states.
//!
//! A model needs a value for everything, so it has a default for each fact that the file lacks.
//! Whatever prints a mesh asks here first, so that no default passes for the mesh's own value.

use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::model::Model;
use alloc::collections::BTreeSet;

/// The facts that a mesh's file states. Each flag is set if it states that fact.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Stated {
    /// The values of registers. A topology has none.
    pub registers: bool,
    /// The values of Secure registers. A dump that Non-secure software took has none.
    pub secure_registers: bool,
    /// The major revision.
    pub revision: bool,
    /// The address of the root node.
    pub base: bool,
    /// Whether the mesh has MPAM.
    pub mpam: bool,
    /// The issue of CHI that the mesh speaks.
    pub chi_version: bool,
    /// The DTC to which each crosspoint reports.
    pub dtc_domains: bool,
    /// How many ports each crosspoint has, and how many devices and which nodes each port has.
    pub every_node: bool,
    /// In a topology, the nodes that have a logical ID.
    pub(super) numbered: BTreeSet<(NodeKind, NodeId)>,
    /// In a dump, the nodes of which some register could not be read.
    pub(super) partly_read: BTreeSet<(NodeKind, NodeId)>,
}

impl Stated {
    /// What a description or a Secure dump states.
    pub const ALL: Self = Self {
        registers: true,
        secure_registers: true,
        revision: true,
        base: true,
        mpam: true,
        chi_version: true,
        dtc_domains: true,
        every_node: true,
        numbered: BTreeSet::new(),
        partly_read: BTreeSet::new(),
    };

    /// What the dump behind `model` states, which depends on whether it was taken with Secure access.
    pub fn of_dump(model: &Model, is_secure: bool) -> Self {
        Self { secure_registers: is_secure, partly_read: model.partly_read_nodes(), ..Self::ALL }
    }

    /// Whether a dump could not read some register of `node`, so that nothing may be decoded from it.
    pub fn is_partly_read(&self, node: Node) -> bool {
        self.partly_read.contains(&(node.kind(), node.id()))
    }

    /// Whether some node of these `kinds` [is partly read](Self::is_partly_read).
    pub fn any_is_partly_read(&self, kinds: &[NodeKind]) -> bool {
        self.partly_read.iter().any(|(kind, _)| kinds.contains(kind))
    }

    /// Whether the file has `node`. Linux's map has the crosspoints, the devices that it numbers,
    /// and the first RN-F or SN-F of a port.
    pub fn lists(&self, node: Node) -> bool {
        self.every_node
            || matches!(node.kind(), NodeKind::Xp | NodeKind::RnF | NodeKind::SnF)
            || self.logical_id(node).is_some()
    }

    /// The logical ID of `node`, if it has one and the file states it.
    pub fn logical_id(&self, node: Node) -> Option<u16> {
        let is_stated = match node.kind() {
            NodeKind::RnSam | NodeKind::SnF | NodeKind::External => false,
            NodeKind::Root | NodeKind::Xp => true,
            // A crosspoint holds an RN-F's number, even if the RN-F is fused off.
            NodeKind::RnF if self.registers => true,
            _ if node.is_harvested() => false,
            kind => self.registers || self.numbered.contains(&(kind, node.id())),
        };
        is_stated.then_some(node.logical_id())
    }

    /// `id`, if it follows from the file. The IDs on port 1 depend on whether the crosspoint has
    /// more than two ports, and Linux's map does not show a port that is empty.
    pub fn node_id(&self, mesh: Mesh, id: NodeId) -> Option<NodeId> {
        let is_settled = self.every_node
            || mesh.locate(id).is_none_or(|at| at.port == 0)
            || mesh.crosspoint(id).is_some_and(|xp| xp.ports() > 2);
        is_settled.then_some(id)
    }
}
