//! RN-SAMs outside the mesh's power domain.

use super::bringup::sam::copy_map;
use super::engine::{Bits, Cmn, at_most};
use super::error::{Error, Setting};
use super::tuning::dvm::point_at_its_dn;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::hw::regs::node::node_info;

impl<B: Bus> Cmn<'_, B> {
    /// Says that the external RN-SAM with this ID has power, which nothing reads before. If the
    /// other maps are in use it gets a copy of one, and every later change includes it.
    pub fn external_powered_up(&mut self, id: NodeId) -> Result<(), Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        let (index, node) = find_external(chip.mesh, id)?;
        at_most(node, Setting::External, index as u32, Bits::<4>::CAPACITY - 1)?;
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
        drop(copy);
        self.state.external_sams.set(index, true);
        Ok(())
    }

    /// Says that it is about to lose power. Nothing accesses it afterwards.
    pub fn external_powering_down(&mut self, id: NodeId) -> Result<(), Error> {
        let (index, _) = find_external(self.mesh(), id)?;
        self.state.external_sams.set(index, false);
        Ok(())
    }
}

fn find_external(mesh: Mesh, id: NodeId) -> Result<(usize, Node), Error> {
    mesh.external(id)?.ok_or(Error::NoSuchNode { kind: NodeKind::External, id })
}
