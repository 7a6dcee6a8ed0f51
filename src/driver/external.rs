//! RN-SAMs outside the mesh's power domain, which may be accessed only while they have power.

use super::bringup::sam::copy_map;
use super::engine::{Bits, Cmn, at_most};
use super::error::{Error, Setting};
use super::tuning::dvm::point_at_its_dn;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::hw::regs::node::node_info;

impl<B: Bus> Cmn<'_, B> {
    /// Declares that the external RN-SAM with this ID has power. The driver never reads it before
    /// this call.
    ///
    /// If the other RN-SAMs hold a map, this one gets a copy. Every later change includes it.
    pub fn external_powered_up(&mut self, id: NodeId) -> Result<(), Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        let (index, node) = find_external(chip.mesh, id)?;
        at_most(node, Setting::External, index as u32, Bits::<4>::CAPACITY - 1)?;
        // Discovery could not read the node, so this is the first chance to see what it is.
        let (kind, info) = (NodeKind::RnSam, chip.read(node, node_info));
        let found = NodeKind::from_type(info.read(node_info::node_type) as u16);
        if found != kind || info.read(node_info::node_id) != u64::from(id.0) {
            return Err(Error::NoSuchNode { kind, id });
        }
        let copy = copy_map(chip, node)?;
        chip.write(|sink| {
            point_at_its_dn(chip, sink, node);
            copy(sink);
        })?;
        // The closure borrows the chip, and with it the state.
        drop(copy);
        self.state.external_sams.set(index, true);
        Ok(())
    }

    /// Declares that the external RN-SAM with this ID is about to lose power. The driver does not
    /// access it again until [`Cmn::external_powered_up`].
    pub fn external_powering_down(&mut self, id: NodeId) -> Result<(), Error> {
        let (index, _) = find_external(self.mesh(), id)?;
        self.state.external_sams.set(index, false);
        Ok(())
    }
}

/// The external node with this ID, and its index among the external nodes.
fn find_external(mesh: Mesh, id: NodeId) -> Result<(usize, Node), Error> {
    mesh.external(id)?.ok_or(Error::NoSuchNode { kind: NodeKind::External, id })
}
