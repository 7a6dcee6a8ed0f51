//! A home's request to memory: through the throttle, into the memory node's queue, and back.

use super::simulation::Event;
use super::{FlightId, Simulation};
use crate::driver::diagnostics::pmu::{self, event};
use crate::hw::mesh::Node;

/// The events for a request that is held back, and for one that is held back while the limit is at
/// its floor. They are indexed by the group of memory nodes, and then by the kind of request.
const THROTTLE_EVENTS: [[(pmu::Event, pmu::Event); 2]; 2] = [
    [
        (event::hnf_sn_throttle_group0_read, event::hnf_sn_throttle_min_group0_read),
        (event::hnf_sn_throttle_group0_write, event::hnf_sn_throttle_min_group0_write),
    ],
    [
        (event::hnf_sn_throttle_group1_read, event::hnf_sn_throttle_min_group1_read),
        (event::hnf_sn_throttle_group1_write, event::hnf_sn_throttle_min_group1_write),
    ],
];

impl Simulation<'_> {
    /// Sends a home's request to `memory`, unless the home's throttle holds it back.
    pub(super) fn ask_memory(&mut self, id: FlightId, memory: Node) {
        self.flights[id as usize].memory = self.memory(memory);
        let flight = &self.flights[id as usize];
        let station = &mut self.stations[usize::from(flight.station)];
        let (group, kind) = (station.group(memory.id()), flight.memory_kind() as usize);
        let throttle = &mut station.throttles[group][kind];
        if throttle.admit(id) {
            return self.go_to_memory(id, false);
        }
        let (held, at_floor) = THROTTLE_EVENTS[group][kind];
        self.tally.throttled += 1;
        self.chip.count(station.node, held, 1);
        self.chip.count(station.node, at_floor, throttle.at_floor().into());
    }

    /// A request that was turned away takes twice as long, since its credit must first reach the home.
    fn go_to_memory(&mut self, flight: FlightId, has_credit: bool) {
        let delay = self.memory_distance(flight) * if has_credit { 2 } else { 1 };
        self.calendar.after(delay, Event::ReachMemory { flight, has_credit });
    }

    pub(super) fn reach_memory(&mut self, id: FlightId, has_credit: bool) {
        let (flight, now) = (&mut self.flights[id as usize], self.calendar.now());
        let memory = &mut self.memories[usize::from(flight.memory)];
        if memory.queue.offer(id, has_credit, now) {
            flight.at_memory = now;
            self.calendar.after(memory.serve(now, &self.timing), Event::Served(id));
        } else {
            let home = self.stations[usize::from(flight.station)].node;
            self.chip.count(home, event::hnf_mc_retries, 1);
            self.chip.count(memory.node, event::sbsx_txrsp_retryack, 1);
        }
    }

    pub(super) fn served(&mut self, id: FlightId) {
        let flight = &mut self.flights[id as usize];
        let memory = &mut self.memories[usize::from(flight.memory)];
        flight.busy.level = memory.level();
        self.tally.memory_levels[usize::from(flight.busy.level)] += 1;
        if let Some(next) = memory.queue.release(flight.at_memory, self.calendar.now()) {
            self.go_to_memory(next, true);
        }
        self.calendar.after(self.memory_distance(id), Event::BackHome(id));
    }

    /// Memory's answer reaches the home. A read is passed on to the requester, and the last posted
    /// write frees the home's entry.
    pub(super) fn back_home(&mut self, id: FlightId) {
        let flight = &mut self.flights[id as usize];
        let (home, kind) = (usize::from(flight.station), flight.memory_kind() as usize);
        let group = self.stations[home].group(self.memories[usize::from(flight.memory)].node.id());
        self.stations[home].throttles[group][kind].answered(flight.busy.level);
        self.stations[home].indicator.capture(flight.request.label, flight.busy.level);
        while let Some(held) = self.stations[home].throttles[group][kind].release() {
            self.go_to_memory(held, false);
        }
        let flight = &mut self.flights[id as usize];
        if !flight.posted {
            return self.respond(id);
        }
        flight.response.memory_writes -= 1;
        if flight.response.memory_writes > 0 {
            let memory = self.memories[usize::from(flight.memory)].node;
            return self.ask_memory(id, memory);
        }
        self.leave_home(id);
        self.landed.push(id);
    }

    fn memory_distance(&self, id: FlightId) -> u64 {
        let flight = &self.flights[id as usize];
        let home = self.stations[usize::from(flight.station)].node;
        self.distance(home.id(), self.memories[usize::from(flight.memory)].node.id())
    }
}
