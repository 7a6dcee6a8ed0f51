//! The steps that a checked configuration is turned into.
//!
//! A section says just once what its registers should hold, by *emitting* steps to a [`Sink`]. The
//! sink decides whether they are written, compared or recorded in a plan. It also keeps any
//! failure, so the code that emits handles no errors.

use super::address::Address;
use crate::driver::error::Step;
use crate::hw::mesh::Node;
use crate::hw::regs::{FieldValue, Reg, Register, Writable};

/// A value for the bits of a register that are in `mask`.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub register: Address,
    pub mask: u64,
    pub value: u64,
}

impl Change {
    /// The change that gives `fields` their values in a register of `node`.
    pub fn of<R: Register>(node: Node, register: Reg<R>, fields: FieldValue<R>) -> Self {
        Self { register: Address::of(node, register), mask: fields.mask(), value: fields.value }
    }
}

/// One step of a configuration.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// The bits in the mask must hold the value. The register is read first, so that its other bits
    /// keep theirs, and it is written only if it differs.
    Set(Change),
    /// Like `Set`, but the value holds the register's other bits too, so it is written unread.
    Put(Change),
    /// Like `Set`, but never compared, because it is no part of the result. It makes a safe state
    /// on the way to the result, or clears bits that have no effect.
    Incidental(Change),
    /// A write of the whole register that starts an operation, or that selects what later steps
    /// reach. It is made even while comparing.
    Command(Change),
    /// Every earlier step takes effect before any later one.
    Barrier,
    /// The bits of a status register that are in `mask` must come to show either of the `values`. A
    /// time-out names `step`.
    Wait { register: Address, mask: u32, values: [u32; 2], step: Step },
}

/// Takes steps in order. After its first failure it ignores the rest.
pub trait Sink {
    /// Writes, compares or records one step.
    fn take(&self, action: &Action);

    /// Whether a register shows the `awaited` bits now. If it does not, the caller stops and tries
    /// again later. A sink that records a plan makes a wait of this, and returns true.
    fn finds(&self, awaited: &Change) -> bool;

    /// Calls `emit`, unless a register shows that its steps are `done` already.
    fn unless(&self, done: &Change, emit: &mut dyn FnMut()) {
        if !self.finds(done) {
            emit();
        }
    }
}

impl dyn Sink + '_ {
    /// Emits an [`Action::Set`].
    pub fn set<R: Writable>(&self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.take(&Action::Set(Change::of(node, register, fields)));
    }

    /// Emits an [`Action::Incidental`].
    pub fn incidental<R: Writable>(&self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.take(&Action::Incidental(Change::of(node, register, fields)));
    }

    /// Emits an [`Action::Command`], with zero in the other fields.
    pub fn command<R: Writable>(&self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.take(&Action::Command(Change::of(node, register, fields)));
    }

    /// Emits an [`Action::Barrier`].
    pub fn barrier(&self) {
        self.take(&Action::Barrier);
    }
}

/// The `fields` for a setting that has a value. A setting without one gives no fields, so the
/// register keeps those bits.
pub fn named<T, R: Register>(
    setting: Option<T>,
    fields: impl FnOnce(T) -> FieldValue<R>,
) -> FieldValue<R> {
    setting.map_or(FieldValue::none(), fields)
}
