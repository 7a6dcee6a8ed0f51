//! What a chip keeps for DVM besides its registers.

use super::timing::Tracker;
use super::tlb::Tlb;
use crate::hw::decode::dvm::Targets;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::model::Model;
use alloc::vec::Vec;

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
    /// At least one of the operations went to another chip.
    pub crossed: bool,
}

/// Why a requester takes no snoops. It takes them again once no reason is left.
#[derive(Clone, Copy)]
pub(in crate::model) enum Absence {
    LeftCoherency,
    Unpowered,
}

#[derive(Clone, Default)]
pub(in crate::model) struct State {
    /// For each bit of a [`Targets`], the index of that requester in `members`, or `u16::MAX`.
    index: Vec<u16>,
    members: Vec<Member>,

    pub(super) dns: Vec<(Node, Tracker)>,
    /// The members that take snoops. They all do at first, as after a hardware handshake.
    pub(super) present: Targets,
    /// The members that have stopped taking snoops, in one set for each [`Absence`].
    absent: [Targets; 2],
    /// The members whose TLB has ever been filled.
    pub(super) holders: Targets,
    /// How many members have operations without a Sync.
    pub(super) unsynced: u32,
    /// The domains have been judged since they last changed.
    pub(super) judged: bool,
}

impl Model {
    /// Builds the state, unless that is done. A model with no DVM traffic never pays for it.
    #[inline]
    pub(super) fn prepare_dvm(&mut self) {
        if !self.dvm.is_built() {
            self.dvm = State::new(self.mesh(), self.dvm.absent);
        }
    }

    /// Takes the RN-F or RN-D with this ID out of DVM, or puts it back with an empty TLB.
    pub(in crate::model) fn set_dvm_presence(&mut self, id: NodeId, why: Absence, present: bool) {
        let changed =
            Targets::chosen(self.mesh(), &|node| node.id() == id).without(&Targets::GATEWAYS);
        let state = &mut self.dvm;
        for place in changed.without(&state.present).places() {
            state.member_mut(place).into_iter().for_each(|member| member.tlb = Tlb::default());
        }
        let absent = &mut state.absent[why as usize];
        *absent = if present { absent.without(&changed) } else { absent.union(&changed) };
        state.present = state.absent.iter().fold(state.present.union(&changed), without);
        state.judged = false;
    }
}

impl State {
    /// Forgets everything but who has no power.
    pub fn reset(&mut self) {
        let [_, unpowered] = self.absent;
        *self = Self { absent: [Targets::NONE, unpowered], ..Self::default() };
    }

    #[cold]
    fn new(mesh: Mesh, absent: [Targets; 2]) -> Self {
        let mut state = Self {
            dns: mesh.all(NodeKind::Dn).map(|dn| (dn, Tracker::default())).collect(),
            present: absent.iter().fold(Targets::all(mesh), without),
            absent,
            ..Self::default()
        };
        for &node in mesh.nodes() {
            if let Some(place) = Targets::only(node.kind(), node.logical_id()).places().next() {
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
        }
        state
    }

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
}

fn without(members: Targets, absent: &Targets) -> Targets {
    members.without(absent)
}
