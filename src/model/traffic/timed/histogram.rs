//! Latencies, in room that grows only with the logarithm of the longest.

use alloc::vec::Vec;

/// Values are kept to this many bits after their first, which is within 1%.
const PRECISION: u32 = 7;

#[derive(Clone, Default)]
pub(super) struct Histogram {
    buckets: Vec<u64>,
}

impl Histogram {
    pub fn record(&mut self, value: u64) {
        let shift = (value | 1).ilog2().saturating_sub(PRECISION);
        let bucket = ((u64::from(shift) << PRECISION) + (value >> shift)) as usize;
        if self.buckets.len() <= bucket {
            self.buckets.resize(bucket + 1, 0);
        }
        self.buckets[bucket] += 1;
    }

    pub fn merged(mut self, other: &Self) -> Self {
        self.buckets.resize(self.buckets.len().max(other.buckets.len()), 0);
        self.buckets.iter_mut().zip(&other.buckets).for_each(|(ours, theirs)| *ours += theirs);
        self
    }

    /// The values that were recorded after `earlier`, which is an older copy of this histogram.
    pub fn since(mut self, earlier: &Self) -> Self {
        self.buckets.iter_mut().zip(&earlier.buckets).for_each(|(now, then)| *now -= then);
        self
    }

    /// How many of the values are `wanted`.
    pub fn count(&self, wanted: impl Fn(u64) -> bool) -> u64 {
        self.values().filter(|&(value, _)| wanted(value)).map(|(_, count)| count).sum()
    }

    /// The lowest value that `percent` of them do not pass. Above 100 it is the highest.
    pub fn percentile(&self, percent: f64) -> u64 {
        let (wanted, mut seen) = (self.count(|_| true) as f64 * percent.min(100.0), 0);
        let found = self.values().find(|(_, count)| {
            seen += count;
            seen as f64 * 100.0 >= wanted
        });
        found.map_or(0, |(value, _)| value)
    }

    /// Each bucket's lowest value, and how many values it holds.
    fn values(&self) -> impl Iterator<Item = (u64, u64)> {
        (0..).zip(&self.buckets).map(|(bucket, &count): (u64, _)| {
            let shift = (bucket >> PRECISION).saturating_sub(1);
            ((bucket - (shift << PRECISION)) << shift, count)
        })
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
            Histogram::default().merged(&histogram).percentile(99.0)
        };
        assert_eq!(of(200), 198);
        assert_eq!(of(100_000), 98_816);
    }
}
