//! Copying and comparing whole tables between requesters' maps that were built alike.

use crate::driver::old::Session;
use crate::hw::mesh::Node;
use crate::hw::regs::rnsam::*;
use crate::hw::regs::{Place, RegArray, Register, Revision};

/// Where a table's registers are, and how many.
pub(super) type Table = (Place, u16);

const fn table<R: Register>(array: RegArray<R>) -> Table {
    (R::DEF.place, array.len(Revision::R1))
}

const NON_HASHED: &[Table] = &[
    table(non_hash_mem_region_reg),
    table(non_hash_mem_region_cfg2_reg),
    table(non_hash_tgt_nodeid),
    table(cml_port_aggr_mode_ctrl_reg),
];

pub(super) const HASHED: &[Table] = &[
    table(sys_cache_grp_region),
    table(hashed_tgt_grp_cfg2_region),
    table(sys_cache_grp_secondary_reg),
    table(hashed_target_grp_secondary_cfg2_reg),
    table(hashed_target_grp_hash_cntl_reg),
    table(sys_cache_group_hn_count),
    table(sys_cache_grp_cal_mode_reg),
    table(sys_cache_grp_hn_nodeid_reg),
];

pub(super) const PORT_GROUPS: &[Table] =
    &[table(cml_port_aggr_grp_reg), table(cml_port_aggr_ctrl_reg)];

pub(super) const PREFETCH: &[Table] = &[
    table(sys_cache_grp_sn_nodeid_reg),
    table(sys_cache_grp_sn_attr),
    table(sys_cache_grp_sn_sam_cfg),
];

pub(super) const GIC: &[Table] = &[(gic_mem_region_reg::Register::DEF.place, 1)];

const MASKS: &[Table] = &[
    (rnsam_hash_addr_mask_reg::Register::DEF.place, 1),
    (rnsam_region_cmp_addr_mask_reg::Register::DEF.place, 1),
];

pub(crate) fn copy_all(session: &mut Session, from: Node, to: Node) {
    for tables in [NON_HASHED, HASHED, PORT_GROUPS, PREFETCH, GIC, MASKS] {
        copy(session, tables, &from, &to);
    }
}

pub(super) fn copy(session: &mut Session, tables: &[Table], &from: &Node, &to: &Node) {
    for (place, len) in tables {
        for offset in (0..*len).map(|index| place.offset(index)) {
            let value = session.read_vector(from, offset);
            session.set_vector(to, offset, u64::MAX, value);
        }
    }
}
