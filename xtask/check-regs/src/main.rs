//! `cargo xtask check-regs DIR`: compares every register definition and event name with Arm's files in DIR.

mod compare;
mod events;
mod regdefs;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use cmn700::{Revision, regs};

fn main() -> ExitCode {
    let folder = env::args_os().nth(1).context("usage: check-regs DIR");
    match folder.and_then(|folder| check(folder.as_ref())) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Prints the differences, and counts them.
fn check(folder: &Path) -> Result<usize> {
    let mut total = 0;
    for revision in [Revision::R0, Revision::R1, Revision::R3] {
        let path = folder.join(format!("cmn700-{revision}.regdefs"));
        // Not every commit of Arm's repository has this one.
        if revision == Revision::R0 && !path.exists() {
            println!("r0 not compared, as there is no {}", path.display());
            continue;
        }
        let groups = (fs::read_to_string(&path).map_err(Into::into))
            .and_then(|text| regdefs::parse(&text))
            .with_context(|| format!("cannot read {}", path.display()))?;
        let ours: Vec<_> = regs::instances(revision).collect();
        let differences = compare::all(&ours, &groups);
        differences.iter().for_each(|difference| println!("{revision}: {difference}"));
        let fields: usize =
            ours.iter().flat_map(|it| it.fields()).map(|f| f.positions().count()).sum();
        let (registers, count) = (ours.len(), differences.len());
        println!("{revision}: {registers} registers, {fields} fields, {count} differences");
        total += count;
    }
    // The list is not beside the definitions in Arm's repository, so it may be left out.
    let path = folder.join("cmn-events-043c.csv");
    if path.exists() {
        let list = fs::read_to_string(&path).map_err(Into::into);
        let (events, differences) = (list.and_then(|text| events::compare(&text)))
            .with_context(|| format!("cannot read {}", path.display()))?;
        differences.iter().for_each(|difference| println!("{difference}"));
        println!("{events} events, {} differences", differences.len());
        total += differences.len();
    } else {
        println!("no event names compared, as there is no {}", path.display());
    }
    Ok(total)
}
