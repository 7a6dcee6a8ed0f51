//! Latencies, in room that grows only with the logarithm of the longest.

use alloc::vec::Vec;

/// Values are kept to this many bits after their first, which is within 1%.
const PRECISION: u32 = 7;

#[derive(Clone, Default)]
pub(super) struct Histogram {
    buckets: Vec<u64>,
    count: u64,
}

impl Histogram {
    pub fn record(&mut self, value: u64) {
        let shift = (value | 1).ilog2().saturating_sub(PRECISION);
        let bucket = ((u64::from(shift) << PRECISION) + (value >> shift)) as usize;
        if self.buckets.len() <= bucket {
            self.buckets.resize(bucket + 1, 0);
        }
        self.buckets[bucket] += 1;
        self.count += 1;
    }

    pub fn merged(mut self, other: &Self) -> Self {
        self.buckets.resize(self.buckets.len().max(other.buckets.len()), 0);
        self.buckets.iter_mut().zip(&other.buckets).for_each(|(ours, theirs)| *ours += theirs);
        self.count += other.count;
        self
    }

    /// The lowest value that `percent` of them do not pass.
    pub fn percentile(&self, percent: u64) -> u64 {
        let mut seen = 0;
        let bucket = self.buckets.iter().position(|count| {
            seen += count;
            seen * 100 >= self.count * percent
        });
        let bucket = bucket.unwrap_or(0) as u64;
        let shift = (bucket >> PRECISION).saturating_sub(1);
        (bucket - (shift << PRECISION)) << shift
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_exact_when_small_and_close_when_large() {
        let of = |last| {
            let mut histogram = Histogram::default();
            (1..=last).for_each(|value| histogram.record(value));
            Histogram::default().merged(&histogram).percentile(99)
        };
        assert_eq!(of(200), 198);
        assert_eq!(of(100_000), 98_816);
    }
}
