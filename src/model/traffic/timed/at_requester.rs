//! A request's start and end, at its requester.

use super::cbusy::{Busy, Kind};
use super::counts::Counts;
use super::port::Shortage;
use super::simulation::{Event, Flight};
use super::{FlightId, Pattern, Simulation, WorkloadError};
use crate::hw::mesh::{NodeId, NodeKind};
use crate::model::dvm::{Operation, Pages, Requester, Translation};
use crate::model::traffic::{Op, Response, slot};

impl Simulation<'_> {
    pub(super) fn wake(&mut self, index: u32) -> Result<(), WorkloadError> {
        self.agents[index as usize].waiting = false;
        self.issue(index)
    }

    /// Lets an agent send what it may now, and sees that it is woken for the rest.
    fn issue(&mut self, index: u32) -> Result<(), WorkloadError> {
        let now = self.calendar.now();
        loop {
            let agent = &mut self.agents[index as usize];
            if agent.waiting || !agent.has_room() || self.budget == 0 && !agent.holds_lock() {
                return Ok(());
            }
            if agent.ready_at > now {
                agent.waiting = true;
                self.calendar.after(agent.ready_at - now, Event::Wake(index));
                return Ok(());
            }
            if agent.group.pattern == Pattern::Shootdown {
                self.invalidate(index)?;
            } else if !self.send(index)? {
                return Ok(());
            }
            let agent = &mut self.agents[index as usize];
            agent.in_flight += 1;
            agent.ready_at = now + u64::from(agent.group.gap);
            self.budget = self.budget.saturating_sub(1);
        }
    }

    /// Sends the agent's next request. Returns false if it stalls in an RN-I's or RN-D's port instead.
    fn send(&mut self, index: u32) -> Result<bool, WorkloadError> {
        let (agent, now) = (&mut self.agents[index as usize], self.calendar.now());
        let stalled_before = agent.stalled.is_some();
        let (request, op, issued) = agent.stalled.take().unwrap_or_else(|| {
            let (request, op) = agent.next_request();
            (request, op, now)
        });
        let (requester, id, address) = (agent.node, request.requester, request.address);
        if let Some(port) = slot(&mut self.ports, id)
            && let Err(shortage) = port.take(&op)
        {
            (agent.stalled, agent.waiting) = (Some((request, op, issued)), true);
            port.stalled.push(index);
            match shortage {
                _ if stalled_before => {}
                Shortage::Buffers => self.chip.traffic.statistics.atomic_buffer_stalls += 1,
                Shortage::Tracker => self.tally.write_tracker_stalls += 1,
            }
            return Ok(false);
        }
        let route = self.chip.send(id, address);
        let route = route.map_err(|error| WorkloadError::Route { id, address, error })?;
        let station = self.station(route.target());
        let flight = self.launch(Flight {
            agent: index,
            requester,
            request,
            op,
            destination: route.destination,
            kind: if op.is_read() { Kind::Read } else { Kind::Other },
            posted: false,
            station,
            memory: 0,
            issued,
            at_home: 0,
            at_memory: 0,
            follower: None,
            response: Response::default(),
            busy: Busy::default(),
        });
        let delay = self.distance(id, route.target().id());
        self.go_to_home(flight, false, delay);
        Ok(true)
    }

    pub(super) fn answered(&mut self, id: FlightId) -> Result<(), WorkloadError> {
        let flight = &self.flights[id as usize];
        let agent = &mut self.agents[flight.agent as usize];
        agent.answered(&flight.response, flight.busy, &self.timing);
        let Response { cache_hit, snoops, exclusive_ok, .. } = flight.response;
        let counts = Counts {
            cache_hits: cache_hit.into(),
            locks_taken: (exclusive_ok && matches!(flight.op, Op::StoreExclusive(_))).into(),
            ..Counts::one(self.calendar.now() - flight.issued, snoops.into())
        };
        self.tally.record(agent.lpid, counts, Some(flight.busy));
        if let Some(port) = slot(&mut self.ports, flight.request.requester) {
            port.give_back(&flight.op);
            // The agents that were stalled get the free entry before this one can take it again.
            port.stalled.drain(..).for_each(|agent| self.calendar.after(0, Event::Wake(agent)));
            if !core::mem::replace(&mut agent.waiting, true) {
                self.calendar.after(0, Event::Wake(flight.agent));
            }
        }
        self.landed.push(id);
        self.issue(flight.agent)
    }

    /// Sends a shootdown's next invalidation, or its Sync.
    fn invalidate(&mut self, index: u32) -> Result<(), WorkloadError> {
        let agent = &mut self.agents[index as usize];
        let (group, sender) = (agent.group, Requester::rnf(agent.node.logical_id()));
        let missing = |id: NodeId| WorkloadError::Requester { index: agent.lpid.into(), id };
        let unknown = missing(agent.node.id());
        let now = self.chip.traffic.elapsed + self.calendar.now();
        let next = agent.next_invalidation();
        let peer = next.filter(|_| group.resident).map(|(_, peer)| peer);
        let peer = peer.and_then(|id| self.chip.mesh().find(NodeKind::RnF, id));
        let mut network = self.chip.dvm().with_timing(self.timing.dvm());
        let completion = match next {
            None => network.sync(sender, now),
            Some((page, _)) => {
                if let Some(peer) = peer {
                    let translation = Translation { vmid: group.vmid, asid: 0, page };
                    network
                        .fill(Requester::rnf(peer.logical_id()), translation)
                        .or(Err(unknown))?;
                }
                let operation =
                    Operation { pages: Pages::One(page), ..Operation::tlbi(group.vmid) };
                network.send(sender, &operation, now)
            }
        };
        let completion = completion.or(Err(unknown))?;
        let (waited, snoops) = (completion.at - now, completion.snoops.into());
        agent.invalidation = Counts::one(waited, snoops);
        self.calendar.after(waited, Event::Invalidated(index));
        Ok(())
    }

    pub(super) fn invalidated(&mut self, index: u32) -> Result<(), WorkloadError> {
        let agent = &mut self.agents[index as usize];
        agent.in_flight -= 1;
        self.tally.record(agent.lpid, agent.invalidation, None);
        self.issue(index)
    }
}
