//! Set-up, and the chores of this repository: `cargo xtask --help`.

mod c_library;
mod kernel_img;
mod linux;
mod mutants;
mod outside;
mod run;
mod setup;
mod test;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use xshell::{Cmd, Shell, cmd};

/// Set-up, and the chores of this repository.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Set the machine up and boot the example firmware
    Run {
        #[arg(default_value = "aarch64")]
        board: run::Board,
        /// Options of `cmn700 run`
        #[arg(last = true)]
        options: Vec<String>,
    },
    /// Set the machine up and run every host and on-target test
    Test {
        /// Only the tests whose names contain one of these
        filters: Vec<String>,
    },
    /// Set the machine up and measure every figure, beside its baseline or target
    Bench {
        /// Only these: accesses, code, plans, c, ram, field, features, trap, machines, systems, commands, growth, traffic, branches
        parts: Vec<String>,
    },
    /// Set the machine up and install the `cmn700` command
    Install {
        /// Install into DIR/bin instead of cargo's own directory
        #[arg(long, value_name = "DIR")]
        root: Option<PathBuf>,
    },
    /// Build libcmn700.a and cmn700.h, for firmware in C
    CLibrary {
        target: c_library::Processor,
        /// The folder that gets them
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Compare every register definition with Arm's cmn700-r1.regdefs and cmn700-r3.regdefs
    CheckRegs {
        /// The folder that holds them: data/regdefs in Arm's cmn-tools
        dir: PathBuf,
    },
    /// Build the ARM11 example for a Raspberry Pi Zero, as target/kernel.img
    KernelImg,
    /// Boot Debian's kernel over the model, and check its driver and perf
    Linux {
        /// A built-in mesh or a mesh file
        #[arg(long, value_name = "M", default_value = "rdn2")]
        mesh: String,
    },
    /// Change the code in many small ways, and list the changes that no test notices
    Mutants {
        part: mutants::Part,
        /// Try only every Nth mutant, from the Kth on
        #[arg(long, value_name = "K/N", default_value = "0/1")]
        shard: String,
        /// Options of cargo-mutants
        #[arg(last = true)]
        options: Vec<String>,
    },
    /// Install and use the committed crate from its archive and from git
    Outside,
    /// Obtain `core` and `alloc` for the bare-metal targets, and QEMU
    Setup,
    /// Unpack the QEMU of a Debian suite into the cache, and print the folder to put first in PATH
    Qemu {
        /// Such as bookworm (QEMU 7.2) or trixie-backports (11.1)
        suite: String,
    },
    /// Run cargo so that it finds `core` and `alloc` for the bare-metal targets
    #[command(disable_help_flag = true)]
    Cargo {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    match perform(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(task: Task) -> Result<()> {
    let sh = &Shell::new()?;
    sh.change_dir(root());
    match task {
        Task::Run { board, options } => run::example(sh, board, &options),
        Task::Test { filters } => test::all(sh, &filters),
        Task::Bench { parts } => {
            setup::machine(sh)?;
            setup::c_tools(sh)?;
            setup::apt::require(sh, &[("time", "time")])?;
            Ok(cmd!(sh, "cargo bench --features cli --bench figures -- {parts...}").run()?)
        }
        Task::Install { root } => {
            setup::machine(sh)?;
            let root = root.map(std::path::absolute).transpose()?;
            let root = root.iter().flat_map(|root| [Path::new("--root"), root]);
            Ok(cmd!(sh, "cargo install --locked --force --path . --features cli {root...}")
                .run()?)
        }
        Task::CLibrary { target, out } => c_library::build(sh, target, &std::path::absolute(out)?),
        Task::CheckRegs { dir } => {
            let dir = std::path::absolute(dir)?;
            let check = cmd!(sh, "cargo run --quiet --package check-regs -- {dir}");
            Err(process::Command::from(check).exec().into())
        }
        Task::KernelImg => kernel_img::build(sh),
        Task::Linux { mesh } => linux::check(sh, &mesh),
        Task::Mutants { part, shard, options } => mutants::run(sh, part, &shard, &options),
        Task::Outside => outside::check(sh),
        Task::Setup => setup::machine(sh),
        Task::Qemu { suite } => {
            println!("{}", setup::qemu::unpacked(sh, &suite)?.display());
            Ok(())
        }
        Task::Cargo { args } => {
            setup::targets(sh)?;
            sh.change_dir(std::env::current_dir()?);
            Err(process::Command::from(cmd!(sh, "cargo {args...}")).exec().into())
        }
    }
}

/// Runs a build of cargo's, and returns the last file that it made.
fn built_file(cargo: Cmd) -> Result<PathBuf> {
    let messages = cargo.arg("--message-format=json-render-diagnostics").read()?;
    let file = messages.lines().rev().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["filenames"][0].as_str().map(PathBuf::from)
    });
    file.context("cargo made no file")
}

/// The top of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the repository")
}
