//! The driver's calls as data, to be drawn at random and made by freshly started firmware.

use cmn700::link::{LinkState, Links};
use cmn700::model::{Model, Recorder, Severity};
use cmn700::sam::Io;
use cmn700::{Bus, Cmn, Error, Node, Running, Step, Timeout};
use fastrand::Rng;

use crate::boards::{Board, Table, any_io};
use crate::chip::{Chip, one_in};
use crate::intent::Intent;
use crate::notes::Notes;

/// Addresses are without the chip's offset.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    Apply(Board),
    Remap(Board),
    AddIo(Io),
    RemapIo(Io),
    ResizeIo {
        base: u64,
        size: u64,
    },
    RemoveIo {
        base: u64,
    },
    PollUp(Links<'static>, u16),
    PollDown(Links<'static>, u16),
    LinkDown(Links<'static>, u16),
    Suspend(Links<'static>),
    /// With what was running, as the driver and as the test noted it.
    Resume(Running, &'static Intent),
    PowerUpExternal,
}

/// A mesh in some state, and what its firmware remembers.
#[derive(Clone)]
pub struct State {
    pub model: Model,
    pub intent: Intent,
    /// The call that undoes a `suspend` from here, or the last one.
    pub resume: Option<Call>,
}

/// What came of a call.
pub struct Outcome {
    /// Whether it got to its end. Only a link that waits for another does not.
    pub result: Result<bool, Error>,
    pub writes: usize,
}

impl Call {
    /// How many kinds of call are drawn, each as often. The last eight apply a configuration.
    pub const KINDS: usize = 18;

    /// Any call that makes some sense on a mesh that was told `intent`.
    pub fn any(rng: &mut Rng, chip: &Chip, intent: &Intent, resume: Option<Call>) -> Self {
        let draw = || Self::of_kind(rng.usize(..Self::KINDS), rng, chip, intent, resume);
        std::iter::repeat_with(draw).flatten().next().unwrap()
    }

    /// The same, if one of this `kind` does.
    pub fn of_kind(
        kind: usize,
        rng: &mut Rng,
        chip: &Chip,
        intent: &Intent,
        resume: Option<Call>,
    ) -> Option<Self> {
        let (board, links) = (intent.board, intent.links());
        let held = rng.choice(board.io()).copied();
        let gateway = rng.choice(links.gateways).map(|gateway| gateway.logical_id);
        let call = match kind {
            0 => Some(Self::AddIo(any_io(rng, chip, board.dram()))),
            1 => {
                let resized = held.map(|io| Io::new(io.range.base, io.range.size * 2, io.target));
                Some(Self::RemapIo(
                    resized
                        .filter(|_| rng.bool())
                        .unwrap_or_else(|| any_io(rng, chip, board.dram())),
                ))
            }
            2 => held.map(|it| Self::ResizeIo {
                base: it.range.base,
                size: it.range.size << rng.u8(..3) >> 1,
            }),
            3 => held.map(|it| Self::RemoveIo { base: it.range.base }),
            4 => gateway.map(|id| Self::PollUp(links, id)),
            5 => gateway.map(|id| Self::PollDown(links, id)),
            6 => gateway.map(|id| Self::LinkDown(links, id)),
            7 => Some(Self::Suspend(links)),
            8 => resume,
            9 => chip.external.map(|_| Self::PowerUpExternal),
            10 => Some(Self::Apply(board.grown(rng, chip))),
            _ => Some(Self::any_configuration(rng, chip, board)),
        }?;
        // Only the caller's word keeps an unsafe call from hiding the window, so it is not given.
        Some(match (call, intent.after(&call, true).hides_window(chip)) {
            (Self::Remap(board), true) => Self::Apply(board),
            (Self::RemapIo(io), true) => Self::AddIo(io),
            _ => call,
        })
    }

    /// A new board or the `present` one: whole, one of its tables, or several.
    fn any_configuration(rng: &mut Rng, chip: &Chip, present: Board) -> Self {
        let tables = match rng.u8(..4) {
            0 => Table::ALL.to_vec(),
            1 => Table::ALL.into_iter().filter(|_| rng.bool()).collect(),
            _ => Vec::from_iter(rng.choice(Table::ALL)),
        };
        let kept_dram = present.map.dram.filter(|_| !tables.contains(&Table::Dram));
        let board = if one_in(rng, 4) { present } else { Board::any(rng, chip, kept_dram) };
        if rng.bool() { Self::Apply(board.only(&tables)) } else { Self::Remap(board.only(&tables)) }
    }

    /// Whether it is one that firmware may make without `unsafe`, and that changes a table.
    pub fn is_guarded(&self) -> bool {
        matches!(self, Self::Apply(_) | Self::AddIo(_) | Self::ResizeIo { .. })
    }

    /// Starts firmware on `bus`, and makes the call. If the external RN-SAM is `in_service`, the
    /// firmware says so first.
    pub fn make(&self, chip: &Chip, bus: &mut dyn Bus, in_service: bool) -> Outcome {
        with_driver(chip, bus, |cmn| {
            if let (Some(id), true) = (chip.external, in_service) {
                cmn.external_powered_up(id).unwrap();
            }
            cmn.bus().writes.clear();
            let result = self.on(chip, cmn);
            Outcome { result, writes: cmn.bus().writes.len() }
        })
    }

    fn on(&self, chip: &Chip, cmn: &mut Driver) -> Result<bool, Error> {
        let moved = |io: Io| Io::new(io.range.base + chip.offset(), io.range.size, io.target);
        // SAFETY: no traffic runs on the model.
        unsafe {
            match *self {
                Self::Apply(board) => cmn.apply(&board.config())?,
                Self::Remap(board) => cmn.remap(&board.config())?,
                Self::AddIo(io) => cmn.add_io(moved(io))?,
                Self::RemapIo(io) => cmn.remap_io(moved(io))?,
                Self::ResizeIo { base, size } => cmn.resize_io(base + chip.offset(), size)?,
                Self::RemoveIo { base } => cmn.remove_io(base + chip.offset())?,
                Self::PollUp(links, id) => return poll(|| cmn.poll_link_up(&links, id)),
                Self::PollDown(links, id) => return poll(|| cmn.poll_link_down(&links, id)),
                Self::LinkDown(links, id) => cmn.link_down(&links, id)?,
                Self::Suspend(links) => cmn.suspend(&links)?,
                Self::Resume(running, intent) => cmn.resume(&intent.links(), &running)?,
                Self::PowerUpExternal => cmn.external_powered_up(chip.external.unwrap())?,
            }
        }
        Ok(true)
    }
}

/// The model's far ends answer at once, so a few polls pass every point where the chips meet.
fn poll(mut step: impl FnMut() -> Result<LinkState, Error>) -> Result<bool, Error> {
    for _ in 0..8 {
        match step()? {
            LinkState::Done => return Ok(true),
            LinkState::Waiting(Step::SnoopLink) => return Ok(false),
            LinkState::Waiting(_) => {}
        }
    }
    panic!("the link is stuck: {:?}", step());
}

pub type Driver<'a> = Cmn<'a, Recorder<&'a mut dyn Bus>>;

pub fn with_driver<T>(chip: &Chip, bus: &mut dyn Bus, work: impl FnOnce(&mut Driver) -> T) -> T {
    let mut nodes = vec![Node::EMPTY; chip.mesh().nodes().len()];
    let bus = Recorder::new(&mut *bus as &mut dyn Bus);
    let mut cmn = Cmn::discover_with(bus, &mut nodes, &chip.model.unread()).unwrap();
    cmn.set_timeout(Timeout::polls(4));
    work(&mut cmn)
}

/// Checks the model's report, and starts a new one. The mesh has been through `intents`.
pub fn assert_no_rule_broken(model: &mut Model, intents: &[&Intent]) {
    let report = model.take_report();
    // The model warns of a map that is released while its homes are off.
    let may_warn =
        intents.iter().any(|it| it.homes_on != Some(true) && !it.board.dram().is_empty());
    assert!(report.is_clean() || may_warn && report.count(Severity::Violation) == 0, "{report}");
}

impl State {
    pub fn reset(chip: &Chip) -> Self {
        Self { model: chip.model.clone(), intent: Intent::reset(chip), resume: None }
    }

    pub fn any_call(&self, rng: &mut Rng, chip: &Chip) -> Call {
        let resume = self.resume.filter(|_| self.intent.homes_on != Some(true) && rng.bool());
        resume.unwrap_or_else(|| Call::any(rng, chip, &self.intent, self.resume))
    }

    /// Makes `call`. A refusal must write nothing.
    pub fn make(&mut self, chip: &Chip, call: &Call, notes: &mut Notes) -> Result<(), Error> {
        notes.add(format!("{call:x?}"));
        let Outcome { result, writes } = call.make(chip, &mut self.model, self.intent.external);
        notes.add(format!("  gives {result:x?}"));
        assert!(result.is_ok() || writes == 0, "it was refused, but wrote");
        let after = self.intent.after(call, result?);
        assert_no_rule_broken(&mut self.model, &[&self.intent, &after]);
        self.intent = after;
        if self.intent.homes_on == Some(true) {
            let running =
                with_driver(chip, &mut self.model, |cmn| cmn.running(&self.intent.links()));
            self.resume =
                Some(Call::Resume(running.unwrap(), Box::leak(self.intent.clone().into())));
        } else if matches!(call, Call::Apply(board) | Call::Remap(board) if board.links.is_some()) {
            // What was running was noted for other links.
            self.resume = None;
        }
        Ok(())
    }
}
