//! The tables of one gateway. Its first region is the first register to be written and the last
//! to be cleared, so that zero there says that the rest is at reset.

use super::Gateway;
use super::handshake::Agents;
use super::ids::Numbering;
use crate::driver::{Session, Tables, check_range};
use crate::error::{Error, Setting};
use crate::mesh::NodeKind;
use crate::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_reg as ha_links, por_ccg_ha_agentid_to_linkid_val as ha_agents,
    por_ccg_ha_id as home_id, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids,
};
use crate::regs::ccg_la::por_ccla_ull_ctl as direct_control;
use crate::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_reg as ra_links, por_ccg_ra_agentid_to_linkid_val as ra_agents,
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_rnd_ldid_to_exp_raid_reg as rnd_ids,
    por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids, por_ccg_ra_rni_ldid_to_exp_raid_reg as rni_ids,
    por_ccg_ra_sam_addr_region_reg as region, por_ccg_ra_unit_info as info,
};
use crate::regs::{Field, RegArray, Writable};
use crate::sam::format::{Format, in_place};

const FORMAT: Format = Format::Size { unit: 16 };
/// The entries of an agent-to-link table.
const LINKED_AGENTS: u16 = 64;

pub(super) fn check(session: &mut Session, agents: Agents, gateway: &Gateway) -> Result<(), Error> {
    let node = agents.request;
    for (setting, id) in [(Setting::Haid, gateway.haid), (Setting::RemoteHaid, gateway.remote_haid)]
    {
        check_range(node, setting, id.into(), 0, home_id::ccix_haid.mask as u32)?;
    }
    if gateway.direct_link && agents.link.is_none() {
        return Err(Error::NoSuchTarget { kind: NodeKind::CcgLa, logical_id: gateway.logical_id });
    }
    if session.read(node, info).read(info::num_mem_regions) == 0 {
        return Err(Error::NotBuilt { node: node.id(), setting: Setting::Gateway });
    }
    FORMAT.check(session, node, Setting::Gateway, gateway.range)
}

pub(super) fn is_programmed(session: &mut Session, agents: Agents) -> bool {
    session.read(agents.request, region.at(0)).get() != 0
}

/// Programs a gateway whose link is down, or with `None` returns its tables to reset.
pub(super) fn write(
    session: &mut Session,
    agents: Agents,
    numbering: Numbering,
    gateway: Option<&Gateway>,
) {
    let fresh = !is_programmed(session, agents);
    if fresh && gateway.is_none() {
        return;
    }
    let (request, home) =
        (Tables { node: agents.request, fresh }, Tables { node: agents.home, fresh });
    if let Some(gateway) = gateway {
        put_region(session, request, 0, Some(gateway));
        agents.set_both(session, control::smp_mode_en.val(gateway.smp.into()));
    }
    if let Some(link) =
        agents.link.filter(|_| !fresh && gateway.is_none_or(|gateway| !gateway.direct_link))
    {
        session.set(
            link,
            direct_control,
            direct_control::send_vd_init.val(0) + direct_control::ull_to_ull_en.val(0),
        );
    }
    session.put(
        home,
        home_id,
        home_id::ccix_haid.val(gateway.map_or(0, |gateway| gateway.haid.into())),
    );

    let numbering = gateway.map(|_| numbering);
    put_agent_ids(
        session,
        request,
        (rnf_ids, rnf_ids::exp_raid, rnf_ids::valid),
        NodeKind::RnF,
        numbering,
    );
    put_agent_ids(
        session,
        request,
        (rnd_ids, rnd_ids::exp_raid, rnd_ids::valid),
        NodeKind::RnD,
        numbering,
    );
    put_agent_ids(
        session,
        request,
        (rni_ids, rni_ids::exp_raid, rni_ids::valid),
        NodeKind::RnI,
        numbering,
    );
    let agent_ids = numbering.filter(|_| fresh).map_or(u16::MAX, Numbering::agents);
    session.put_lanes(home, logical_ids, 0..agent_ids, |_, agent| {
        let logical_id = numbering.and_then(|numbering| numbering.logical_id_of(agent));
        let valid = logical_id.is_some().into();
        logical_ids::ldid.val(logical_id.unwrap_or(0).into())
            + logical_ids::ldid_rnf.val(valid)
            + logical_ids::valid.val(valid)
    });

    // Wider IDs are taken to index the table by their low bits. All lie behind link 0.
    let behind = gateway.zip(numbering).map_or(0, |(gateway, numbering)| {
        let agents = numbering.agents_of(gateway.remote_chip).chain([gateway.remote_haid]);
        agents.fold(0, |bits, agent| bits | 1 << (agent % LINKED_AGENTS))
    });
    session.put_lanes(request, ra_links, 0..LINKED_AGENTS, |_, _| ra_links::linkid.val(0));
    session.put_lanes(home, ha_links, 0..LINKED_AGENTS, |_, _| ha_links::linkid.val(0));
    session.put(request, ra_agents, ra_agents::valid.val(behind));
    session.put(home, ha_agents, ha_agents::valid.val(behind));

    if !fresh {
        let built = (session.read(agents.request, info).read(info::num_mem_regions) as u16)
            .min(region.len(session.revision()));
        (gateway.is_some().into()..built)
            .rev()
            .for_each(|index| put_region(session, request, index, None));
    }
}

fn put_region(session: &mut Session, request: Tables, index: u16, gateway: Option<&Gateway>) {
    let encoded = FORMAT.encode(gateway.map(|gateway| gateway.range));
    let target = region::valid.val(gateway.is_some().into())
        + region::ha_tgtid.val(gateway.map_or(0, |it| it.remote_haid.into()));
    session.put(
        request,
        region.at(index),
        target + region::size.val(encoded.size.into()) + in_place(region::base_addr, encoded.base),
    );
}

/// One of the three tables that give local requesters their agent IDs.
fn put_agent_ids<R: Writable>(
    session: &mut Session,
    request: Tables,
    (table, agent, valid): (RegArray<R>, Field<R>, Field<R>),
    kind: NodeKind,
    numbering: Option<Numbering>,
) {
    let mesh = session.mesh;
    let entries = if request.fresh { mesh.built(kind).len() as u16 } else { u16::MAX };
    session.put_lanes(request, table, 0..entries, |_, logical_id| {
        let id = numbering
            .filter(|_| mesh.find_logical(kind, logical_id).is_some())
            .map(|it| it.local_agent(logical_id));
        agent.val(id.unwrap_or(0).into()) + valid.val(id.is_some().into())
    });
}
