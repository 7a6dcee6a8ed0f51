//! What a simulation measures.

use super::cbusy::Busy;
use super::histogram::Histogram;
use super::queue::Queue;
use super::{Sample, Simulation, ratio};
use crate::model::traffic::{Response, Statistics};
use alloc::vec;
use alloc::vec::Vec;

/// The figures of a whole run. Times are in mesh cycles.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Results {
    /// Requests that were answered.
    pub transactions: u64,
    /// From the first request until everything had drained.
    pub cycles: u64,
    /// Transactions in a cycle.
    pub throughput: f64,
    /// From a request's issue to its answer, retries included.
    pub mean_latency: f64,
    /// The 99th percentile of that, to within 1%.
    pub p99_latency: u64,
    /// The queues of the homes and gateways.
    pub homes: QueueResults,
    /// The queues of the memory nodes.
    pub memory: QueueResults,
    /// Requests to memory that a home held back.
    pub throttled: u64,
    /// Responses to requesters, at CBusy levels 0 to 3.
    pub cbusy_levels: [u64; 4],
    /// Those with the third CBusy bit set.
    pub cbusy_multi_source: u64,
    /// Memory's responses to homes, at levels 0 to 3.
    pub memory_cbusy_levels: [u64; 4],
    /// Snoops from homes and DNs.
    pub snoops: u64,
    /// Requests whose line was in the system cache.
    pub cache_hits: u64,
    /// Exclusive stores that failed.
    pub exclusive_failures: u64,
    /// Atomics that waited for a buffer in an RN-I or RN-D.
    pub atomic_buffer_stalls: u64,
    /// Requests that waited for its write tracker.
    pub write_tracker_stalls: u64,
    /// Requests that were answered with an error.
    pub errors: u64,
    /// By group of the workload.
    pub groups: Vec<GroupResults>,
    /// The run over time, in fewer than 256 even steps.
    pub samples: Vec<Sample>,
}

/// The queues of one kind of node, as far as the workload uses them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct QueueResults {
    /// How many there are.
    pub nodes: u64,
    /// Entries in the deepest.
    pub depth: u16,
    /// Requests that they served.
    pub requests: u64,
    /// Requests that found one full, and had to come again.
    pub retries: u64,
    /// Entries in use in one of them.
    pub mean_occupancy: f64,
    /// How long a request kept its entry.
    pub mean_stay: f64,
}

/// One group's part in a run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct GroupResults {
    /// Its requests.
    pub transactions: u64,
    /// Those whose line was in the system cache.
    pub cache_hits: u64,
    /// Their mean latency.
    pub mean_latency: f64,
    /// Their responses, at CBusy levels 0 to 3.
    pub cbusy_levels: [u64; 4],
}

#[derive(Clone, Default)]
struct GroupTally {
    transactions: u64,
    cache_hits: u64,
    cycles: u64,
    levels: [u64; 4],
}

/// The counts behind the results that no queue keeps.
#[derive(Default)]
pub(super) struct Tally {
    before: Statistics,
    groups: Vec<GroupTally>,
    multi_source: u64,
    pub latency: Histogram,
    pub memory_levels: [u64; 4],
    pub throttled: u64,
    pub write_tracker_stalls: u64,
    pub dvm_snoops: u64,
}

impl Tally {
    pub fn new(before: Statistics, groups: usize) -> Self {
        Self { before, groups: vec![GroupTally::default(); groups], ..Self::default() }
    }

    /// A DVM operation has no `answer` from a home.
    #[inline]
    pub fn record(&mut self, group: u8, latency: u64, answer: Option<(&Response, Busy)>) {
        self.latency.record(latency);
        let group = &mut self.groups[usize::from(group)];
        group.transactions += 1;
        group.cycles += latency;
        if let Some((response, busy)) = answer {
            group.cache_hits += u64::from(response.cache_hit);
            group.levels[usize::from(busy.level)] += 1;
            self.multi_source += u64::from(busy.multi_source);
        }
    }
}

impl QueueResults {
    fn of<'q>(queues: impl Iterator<Item = &'q Queue> + Clone, cycles: u64) -> Self {
        let sum = |figure: &dyn Fn(&Queue) -> u64| queues.clone().map(figure).sum();
        let (nodes, requests) = (sum(&|_| 1), sum(&|queue| queue.served));
        Self {
            nodes,
            depth: queues.clone().map(|queue| queue.depth).max().unwrap_or(0),
            requests,
            retries: sum(&|queue| queue.retries),
            mean_occupancy: ratio(sum(&|queue| queue.area(cycles)), cycles * nodes),
            mean_stay: ratio(sum(&|queue| queue.stayed), requests),
        }
    }
}

impl Simulation<'_> {
    pub(super) fn results(&self) -> Results {
        let (tally, cycles) = (&self.tally, self.calendar.now());
        let (before, after) = (tally.before, self.chip.statistics());
        let homes = QueueResults::of(self.stations.iter().map(|it| &it.queue), cycles);
        let memory = QueueResults::of(self.memories.iter().map(|it| &it.queue), cycles);
        let groups = tally.groups.iter().map(|group| GroupResults {
            transactions: group.transactions,
            cache_hits: group.cache_hits,
            mean_latency: ratio(group.cycles, group.transactions),
            cbusy_levels: group.levels,
        });
        Results {
            transactions: self.completed(),
            cycles,
            throughput: ratio(self.completed(), cycles),
            mean_latency: tally.latency.mean(),
            p99_latency: tally.latency.percentile(99),
            homes,
            memory,
            throttled: tally.throttled,
            cbusy_levels: [0, 1, 2, 3].map(|n| tally.groups.iter().map(|it| it.levels[n]).sum()),
            cbusy_multi_source: tally.multi_source,
            memory_cbusy_levels: tally.memory_levels,
            snoops: after.snoops - before.snoops + tally.dvm_snoops,
            cache_hits: tally.groups.iter().map(|group| group.cache_hits).sum(),
            exclusive_failures: after.exclusive_failures - before.exclusive_failures,
            atomic_buffer_stalls: after.atomic_buffer_stalls - before.atomic_buffer_stalls,
            write_tracker_stalls: tally.write_tracker_stalls,
            errors: after.errors - before.errors,
            groups: groups.collect(),
            samples: self.trace.samples(homes.nodes, memory.nodes),
        }
    }
}
