//! Chooses the charts that say something about a workload.

use cmn700::model::traffic::{Activity, Curves, Results, Sample};

use super::Run;

/// With more groups than this, the charts are of all of them together.
const MOST_GROUPS: usize = 4;

/// What runs along the bottom of a chart.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    /// Thousands of cycles since the warm-up ended.
    Time,
    Percentile,
}

/// One chart, with a line for each run.
pub struct Panel {
    pub title: String,
    pub axis: Axis,
    pub lines: Vec<Vec<(f64, f64)>>,
}

pub fn panels(runs: &[Run]) -> Vec<Panel> {
    let any = |test: fn(&Results) -> bool| runs.iter().any(|run| test(&run.results));
    let names = &runs[0].groups;
    let mut panels = Vec::new();
    if (2..=MOST_GROUPS).contains(&names.len()) && runs.iter().all(|run| run.groups == *names) {
        for (index, name) in names.iter().enumerate() {
            panels.extend(of_requesters(runs, name, |results| &results.group_curves[index]));
        }
    } else {
        let name = if let [only] = &names[..] { only } else { "all groups" };
        panels.extend(of_requesters(runs, name, |results| &results.curves));
    }
    let of_nodes = |title: &str, figure: fn(&Sample) -> f64| {
        over_time(runs, title.into(), |results| results.samples.iter().map(figure).collect())
    };
    // Queues matter once they overflow, and a throttle once it holds something back.
    if any(|it| it.homes.retries + it.memory.retries + it.throttled > 0) {
        panels.push(of_nodes("Home queue: entries in use", |it| it.home_occupancy));
        panels.push(of_nodes("Memory queue: entries in use", |it| it.memory_occupancy));
    }
    if any(|it| it.samples.iter().any(|sample| sample.read_limit != it.samples[0].read_limit)) {
        panels.push(of_nodes("Throttle limit: reads from each home", |it| it.read_limit));
    }
    if any(|it| it.samples.iter().any(|sample| sample.write_limit != it.samples[0].write_limit)) {
        panels.push(of_nodes("Throttle limit: writes from each home", |it| it.write_limit));
    }
    panels.retain(|panel| panel.lines.iter().flatten().any(|&(_, value)| value > 0.0));
    panels
}

fn of_requesters(runs: &[Run], name: &str, curves: impl Fn(&Results) -> &Curves) -> Vec<Panel> {
    let distribution = |run: &Run| {
        let percentiles = (1..).zip(&curves(&run.results).percentiles);
        percentiles.map(|(percent, &cycles)| (f64::from(percent), cycles as f64)).collect()
    };
    let panel = |title: &str, figure: fn(&Activity) -> f64| {
        let values = |results: &Results| curves(results).activity.iter().map(figure).collect();
        over_time(runs, format!("{name}: {title}"), values)
    };
    vec![
        Panel {
            title: format!("{name}: latency in cycles"),
            axis: Axis::Percentile,
            lines: runs.iter().map(distribution).collect(),
        },
        panel("transactions per 1000 cycles", |it| 1e3 * it.throughput),
        panel("cache hits, %", |it| 100.0 * it.hit_rate),
        panel("snoops for each transaction", |it| it.snoops),
        panel("locks taken per 1000 cycles", |it| 1e3 * it.lock_rate),
    ]
}

/// `values` gives one for each sample.
fn over_time(runs: &[Run], title: String, values: impl Fn(&Results) -> Vec<f64>) -> Panel {
    let line = |Run { results, .. }: &Run| {
        let time = |sample: &Sample| (sample.cycle as f64 - results.warm_up_cycles as f64) / 1e3;
        results.samples.iter().map(time).zip(values(results)).collect()
    };
    Panel { title, axis: Axis::Time, lines: runs.iter().map(line).collect() }
}
