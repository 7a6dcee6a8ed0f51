//! Chip-to-chip links: the gateways' tables, and bringing links up and down.
//!
//! A remote range enters the address map only once its link is up, and leaves it before the link
//! goes down. A chip whose link fails is thus left running alone.

mod aggregate;
mod check;
mod chosen;
mod config;
mod drive;
mod handshake;
mod ids;
mod polled;
mod ranges;
mod snoops;
mod tables;

pub(crate) use chosen::Gateways;
pub use config::{Gateway, Links};
pub use polled::LinkState;

use crate::driver::bringup::sam::rnsam;
use crate::driver::error::{Error, Setting};
use crate::driver::old::{LEFT_IN_SESSION, Plan, Ranges, Section, Session, config_from_section};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::range::AddressRange;
use handshake::{Agents, stuck_at};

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

impl<'a> Links<'a> {
    fn find(&self, agents: &Agents) -> Option<&'a Gateway> {
        self.gateways.iter().find(|gateway| gateway.logical_id == agents.request.logical_id())
    }

    fn with_id(&self, logical_id: u16) -> Gateways {
        self.those(Gateways::ALL, |gateway| gateway.logical_id == logical_id)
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

    fn last_chip(&self) -> u32 {
        u32::from(self.chips).saturating_sub(1)
    }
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
