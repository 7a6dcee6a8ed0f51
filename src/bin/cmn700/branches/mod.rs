//! `cmn700 branches`: runs an ARM11 image and feeds its branches to the predictor model.
//!
//! A plugin inside QEMU pipes out the blocks that run (`wire`). `trace` finds the branches in
//! them, `profile` runs the model and counts, and `report` prices the counts.

mod assume;
mod calls;
mod location;
mod loops;
mod profile;
mod report;
mod tally;
mod text;
mod trace;
mod trips;
mod wire;

use std::path::PathBuf;
use std::time::Duration;
use std::{io, thread};

use anyhow::{Result, ensure};

use crate::elf::{self, Elf};
use crate::progress::Progress;
use crate::qemu::{Control, Machine, Outcome, Qemu};
use crate::{Verdict, output, run};
use profile::Profile;
use report::Report;
use trace::Trace;

const PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/branches.so"));

#[derive(clap::Args)]
pub struct Args {
    /// A bare-metal ARM11 ELF file that exits by semihosting
    image: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// The entries in each list
    #[arg(long, value_name = "N", default_value = "10")]
    top: usize,
    /// Settle otherwise what the manuals leave open
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    assume: Vec<assume::Assume>,
    /// The ARM11 machine to run on [default: the one that the image was built for]
    #[arg(long)]
    machine: Option<Machine>,
    /// Give up after this many seconds; 0 never does
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = run::seconds)]
    timeout: Duration,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let bytes = elf::read(&args.image)?;
    let elf = Elf::parse(&args.image, &bytes)?;
    let machine = Machine::for_image(&elf, args.machine)?;
    ensure!(
        machine.is_arm11(),
        "{}: not an ARM11 image, or --machine names another core",
        args.image.display()
    );

    let mut qemu = Qemu::new(machine);
    qemu.watch_vectors();
    qemu.boot(&elf)?;
    qemu.print_guest_output_on_stderr();
    let (blocks, plugin_end) = io::pipe()?;
    let (plugin, output) = (qemu.share_bytes(PLUGIN)?, qemu.share(plugin_end)?);
    qemu.args(["-plugin", &format!("{plugin},output=/dev/fd/{output}")]);

    let profile = Profile::new(assume::assumptions(&args.assume));
    let timeout = Some(args.timeout).filter(|limit| !limit.is_zero());
    let (outcome, profile) = thread::scope(|scope| {
        let follower = scope.spawn(|| {
            Trace::follow(blocks, profile, Progress::start("Followed", "instructions".into()))
        });
        (qemu.run(timeout, Control::pc), follower.join().expect("following does not panic"))
    });
    let outcome = outcome?;
    let profile = match profile {
        Ok(profile) => profile,
        Err(fault) => {
            eprintln!("error: {fault:#}");
            return Ok(Verdict::Failed);
        }
    };

    // A run that was stopped has lost the end of its trace.
    if let Outcome::Exited(_) = outcome {
        let report = Report::new(&profile, &elf.symbols(), args.top);
        if args.json {
            output::line(serde_json::to_string_pretty(&report)?)?;
        } else {
            output::print(report)?;
        }
    }
    Ok(run::judge(&outcome, Some(&elf), timeout))
}
