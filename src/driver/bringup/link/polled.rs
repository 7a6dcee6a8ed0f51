//! Bringing one link up or down outside `apply`, at once or a step at a time.

use super::handshake::{Agents, Progress};
use super::{Gateway, Gateways, Links};
use crate::driver::error::{Error, Setting, Step};
use crate::driver::old::{Checked, Cmn, Session};
use crate::hw::bus::Bus;

/// How far a polled link has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub enum LinkState {
    /// It is waiting for this; poll again.
    Waiting(Step),
    /// It has arrived.
    Done,
}

impl LinkState {
    fn after(progress: Progress) -> Self {
        progress.map_or_else(Self::Waiting, |()| Self::Done)
    }
}

impl<'a> Links<'a> {
    fn pick<'n>(
        &self,
        session: &mut Session<'n>,
        logical_id: u16,
    ) -> Checked<(Gateways, &'a Gateway, Agents<'n>)> {
        session.begin_bring_up(Setting::Gateway)?;
        let chosen = self.with_id(logical_id);
        let Some(gateway) = self.among(chosen).next() else {
            return session.refuse(Error::GatewayNotApplied { gateway: logical_id });
        };
        Ok((chosen, gateway, Agents::require(session, logical_id)?))
    }

    /// Refuses to take down a link that carries the snoops for another that has been started.
    fn check_unneeded(&self, session: &mut Session, chosen: Gateways) -> Checked {
        let needs = |it: &&Gateway| chosen.without(self.needed_by(it)) != chosen;
        match self.among(self.started(session)?).find(needs) {
            Some(other) => session.refuse(Error::CarriesSnoops { other: other.logical_id }),
            None => Ok(()),
        }
    }
}

/// Each of these takes the `links` that were applied, and the logical ID of one of their gateways.
impl<B: Bus> Cmn<'_, B> {
    /// Takes the link as far up as it can go without waiting. Once it is up, and with it any that
    /// it is aggregated with, its range enters the address map.
    pub fn poll_link_up(&mut self, links: &Links, gateway: u16) -> Result<LinkState, Error> {
        self.session().attempt(|session| {
            let (chosen, gateway, agents) = links.pick(session, gateway)?;
            if !agents.is_enabled(session) {
                links.check_ready(session, chosen)?;
            }
            let progress = links.advance(session, &agents, gateway);
            if progress.is_ok() {
                // The I/O ranges may have changed since the first poll.
                links.check_ready(session, chosen)?;
                let up = links.up(session, Gateways::ALL);
                links.clear_up(session, up);
                links.publish(session, up);
            }
            Ok(LinkState::after(progress))
        })
    }

    /// Withdraws the link's range, and takes the link as far down as it can go without waiting.
    ///
    /// # Safety
    ///
    /// Neither chip may use the other's memory through it again, or hold any in a cache.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn poll_link_down(
        &mut self,
        links: &Links,
        gateway: u16,
    ) -> Result<LinkState, Error> {
        self.session().attempt(|session| {
            let (chosen, gateway, agents) = links.pick(session, gateway)?;
            links.check_unneeded(session, chosen)?;
            // The first step down shows that the range has left every map.
            if agents.is_fully_requested(session, gateway.smp)
                || super::ranges::is_published(session, gateway)?
            {
                links.check_maps_whole(session)?;
                links.withdraw(session, chosen);
            }
            Ok(LinkState::after(agents.go_down(session)))
        })
    }

    /// Withdraws the link's range, takes the link down and waits for that.
    ///
    /// # Safety
    ///
    /// As for [`Cmn::poll_link_down`].
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn link_down(&mut self, links: &Links, gateway: u16) -> Result<(), Error> {
        self.session().attempt(|session| {
            let (chosen, ..) = links.pick(session, gateway)?;
            links.check_unneeded(session, chosen)?;
            links.check_maps_whole(session)?;
            links.take_down(session, chosen);
            Ok(())
        })
    }
}
