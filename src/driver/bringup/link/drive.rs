//! Taking several links up or down at once.

use super::handshake::{Agents, Progress, stuck_at};
use super::{Gateway, Gateways, Links, built};
use crate::driver::error::{Error, Step};
use crate::driver::old::{Checked, Session};
use crate::hw::mesh::Node;

/// A request agent, and the step that its link has not completed.
type Stuck<'n> = Option<(&'n Node, Step)>;

impl Links<'_> {
    /// Those of the `chosen` gateways whose links are up.
    pub(super) fn up(&self, session: &mut Session, chosen: Gateways) -> Gateways {
        self.those(chosen, |gateway| {
            let agents = Agents::of(&session.mesh, gateway.logical_id);
            agents.as_ref().is_some_and(|agents| agents.is_up(session, gateway.smp))
        })
    }

    /// Takes a link as far up as it can go without waiting.
    pub(super) fn advance(
        &self,
        session: &mut Session,
        agents: &Agents,
        gateway: &Gateway,
    ) -> Progress {
        let needed = self.needed_by(gateway);
        if self.up(session, needed) != needed {
            return Err(Step::SnoopLink);
        }
        agents.come_up(session, gateway.smp, gateway.direct_link)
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
