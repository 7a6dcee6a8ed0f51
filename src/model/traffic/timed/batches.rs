//! Judges a part of a run by cutting it into batches, and comparing the batches with each other.
//!
//! Requests are not independent. When several memory nodes are saturated, the requesters' backlog
//! can lie at any of them, and it moves from one to another only by chance. A group's figures then
//! swing for hundreds of thousands of transactions. So the number of requests says nothing of a
//! figure's precision, and even long batches resemble their neighbours.

use super::counts::Counts;
use super::histogram::Histogram;
use alloc::vec::Vec;

/// How many batches a part of a run is cut into.
pub(super) const BATCHES: usize = 16;

/// Student's t for 95% confidence and 8 independent values. The batches are taken to be worth no
/// more than that, because their correlation is only estimated.
const T_95: f64 = 2.365;

/// What one group did in one batch.
pub(super) struct Batch {
    pub cycles: u64,
    pub counts: Counts,
    pub latencies: Histogram,
}

/// How far a group's figures may be from those of an endless run, as fractions of the figures and
/// with about 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Margins {
    /// The widest of the margins of its throughput, its mean latency and its hit rate.
    pub means: f64,
    /// The margin of its 99th percentile.
    pub tail: f64,
}

impl Margins {
    /// The margins of the figures over all `batches`. A group that was never answered has none.
    pub(super) fn of(batches: &[Batch]) -> Option<Self> {
        let means = Ratio::means(batches).map(|it| it.margin() / it.scale());
        let was_answered = batches.iter().any(|batch| batch.counts.transactions > 0);
        was_answered.then(|| Self {
            means: means.into_iter().fold(0.0, f64::max),
            tail: margin_of_99th_percentile(batches),
        })
    }

    /// Whether they are so narrow that a longer run is not worth its time.
    pub(super) fn are_narrow(self) -> bool {
        self.means <= 0.05 && self.tail <= 0.1
    }

    /// Whether a run with these margins counts as settled. The percentile has no say, because one
    /// that lies between the hits and the misses jumps about however long the run is.
    pub(super) fn are_settled(self) -> bool {
        self.means <= 0.2
    }

    /// The margins of a run that is shorter by this `factor`.
    pub(super) fn of_shorter_run(self, factor: f64) -> Self {
        let wider = square_root(factor);
        Self { means: wider * self.means, tail: wider * self.tail }
    }
}

/// Whether the throughput, the mean latency or the hit rate rises or falls over the `batches`.
pub(super) fn drift(batches: &[Batch]) -> bool {
    Ratio::means(batches).iter().any(Ratio::drifts)
}

/// A percentile is no mean, but the share of the requests that exceed it is one. If that share is
/// known to within 0.3%, the true 99th percentile lies between the measured 98.7th and 99.3rd.
fn margin_of_99th_percentile(batches: &[Batch]) -> f64 {
    let all = batches.iter().fold(Histogram::default(), |all, it| all.merged(&it.latencies));
    let measured = all.percentile(99.0);
    // Many requests may take exactly the measured time, so each side has a share of its own.
    let [below, above] = [u64::ge, u64::gt].map(|is_slow| {
        let slow = |it: &Batch| it.latencies.count(|latency| is_slow(&latency, &measured));
        100.0 * Ratio::new(batches, 0.0, |it| (slow(it), it.counts.transactions)).margin()
    });
    let (low, high) = (all.percentile(99.0 - below), all.percentile(99.0 + above));
    super::ratio((measured - low).max(high - measured), measured)
}

/// A figure that is one count divided by another, such as hits by transactions.
struct Ratio {
    /// The numerator and the denominator in each batch.
    terms: Vec<(u64, u64)>,
    /// A smaller figure is judged as if it were this large. Nobody needs a hit rate of 0.1% to a tenth.
    least_scale: f64,
}

impl Ratio {
    fn new(batches: &[Batch], least_scale: f64, terms: impl Fn(&Batch) -> (u64, u64)) -> Self {
        Self { terms: batches.iter().map(terms).collect(), least_scale }
    }

    /// The throughput, the mean latency and the hit rate.
    fn means(batches: &[Batch]) -> [Self; 3] {
        [
            Self::new(batches, f64::MIN_POSITIVE, |it| (it.counts.transactions, it.cycles)),
            Self::new(batches, 1.0, |it| (it.counts.waited, it.counts.transactions)),
            Self::new(batches, 0.05, |it| (it.counts.cache_hits, it.counts.transactions)),
        ]
    }

    /// What a difference in the figure is measured against.
    fn scale(&self) -> f64 {
        estimate(&self.terms).0.max(self.least_scale)
    }

    /// Half the width of the figure's 95% confidence interval.
    fn margin(&self) -> f64 {
        let (_, errors) = estimate(&self.terms);
        let correlation = correlation_of_neighbours(&errors);
        T_95 * square_root(variance(&errors) * (1.0 + correlation) / (1.0 - correlation))
    }

    /// Whether its halves differ by more than 2%, beyond three standard errors of that difference.
    fn drifts(&self) -> bool {
        let halves = self.terms.split_at(self.terms.len() / 2);
        let ((first, first_errors), (second, second_errors)) =
            (estimate(halves.0), estimate(halves.1));
        let noise = square_root(variance(&first_errors) + variance(&second_errors));
        (first - second).abs() > 0.02 * self.scale() + 3.0 * noise
    }
}

/// The ratio over all batches, and how far each batch is from it. A batch's error is weighted by
/// its denominator, so the errors add up to zero.
fn estimate(terms: &[(u64, u64)]) -> (f64, Vec<f64>) {
    let (parts, wholes) = terms.iter().fold((0, 0), |sums, it| (sums.0 + it.0, sums.1 + it.1));
    let (value, mean_whole) =
        (super::ratio(parts, wholes), wholes.max(1) as f64 / terms.len() as f64);
    let error = |&(part, whole): &(u64, u64)| (part as f64 - value * whole as f64) / mean_whole;
    (value, terms.iter().map(error).collect())
}

/// The square of the standard error of the batches' mean, if they are independent.
fn variance(errors: &[f64]) -> f64 {
    let count = errors.len() as f64;
    sum_of_squares(errors.iter().copied()) / (count - 1.0) / count
}

/// From 0 if the errors of neighbouring batches are independent, to nearly 1 if they are alike.
/// It is von Neumann's estimate, which compares the steps between them with their spread.
fn correlation_of_neighbours(errors: &[f64]) -> f64 {
    let steps = sum_of_squares(errors.windows(2).map(|pair| pair[1] - pair[0]));
    let spread = sum_of_squares(errors.iter().copied());
    if steps < 2.0 * spread { 1.0 - steps / (2.0 * spread) } else { 0.0 }.min(0.95)
}

fn sum_of_squares(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|value| value * value).sum()
}

/// `core` has no root of a float. This one has nine decimals.
fn square_root(value: f64) -> f64 {
    ((value * 1e18) as u128).isqrt() as f64 / 1e9
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    fn series(values: impl IntoIterator<Item = u64>) -> Ratio {
        Ratio { terms: values.into_iter().map(|value| (value, 1)).collect(), least_scale: 1.0 }
    }

    /// One cycle in which requests took these times.
    fn batch(latencies: impl Iterator<Item = u64>) -> Batch {
        let mut batch = Batch { cycles: 1, counts: Counts::default(), latencies: <_>::default() };
        for latency in latencies {
            batch.counts = batch.counts.plus(Counts::one(latency, 0));
            batch.latencies.record(latency);
        }
        batch
    }

    #[test]
    fn a_trend_is_drift_and_a_swing_is_not() {
        assert!(series([100, 102, 104, 106, 108, 110, 112, 114]).drifts());
        assert!(!series([100, 130, 80, 102, 140, 90, 120, 94]).drifts());
        assert!(!series([100, 100, 100, 100, 101, 101, 101, 101]).drifts());
    }

    /// Each batch keeps a fraction of the error of the one before. The true mean is 10,000.
    #[test]
    fn the_margin_holds_the_true_mean_even_if_neighbouring_batches_are_alike() {
        let mut rng = Rng::with_seed(1);
        for kept in [0.0, 0.5] {
            let mut error = 0.0;
            let mut next = || {
                error = kept * error + f64::from(rng.i32(-1000..=1000));
                (10_000.0 + error) as u64
            };
            let runs = (0..1000).map(|_| series((0..BATCHES).map(|_| next())));
            let held = runs.filter(|it| (it.scale() - 10_000.0).abs() <= it.margin()).count();
            assert!((920..=990).contains(&held), "{held} of 1000, with {kept} kept");
        }
    }

    #[test]
    fn a_percentile_between_hits_and_misses_has_a_margin_that_reaches_the_other() {
        let margin = |misses: [u64; 2]| {
            let of = |misses| batch((0..1000).map(|n| if n < misses { 200 } else { 20 }));
            Margins::of(&Vec::from_iter(misses.repeat(BATCHES / 2).into_iter().map(of))).unwrap()
        };
        // The misses are 0.2%, 0.9%, 1.1% and 5% of all.
        let margins = [[0, 4], [5, 13], [7, 15], [46, 54]].map(|misses| margin(misses).tail);
        assert_eq!(margins, [0.0, 9.0, 0.9, 0.0]);
    }
}
