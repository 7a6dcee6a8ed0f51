//! Chip-to-chip links: the gateways' tables, and bringing links up and down.
//!
//! A remote range enters the address map only once its link is up, and leaves it before the link
//! goes down. A chip whose link fails is thus left running alone.

mod aggregate;
mod chosen;
mod config;
mod handshake;
mod ids;
mod polled;
mod ranges;
mod snoops;
mod tables;

pub(crate) use chosen::Gateways;
pub use config::{Gateway, Links};
pub use polled::LinkState;

use crate::AddressRange;
use crate::driver::{
    Checked, LEFT_IN_SESSION, Plan, Ranges, Section, Session, config_from_section,
};
use crate::error::{Error, Setting, Step};
use crate::mesh::{Mesh, Node, NodeKind};
use crate::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl::link_up;
use crate::sam::{AddressMap, holes, non_hashed, refuse_hiding_window, rnsam, whole, window_share};
use handshake::{Agents, Progress, stuck_at};
use ids::Numbering;

config_from_section!(Links<'_>);

/// The remote ranges.
impl Ranges for Links<'_> {
    fn len(&self) -> usize {
        self.gateways.len()
    }

    fn get(&self, index: usize) -> Option<AddressRange> {
        self.gateways.get(index).filter(|gateway| self.leads(gateway)).map(|gateway| gateway.range)
    }
}

/// Every gateway that the mesh has.
fn built<'n>(mesh: &Mesh<'n>) -> impl Iterator<Item = Agents<'n>> {
    let mut agents = mesh.all(NodeKind::CcgRa);
    core::iter::from_fn(move || {
        loop {
            if let Some(agents) = Agents::of(mesh, agents.next()?.logical_id()) {
                return Some(agents);
            }
        }
    })
}

/// A request agent, and the step that its link has not completed.
type Stuck<'n> = Option<(&'n Node, Step)>;

impl<'a> Links<'a> {
    fn find(&self, agents: &Agents) -> Option<&'a Gateway> {
        self.gateways.iter().find(|gateway| gateway.logical_id == agents.request.logical_id())
    }

    fn with_id(&self, logical_id: u16) -> Gateways {
        self.those(Gateways::ALL, |gateway| gateway.logical_id == logical_id)
    }

    /// Those of the `chosen` gateways whose links are up.
    fn up(&self, session: &mut Session, chosen: Gateways) -> Gateways {
        self.those(chosen, |gateway| {
            let agents = Agents::of(&session.mesh, gateway.logical_id);
            agents.as_ref().is_some_and(|agents| agents.is_up(session, gateway.smp))
        })
    }

    /// Whether a gateway, or one that it needs, holds something else than the table has for it.
    fn outdates(&self, session: &mut Session, logical_id: u16) -> bool {
        let own = self.with_id(logical_id);
        let Some(gateway) = self.among(own).next() else { return true };
        self.among(own.and(self.needed_by(gateway))).any(|gateway| {
            Agents::of(&session.mesh, gateway.logical_id).as_ref().is_none_or(|agents| {
                // These two are settled before a link starts, but not by its own tables.
                agents.is_enabled(session)
                    && (agents.is_direct(session) != gateway.direct_link
                        || self.reroutes(session, gateway))
                    || session.would_change(|session| tables::write(self, session, agents))
            })
        })
    }

    /// Takes a link as far up as it can go without waiting.
    fn advance(&self, session: &mut Session, agents: &Agents, gateway: &Gateway) -> Progress {
        let needed = self.needed_by(gateway);
        if self.up(session, needed) != needed {
            return Err(Step::SnoopLink);
        }
        agents.come_up(session, gateway.smp, gateway.direct_link)
    }

    fn last_chip(&self) -> u32 {
        u32::from(self.chips).saturating_sub(1)
    }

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
    fn check_change(&self, session: &mut Session, plan: &Plan) -> Checked {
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

    /// The gateways whose links have been started. The table must have them all.
    pub(crate) fn started(&self, session: &mut Session) -> Checked<Gateways> {
        let (mesh, mut started) = (session.mesh, Gateways::NONE);
        for agents in built(&mesh) {
            if agents.is_enabled(session) {
                let gateway = agents.request.logical_id();
                match self.with_id(gateway) {
                    Gateways::NONE => return session.refuse(Error::GatewayNotApplied { gateway }),
                    found => started = started.and(found),
                }
            }
        }
        Ok(started)
    }

    /// Advances the `chosen` links side by side, since each far end has an order of its own.
    /// Returns those that arrive within one time-out, and the first that does not.
    fn drive<'n>(
        &self,
        session: &mut Session<'n>,
        chosen: Gateways,
        advance: impl Fn(&Agents, &mut Session, &Gateway) -> Progress,
    ) -> (Gateways, Stuck<'n>) {
        let (mut waiting, mut stuck): (_, Stuck) = (chosen, None);
        session.poll(|session| {
            stuck = None;
            waiting = self.those(waiting, |gateway| {
                let Some(agents) = &Agents::of(&session.mesh, gateway.logical_id) else {
                    return true;
                };
                let Err(step) = advance(agents, session, gateway) else { return false };
                // A link that only waits for another is not the one to blame.
                if stuck.is_none_or(|(_, step)| step == Step::SnoopLink) {
                    stuck = Some((agents.request, step));
                }
                true
            });
            stuck.is_none()
        });
        (chosen.without(waiting), stuck)
    }

    /// Brings the `chosen` links up and enters their ranges. A link that fails stops nothing else.
    pub(crate) fn bring_up(&self, session: &mut Session, chosen: Gateways) -> Result<(), Error> {
        let chosen = if self.polled { Gateways::NONE } else { chosen };
        let (up, stuck) = self.drive(session, chosen, |agents, session, gateway| {
            self.advance(session, agents, gateway)
        });
        self.publish(session, up);
        stuck.map_or(Ok(()), |(agent, step)| Err(stuck_at(session, agent, step)))
    }

    /// Withdraws the ranges of the `chosen` links, and takes them down.
    pub(crate) fn take_down(&self, session: &mut Session, chosen: Gateways) {
        if chosen != Gateways::NONE {
            self.withdraw(session, chosen);
            if let (_, Some((agent, step))) =
                self.drive(session, chosen, |agents, session, _| agents.go_down(session))
            {
                session.fail(stuck_at(session, agent, step));
            }
        }
    }
}

/// Refuses coherent links that invalidations would not cross.
fn check_dvm(session: &mut Session, plan: &Plan) -> Checked {
    let coherent = plan.coherent_links;
    if !plan.domains {
        let together = crate::dvm::require_one_domain(session, coherent);
        session.adopt(together)?;
    }
    if coherent != 0 && !plan.chip_scope {
        let broadcast = crate::dvm::require_broadcast_after(session, plan.dn_controls);
        session.adopt(broadcast)?;
    }
    Ok(())
}

impl Section for Links<'_> {
    fn declare<'a>(&'a self, plan: &mut Plan<'a>) {
        plan.repeated = plan.repeated.or(plan.remote.map(|_| Setting::Gateway));
        plan.remote = Some(self);
        let coherent = self.gateways.iter().filter(|gateway| gateway.smp);
        plan.coherent_links = coherent.fold(0, |bits, it| bits | 1 << (it.logical_id % 64));
    }

    fn check(&self, session: &mut Session, plan: &Plan) -> Result<(), Error> {
        self.check_change(session, plan).or(LEFT_IN_SESSION)
    }

    fn disconnect(&self, session: &mut Session) {
        rnsam::survey(session);
        if session.memo.unused_from.is_none() {
            let up = self.up(session, Gateways::ALL);
            let current = self.those(up, |it| !self.outdates(session, it.logical_id));
            self.withdraw_all_but(session, current);
            self.even_out(session, current);
        }
        let mesh = session.mesh;
        for agents in built(&mesh) {
            let agents = &agents;
            if session.memo.any_link_started
                && agents.is_enabled(session)
                && self.outdates(session, agents.request.logical_id())
            {
                let mut progress = Ok(());
                session.poll(|session| {
                    progress = agents.go_down(session);
                    progress.is_ok()
                });
                if let Err(step) = progress {
                    session.fail(stuck_at(session, agents.request, step));
                }
            }
        }
    }

    fn write(&self, session: &mut Session) {
        // The gateways show whether the homes have been told of any, so they are the first to be
        // programmed and the last to be cleared.
        let mesh = session.mesh;
        let fresh = !built(&mesh).any(|agents| tables::is_programmed(session, agents.request));
        let write_gateways = |session: &mut Session, in_table: bool| {
            for agents in built(&mesh) {
                let agents = &agents;
                if self.find(agents).is_some() == in_table {
                    tables::write(self, session, agents);
                }
            }
        };
        write_gateways(session, true);
        self.write_snoops(session, fresh);
        if !fresh {
            write_gateways(session, false);
        }
    }

    fn connect(&self, session: &mut Session) {
        rnsam::release_interrupted(session);
        if let Err(error) = self.bring_up(session, Gateways::ALL) {
            session.fail(error);
        }
    }
}
