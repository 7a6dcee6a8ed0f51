//! The results, as a table with a column for each configuration, or as JSON.

use cmn700::model::traffic::{QueueResults, Results, Timing};
use serde_json::{Value, json};

use super::{Args, Run};

pub fn json(runs: &[Run], args: &Args, timing: Timing) -> String {
    let objects = runs.iter().map(|Run { name, default_map, results, report }| {
        let mut object = json!(results);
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

pub fn text(runs: &[Run]) -> String {
    let columns: Vec<_> = runs.iter().map(|run| rows(&run.results)).collect();
    let mut table =
        vec![(String::new(), runs.iter().map(|run| run.name.clone()).collect::<Vec<_>>())];
    for (row, (label, _)) in columns[0].iter().enumerate() {
        let cells: Vec<_> = columns.iter().map(|column| column[row].1.clone()).collect();
        let always = label.ends_with("retries") || label == "Snoops";
        if always || cells.iter().any(|cell| cell != "0") {
            table.push((label.clone(), cells));
        }
    }
    let labels = table.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let width =
        |n: usize| table.iter().map(|(_, cells)| cells[n].chars().count()).max().unwrap_or(0);
    let lines = table.iter().map(|(label, cells)| {
        let cells = cells.iter().enumerate().map(|(n, cell)| format!("   {cell:>0$}", width(n)));
        format!("{label:labels$}{}\n", cells.collect::<String>())
    });
    lines.collect::<String>()
        + "\nThe timing is not calibrated against silicon: compare runs with each other."
}

/// A row that is "0" for every configuration is left out.
fn rows(results: &Results) -> Vec<(String, String)> {
    let queue = |queue: &QueueResults| match queue.nodes {
        0 => "0".into(),
        _ => format!("{:.1} of {}", queue.mean_occupancy, queue.depth),
    };
    let all = [
        ("Transactions", results.transactions.to_string()),
        ("Cycles", results.cycles.to_string()),
        ("Throughput, per 1000 cycles", format!("{:.1}", 1e3 * results.throughput)),
        ("Mean latency, cycles", format!("{:.1}", results.mean_latency)),
        ("99th percentile, cycles", results.p99_latency.to_string()),
        ("Home retries", results.homes.retries.to_string()),
        ("Memory retries", results.memory.retries.to_string()),
        ("Memory requests", results.memory.requests.to_string()),
        ("  held back by throttling", results.throttled.to_string()),
        ("Home queue, mean", queue(&results.homes)),
        ("Memory queue, mean", queue(&results.memory)),
        ("CBusy 0/1/2/3 to requesters, %", shares(results.cbusy_levels)),
        ("CBusy 0/1/2/3 from memory, %", shares(results.memory_cbusy_levels)),
        ("Responses with CBusy bit 2", results.cbusy_multi_source.to_string()),
        ("Snoops", results.snoops.to_string()),
        ("System cache hits", results.cache_hits.to_string()),
        ("Failed exclusive stores", results.exclusive_failures.to_string()),
        ("Atomic buffer stalls", results.atomic_buffer_stalls.to_string()),
        ("Write tracker stalls", results.write_tracker_stalls.to_string()),
        ("Error responses", results.errors.to_string()),
    ];
    let groups = results.groups.iter().zip(1..).filter(|_| results.groups.len() > 1);
    let by_group = groups.flat_map(|(group, number)| {
        let hits = match group.cache_hits {
            0 => "0".into(),
            hits => format!("{:.1}", 100.0 * hits as f64 / group.transactions as f64),
        };
        [
            (format!("Group {number}: mean latency"), format!("{:.1}", group.mean_latency)),
            (format!("Group {number}: cache hits, %"), hits),
        ]
    });
    all.into_iter().map(|(label, cell)| (label.into(), cell)).chain(by_group).collect()
}

fn shares(levels: [u64; 4]) -> String {
    match levels.iter().sum::<u64>() {
        0 => "0".into(),
        all => levels.map(|count| format!("{:.0}", 100.0 * count as f64 / all as f64)).join("/"),
    }
}
