//! The results, as a table with a column for each configuration, or as JSON.

use cmn700::model::traffic::{GroupResults, QueueResults, Results, Timing};
use serde_json::{Value, json};

use super::{Args, Run};

pub fn json(runs: &[Run], args: &Args, timing: Timing) -> String {
    let objects = runs.iter().map(|Run { name, default_map, groups, results, report }| {
        let mut object = json!(results);
        for (index, name) in groups.iter().enumerate() {
            object["groups"][index]["name"] = json!(name);
        }
        let findings: Vec<_> = report.findings().iter().map(ToString::to_string).collect();
        for (key, value) in [
            ("config", json!(name)),
            ("workload", json!(args.workload.display().to_string())),
            ("seed", json!(args.seed)),
            ("timing", json!(timing)),
            ("default_map", json!(default_map)),
            ("home_retries", json!(results.homes.retries)),
            ("memory_retries", json!(results.memory.retries)),
            ("findings", json!(findings)),
        ] {
            object[key] = value;
        }
        object
    });
    match objects.collect::<Vec<_>>().as_slice() {
        [only] => format!("{only:#}"),
        several => format!("{:#}", Value::from(several)),
    }
}

/// A label, and a figure with its number of decimals. A row of zeros is left out.
type Row<T> = (&'static str, fn(&T) -> f64, usize);

const GROUP_ROWS: [Row<GroupResults>; 4] = [
    ("Throughput, per 1000 cycles", |it| 1e3 * it.throughput, 1),
    ("Mean latency, cycles", |it| it.mean_latency, 1),
    ("99th percentile, cycles", |it| it.p99_latency as f64, 0),
    ("Cache hits, %", |it| 100.0 * it.hit_rate, 1),
];

const MESH_ROWS: [Row<Results>; 12] = [
    ("Locks taken, per 1000 cycles", |it| 1e3 * share(it.locks_taken, it.cycles), 2),
    ("Failed stores for each lock taken", |it| share(it.exclusive_failures, it.locks_taken), 2),
    ("Snoops for each transaction", |it| share(it.snoops, it.transactions), 2),
    ("Home queues, % full", |it| fullness(&it.homes), 1),
    ("Retried at a home, %", |it| percent(it.homes.retries, it.homes.requests), 1),
    ("Memory queues, % full", |it| fullness(&it.memory), 1),
    ("Retried at memory, %", |it| percent(it.memory.retries, it.memory.requests), 1),
    // A request that is still held back when the run ends has not yet reached memory.
    (
        "Held back by throttling, %",
        |it| percent(it.throttled, it.memory.requests.max(it.throttled)),
        1,
    ),
    ("Mean CBusy level at requesters", mean_cbusy, 2),
    ("Waited for an atomic buffer, %", |it| percent(it.atomic_buffer_stalls, it.transactions), 1),
    ("Waited for a write tracker, %", |it| percent(it.write_tracker_stalls, it.transactions), 1),
    ("Error responses", |it| it.errors as f64, 0),
];

type Line = (String, Vec<String>);

pub fn text(runs: &[Run]) -> String {
    let all: Vec<_> = runs.iter().map(|run| &run.results).collect();
    let mut table = vec![(String::new(), runs.iter().map(|run| run.name.clone()).collect())];
    if all.iter().any(|results| !results.settled) {
        let cells = all.iter().map(|results| if results.settled { "yes" } else { "no" }.into());
        table.push(("Settled".into(), cells.collect()));
    }
    // Harvesting can leave a configuration with fewer of a built-in workload's groups.
    let names = runs.iter().map(|run| &run.groups).max_by_key(|names| names.len());
    for (index, name) in names.into_iter().flatten().enumerate() {
        let groups: Vec<_> = all.iter().map(|results| results.groups.get(index)).collect();
        table.extend(section(name, &GROUP_ROWS, &groups));
    }
    table.extend(section("The mesh", &MESH_ROWS, &Vec::from_iter(all.into_iter().map(Some))));
    layout(&table) + "\nThe timing is not calibrated against silicon: compare runs with each other."
}

fn section<T>(title: &str, rows: &[Row<T>], columns: &[Option<&T>]) -> Vec<Line> {
    let lines = rows.iter().filter_map(|&(label, figure, decimals)| {
        let cell =
            |it: &Option<&T>| it.map_or("-".into(), |it| format!("{:.decimals$}", figure(it)));
        let cells: Vec<String> = columns.iter().map(cell).collect();
        let says_something =
            cells.iter().any(|cell| cell.contains(|digit| matches!(digit, '1'..='9')));
        says_something.then(|| (format!("  {label}"), cells))
    });
    [(title.into(), Vec::new())].into_iter().chain(lines).collect()
}

fn layout(table: &[Line]) -> String {
    let rows = || table.iter().filter(|(_, cells)| !cells.is_empty());
    let labels = rows().map(|(label, _)| label.len()).max().unwrap_or(0);
    let width = |n: usize| rows().map(|(_, cells)| cells[n].chars().count()).max().unwrap_or(0);
    let lines = table.iter().map(|(label, cells)| {
        let cells = cells.iter().enumerate().map(|(n, cell)| format!("   {cell:>0$}", width(n)));
        format!("{label:labels$}{}", cells.collect::<String>()).trim_end().to_owned() + "\n"
    });
    lines.collect()
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * share(part, whole)
}

fn fullness(queues: &QueueResults) -> f64 {
    100.0 * queues.mean_occupancy / f64::from(queues.depth.max(1))
}

fn mean_cbusy(results: &Results) -> f64 {
    let levels = results.cbusy_levels;
    share((0..).zip(levels).map(|(level, count)| level * count).sum(), levels.iter().sum())
}
