//! Running totals of answered requests. Two of them, taken apart in time, describe a stretch.

use super::ratio;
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
    pub fn since(self, earlier: Self) -> Self {
        self.combine(earlier, |now, then| now - then)
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, |one, other| one + other)
    }

    fn combine(self, other: Self, with: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            transactions: with(self.transactions, other.transactions),
            cache_hits: with(self.cache_hits, other.cache_hits),
            waited: with(self.waited, other.waited),
            snoops: with(self.snoops, other.snoops),
            locks_taken: with(self.locks_taken, other.locks_taken),
        }
    }

    pub fn mean_latency(&self) -> f64 {
        ratio(self.waited, self.transactions)
    }

    pub fn hit_rate(&self) -> f64 {
        ratio(self.cache_hits, self.transactions)
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::plus)
    }
}
