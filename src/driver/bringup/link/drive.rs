//! Taking several links up or down, and waiting for them.

use super::config::{Gateway, Links};
use super::handshake::{Agents, Progress, Turn};
use super::set::GatewaySet;
use super::snoops::snoop_carriers;
use crate::driver::bringup::sam::Sam;
use crate::driver::engine::Chip;
use crate::driver::error::{Error, Step};

/// Lets a turn pass every meeting point. A blocking call uses this, since it cannot return to let
/// the chips meet.
pub const ALL_MEETINGS: u8 = u8::MAX;

/// Calls `advance` for each of the `chosen` links in turn, until all have finished or one time-out
/// has passed. The error names a link that has not finished.
///
/// The links advance side by side because the far chips may start theirs in any order. Waiting for
/// one at a time could deadlock.
fn advance_all(
    chip: &Chip,
    chosen: GatewaySet,
    advance: &dyn Fn(&mut Turn) -> Progress,
) -> Result<(), Error> {
    let (mut waiting, mut outcome) = (chosen, Ok(()));
    chip.state.timeout.poll(|| {
        let mut stuck = None;
        let written = chip.write(|sink| {
            waiting = Agents::select(chip.mesh, waiting, &mut |agents| {
                let progress = advance(&mut Turn { chip, sink, agents, meetings: ALL_MEETINGS });
                // A link that only waits for another is not the one to blame.
                if let (Err(step), None | Some((_, Step::SnoopLink))) = (progress, stuck) {
                    stuck = Some((agents.request, step));
                }
                progress.is_err()
            });
        });
        outcome = written.and(stuck.map_or(Ok(()), |(agent, step)| {
            Err(Error::LinkTimedOut { gateway: agent.logical_id(), node: agent.id(), step })
        }));
        written.is_err() || stuck.is_none()
    });
    outcome
}

/// Takes the `chosen` links down. Those that carry snoops go last, and stay up if another fails.
/// The port groups are read from `sam`, which can be any RN-SAM.
pub fn take_down(chip: &Chip, sam: &Sam, chosen: GatewaySet) -> Result<(), Error> {
    let carriers = snoop_carriers(chip, sam);
    for links in [chosen.without(carriers), chosen.intersection(carriers)] {
        advance_all(chip, links, &|turn| turn.go_down())?;
    }
    Ok(())
}

/// Fails with the first of the `wanted` gateways that is not among the `applied`.
pub fn require_applied(wanted: GatewaySet, applied: GatewaySet) -> Result<(), Error> {
    let missing = wanted.without(applied).first();
    missing.map_or(Ok(()), |gateway| Err(Error::GatewayNotApplied { gateway }))
}

impl Links<'_> {
    /// The listed gateways whose links are up.
    pub(crate) fn up(&self, chip: &Chip) -> GatewaySet {
        Agents::select(chip.mesh, self.listed(), &mut |agents| agents.is_up(chip))
    }

    /// The gateways whose links have been started. It is an error if one of them is not listed.
    pub(crate) fn started(&self, chip: &Chip) -> Result<GatewaySet, Error> {
        let started = Agents::select(chip.mesh, GatewaySet::ALL, &mut |it| it.is_enabled(chip));
        require_applied(started, self.listed()).and(Ok(started))
    }

    /// Takes a link as far up as it can go without waiting. It starts only once the snoop carrier
    /// for its chip is up.
    pub(super) fn advance(&self, turn: &mut Turn, gateway: &Gateway) -> Progress {
        let (chip, needed) = (turn.chip, self.prerequisites_of(gateway));
        if Agents::select(chip.mesh, needed, &mut |agents| agents.is_up(chip)) != needed {
            return Err(Step::SnoopLink);
        }
        turn.come_up(gateway)
    }

    /// Brings the `chosen` links up. One that fails stops no other.
    pub(crate) fn bring_up(&self, chip: &Chip, chosen: GatewaySet) -> Result<(), Error> {
        advance_all(chip, chosen, &|turn| match self.gateway(turn.agents.logical_id()) {
            Some(gateway) => self.advance(turn, gateway),
            None => Ok(()),
        })
    }

    /// Fails with the first step of coming up that some link has not taken.
    pub(crate) fn verify_up(&self, chip: &Chip) -> Result<(), Error> {
        for gateway in self.gateways {
            let Some(agents) = &Agents::of(chip.mesh, gateway.logical_id) else { continue };
            let mut progress = Ok(());
            chip.compare(|sink| {
                progress = Turn { chip, sink, agents, meetings: ALL_MEETINGS }.come_up(gateway);
            })?;
            progress.map_err(|step| Error::NotReached { node: agents.request.id(), step })?;
        }
        Ok(())
    }
}
