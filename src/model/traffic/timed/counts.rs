//! Running totals of answered requests. The difference of two totals describes a part of the run.

use super::ratio;
use alloc::vec::Vec;
use core::iter::Sum;

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub transactions: u64,
    pub cache_hits: u64,
    /// The latencies, added up.
    pub waited: u64,
    /// The squares of the latencies, added up.
    pub waited_squared: u128,
    pub snoops: u64,
    pub locks_taken: u64,
}

impl Counts {
    /// The counts of one transaction that took this many cycles.
    pub fn one(waited: u64, snoops: u64) -> Self {
        let waited_squared = u128::from(waited) * u128::from(waited);
        Self { transactions: 1, waited, waited_squared, snoops, ..Self::default() }
    }

    pub fn since(self, earlier: Self) -> Self {
        Self {
            transactions: self.transactions - earlier.transactions,
            cache_hits: self.cache_hits - earlier.cache_hits,
            waited: self.waited - earlier.waited,
            waited_squared: self.waited_squared - earlier.waited_squared,
            snoops: self.snoops - earlier.snoops,
            locks_taken: self.locks_taken - earlier.locks_taken,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            transactions: self.transactions + other.transactions,
            cache_hits: self.cache_hits + other.cache_hits,
            waited: self.waited + other.waited,
            waited_squared: self.waited_squared + other.waited_squared,
            snoops: self.snoops + other.snoops,
            locks_taken: self.locks_taken + other.locks_taken,
        }
    }

    /// The mean latency, with each request weighted by its own latency. It rises and falls with
    /// the 99th percentile, and unlike a percentile it can be had from running totals.
    pub fn tail_latency(&self) -> f64 {
        self.waited_squared as f64 / self.waited.max(1) as f64
    }

    pub fn mean_latency(&self) -> f64 {
        ratio(self.waited, self.transactions)
    }

    pub fn hit_rate(&self) -> f64 {
        ratio(self.cache_hits, self.transactions)
    }
}

/// What each group did in a part of the run.
pub(super) struct Stretch {
    pub cycles: u64,
    pub groups: Vec<Counts>,
}

impl Stretch {
    /// The `cycles` in which the groups' totals went from `start` to `end`.
    pub fn between(start: &[Counts], end: &[Counts], cycles: u64) -> Self {
        Self {
            cycles,
            groups: end.iter().zip(start).map(|(end, start)| end.since(*start)).collect(),
        }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::plus)
    }
}
