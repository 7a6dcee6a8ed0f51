//! Judges a part of a run by cutting it into batches, and comparing the batches with each other.
//!
//! Requests are not independent. Where several memory nodes are saturated, the backlog wanders
//! from one to another, and a group's figures swing for hundreds of thousands of transactions. So
//! the number of requests says nothing of a mean's precision, but the spread of long batches does.

use super::counts::Stretch;
use super::ratio;
use super::trace::Trace;
use alloc::vec::Vec;

/// How far a group's figures may be from those of an endless run, as fractions and with 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Margins {
    /// The widest of the margins of its throughput, its mean latency and its hit rate.
    pub means: f64,
    /// An estimate of the margin of its 99th percentile.
    pub tail: f64,
}

impl Margins {
    /// Whether they are as narrow as a settled run's: 10% for the means, and 20% for the tail,
    /// which takes about four times as long to measure as well.
    pub fn are_narrow(self) -> bool {
        self.means <= 0.1 && self.tail <= 0.2
    }

    /// The margins of a run that is shorter by this `factor`.
    pub(super) fn of_shorter_run(self, factor: f64) -> Self {
        let wider = square_root(factor);
        Self { means: wider * self.means, tail: wider * self.tail }
    }
}

/// One figure, in each batch.
struct Series {
    values: Vec<f64>,
    /// A smaller mean is judged as if it were this large. Nobody needs a hit rate of 0.1% to a tenth.
    least_scale: f64,
}

impl Series {
    fn new(batches: &[Stretch], least_scale: f64, figure: impl Fn(&Stretch) -> f64) -> Self {
        Self { values: batches.iter().map(figure).collect(), least_scale }
    }

    /// The throughput, the mean latency and the hit rate of `group`.
    fn means(batches: &[Stretch], group: usize) -> [Self; 3] {
        [
            Self::new(batches, f64::MIN_POSITIVE, |it| {
                ratio(it.groups[group].transactions, it.cycles)
            }),
            Self::new(batches, 1.0, |it| it.groups[group].mean_latency()),
            Self::new(batches, 0.05, |it| it.groups[group].hit_rate()),
        ]
    }

    fn scale(&self) -> f64 {
        mean(&self.values).max(self.least_scale)
    }

    /// Whether its halves differ by more than 2%, beyond three standard errors of that difference.
    fn drifts(&self) -> bool {
        let (first, second) = self.values.split_at(self.values.len() / 2);
        let noise = square_root(variance_of_mean(first) + variance_of_mean(second));
        (mean(first) - mean(second)).abs() > 0.02 * self.scale() + 3.0 * noise
    }
}

impl Trace {
    /// Whether a throttle, or a figure of one of the `groups`, is on the move since cycle `start`.
    pub fn drifts_since(&self, start: u64, groups: usize) -> bool {
        let Some(batches) = self.batches(start, 16) else { return true };
        // A throttle's limit can creep for a long time, and change nothing until it starts to bite.
        self.has_throttled_further(start)
            || (0..groups).flat_map(|group| Series::means(&batches, group)).any(|it| it.drifts())
    }

    /// The margins of error of `group`'s figures since cycle `start`.
    pub fn margins_since(&self, start: u64, group: usize) -> Option<Margins> {
        /// Few batches are long ones, which depend least on each other.
        const BATCHES: usize = 12;
        /// Student's t for that many batches and 95% confidence.
        const T_95: f64 = 2.201;
        let batches = self.batches(start, BATCHES)?;
        let margin = |it: Series| T_95 * square_root(variance_of_mean(&it.values)) / it.scale();
        Some(Margins {
            means: Series::means(&batches, group).map(margin).into_iter().fold(0.0, f64::max),
            tail: margin(Series::new(&batches, 1.0, |it| it.groups[group].tail_latency())),
        })
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The square of the standard error.
fn variance_of_mean(values: &[f64]) -> f64 {
    let (mean, count) = (mean(values), values.len() as f64);
    values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0) / count
}

/// `core` has no root of a float. This one has nine decimals.
fn square_root(value: f64) -> f64 {
    ((value * 1e18) as u128).isqrt() as f64 / 1e9
}

#[test]
fn a_trend_is_drift_and_a_swing_is_not() {
    let drifts = |values: [f64; 8]| Series { values: values.into(), least_scale: 1.0 }.drifts();
    assert!(drifts([100.0, 102.0, 104.0, 106.0, 108.0, 110.0, 112.0, 114.0]));
    assert!(!drifts([100.0, 130.0, 80.0, 102.0, 140.0, 90.0, 120.0, 94.0]));
    assert!(!drifts([100.0, 100.0, 100.0, 100.0, 101.0, 101.0, 101.0, 101.0]));
    // The sample variance is 4, and there are three values.
    assert_eq!(square_root(3.0 * variance_of_mean(&[1.0, 3.0, 5.0])), 2.0);
}
