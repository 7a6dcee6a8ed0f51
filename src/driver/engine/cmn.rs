//! The driver's handle. The other modules each add their own calls to it.

use super::chip::{Chip, State};
use super::timeout::Timeout;
use crate::hw::bus::Bus;
use crate::hw::mesh::{DiscoveryError, Mesh, Node, NodeId, Unread};

/// A discovered CMN-700.
///
/// Calls take `&mut self` because many are sequences of accesses. To share it, put it in a lock.
#[derive(Debug)]
pub struct Cmn<'n, B> {
    bus: B,
    mesh: Mesh<'n>,
    pub(crate) state: State,
}

impl<'n, B: Bus> Cmn<'n, B> {
    /// Finds the mesh behind `bus`, keeping its nodes in `storage`. It writes nothing.
    pub fn discover(mut bus: B, storage: &'n mut [Node]) -> Result<Self, DiscoveryError> {
        let mesh = Mesh::discover(&mut bus, storage)?;
        Ok(Self { bus, mesh, state: State::NEW })
    }

    /// Discovers a part that has nodes which must not be read, because they are fused off or
    /// external. No later call accesses a harvested node, hashes to it or waits for it.
    pub fn discover_with(
        mut bus: B,
        storage: &'n mut [Node],
        unread: &[Unread],
    ) -> Result<Self, DiscoveryError> {
        let mesh = Mesh::discover_with(&mut bus, storage, unread.iter().copied())?;
        Ok(Self { bus, mesh, state: State::NEW })
    }

    /// Discovers a harvested part from just the IDs of the homes and RN-Fs that are fused off.
    ///
    /// IDs are enough for an RN-F whose RN-SAM is still in use or lies outside the mesh, and for a
    /// crosspoint on which no node with registers works. For any other node this fails with
    /// [`DiscoveryError::NeedsOffsets`], and [`Cmn::discover_with`] is needed.
    pub fn discover_harvested(
        mut bus: B,
        storage: &'n mut [Node],
        harvested: &[NodeId],
    ) -> Result<Self, DiscoveryError> {
        let unread = harvested.iter().copied().map(Unread::harvested_somewhere);
        let mesh = Mesh::discover_with(&mut bus, storage, unread)?;
        Ok(Self { bus, mesh, state: State::NEW })
    }

    /// The nodes that discovery found.
    pub const fn mesh(&self) -> Mesh<'n> {
        self.mesh
    }

    /// Sets the limit on each later wait. It starts as [`Timeout::DEFAULT`].
    pub const fn set_timeout(&mut self, timeout: Timeout) {
        self.state.timeout = timeout;
    }

    /// Lends out the bus that discovery was given.
    pub const fn bus(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Gives the bus back.
    pub fn into_bus(self) -> B {
        self.bus
    }

    /// Borrows the bus and the topology for one call.
    pub(crate) fn chip(&mut self) -> Chip<'_> {
        Chip::new(&mut self.bus, self.mesh, &self.state)
    }
}
