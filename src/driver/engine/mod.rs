//! The driver's handle, and the machinery that every capability shares.

mod bits;
mod homes;
mod memo;
mod permission;
mod refusal;
mod section;
mod session;
mod slot;
mod tables;
mod timeout;

pub(crate) use bits::Bits;
pub use homes::Homes;
pub(crate) use memo::{Common, Memo, SamState, Shape, Shapes};
pub(crate) use refusal::{Checked, LEFT_IN_SESSION, Refused, check_range, one_of};
pub use section::Config;
pub(crate) use section::{Plan, Ranges, Section, Stage, config_from_section};
pub(crate) use session::{Session, named};
pub(crate) use tables::{Packed, Tables};
pub use timeout::Timeout;

use crate::driver::error::{Error, RegisterId};
use crate::hw::bus::Bus;
use crate::hw::mesh::{DiscoveryError, Mesh, Node, NodeId};
use crate::hw::regs::{Block, Handle, Reg, Register};

/// What the driver remembers between calls. Everything else it asks the mesh.
#[derive(Debug)]
pub(crate) struct State {
    timeout: Timeout,
    /// The caller has declared that invalidations need not leave this chip.
    pub chip_scope: bool,
    /// Which of the external nodes are RN-SAMs that have power.
    pub external_sams: Bits<4>,
}

/// A discovered CMN-700.
///
/// Calls take `&mut self` because many are sequences of accesses. To share it, put it in a lock.
#[derive(Debug)]
pub struct Cmn<'n, B> {
    bus: B,
    mesh: Mesh<'n>,
    state: State,
}

impl<'n, B: Bus> Cmn<'n, B> {
    /// Finds the mesh behind `bus`, keeping its nodes in `storage`. It writes nothing.
    pub fn discover(bus: B, storage: &'n mut [Node]) -> Result<Self, DiscoveryError> {
        Self::discover_harvested(bus, storage, &[])
    }

    /// The same, on a part whose `harvested` HN-Fs and RN-Fs are fused off. No call ever
    /// accesses, hashes to or waits for one of them.
    pub fn discover_harvested(
        mut bus: B,
        storage: &'n mut [Node],
        harvested: &[NodeId],
    ) -> Result<Self, DiscoveryError> {
        let mesh = Mesh::discover(&mut bus, storage, harvested)?;
        Ok(Self {
            bus,
            mesh,
            state: State {
                timeout: Timeout::DEFAULT,
                chip_scope: false,
                external_sams: Bits::EMPTY,
            },
        })
    }

    /// The topology.
    pub const fn mesh(&self) -> Mesh<'n> {
        self.mesh
    }

    /// Checks every section of `config`, and only then programs the mesh. Whatever `config` does
    /// not name keeps its value.
    pub fn apply(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        section::run(config, &mut self.session(), false)
    }

    /// As [`Cmn::apply`], but it may also move DRAM that is in use, take a live link down, and
    /// send the mesh's own window elsewhere.
    ///
    /// # Safety
    ///
    /// Nothing may use an address whose home or memory changes, and no cache may hold one. If the
    /// window moves, this processor must reach it by some other way than the mesh.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn remap(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        section::run(config, &mut self.session(), true)
    }

    /// Reads back everything that `config` names, and fails with the first difference.
    pub fn verify(&mut self, config: &(impl Config + ?Sized)) -> Result<(), Error> {
        let mut session = self.session();
        session.verifying = true;
        section::run(config, &mut session, true)
    }

    /// Bounds each later wait. Until this is called, [`Timeout::DEFAULT`] does.
    pub const fn set_timeout(&mut self, timeout: Timeout) {
        self.state.timeout = timeout;
    }

    /// One register of one node, if that kind of node has it in this revision.
    ///
    /// ```
    /// # use cmn700::{Bus, Cmn, Error, mesh::NodeKind};
    /// use cmn700::regs::{ReadWriteable, dn::por_dn_aux_ctl};
    ///
    /// # fn example(cmn: &mut Cmn<impl Bus>) -> Result<(), Error> {
    /// for dn in cmn.mesh().all(NodeKind::Dn) {
    ///     cmn.register(dn, por_dn_aux_ctl)?.modify(por_dn_aux_ctl::disable_clk_gating.val(1));
    /// }
    /// # Ok(()) }
    /// ```
    #[inline]
    pub fn register<R: Register>(
        &mut self,
        node: Node,
        register: Reg<R>,
    ) -> Result<Handle<'_, B, R>, Error> {
        let blocks = const { R::DEF.blocks() };
        let (block, revision) = (node.kind().block(), self.mesh.revision());
        match node.offset() {
            Some(_)
                if (blocks.contains(Block::Any) || blocks.contains(block))
                    && register.exists_in(revision) =>
            {
                Ok(Handle::new(&mut self.bus, node.address(register.offset())))
            }
            _ => Err(Error::NoSuchRegister(RegisterId::new(node, register.offset(), revision))),
        }
    }

    /// The bus.
    pub const fn bus(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Gives the bus back.
    pub fn into_bus(self) -> B {
        self.bus
    }

    pub(crate) fn session(&mut self) -> Session<'_> {
        Session::new(&mut self.bus, self.mesh, &mut self.state)
    }
}
