//! `cmn700 branches`: runs an ARM11 image and feeds its branches to the predictor model.
//!
//! The plugin inside QEMU pipes out the blocks that run (`wire::blocks`). `trace` finds the branches in
//! them, `profile` runs the model and counts, and `report` prices the counts.

mod assume;
mod block;
mod calls;
mod controls;
mod disguised;
mod ending;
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

use anyhow::{Context, Result, ensure};

use crate::elf::Symbols;
use crate::qemu::{self, Board, Console, Defaults, Image, Outcome, Qemu, Sink};
use crate::wire::event::Event;
use crate::wire::setup::Item;
use crate::{Verdict, output, run};
use ending::{Activity, Ending, Limits, Referee, SharedActivity};
use profile::Profile;
use report::Report;
use trace::Trace;

#[derive(clap::Args)]
pub struct Args {
    /// A bare-metal ARM11 image: an ELF file, or a flat one
    image: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// How many entries each list shows
    #[arg(long, value_name = "N", default_value = "10")]
    top: usize,
    /// Reverse these of the model's assumptions about what the manuals leave open
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    assume: Vec<assume::Assume>,
    /// The ARM11 machine to run on [default: the one that the image was built for]
    #[arg(long, value_name = "NAME")]
    machine: Option<PathBuf>,
    /// End the profile when the guest reaches this symbol, or this address
    #[arg(long, value_name = "SYMBOL|0xADDRESS")]
    stop_at: Option<String>,
    /// End the profile after this many instructions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    instructions: Option<u64>,
    /// End the profile, as a failure, after this many seconds; 0 never does
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = run::seconds)]
    timeout: Duration,
    #[command(flatten)]
    guest: qemu::Options,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    // Only an ARM11 will do, so a file that is named as flat images are needs no machine.
    let is_flat = args.image.extension().is_some_and(|it| it == "img" || it == "bin");
    let defaults = Defaults { aarch64: Board::Monitor, flat: is_flat.then_some(Board::Raspi0) };
    let image = Image::open(&args.image, args.machine.as_deref(), defaults, &args.guest)?;
    let (elf, machine) = (image.elf(), &image.machine);
    let part = machine.board.arm11().with_context(|| {
        format!("{}: not an ARM11 image, or --machine names another core", args.image.display())
    })?;
    ensure!(!machine.is_file(), "--machine: `branches` takes a built-in machine, and no file");
    let symbols = elf.symbols();
    let limits = Limits {
        address: args.stop_at.as_deref().map(|place| address(place, &symbols)).transpose()?,
        instructions: args.instructions.unwrap_or(u64::MAX),
    };

    let mut qemu = Qemu::new(machine.board, &args.guest)?;
    qemu.watch_vectors();
    qemu.boot(&elf, &[])?;
    let (blocks, theirs) = io::pipe()?;
    let theirs = qemu.share(theirs);
    qemu.plugin.add(Item::Blocks, &[theirs]);
    machine.set_up(&mut qemu.plugin);
    let journal = run::Journal::of_plugin(&mut qemu, Item::Bus)?;
    // Standard output is for the report.
    let console = Console::new(Sink::Stderr, None, args.guest.until.clone());

    let profile = Profile::new(assume::assumptions(&args.assume), part);
    let timeout = Some(args.timeout).filter(|limit| !limit.is_zero());
    let latest = SharedActivity::default();
    let mut referee = Referee::new(&latest, args.stop_at.is_some() || args.guest.until.is_some())?;
    let (outcome, followed, printed) = thread::scope(|scope| {
        let printer = scope.spawn(|| print_uart(journal, &console));
        let follower = scope.spawn(|| {
            let followed = Trace::follow(blocks, profile, limits, &latest);
            // At the stream's own end QEMU is exiting, and its status is still to come.
            if !matches!(followed, Ok((_, None))) {
                latest.set(Activity::Done);
            }
            followed
        });
        let outcome = qemu.run_until(&console, timeout, Some(&mut |guest| referee.is_over(guest)));
        let [followed, printed] = ["following does not panic", "printing does not panic"];
        (outcome, follower.join().expect(followed), printer.join().expect(printed))
    });
    let (outcome, ()) = (outcome?, printed?);
    let (profile, limit) = match followed {
        Ok(followed) => followed,
        Err(fault) => {
            eprintln!("error: {fault:#}");
            return Ok(Verdict::Failed);
        }
    };

    let ending = limit.unwrap_or(match outcome {
        _ if console.has_reached() => Ending::Text,
        Outcome::Exited(_) => Ending::Exit,
        Outcome::TimedOut { .. } => Ending::Timeout,
        Outcome::Reached => referee.ending.unwrap_or(Ending::Exit),
        _ => Ending::Crash,
    });
    let parked_at = referee.parked_at.filter(|_| ending == Ending::Parked);
    let report = Report::new(&profile, &symbols, args.top, ending, parked_at);
    if args.json {
        output::line(serde_json::to_string_pretty(&report)?)?;
    } else {
        output::print(report)?;
    }
    let unreached = args.stop_at.as_ref().map(|place| format!("the guest never reached {place}"));
    let unprinted =
        console.until().map(|text| format!("the guest parked without printing {text:?}"));
    let failure = match ending {
        Ending::Text | Ending::Address | Ending::Instructions | Ending::CtrlC => None,
        Ending::Parked => unprinted.or(unreached),
        _ => outcome.failure(&console, Some(&elf)).or(unreached),
    };
    let failure = failure.inspect(|why| eprintln!("error: {why}"));
    Ok(failure.map_or(Verdict::Fine, |_| Verdict::Failed))
}

fn address(place: &str, symbols: &Symbols) -> Result<u32> {
    let address = match place.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(&digits.replace('_', ""), 16).ok(),
        None => symbols.address(place).map(|address| address as u32),
    };
    // Bit 0 marks a Thumb function.
    address.map(|address| address & !1).with_context(|| {
        format!("--stop-at: `{place}` is neither a symbol of the image nor a 32-bit address")
    })
}

/// Prints what comes from a UART that the plugin provides.
fn print_uart(mut journal: run::Journal, console: &Console) -> Result<()> {
    let mut uart = console.stream();
    while let Some(event) = journal.next()? {
        if let Event::Printed(byte) = event {
            uart.print(&[byte])?;
        }
    }
    Ok(uart.finish()?)
}
