//! A plan that is cut off at any write, halves too, is finished by itself or by the driver.

use cmn700::Revision::{R1, R3};
use cmn700::dvm::Domains;
use cmn700::model::{Model, Severity, Split};
use cmn700::plan::{Cause, Plan};
use cmn700::sam::{AddressMap, Io, Subregion};
use cmn700::{Config, Error};

use crate::board::*;
use crate::fixture::*;
use crate::support::{HALVES, Watched, discover};

/// The mesh after each write of `plan`, for each way of splitting them.
fn cuts(plan: &Plan, start: &Model) -> Vec<Model> {
    let mut states = Vec::new();
    for halves in HALVES {
        let watcher = |model: &mut Model| states.push(model.clone());
        run(plan, &mut Split { bus: Watched { model: start.clone(), watcher }, halves }).unwrap();
    }
    assert!(states.len() > 50, "there is little to cut");
    states
}

#[track_caller]
fn finishes(config: &impl Config, reset: &Model, start: &Model) {
    let (plan, whole) = (&compile(reset, config), by_driver(config, reset.clone()).image());
    for (write, cut) in cuts(plan, start).into_iter().enumerate() {
        let (mut again, mut driven) = (cut.clone(), cut);
        assert_eq!(run(plan, &mut again), Ok(()), "after write {write}");
        assert_eq!(verify(plan, &mut again), Ok(()), "after write {write}");
        assert_eq!(discover(&mut driven).apply(config), Ok(()), "after write {write}");
        for model in [again, driven] {
            assert_eq!(model.report().count(Severity::Violation), 0, "{}", model.report());
            assert_eq!(discover(model.clone()).verify(config), Ok(()), "after write {write}");
            // What a warm rewrite had yet to tidy has no effect.
            if start.image() == reset.image() {
                assert_same(&model, &whole);
            }
        }
    }
}

#[test]
fn from_reset() {
    let subregions = [Subregion::new(DRAM, GIB, SBSX)];
    let map = AddressMap { subregions: Some(&subregions), ..STRIPED };
    let reset = &board_model(R3);
    finishes(&(map, config(0, 2).1, Domains::Single), reset, reset);
}

#[test]
fn while_it_rewrites_a_live_mesh() {
    let reset = &board_model(R1);
    let old = [0x4000_0000, 0x6000_0000, 0x7_0000_0000].map(|base| Io::new(base, 64 * MIB, HN_D));
    finishes(&config(0, 2), reset, &by_driver(&with_io(&old), reset.clone()));
}

#[test]
fn a_call_of_the_driver_that_was_cut_off() {
    let (reset, config) = (&board_model(R3), config(0, 2));
    let (plan, mut states) = (&compile(reset, &config), Vec::new());
    let watcher = |model: &mut Model| states.push(model.clone());
    let mut cmn = discover(Watched { model: reset.clone(), watcher });
    cmn.apply(&config).unwrap();
    cmn.add_io(Io::new(0x4000_0000, 64 * MIB, HN_D)).unwrap();
    drop(cmn);
    for cut in states {
        assert_eq!(discover(after(plan, cut)).verify(&config), Ok(()));
    }
}

#[test]
fn no_cut_lets_another_board_move_memory_that_was_in_use() {
    let reset = &board_model(R3);
    let (plan, other) = (&compile(reset, &MAP), &compile(reset, &STRIPED));
    let old = [0x4000_0000, 0x6000_0000].map(|base| Io::new(base, 64 * MIB, HN_D));
    for cut in cuts(plan, &by_driver(&with_io(&old), reset.clone())) {
        assert_eq!(refusal(other, &cut).0, Cause::WouldRemap);
        assert!(matches!(discover(cut).apply(&STRIPED), Err(Error::WouldRemap(_))));
    }
}
