//! `cmn700 run`: boots an image or a kernel under QEMU.

mod harness;
mod linux;
mod monitor;
mod over_model;
#[path = "../../monitor/protocol.rs"]
mod protocol;
mod report;
mod unwind;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::elf::{self, Elf};
use crate::qemu::{Control, Machine, Outcome, Qemu, Unhandled};
use crate::{Verdict, output};
use monitor::Guest;

#[derive(clap::Args)]
pub struct Args {
    /// The firmware: an ELF file that exits by semihosting
    #[arg(required_unless_present = "kernel")]
    image: Option<PathBuf>,
    #[command(flatten)]
    harness: harness::Args,
    /// The machine to run on [default: the one that the image was built for]
    #[arg(long)]
    machine: Option<Machine>,
    /// Give up after this many seconds; 0 never does [default: 30, or 300 for a kernel]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Wait for a debugger on this port of 127.0.0.1, with no time limit
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = "1234")]
    gdb: Option<u16>,
    #[command(flatten)]
    monitor: over_model::Args,
    #[command(flatten)]
    linux: linux::Args,
}

/// How long a guest may run.
type Limit = Option<Duration>;

pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub fn execute(args: &Args) -> Result<Verdict> {
    match (&args.image, &args.linux.kernel) {
        (Some(image), _) => args.run_image(image),
        (None, Some(kernel)) => {
            let (qemu, limit) = args.qemu(Machine::Monitor, Duration::from_secs(300));
            args.monitor.run(qemu, limit, None, |qemu, window| {
                args.linux.load(kernel, qemu, window, args.monitor.cores())
            })
        }
        (None, None) => unreachable!("clap requires one of the two"),
    }
}

impl Args {
    fn run_image(&self, path: &Path) -> Result<Verdict> {
        let bytes = elf::read(path)?;
        let elf = Elf::parse(path, &bytes)?;
        let machine = Machine::for_image(&elf, self.machine)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(listing) = self.harness.listing(&name) {
            return output::print(listing).map(|()| Verdict::Fine);
        }
        let (mut qemu, limit) = self.qemu(machine, Duration::from_secs(30));
        if machine.is_arm11() && self.gdb.is_none() {
            qemu.watch_vectors();
        }
        qemu.boot(&elf)?;
        if !self.harness.arguments.is_empty() {
            let arguments = self.harness.arguments.join(" ");
            eprintln!("note: the whole image runs, with `{arguments}` on its command line");
            qemu.set_command_line(&format!("{name} {arguments}"));
        }
        if machine == Machine::Monitor {
            // The N1 lacks the Outer Shareable and range TLBIs. A kernel keeps it, to boot sooner.
            qemu.args(["-cpu", "max,sve=off"]);
            return self.monitor.run(qemu, limit, Some(&elf), |_, _| Guest::of(&elf));
        }
        ensure!(
            self.monitor == Default::default(),
            "{} runs on the machine {machine}, but --mesh and the other options of the monitor \
             are for AArch64 images that do not link the model",
            path.display()
        );
        Ok(judge(&qemu.run(limit, Control::pc)?, Some(&elf), limit))
    }

    fn qemu(&self, machine: Machine, default_limit: Duration) -> (Qemu, Limit) {
        let mut qemu = Qemu::new(machine);
        let Some(port) = self.gdb else {
            let limit = self.timeout.unwrap_or(default_limit);
            return (qemu, (!limit.is_zero()).then_some(limit));
        };
        qemu.args(["-S", "-gdb", &format!("tcp:127.0.0.1:{port}")]);
        eprintln!("Waiting for a debugger: target remote 127.0.0.1:{port}");
        (qemu, None)
    }
}

/// Says what went wrong with a run, if anything did.
pub fn judge(outcome: &Outcome<u64>, elf: Option<&Elf>, limit: Limit) -> Verdict {
    match *outcome {
        Outcome::Exited(0) => return Verdict::Fine,
        Outcome::Exited(status) => eprintln!("error: the guest exited with status {status}"),
        Outcome::Died => eprintln!("error: the guest crashed, and QEMU with it"),
        Outcome::Unhandled(Unhandled { exception, link }) => {
            eprintln!("error: the guest has no handler for {exception}");
            if let Some(elf) = elf {
                // Two bytes back lies inside the instruction, whether it is ARM or Thumb.
                let before = elf.symbols().within(link.wrapping_sub(2));
                eprintln!("    just before {link:#x}{before}");
            }
        }
        Outcome::TimedOut(pc) => {
            let limit = limit.unwrap_or_default();
            eprintln!("error: timed out: the guest still ran after {limit:?} (see --timeout)");
            if let Some((pc, elf)) = pc.zip(elf) {
                eprintln!("{}", elf.symbols().locate(pc));
            }
        }
    }
    Verdict::Failed
}
