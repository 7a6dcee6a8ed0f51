//! On any mesh and in any state, a call is refused and writes nothing, or leaves what it asked for.

use std::collections::BTreeMap;

use cmn700::audit::Severity;
use cmn700::{Error, Setting};

use crate::boards::{Board, WINDOW};
use crate::calls::{Call, State, with_driver};
use crate::campaign::campaign;
use crate::chip::{Chip, one_in};
use crate::intent::Intent;
use crate::notes::Notes;
use crate::probes::{Probes, Seen, compare};

/// Those that `Chip` and `Board` can name, each of which must be among the accepted boards.
const FEATURES: usize = 40;

#[test]
fn a_call_is_refused_whole_or_routes_as_it_says() {
    let (mut features, mut drawn, mut accepted) = (BTreeMap::new(), 0, 0);
    campaign(150, |rng| {
        let chip = &Chip::any(rng);
        let notes = &mut Notes::of(format!("{} {:?}", chip.mesh().geometry(), chip.features));
        let (mut state, mut came_up) = (State::reset(chip), false);
        for round in 0..8 {
            // Most meshes start with a whole board, and the others with any call.
            let is_whole = round == 0 && !one_in(rng, 4) || round > 0 && one_in(rng, 5);
            let call = match is_whole {
                true => Call::Apply(Board::any(rng, chip, None)),
                false => state.any_call(rng, chip),
            };
            let probes = Probes::of(rng, chip, &[&state.intent, &state.intent.after(&call, true)]);
            let before = call.is_guarded().then(|| probes.first(&mut state.model));
            let outcome = state.make(chip, &call, notes);
            let is_accepted = outcome.is_ok();
            // An I/O range may have taken the last slot while a link was down.
            let is_full =
                matches!(outcome, Err(Error::OutOfRange { setting: Setting::NonHashedRanges, .. }));
            // A map that was applied alone may have moved DRAM away from CXL memory, or covered that.
            let is_stranded = matches!(
                outcome,
                Err(Error::OutsideDram { .. } | Error::Overlap { setting: Setting::Cxl, .. })
            );
            assert!(
                is_accepted || is_full || is_stranded || !must_pass(chip, &state.intent, &call)
            );
            if is_whole && round == 0 {
                (drawn, accepted, came_up) =
                    (drawn + 1, accepted + u32::from(is_accepted), is_accepted);
            }
            if is_accepted {
                check(chip, &mut state, &call, &probes, &before.unwrap_or_default());
            }
            if let (true, Call::Apply(board) | Call::Remap(board)) = (is_accepted, call) {
                let of_chip = chip.features.iter().copied().filter(|_| !board.dram().is_empty());
                of_chip
                    .chain(board.features())
                    .for_each(|it| *features.entry(it).or_insert(0) += 1);
            }
        }
        came_up
    });
    println!("{accepted} of {drawn} whole boards came up from reset. {features:#?}");
    // A run of one seed, to look into a failure, has too few.
    if drawn >= 100 {
        assert!(5 * accepted >= 2 * drawn && features.len() == FEATURES);
    }
}

/// Whether `call` only undoes or repeats what was accepted, so that a refusal would be a fault.
fn must_pass(chip: &Chip, intent: &Intent, call: &Call) -> bool {
    match *call {
        Call::RemoveIo { .. } => !intent.after(call, true).hides_window(chip),
        Call::Apply(board) | Call::Remap(board) => intent.board.under(board) == intent.board,
        Call::PollUp(..) | Call::Suspend(_) | Call::Resume(..) | Call::PowerUpExternal => true,
        _ => false,
    }
}

/// `before` has the routes before a safe call, which may move no memory that was in use.
fn check(chip: &Chip, state: &mut State, call: &Call, probes: &Probes, before: &[(u64, Seen)]) {
    let State { model, intent, .. } = state;
    let seen = probes.all(model, chip.external.filter(|_| !intent.external));
    assert_eq!(compare(chip, intent, &seen), Ok(()));
    for (&(address, old), &(_, new)) in before.iter().zip(&seen) {
        let was_memory = matches!(old, Seen::Memory { memory: Some(_), .. });
        assert!(!was_memory || old == new, "{address:#x} went to {old:x?}, and now to {new:x?}");
    }
    if call.is_guarded() {
        let (_, window) = seen.iter().find(|it| it.0 == WINDOW.base + chip.offset()).unwrap();
        assert!([Seen::Default, Seen::Io(chip.mesh().root().id())].contains(window));
    }

    with_driver(chip, model, |cmn| {
        if let (Some(id), true) = (chip.external, intent.external) {
            cmn.external_powered_up(id).unwrap();
        }
        if let Call::Apply(board) | Call::Remap(board) = *call {
            cmn.verify(&board.config()).unwrap();
        }
        // Until it has a range of its own, the audit takes a mesh as not brought up.
        if !intent.board.dram().is_empty() {
            cmn.audit(&mut |it| assert!(it.problem.severity() != Severity::Error, "{it}"));
        }
    });
    assert!(model.report().is_clean(), "{}", model.report());
}
