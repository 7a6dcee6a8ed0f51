//! Chooses the charts that say something about a workload.

use cmn700::model::traffic::{Activity, Curves, Results, Sample};

use super::Run;
use super::figures::{self, Figure};

/// With more groups than this, the curves are of all of them together.
const MOST_GROUPS: usize = 4;

/// One chart.
pub struct Panel {
    pub title: String,
    pub chart: Chart,
}

pub enum Chart {
    /// Clusters of bars, each with its name.
    Bars(Vec<(String, Cluster)>),
    /// A line for each run, over the percentiles.
    Percentiles(Vec<Line>),
    /// A line for each run, over the thousands of cycles since its warm-up ended.
    Course(Vec<Line>),
}

/// For each run, the height of its bar and that number as text.
pub type Cluster = Vec<Option<(f64, String)>>;

pub type Line = Vec<(f64, f64)>;

/// First the table's main figures as bars, and then the curves.
pub fn panels(runs: &[Run]) -> Vec<Panel> {
    let names = figures::group_names(runs);
    let of_groups = figures::OF_A_GROUP.iter().filter_map(|figure| {
        let results = |index| runs.iter().map(|run| run.results.groups.get(index)).collect();
        bars(figure, names.iter().enumerate().map(|(index, name)| (name.clone(), results(index))))
    });
    let of_mesh = figures::OF_THE_MESH.iter().filter_map(|figure| {
        bars(figure, [("the mesh".into(), runs.iter().map(|run| Some(&run.results)).collect())])
    });
    let mut panels: Vec<_> = of_groups.chain(of_mesh).collect();
    if names.len() <= MOST_GROUPS && runs.iter().all(|run| run.groups == names) {
        for (index, name) in names.iter().enumerate() {
            panels.extend(of_requesters(runs, name, |results| &results.group_curves[index]));
        }
    } else {
        panels.extend(of_requesters(runs, "all groups", |results| &results.curves));
    }
    panels.extend(of_nodes(runs));
    panels
}

/// Each of the `clusters` has a name, and the results of each run.
fn bars<'a, T: 'a>(
    figure: &Figure<T>,
    clusters: impl IntoIterator<Item = (String, Vec<Option<&'a T>>)>,
) -> Option<Panel> {
    let bar = |results| figure.of(results).map(|value| (value, figure.text(value)));
    let clusters =
        clusters.into_iter().map(|(name, runs)| (name, Vec::from_iter(runs.into_iter().map(bar))));
    let clusters: Vec<_> = clusters.collect();
    let has_height = clusters.iter().flat_map(|(_, bars)| bars).flatten().any(|bar| bar.0 > 0.0);
    (figure.is_plotted && has_height)
        .then(|| Panel { title: figure.label.into(), chart: Chart::Bars(clusters) })
}

/// The curves of some requesters. A flat one would only repeat its bar, and is left out.
fn of_requesters(runs: &[Run], name: &str, curves: impl Fn(&Results) -> &Curves) -> Vec<Panel> {
    let distribution = |run: &Run| {
        let percentiles = (1..).zip(&curves(&run.results).percentiles);
        percentiles.map(|(percent, &cycles)| (f64::from(percent), cycles as f64)).collect()
    };
    let activity = |figure: fn(&Activity) -> f64| {
        course(runs, |results| curves(results).activity.iter().map(figure).collect())
    };
    let panel = |title: &str, chart: fn(Vec<Line>) -> Chart, lines: Vec<Line>, least_change| {
        moves(&lines, least_change)
            .then(|| Panel { title: format!("{name}: {title}"), chart: chart(lines) })
    };
    let panels = [
        panel("latency, cycles", Chart::Percentiles, runs.iter().map(distribution).collect(), 1.0),
        panel(
            "throughput, per 1000 cycles",
            Chart::Course,
            activity(|it| 1e3 * it.throughput),
            0.0,
        ),
        panel("cache hits, %", Chart::Course, activity(|it| 100.0 * it.hit_rate), 2.0),
    ];
    panels.into_iter().flatten().collect()
}

/// Queues matter once they overflow, and a throttle once its limit changes.
fn of_nodes(runs: &[Run]) -> Vec<Panel> {
    let overflows =
        |Run { results: it, .. }: &Run| it.homes.retries + it.memory.retries + it.throttled > 0;
    let samples = |figure: fn(&Sample) -> f64| {
        course(runs, |results| results.samples.iter().map(figure).collect())
    };
    let queues = [
        ("Home queue: entries in use", samples(|it| it.home_occupancy)),
        ("Memory queue: entries in use", samples(|it| it.memory_occupancy)),
    ];
    let throttles = [
        ("Throttle limit: reads from each home", samples(|it| it.read_limit)),
        ("Throttle limit: writes from each home", samples(|it| it.write_limit)),
    ];
    let is_used = |lines: &[Line]| lines.iter().flatten().any(|point| point.1 > 0.0);
    let queues = queues.into_iter().filter(|it| runs.iter().any(overflows) && is_used(&it.1));
    let charts = queues.chain(throttles.into_iter().filter(|it| moves(&it.1, 0.0)));
    charts
        .map(|(title, lines)| Panel { title: title.into(), chart: Chart::Course(lines) })
        .collect()
}

/// Whether some line rises or falls by more than a tenth of its height, and by more than `least`.
/// Its first point does not count, since the queues are then still filling.
fn moves(lines: &[Line], least: f64) -> bool {
    lines.iter().any(|line| {
        let values = || line.iter().skip(1).map(|point| point.1);
        let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
        high - low > least.max(high / 10.0)
    })
}

/// A line for each run. `values` gives a value for each of the run's samples.
fn course(runs: &[Run], values: impl Fn(&Results) -> Vec<f64>) -> Vec<Line> {
    let line = |Run { results, .. }: &Run| {
        let time = |sample: &Sample| (sample.cycle as f64 - results.warm_up_cycles as f64) / 1e3;
        results.samples.iter().map(time).zip(values(results)).collect()
    };
    runs.iter().map(line).collect()
}
