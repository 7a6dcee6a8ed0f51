//! Brings a simulation to its settled state, so that an empty cache does not decide the result.
//!
//! A slow requester would take tens of millions of everyone's transactions to load its working set.
//! So the caches are first filled without timing. What does not deserve its place is then evicted
//! at the pace of the fast requesters, and the run goes on until two stretches of it look alike.

use super::counts::Counts;
use super::{Group, Pattern, Simulation, WorkloadError, ratio};
use crate::model::Destination;
use crate::model::traffic::{Caching, LINE};
use alloc::vec::Vec;
use core::cmp::Reverse;

/// How far two stretches of the warm-up may differ, beyond chance.
const SETTLED: f64 = 0.02;
/// How far the measured run may then differ from the last of them.
const STILL_SETTLED: f64 = 0.05;
/// The most transactions of warm-up for each measured one, so that a short run stays short.
const MOST_FOR_EACH: u64 = 64;
/// The most stretches of the shortest length, unless the measured run is longer than those.
const MOST_STRETCHES: u64 = 32;
/// How often the caller hears of progress, in transactions.
const STEP: u64 = 1 << 14;

/// What each group did in a part of the run.
pub(super) struct Stretch {
    pub cycles: u64,
    pub groups: Vec<Counts>,
}

impl Stretch {
    fn misses(&self) -> u64 {
        self.groups.iter().map(|group| group.transactions - group.cache_hits).sum()
    }

    /// Whether each group's throughput and latency agree to within the fraction `tolerance`, and
    /// its hit rate to within `hit_tolerance`. Three standard deviations of chance are allowed too.
    fn is_like(&self, other: &Self, tolerance: f64, hit_tolerance: f64) -> bool {
        self.groups.iter().zip(&other.groups).all(|(ours, theirs)| {
            // The variance of the difference of two means, if that of one request is 1.
            let chance = ratio(1, ours.transactions) + ratio(1, theirs.transactions);
            let within = |difference: f64, tolerance: f64, variance: f64| {
                let excess = (difference.abs() - tolerance).max(0.0);
                excess * excess <= 9.0 * variance * chance
            };
            let near = |a: f64, b: f64| a == b || within((a - b) / a.max(b), tolerance, 0.25);
            let hits = ours.plus(*theirs).hit_rate();
            near(ratio(ours.transactions, self.cycles), ratio(theirs.transactions, other.cycles))
                && near(ours.mean_latency(), theirs.mean_latency())
                && within(ours.hit_rate() - theirs.hit_rate(), hit_tolerance, hits * (1.0 - hits))
        })
    }
}

impl Simulation<'_> {
    /// Runs the workload until it has settled. The workload's transactions, and so the
    /// [`Results`](super::Results), are then those that follow. Call it once, before the run.
    ///
    /// It gives up after 64 transactions for each that is to be measured, or sooner in a long run.
    /// [`Results::settled`](super::Results::settled) then says so. `progress` is told now and then
    /// how many more transactions are done.
    pub fn warm_up(&mut self, mut progress: impl FnMut(u64)) -> Result<(), WorkloadError> {
        let groups = &self.workload.groups;
        let cached = groups.iter().map(|group| self.cached_lines(group)).max().unwrap_or(0);
        let shortest = self.shortest_stretch(cached);
        let measured = self.workload.transactions;
        let limit = (MOST_FOR_EACH * measured).min(measured.max(MOST_STRETCHES * shortest));
        if cached <= limit {
            self.fill_caches()?;
        }
        // Groups that compete for the cache drift by the miss, and not by the transaction.
        let competing = groups.iter().filter(|group| self.cached_lines(group) > 0).count() > 1;
        let turnover = if competing { cached } else { 0 };

        self.budget = u64::MAX;
        let mut previous: Option<Stretch> = None;
        while self.settled_as.is_none() && self.completed() < limit {
            let (start, mark) = (self.completed(), self.so_far());
            let is_whole = |run: &Self| {
                let length = run.completed() - start;
                length >= 4 * shortest
                    || length >= shortest && run.since(&mark).misses() >= turnover
            };
            while !is_whole(self) && self.completed() < limit {
                let step = STEP.min(limit - self.completed());
                self.advance(step)?;
                progress(step);
            }
            let stretch = self.since(&mark);
            let turned = if competing { ratio(stretch.misses(), turnover).min(1.0) } else { 1.0 };
            let is_alike = |it: Stretch| it.is_like(&stretch, SETTLED, SETTLED * turned);
            if is_whole(self) && previous.take().is_some_and(is_alike) {
                self.settled_as = Some(stretch);
            } else {
                previous = Some(stretch);
            }
        }
        self.start_measuring();
        Ok(())
    }

    /// Whether the warm-up settled, and the `measured` run stayed as that ended.
    pub(super) fn has_settled(&self, measured: &Stretch) -> bool {
        let is_alike = |last: &Stretch| last.is_like(measured, STILL_SETTLED, STILL_SETTLED);
        self.settled_as.as_ref().is_some_and(is_alike)
    }

    /// The whole run up to now.
    pub(super) fn so_far(&self) -> Stretch {
        Stretch { cycles: self.calendar.now(), groups: self.tally.totals.clone() }
    }

    pub(super) fn since(&self, mark: &Stretch) -> Stretch {
        let groups = self.tally.totals.iter().zip(&mark.groups).map(|(now, then)| now.since(*then));
        Stretch { cycles: self.calendar.now() - mark.cycles, groups: groups.collect() }
    }

    /// Enough transactions to replace the `cached` lines, to answer every request in flight many
    /// times over, and for dynamic throttling to come halfway down from a full queue.
    fn shortest_stretch(&self, cached: u64) -> u64 {
        let in_flight: u64 = self.agents.iter().map(|it| u64::from(it.group.outstanding)).sum();
        let loads_memory = |it: &Group| matches!(it.pattern, Pattern::Stream | Pattern::Random);
        let entries = match self.workload.groups.iter().any(loads_memory) {
            true => self.stations.iter().map(|it| u64::from(it.queue.depth)).sum(),
            false => 0,
        };
        cached.max(16 * in_flight).max(256 * entries).max(STEP)
    }

    /// How many of a group's lines the homes could keep, if it had them to itself.
    fn cached_lines(&self, group: &Group) -> u64 {
        if matches!(group.pattern, Pattern::Lock | Pattern::Shootdown) {
            return 0;
        }
        let homes = self.stations.iter().filter(|station| station.node.kind().is_home());
        let room = homes.map(|station| {
            let home = self.chip.build_home(station.node);
            match group.caching {
                Caching::None => 0,
                Caching::System => u64::from(home.cache.capacity),
                Caching::Private => u64::from(home.cache.capacity) + home.filter.sets.capacity(),
            }
        });
        room.sum::<u64>().min((group.range.end - group.range.start) / LINE)
    }

    /// Has each group touch as many lines as could stay cached, in no time. The smallest range goes
    /// last, so that it starts with too much of the cache and not too little.
    fn fill_caches(&mut self) -> Result<(), WorkloadError> {
        let mut groups: Vec<_> = (0..).zip(&self.workload.groups).collect();
        groups.sort_by_key(|(_, group)| Reverse(group.range.end - group.range.start));
        for (lpid, group) in groups {
            let agents = (0..self.agents.len()).filter(|&agent| self.agents[agent].lpid == lpid);
            let agents: Vec<_> = agents.collect();
            let lines = group.lines().take(self.cached_lines(group) as usize);
            for (line, &agent) in lines.zip(agents.iter().cycle()) {
                let (mut request, op) = self.agents[agent].next_request();
                // Random choice would leave a third of the lines untouched.
                if group.pattern != Pattern::Stream {
                    request.address = line * LINE;
                }
                let (id, address) = (request.requester, request.address);
                let route = self.chip.route(id, address);
                let route = route.map_err(|error| WorkloadError::Route { id, address, error })?;
                if let Destination::Memory { .. } = route.destination {
                    // As in the timed run, the chip itself reports an error response.
                    self.chip.perform(&route.destination, &request, op).ok();
                }
            }
        }
        Ok(())
    }
}
