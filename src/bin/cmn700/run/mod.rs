//! `cmn700 run`: boots an image under QEMU.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::Verdict;
use crate::elf::{self, Elf};
use crate::qemu::{Control, Machine, Outcome, Qemu};

#[derive(clap::Args)]
pub struct Args {
    /// The firmware: an ELF file that exits by semihosting
    image: PathBuf,
    /// The machine to run on [default: the one that the image was built for]
    #[arg(long)]
    machine: Option<Machine>,
    /// Give up after this many seconds; 0 never does
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Wait for a debugger on this port of 127.0.0.1, with no time limit
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = "1234")]
    gdb: Option<u16>,
}

pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f32(text.parse()?)?)
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let bytes = elf::read(&args.image)?;
    let elf = Elf::parse(&args.image, &bytes)?;
    let mut qemu = Qemu::new(Machine::for_image(&elf, args.machine)?);
    qemu.boot(&elf)?;
    if let Some(port) = args.gdb {
        qemu.args(["-S", "-gdb", &format!("tcp:127.0.0.1:{port}")]);
        eprintln!("Waiting for a debugger: target remote 127.0.0.1:{port}");
    }
    let timeout = Some(args.timeout).filter(|limit| !limit.is_zero() && args.gdb.is_none());
    Ok(judge(&qemu.run(timeout, Control::pc)?, &elf, args.timeout))
}

/// Says what went wrong with a run, if anything did.
pub fn judge(outcome: &Outcome<u64>, elf: &Elf, timeout: Duration) -> Verdict {
    match *outcome {
        Outcome::Exited(0) => return Verdict::Fine,
        Outcome::Exited(status) => eprintln!("error: the guest exited with status {status}"),
        Outcome::Died => eprintln!("error: the guest crashed, and QEMU with it"),
        Outcome::TimedOut(pc) => {
            eprintln!("error: timed out: the guest still ran after {timeout:?}");
            pc.inspect(|&pc| eprintln!("{}", elf.symbols().locate(pc)));
        }
    }
    Verdict::Failed
}
