//! Runs one guest on each chip, follows their journals, and gives the verdict.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{iter, thread};

use anyhow::Result;
use cmn700::model::Model;

use super::journal::{Clues, Journal};
use super::links::Links;
use super::protocol::MONITOR;
use super::report::{Listener, Summary, locate};
use super::stale;
use crate::elf::Elf;
use crate::findings::Findings;
use crate::qemu::{Board, Console, Machine, Outcome, Qemu};
use crate::system::{self, Chip, SystemSpec};
use crate::wire::event::Site;
use crate::{Verdict, audit, faults, mesh, output};

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "over-model")]
#[command(next_help_heading = "The mesh")]
pub struct Args {
    #[arg(long, value_name = "M", help = format!("{} [default: rdn2]", mesh::HELP))]
    mesh: Option<PathBuf>,
    #[command(flatten)]
    loading: mesh::Options,
    #[arg(long, value_name = "FILE", conflicts_with = "kernel", help = format!("Run several chips at once. {}", system::HELP))]
    pub system: Option<PathBuf>,
    /// Make every access Non-secure
    #[arg(long)]
    pub non_secure: bool,
    /// Print each access to the mesh's registers, decoded
    #[arg(long)]
    pub trace: bool,
    /// Write the registers, as the guest left them, to this dump file
    #[arg(long, value_name = "DUMP")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub faults: faults::Args,
}

/// One chip's QEMU, ready to start.
pub struct Guest<'a> {
    pub qemu: Qemu,
    pub journal: Journal,
    /// The journal of the check for stale code, if the guest is checked.
    pub stale_code: Option<Journal>,
    pub console: Console,
    pub machine: &'a Machine,
    pub elf: Option<&'a Elf<'a>>,
    /// The addresses at which the guest sees the mesh, if it has one.
    pub window: Option<Range<u64>>,
}

/// What became of a guest.
struct Ended {
    failure: Option<String>,
    summary: Summary,
}

impl Args {
    /// The chips as they start. Without a system file there is one.
    pub fn spec(&self) -> Result<SystemSpec> {
        let mesh = self.mesh.as_deref();
        let spec = match &self.system {
            Some(path) => SystemSpec::read(path, mesh, &self.loading)?,
            None => {
                let model = self.loading.load(mesh.unwrap_or("rdn2".as_ref()))?;
                let (machine, image, arguments, constants) = Default::default();
                let chip =
                    Chip { model, mesh: self.mesh.clone(), machine, image, arguments, constants };
                SystemSpec { chips: vec![chip], links: Vec::new() }
            }
        };
        let meshes = || spec.chips.iter().flat_map(|chip| &chip.mesh);
        self.dumps(spec.chips.len()).try_for_each(|path| output::check_dump(&path, meshes()))?;
        Ok(spec)
    }

    /// The file for each chip's registers, if `--output` asks for them.
    fn dumps(&self, chips: usize) -> impl Iterator<Item = PathBuf> {
        let name = move |path: &Path, chip| match chips {
            1 => path.into(),
            _ => system::numbered(path, chip),
        };
        self.output.iter().flat_map(move |path| (0..chips).map(move |chip| name(path, chip)))
    }

    /// Runs a guest on each chip of `spec`, all at once.
    pub fn run(
        &self,
        spec: SystemSpec,
        mut guests: Vec<Guest>,
        limit: Option<Duration>,
    ) -> Result<Verdict> {
        let links = self.system.is_some().then(|| Links::new(&spec)).transpose()?;
        let before: Vec<_> = spec.chips.into_iter().map(|chip| chip.model).collect();
        let mut models = before.clone();
        for (chip, (guest, model)) in guests.iter_mut().zip(&mut models).enumerate() {
            if let Some(links) = &links {
                links.attach(&mut guest.qemu, chip)?;
                model.expect_far_ends();
            }
        }
        // A run with no time limit may well end with Ctrl-C, which must not lose the findings.
        let findings = Mutex::new(Findings::new(guests.len(), self.trace || limit.is_none()));
        let run = |(chip, (guest, model)): (usize, (Guest, &mut Model))| {
            let ended = guest.run(chip, model, self.trace, &findings, limit);
            links.as_ref().map(|links| links.finish(chip)).transpose()?;
            ended
        };
        let ended = thread::scope(|scope| {
            let mut chips = guests.into_iter().zip(&mut models).enumerate();
            let first = chips.next();
            let others: Vec<_> = chips.map(|chip| scope.spawn(move || run(chip))).collect();
            let others = others.into_iter().map(|it| it.join().expect("running does not panic"));
            first.map(run).into_iter().chain(others).collect::<Result<Vec<_>>>()
        })?;

        ended.iter().flat_map(|it| &it.summary.notes).try_for_each(output::line)?;
        let rules = findings.into_inner().expect("adding does not panic").finish()?;
        let failures: Vec<_> = ended.iter().filter_map(|it| it.failure.as_ref()).collect();
        failures.iter().for_each(|failure| eprintln!("error: {failure}"));
        for ((path, model), ended) in self.dumps(models.len()).zip(&models).zip(&ended) {
            let mut image = model.image();
            ended.summary.moved.iter().for_each(|(&offset, &value)| image.set(offset, value));
            output::write_dump(&path, &image)?;
        }
        let audit = audit::after_run(&before, models, &spec.links)?;
        let is_fine = failures.is_empty() && [rules, audit] == [Verdict::Fine; 2];
        Ok(if is_fine { Verdict::Fine } else { Verdict::Failed })
    }
}

impl Guest<'_> {
    fn run(
        self,
        chip: usize,
        model: &mut Model,
        trace: bool,
        findings: &Mutex<Findings>,
        limit: Option<Duration>,
    ) -> Result<Ended> {
        let Self { qemu, mut journal, stale_code, console, machine, elf, window } = self;
        let listener =
            Listener { chip, model, window, trace, machine, elf, console: &console, findings };
        let (outcome, listened, notes) = thread::scope(|scope| {
            // A journal closes if listening fails, so that QEMU does not wait to write to it.
            let listened = scope
                .spawn(move || anyhow::Ok((listener.listen(&mut journal)?, journal.into_clues())));
            let notes = scope.spawn(move || match stale_code.zip(elf) {
                Some((journal, elf)) => stale::listen(journal, elf, chip, findings),
                None => Ok(Vec::new()),
            });
            let (outcome, why) = (qemu.run(&console, limit), "listening does not panic");
            (outcome, listened.join().expect(why), notes.join().expect(why))
        });
        let (mut outcome, (mut summary, clues)) = (outcome?, listened?);
        summary.notes.extend(notes?);

        // A place inside the monitor would tell the user nothing.
        if let Outcome::TimedOut { pc, .. } = &mut outcome {
            pc.take_if(|pc| machine.board == Board::Monitor && MONITOR.contains(pc));
        }
        let clue = clue(&outcome, &clues, model, elf).unwrap_or_default();
        let stop = summary.stop.take().filter(|_| !console.has_reached());
        let failure = stop.or_else(|| outcome.failure(&console, elf));
        Ok(Ended { failure: failure.map(|it| format!("{}{it}{clue}", console.label())), summary })
    }
}

/// Lines that follow a time-out or a lock-up, and say what led to it.
fn clue(outcome: &Outcome, clues: &Clues, model: &Model, elf: Option<&Elf>) -> Option<String> {
    /// No block of a Cortex-M's code crosses from one such page to the next.
    const PAGE: u64 = 0x400;
    let (what, site) = match *outcome {
        Outcome::TimedOut { .. } => {
            let [pc, link, offset] = clues.last_access?;
            let register = model.describe(offset as u32);
            (format!("its last access to the mesh: {register}"), Site { pc, link, frame: 0 })
        }
        Outcome::LockedUp { pc } => {
            // The latest block is the one that locked up, unless that could not even be fetched.
            let [latest, before] = clues.last_blocks;
            let pc = if latest >= pc && latest / PAGE == pc / PAGE { before } else { latest };
            ("just before that, the guest was".into(), Site { pc, ..Site::default() })
        }
        _ => return None,
    };
    Some(format!("\n  {what}\n{}", locate(elf.map(Elf::symbols).as_ref(), site, iter::empty())))
}
