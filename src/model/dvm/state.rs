//! What a chip keeps for DVM besides its registers.

use super::timing::Tracker;
use super::tlb::Tlb;
use crate::dvm::Targets;
use crate::mesh::{Node, NodeId, NodeKind};
use crate::model::Model;
use alloc::{collections::BTreeMap, vec::Vec};

/// A requester or gateway.
#[derive(Clone)]
pub(super) struct Member {
    pub node: Node,
    pub position: (u8, u8),
    pub tlb: Tlb,
    pub failing: bool,
    pub unsynced: Option<Unsynced>,
}

/// A requester's operations since its last Sync.
#[derive(Clone, Copy, Default)]
pub(super) struct Unsynced {
    /// The cycle at which its DN has every answer to them.
    pub answered: u64,
    /// The cycle at which they have taken effect everywhere.
    pub done: u64,
    /// One of them went to another chip.
    pub crossed: bool,
}

#[derive(Clone, Default)]
pub(in crate::model) struct State {
    /// By the place of its bit in a [`Targets`]: an index into `members`, or `u16::MAX`.
    index: Vec<u16>,
    members: Vec<Member>,
    /// The RN-SAM of each member that has one in the mesh.
    sams: BTreeMap<NodeId, Node>,
    pub(super) dns: Vec<(Node, Tracker)>,
    pub(super) everyone: Targets,
    /// Those whose TLB has ever been filled.
    pub(super) holders: Targets,
    /// How many members have operations without a Sync.
    pub(super) unsynced: u32,
    /// The domains have been judged since they last changed.
    pub(super) judged: bool,
}

impl State {
    pub(super) fn new(model: &Model) -> Self {
        let mesh = model.mesh();
        let port = |node: Node| mesh.locate(node.id()).map(|at| (at.x, at.y, at.port));
        let sams = model.pages.iter().map(|it| it.node).filter(|it| it.kind() == NodeKind::RnSam);
        let own: BTreeMap<_, _> = sams.clone().map(|sam| (sam.id(), sam)).collect();
        let shared: BTreeMap<_, _> = sams.map(|sam| (port(sam), sam)).collect();
        let mut state = Self {
            dns: mesh.all(NodeKind::Dn).map(|dn| (dn, Tracker::default())).collect(),
            everyone: Targets::all(mesh),
            ..Self::default()
        };
        for &node in mesh.nodes() {
            let place = Targets::only(node.kind(), node.logical_id()).places().next();
            if let Some(place) = place {
                state.index.resize(state.index.len().max(place + 1), u16::MAX);
                state.index[place] = state.members.len() as u16;
                state.members.push(Member {
                    node,
                    position: mesh.geometry().coordinates(node.id()),
                    tlb: Tlb::default(),
                    failing: false,
                    unsynced: None,
                });
            }
            if place.is_some() || node.kind() == NodeKind::CcgHa {
                let sam = own.get(&node.id()).or_else(|| shared.get(&port(node)));
                state.sams.extend(sam.map(|&sam| (node.id(), sam)));
            }
        }
        state
    }

    /// It is built at the first operation, so that a model which sees none does not pay for it.
    pub(super) fn is_built(&self) -> bool {
        !self.members.is_empty()
    }

    #[inline]
    pub(super) fn member(&self, place: usize) -> Option<&Member> {
        self.members.get(usize::from(*self.index.get(place)?))
    }

    #[inline]
    pub(super) fn member_mut(&mut self, place: usize) -> Option<&mut Member> {
        self.members.get_mut(usize::from(*self.index.get(place)?))
    }

    pub(super) fn sam(&self, id: NodeId) -> Option<Node> {
        self.sams.get(&id).copied()
    }
}
