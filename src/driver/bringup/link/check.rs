//! What a table of gateways must meet before anything is written.

use super::handshake::{self, Agents};
use super::ids::Numbering;
use super::{Gateway, Gateways, Links, built, tables};
use crate::driver::bringup::sam::{
    AddressMap, holes, non_hashed, refuse_hiding_window, rnsam, whole, window_share,
};
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Checked, Plan, Section, Session};
use crate::hw::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl::link_up;

impl Links<'_> {
    fn check_gateway(&self, session: &mut Session, index: usize, gateway: &Gateway) -> Checked {
        let Gateway { logical_id, haid, remote_haid, remote_chip, .. } = *gateway;
        let agents = &Agents::require(session, logical_id)?;
        for (n, other) in self.gateways.iter().enumerate() {
            let (setting, value) = if n < index && other.logical_id == logical_id {
                (Setting::GatewayId, logical_id)
            } else if other.remote_haid == haid || n < index && other.haid == haid {
                (Setting::Haid, haid)
            } else if n < index && other.remote_haid == remote_haid && other.smp && gateway.smp {
                (Setting::RemoteHaid, remote_haid)
            } else {
                continue;
            };
            return session.refuse(Error::Repeated { setting, value });
        }
        if remote_chip == self.chip {
            return session.refuse(Error::LinkToSelf { gateway: logical_id, remote_chip });
        }
        if gateway.smp {
            session.at_most(
                *agents.request,
                Setting::RemoteChip,
                remote_chip.into(),
                self.last_chip(),
            )?;
        }
        tables::check(session, agents, gateway)
    }

    fn check_table(&self, session: &mut Session, plan: &Plan) -> Checked {
        session.begin_bring_up(Setting::Gateway)?;
        session.mesh_at_most(Setting::Chip, self.chip.into(), self.last_chip())?;
        session.mesh_at_most(Setting::Gateway, self.gateways.len() as u32, Gateways::CAPACITY)?;
        for (index, gateway) in self.gateways.iter().enumerate() {
            self.check_gateway(session, index, gateway)?;
            if !plan.may_remap && window_share(session, &gateway.range) != 0 {
                return refuse_hiding_window(session, Setting::Gateway);
            }
        }
        if self.gateways.is_empty() {
            return Ok(());
        }
        Numbering::new(self, &session.mesh).check(session)?;
        rnsam::survey(session);
        non_hashed::check(session, plan, self, Setting::Gateway)?;
        self.check_aggregation(session)?;
        self.check_snoops(session)?;
        check_dvm(session, plan)
    }

    /// Refuses whatever would disturb links that are up, or release maps that are half written.
    pub(super) fn check_change(&self, session: &mut Session, plan: &Plan) -> Checked {
        self.check_table(session, plan)?;
        whole::check(session, plan, None)?;
        if !plan.names_dram {
            holes::check(&AddressMap::KEEP, session, plan)?;
        }
        let mesh = session.mesh;
        for agents in built(&mesh) {
            let agents = &agents;
            let enabled = agents.is_enabled(session);
            session.memo.any_link_started |= enabled;
            if enabled
                && !plan.may_remap
                && handshake::control_of(session, agents.request).is_set(link_up)
                && (self.withdraws_live_range(session)?
                    || self.outdates(session, agents.request.logical_id()))
            {
                return session.refuse(Error::WouldRemap(Setting::Gateway));
            }
        }
        Ok(())
    }

    /// The plan of a call outside `apply`.
    fn plan_alone(&self, session: &Session) -> Plan<'_> {
        // The window was checked, or vouched for, when the table was applied.
        let mut plan = Plan::new(session, true);
        self.declare(&mut plan);
        plan
    }

    /// Refuses maps in which more than the remote ranges is half written.
    pub(crate) fn check_maps_whole(&self, session: &mut Session) -> Checked {
        whole::check(session, &self.plan_alone(session), None)
    }

    /// Fails unless the `chosen` gateways hold this table, and it still fits the mesh.
    pub(crate) fn check_ready(&self, session: &mut Session, chosen: Gateways) -> Checked {
        self.check_table(session, &self.plan_alone(session))?;
        self.check_maps_whole(session)?;
        for gateway in self.among(chosen) {
            if self.outdates(session, gateway.logical_id) {
                return session.refuse(Error::GatewayNotApplied { gateway: gateway.logical_id });
            }
        }
        Ok(())
    }
}

/// Refuses coherent links that invalidations would not cross.
fn check_dvm(session: &mut Session, plan: &Plan) -> Checked {
    let coherent = plan.coherent_links;
    let dns = session.mesh.built(crate::hw::mesh::NodeKind::Dn);
    if !plan.domains && dns.len() > 1 && coherent.count_ones() > 1 {
        let gateways = crate::hw::regs::dn::por_dn_domain_cxra;
        let served = dns.iter().map(|&dn| (dn.id(), session.read(dn, gateways).get()));
        let together = crate::hw::rules::require_together(served, coherent).map_err(Error::from);
        session.adopt(together)?;
    }
    if coherent != 0 && !plan.chip_scope {
        use crate::driver::bringup::reach::Reach;
        let unchanged = Reach::unchanged(session);
        let reach = Reach { dn_controls: plan.dn_controls, chip_scope: false, ..unchanged };
        let broadcast = reach.require_broadcast(session);
        session.adopt(broadcast)?;
    }
    Ok(())
}
