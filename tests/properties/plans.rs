//! On any mesh, a plan does what the driver does, wherever the nodes lie. In any other state or
//! build it is refused and writes nothing, or leaves what the driver would.

use cmn700::mesh::NodeKind;
use cmn700::model::{Model, Recorder, Severity};
use cmn700::plan::{Cause, CompileError, Compiler, Plan, Variant};
use cmn700::{Bus, Timeout};
use fastrand::Rng;

use crate::boards::{Board, Table};
use crate::calls::{Call, State, with_driver};
use crate::campaign::campaign;
use crate::chip::{Chip, one_in};
use crate::notes::Notes;

#[test]
fn a_plan_does_what_the_driver_does() {
    campaign(40, |rng| {
        let chip = &if one_in(rng, 6) { Chip::any(rng) } else { Chip::lean(rng) };
        let tables = Vec::from_iter(Table::ALL.into_iter().filter(|_| !one_in(rng, 8)));
        let board = Board::any(rng, chip, None).only(&tables);
        let _notes = Notes::of(format!("{:?} {board:x?}", chip.features));
        let external = chip.external.filter(|_| rng.bool());

        let mut compiler = Compiler::new();
        let variant = Variant { external: external.as_slice(), ..Variant::on(&chip.model) };
        let added = compiler.add(variant, &board.config());
        let apply =
            |model: &mut Model| Call::Apply(board).make(chip, model, external.is_some()).result;
        match (added, apply(&mut chip.model.clone())) {
            (Ok(()), Ok(_)) => {}
            (Err(CompileError::Refused(ours)), Err(drivers)) if ours == drivers => return false,
            other => panic!("the compiler and the driver give {other:?}"),
        }
        let compiled = compiler.finish().unwrap();
        let plan = Plan::new(compiled.bytes()).with_timeout(Timeout::polls(4));
        let run = |model: Model| {
            let mut bus = Recorder::new(model);
            let outcome = plan.run(&mut bus, &mut vec![0; plan.nodes()]);
            assert!(outcome.is_ok() || bus.writes.is_empty(), "{outcome:?}, but it wrote");
            assert_eq!(bus.bus.report().count(Severity::Violation), 0, "{}", bus.bus.report());
            outcome.map(|()| bus.bus)
        };

        // A plan that finds a node by its offset runs only where every node has stayed in place.
        let (mut driven, unread) = (moved(rng, chip), chip.model.unread());
        if compiled.has_offsets() {
            assert_eq!(run(driven).err(), Some(Cause::OtherOffsets.into()));
            driven = with_power(chip, &chip.model.image());
        }
        let planned = run(driven.clone()).unwrap();
        let moved_chip = Chip { model: driven.clone(), features: Vec::new(), ..*chip };
        Call::Apply(board).make(&moved_chip, &mut driven, external.is_some()).result.unwrap();
        assert!(planned.image() == driven.image(), "with the nodes moved, and {unread:x?}");

        for _ in 0..12 {
            let mut other = with_other_build(rng, chip);
            if let Ok(planned) = run(other.clone()) {
                apply(&mut other).expect("only the driver refuses this build");
                assert!(planned.image() == other.image(), "on another build");
            }
        }

        let (mut state, notes) = (State::reset(chip), &mut Notes::default());
        if external.is_some() {
            state.make(chip, &Call::PowerUpExternal, notes).unwrap();
        }
        for round in 0..6 {
            let call = if round == 0 && !one_in(rng, 3) {
                Call::Apply(board)
            } else {
                state.any_call(rng, chip)
            };
            if matches!(call, Call::PowerUpExternal) || state.make(chip, &call, notes).is_err() {
                continue;
            }
            if let Ok(mut planned) = run(state.model.clone()) {
                notes.add("The plan runs here.".into());
                apply(&mut state.model.clone()).expect("only the driver refuses this state");
                with_driver(chip, &mut planned, |cmn| {
                    external.iter().for_each(|&id| cmn.external_powered_up(id).unwrap());
                    cmn.verify(&board.config()).unwrap();
                });
            }
        }
        true
    });
}

/// The chip with its working nodes at each other's addresses, and every list of children reversed.
fn moved(rng: &mut Rng, chip: &Chip) -> Model {
    let (mesh, old) = (chip.mesh(), chip.model.image());
    let pages = Vec::from_iter(mesh.nodes().iter().skip(1).filter_map(|node| node.offset()));
    let mut shuffled = pages.clone();
    rng.shuffle(&mut shuffled);
    let place = |offset: u32| match pages.iter().position(|&page| page == offset & 0x3fff_0000) {
        Some(index) => shuffled[index] | offset & !0x3fff_0000,
        None => offset,
    };
    let mut image = old.clone();
    old.values().for_each(|(offset, _)| image.set(offset, 0));
    old.values().for_each(|(offset, value)| image.set(place(offset), value));
    for parent in
        mesh.all(NodeKind::Root).chain(mesh.all(NodeKind::Xp)).map(|it| it.offset().unwrap())
    {
        // The count of children is in bits 15:0 of offset 0x80, and their pointers start at 0x100.
        let slots = (0..old.get(parent + 0x80) as u16).map(|n| parent + 0x100 + 8 * u32::from(n));
        for (to, from) in slots.clone().zip(slots.rev()) {
            image.set(place(to), place(old.get(from) as u32).into());
        }
    }
    with_power(chip, &image)
}

/// The chip with a few bits of one build parameter changed, in all nodes of a kind or in one.
fn with_other_build(rng: &mut Rng, chip: &Chip) -> Model {
    use NodeKind::{CcgRa, HnF, HnS, RnSam, Root};
    let kind = rng.choice([Root, HnF, HnS, RnSam, RnSam, RnSam, CcgRa]).unwrap();
    let (register, flipped) = (0x900 + 8 * rng.u32(..2), rng.u64(1..8) << rng.u8(..61));
    let (mut image, count) = (chip.model.image(), if rng.bool() { 1 } else { usize::MAX });
    for offset in chip.mesh().all(kind).take(count).map(|node| node.offset().unwrap() + register) {
        image.write64(offset, image.get(offset) ^ flipped);
    }
    with_power(chip, &image)
}

fn with_power(chip: &Chip, image: &cmn700::model::Image) -> Model {
    let mut model = Model::new(image).unwrap();
    chip.external.inspect(|&id| model.set_power(id, true));
    model
}
