//! The results, as a table with a column for each configuration, or as JSON.

use cmn700::model::traffic::Timing;
use serde_json::{Value, json};

use super::figures::{self, Figure};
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

/// A label, and a cell for each run. A heading has no cells.
type Line = (String, Vec<String>);

pub fn text(runs: &[Run]) -> String {
    let all: Vec<_> = runs.iter().map(|run| &run.results).collect();
    let mut table = vec![(String::new(), runs.iter().map(|run| run.name.clone()).collect())];
    if all.iter().any(|results| !results.settled) {
        let cells = all.iter().map(|results| if results.settled { "yes" } else { "no" }.into());
        table.push(("Settled".into(), cells.collect()));
    }
    for (index, name) in figures::group_names(runs).iter().enumerate() {
        let groups: Vec<_> = all.iter().map(|results| results.groups.get(index)).collect();
        table.extend(section(name, &figures::OF_A_GROUP, &groups));
    }
    table.extend(section(
        "The mesh",
        &figures::OF_THE_MESH,
        &Vec::from_iter(all.into_iter().map(Some)),
    ));
    layout(&table) + "\nThe timing is not calibrated against silicon: compare runs with each other."
}

/// A heading, and a line for each figure that is above zero in some run. It may be left with neither.
fn section<T>(title: &str, figures: &[Figure<T>], runs: &[Option<&T>]) -> Vec<Line> {
    let lines = figures.iter().filter_map(|figure| {
        let values = || runs.iter().map(|&run| figure.of(run));
        let cells = values().map(|value| value.map_or("-".into(), |value| figure.text(value)));
        values().any(|it| it > Some(0.0)).then(|| (format!("  {}", figure.label), cells.collect()))
    });
    let lines: Vec<_> = lines.collect();
    let heading = (!lines.is_empty()).then(|| (title.into(), Vec::new()));
    heading.into_iter().chain(lines).collect()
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
