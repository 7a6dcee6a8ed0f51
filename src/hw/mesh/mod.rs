//! The topology of a mesh, and its discovery.

mod discover;
mod error;
mod id;
mod kind;
mod node;

pub use error::{DiscoveryError, Part};
pub use id::{Geometry, Location, NodeId, device_bits};
pub use kind::{NodeKind, PortType};
pub use node::Node;

use crate::hw::bus::Bus;
use crate::hw::regs::Revision;

/// What discovery found: a view of the caller's storage, cheap to copy.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'n> {
    nodes: &'n [Node],
    geometry: Geometry,
    revision: Revision,
}

impl<'n> Mesh<'n> {
    /// Storage that is enough for any mesh that discovery accepts.
    pub const MAX_NODES: usize = 1 + 144 * (1 + 32 + 8);

    /// Reads the topology into `storage`, and writes nothing to the mesh.
    ///
    /// The HN-Fs and RN-Fs in `harvested` are recorded as such, and are never accessed.
    pub fn discover(
        bus: &mut dyn Bus,
        storage: &'n mut [Node],
        harvested: &[NodeId],
    ) -> Result<Self, DiscoveryError> {
        discover::discover(bus, storage, harvested)
    }

    /// The same mesh, over a copy of its nodes.
    #[cfg(feature = "model")]
    pub(crate) const fn over<'a>(self, nodes: &'a [Node]) -> Mesh<'a> {
        Mesh { nodes, geometry: self.geometry, revision: self.revision }
    }

    /// Its size.
    pub const fn geometry(self) -> Geometry {
        self.geometry
    }

    /// Its major revision.
    pub const fn revision(self) -> Revision {
        self.revision
    }

    /// Every node, harvested ones too, ordered by kind and then by logical ID.
    pub const fn nodes(self) -> &'n [Node] {
        self.nodes
    }

    /// The nodes of one kind, harvested ones too, by logical ID.
    pub fn built(self, kind: NodeKind) -> &'n [Node] {
        of_kinds(self.nodes, kind, kind)
    }

    /// The HN-Fs and HN-Ss, harvested ones too.
    pub fn built_homes(self) -> &'n [Node] {
        of_kinds(self.nodes, NodeKind::HnF, NodeKind::HnS)
    }

    /// The working nodes of one kind, by logical ID.
    pub fn all(self, kind: NodeKind) -> Nodes<'n> {
        Nodes(self.built(kind).iter())
    }

    /// The working HN-Fs and HN-Ss, by logical ID.
    pub fn homes(self) -> Nodes<'n> {
        Nodes(self.built_homes().iter())
    }

    /// The root node. It shares its ID with the HN-D and the main DVM node.
    #[inline(always)]
    pub fn root(self) -> Node {
        *self.nodes.first().unwrap_or(&Node::EMPTY)
    }

    /// The working node of this kind with this ID.
    #[inline(always)]
    pub fn find(self, kind: NodeKind, id: NodeId) -> Option<Node> {
        Node::copy_of(with_id(self.nodes, kind, id))
    }

    /// The working node of this kind with this logical ID.
    #[inline(always)]
    pub fn find_logical(self, kind: NodeKind, logical_id: u16) -> Option<Node> {
        Node::copy_of(self.numbered(kind, logical_id))
    }

    /// The same, where it lies in the storage.
    pub(crate) fn numbered(&self, kind: NodeKind, logical_id: u16) -> Option<&'n Node> {
        self.built(kind).iter().find(|node| node.logical_id == logical_id && !node.is_harvested())
    }

    /// The working HN-F or HN-S with this ID.
    #[inline(always)]
    pub fn home(self, id: NodeId) -> Option<Node> {
        Node::copy_of(self.stored_home(id))
    }

    /// The same, where it lies in the storage.
    pub(crate) fn stored_home(&self, id: NodeId) -> Option<&'n Node> {
        with_id(self.nodes, NodeKind::HnF, id).or_else(|| with_id(self.nodes, NodeKind::HnS, id))
    }

    /// The crosspoint that `id` lies on.
    pub fn crosspoint(self, id: NodeId) -> Option<Node> {
        let (x, y) = self.geometry.coordinates(id);
        let index = usize::from(y) * usize::from(self.geometry.width()) + usize::from(x);
        // The crosspoints follow the root, row by row.
        let xp = self
            .nodes
            .get(1 + index)
            .filter(|xp| xp.kind == NodeKind::Xp && x < self.geometry.width());
        Node::copy_of(xp)
    }

    /// Where `id` lies, if that is a port of this mesh.
    pub fn locate(self, id: NodeId) -> Option<Location> {
        let xp = self.crosspoint(id)?;
        let (x, y) = self.geometry.coordinates(id);
        let (low, bits) = (id.0.checked_sub(xp.id.0)?, device_bits(xp.ports()));
        let (port, device) = (low >> bits, low & ((1 << bits) - 1));
        (port < xp.ports().into()).then_some(Location {
            x,
            y,
            port: port as u8,
            device: device as u8,
        })
    }
}

/// The nodes of a table that are not harvested.
#[derive(Clone, Debug)]
pub struct Nodes<'n>(core::slice::Iter<'n, Node>);

impl<'n> Nodes<'n> {
    /// A reference comes back in a register, and a node through memory. So here and above, the
    /// search is on references, and each caller loads just the fields that it uses.
    fn next_stored(&mut self) -> Option<&'n Node> {
        self.0.find(|node| !node.is_harvested())
    }
}

impl Iterator for Nodes<'_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        Node::copy_of(self.next_stored())
    }
}

fn with_id(sorted: &[Node], kind: NodeKind, id: NodeId) -> Option<&Node> {
    of_kinds(sorted, kind, kind).iter().find(|node| node.id == id && !node.is_harvested())
}

fn of_kinds(sorted: &[Node], first: NodeKind, last: NodeKind) -> &[Node] {
    let range = count_below(sorted, first as u8)..count_below(sorted, last as u8 + 1);
    sorted.get(range).unwrap_or_default()
}

fn count_below(sorted: &[Node], kind: u8) -> usize {
    sorted.partition_point(|node| (node.kind as u8) < kind)
}
