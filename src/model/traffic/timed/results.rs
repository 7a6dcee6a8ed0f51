//! What a simulation measures.

use super::cbusy::Busy;
use super::counts::Counts;
use super::histogram::Histogram;
use super::queue::Queue;
use super::{Activity, Margins, Sample, Simulation, ratio};
use crate::model::traffic::Statistics;
use alloc::vec;
use alloc::vec::Vec;

/// The figures of a run, less its [warm-up](Simulation::warm_up). Times are in mesh cycles.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Results {
    /// Requests that were answered.
    pub transactions: u64,
    /// How long they took. Without a warm-up, that is until everything had drained.
    pub cycles: u64,
    /// Whether a warm-up ended the drift, and each group's [`Margins::means`] is within 20%.
    pub settled: bool,
    /// The cycle at which the warm-up ended.
    pub warm_up_cycles: u64,
    /// Transactions in a cycle.
    pub throughput: f64,
    /// From a request's issue to its answer, retries included.
    pub mean_latency: f64,
    /// The 99th percentile of the latency, to within 1%.
    pub p99_latency: u64,
    /// The queues of the homes and gateways.
    pub homes: QueueResults,
    /// The queues of the memory nodes.
    pub memory: QueueResults,
    /// Requests to memory that a home held back.
    pub throttled: u64,
    /// Responses to requesters, at CBusy levels 0 to 3.
    pub cbusy_levels: [u64; 4],
    /// Responses to requesters that had the third CBusy bit set.
    pub cbusy_multi_source: u64,
    /// Memory's responses to homes, at levels 0 to 3.
    pub memory_cbusy_levels: [u64; 4],
    /// Snoops from homes and DNs.
    pub snoops: u64,
    /// Requests whose line was in the system cache.
    pub cache_hits: u64,
    /// How often a lock was taken.
    pub locks_taken: u64,
    /// Exclusive stores that failed.
    pub exclusive_failures: u64,
    /// Atomics that waited for a buffer in an RN-I or RN-D.
    pub atomic_buffer_stalls: u64,
    /// Requests that waited for the write tracker of an RN-I or RN-D.
    pub write_tracker_stalls: u64,
    /// Requests that were answered with an error.
    pub errors: u64,
    /// By group of the workload.
    pub groups: Vec<GroupResults>,
    /// The warm-up and the run over time, in fewer than 256 even steps.
    pub samples: Vec<Sample>,
    /// What a plot shows of all groups together.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub curves: Curves,
    /// What a plot shows of each group.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub group_curves: Vec<Curves>,
}

/// Some requesters' part in a run, in detail.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curves {
    /// One for each of [`Results::samples`].
    pub activity: Vec<Activity>,
    /// The 1st to the 99th percentile of the latency.
    pub percentiles: Vec<u64>,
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
    /// The mean number of entries in use in one queue.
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
    /// Its requests whose line was in the system cache.
    pub cache_hits: u64,
    /// The snoops that its requests caused.
    pub snoops: u64,
    /// Its transactions in a cycle.
    pub throughput: f64,
    /// The fraction whose line was in the system cache.
    pub hit_rate: f64,
    /// Their mean latency.
    pub mean_latency: f64,
    /// The 99th percentile of their latency, to within 1%.
    pub p99_latency: u64,
    /// The margins of error of these figures. There are none unless a warm-up ended the drift.
    pub margins: Option<Margins>,
    /// Their responses, at CBusy levels 0 to 3.
    pub cbusy_levels: [u64; 4],
}

#[derive(Clone, Default)]
struct GroupTally {
    latency: Histogram,
    levels: [u64; 4],
}

/// The counts behind the results that no queue keeps.
#[derive(Default)]
pub(super) struct Tally {
    /// The transactions of all groups, the warm-up's included.
    pub completed: u64,
    /// Each group's counts, the warm-up's included. The fields below leave the warm-up out.
    pub totals: Vec<Counts>,
    /// The chip's statistics when the measurement began.
    before: Statistics,
    groups: Vec<GroupTally>,
    multi_source: u64,
    pub memory_levels: [u64; 4],
    pub throttled: u64,
    pub write_tracker_stalls: u64,
}

impl Tally {
    pub fn new(before: Statistics, groups: usize) -> Self {
        let totals = vec![Counts::default(); groups];
        Self { before, totals, groups: vec![GroupTally::default(); groups], ..Self::default() }
    }

    /// Each group's latencies since the last restart.
    pub fn latencies(&self) -> Vec<Histogram> {
        self.groups.iter().map(|group| group.latency.clone()).collect()
    }

    /// Clears every count but `completed` and `totals`.
    pub fn restart(&mut self, before: Statistics) {
        let fresh = Self::new(before, self.groups.len());
        *self = Self { completed: self.completed, totals: self.totals.clone(), ..fresh };
    }

    /// Adds the counts of `one` transaction. A DVM operation has no `busy` from a home.
    #[inline]
    pub fn record(&mut self, group: u8, one: Counts, busy: Option<Busy>) {
        let index = usize::from(group);
        self.completed += 1;
        self.totals[index] = self.totals[index].plus(one);
        self.groups[index].latency.record(one.waited);
        if let Some(busy) = busy {
            self.groups[index].levels[usize::from(busy.level)] += 1;
            self.multi_source += u64::from(busy.multi_source);
        }
    }
}

impl QueueResults {
    /// The figures of the last `cycles` before `now`.
    fn of<'q>(queues: impl Iterator<Item = &'q Queue> + Clone, now: u64, cycles: u64) -> Self {
        let sum = |figure: &dyn Fn(&Queue) -> u64| queues.clone().map(figure).sum();
        let (nodes, requests) = (sum(&|_| 1), sum(&|queue| queue.served));
        let area = sum(&|queue| queue.area(now) - queue.unmeasured_area);
        Self {
            nodes,
            depth: queues.clone().map(|queue| queue.depth).max().unwrap_or(0),
            requests,
            retries: sum(&|queue| queue.retries),
            mean_occupancy: ratio(area, cycles * nodes),
            mean_stay: ratio(sum(&|queue| queue.stayed), requests),
        }
    }
}

impl Simulation<'_> {
    pub(super) fn results(&self) -> Results {
        let (tally, now, measured) =
            (&self.tally, self.calendar.now(), self.since(&self.unmeasured));
        let (before, after, cycles) = (tally.before, self.chip.statistics(), measured.cycles);
        let homes = QueueResults::of(self.stations.iter().map(|it| &it.queue), now, cycles);
        let memory = QueueResults::of(self.memories.iter().map(|it| &it.queue), now, cycles);
        let groups =
            measured.groups.iter().zip(&tally.groups).enumerate().map(|(n, (counts, group))| {
                GroupResults {
                    transactions: counts.transactions,
                    cache_hits: counts.cache_hits,
                    snoops: counts.snoops,
                    throughput: ratio(counts.transactions, cycles),
                    hit_rate: counts.hit_rate(),
                    mean_latency: counts.mean_latency(),
                    p99_latency: group.latency.percentile(99.0),
                    margins: self.margins(n),
                    cbusy_levels: group.levels,
                }
            });
        let curves = |latency: &Histogram, pick: &dyn Fn(&[Counts]) -> Counts| Curves {
            activity: self.trace.activity(pick),
            percentiles: (1..100).map(|percent| latency.percentile(percent.into())).collect(),
        };
        let group_curves =
            tally.groups.iter().enumerate().map(|(n, group)| curves(&group.latency, &|all| all[n]));
        let all: Counts = measured.groups.iter().copied().sum();
        let latency =
            tally.groups.iter().fold(Histogram::default(), |all, it| all.merged(&it.latency));
        Results {
            transactions: all.transactions,
            cycles,
            settled: self.all_margins(Margins::are_settled),
            warm_up_cycles: self.unmeasured.cycles,
            throughput: ratio(all.transactions, cycles),
            mean_latency: all.mean_latency(),
            p99_latency: latency.percentile(99.0),
            homes,
            memory,
            throttled: tally.throttled,
            cbusy_levels: [0, 1, 2, 3].map(|n| tally.groups.iter().map(|it| it.levels[n]).sum()),
            cbusy_multi_source: tally.multi_source,
            memory_cbusy_levels: tally.memory_levels,
            snoops: all.snoops,
            cache_hits: all.cache_hits,
            locks_taken: all.locks_taken,
            exclusive_failures: after.exclusive_failures - before.exclusive_failures,
            atomic_buffer_stalls: after.atomic_buffer_stalls - before.atomic_buffer_stalls,
            write_tracker_stalls: tally.write_tracker_stalls,
            errors: after.errors - before.errors,
            groups: groups.collect(),
            samples: self.trace.samples(homes.nodes, memory.nodes),
            curves: curves(&latency, &|groups| groups.iter().copied().sum()),
            group_curves: group_curves.collect(),
        }
    }
}
