//! The way of one operation: to its DN, and from there to requesters, other DNs and other chips.

use super::dn::Dn;
use super::events::Visit;
use super::state::Unsynced;
use super::{Completion, Network, Operation, Requester};
use crate::hw::decode::dvm::Targets;
use crate::hw::mesh::Node;
use crate::hw::regs::ccg_ra::por_ccg_ra_aux_ctl;
use crate::model::{Model, System};
use core::ops::DerefMut;

const MAX_CHIPS: usize = System::MAX_CHIPS;

pub(super) struct Journey<'a> {
    pub from: Requester,
    pub sender: Node,
    /// `None` is a Sync.
    operation: Option<&'a Operation>,
    /// The sender's operations since its last Sync. `earlier` leaves this one out, and `unsynced`
    /// includes it.
    earlier: Unsynced,
    pub unsynced: Unsynced,
    /// By chip: the DN that took the request, if one did, and who was snooped.
    pub entered: [Option<Node>; MAX_CHIPS],
    pub snooped: [Targets; MAX_CHIPS],
    snoops: u32,
    crossings: u32,
    pub failed: bool,
}

impl<'a> Journey<'a> {
    pub fn new(
        from: Requester,
        sender: Node,
        operation: Option<&'a Operation>,
        unsynced: Unsynced,
    ) -> Self {
        let (entered, snooped) = ([None; MAX_CHIPS], [Targets::NONE; MAX_CHIPS]);
        let (snoops, crossings, failed) = (0, 0, false);
        Self {
            from,
            sender,
            operation,
            earlier: unsynced,
            unsynced,
            entered,
            snooped,
            snoops,
            crossings,
            failed,
        }
    }
}

/// Who hands an operation to a DN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Requester,
    Gateway,
    Peer,
}

#[derive(Clone, Copy)]
struct Answer {
    at: u64,
    error: bool,
}

impl Answer {
    const fn good(at: u64) -> Self {
        Self { at, error: false }
    }

    const fn after(self, delay: u64) -> Self {
        Self { at: self.at + delay, ..self }
    }

    fn and(self, other: Self) -> Self {
        Self { at: self.at.max(other.at), error: self.error | other.error }
    }
}

impl<M: DerefMut<Target = Model>> Network<'_, M> {
    pub(super) fn travel(&mut self, journey: &mut Journey, at: u64) -> Completion {
        let (chip, sender) = (usize::from(journey.from.chip), journey.sender);
        let Answer { at, error } = self.request(journey, chip, sender, Origin::Requester, at);
        let Journey { snoops, crossings, failed, .. } = *journey;
        Completion { at, error, hidden_error: failed && !error, snoops, crossings, stale: 0 }
    }

    /// Sends from a requester or a gateway's home agent to the DN that its RN-SAM names.
    fn request(
        &mut self,
        journey: &mut Journey,
        chip: usize,
        sender: Node,
        origin: Origin,
        at: u64,
    ) -> Answer {
        let model = &mut self.chips[chip];
        let Some(index) = model.dn_for(sender, self.pc) else {
            journey.failed = true;
            return Answer { at, error: true };
        };
        let dn = model.dvm.dns[index].0;
        journey.entered[chip] = Some(dn);
        let delay = self.delay(chip, sender, dn);
        self.serve(journey, chip, index, origin, at + delay).after(delay)
    }

    fn serve(
        &mut self,
        journey: &mut Journey,
        chip: usize,
        index: usize,
        origin: Origin,
        arrives: u64,
    ) -> Answer {
        let model = &self.chips[chip];
        let (node, tracker) = (model.dvm.dns[index].0, &model.dvm.dns[index].1);
        let dn = Dn::new(model, node);
        let (operation, choice) = (journey.operation, dn.choose(journey.operation));
        let early = operation.is_some() && origin != Origin::Peer && dn.completes_early();
        let ends = operation.is_some_and(|operation| dn.terminates(operation));
        let forwards = origin != Origin::Peer && !dn.is_alone() && !ends;

        let tracked = arrives.max(tracker.below(self.timing.tracker_entries));
        let accepted = tracked + u64::from(self.timing.dn);
        let ordered = accepted.max(if operation.is_none() { journey.earlier.answered } else { 0 });
        let mut sends = ordered.max(tracker.below(dn.snoop_limit()));
        let first_snoop = sends;

        let mut targets = if ends { Targets::NONE } else { choice.targets };
        let at_home = chip == usize::from(journey.from.chip);
        if at_home {
            targets = targets.without(&Targets::only(journey.from.kind, journey.from.logical_id));
        }
        if !at_home || operation.is_none() && !journey.earlier.crossed {
            targets = targets.without(&Targets::GATEWAYS);
        }
        journey.snooped[chip] = journey.snooped[chip].union(&targets);

        // One snoop leaves in each cycle, those with the longest way first.
        let mut answer = Answer::good(sends);
        for peer in (0..model.dvm.dns.len()).filter(|&peer| forwards && peer != index) {
            let delay = self.delay(chip, node, self.chips[chip].dvm.dns[peer].0);
            sends += 1;
            answer = answer
                .and(self.serve(journey, chip, peer, Origin::Peer, sends + delay).after(delay));
        }
        for place in targets.intersection(&Targets::GATEWAYS).places() {
            let model = &self.chips[chip];
            let gateway = model.dvm.member(place).map(|member| member.node);
            if let Some(agent) = gateway.filter(|&agent| model.carries_dvm(agent)) {
                let delay = self.delay(chip, node, agent);
                sends += 1;
                answer = answer.and(self.cross(journey, chip, agent, sends + delay).after(delay));
            }
        }
        answer = answer.and(self.snoop(
            journey,
            chip,
            node,
            &targets.without(&Targets::GATEWAYS),
            &mut sends,
        ));

        journey.snoops += (sends - first_snoop) as u32;
        journey.unsynced.done = journey.unsynced.done.max(answer.at);
        if origin == Origin::Requester {
            journey.unsynced.answered = journey.unsynced.answered.max(answer.at);
        }
        let model = &mut self.chips[chip];
        model.dvm.dns[index].1.add(answer.at);
        if model.is_counting() {
            let visit = Visit {
                origin,
                kind: operation.map(|operation| operation.kind),
                choice,
                snoops: sends - first_snoop,
                refused_for: tracked - arrives,
                tracked_for: answer.at - tracked,
                held_in_order: ordered > accepted,
                held_by_limit: first_snoop > ordered,
            };
            model.count_visit(node, &visit);
        }
        if early { Answer::good(accepted) } else { answer }
    }

    fn snoop(
        &mut self,
        journey: &mut Journey,
        chip: usize,
        dn: Node,
        requesters: &Targets,
        sends: &mut u64,
    ) -> Answer {
        let model = &mut self.chips[chip];
        let from = model.mesh().geometry().coordinates(dn.id());
        let mut answer = Answer::good(*sends);
        for place in requesters.places() {
            let Some(member) = model.dvm.member_mut(place) else { continue };
            let delay = self.timing.between(from, member.position);
            *sends += 1;
            let acts = *sends + delay + u64::from(self.timing.snoop);
            match journey.operation {
                Some(_) if member.failing => answer.error = true,
                Some(operation) => member.tlb.invalidate(operation, acts),
                None => {}
            }
            answer.at = answer.at.max(acts + delay);
        }
        journey.failed |= answer.error;
        answer
    }

    /// Passes a snoop that has reached a request agent to the chip behind it.
    fn cross(&mut self, journey: &mut Journey, chip: usize, agent: Node, arrives: u64) -> Answer {
        let model = &self.chips[chip];
        let early = journey.operation.is_some()
            && model.peek(agent, por_ccg_ra_aux_ctl).is_set(por_ccg_ra_aux_ctl::dvm_earlycomp_en);
        let departs =
            arrives.max(if journey.operation.is_none() { journey.earlier.done } else { 0 });
        let delay = u64::from(self.timing.link);
        let answer = match self.chips.far_end(chip, agent) {
            Some((far, home_agent)) => {
                self.request(journey, far, home_agent, Origin::Gateway, departs + delay)
            }
            None => Answer::good(departs + delay),
        }
        .after(delay);
        journey.crossings += 1;
        journey.unsynced.crossed = true;
        journey.unsynced.done = journey.unsynced.done.max(answer.at);
        if early { Answer::good(arrives) } else { answer }
    }

    fn delay(&self, chip: usize, from: Node, to: Node) -> u64 {
        let geometry = self.chips[chip].mesh().geometry();
        self.timing.between(geometry.coordinates(from.id()), geometry.coordinates(to.id()))
    }
}
