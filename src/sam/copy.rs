//! Copying and comparing whole tables between requesters' maps that were built alike.

use super::rnsam::{Sam, check_each, next_stored, survey};
use crate::Node;
use crate::driver::{Checked, SamState, Session};
use crate::error::{Error, Setting};
use crate::regs::rnsam::*;
use crate::regs::{Place, RegArray, Register, Revision};

/// Where a table's registers are, and how many.
pub(crate) type Table = (Place, u16);

const fn table<R: Register>(array: RegArray<R>) -> Table {
    (R::DEF.place, array.len(Revision::R1))
}

pub(super) const NON_HASHED: &[Table] = &[
    table(non_hash_mem_region_reg),
    table(non_hash_mem_region_cfg2_reg),
    table(non_hash_tgt_nodeid),
    table(cml_port_aggr_mode_ctrl_reg),
];

pub(crate) const HASHED: &[Table] = &[
    table(sys_cache_grp_region),
    table(hashed_tgt_grp_cfg2_region),
    table(sys_cache_grp_secondary_reg),
    table(hashed_target_grp_secondary_cfg2_reg),
    table(hashed_target_grp_hash_cntl_reg),
    table(sys_cache_group_hn_count),
    table(sys_cache_grp_cal_mode_reg),
    table(sys_cache_grp_hn_nodeid_reg),
];

const THE_REST: &[Table] = &[
    table(cml_port_aggr_grp_reg),
    table(cml_port_aggr_ctrl_reg),
    table(sys_cache_grp_sn_nodeid_reg),
    table(sys_cache_grp_sn_attr),
    table(sys_cache_grp_sn_sam_cfg),
    (gic_mem_region_reg::Register::DEF.place, 1),
    (rnsam_hash_addr_mask_reg::Register::DEF.place, 1),
    (rnsam_region_cmp_addr_mask_reg::Register::DEF.place, 1),
];

pub(crate) fn copy_all(session: &mut Session, from: Node, to: Node) {
    [NON_HASHED, HASHED, THE_REST].into_iter().for_each(|tables| copy(session, tables, &from, &to));
}

fn copy(session: &mut Session, tables: &[Table], &from: &Node, &to: &Node) {
    for (place, len) in tables {
        for offset in (0..*len).map(|index| place.offset(index)) {
            let value = session.read_vector(from, offset);
            session.set_vector(to, offset, u64::MAX, value);
        }
    }
}

/// For a call that will release the maps and leave `tables` as they are: refuses if an earlier
/// one was cut off while writing them, which leaves a stalled map unlike the others.
pub(crate) fn require_whole(session: &mut Session, tables: &[Table], setting: Setting) -> Checked {
    survey(session);
    let mut cursor = 0;
    while let Some(node) = next_stored(session, &mut cursor) {
        let sam = &Sam::open(session, node);
        if sam.state == SamState::Interrupted {
            return require_like(session, sam, tables, setting);
        }
    }
    Ok(())
}

fn require_like(
    session: &mut Session,
    stalled: &Sam,
    tables: &[Table],
    setting: Setting,
) -> Checked {
    check_each(session, |session, sam| {
        let differs = sam.is_built_like(stalled)
            && session.would_change(|session| copy(session, tables, &stalled.node, &sam.node));
        if differs {
            session.refuse(Error::HalfProgrammed { node: sam.node.id(), setting })
        } else {
            Ok(())
        }
    })
}
