//! RN-SAMs outside the mesh's power domain.

use super::rnsam::{Sam, change, next_sam, release};
use crate::driver::{Bits, SamState, Session, check_range};
use crate::error::{Error, Setting};
use crate::mesh::{Node, NodeId, NodeKind};
use crate::regs::node::node_info;
use crate::regs::rnsam::*;
use crate::regs::{RegArray, Writable};
use crate::{Bus, Cmn};

impl<B: Bus> Cmn<'_, B> {
    /// Says that the external RN-SAM with this ID has power, which nothing reads before. If the
    /// other maps are in use it gets a copy of one, and every later change includes it.
    pub fn external_powered_up(&mut self, id: NodeId) -> Result<(), Error> {
        let session = &mut self.session();
        session.require_bring_up(Setting::External)?;
        let (index, node) = find_external(session, id)?;
        check_range(node, Setting::External, index as u32, 0, Bits::<4>::CAPACITY - 1)?;
        if NodeKind::from_type(session.read(node, node_info).read(node_info::node_type) as u16)
            != NodeKind::RnSam
        {
            return Err(Error::NoSuchNode { kind: NodeKind::RnSam, id });
        }
        let new = Sam::open(session, node.identified_as(NodeKind::RnSam));
        let source = source_for(session, &new)?;
        crate::dvm::point_at_its_dn(session, new.node);
        if let Some(source) = source {
            change(session, &new, &mut |session, new| copy(session, source, new.node));
            session.barrier();
            release(session, new.node);
            session.barrier();
        }
        session.outcome().inspect(|()| session.state.external_sams.set(index, true))
    }

    /// Says that it is about to lose power. Nothing accesses it afterwards.
    pub fn external_powering_down(&mut self, id: NodeId) -> Result<(), Error> {
        let session = &mut self.session();
        let (index, _) = find_external(session, id)?;
        session.state.external_sams.set(index, false);
        Ok(())
    }
}

fn find_external(session: &Session, id: NodeId) -> Result<(usize, Node), Error> {
    let kind = NodeKind::External;
    session
        .mesh
        .all(kind)
        .enumerate()
        .find(|(_, node)| node.id() == id)
        .ok_or(Error::NoSuchNode { kind, id })
}

/// A map that is in use and was built like `new`, unless none is in use.
fn source_for(session: &mut Session, new: &Sam) -> Result<Option<Node>, Error> {
    let (mut cursor, mut unlike) = (0, None);
    while let Some(node) = next_sam(session, &mut cursor) {
        match Sam::open(session, node) {
            sam if sam.state != SamState::Live || node == new.node => {}
            sam if (sam.info.get(), sam.info1.get()) == (new.info.get(), new.info1.get()) => {
                return Ok(Some(node));
            }
            _ => unlike = Some(node),
        }
    }
    unlike.map_or(Ok(None), |other| {
        Err(Error::UnlikeExternal { external: new.node.id(), other: other.id() })
    })
}

fn copy(session: &mut Session, from: Node, to: Node) {
    fn table<R: Writable>(session: &mut Session, (from, to): (Node, Node), array: RegArray<R>) {
        for index in 0..array.len(session.revision()) {
            let value = session.read(from, array.at(index)).get();
            session.set_vector(to, array.at(index).offset(), u64::MAX, value);
        }
    }
    let nodes = (from, to);
    table(session, nodes, non_hash_mem_region_reg);
    table(session, nodes, sys_cache_grp_region);
    table(session, nodes, non_hash_mem_region_cfg2_reg);
    table(session, nodes, non_hash_tgt_nodeid);
    table(session, nodes, cml_port_aggr_mode_ctrl_reg);
    table(session, nodes, cml_port_aggr_grp_reg);
    table(session, nodes, cml_port_aggr_ctrl_reg);
    table(session, nodes, hashed_tgt_grp_cfg2_region);
    table(session, nodes, sys_cache_grp_secondary_reg);
    table(session, nodes, hashed_target_grp_secondary_cfg2_reg);
    table(session, nodes, hashed_target_grp_hash_cntl_reg);
    table(session, nodes, sys_cache_group_hn_count);
    table(session, nodes, sys_cache_grp_cal_mode_reg);
    table(session, nodes, sys_cache_grp_hn_nodeid_reg);
    table(session, nodes, sys_cache_grp_sn_nodeid_reg);
    table(session, nodes, sys_cache_grp_sn_attr);
    table(session, nodes, sys_cache_grp_sn_sam_cfg);
    for offset in [
        gic_mem_region_reg.offset(),
        rnsam_hash_addr_mask_reg.offset(),
        rnsam_region_cmp_addr_mask_reg.offset(),
    ] {
        let value = session.read_vector(from, offset);
        session.set_vector(to, offset, u64::MAX, value);
    }
}
