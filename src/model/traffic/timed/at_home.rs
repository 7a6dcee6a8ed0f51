//! A request at its home: admission, its turn for the line, and the answer.

use super::cbusy::Kind;
use super::simulation::{Event, Flight};
use super::{FlightId, Simulation};
use crate::driver::diagnostics::pmu::event;
use crate::model::Destination;
use crate::model::traffic::Op;
use crate::model::traffic::sets::Sets;

impl Simulation<'_> {
    /// Sends a request on its way to its home.
    ///
    /// The model of the system cache is too large for the host's own caches, so a look-up waits for
    /// the host's memory. Such waits overlap if they come together, so requests are prefetched in bunches.
    #[inline]
    pub(super) fn go_to_home(&mut self, flight: FlightId, has_credit: bool, delay: u64) {
        const BUNCH: usize = 12;
        self.calendar.after(delay, Event::ReachHome { flight, has_credit });
        let Flight { destination, request, .. } = &self.flights[flight as usize];
        if let Destination::Memory { home, .. } = destination {
            self.to_prefetch.push((home.id(), request.line()));
        }
        if let Some(bunch) = self.to_prefetch.as_array::<BUNCH>() {
            Sets::prefetch(bunch.map(|(home, line)| {
                let cache = &self.chip.traffic.home(home)?.cache;
                Some((cache.sets(), line, cache.likely_victims()))
            }));
            self.to_prefetch.clear();
        }
    }

    pub(super) fn reach_home(&mut self, id: FlightId, has_credit: bool) {
        let (flight, now) = (&mut self.flights[id as usize], self.calendar.now());
        let station = &mut self.stations[usize::from(flight.station)];
        if !station.queue.offer(id, has_credit, now) {
            self.chip.count(station.node, event::hnf_pocq_retry, 1);
            self.chip.count(station.node, event::hni_txrsp_retryack, 1);
            self.chip.count(flight.requester, event::rnid_txreq_flits_retried, 1);
            return;
        }
        flight.at_home = now;
        station.indicator.hold(flight.requester, flight.kind, 1);
        let Some(earlier) = station.join(flight.request.line(), id) else { return self.start(id) };
        let atomic = matches!(flight.op, Op::Atomic(_));
        self.chip.count(station.node, event::hnf_pocq_addrhaz, 1);
        self.chip.count(station.node, event::hnf_pocq_atomic_addrhaz, atomic.into());
        self.flights[earlier as usize].follower = Some(id);
    }

    /// The request has its turn for the line, so it takes effect and its look-up starts.
    fn start(&mut self, id: FlightId) {
        let flight = &mut self.flights[id as usize];
        // An error response is counted and reported by the chip, and takes no further work.
        flight.response =
            self.chip.perform(&flight.destination, &flight.request, flight.op).unwrap_or_default();
        let (flight, timing) = (&self.flights[id as usize], &self.timing);
        let work = match (flight.destination, flight.response.snoops) {
            (Destination::Io(_), _) => timing.io.into(),
            (Destination::Gateway { .. }, _) => {
                2 * u64::from(timing.link) + u64::from(timing.memory)
            }
            (Destination::Memory { .. }, 0) => 0,
            // The RN-Fs that are snooped are taken to be as far away as the requester.
            (Destination::Memory { home, .. }, snoops) => {
                let travel = 2 * self.distance(home.id(), flight.request.requester);
                travel + u64::from(timing.snoop) + u64::from(snoops - 1)
            }
        };
        self.calendar.after(u64::from(timing.lookup) + work, Event::LookedUp(id));
    }

    pub(super) fn looked_up(&mut self, id: FlightId) {
        match self.flights[id as usize] {
            Flight { destination: Destination::Memory { memory, .. }, response, .. }
                if response.memory_reads > 0 =>
            {
                self.ask_memory(id, memory);
            }
            _ => self.respond(id),
        }
    }

    /// Answers the requester. If something is still to be written to memory, a posted flight does
    /// that, and keeps the queue entry until then.
    pub(super) fn respond(&mut self, id: FlightId) {
        let flight = &mut self.flights[id as usize];
        let station = &mut self.stations[usize::from(flight.station)];
        let group = match flight.destination {
            Destination::Memory { memory, .. } => station.group(memory.id()),
            _ => 0,
        };
        flight.busy =
            station.indicator.busy(flight.kind, flight.request.label, &station.throttles[group]);
        let (home, requester, follower) = (station.node, flight.requester, flight.follower);
        if follower.is_none() {
            station.leave(id);
        }
        let written = flight.response.written_to.filter(|_| home.kind().is_home());
        if let Some(memory) = written.and_then(|id| self.chip.routes.target(id)) {
            station.indicator.hold(requester, flight.kind, -1);
            station.indicator.hold(requester, Kind::Other, 1);
            let write = Flight { kind: Kind::Other, posted: true, ..*flight };
            let write = self.launch(write);
            self.ask_memory(write, memory);
        } else {
            self.leave_home(id);
        }
        self.calendar.after(self.distance(home.id(), requester.id()), Event::Answered(id));
        if let Some(follower) = follower {
            self.start(follower);
        }
    }

    /// Frees a request's entry in its home's queue, for the first that was turned away.
    pub(super) fn leave_home(&mut self, id: FlightId) {
        let (flight, now) = (&self.flights[id as usize], self.calendar.now());
        let station = &mut self.stations[usize::from(flight.station)];
        station.indicator.hold(flight.requester, flight.kind, -1);
        let occupancy = match flight.op {
            Op::Atomic(_) => event::hnf_qos_pocq_occupancy_atomic,
            op if op.is_read() => event::hnf_qos_pocq_occupancy_read,
            _ => event::hnf_qos_pocq_occupancy_write,
        };
        let home = station.node;
        self.chip.count(home, occupancy, now - flight.at_home);
        self.chip.count(home, event::ccra_rht_occ, now - flight.at_home);
        if let Some(flight) = station.queue.release(flight.at_home, now) {
            // The credit goes out, and the request comes again.
            let delay = 2 * self.distance(home.id(), self.flights[flight as usize].requester.id());
            self.go_to_home(flight, true, delay);
        }
    }
}
