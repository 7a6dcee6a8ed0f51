//! The driver's handle. Each capability adds its own calls to it.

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

    /// The same, on a part with nodes that must not be read. No call ever accesses, hashes to or
    /// waits for a harvested one.
    pub fn discover_with(
        mut bus: B,
        storage: &'n mut [Node],
        unread: &[Unread],
    ) -> Result<Self, DiscoveryError> {
        let mesh = Mesh::discover_with(&mut bus, storage, unread.iter().copied())?;
        Ok(Self { bus, mesh, state: State::NEW })
    }

    /// As [`Cmn::discover_with`], from just the IDs of the homes and RN-Fs that are fused off.
    ///
    /// That serves for an RN-F whose RN-SAM another still uses, and for a crosspoint on which no
    /// node with registers works. Otherwise it fails with [`DiscoveryError::NeedsOffsets`].
    pub fn discover_harvested(
        mut bus: B,
        storage: &'n mut [Node],
        harvested: &[NodeId],
    ) -> Result<Self, DiscoveryError> {
        let unread = harvested.iter().copied().map(Unread::harvested_somewhere);
        let mesh = Mesh::discover_with(&mut bus, storage, unread)?;
        Ok(Self { bus, mesh, state: State::NEW })
    }

    /// The topology.
    pub const fn mesh(&self) -> Mesh<'n> {
        self.mesh
    }

    /// Bounds each later wait. Until this is called, [`Timeout::DEFAULT`] does.
    pub const fn set_timeout(&mut self, timeout: Timeout) {
        self.state.timeout = timeout;
    }

    /// The bus.
    pub const fn bus(&mut self) -> &mut B {
        &mut self.bus
    }

    /// Gives the bus back.
    pub fn into_bus(self) -> B {
        self.bus
    }

    /// What one call works on.
    pub(crate) fn chip(&mut self) -> Chip<'_> {
        Chip::new(&mut self.bus, self.mesh, &self.state)
    }
}
