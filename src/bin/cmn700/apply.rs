//! `cmn700 apply`: runs the driver or a plan on the model, and lists its writes.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cmn700::host::board::BoardFile;
use cmn700::model::{Model, Recorder, Severity, Write};
use serde_json::json;

use crate::guards::Guards;
use crate::{Verdict, mesh, output, plan};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "M", help = mesh::HELP)]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// The configuration, in TOML, or a .plan file
    config: PathBuf,
    #[command(flatten)]
    choice: plan::Choice,
    #[command(flatten)]
    guards: Guards,
    /// Write the registers afterwards to this file, as a dump
    #[arg(long, value_name = "DUMP")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    args.output.iter().try_for_each(|path| output::check_dump(path, [&args.mesh, &args.config]))?;
    let model = args.loading.load(&args.mesh)?;
    let outcome = if plan::is_plan(&args.config) {
        ensure!(!args.guards.remap, "a plan never moves what is in use, so it takes no --remap");
        plan::run(&args.config, &args.choice, model)?
    } else {
        ensure!(
            args.choice == plan::Choice::default(),
            "--variant and --dram-size go with a .plan file"
        );
        args.guards.bring_up(&BoardFile::read(&args.config)?, model).map(|cmn| cmn.into_bus())
    };
    let run = match outcome {
        Ok(run) => run,
        Err(refusal) => {
            eprintln!("error: {}: {refusal:#}", args.config.display());
            return Ok(Verdict::Failed);
        }
    };
    if let Some(path) = &args.output {
        output::write_dump(path, &run.bus.image())?;
    }
    output::line(if args.json { as_json(&run) } else { as_text(&run) })?;
    let report = run.bus.report();
    eprint!("{report}");
    let violations = report.count(Severity::Violation);
    Ok(if violations == 0 { Verdict::Fine } else { Verdict::Failed })
}

fn address(model: &Model, write: &Write) -> String {
    format!("{:#x}", model.base().wrapping_add(write.offset.into()))
}

fn as_text(Recorder { bus: model, reads, writes }: &Recorder<Model>) -> String {
    let lines = writes.iter().map(|write| {
        format!(
            "{} {} <- {:#x}\n",
            address(model, write),
            model.describe(write.offset),
            write.value
        )
    });
    format!("{}{reads} reads, {} writes", lines.collect::<String>(), writes.len())
}

fn as_json(Recorder { bus: model, reads, writes }: &Recorder<Model>) -> String {
    let written = writes.iter().map(|write| {
        let site = model.describe(write.offset);
        // Strings, because many readers of JSON lose the low bits of a 64-bit number.
        json!({
            "address": address(model, write),
            "node": site.node.map(|node| node.id().0),
            "kind": site.node.map(|node| node.name()),
            "register": site.register.map(|register| register.to_string()),
            "bytes": write.bytes,
            "value": format!("{:#x}", write.value),
        })
    });
    let findings = model.report().findings().iter().map(ToString::to_string);
    let result = json!({
        "reads": reads,
        "writes": writes.len(),
        "written": written.collect::<Vec<_>>(),
        "findings": findings.collect::<Vec<_>>(),
    });
    format!("{result:#}")
}
