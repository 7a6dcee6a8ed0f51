//! `cmn700 run`: boots images or a kernel under QEMU.

mod harness;
mod journal;
mod links;
mod linux;
mod monitor;
mod over_model;
#[path = "../../monitor/protocol.rs"]
mod protocol;
mod report;
mod stale;
mod unwind;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cmn700::Bus;
use cmn700::model::{Faults, Model};

use crate::elf::Elf;
use crate::qemu::{self, Board, Console, Defaults, Image, Machine, Qemu, Sink};
use crate::system::{Chip, SystemSpec, refuse_unused};
use crate::wire::mesh;
use crate::wire::setup::Item;
use crate::{Verdict, output};
pub use journal::Journal;
use over_model::Guest;
use protocol::MAX_CORES;

#[derive(clap::Args)]
pub struct Args {
    /// The firmware: an ELF file, a Pi's kernel.img, or with --machine any flat image
    #[arg(required_unless_present_any = ["kernel", "system"])]
    image: Option<PathBuf>,
    #[command(flatten)]
    harness: harness::Args,
    #[arg(long, value_name = "NAME|FILE", help = format!(
        "The machine to run on: a .toml file, or one of {} \
         [default: the one that the image was built for]", Machine::names()
    ))]
    machine: Option<PathBuf>,
    /// How many AArch64 cores there are
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=MAX_CORES as i64))]
    cores: u8,
    /// Give up after this many seconds; 0 never does [default: 30, or 300 for a kernel]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Wait for a debugger on this port of 127.0.0.1, with no time limit
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = "1234")]
    gdb: Option<u16>,
    /// Do not check that the guest synchronises the code that it writes
    #[arg(long)]
    no_stale_check: bool,
    #[command(flatten)]
    guest: qemu::Options,
    #[command(flatten)]
    mesh: over_model::Args,
    #[command(flatten)]
    linux: linux::Args,
}

pub fn seconds(text: &str) -> Result<Duration> {
    let duration = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.context("give a number of seconds that is 0 or more")
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let name = args.image.as_deref().and_then(Path::file_name).unwrap_or_default();
    if let Some(listing) = args.harness.listing(&name.to_string_lossy()) {
        return output::print(listing).map(|()| Verdict::Fine);
    }
    let mut spec = args.mesh.spec()?;
    if let Some(path) = &args.mesh.system {
        args.refuse_overridden_arguments(&spec).with_context(|| path.display().to_string())?;
    }
    let faults =
        args.mesh.faults.for_chips(&Vec::from_iter(spec.chips.iter().map(|it| &it.model)))?;
    for (chip, faults) in spec.chips.iter_mut().zip(&faults) {
        chip.model.inject(faults)?;
    }
    match &args.linux.kernel {
        Some(kernel) => args.run_kernel(kernel, spec, &faults[0]),
        None => args.run_images(spec, &faults),
    }
}

impl Args {
    /// Refuses an image or a machine on the command line that no chip of the system would use.
    fn refuse_overridden_arguments(&self, spec: &SystemSpec) -> Result<()> {
        let all_have = |has: fn(&Chip) -> bool| spec.chips.iter().all(has);
        let (images, machines) =
            (all_have(|it| it.image.is_some()), all_have(|it| it.machine.is_some()));
        refuse_unused("IMAGE", "image", self.image.is_some() && images)?;
        refuse_unused("--machine", "machine", self.machine.is_some() && machines)
    }

    fn run_kernel(&self, kernel: &Path, spec: SystemSpec, faults: &Faults) -> Result<Verdict> {
        let (machine, model) = (&Machine::of(Board::Monitor), &spec.chips[0].model);
        let (mut qemu, window) = (self.qemu(Board::Monitor, 0)?, monitor::window(model));
        let loaded = self.linux.load(kernel, &mut qemu, &window, self.cores)?;
        // A kernel is Non-secure software.
        let settings = monitor::Settings { non_secure: true, ..self.settings() };
        let journal = monitor::attach(&mut qemu, &loaded, model, faults, settings)?;
        let (console, window) = (self.console(0), Some(window));
        let guest = Guest { qemu, journal, stale_code: None, console, machine, elf: None, window };
        self.mesh.run(spec, vec![guest], self.limit(Duration::from_secs(300)))
    }

    fn run_images(&self, spec: SystemSpec, faults: &[Faults]) -> Result<Verdict> {
        let chips = spec.chips.iter().enumerate();
        let open = |(number, chip)| self.open(number, chip, spec.chips.len());
        let images: Vec<_> = chips.clone().map(open).collect::<Result<_>>()?;
        let elves: Vec<_> = images.iter().map(Image::elf).collect();
        let prepare = |(n, chip): (usize, _)| {
            self.prepare(n, chip, &images[n].machine, &elves[n], &faults[n])
        };
        let guests = chips.map(prepare).collect::<Result<_>>()?;
        if !self.harness.arguments.is_empty() {
            let arguments = self.harness.arguments.join(" ");
            eprintln!("note: the whole image runs, with `{arguments}` on its command line");
        }
        self.mesh.run(spec, guests, self.limit(Duration::from_secs(30)))
    }

    /// The image and the machine of chip `number`, which is one of `chips`.
    fn open(&self, number: usize, chip: &Chip, chips: usize) -> Result<Image> {
        let path = chip.image.as_ref().or(self.image.as_ref());
        let path =
            path.with_context(|| format!("chip {number} has no `image`, and none is given"))?;
        let is_joined = self.mesh.system.is_some();
        let aarch64 = if is_joined { Board::El3 } else { Board::Monitor };
        let machine = chip.machine.as_deref().or(self.machine.as_deref());
        let mut image = Image::open(path, machine, Defaults { aarch64, flat: None }, &self.guest)?;
        let machine = &mut image.machine;
        ensure!(
            !is_joined || machine.board != Board::Monitor,
            "the monitor runs only a chip on its own; use the machine el3 or el1"
        );
        ensure!(
            self.cores == 1 || machine.board.address_bits() > 32,
            "--cores: the machine {machine} has one core"
        );
        machine.set_chip(number, chips);
        for &(address, value) in &chip.constants {
            machine.set_constant(address, value).with_context(|| format!("chip {number}"))?;
        }
        Ok(image)
    }

    /// Sets up the QEMU of chip `number`, with its image, its mesh and its checks.
    fn prepare<'a>(
        &self,
        number: usize,
        chip: &Chip,
        machine: &'a Machine,
        elf: &'a Elf,
        faults: &Faults,
    ) -> Result<Guest<'a>> {
        let (mut qemu, model) = (self.qemu(machine.board, number)?, &chip.model);
        if machine.board.arm11().is_some() && self.gdb.is_none() {
            qemu.watch_vectors();
        }
        // Boot loaders, which have a prompt, come as flat images or run at EL3.
        if self.mesh.system.is_none() && (elf.is_flat() || machine.board == Board::El3) {
            qemu.forward_input();
        }
        qemu.boot(elf, chip.arguments.as_ref().unwrap_or(&self.harness.arguments))?;
        let (journal, window) = if machine.board == Board::Monitor {
            // The N1 lacks the Outer Shareable and range TLBIs. A kernel keeps it, to boot sooner.
            qemu.args(["-cpu", "max,sve=off"]);
            let loaded = monitor::Loaded::of(elf)?;
            let journal = monitor::attach(&mut qemu, &loaded, model, faults, self.settings())?;
            (journal, Some(monitor::window(model)))
        } else {
            machine.set_up(&mut qemu.plugin);
            let window = self.add_window(&mut qemu, machine, elf, model, faults)?;
            (Journal::of_plugin(&mut qemu, Item::Bus)?, window)
        };
        let stale_code = match self.no_stale_check {
            true => None,
            false => stale::watch(&mut qemu, machine.board)?,
        };
        let console = self.console(number);
        Ok(Guest { qemu, journal, stale_code, console, machine, elf: Some(elf), window })
    }

    /// Has the plugin put `model` behind its window, and returns the window's addresses. There is
    /// none if the machine offers this image no mesh and no option asks for one.
    fn add_window(
        &self,
        qemu: &mut Qemu,
        machine: &Machine,
        elf: &Elf,
        model: &Model,
        faults: &Faults,
    ) -> Result<Option<std::ops::Range<u64>>> {
        if self.mesh == Default::default() && !machine.offers_mesh(elf) {
            return Ok(None);
        }
        let base = if self.mesh.system.is_some() { model.window().base } else { model.base() };
        let window = machine.window(model, base, elf)?;
        let words = [vec![window.start, window.end], mesh::pack(&model.image(), faults)].concat();
        qemu.plugin.add(Item::Window, &words);
        for (item, wanted) in
            [(Item::NonSecure, self.mesh.non_secure), (Item::Trace, self.mesh.trace)]
        {
            if wanted {
                qemu.plugin.add(item, &[]);
            }
        }
        Ok(Some(window))
    }

    fn settings(&self) -> monitor::Settings {
        let over_model::Args { non_secure, trace, ref output, .. } = self.mesh;
        monitor::Settings { non_secure, trace, mirror: output.is_some() }
    }

    fn qemu(&self, board: Board, chip: usize) -> Result<Qemu> {
        let mut qemu = Qemu::new(board, &self.guest)?;
        if self.cores > 1 {
            qemu.args(["-smp", &self.cores.to_string()]);
        }
        if let Some(first) = self.gdb {
            let port = usize::from(first) + chip;
            qemu.args(["-S", "-gdb", &format!("tcp:127.0.0.1:{port}")]);
            eprintln!("Waiting for a debugger: target remote 127.0.0.1:{port}");
        }
        Ok(qemu)
    }

    fn console(&self, chip: usize) -> Console {
        let label = self.mesh.system.as_ref().map(|_| format!("chip {chip}: "));
        Console::new(
            Sink::Stdout,
            label.or(self.mesh.trace.then(String::new)),
            self.guest.until.clone(),
        )
    }

    /// How long the guests may run.
    fn limit(&self, default: Duration) -> Option<Duration> {
        Some(self.timeout.unwrap_or(default)).filter(|limit| !limit.is_zero() && self.gdb.is_none())
    }
}
