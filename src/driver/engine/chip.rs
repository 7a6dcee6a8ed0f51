//! The mesh as one call sees it.

use super::address::Address;
use super::bits::Bits;
use super::timeout::Timeout;
use crate::driver::error::{Error, RegisterId, Setting, Step};
use crate::hw::bus::Bus;
use crate::hw::decode::address_bits;
use crate::hw::features::Features;
use crate::hw::mesh::{Mesh, Node, NodeKind, Nodes};
use crate::hw::range::AddressRange;
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::{Reg, Register, Revision, Value};
use core::cell::Cell;

/// What the driver remembers between calls. It asks the mesh for everything else.
#[derive(Debug)]
pub struct State {
    pub timeout: Timeout,
    /// The caller has declared that invalidations need not leave this chip.
    pub chip_scope: bool,
    /// The external nodes that are RN-SAMs with power, by their index among the external nodes.
    pub external_sams: Bits<4>,
    /// The gateways, by logical ID, whose last poll stopped to wait for the chip at the far end.
    pub at_meeting: Bits<2>,
    /// The gateways, by logical ID, whose last poll was on the way up and did not finish. Their
    /// tables have been checked, so the next poll need not check them again.
    pub coming_up: Bits<2>,
}

impl State {
    pub const NEW: Self = Self {
        timeout: Timeout::DEFAULT,
        chip_scope: false,
        external_sams: Bits::EMPTY,
        at_meeting: Bits::EMPTY,
        coming_up: Bits::EMPTY,
    };
}

/// The bus and the topology, borrowed for one call. Any code may read through it, but only the
/// engine writes.
pub struct Chip<'a> {
    pub mesh: Mesh<'a>,
    pub state: &'a State,
    /// The decoders read through shared references, and the bus needs a mutable one. A `Cell` lends
    /// it out without the panic path that a `RefCell` has.
    bus: Cell<Option<&'a mut dyn Bus>>,
    /// A write of this call has been read back. That shows that the caller's writes take effect, so
    /// the later ones are not read back.
    pub(super) writes_proven: Cell<bool>,
}

impl<'a> Chip<'a> {
    pub(super) fn new(bus: &'a mut dyn Bus, mesh: Mesh<'a>, state: &'a State) -> Self {
        Self { mesh, state, bus: Cell::new(Some(bus)), writes_proven: Cell::new(false) }
    }

    pub fn revision(&self) -> Revision {
        self.mesh.revision()
    }

    /// What the mesh's revision has.
    pub fn features(&self) -> &'static Features {
        self.revision().features()
    }

    pub fn read<R: Register>(&self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.load(Address::of(node, register)))
    }

    /// A function that reads the 64-bit register at each offset of `node`, as the decoders take it.
    pub fn reader(&self, node: Node) -> impl Fn(u16) -> u64 {
        move |offset| self.load(Address::new(node, offset, 64))
    }

    /// Reads a register whose type is not known, with an access of its own width.
    pub fn load(&self, register: Address) -> u64 {
        let offset = register.offset_from_root();
        self.with_bus(|bus| match register.is_narrow() {
            true => bus.read32(offset).into(),
            false => bus.read64(offset),
        })
    }

    pub(super) fn store(&self, register: Address, value: u64) {
        let offset = register.offset_from_root();
        self.with_bus(|bus| match register.is_narrow() {
            true => bus.write32(offset, value as u32),
            false => bus.write64(offset, value),
        });
    }

    pub(super) fn barrier(&self) {
        self.with_bus(|bus| bus.barrier());
    }

    /// Lends the bus to `access`. Accesses never nest, so the bus is always there to be taken.
    fn with_bus<T: Default>(&self, access: impl FnOnce(&mut dyn Bus) -> T) -> T {
        let Some(bus) = self.bus.take() else { return T::default() };
        let result = access(bus);
        self.bus.set(Some(bus));
        result
    }

    /// Where the mesh's own registers lie in the system address map, up to the last node.
    pub fn window(&self) -> AddressRange {
        let last = self.mesh.nodes().iter().fold(0, |last, node| node.address(0).max(last));
        AddressRange::new(self.with_bus(|bus| bus.window().base), (last + Node::SPAN).into())
    }

    /// How many bits the mesh's physical addresses have.
    pub fn address_bits(&self) -> u8 {
        address_bits(self.read(self.mesh.root(), por_info_global))
    }

    /// The RN-SAMs that have power: the mesh's own, and then the external ones.
    pub fn sams(&self) -> impl Iterator<Item = Node> {
        let (own, external) =
            (self.mesh.built(NodeKind::RnSam), self.mesh.built(NodeKind::External));
        (0..own.len() + external.len()).filter_map(move |n| match n.checked_sub(own.len()) {
            None => own.get(n).copied(),
            Some(n) => external.get(n).copied().filter(|_| self.state.external_sams.contains(n)),
        })
    }

    /// Polls `done` until it returns true. If the time-out passes first, the error says that `node`
    /// did not complete `step`.
    pub fn wait(&self, node: Node, step: Step, done: impl FnMut() -> bool) -> Result<(), Error> {
        let is_done = self.state.timeout.poll(done);
        if is_done { Ok(()) } else { Err(Error::TimedOut { node: node.id(), step }) }
    }

    /// The value that `read` finds in all of `nodes`, or `None` if there are no nodes. It is an
    /// error about `setting` if two of them differ.
    pub fn agreed<T: PartialEq>(
        &self,
        mut nodes: Nodes,
        setting: Setting,
        read: impl Fn(Node) -> T,
    ) -> Result<Option<T>, Error> {
        let Some(first) = nodes.next() else { return Ok(None) };
        let value = read(first);
        match nodes.find(|&node| read(node) != value) {
            Some(other) => {
                Err(Error::NodesDisagree { setting, first: first.id(), other: other.id() })
            }
            None => Ok(Some(value)),
        }
    }

    /// Finds the node that owns a register, so that an error can name both.
    pub(super) fn register_id(&self, register: Address) -> RegisterId {
        let offset = register.offset_from_root() as u16;
        let is_owner = |node: &&Node| node.address(offset) == register.offset_from_root();
        let node = *self.mesh.nodes().iter().find(is_owner).unwrap_or(&Node::EMPTY);
        // RN-SAMs are the only external nodes that are ever written.
        let kind = if node.kind() == NodeKind::External { NodeKind::RnSam } else { node.kind() };
        RegisterId::new(node.identified_as(kind), offset, self.revision())
    }
}
