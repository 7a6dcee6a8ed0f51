//! Chip-to-chip links: the gateways' tables, and bringing links up and down.
//!
//! A remote range enters the address map only once its link is up, and leaves it before the link
//! goes down. A chip whose link fails is thus left running alone.

mod aggregate;
mod config;
mod handshake;
mod ids;
mod polled;
mod ranges;
mod snoops;
mod tables;

pub use config::{Gateway, Links};
pub use polled::LinkState;

use crate::AddressRange;
use crate::driver::{Bits, Plan, Ranges, Section, Session, check_range, config_from_section};
use crate::error::{Error, Setting};
use crate::mesh::{Mesh, NodeKind};
use crate::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl::link_up;
use crate::sam::{copy, hides_window, non_hashed, rnsam};
use handshake::{Agents, Progress};
use ids::Numbering;

/// Some of a table's gateways, by their place in it.
pub(crate) type Gateways = Bits<1>;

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
fn built(mesh: Mesh) -> impl Iterator<Item = Agents> {
    mesh.all(NodeKind::CcgRa).filter_map(move |agent| Agents::of(mesh, agent.logical_id()).ok())
}

impl<'a> Links<'a> {
    fn among(&self, chosen: Gateways) -> impl Iterator<Item = (usize, &'a Gateway)> + use<'a> {
        self.gateways.iter().enumerate().filter(move |&(index, _)| chosen.contains(index))
    }

    fn find(&self, logical_id: u16) -> Option<(usize, &'a Gateway)> {
        self.gateways.iter().enumerate().find(|(_, gateway)| gateway.logical_id == logical_id)
    }

    /// The gateways of which `test` holds.
    fn those(
        &self,
        session: &mut Session,
        test: &mut dyn FnMut(&mut Session, Agents, &Gateway) -> bool,
    ) -> Gateways {
        let mut chosen = Gateways::EMPTY;
        for (index, gateway) in self.gateways.iter().enumerate() {
            chosen.set(
                index,
                Agents::of(session.mesh, gateway.logical_id)
                    .is_ok_and(|agents| test(session, agents, gateway)),
            );
        }
        chosen
    }

    /// The gateways whose links are up.
    fn up(&self, session: &mut Session) -> Gateways {
        self.those(session, &mut |session, agents, gateway| agents.is_up(session, gateway.smp))
    }

    /// Programs one gateway as the table says, or clears it if the table lacks it.
    fn write_gateway(&self, session: &mut Session, agents: Agents) {
        let gateway = self.find(agents.request.logical_id()).map(|(_, gateway)| gateway);
        tables::write(session, agents, Numbering::new(self, session.mesh), gateway);
    }

    /// Whether a gateway holds something else than the table has for it.
    fn outdates(&self, session: &mut Session, agents: Agents) -> bool {
        self.find(agents.request.logical_id()).is_none()
            || session.would_change(&mut |session| self.write_gateway(session, agents))
    }

    fn check_table(&self, session: &mut Session, plan: &Plan) -> Result<(), Error> {
        let mesh = session.mesh;
        session.require_bring_up(Setting::Gateway)?;
        check_range(
            mesh.root(),
            Setting::Chip,
            self.chip.into(),
            0,
            u32::from(self.chips).saturating_sub(1),
        )?;
        check_range(
            mesh.root(),
            Setting::Gateway,
            self.gateways.len() as u32,
            0,
            Gateways::CAPACITY,
        )?;
        for (index, gateway) in self.gateways.iter().enumerate() {
            let (agents, Gateway { logical_id, haid, remote_chip, .. }) =
                (Agents::of(mesh, gateway.logical_id)?, *gateway);
            if self.gateways.iter().take(index).any(|earlier| earlier.logical_id == logical_id) {
                return Err(Error::Repeated { setting: Setting::GatewayId, value: logical_id });
            }
            if self
                .gateways
                .iter()
                .enumerate()
                .any(|(n, other)| other.remote_haid == haid || n < index && other.haid == haid)
            {
                return Err(Error::Repeated { setting: Setting::Haid, value: haid });
            }
            if remote_chip == self.chip {
                return Err(Error::LinkToSelf { gateway: logical_id, remote_chip });
            }
            if gateway.smp {
                check_range(
                    agents.request,
                    Setting::RemoteChip,
                    remote_chip.into(),
                    0,
                    u32::from(self.chips).saturating_sub(1),
                )?;
            }
            tables::check(session, agents, gateway)?;
            if !plan.may_remap && gateway.range.overlap(session.window()) != 0 {
                return Err(hides_window(session, Setting::Gateway));
            }
        }
        if self.gateways.is_empty() {
            return Ok(());
        }
        Numbering::new(self, mesh).check(session)?;
        rnsam::survey(session);
        non_hashed::check(session, plan, self, Setting::Gateway)?;
        self.check_aggregation(session)?;
        self.check_snoops(session)?;
        let coherent = plan.coherent_links.unwrap_or_default();
        if !plan.domains {
            crate::dvm::require_one_domain(session, coherent)?;
        }
        match coherent != 0 && !plan.chip_scope {
            true => crate::dvm::require_broadcast_after(session, plan.dn_controls),
            false => Ok(()),
        }
    }

    /// Fails unless the `chosen` gateways hold this table, and it still fits the mesh.
    pub(crate) fn check_ready(&self, session: &mut Session, chosen: Gateways) -> Result<(), Error> {
        // The window was checked, or vouched for, when the table was applied.
        let mut plan = Plan::new(session, true);
        self.declare(&mut plan);
        self.check_table(session, &plan)?;
        self.among(chosen).try_for_each(|(_, gateway)| {
            match self.outdates(session, Agents::of(session.mesh, gateway.logical_id)?) {
                true => Err(Error::GatewayNotApplied { gateway: gateway.logical_id }),
                false => Ok(()),
            }
        })
    }

    /// The gateways whose links have been started. The table must have them all.
    pub(crate) fn started(&self, session: &mut Session) -> Result<Gateways, Error> {
        let mut started = Gateways::EMPTY;
        for agents in built(session.mesh).filter(|agents| agents.is_enabled(session)) {
            let gateway = agents.request.logical_id();
            started.set(self.find(gateway).ok_or(Error::GatewayNotApplied { gateway })?.0, true);
        }
        Ok(started)
    }

    /// Advances the `chosen` links side by side, since each far end has an order of its own.
    /// Returns those that arrive within one time-out, and the error for the first that does not.
    fn drive(
        &self,
        session: &mut Session,
        chosen: Gateways,
        advance: fn(Agents, &mut Session, &Gateway) -> Progress,
    ) -> (Gateways, Result<(), Error>) {
        let (mut arrived, mut outcome) = (Gateways::EMPTY, Ok(()));
        session.poll(&mut |session| {
            outcome = Ok(());
            for (index, gateway) in self.among(chosen) {
                let Some(agents) = Agents::of(session.mesh, gateway.logical_id)
                    .ok()
                    .filter(|_| !arrived.contains(index))
                else {
                    continue;
                };
                match advance(agents, session, gateway) {
                    Ok(()) => arrived.set(index, true),
                    Err(step) => outcome = outcome.and(Err(agents.stuck_at(session, step))),
                }
            }
            outcome.is_ok()
        });
        (arrived, outcome)
    }

    /// Brings the `chosen` links up and enters their ranges. A link that fails stops nothing else.
    pub(crate) fn bring_up(&self, session: &mut Session, chosen: Gateways) -> Result<(), Error> {
        let chosen = if self.polled { Gateways::EMPTY } else { chosen };
        let (up, outcome) = self.drive(session, chosen, |agents, session, gateway| {
            agents.come_up(session, gateway.smp, gateway.direct_link)
        });
        self.publish(session, up);
        outcome
    }

    /// Withdraws the ranges of the `chosen` links, and takes them down.
    pub(crate) fn take_down(&self, session: &mut Session, chosen: Gateways) {
        if chosen != Gateways::EMPTY {
            self.withdraw(session, chosen);
            if let (_, Err(error)) =
                self.drive(session, chosen, |agents, session, _| agents.go_down(session))
            {
                session.fail(error);
            }
        }
    }
}

impl Section for Links<'_> {
    fn declare<'a>(&'a self, plan: &mut Plan<'a>) {
        plan.repeated = plan.repeated.or(plan.remote.map(|_| Setting::Gateway));
        plan.remote = Some(self);
        let coherent = self.gateways.iter().filter(|gateway| gateway.smp);
        plan.coherent_links = Some(coherent.fold(0, |bits, it| bits | 1 << (it.logical_id % 64)));
    }

    fn check(&self, session: &mut Session, plan: &Plan) -> Result<(), Error> {
        self.check_table(session, plan)?;
        if !plan.names_dram {
            copy::require_whole(session, copy::HASHED, Setting::Dram)?;
        }
        for agents in built(session.mesh).filter(|_| !plan.may_remap) {
            if agents.control(session).is_set(link_up) {
                self.keep_live_ranges(session)?;
                if self.outdates(session, agents) {
                    return Err(Error::WouldRemap(Setting::Gateway));
                }
            }
        }
        Ok(())
    }

    fn disconnect(&self, session: &mut Session) {
        rnsam::survey(session);
        if session.memo.unused_from.is_none() {
            let current = self.those(session, &mut |session, agents, gateway| {
                agents.is_up(session, gateway.smp) && !self.outdates(session, agents)
            });
            self.withdraw_all_but(session, current);
            self.even_out(session, current);
        }
        for agents in built(session.mesh) {
            if agents.is_enabled(session) && self.outdates(session, agents) {
                let mut progress = Ok(());
                session.poll(&mut |session| {
                    progress = agents.go_down(session);
                    progress.is_ok()
                });
                if let Err(step) = progress {
                    session.fail(agents.stuck_at(session, step));
                }
            }
        }
    }

    fn write(&self, session: &mut Session) {
        // The gateways show whether the homes have been told of any, so they are the first to be
        // programmed and the last to be cleared.
        let fresh = !built(session.mesh).any(|agents| tables::is_programmed(session, agents));
        for in_table in [true, false] {
            if !in_table {
                self.write_snoops(session, Numbering::new(self, session.mesh), fresh);
            }
            for agents in built(session.mesh)
                .filter(|agents| self.find(agents.request.logical_id()).is_some() == in_table)
            {
                self.write_gateway(session, agents);
            }
        }
    }

    fn connect(&self, session: &mut Session) {
        rnsam::release_interrupted(session);
        if let Err(error) = self.bring_up(session, Gateways::FULL) {
            session.fail(error);
        }
    }
}
