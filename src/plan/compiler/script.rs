//! A variant's script, which is its accesses before they are folded, and the sink that records it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use crate::driver::engine::{self, Address, Change, Sink};
use crate::hw::mesh::Node;
use crate::model::Model;
use crate::plan::format::Part;
use crate::plan::step::Action;

/// A step for one register of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub action: Action,
    /// The offset from the root, with bit 0 set if the register has only 32 bits.
    pub register: u32,
    pub mask: u64,
    pub value: u64,
    pub unless: Unless,
    /// Whether the value goes up with the DRAM size.
    pub sized: bool,
}

/// The condition under which an access is left out. With a mask of zero it never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unless {
    /// How far the register that decides lies after the access's own.
    pub distance: u16,
    pub mask: u32,
    pub value: u32,
}

/// A register in the form of [`Access::register`].
fn packed(register: Address) -> u32 {
    register.offset_from_root() | u32::from(register.is_narrow())
}

impl Access {
    pub fn new(action: Action, Change { register, mask, value }: Change) -> Self {
        // Only these two write any bit outside the mask.
        let value =
            if matches!(action, Action::Put | Action::Select) { value } else { value & mask };
        Self {
            action,
            register: packed(register),
            mask,
            value,
            unless: Unless::default(),
            sized: false,
        }
    }

    pub fn expect(change: Change) -> Self {
        Self::new(Action::Expect, change)
    }

    /// Expects the `mask` bits of the register at `offset` from the root to be as `mesh` has them.
    pub fn as_in(mesh: &Model, offset: u32, mask: u64) -> Self {
        let site = mesh.describe(offset);
        let (node, bits) =
            (site.node.unwrap_or(Node::EMPTY), site.register.map_or(64, |it| it.def.bits));
        let (register, value) =
            (Address::new(node, offset as u16, bits), mesh.reader(node)(offset as u16));
        Self::expect(Change { register, mask, value })
    }

    /// Leaves this access out where `condition`, which is about the same node, holds. A plan can test
    /// only the low half of a register, so a condition on the high half is taken never to hold.
    pub fn unless(self, condition: Change) -> Self {
        let distance = packed(condition.register).wrapping_sub(self.register) as u16;
        let mask = u32::try_from(condition.mask).unwrap_or(0);
        Self { unless: Unless { distance, mask, value: condition.value as u32 & mask }, ..self }
    }

    /// Where its node's registers start.
    pub const fn node(&self) -> u32 {
        self.register & !(Node::SPAN - 1)
    }

    pub const fn offset_from_root(&self) -> u32 {
        self.register & !1
    }

    pub const fn writes(&self) -> bool {
        !matches!(self.action, Action::Expect | Action::Barrier | Action::End)
    }
}

/// The accesses of each part, by the gateway's number and the part. Parts of no gateway have 0.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Script(pub BTreeMap<(usize, Part), Vec<Access>>);

impl Script {
    pub fn part(&mut self, part: Part) -> &mut Vec<Access> {
        self.of_gateway(0, part)
    }

    pub fn of_gateway(&mut self, gateway: usize, part: Part) -> &mut Vec<Access> {
        self.0.entry((gateway, part)).or_default()
    }

    /// The bits that it writes, by the offset of their register from the root.
    pub fn written(&self) -> BTreeMap<u32, u64> {
        let mut written = BTreeMap::new();
        for access in self.0.values().flatten().filter(|it| it.writes()) {
            *written.entry(access.offset_from_root()).or_default() |= access.mask;
        }
        written
    }
}

/// The accesses for the steps that `emit` gives.
pub fn record(emit: impl FnOnce(&dyn Sink)) -> Vec<Access> {
    let recorder = Recorder::default();
    emit(&recorder);
    recorder.accesses.into_inner()
}

/// The accesses that test whether the mesh is as the steps of `emit` would leave it.
pub fn expected(emit: impl FnOnce(&dyn Sink)) -> Vec<Access> {
    let changes = record(emit).into_iter().filter(Access::writes);
    changes.map(|it| Access { action: Action::Expect, value: it.value & it.mask, ..it }).collect()
}

#[derive(Default)]
struct Recorder {
    accesses: RefCell<Vec<Access>>,
    /// The condition of the steps that are being recorded, while [`Sink::unless`] runs.
    unless: Cell<Option<Change>>,
}

impl Recorder {
    fn push(&self, access: Access) {
        let access = self.unless.get().map_or(access, |condition| access.unless(condition));
        self.accesses.borrow_mut().push(access);
    }
}

impl Sink for Recorder {
    fn take(&self, action: &engine::Action) {
        let (action, change) = match *action {
            engine::Action::Set(change) => (Action::Set, change),
            engine::Action::Put(change) => (Action::Put, change),
            engine::Action::Incidental(change) => (Action::Pass, change),
            engine::Action::Command(change) => (Action::Select, change),
            engine::Action::Barrier => {
                let register = Address::new(Node::EMPTY, 0, 64);
                return self
                    .push(Access::new(Action::Barrier, Change { register, mask: 0, value: 0 }));
            }
            engine::Action::Wait { register, mask, values, .. } => {
                let [usual, other] =
                    values.map(|it| Change { register, mask: mask.into(), value: it.into() });
                return self.push(Access::expect(other).unless(usual));
            }
        };
        if change.mask != 0 {
            self.push(Access::new(action, change));
        }
    }

    /// Records a wait, and says yes: the executor will go no further until the bits do show.
    fn finds(&self, awaited: &Change) -> bool {
        self.push(Access::expect(*awaited));
        true
    }

    fn unless(&self, done: &Change, emit: &mut dyn FnMut()) {
        self.unless.set(Some(*done));
        emit();
        self.unless.set(None);
    }
}
