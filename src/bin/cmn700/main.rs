//! The `cmn700` command. Each subcommand is a module with an `Args` and an `execute`.
//!
//! Results go to standard output, everything else to standard error.

#![warn(clippy::print_stdout, reason = "`output::print` reports a failure instead of panicking")]

extern crate alloc;

mod apply;
mod audit;
mod branches;
mod check;
mod chip_node;
mod cores;
mod diff;
mod elf;
mod faults;
mod findings;
mod fold;
mod guards;
mod input;
mod mesh;
mod output;
mod plan;
mod progress;
mod qemu;
mod run;
mod show;
mod simulate;
mod system;
#[path = "../wire/mod.rs"]
mod wire;

use std::process::ExitCode;

use clap::Parser;
use cmn700::host::fields;

/// Test firmware on a software CMN-700, and inspect real ones.
#[derive(Parser)]
#[command(name = "cmn700", version, after_help = EXIT_STATUS)]
enum Command {
    /// Run firmware under QEMU, over the model. Works as a cargo `runner`
    Run(run::Args),
    /// Draw a mesh, and decode its address map and tuning
    Show(show::Args),
    /// Audit a configured mesh, or the chips of a system
    Check(check::Args),
    /// Show the fields in which two meshes differ
    Diff(diff::Args),
    /// Run the driver on the model with a configuration, or run a plan, and list its writes
    Apply(apply::Args),
    /// Check configurations, and compile them into a plan for a boot ROM
    Plan(plan::Args),
    /// Run traffic through the model, and compare configurations
    Simulate(simulate::Args),
    /// Profile an ARM11 image's branches on a model of the predictors
    Branches(branches::Args),
}

const EXIT_STATUS: &str = "\
Exit status:
  0  fine, also with warnings
  1  a refused configuration, a violation, a difference or a failed guest
  2  unusable input or arguments";

/// What a subcommand found, given usable input. Unusable input is its `Err`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Fine,
    Failed,
}

impl Command {
    fn execute(self) -> anyhow::Result<Verdict> {
        match self {
            Self::Run(args) => run::execute(&args),
            Self::Show(args) => show::execute(&args),
            Self::Check(args) => check::execute(&args),
            Self::Diff(args) => diff::execute(&args),
            Self::Apply(args) => apply::execute(&args),
            Self::Plan(args) => plan::execute(&args),
            Self::Simulate(args) => simulate::execute(&args),
            Self::Branches(args) => branches::execute(&args),
        }
    }
}

fn main() -> ExitCode {
    // A closed pipe ends the command quietly, as it does any other.
    sigpipe::reset();
    match Command::parse().execute() {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
