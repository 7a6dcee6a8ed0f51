//! Register access for the length of one call.
//!
//! A capability states what its registers should hold, once, through [`Session::set`]. The same
//! code then programs the mesh or, in a verifying session, compares it. The first failure sticks
//! and stops all later writes, so that code needs no error handling after each register.

use super::{Memo, State, Tables};
use crate::AddressRange;
use crate::bus::Bus;
use crate::error::{Error, RegisterId, Setting, Step};
use crate::mesh::{Mesh, Node, NodeKind, Nodes};
use crate::regs::dn::por_dn_aux_ctl;
use crate::regs::hnf::por_hnf_cbusy_limit_ctl;
use crate::regs::{FieldValue, Reg, Register, Revision, Value, Writable};
use core::mem::replace;

/// A register with its type erased, so that the code which accesses it exists once.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    offset: u16,
    narrow: bool,
}

impl Slot {
    pub const fn wide(offset: u16) -> Self {
        Self { offset, narrow: false }
    }

    #[inline(always)]
    pub const fn of<R: Register>(register: Reg<R>) -> Self {
        Self { offset: register.offset(), narrow: const { R::DEF.bits == 32 } }
    }
}

/// The bus and the mesh, borrowed for one call.
pub struct Session<'a> {
    bus: &'a mut dyn Bus,
    pub(crate) mesh: Mesh<'a>,
    pub(crate) state: &'a mut State,
    /// Compare instead of writing.
    pub(crate) verifying: bool,
    pub(crate) memo: Memo,
    /// Runs once, on the node concerned, before the next change to any register.
    pub(crate) before_change: Option<fn(&mut Session, Node)>,
    fault: Result<(), Error>,
    known_secure: bool,
    writes_proven: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(bus: &'a mut dyn Bus, mesh: Mesh<'a>, state: &'a mut State) -> Self {
        Self {
            bus,
            mesh,
            state,
            verifying: false,
            memo: Memo::default(),
            before_change: None,
            fault: Ok(()),
            known_secure: false,
            writes_proven: false,
        }
    }

    pub(crate) fn revision(&self) -> Revision {
        self.mesh.revision()
    }

    /// The first failure so far.
    pub(crate) fn outcome(&self) -> Result<(), Error> {
        self.fault
    }

    pub(crate) fn fail(&mut self, error: Error) {
        if self.fault.is_ok() {
            self.fault = Err(error);
        }
    }

    #[inline(always)]
    pub(crate) fn read<R: Register>(&mut self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.load(node, Slot::of(register)))
    }

    /// Gives these fields these values and keeps the rest. It writes only if they differ.
    #[inline(always)]
    pub(crate) fn set<R: Writable>(&mut self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        self.update(
            Tables { node, fresh: false },
            Slot::of(register),
            0,
            fields.mask(),
            fields.value,
        );
    }

    /// Writes these fields, and zero to the rest, even when verifying: for selectors and commands.
    #[inline(always)]
    pub(crate) fn command<R: Writable>(
        &mut self,
        node: Node,
        register: Reg<R>,
        fields: FieldValue<R>,
    ) {
        self.store(node, Slot::of(register), fields.value);
    }

    /// Reads a 64-bit register that is one plain vector of bits.
    pub(crate) fn read_vector(&mut self, node: Node, offset: u16) -> u64 {
        self.load(node, Slot::wide(offset))
    }

    /// Reads a register that is `bits` wide.
    pub(crate) fn read_sized(&mut self, node: Node, offset: u16, bits: u8) -> u64 {
        self.load(node, Slot { offset, narrow: bits == 32 })
    }

    /// As [`Self::set`], for the bits of such a register that are in `mask`.
    pub(crate) fn set_vector(&mut self, node: Node, offset: u16, mask: u64, value: u64) {
        self.update(Tables { node, fresh: false }, Slot::wide(offset), 0, mask, value & mask);
    }

    /// Whether `program` would change any register. It writes none.
    pub(crate) fn would_change(&mut self, program: &mut dyn FnMut(&mut Self)) -> bool {
        let (verifying, fault) =
            (replace(&mut self.verifying, true), replace(&mut self.fault, Ok(())));
        program(self);
        self.verifying = verifying;
        replace(&mut self.fault, fault).is_err()
    }

    /// The mesh's own registers, as far as they reach, in the system address map.
    pub(crate) fn window(&self) -> AddressRange {
        let last = self.mesh.nodes().iter().map(|node| node.address(0)).max().unwrap_or(0);
        AddressRange::new(self.bus.window().base, (last + Node::SPAN).into())
    }

    pub(crate) fn barrier(&mut self) {
        self.bus.barrier();
    }

    /// Waits for `done`, within the caller's bound. A verifying session looks once.
    pub(crate) fn wait(&mut self, node: Node, step: Step, done: &mut dyn FnMut(&mut Self) -> bool) {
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
    pub(crate) fn poll(&mut self, done: &mut dyn FnMut(&mut Self) -> bool) -> bool {
        let timeout = if self.verifying { super::Timeout::polls(1) } else { self.state.timeout };
        timeout.wait(&mut || self.fault.is_err() || done(self))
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

    pub(crate) fn require(&self, supported: bool, setting: Setting) -> Result<(), Error> {
        if supported {
            Ok(())
        } else {
            Err(Error::Unsupported { setting, revision: self.revision() })
        }
    }

    /// Fails unless the revision's address maps, power and links are established, and the caller is Secure.
    pub(crate) fn require_bring_up(&mut self, setting: Setting) -> Result<(), Error> {
        self.require(matches!(self.revision(), Revision::R1 | Revision::R3), setting)?;
        self.require_secure()
    }

    /// Fails unless the caller reaches Secure registers that no override group opens.
    pub(crate) fn require_secure(&mut self) -> Result<(), Error> {
        if !self.known_secure {
            // A home's limits are hardly ever zero, which spares the write that `require_access` may need.
            let home = self.mesh.homes().next();
            if home.is_none_or(|home| self.read(home, por_hnf_cbusy_limit_ctl).get() == 0) {
                self.require_access(
                    self.main_dn()?,
                    por_dn_aux_ctl,
                    por_dn_aux_ctl::disable_clk_gating.val(1),
                )?;
            }
            self.known_secure = true;
        }
        Ok(())
    }

    /// Fails unless the caller reaches `register`. A denied access reads zero, so a register that
    /// does read zero has the `harmless` bits set for a moment, to tell the two apart.
    #[inline(always)]
    pub(crate) fn require_access<R: Writable>(
        &mut self,
        node: Node,
        register: Reg<R>,
        harmless: FieldValue<R>,
    ) -> Result<(), Error> {
        self.probe(node, Slot::of(register), harmless.value)
    }

    /// The DVM node in the HN-D, or failing that any.
    pub(crate) fn main_dn(&self) -> Result<Node, Error> {
        let (kind, id) = (NodeKind::Dn, self.mesh.root().id());
        self.mesh
            .find(kind, id)
            .or_else(|| self.mesh.all(kind).next())
            .ok_or(Error::NoSuchNode { kind, id })
    }

    fn probe(&mut self, node: Node, slot: Slot, harmless: u64) -> Result<(), Error> {
        if self.known_secure || self.load(node, slot) != 0 {
            return Ok(());
        }
        self.store(node, slot, harmless);
        if self.load(node, slot) == 0 {
            return Err(Error::AccessDenied(self.name(node, slot)));
        }
        self.store(node, slot, 0);
        Ok(())
    }

    pub(super) fn update(
        &mut self,
        Tables { node, fresh }: Tables,
        slot: Slot,
        reset: u64,
        mask: u64,
        value: u64,
    ) {
        if mask == 0 || self.fault.is_err() {
            return;
        }
        let found = if fresh && !self.verifying { reset } else { self.load(node, slot) };
        let expected = found & !mask | value;
        if found == expected {
            return;
        }
        if self.verifying {
            return self.fail(Error::Mismatch { register: self.name(node, slot), expected, found });
        }
        if let Some(prepare) = self.before_change.take() {
            prepare(self, node);
        }
        self.store(node, slot, expected);
        if !replace(&mut self.writes_proven, true) && self.load(node, slot) & mask != value {
            self.fail(Error::WriteIgnored(self.name(node, slot)));
        }
    }

    fn load(&mut self, node: Node, slot: Slot) -> u64 {
        let offset = node.address(slot.offset);
        if slot.narrow { self.bus.read32(offset).into() } else { self.bus.read64(offset) }
    }

    fn store(&mut self, node: Node, slot: Slot, value: u64) {
        let offset = node.address(slot.offset);
        match slot.narrow {
            _ if self.fault.is_err() => {}
            true => self.bus.write32(offset, value as u32),
            false => self.bus.write64(offset, value),
        }
    }

    fn name(&self, node: Node, slot: Slot) -> RegisterId {
        RegisterId::new(node, slot.offset, self.revision())
    }
}

/// Fails unless `value` lies from `min` to `max`.
pub(crate) fn check_range(
    node: Node,
    setting: Setting,
    value: u32,
    min: u16,
    max: u32,
) -> Result<(), Error> {
    match (min.into()..=max).contains(&value) {
        true => Ok(()),
        false => Err(Error::OutOfRange { node: node.id(), setting, value, min, max }),
    }
}

/// Fails unless `value` is one of `allowed`.
pub(crate) fn one_of(setting: Setting, value: u16, allowed: &'static [u16]) -> Result<(), Error> {
    if allowed.contains(&value) {
        Ok(())
    } else {
        Err(Error::NotAllowed { setting, value, allowed })
    }
}

/// The fields for a setting that is named, and none for one that is not.
#[inline(always)]
pub(crate) fn named<T, R: Register>(
    setting: Option<T>,
    fields: impl FnOnce(T) -> FieldValue<R>,
) -> FieldValue<R> {
    setting.map_or(FieldValue::none(), fields)
}
