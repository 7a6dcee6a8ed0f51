//! A run over time, in a bounded number of samples however long it is.

use super::batches::{BATCHES, Batch};
use super::counts::Counts;
use super::histogram::Histogram;
use super::memory_node::MemoryNode;
use super::ratio;
use super::results::Tally;
use super::station::Station;
use super::throttle::Throttle;
use alloc::vec::Vec;

/// The stretch of a run since the sample before. Each figure is a mean over the nodes in use.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Sample {
    /// The cycle at which the stretch ends.
    pub cycle: u64,
    /// Entries in use in a home's queue.
    pub home_occupancy: f64,
    /// Entries in use in a memory node's queue.
    pub memory_occupancy: f64,
    /// The reads that a home may have outstanding at memory, at the end of the stretch.
    pub read_limit: f64,
    /// The writes that a home may have outstanding at memory, at the end of the stretch.
    pub write_limit: f64,
}

/// What some requesters did during one [`Sample`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Activity {
    /// Transactions in a cycle.
    pub throughput: f64,
    /// The fraction whose line was in the system cache.
    pub hit_rate: f64,
}

/// The running totals at one moment.
#[derive(Default)]
struct Mark {
    groups: Vec<Counts>,
    /// By group, and only since the measurement last began.
    latencies: Vec<Histogram>,
    /// The entries in use in the homes' queues and in memory's, summed over nodes and cycles.
    home_area: u64,
    memory_area: u64,
    /// The throttle limits of reads and of writes at this moment, summed over the homes.
    limits: [u64; 2],
}

pub(super) struct Trace {
    /// The cycles between two marks.
    interval: u64,
    /// The cycle of the next mark.
    due: u64,
    marks: Vec<Mark>,
}

impl Default for Trace {
    fn default() -> Self {
        Self { interval: 16, due: 16, marks: Vec::new() }
    }
}

impl Trace {
    const MOST: usize = 256;

    pub const fn is_due(&self, now: u64) -> bool {
        self.due <= now
    }

    /// Takes the mark that is due, before any event of its cycle or later. When the marks get too
    /// many, it keeps every other one.
    #[cold]
    pub fn mark(&mut self, stations: &[Station], memories: &[MemoryNode], tally: &Tally) {
        let limit = |kind: usize| {
            let lower =
                |[first, second]: &[[Throttle; 2]; 2]| first[kind].limit.min(second[kind].limit);
            stations.iter().map(|station| u64::from(lower(&station.throttles))).sum()
        };
        self.marks.push(Mark {
            groups: tally.totals.clone(),
            latencies: tally.latencies(),
            home_area: stations.iter().map(|station| station.queue.area(self.due)).sum(),
            memory_area: memories.iter().map(|memory| memory.queue.area(self.due)).sum(),
            limits: [0, 1].map(limit),
        });
        if self.marks.len() == Self::MOST {
            self.marks = self.marks.drain(..).skip(1).step_by(2).collect();
            self.interval *= 2;
        }
        self.due += self.interval;
    }

    /// The marks up to cycle `start`, and the later ones. Mark number n is at cycle (n + 1) * interval.
    fn split_at(&self, start: u64) -> (&[Mark], &[Mark]) {
        self.marks.split_at(self.marks.len().min((start / self.interval) as usize))
    }

    /// Cuts what `group` did into batches, since the measurement began at cycle `start`. There are
    /// none if that was too few marks ago.
    pub fn batches(&self, start: u64, group: usize) -> Option<Vec<Batch>> {
        let (_, marks) = self.split_at(start);
        let intervals = marks.len().checked_sub(1).filter(|&it| it >= BATCHES)?;
        let batches = (0..BATCHES).map(|batch| {
            let [first, last] = [batch, batch + 1].map(|border| border * intervals / BATCHES);
            let (from, to) = (&marks[first], &marks[last]);
            Batch {
                cycles: (last - first) as u64 * self.interval,
                counts: to.groups[group].since(from.groups[group]),
                latencies: to.latencies[group].clone().since(&from.latencies[group]),
            }
        });
        Some(batches.collect())
    }

    /// Whether the throttle limit of reads or of writes is now lower than it ever was before `start`.
    pub fn has_throttled_further(&self, start: u64) -> bool {
        let (earlier, Some(last)) = (self.split_at(start).0, self.marks.last()) else {
            return false;
        };
        (0..2).any(|kind| earlier.iter().all(|mark| last.limits[kind] < mark.limits[kind]))
    }

    /// For each sample, the activity of what `pick` takes from the groups' counts.
    pub fn activity(&self, pick: impl Fn(&[Counts]) -> Counts) -> Vec<Activity> {
        let mut earlier = Counts::default();
        let stretches = self.marks.iter().map(|mark| {
            let now = pick(&mark.groups);
            let counts = now.since(core::mem::replace(&mut earlier, now));
            Activity {
                throughput: ratio(counts.transactions, self.interval),
                hit_rate: counts.hit_rate(),
            }
        });
        stretches.collect()
    }

    pub fn samples(&self, homes: u64, memories: u64) -> Vec<Sample> {
        let start = Mark::default();
        let earlier = core::iter::once(&start).chain(&self.marks);
        let stretches = (1..).zip(earlier.zip(&self.marks));
        stretches
            .map(|(number, (from, to))| Sample {
                cycle: number * self.interval,
                home_occupancy: ratio(to.home_area - from.home_area, self.interval * homes),
                memory_occupancy: ratio(
                    to.memory_area - from.memory_area,
                    self.interval * memories,
                ),
                read_limit: ratio(to.limits[0], homes),
                write_limit: ratio(to.limits[1], homes),
            })
            .collect()
    }
}
