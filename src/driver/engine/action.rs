//! The steps that a checked configuration is turned into.
//!
//! A capability states once what its registers should hold, by giving steps to a [`Sink`]. The
//! sink decides whether they are written, compared or recorded, so stating them cannot fail.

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
    pub fn of<R: Register>(node: Node, register: Reg<R>, fields: FieldValue<R>) -> Self {
        Self { register: Address::of(node, register), mask: fields.mask(), value: fields.value }
    }
}

/// One step.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// These bits must hold this value, and the others keep theirs.
    Set(Change),
    /// The same, where `value` holds the other bits too, so that the register need not be read.
    Put(Change),
    /// A change that is no part of the result, and so is never compared: a safe state on the way
    /// there, or the clearing of bits that have no effect.
    Incidental(Change),
    /// A write of the whole register that chooses what later steps reach, or that starts something.
    /// It is made even while comparing.
    Command(Change),
    /// Every earlier step takes effect before any later one.
    Barrier,
    /// The bits of a status that are in `mask` must come to show one of these values.
    Wait { register: Address, mask: u32, values: [u32; 2], step: Step },
}

/// Takes steps in order. After its first failure it ignores the rest.
pub trait Sink {
    fn take(&self, action: &Action);

    /// Whether a register shows the `awaited` bits, without which the caller will go no further.
    fn finds(&self, awaited: &Change) -> bool;

    /// Takes the steps that `emit` gives, unless a register shows that they are `done`.
    fn unless(&self, done: &Change, emit: &mut dyn FnMut()) {
        if !self.finds(done) {
            emit();
        }
    }
}

impl dyn Sink + '_ {
    /// Gives an [`Action::Set`].
    pub fn set<R: Writable>(&self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.take(&Action::Set(Change::of(node, register, fields)));
    }

    /// Gives an [`Action::Incidental`].
    pub fn incidental<R: Writable>(&self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.take(&Action::Incidental(Change::of(node, register, fields)));
    }

    /// Gives an [`Action::Command`], with zero in the other fields.
    pub fn command<R: Writable>(&self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.take(&Action::Command(Change::of(node, register, fields)));
    }

    pub fn barrier(&self) {
        self.take(&Action::Barrier);
    }
}

/// The fields for a setting that is named, and none for one that is not.
pub fn named<T, R: Register>(
    setting: Option<T>,
    fields: impl FnOnce(T) -> FieldValue<R>,
) -> FieldValue<R> {
    setting.map_or(FieldValue::none(), fields)
}
