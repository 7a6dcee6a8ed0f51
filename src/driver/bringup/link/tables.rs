//! The steps that write the tables of the links: in the gateways, the homes and the RN-SAMs.

use super::blocks::emit_blocks;
use super::config::{Gateway, Links};
use super::handshake::Agents;
use super::numbering::{Numbering, REQUESTERS};
use super::set::GatewaySet;
use crate::driver::bringup::sam::Sams;
use crate::driver::engine::{Chip, Sink, Tables};
use crate::hw::decode::LINKED_AGENTS;
use crate::hw::mesh::{Mesh, Node};
use crate::hw::regs::ccg_ha::{
    por_ccg_ha_agentid_to_linkid_reg as ha_links, por_ccg_ha_agentid_to_linkid_val as ha_agents,
    por_ccg_ha_id as home_id, por_ccg_ha_rnf_exp_raid_to_ldid_reg as logical_ids,
};
use crate::hw::regs::ccg_la::por_ccla_ull_ctl as direct_control;
use crate::hw::regs::ccg_ra::{
    por_ccg_ra_agentid_to_linkid_reg as ra_links, por_ccg_ra_agentid_to_linkid_val as ra_agents,
    por_ccg_ra_ccprtcl_link_ctl as control, por_ccg_ra_rnf_ldid_to_exp_raid_reg as rnf_ids,
};

impl Links<'_> {
    /// Emits every table that the links need, except the remote ranges in the RN-SAMs.
    ///
    /// A gateway that is not among the `programmed` is fresh. If none is programmed, the homes'
    /// entries for remote RN-Fs are fresh too.
    pub(crate) fn emit(&self, chip: &Chip, sams: &Sams, programmed: GatewaySet, sink: &dyn Sink) {
        let mesh = chip.mesh;
        Agents::select(mesh, self.listed().union(programmed), &mut |agents| {
            self.emit_gateway(mesh, sink, agents, !programmed.contains(agents.logical_id()));
            true
        });
        self.emit_snoops(chip, sink, programmed.is_empty());
        for leader in self.each_gateway().filter(|it| it.aggregated && self.is_leader(it)) {
            for node in mesh.homes().chain(chip.sams()) {
                self.emit_port_group(chip, sams, sink, node, leader);
            }
        }
    }

    /// Whether the mesh holds the tables that these links give the gateway with these `agents`, so
    /// that its link may run. Entries that are to be empty are compared only if `thorough` is true.
    pub(super) fn is_applied(
        &self,
        chip: &Chip,
        sams: &Sams,
        agents: &Agents,
        thorough: bool,
    ) -> bool {
        let mesh = chip.mesh;
        let Some(gateway) = self.gateway(agents.logical_id()) else { return false };
        // One home, one RN-SAM and one RN-F of the far chip stand for the rest.
        let compared = chip.compare(|sink| {
            self.emit_gateway(mesh, sink, agents, !thorough);
            self.emit_sample_snoop(chip, sink, gateway.remote_chip);
            self.emit_port_group(chip, sams, sink, sams.first.node, gateway);
        });
        compared.is_ok()
            && (!agents.is_enabled(chip) || agents.is_direct(chip) == gateway.direct_link)
    }

    /// Emits the tables of one gateway. If the links do not list it, its tables are emptied.
    fn emit_gateway(&self, mesh: Mesh, sink: &dyn Sink, agents: &Agents, fresh: bool) {
        let (gateway, revision) = (self.gateway(agents.logical_id()), mesh.revision());
        let tables = |node: Node| Tables { sink, node, revision, fresh };
        let (request, home) = (&tables(agents.request), &tables(agents.home));
        let ranges = &self.ranges_behind(agents.logical_id());
        emit_blocks(request, ranges, gateway.map_or(0, |it| it.remote_haid));
        // The reset value of the mode is a build parameter, so a gateway that is not listed keeps
        // the mode that it has.
        if let Some(gateway) = gateway {
            agents.set_both(sink, control::smp_mode_en, gateway.smp);
        }
        if let Some(link) = agents.link.filter(|_| gateway.is_none_or(|it| !it.direct_link)) {
            let stopped =
                direct_control::send_vd_init.val(0) + direct_control::ull_to_ull_en.val(0);
            sink.set(link, direct_control, stopped);
        }
        home.set(home_id, home_id::ccix_haid.val(gateway.map_or(0, |it| it.haid.into())));

        // The request agent gives each local requester its agent ID.
        let numbering = gateway.map(|_| Numbering::new(self, mesh));
        for (kind, table) in &REQUESTERS {
            request.packed(table, u16::MAX, &|logical_id| {
                let exists = mesh.find_logical(*kind, logical_id).is_some();
                let id = numbering.filter(|_| exists).map(|it| it.local_agent_id(logical_id));
                let valid = rnf_ids::valid.val(id.is_some().into());
                (rnf_ids::exp_raid.val(id.unwrap_or(0).into()) + valid).into()
            });
        }
        // The home agent gives each remote RN-F its logical ID on this chip.
        home.lanes(logical_ids, u16::MAX, &|agent| {
            let logical_id = numbering.and_then(|it| it.logical_id_of_agent(agent));
            let valid = logical_id.is_some().into();
            let kind = logical_ids::ldid_rnf.val(valid) + logical_ids::valid.val(valid);
            (logical_ids::ldid.val(logical_id.unwrap_or(0).into()) + kind).into()
        });

        // Both agents say which remote agents exist, and that all of them lie behind link 0.
        request.lanes(ra_links, LINKED_AGENTS, &|_| ra_links::linkid.val(0).into());
        home.lanes(ha_links, LINKED_AGENTS, &|_| ha_links::linkid.val(0).into());
        let behind = gateway.zip(numbering).map_or(0, |(gateway, it)| agents_behind(gateway, &it));
        request.set(ra_agents, ra_agents::valid.val(behind));
        home.set(ha_agents, ha_agents::valid.val(behind));
    }
}

/// The agents behind `gateway`: the far home agent, and the far chip's requesters. Each sets the
/// bit that the low six bits of its ID number.
fn agents_behind(gateway: &Gateway, numbering: &Numbering) -> u64 {
    let bit = |agent: u16| 1_u64 << (agent % LINKED_AGENTS);
    numbering
        .agent_ids_of(gateway.remote_chip)
        .fold(bit(gateway.remote_haid), |bits, it| bits | bit(it))
}
