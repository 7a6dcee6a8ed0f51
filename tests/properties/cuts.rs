//! After a call that was cut off at any write, any other call ends as if nothing had been cut, or
//! is refused and says what to apply.

use cmn700::audit::Severity;
use cmn700::mesh::NodeKind;
use cmn700::model::{Halves, Model, Recorder, Split, Write};
use cmn700::{Bus, Error};
use fastrand::Rng;

use crate::boards::{Board, Table};
use crate::calls::{Call, Outcome, State, assert_no_rule_broken, with_driver};
use crate::campaign::campaign;
use crate::chip::{Chip, one_in};
use crate::intent::Intent;
use crate::notes::Notes;
use crate::probes::{Probes, compare};

/// About how many of a call's writes most seeds cut it at. A few cut it at every write.
const CUTS: usize = 6;

const LINK_STATUS: [(NodeKind, u32); 3] =
    [(NodeKind::CcgRa, 0x1c08), (NodeKind::CcgHa, 0x1c08), (NodeKind::CcgLa, 0xe28)];

#[test]
fn whole_writes() {
    cut_calls(Halves::Together);
}

#[test]
fn the_low_half_first() {
    cut_calls(Halves::LowFirst);
}

#[test]
fn the_high_half_first() {
    cut_calls(Halves::HighFirst);
}

fn cut_calls(halves: Halves) {
    campaign(60, |rng| {
        // Each way of writing gets meshes and calls of its own.
        let rng = &mut Rng::with_seed(rng.u64(..) ^ halves as u64);
        let kind = rng.usize(..Call::KINDS);
        let (chip, start, _earlier, (call, writes, whole)) = loop {
            let chip = Chip::lean(rng);
            let mut notes = Notes::of(format!("{:?}", chip.features));
            let start = earlier_state(rng, &chip, &mut notes);
            if let Some(first) = first_call(rng, &chip, &start, kind, halves) {
                break (chip, start, notes, first);
            }
        };
        let (chip, _first) = (&chip, Notes::of(format!("The first call is {call:x?}")));
        let trial = Trial { chip, start: &start, call, whole: &whole };

        // The model answers at once, so the writes alone bring it to where the call was.
        let (mut model, mut was_refused) = (start.model.clone(), false);
        let cuts = if one_in(rng, 16) { writes.len() } else { CUTS };
        for (count, write) in writes.iter().enumerate() {
            if count > 0 && rng.usize(..writes.len()) < cuts {
                let next = model.describe(write.offset);
                let _cut = Notes::of(format!(
                    "It is cut before write {count} of {}, to {next}",
                    writes.len()
                ));
                trial.repeat(rng, model.clone());
                for _ in 0..2 {
                    was_refused |= !trial.follow(rng, model.clone());
                }
            }
            // The call read each answer of a link before its next step.
            for (kind, status) in LINK_STATUS {
                let agents = start.model.mesh().all(kind).filter_map(|agent| agent.offset());
                agents.for_each(|agent| _ = model.read64(agent + status));
            }
            match write.bytes {
                4 => model.write32(write.offset, write.value as u32),
                _ => model.write64(write.offset, write.value),
            }
        }
        was_refused
    });
}

/// Reset, or a board and a few calls after it.
fn earlier_state(rng: &mut Rng, chip: &Chip, notes: &mut Notes) -> State {
    let mut state = State::reset(chip);
    if chip.external.is_some() && rng.bool() {
        state.make(chip, &Call::PowerUpExternal, notes).unwrap();
    }
    if !one_in(rng, 6) {
        _ = (0..8)
            .any(|_| state.make(chip, &Call::Apply(Board::any(rng, chip, None)), notes).is_ok());
        for _ in 0..rng.u8(..4) {
            _ = state.make(chip, &state.any_call(rng, chip), notes);
        }
    }
    state
}

/// A call of this `kind` that takes several writes from `start`, those writes, and the state after.
fn first_call(
    rng: &mut Rng,
    chip: &Chip,
    start: &State,
    kind: usize,
    halves: Halves,
) -> Option<(Call, Vec<Write>, State)> {
    (0..4).find_map(|_| {
        let call = Call::of_kind(kind, rng, chip, &start.intent, start.resume)?;
        let mut bus = Split { bus: Recorder::new(start.model.clone()), halves };
        let outcome = call.make(chip, &mut bus, start.intent.external);
        let intent = start.intent.after(&call, outcome.result.ok().filter(|_| outcome.writes > 1)?);
        // What was running was noted for the links that there were.
        let resume = start.resume.filter(|_| intent.links() == start.intent.links());
        let Recorder { bus: model, writes, .. } = bus.bus;
        Some((call, writes, State { model, intent, resume }))
    })
}

/// A first call, and the states before and after the whole of it.
struct Trial<'a> {
    chip: &'a Chip,
    start: &'a State,
    call: Call,
    whole: &'a State,
}

impl Trial<'_> {
    /// Making the same call again leaves the registers as the whole call does.
    fn repeat(&self, rng: &mut Rng, mut model: Model) {
        let (chip, intent) = (self.chip, &self.whole.intent);
        let is_lone = chip.has_one_sam();
        let is_empty = intent.board.dram().is_empty()
            && intent.board.io().is_empty()
            && intent.board.map.gic == Some(None);
        if is_lone && is_empty {
            // Stalled, such a map is as reset left it, and routes as it would once released.
            return;
        }
        let mut make = |call: Call| call.make(chip, &mut model, self.start.intent.external).result;
        match (make(self.call), self.call) {
            // If only the idle half of the last write was lost, a removal has nothing left to do.
            (Ok(_), _) | (Err(Error::NoSuchRange { .. }), Call::RemoveIo { .. }) => {}
            // No other map shows which addresses were in use before a lone one was torn.
            (Err(Error::WouldRemap(_)), Call::Apply(board)) if is_lone => {
                make(Call::Remap(board)).unwrap();
            }
            (Err(error), _) => panic!("repeating it gives {error:x?}"),
        }
        let (ours, whole) = (model.image(), self.whole.model.image());
        if ours != whole {
            // Where the I/O ranges had a gap, the ranges may end up in other slots.
            let offsets = ours.values().chain(whole.values()).map(|(offset, _)| offset);
            for offset in offsets.filter(|&it| ours.get(it) != whole.get(it)) {
                let (site, found) = (model.describe(offset).to_string(), ours.get(offset));
                let is_slot = site.contains("non_hash") || site.contains("aggr_mode");
                assert!(is_slot, "{site} holds {found:#x}, not {:#x}", whole.get(offset));
            }
            let probes = Probes::of(rng, chip, &[&self.start.intent, intent]);
            self.check(&mut model, &probes, std::slice::from_ref(intent));
        }
        assert_no_rule_broken(&mut model, &[&self.start.intent, &self.whole.intent]);
    }

    /// Makes any other call. Returns whether that found nothing half written.
    fn follow(&self, rng: &mut Rng, mut model: Model) -> bool {
        let (chip, mut whole) = (self.chip, self.whole.intent.clone());
        // Firmware declares an external RN-SAM before the call that finishes the job. That is never
        // refused, and the RN-SAM waits with the others, so one more call follows it.
        let call = loop {
            match Call::any(rng, chip, &whole, self.whole.resume) {
                Call::PowerUpExternal => whole.external = true,
                call => break call,
            }
        };
        let whole = &whole;
        let probes = Probes::of(rng, chip, &[&self.start.intent, whole, &whole.after(&call, true)]);
        let mut intents = self.start.intent.on_the_way_to(whole);
        let notes = &mut Notes::of(format!("The second call is {call:x?}"));
        let Outcome { result, writes } = call.make(chip, &mut model, whole.external);
        notes.add(format!("  gives {result:x?}"));
        assert!(result.is_ok() || writes == 0, "it was refused, but wrote");
        let refuses = |state: &State| {
            call.make(chip, &mut state.model.clone(), whole.external).result.is_err()
        };
        let (done, is_done) = match result {
            Ok(is_done) => (call, is_done),
            Err(Error::HalfProgrammed { setting, .. }) => {
                (self.finish(&mut model, whole, Table::of(setting)), true)
            }
            Err(_) if refuses(self.start) || refuses(self.whole) => return true,
            Err(Error::WouldRemap(_)) if chip.has_one_sam() => return true,
            Err(Error::GatewayNotApplied { .. }) => {
                (self.finish(&mut model, whole, &[Table::Links]), true)
            }
            Err(_) => panic!("the cut causes this error, which does not say what to apply"),
        };
        intents.iter_mut().for_each(|it| *it = it.after(&done, is_done));
        self.check(&mut model, &probes, &intents);
        result.is_ok()
    }

    /// Applies the table that an error names, with each further one that the next error does.
    fn finish(&self, model: &mut Model, whole: &Intent, first: &[Table]) -> Call {
        let mut tables = first.to_vec();
        loop {
            let call = Call::Remap(whole.board.only(&tables));
            match call.make(self.chip, model, whole.external) {
                Outcome { result: Ok(_), .. } => return call,
                Outcome { result: Err(Error::HalfProgrammed { setting, .. }), writes: 0 }
                    if !tables.contains(&Table::of(setting)[0]) =>
                {
                    tables.extend(Table::of(setting));
                }
                Outcome { result, .. } => panic!("applying {tables:?} gives {result:x?}"),
            }
        }
    }

    /// Every RN-SAM is released and routes alike, as one of `intents` says.
    fn check(&self, model: &mut Model, probes: &Probes, intents: &[Intent]) {
        let chip = self.chip;
        let seen = probes.all(model, chip.external.filter(|_| !intents[0].external));
        let mut differences = Vec::new();
        let fits = |intent: &&Intent| {
            compare(chip, intent, &seen).map_err(|it| differences.push(it)).is_ok()
        };
        let found = intents.iter().find(fits);
        let Some(intent) = found else { panic!("no mix of the two states fits: {differences:#?}") };

        for sam in chip.mesh().all(NodeKind::RnSam) {
            // The compare mask, in which a call may note what it is changing.
            assert_eq!(model.reader(sam)(0xe90), chip.model.reader(sam)(0xe90), "at {sam}");
        }
        // The audit sees the prefetch tables too. A link that was cut is its own matter.
        if !intent.board.dram().is_empty() && !intent.hides_window(chip) {
            with_driver(chip, model, |cmn| {
                cmn.audit(&mut |it| {
                    let is_error = it.problem.severity() == Severity::Error;
                    assert!(!is_error || it.register.kind != NodeKind::RnSam, "{it}");
                })
            });
        }
        assert_no_rule_broken(model, &[&self.start.intent, &self.whole.intent, intent]);
    }
}
