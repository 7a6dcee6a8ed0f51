//! The tables of one gateway. Its first region is the first register to be written and the last
//! to be cleared, so that zero there says that the rest is at reset.

use super::handshake::Agents;
use super::ids::{Numbering, REQUESTERS};
use super::{Gateway, Links};
use crate::driver::bringup::sam::fit::in_place;
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Session, Tables};
use crate::hw::decode::Format;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_reg as ha_links, por_ccg_ha_agentid_to_linkid_val as ha_agents,
    por_ccg_ha_id as home_id, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids,
};
use crate::hw::regs::ccg_la::por_ccla_ull_ctl as direct_control;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_reg as ra_links, por_ccg_ra_agentid_to_linkid_val as ra_agents,
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids,
    por_ccg_ra_sam_addr_region_reg as region, por_ccg_ra_unit_info as info,
};

/// The entries of an agent-to-link table.
const LINKED_AGENTS: u16 = 64;

pub(super) fn check(session: &mut Session, agents: &Agents, gateway: &Gateway) -> Checked {
    let (&node, most) = (agents.request, home_id::ccix_haid.mask as u32);
    session.at_most(node, Setting::Haid, gateway.haid.into(), most)?;
    session.at_most(node, Setting::RemoteHaid, gateway.remote_haid.into(), most)?;
    if gateway.direct_link && agents.link.is_none() {
        return session
            .refuse(Error::NoSuchTarget { kind: NodeKind::CcgLa, logical_id: gateway.logical_id });
    }
    if session.read(node, info).read(info::num_mem_regions) == 0 {
        return session.refuse(Error::NotBuilt { node: node.id(), setting: Setting::Gateway });
    }
    Format::FROM_64_KIB.check(session, &gateway.range, node.id(), Setting::Gateway)
}

pub(super) fn is_programmed(session: &mut Session, request: &Node) -> bool {
    session.read(*request, region.at(0)).get() != 0
}

/// Programs a gateway whose link is down, or if `links` lacks it, returns its tables to reset.
pub(super) fn write(links: &Links, session: &mut Session, agents: &Agents) {
    let (gateway, fresh) = (links.find(agents), !is_programmed(session, agents.request));
    if fresh && gateway.is_none() {
        return;
    }
    let (request, home) = (Tables::new(*agents.request, fresh), Tables::new(*agents.home, fresh));
    if let Some(gateway) = gateway {
        put_region(session, request, 0, Some(gateway));
        // Its reset value is a build parameter, so a gateway that is not in use keeps what it has.
        agents.set_both(session, control::smp_mode_en.shift, gateway.smp);
    }
    if let Some(&link) =
        agents.link.filter(|_| !fresh && gateway.is_none_or(|gateway| !gateway.direct_link))
    {
        let stopped = direct_control::send_vd_init.val(0) + direct_control::ull_to_ull_en.val(0);
        session.set(link, direct_control, stopped);
    }
    session.put(home, home_id, home_id::ccix_haid.val(gateway.map_or(0, |it| it.haid.into())));

    let numbering = &Numbering::new(links, &session.mesh);
    put_agent_ids(session, request, gateway.map(|_| numbering));
    put_logical_ids(session, home, gateway.map(|_| numbering));
    put_links(session, request, home, gateway.map_or(0, |gateway| behind(gateway, numbering)));

    if !fresh {
        let built = (session.read(*agents.request, info).read(info::num_mem_regions) as u16)
            .min(region.len(session.revision()));
        for index in (gateway.is_some().into()..built).rev() {
            put_region(session, request, index, None);
        }
    }
}

fn put_region(session: &mut Session, request: Tables, index: u16, gateway: Option<&Gateway>) {
    let encoded = Format::FROM_64_KIB.encode(gateway.map(|gateway| &gateway.range));
    let target = region::valid.val(encoded.valid.into())
        + region::ha_tgtid.val(gateway.map_or(0, |it| it.remote_haid.into()));
    let extent = region::size.val(encoded.size.into()) + in_place(region::base_addr, encoded.base);
    session.put(request, region.at(index), target + extent);
}

/// Gives the local requesters their agent IDs.
fn put_agent_ids(session: &mut Session, request: Tables, numbering: Option<&Numbering>) {
    for &(kind, ref table) in REQUESTERS {
        let entries =
            if request.are_fresh() { session.mesh.built(kind).len() as u16 } else { u16::MAX };
        session.put_packed(request, table, 0..entries, |session, logical_id| {
            let id = numbering
                .filter(|_| session.mesh.numbered(kind, logical_id).is_some())
                .map(|it| it.local_agent(logical_id));
            rnf_ids::exp_raid.val(id.unwrap_or(0).into()) + rnf_ids::valid.val(id.is_some().into())
        });
    }
}

/// Gives the remote RN-Fs their logical IDs.
fn put_logical_ids(session: &mut Session, home: Tables, numbering: Option<&Numbering>) {
    let agent_ids = numbering.filter(|_| home.are_fresh()).map_or(u16::MAX, Numbering::agents);
    session.put_lanes(home, logical_ids, 0..agent_ids, |_, agent| {
        let logical_id = numbering.and_then(|numbering| numbering.logical_id_of(agent));
        let valid = logical_id.is_some().into();
        logical_ids::ldid.val(logical_id.unwrap_or(0).into())
            + logical_ids::ldid_rnf.val(valid)
            + logical_ids::valid.val(valid)
    });
}

/// The agents behind `gateway`. Wider IDs are taken to index the table by their low bits.
fn behind(gateway: &Gateway, numbering: &Numbering) -> u64 {
    let bit = |agent: u16| 1u64 << (agent % LINKED_AGENTS);
    numbering
        .agents_of(gateway.remote_chip)
        .fold(bit(gateway.remote_haid), |bits, agent| bits | bit(agent))
}

/// Puts all `agents` behind link 0.
fn put_links(session: &mut Session, request: Tables, home: Tables, agents: u64) {
    session.put_lanes(request, ra_links, 0..LINKED_AGENTS, |_, _| ra_links::linkid.val(0));
    session.put_lanes(home, ha_links, 0..LINKED_AGENTS, |_, _| ha_links::linkid.val(0));
    session.put(request, ra_agents, ra_agents::valid.val(agents));
    session.put(home, ha_agents, ha_agents::valid.val(agents));
}
