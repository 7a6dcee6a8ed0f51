//! The marks with which a whole program is checked, against the core that keeps the old words.

use crate::recorder::{Step::Mcr, arm1176};
use cmn700::cpu::arm11::{Arm11, Predictors};
use cmn700::model::stale_code::{Fetching, Operation::*, Route, Stale, Step, Watch};

const ON: Fetching = Fetching { icache: true, btac: true };
/// Two words in each of two lines. The second of each is a branch.
const WORDS: [(u32, bool); 4] = [(0x8000, false), (0x8004, true), (0x8020, false), (0x803c, true)];

#[test]
fn a_fetch_is_marked_exactly_when_the_core_runs_an_old_word() {
    let mut verdicts = [0; 2];
    for seed in 0..5000 {
        let (mut random, mut core, mut watch) =
            (fastrand::Rng::with_seed(seed), arm1176(), Watch::default());
        core.errata = false;
        Arm11::over(&mut core).unwrap().set_predictors(Predictors::ALL).unwrap();
        let mut latest =
            WORDS.map(|(_, is_branch)| if is_branch { 0xea00_0000 } else { 0xe3a0_0000 });
        WORDS.iter().zip(latest).for_each(|(&(address, _), word)| core.load(address, word));
        for _ in 0..40 {
            let index = random.usize(..WORDS.len());
            let (address, is_branch) = WORDS[index];
            let at = u64::from(address);
            match random.u8(..3) {
                0 => {
                    latest[index] += 1;
                    core.store(address, latest[index]);
                    watch.store(at, 4, 0, Route::WriteBack, ON);
                }
                1 => {
                    let is_old = core.execute(address) != latest[index];
                    let marked = watch.fetch(at, &latest[index].to_le_bytes(), is_branch, ON);
                    assert_eq!(marked.is_some(), is_old, "seed {seed}");
                    verdicts[usize::from(is_old)] += 1;
                    if is_old {
                        break;
                    }
                }
                // A barrier, some of whose steps are missing, misplaced or for one address.
                _ => {
                    let mut steps = [
                        (Clean, 10, 0),
                        (Dsb, 10, 4),
                        (Invalidate, 5, 0),
                        (FlushBtac, 5, 6),
                        (Dsb, 10, 4),
                        (Refetch, 5, 4),
                    ];
                    if random.u8(..4) == 0 {
                        steps.swap(random.usize(..6), random.usize(..6));
                    }
                    for (operation, crm, op2) in steps {
                        match random.u8(..8) {
                            0 => {}
                            1 if op2 != 4 => {
                                Mcr(7, crm, op2 + 1, address).run(&mut core);
                                watch.within(operation, at & !7..=at | 7);
                            }
                            _ => {
                                Mcr(7, crm, op2, 0).run(&mut core);
                                watch.everywhere(operation, ON);
                            }
                        }
                    }
                }
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 2000), "{verdicts:?}");
}

#[test]
fn a_store_across_two_pages_marks_its_own_halfwords_with_its_whole_address() {
    let (mut watch, by) = (Watch::default(), 0xffff_0000_4000_1234);
    watch.store(0x1ffe, 4, by, Route::WriteBack, ON);
    let stale = Some(Stale { store: by, missing: Step::Clean });
    let fetched = [0x1ffc, 0x1ffe, 0x2000, 0x2002].map(|at| watch.fetch(at, &[1, 2], false, ON));
    assert_eq!(fetched, [None, stale, stale, None]);
}

#[test]
fn an_instruction_cache_that_is_off_keeps_its_lines_until_it_is_invalidated() {
    for (invalidated, missing) in [(false, Some(Step::Invalidate)), (true, None)] {
        let (mut watch, off) = (Watch::default(), Fetching::default());
        watch.fetch(0x8000, &[1, 1], false, ON);
        watch.switch_icache();
        if invalidated {
            watch.everywhere(Invalidate, off);
        }
        watch.store(0x8000, 2, 0, Route::Direct, off);
        assert_eq!(watch.fetch(0x8000, &[2, 2], false, ON).map(|it| it.missing), missing);
    }
}
