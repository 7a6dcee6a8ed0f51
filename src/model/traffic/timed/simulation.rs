//! The event loop, and the tables that `at_requester`, `at_home` and `at_memory` share.

use super::agent::Agent;
use super::calendar::Calendar;
use super::cbusy::{Busy, Kind, programmed_limits};
use super::counts::Stretch;
use super::memory_node::MemoryNode;
use super::port::Port;
use super::results::Tally;
use super::station::Station;
use super::trace::Trace;
use super::warm_up::Trial;
use super::{FlightId, Group, Pattern, Results, Timing, Workload, WorkloadError};
use crate::hw::mesh::{Geometry, Node, NodeId, NodeKind};
use crate::model::traffic::{LINE, Op, Request, Response, slot};
use crate::model::{Destination, Model};
use alloc::vec::Vec;
use fastrand::Rng;

/// What happens next, to an agent or to a flight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Event {
    Wake(u32),
    ReachHome { flight: FlightId, has_credit: bool },
    LookedUp(FlightId),
    ReachMemory { flight: FlightId, has_credit: bool },
    Served(FlightId),
    BackHome(FlightId),
    Answered(FlightId),
    Invalidated(u32),
}

/// A request between its issue and its answer, or a write to memory that outlives one.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub agent: u32,
    pub requester: Node,
    pub request: Request,
    pub op: Op,
    pub destination: Destination,
    pub kind: Kind,
    /// Its requester has been answered, and it only writes to memory.
    pub posted: bool,
    /// Indices into `stations` and `memories`.
    pub station: u16,
    pub memory: u16,
    /// The cycles of its issue, and of its admission at its home and at memory.
    pub issued: u64,
    pub at_home: u64,
    pub at_memory: u64,
    /// The next request for the same line, which waits for this one.
    pub follower: Option<FlightId>,
    pub response: Response,
    /// The CBusy of memory's answer, and later that of the home's.
    pub busy: Busy,
}

impl Flight {
    /// The kind of request that memory sees. Whatever the requester asked for, the home first reads
    /// the line, and writes to memory only after it has answered.
    pub const fn memory_kind(&self) -> Kind {
        if self.posted { Kind::Other } else { Kind::Read }
    }
}

/// A workload under way on a model. The same model, workload, timing and seed give the same
/// results. What the requests did to caches, memory, counters and the report stays in the model.
///
/// ```
/// use cmn700::mesh::NodeKind;
/// use cmn700::model::Model;
/// use cmn700::model::traffic::{Group, Pattern, Simulation, Timing, Workload, WorkloadError};
///
/// fn retries(model: &mut Model) -> Result<u64, WorkloadError> {
///     let cores = model.mesh().all(NodeKind::RnF).map(|rnf| rnf.id()).collect();
///     let groups = vec![Group::new(cores, Pattern::Stream, 0x8000_0000..0xc000_0000)];
///     let workload = Workload { transactions: 100_000, groups };
///     let mut simulation = Simulation::new(model, &workload, Timing::default(), 1)?;
///     simulation.warm_up(|_| ())?;
///     simulation.refine(|_| ())?;
///     Ok(simulation.finish()?.memory.retries)
/// }
/// ```
pub struct Simulation<'a> {
    pub(super) chip: &'a mut Model,
    pub(super) workload: &'a Workload,
    pub(super) timing: Timing,
    geometry: Geometry,
    pub(super) calendar: Calendar<Event>,
    /// Transactions that are still to be issued.
    pub(super) budget: u64,
    pub(super) agents: Vec<Agent<'a>>,
    pub(super) flights: Vec<Flight>,
    /// The entries of `flights` that are free.
    pub(super) landed: Vec<FlightId>,
    /// The homes and lines of the latest requests that are on their way.
    pub(super) to_prefetch: Vec<(NodeId, u64)>,
    pub(super) stations: Vec<Station>,
    pub(super) memories: Vec<MemoryNode>,
    /// The ports of RN-Is and RN-Ds. This table and the next two are indexed by node ID.
    pub(super) ports: Vec<Option<Port>>,
    station_of: Vec<Option<u16>>,
    memory_of: Vec<Option<u16>>,
    /// The entries in each memory node's queue.
    memory_depth: u16,
    pub(super) tally: Tally,
    pub(super) trace: Trace,
    /// The warm-up, which the results leave out.
    pub(super) unmeasured: Stretch,
    /// The trial that ended the warm-up, unless the warm-up gave up.
    pub(super) steady_trial: Option<Trial>,
    /// After a warm-up, the measurement ends under full load, once this many have completed.
    pub(super) measure_until: u64,
}

impl<'a> Simulation<'a> {
    /// Prepares a run, under the registers as they are now.
    pub fn new(
        chip: &'a mut Model,
        workload: &'a Workload,
        timing: Timing,
        seed: u64,
    ) -> Result<Self, WorkloadError> {
        workload.check()?;
        let tally = Tally::new(chip.statistics(), workload.groups.len());
        let mut simulation = Self {
            geometry: chip.mesh().geometry(),
            unmeasured: Stretch { cycles: 0, groups: tally.totals.clone() },
            steady_trial: None,
            measure_until: u64::MAX,
            tally,
            chip,
            workload,
            timing,
            calendar: Calendar::new(),
            budget: workload.transactions,
            agents: Vec::new(),
            flights: Vec::new(),
            landed: Vec::new(),
            to_prefetch: Vec::new(),
            stations: Vec::new(),
            memories: Vec::new(),
            ports: Vec::new(),
            station_of: Vec::new(),
            memory_of: Vec::new(),
            memory_depth: 0,
            trace: Trace::default(),
        };
        let mut rng = Rng::with_seed(seed);
        for (index, group) in workload.groups.iter().enumerate() {
            simulation.add_agents(index, group, &mut rng)?;
        }
        simulation.survey(workload)?;
        Ok(simulation)
    }

    /// Runs until this many more transactions have completed, and says whether the run has more.
    #[doc(hidden)]
    pub fn advance(&mut self, transactions: u64) -> Result<bool, WorkloadError> {
        let goal = self.completed().saturating_add(transactions).min(self.measure_until);
        while self.completed() < goal {
            let Some(event) = self.calendar.next() else { return Ok(false) };
            while self.trace.is_due(self.calendar.now()) {
                self.trace.mark(&self.stations, &self.memories, &self.tally);
            }
            match event {
                Event::Wake(agent) => self.wake(agent)?,
                Event::ReachHome { flight, has_credit } => self.reach_home(flight, has_credit),
                Event::LookedUp(flight) => self.looked_up(flight),
                Event::ReachMemory { flight, has_credit } => self.reach_memory(flight, has_credit),
                Event::Served(flight) => self.served(flight),
                Event::BackHome(flight) => self.back_home(flight),
                Event::Answered(flight) => self.answered(flight)?,
                Event::Invalidated(agent) => self.invalidated(agent)?,
            }
        }
        Ok(goal < self.measure_until)
    }

    /// How many transactions have completed.
    #[doc(hidden)]
    pub const fn completed(&self) -> u64 {
        self.tally.completed
    }

    /// Runs to the end, and returns what was measured.
    pub fn finish(mut self) -> Result<Results, WorkloadError> {
        self.advance(u64::MAX)?;
        let results = self.results();
        // Requests that are still in flight land, and a lock is freed.
        (self.budget, self.measure_until) = (0, u64::MAX);
        self.advance(u64::MAX)?;
        self.chip.advance_clock(self.calendar.now());
        self.chip.traffic.elapsed += self.calendar.now();
        Ok(results)
    }

    /// Leaves all that has happened so far out of the results.
    pub(super) fn start_measuring(&mut self) {
        self.unmeasured =
            Stretch { cycles: self.calendar.now(), groups: self.tally.totals.clone() };
        self.tally.restart(self.chip.statistics());
        let homes = self.stations.iter_mut().map(|station| &mut station.queue);
        let memories = self.memories.iter_mut().map(|memory| &mut memory.queue);
        homes.chain(memories).for_each(|queue| queue.restart(self.calendar.now()));
    }

    /// What has happened since `start`, which holds the totals of an earlier moment.
    pub(super) fn since(&self, start: &Stretch) -> Stretch {
        let groups =
            self.tally.totals.iter().zip(&start.groups).map(|(now, then)| now.since(*then));
        Stretch { cycles: self.calendar.now() - start.cycles, groups: groups.collect() }
    }

    fn add_agents(
        &mut self,
        index: usize,
        group: &'a Group,
        rng: &mut Rng,
    ) -> Result<(), WorkloadError> {
        for (number, &id) in group.requesters.iter().enumerate() {
            let kinds = [NodeKind::RnF, NodeKind::RnI, NodeKind::RnD];
            let node = kinds.into_iter().find_map(|kind| self.chip.mesh().find(kind, id));
            let node = node.ok_or(WorkloadError::Requester { index, id })?;
            if group.pattern == Pattern::Shootdown && node.kind() != NodeKind::RnF {
                return Err(WorkloadError::Group { index, problem: "only RN-Fs shoot down TLBs" });
            }
            let agent = Agent::new(group, index as u8, number, node, rng.fork());
            self.calendar.after(agent.ready_at, Event::Wake(self.agents.len() as u32));
            self.agents.push(agent);
            if node.kind() != NodeKind::RnF {
                *slot(&mut self.ports, id) = Some(Port::new(self.chip.capacities(node)));
            }
        }
        Ok(())
    }

    /// Finds the homes and memory nodes that the workload uses, from a sample of its addresses.
    /// The seed has no part in it, so that it cannot change the size of a queue.
    fn survey(&mut self, workload: &Workload) -> Result<(), WorkloadError> {
        const SAMPLES: usize = 4096;
        let (mut rng, mut memories) = (Rng::with_seed(0), Vec::new());
        for group in workload.groups.iter().filter(|group| group.pattern != Pattern::Shootdown) {
            for &id in group.requesters.iter().cycle().take(SAMPLES) {
                let address = rng.u64(group.lines()) * LINE;
                let route = self.chip.route(id, address);
                let route = route.map_err(|error| WorkloadError::Route { id, address, error })?;
                self.station(route.target());
                if let Destination::Memory { memory, .. } = route.destination
                    && !memories.contains(&memory)
                {
                    memories.push(memory);
                }
            }
        }
        let homes = self.stations.iter().filter(|station| station.node.kind().is_home());
        let entries: usize = homes.map(|home| usize::from(home.queue.depth)).sum();
        let share = (entries / 2 / memories.len().max(1)).clamp(4, u16::MAX.into()) as u16;
        self.memory_depth = self.timing.memory_queue.map_or(share, Into::into);
        for memory in memories {
            self.memory(memory);
        }
        Ok(())
    }

    /// The index of a home or gateway in `stations`, where it is added on first use.
    #[inline]
    pub(super) fn station(&mut self, node: Node) -> u16 {
        *slot(&mut self.station_of, node.id()).get_or_insert_with(|| {
            self.stations.push(Station::new(self.chip, node, &self.timing));
            self.stations.len() as u16 - 1
        })
    }

    /// The index of a memory node in `memories`, where it is added on first use.
    #[inline]
    pub(super) fn memory(&mut self, node: Node) -> u16 {
        *slot(&mut self.memory_of, node.id()).get_or_insert_with(|| {
            let limits = programmed_limits(self.chip, node);
            self.memories.push(MemoryNode::new(node, self.memory_depth, limits));
            self.memories.len() as u16 - 1
        })
    }

    /// Stores `flight` in a free entry of `flights`.
    #[inline]
    pub(super) fn launch(&mut self, flight: Flight) -> FlightId {
        let Some(id) = self.landed.pop() else {
            self.flights.push(flight);
            return self.flights.len() as FlightId - 1;
        };
        self.flights[id as usize] = flight;
        id
    }

    /// The cycles from one device to another. Links between crosspoints are never congested.
    #[inline]
    pub(super) fn distance(&self, from: NodeId, to: NodeId) -> u64 {
        self.timing.dvm().between(self.geometry.coordinates(from), self.geometry.coordinates(to))
    }
}
