//! A run under the monitor, from choosing the mesh to the verdict.

use std::ops::Range;
use std::path::PathBuf;
use std::{iter, thread};

use anyhow::Result;
use cmn700::model::View;

use super::monitor::{self, Guest, Settings};
use super::protocol::{LAST_ACCESS, MAX_CORES, MONITOR, Site};
use super::report::{Listener, locate};
use super::{Limit, judge};
use crate::elf::Elf;
use crate::qemu::{Control, Qemu};
use crate::{Verdict, mesh, output};

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "monitor")]
#[command(next_help_heading = "Under the monitor")]
pub struct Args {
    #[arg(long, value_name = "M", help = format!("{} [default: rdn2]", mesh::HELP))]
    mesh: Option<PathBuf>,
    #[command(flatten)]
    loading: mesh::Options,
    /// Give the guest the Non-secure view of the registers
    #[arg(long)]
    non_secure: bool,
    /// How many cores there are. The guest starts all but the first through PSCI [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_CORES as i64))]
    cores: Option<u8>,
    /// Print each access to the mesh's registers, decoded
    #[arg(long)]
    trace: bool,
    /// Write the registers, as the guest left them, to this dump file
    #[arg(long, value_name = "DUMP")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn cores(&self) -> u8 {
        self.cores.unwrap_or(1)
    }

    /// Runs the guest that `load` puts into `qemu`, given the addresses of the window.
    pub fn run(
        &self,
        mut qemu: Qemu,
        limit: Limit,
        elf: Option<&Elf>,
        load: impl FnOnce(&mut Qemu, &Range<u64>) -> Result<Guest>,
    ) -> Result<Verdict> {
        self.output.as_deref().map(output::check_dump).transpose()?;
        let mut model = self.loading.load(self.mesh.as_deref().unwrap_or("rdn2".as_ref()))?;
        let guest = load(&mut qemu, &monitor::window(&model))?;
        qemu.args(["-smp", &self.cores().to_string()]);
        // A kernel is Non-secure software.
        let non_secure = self.non_secure || elf.is_none();
        // The guest exits without the monitor's knowing, so a dump has to be kept up on this side.
        let mirror = self.output.is_some();
        let settings = Settings { non_secure, trace: self.trace || mirror, mirror };
        let events = monitor::attach(&mut qemu, &guest, &model, settings)?;

        let view = if non_secure { View::NonSecure } else { View::Secure };
        // A run with no time limit may well end with Ctrl-C, which must not lose the findings.
        let live = self.trace || limit.is_none();
        let listener = Listener { model: &mut model, view, trace: self.trace, live, elf };
        let mut last_access = None;
        let (outcome, tally) = thread::scope(|scope| {
            let tally = scope.spawn(|| listener.listen(events));
            let outcome = qemu.run(limit, |control: &mut Control| {
                last_access = control.words::<3>(LAST_ACCESS).filter(|&[pc, ..]| pc != 0);
                control.pc().filter(|pc| !MONITOR.contains(pc))
            });
            (outcome, tally.join().expect("listening does not panic"))
        });
        let (outcome, tally) = (outcome?, tally?);

        tally.print()?;
        let verdict = match &tally.stop {
            Some(why) => {
                eprintln!("error: {why}");
                Verdict::Failed
            }
            None => judge(&outcome, elf, limit),
        };
        if let Some([pc, link, offset]) = last_access {
            let place =
                locate(elf.map(Elf::symbols).as_ref(), Site { pc, link, frame: 0 }, iter::empty());
            eprintln!("  its last access to the mesh: {}\n{place}", model.describe(offset as u32));
        }
        if let Some(path) = &self.output {
            let mut image = model.image();
            tally.moved.iter().for_each(|(&offset, &value)| image.set(offset, value));
            output::write_dump(path, &image)?;
        }
        Ok(if tally.violations > 0 { Verdict::Failed } else { verdict })
    }
}
