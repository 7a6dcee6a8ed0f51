//! Prefetch hints go straight to memory, so each requester's map mirrors the homes' targets.
//!
//! With one memory node to a home, the table runs beside the member table. Its layout for a
//! group that stripes is not published: the driver lists the nodes from the group's first entry
//! on, over and over, so that whichever entry is used names one of them.

use super::AddressMap;
use super::group::Listed;
use super::hashed::{groups_in_use, shape};
use super::rnsam::Sam;
use crate::driver::old::Session;
use crate::hw::decode::Striping;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::Revision;
use crate::hw::regs::hnf_sam::WAYS_BY_MODE;
use crate::hw::regs::rnsam::{
    por_rnsam_unit_info as info, sys_cache_group_hn_count as counts,
    sys_cache_grp_hn_nodeid_reg as members, sys_cache_grp_sn_attr as attributes,
    sys_cache_grp_sn_nodeid_reg as targets, sys_cache_grp_sn_sam_cfg as top_bits,
};

const GROUPS_THAT_CAN_STRIPE: u16 = 4 * attributes.len(Revision::R1);

// The groups and the homes' targets come from the configuration, or else from the registers.

fn entries(map: &AddressMap, session: &mut Session, sam: &Sam, group: u16) -> u16 {
    match map.dram {
        Some(_) => shape(session, group).entries.into(),
        None => session.read_lane(sam.tables(), counts, group).read(counts::num_hn) as u16,
    }
}

/// The home in `entry` of the member table. They are asked for in turn.
fn member<'n>(
    map: &AddressMap,
    session: &mut Session<'n>,
    sam: &Sam,
    listed: &mut Listed,
    entry: u16,
) -> Option<&'n Node> {
    if let Some(dram) = map.dram {
        return listed.next(session, dram);
    }
    let id = session.read_lane(sam.tables(), members, entry).read(members::nodeid);
    session.mesh.stored_home(NodeId(id as u16))
}

fn striping_of(map: &AddressMap, session: &mut Session, home: Option<&Node>) -> Striping {
    match (home, &map.memory) {
        (None, _) => Striping::NONE,
        (Some(home), Some(memory)) => memory.striping(&session.mesh, home),
        (Some(home), None) => Striping::read(session, home),
    }
}

// In its caller, its locals would lie under the deepest calls of the bring-up.
#[inline(never)]
pub(super) fn write(map: &AddressMap, session: &mut Session, sam: &Sam) {
    if !sam.build.has(info::rnsam_prefetch_en) {
        return;
    }
    let in_use = if map.dram.is_some() { map.groups() } else { groups_in_use(session, sam) };
    let (slots, listed, mut start) = (sam.build.member_slots(), &mut Listed::default(), 0);
    for group in 0..sam.extent(in_use, in_use.max(GROUPS_THAT_CAN_STRIPE)) {
        let own_end =
            slots.min(start + if group < in_use { entries(map, session, sam, group) } else { 0 });
        let first = if start < own_end { member(map, session, sam, listed, start) } else { None };
        let striping = &mut striping_of(map, session, first);
        // Only the last group can run on past its own entries, to list all its nodes.
        let end = if group + 1 == in_use {
            slots.min(own_end.max(start + u16::from(striping.ways)))
        } else {
            own_end
        };
        if group >= GROUPS_THAT_CAN_STRIPE || end - start < striping.ways.into() {
            striping.keep_first();
        }
        session.put_lanes(sam.tables(), targets, start..end, |session, entry| {
            let home = if entry == start || entry >= own_end {
                first
            } else {
                member(map, session, sam, listed, entry)
            };
            let node = if striping.ways > 1 {
                striping.node(entry - start)
            } else {
                striping_of(map, session, home).first()
            };
            targets::sn_nodeid.val(node.0.into())
        });
        if striping.ways > 1 || !sam.is_fresh() {
            write_striping(session, sam, group, striping);
        }
        start = end;
    }
    session.put_lanes(sam.tables(), targets, start..sam.extent(start, slots), |_, _| {
        targets::sn_nodeid.val(0)
    });
}

fn write_striping(session: &mut Session, sam: &Sam, group: u16, striping: &Striping) {
    let mode = WAYS_BY_MODE.iter().position(|&ways| ways == striping.ways).unwrap_or(0);
    session.put_lanes(sam.tables(), attributes, group..group + 1, |_, _| {
        attributes::sn_mode.val(mode as u64)
            + attributes::inv_top_address_bit.val(striping.invert.into())
            + attributes::sn_hash_addr_bits_sel.val(striping.shift.into())
    });
    let [low, middle, high] = striping.top_bits;
    session.put_lanes(sam.tables(), top_bits, group..group + 1, |_, _| {
        top_bits::top_address_bit0.val(low.into())
            + top_bits::top_address_bit1.val(middle.into())
            + top_bits::top_address_bit2.val(high.into())
    });
}
