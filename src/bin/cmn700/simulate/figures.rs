//! The figures that the table and the plot give of a run.

use cmn700::model::traffic::{GroupResults, QueueResults, Results};

use super::Run;

/// One figure of a group, or of the whole mesh.
pub struct Figure<T> {
    pub label: &'static str,
    /// It gives NaN where the figure is not known.
    value: fn(&T) -> f64,
    decimals: usize,
    /// The plot has bars for it.
    pub is_plotted: bool,
}

impl<T> Figure<T> {
    const fn plotted(label: &'static str, value: fn(&T) -> f64, decimals: usize) -> Self {
        Self { label, value, decimals, is_plotted: true }
    }

    const fn listed(label: &'static str, value: fn(&T) -> f64, decimals: usize) -> Self {
        Self { label, value, decimals, is_plotted: false }
    }

    /// Its value, rounded as it is printed.
    pub fn of(&self, results: Option<&T>) -> Option<f64> {
        let scale = 10_f64.powi(self.decimals as i32);
        results.map(|it| ((self.value)(it) * scale).round() / scale).filter(|it| !it.is_nan())
    }

    pub fn text(&self, value: f64) -> String {
        format!("{value:.0$}", self.decimals)
    }
}

pub const OF_A_GROUP: [Figure<GroupResults>; 7] = [
    Figure::plotted("Throughput, per 1000 cycles", |it| 1e3 * it.throughput, 1),
    Figure::plotted("Mean latency, cycles", |it| it.mean_latency, 1),
    Figure::listed("99th percentile, cycles", |it| it.p99_latency as f64, 0),
    Figure::plotted("Cache hits, %", |it| 100.0 * it.hit_rate, 1),
    Figure::plotted("Snoops for each transaction", |it| share(it.snoops, it.transactions), 2),
    Figure::listed(
        "Margin of error, %",
        |it| it.margins.map_or(f64::NAN, |it| (100.0 * it.means).ceil()),
        0,
    ),
    Figure::listed(
        "Margin of the percentile, %",
        |it| it.margins.map_or(f64::NAN, |it| (100.0 * it.tail).ceil()),
        0,
    ),
];

pub const OF_THE_MESH: [Figure<Results>; 11] = [
    Figure::plotted("Locks taken, per 1000 cycles", |it| 1e3 * share(it.locks_taken, it.cycles), 2),
    Figure::plotted(
        "Failed stores for each lock taken",
        |it| share(it.exclusive_failures, it.locks_taken),
        2,
    ),
    Figure::listed("Home queues, % full", |it| fullness(&it.homes), 1),
    Figure::listed("Retried at a home, %", |it| percent(it.homes.retries, it.homes.requests), 1),
    Figure::listed("Memory queues, % full", |it| fullness(&it.memory), 1),
    Figure::plotted("Retried at memory, %", |it| percent(it.memory.retries, it.memory.requests), 1),
    Figure::listed("Held back by throttling, %", |it| percent(it.throttled, it.memory.requests), 1),
    Figure::listed("Mean CBusy level at requesters", mean_cbusy, 2),
    Figure::plotted(
        "Waited for an atomic buffer, %",
        |it| percent(it.atomic_buffer_stalls, it.transactions),
        1,
    ),
    Figure::listed(
        "Waited for a write tracker, %",
        |it| percent(it.write_tracker_stalls, it.transactions),
        1,
    ),
    Figure::listed("Error responses", |it| it.errors as f64, 0),
];

/// The names of the groups. Harvesting can leave a run with fewer of a built-in workload's groups.
pub fn group_names(runs: &[Run]) -> &[String] {
    runs.iter().map(|run| &run.groups[..]).max_by_key(|names| names.len()).unwrap_or_default()
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A request that still waits when the run ends counts in the `part`, and not yet in the `whole`.
fn percent(part: u64, whole: u64) -> f64 {
    100.0 * share(part, whole.max(part))
}

fn fullness(queues: &QueueResults) -> f64 {
    100.0 * queues.mean_occupancy / f64::from(queues.depth.max(1))
}

fn mean_cbusy(results: &Results) -> f64 {
    let levels = results.cbusy_levels;
    share((0..).zip(levels).map(|(level, count)| level * count).sum(), levels.iter().sum())
}
