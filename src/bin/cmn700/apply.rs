//! `cmn700 apply`: runs the driver on the model, and lists its writes.

use std::path::PathBuf;

use anyhow::Result;
use cmn700::model::{Model, Recorder, Severity, Write};
use serde_json::json;

use crate::config::{Config, Guards};
use crate::{Verdict, mesh, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "M", help = mesh::HELP)]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// The configuration, in TOML
    config: PathBuf,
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
    args.output.as_deref().map(output::check_dump).transpose()?;
    let model = args.loading.load(&args.mesh)?;
    let config = Config::read(&args.config)?;
    let run = match config.bring_up(model, args.guards) {
        Ok(cmn) => cmn.into_bus(),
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
