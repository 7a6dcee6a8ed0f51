//! The table of nodes that discovery fills, and the look-ups in it.

use super::error::DiscoveryError;
use super::id::{Geometry, Location, NodeId, device_bits};
use super::kind::NodeKind;
use super::node::Node;
use crate::hw::regs::Revision;

/// What discovery found: a view of the caller's storage, cheap to copy.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'n> {
    nodes: &'n [Node],
    geometry: Geometry,
    revision: Revision,
}

impl<'n> Mesh<'n> {
    /// How many nodes of storage are enough for any mesh that discovery accepts.
    // That is the root and 12x12 crosspoints, each with 32 children and 8 devices without
    // registers.
    pub const MAX_NODES: usize = 1 + 144 * (1 + 32 + 8);

    /// A view of `nodes`, which are in the order of [`Mesh::nodes`].
    pub(crate) const fn new(nodes: &'n [Node], geometry: Geometry, revision: Revision) -> Self {
        Self { nodes, geometry, revision }
    }

    /// The size of the mesh.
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
    #[doc(hidden)]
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
    pub fn root(self) -> Node {
        *self.nodes.first().unwrap_or(&Node::EMPTY)
    }

    /// The working node of this kind with this ID.
    pub fn find(self, kind: NodeKind, id: NodeId) -> Option<Node> {
        self.all(kind).find(|node| node.id == id)
    }

    /// The working node of this kind with this logical ID.
    pub fn find_logical(self, kind: NodeKind, logical_id: u16) -> Option<Node> {
        let built = self.built(kind);
        let first = built.partition_point(|node| node.logical_id < logical_id);
        Nodes(built.get(first..)?.iter()).next().filter(|node| node.logical_id == logical_id)
    }

    /// Whether `node` is an RN-I whose registers lie in a link agent's page.
    pub(crate) fn shares_a_page(self, node: Node) -> bool {
        node.kind() == NodeKind::RnI
            && self.all(NodeKind::CcgLa).any(|it| it.offset() == node.offset())
    }

    /// The working HN-F or HN-S with this ID.
    pub fn home(self, id: NodeId) -> Option<Node> {
        self.homes().find(|node| node.id == id)
    }

    /// The external node with this ID, and its index among the external nodes. It is an error if
    /// the ID may belong to a node whose ID discovery could not work out.
    pub(crate) fn external(self, id: NodeId) -> Result<Option<(usize, Node)>, DiscoveryError> {
        let (xp, mut outcome) = (self.crosspoint(id).map(Node::id), Ok(None));
        for (place, node) in self.all(NodeKind::External).enumerate() {
            match node.lacks_own_id() {
                false if node.id == id => return Ok(Some((place, node))),
                true if Some(node.id) == xp => {
                    outcome = Err(DiscoveryError::ExternalNeedsOffset(id))
                }
                _ => {}
            }
        }
        outcome
    }

    /// The crosspoint that `id` lies on.
    pub fn crosspoint(self, id: NodeId) -> Option<Node> {
        let (x, y) = self.geometry.coordinates(id);
        let index = usize::from(y) * usize::from(self.geometry.width()) + usize::from(x);
        // The crosspoints follow the root, row by row.
        let xp = self.nodes.get(1 + index).copied();
        xp.filter(|xp| xp.kind == NodeKind::Xp && x < self.geometry.width())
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

/// An iterator over some nodes of a mesh, which skips the harvested ones.
#[derive(Clone, Debug)]
pub struct Nodes<'n>(core::slice::Iter<'n, Node>);

impl Iterator for Nodes<'_> {
    type Item = Node;

    fn next(&mut self) -> Option<Node> {
        self.0.find(|node| !node.is_harvested()).copied()
    }
}

/// The nodes of the kinds from `first` to `last`, which are adjacent in the sorted table.
fn of_kinds(sorted: &[Node], first: NodeKind, last: NodeKind) -> &[Node] {
    let range = count_below(sorted, first as u8)..count_below(sorted, last as u8 + 1);
    sorted.get(range).unwrap_or_default()
}

fn count_below(sorted: &[Node], kind: u8) -> usize {
    sorted.partition_point(|node| (node.kind as u8) < kind)
}
