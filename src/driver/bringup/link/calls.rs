//! Bringing one link up or down outside `apply`, at once or a step at a time.

use super::config::{Gateway, Links};
use super::drive::{require_applied, take_down};
use super::handshake::{Agents, Progress, Turn};
use super::set::GatewaySet;
use crate::driver::bringup::reach::Reach;
use crate::driver::bringup::sam::{Parts, Sams, require_finished};
use crate::driver::engine::{Chip, Cmn};
use crate::driver::error::{Error, Step};
use crate::hw::bus::Bus;

/// How far a polled link has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub enum LinkState {
    /// The link is waiting for this step, so poll it again. If the step [is a
    /// meeting](Step::is_meeting), do that only once the chip at the far end has come to the same
    /// step.
    Waiting(Step),
    /// The link is up, or down, as was asked.
    Done,
}

impl<'a> Links<'a> {
    /// Checks that the caller has Secure access, and finds a gateway's entry and its nodes.
    fn look_up(&self, chip: &Chip, logical_id: u16) -> Result<(&'a Gateway, Agents), Error> {
        chip.require_secure()?;
        let gateway =
            self.gateway(logical_id).ok_or(Error::GatewayNotApplied { gateway: logical_id })?;
        Ok((gateway, gateway.agents(chip.mesh)?))
    }

    /// Fails unless these links pass their checks, and are what was applied to the `chosen`
    /// gateways and to every gateway whose link has been started.
    fn check_applied(&self, chip: &Chip, sams: &Sams, chosen: GatewaySet) -> Result<(), Error> {
        sams.require_unfinished_within(Parts::REMOTE_RANGES)?;
        self.check(chip, sams, &Reach::unchanged(chip))?;
        let concerned = chosen.union(self.started(chip)?);
        let is_applied = &mut |agents: &Agents| self.is_applied(chip, sams, agents, false);
        require_applied(concerned, Agents::select(chip.mesh, concerned, is_applied))
    }

    /// Fails unless the `chosen` links can be started, and there is room to map every remote range.
    pub(crate) fn check_ready(
        &self,
        chip: &Chip,
        sams: &Sams,
        chosen: GatewaySet,
    ) -> Result<(), Error> {
        self.check_applied(chip, sams, chosen)?;
        self.check_ranges(sams, &mut self.empty_table(chip, sams), GatewaySet::ALL)
    }

    /// Unmaps the ranges of `gateway`, and returns the state of the RN-SAMs. It refuses if the link
    /// carries the snoops for another link that has been started.
    fn begin_link_down(&self, chip: &Chip, gateway: &Gateway) -> Result<Sams, Error> {
        let (chosen, started) = (GatewaySet::only(gateway.logical_id), self.started(chip)?);
        let needs = |it: &&Gateway| {
            started.contains(it.logical_id) && self.prerequisites_of(it).intersects(chosen)
        };
        if let Some(other) = self.gateways.iter().find(needs) {
            return Err(Error::CarriesSnoops { other: other.logical_id });
        }
        let mut sams = Sams::survey(chip)?;
        sams.require_unfinished_within(Parts::REMOTE_RANGES)?;
        self.withdraw_ranges(chip, &mut sams, chosen)?;
        Ok(sams)
    }
}

/// Lets `advance` take one link as far as it can go without waiting. If the chips have met since
/// the last poll, as `has_met` says, the link may pass one meeting point.
fn take_turn(
    chip: &Chip,
    agents: &Agents,
    has_met: bool,
    advance: impl FnOnce(&mut Turn) -> Progress,
) -> Result<LinkState, Error> {
    let meetings = has_met.into();
    let mut progress = Ok(());
    chip.write(|sink| progress = advance(&mut Turn { chip, sink, agents, meetings }))?;
    Ok(progress.map_or_else(LinkState::Waiting, |()| LinkState::Done))
}

/// Each of these calls takes the `links` that were applied, and the logical ID of one of their
/// gateways.
impl<B: Bus> Cmn<'_, B> {
    /// Takes the link as far up as it can go without waiting, or to the next point at which the
    /// chips should meet.
    ///
    /// Its ranges enter the address map once it is up, together with every link that it is
    /// aggregated with.
    pub fn poll_link_up(&mut self, links: &Links, gateway: u16) -> Result<LinkState, Error> {
        let chip = &self.chip();
        let (entry, agents) = links.look_up(chip, gateway)?;
        let (chosen, was_cut_off) = (GatewaySet::only(gateway), require_finished(chip).is_err());
        let was_coming_up = chip.state.coming_up.contains(gateway.into());
        let has_met = was_coming_up && chip.state.at_meeting.contains(gateway.into());
        let is_under_way = has_met || was_coming_up && agents.is_enabled(chip);
        // The checks take many reads, so only the first poll and the last make them.
        if was_cut_off || !is_under_way {
            links.check_ready(chip, &Sams::survey(chip)?, chosen)?;
        }
        let state = take_turn(chip, &agents, has_met, |turn| links.advance(turn, entry))?;
        if was_cut_off || state == LinkState::Done {
            let sams = &mut Sams::survey(chip)?;
            links.check_applied(chip, sams, chosen)?;
            links.enter_ranges(chip, sams)?;
        }
        self.state.coming_up.set(gateway.into(), state != LinkState::Done);
        Ok(self.remember_meeting(gateway, state))
    }

    /// Unmaps the link's ranges, and takes the link as far down as it can go without waiting, or to
    /// the point at which the chips should meet.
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
        let chip = &self.chip();
        let (entry, agents) = links.look_up(chip, gateway)?;
        links.begin_link_down(chip, entry)?;
        let has_met = chip.state.at_meeting.contains(gateway.into());
        let state = take_turn(chip, &agents, has_met, |turn| turn.go_down())?;
        self.state.coming_up.set(gateway.into(), false);
        Ok(self.remember_meeting(gateway, state))
    }

    /// Unmaps the link's ranges, takes the link down, and waits until it is down.
    ///
    /// # Safety
    ///
    /// Neither chip may use the other's memory through it again, or hold any in a cache.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn link_down(&mut self, links: &Links, gateway: u16) -> Result<(), Error> {
        self.state.at_meeting.set(gateway.into(), false);
        let chip = &self.chip();
        let sams = links.begin_link_down(chip, links.look_up(chip, gateway)?.0)?;
        take_down(chip, &sams.first, GatewaySet::only(gateway))
    }

    /// Records whether the link has stopped at a meeting point, for the next poll. Returns `state`.
    fn remember_meeting(&mut self, gateway: u16, state: LinkState) -> LinkState {
        let meets = matches!(state, LinkState::Waiting(step) if step.is_meeting());
        self.state.at_meeting.set(gateway.into(), meets);
        state
    }
}
