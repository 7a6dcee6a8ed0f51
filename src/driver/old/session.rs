//! Register access for the length of one call.
//!
//! A capability states what its registers should hold, once, through [`Session::set`]. The same
//! code then programs the mesh or, in a verifying session, compares it. The first failure sticks
//! and stops all later writes, so that code needs no error handling after each register.

use super::slot::Slot;
use super::{Checked, Memo, Refused};
use crate::driver::engine::{Address, Chip};
use crate::driver::error::{Error, RegisterId, Setting, Step};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Mesh, Node, NodeKind, Nodes};
use crate::hw::range::AddressRange;
use crate::hw::regs::{Field, FieldValue, Reg, Register, Revision, Value, Writable};
use core::mem::replace;

type Preparation = fn(&mut Session, Node);

/// The bus and the mesh, borrowed for one call.
// In this order the busiest fields are within reach of Thumb's short loads.
#[repr(C)]
pub struct Session<'a> {
    pub(crate) mesh: Mesh<'a>,
    /// Compare instead of writing.
    pub(crate) verifying: bool,
    failed: bool,
    pub(super) known_secure: bool,
    writes_proven: bool,
    chip: Chip<'a>,
    /// Runs once, on this node, before the next change to any register.
    pub(crate) before_change: Option<(Preparation, Node)>,
    pub(crate) memo: Memo,
    /// The first failure. It means nothing unless `failed` is set.
    failure: Error,
}

impl<'a> Session<'a> {
    pub(crate) fn new(chip: Chip<'a>) -> Self {
        Self {
            mesh: chip.mesh,
            verifying: false,
            failed: false,
            known_secure: false,
            writes_proven: false,
            chip,
            before_change: None,
            memo: Memo::new(),
            failure: Error::NoHomes,
        }
    }

    pub(crate) fn revision(&self) -> Revision {
        self.mesh.revision()
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    /// The first failure so far.
    pub(crate) fn outcome(&self) -> Result<(), Error> {
        if self.failed { Err(self.failure) } else { Ok(()) }
    }

    /// Runs `steps`, and returns their result or else the first failure.
    pub(crate) fn attempt<T>(
        &mut self,
        steps: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Result<T, Error> {
        match steps(self) {
            Ok(value) if !self.failed => Ok(value),
            Ok(_) | Err(Refused { .. }) => Err(self.failure),
        }
    }

    #[inline(never)]
    pub(crate) fn fail(&mut self, error: Error) {
        if !replace(&mut self.failed, true) {
            self.failure = error;
        }
    }

    #[inline(always)]
    pub(crate) fn read<R: Register>(&mut self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.load(Slot::of(node, register)))
    }

    /// Gives these fields these values and keeps the rest. It writes only if they differ.
    #[inline(always)]
    pub(crate) fn set<R: Writable>(&mut self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.update(Slot::of(node, register), fields.value, fields.mask());
    }

    /// As [`Self::set`], for `width` adjacent bits from `first` up, where `first` is not a constant.
    #[inline(always)]
    pub(crate) fn set_bits<R: Writable>(
        &mut self,
        node: Node,
        register: Reg<R>,
        first: Field<R>,
        width: u32,
        value: u32,
    ) {
        self.update_bits(Slot::of(node, register), first.shift, (1 << width) - 1, value);
    }

    /// Writes these fields, and zero to the rest, even when verifying: for selectors and commands.
    #[inline(always)]
    pub(crate) fn command<R: Writable>(
        &mut self,
        node: Node,
        register: Reg<R>,
        fields: FieldValue<R>,
    ) {
        self.store(Slot::of(node, register), fields.value);
    }

    /// The same, keeping the rest.
    #[inline(always)]
    pub(crate) fn modify<R: Writable>(
        &mut self,
        node: Node,
        register: Reg<R>,
        fields: FieldValue<R>,
    ) {
        let value = fields.modify(self.read(node, register).get());
        self.store(Slot::of(node, register), value);
    }

    /// Reads a 64-bit register that is one plain vector of bits.
    #[inline(always)]
    pub(crate) fn read_vector(&mut self, node: Node, offset: u16) -> u64 {
        self.load(Slot::wide(node, offset))
    }

    /// Reads a register that is `bits` wide.
    pub(crate) fn read_sized(&mut self, node: Node, offset: u16, bits: u8) -> u64 {
        self.load(Slot::wide(node, offset).with(Slot::NARROW, bits == 32))
    }

    /// As [`Self::set`], for the bits of such a register that are in `mask`.
    #[inline(always)]
    pub(crate) fn set_vector(&mut self, node: Node, offset: u16, mask: u64, value: u64) {
        self.update(Slot::wide(node, offset), value & mask, mask);
    }

    /// Whether `program` would change any register. It writes none. After a failure, it says yes.
    pub(crate) fn would_change(&mut self, program: impl FnOnce(&mut Self)) -> bool {
        let (verifying, failed) = (replace(&mut self.verifying, true), self.failed);
        program(self);
        self.verifying = verifying;
        replace(&mut self.failed, failed)
    }

    pub(crate) fn barrier(&mut self) {
        _ = self.chip.write(|sink| sink.barrier());
    }

    /// Waits for `done`, within the caller's bound. A verifying session looks once.
    pub(crate) fn wait(
        &mut self,
        node: Node,
        step: Step,
        done: &mut impl FnMut(&mut Self) -> bool,
    ) {
        if !self.poll(done) {
            let node = node.id();
            self.fail(if self.verifying {
                Error::NotReached { node, step }
            } else {
                Error::TimedOut { node, step }
            });
        }
    }

    /// The same, leaving it to the caller to say what timed out. A failure ends the wait.
    pub(crate) fn poll(&mut self, mut done: impl FnMut(&mut Self) -> bool) -> bool {
        let mut wait = self.state.timeout.start();
        while !self.failed && !done(self) {
            if self.verifying || !self.state.timeout.allows_more(&mut wait) {
                return false;
            }
        }
        true
    }

    /// What `read` finds in every one of `nodes`, or `None` if there are none.
    pub(crate) fn agreed<T: PartialEq>(
        &mut self,
        mut nodes: Nodes,
        setting: Setting,
        mut read: impl FnMut(&mut Self, Node) -> T,
    ) -> Result<Option<T>, Error> {
        let Some(first) = nodes.next() else { return Ok(None) };
        let value = read(self, first);
        match nodes.find(|&node| read(self, node) != value) {
            Some(other) => {
                Err(Error::NodesDisagree { setting, first: first.id(), other: other.id() })
            }
            None => Ok(Some(value)),
        }
    }

    fn update_bits(&mut self, slot: Slot, shift: usize, mask: u32, value: u32) {
        let in_place = |bits: u32| u64::from(bits) << (shift % 64);
        self.update_from(slot, in_place(value & mask), in_place(mask), 0);
    }

    /// For a register that is not fresh, or that resets to zero.
    pub(super) fn update(&mut self, slot: Slot, value: u64, mask: u64) {
        self.update_from(slot, value, mask, 0);
    }

    /// Gives the bits in `mask` their `value`. A fresh register is taken to hold `reset`.
    pub(super) fn update_from(&mut self, slot: Slot, value: u64, mask: u64, reset: u64) {
        if mask == 0 || self.failed {
            return;
        }
        let found = if slot.is(Slot::FRESH) && !self.verifying { reset } else { self.load(slot) };
        let expected = found & !mask | value;
        if found == expected {
            return;
        }
        if self.verifying {
            return self.fail(Error::Mismatch { register: self.name(slot), expected, found });
        }
        if let Some((prepare, node)) = self.before_change.take() {
            prepare(self, node);
        }
        self.store(slot, expected);
        if !replace(&mut self.writes_proven, true) && self.load(slot) & mask != value {
            self.fail(Error::WriteIgnored(self.name(slot)));
        }
    }

    pub(super) fn load(&mut self, slot: Slot) -> u64 {
        self.chip.load(Address(slot.address() | u32::from(slot.is(Slot::NARROW))))
    }

    pub(super) fn store(&mut self, slot: Slot, value: u64) {
        let register = Address(slot.address() | u32::from(slot.is(Slot::NARROW)));
        let change = crate::driver::engine::Change { register, mask: 0, value };
        if !self.failed {
            _ = self.chip.write(|sink| sink.take(&crate::driver::engine::Action::Command(change)));
        }
    }

    /// Only errors need the node, so it is looked up here and not carried through every access.
    pub(super) fn name(&self, slot: Slot) -> RegisterId {
        let offset = slot.address() % Node::SPAN;
        let mut nodes = self.mesh.nodes().iter();
        let node =
            *nodes.find(|node| node.address(0) == slot.address() - offset).unwrap_or(&Node::EMPTY);
        // The only external nodes that are ever written.
        let kind = if node.kind() == NodeKind::External { NodeKind::RnSam } else { node.kind() };
        RegisterId::new(node.identified_as(kind), offset as u16, self.revision())
    }
}

impl<'a> core::ops::Deref for Session<'a> {
    type Target = Chip<'a>;

    fn deref(&self) -> &Chip<'a> {
        &self.chip
    }
}
