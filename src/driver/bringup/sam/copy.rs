//! Giving an RN-SAM that gets power late the map that the others have.

use super::note::{NO_NOTE, NOTE};
use super::survey::{Sam, Sams, Stage, flow_fields, is_live};
use crate::driver::engine::{Action, Address, Change, Chip, Sink};
use crate::driver::error::Error;
use crate::hw::mesh::Node;
use crate::hw::regs::rnsam::*;
use crate::hw::regs::{Place, RegArray, Register, Revision};

/// Where a table's registers lie, and how many there are.
const fn table<R: Register>(array: RegArray<R>) -> (Place, u16) {
    (R::DEF.place, array.len(Revision::R1))
}

/// The registers that make up an RN-SAM's map. The compare mask is copied separately.
const TABLES: &[(Place, u16)] = &[
    table(non_hash_mem_region_reg),
    table(non_hash_mem_region_cfg2_reg),
    table(non_hash_tgt_nodeid),
    table(cml_port_aggr_mode_ctrl_reg),
    table(sys_cache_grp_region),
    table(hashed_tgt_grp_cfg2_region),
    table(sys_cache_grp_secondary_reg),
    table(hashed_target_grp_secondary_cfg2_reg),
    table(hashed_target_grp_hash_cntl_reg),
    table(sys_cache_group_hn_count),
    table(sys_cache_grp_cal_mode_reg),
    table(sys_cache_grp_hn_nodeid_reg),
    table(cml_port_aggr_grp_reg),
    table(cml_port_aggr_ctrl_reg),
    table(sys_cache_grp_sn_nodeid_reg),
    table(sys_cache_grp_sn_attr),
    table(sys_cache_grp_sn_sam_cfg),
    (gic_mem_region_reg::Register::DEF.place, 1),
    (rnsam_hash_addr_mask_reg::Register::DEF.place, 1),
];

/// Checks that the map can be copied to the RN-SAM `new`, and returns a function that emits the
/// copy.
///
/// Nothing is copied while the maps are empty. If an earlier call was cut off, the copy is as half
/// written as its source, and stays stalled with the others until that call is finished.
pub fn copy_map(chip: &Chip, new: Node) -> Result<impl Fn(&dyn Sink), Error> {
    let (sams, build) = (Sams::survey(chip)?, Sam::observe(chip, new).build);
    // Any RN-SAM of the same build can be the source, with one exception. If other software left
    // only some of them stalled, those may hold anything, so the source must be live.
    let any_will_do = sams.stage != Stage::Unknown || sams.live.is_none();
    let is_source = |sam: &Sam| {
        sam.node != new && sam.build == build && (any_will_do || is_live(chip, sam.node))
    };
    // Polled links write their port groups even into maps that are not yet in use, so such a map
    // may have something to copy too.
    let (members, sizes) = (cml_port_aggr_grp_reg.at(0), cml_port_aggr_ctrl_reg.at(0));
    let is_begun = sams.used
        || chip.read(sams.first.node, members).get() != members.reset_value(chip.revision())
        || chip.read(sams.first.node, sizes).get() != sizes.reset_value(chip.revision());
    let source = sams.each(chip).find(is_source).filter(|_| is_begun).map(|sam| sam.node);
    if source.is_none() && is_begun {
        return Err(Error::UnlikeExternal { external: new.id(), other: sams.first.node.id() });
    }
    let release = sams.live.is_some();
    Ok(move |sink: &dyn Sink| {
        let Some(source) = source else { return };
        let copy = |sink: &dyn Sink| emit_copy(chip, sink, source, new);
        // An RN-SAM that kept its map through the power-down is not stalled again.
        if !release || chip.compare(copy).is_err() {
            sink.set(new, rnsam_status, flow_fields(true));
            sink.barrier();
            copy(sink);
            sink.barrier();
        }
        sink.set(new, rnsam_status, flow_fields(!release));
        sink.barrier();
    })
}

/// Emits every table of the RN-SAM `from` for the RN-SAM `to`.
fn emit_copy(chip: &Chip, sink: &dyn Sink, from: Node, to: Node) {
    for offset in TABLES.iter().flat_map(|&(place, len)| (0..len).map(move |n| place.offset(n))) {
        let (register, value) = (Address::new(to, offset, 64), chip.reader(from)(offset));
        sink.take(&Action::Set(Change { register, mask: u64::MAX, value }));
    }
    // The source may hold the note of a call that was cut off, and that must not be copied.
    let mask = NOTE.val(NO_NOTE).modify(chip.read(from, rnsam_region_cmp_addr_mask_reg).get());
    let field = rnsam_region_cmp_addr_mask_reg::addr_mask;
    sink.set(to, rnsam_region_cmp_addr_mask_reg, field.val(field.read(mask)));
}
