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
    pub snoops: u64,
    pub locks_taken: u64,
}

impl Counts {
    /// The counts of one transaction that took this many cycles.
    pub fn one(waited: u64, snoops: u64) -> Self {
        Self { transactions: 1, waited, snoops, ..Self::default() }
    }

    pub fn since(self, earlier: Self) -> Self {
        Self {
            transactions: self.transactions - earlier.transactions,
            cache_hits: self.cache_hits - earlier.cache_hits,
            waited: self.waited - earlier.waited,
            snoops: self.snoops - earlier.snoops,
            locks_taken: self.locks_taken - earlier.locks_taken,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            transactions: self.transactions + other.transactions,
            cache_hits: self.cache_hits + other.cache_hits,
            waited: self.waited + other.waited,
            snoops: self.snoops + other.snoops,
            locks_taken: self.locks_taken + other.locks_taken,
        }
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

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::plus)
    }
}
