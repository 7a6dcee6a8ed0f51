//! `cmn700 branches`: runs an ARM11 image and feeds its branches to the predictor model.
//!
//! The plugin inside QEMU pipes out the blocks that run (`wire::blocks`). `trace` finds the branches in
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

use std::path::PathBuf;
use std::time::Duration;
use std::{io, thread};

use anyhow::{Result, ensure};

use crate::progress::Progress;
use crate::qemu::{self, Board, Console, Image, Outcome, Qemu, Sink};
use crate::wire::setup::Item;
use crate::{Verdict, output, run};
use profile::Profile;
use report::Report;
use trace::Trace;

#[derive(clap::Args)]
pub struct Args {
    /// A bare-metal ARM11 image: an ELF file, or with --machine a flat one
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
    #[arg(long, value_name = "NAME")]
    machine: Option<PathBuf>,
    /// Give up after this many seconds; 0 never does
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = run::seconds)]
    timeout: Duration,
    #[command(flatten)]
    guest: qemu::Options,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let image = Image::open(&args.image, args.machine.as_deref(), Board::Monitor)?;
    let (elf, machine) = (image.elf(), &image.machine);
    ensure!(
        machine.board.is_arm11(),
        "{}: not an ARM11 image, or --machine names another core",
        args.image.display()
    );
    ensure!(!machine.is_file(), "--machine: `branches` takes a built-in machine, and no file");

    let mut qemu = Qemu::new(machine.board, &args.guest)?;
    qemu.watch_vectors();
    qemu.boot(&elf, &[])?;
    let (blocks, theirs) = io::pipe()?;
    let theirs = qemu.share(theirs);
    qemu.plugin.add(Item::Blocks, &[theirs]);
    // Standard output is for the report.
    let console = Console::new(Sink::Stderr, None, args.guest.until.clone());

    let profile = Profile::new(assume::assumptions(&args.assume));
    let timeout = Some(args.timeout).filter(|limit| !limit.is_zero());
    let (outcome, profile) = thread::scope(|scope| {
        let follower = scope.spawn(|| {
            Trace::follow(blocks, profile, Progress::start("Followed", "instructions".into()))
        });
        (qemu.run(&console, timeout), follower.join().expect("following does not panic"))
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
    if let Outcome::Exited(_) | Outcome::Reached = outcome {
        let report = Report::new(&profile, &elf.symbols(), args.top);
        if args.json {
            output::line(serde_json::to_string_pretty(&report)?)?;
        } else {
            output::print(report)?;
        }
    }
    let failure = outcome.failure(&console, Some(&elf)).inspect(|why| eprintln!("error: {why}"));
    Ok(failure.map_or(Verdict::Fine, |_| Verdict::Failed))
}
