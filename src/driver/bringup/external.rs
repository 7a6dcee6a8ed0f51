//! RN-SAMs outside the mesh's power domain.

use crate::driver::bringup::sam::copy::copy_all;
use crate::driver::bringup::sam::rnsam::{Sam, next_sam, release, stall_before_change};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Bits, Cmn, SamState, Session, check_range};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::node::node_info;

impl<B: Bus> Cmn<'_, B> {
    /// Says that the external RN-SAM with this ID has power, which nothing reads before. If the
    /// other maps are in use it gets a copy of one, and every later change includes it.
    pub fn external_powered_up(&mut self, id: NodeId) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::External)?;
        let (index, node) = find_external(session, id)?;
        check_range(node, Setting::External, index as u32, 0, Bits::<4>::CAPACITY - 1)?;
        let info = session.read(node, node_info);
        let kind = NodeKind::from_type(info.read(node_info::node_type) as u16);
        if kind != NodeKind::RnSam || info.read(node_info::node_id) != u64::from(id.0) {
            return Err(Error::NoSuchNode { kind: NodeKind::RnSam, id });
        }
        let new = Sam::open(session, &node.identified_as(NodeKind::RnSam));
        let source = source_for(session, &new)?;
        let pointed = session
            .write(|sink| crate::driver::tuning::dvm::point_at_its_dn(session, sink, new.node));
        _ = session.adopt(pointed);
        if let Some(source) = source {
            stall_before_change(session, &new);
            copy_all(session, source, new.node);
            session.before_change = None;
            session.barrier();
            release(session, new.node);
            session.barrier();
        }
        session.outcome()?;
        self.state.external_sams.set(index, true);
        Ok(())
    }

    /// Says that it is about to lose power. Nothing accesses it afterwards.
    pub fn external_powering_down(&mut self, id: NodeId) -> Result<(), Error> {
        let session = &mut self.session();
        let (index, _) = find_external(session, id)?;
        self.state.external_sams.set(index, false);
        Ok(())
    }
}

fn find_external(session: &Session, id: NodeId) -> Result<(usize, Node), Error> {
    session.mesh.external(id)?.ok_or(Error::NoSuchNode { kind: NodeKind::External, id })
}

/// A map that is in use and was built like `new`, unless none is in use.
fn source_for(session: &mut Session, new: &Sam) -> Result<Option<Node>, Error> {
    let (mut cursor, mut unlike) = (0, None);
    while let Some(node) = next_sam(session, &mut cursor) {
        match Sam::open(session, &node) {
            sam if sam.state != SamState::Live || node == new.node => {}
            sam if sam.is_built_like(new) => {
                return Ok(Some(node));
            }
            _ => unlike = Some(node),
        }
    }
    unlike.map_or(Ok(None), |other| {
        Err(Error::UnlikeExternal { external: new.node.id(), other: other.id() })
    })
}
