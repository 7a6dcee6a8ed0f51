//! Patched code runs stale unless every step of an IMB is done, in order.

use crate::recorder::{
    DSB, FLUSH_BTAC, FLUSH_PREFETCH, Recorder, Step, Step::*, arm1136, arm1176, record,
};
use cmn700::cpu::Error;
use cmn700::cpu::arm11::{Arm11, Dispatch, Predictors, Swi};
use cmn700::model::arm11::Core;

/// Address, old word and new word: `mov r0, #1` to `mov r0, #2`, and a retargeted `b` in the next
/// line.
const PATCH: [(u32, u32, u32); 2] =
    [(0x801c, 0xe3a0_0001, 0xe3a0_0002), (0x8020, 0xea00_0010, 0xea00_0020)];

type Barrier = fn(Arm11<Recorder>) -> Result<(), Error>;

/// Each form of the barrier, and whether it copes with the errata.
const BARRIERS: [(Barrier, bool); 4] = [
    (|mut cpu| cpu.imb(), true),
    (|mut cpu| cpu.imb_range(0x801c..0x8024), true),
    (|cpu| cpu.without_errata_workarounds().imb(), false),
    (|cpu| cpu.without_errata_workarounds().imb_range(0x801c..0x8024), false),
];

/// A core that has run the old code and then stored the new.
fn patched(errata: bool) -> Core {
    let mut core = arm1136();
    core.errata = errata;
    Arm11::over(&mut core).unwrap().set_predictors(Predictors::ALL).unwrap();
    PATCH.iter().for_each(|&(address, old, _)| core.load(address, old));
    for (address, old, new) in PATCH {
        assert_eq!(core.execute(address), old);
        core.store(address, new);
    }
    core
}

fn runs_new_code(mut core: Core, steps: &[Step]) -> bool {
    steps.iter().for_each(|step| step.run(&mut core));
    PATCH.iter().all(|&(address, _, new)| core.execute(address) == new)
}

fn steps_of(barrier: impl FnOnce(Arm11<Recorder>) -> Result<(), Error>) -> Vec<Step> {
    let (result, steps) = record(&mut arm1136(), barrier);
    result.unwrap();
    steps
}

fn without(steps: &[Step], index: usize) -> Vec<Step> {
    [&steps[..index], &steps[index + 1..]].concat()
}

fn orders(steps: &[Step]) -> Vec<Vec<Step>> {
    if steps.is_empty() {
        return vec![vec![]];
    }
    let ending_in = |index| {
        let heads = orders(&without(steps, index)).into_iter();
        heads.map(move |head| [head, vec![steps[index]]].concat())
    };
    (0..steps.len()).flat_map(ending_in).collect()
}

#[test]
fn every_barrier_works_and_fails_with_any_one_step_left_out() {
    for (barrier, errata) in BARRIERS {
        let steps = steps_of(barrier);
        assert!(runs_new_code(patched(errata), &steps), "{steps:x?}");
        for index in 0..steps.len() {
            let rest = without(&steps, index);
            assert!(!runs_new_code(patched(errata), &rest), "step {index} of {steps:x?} is idle");
        }
    }
}

#[test]
fn no_other_order_of_the_six_steps_works() {
    let steps = steps_of(|mut cpu| cpu.imb());
    assert_eq!(steps, [Mcr(7, 10, 0, 0), DSB, Erratum411920, FLUSH_BTAC, DSB, FLUSH_PREFETCH]);
    let (core, orders) = (patched(true), orders(&steps));
    assert_eq!(orders.len(), 720);
    for order in orders {
        assert_eq!(runs_new_code(core.clone(), &order), order == steps, "{order:x?}");
    }
}

#[test]
fn the_errata_defeat_a_barrier_without_the_workarounds() {
    for (barrier, copes) in BARRIERS {
        assert_eq!(runs_new_code(patched(true), &steps_of(barrier)), copes);
    }
}

#[test]
fn where_a_whole_invalidation_takes_the_btac_too_only_ranges_need_the_flush() {
    for ((barrier, errata), survives) in BARRIERS.into_iter().zip([true, true, true, false]) {
        let mut steps = steps_of(barrier);
        steps.retain(|&step| step != FLUSH_BTAC);
        let mut core = patched(errata);
        core.invalidation_flushes_btac = true;
        assert_eq!(runs_new_code(core, &steps), survives);
    }
}

#[test]
fn the_armv7_clean_does_nothing() {
    let mut steps = steps_of(|mut cpu| cpu.imb());
    steps.splice(..1, [Mcr(7, 11, 1, 0x8000), Mcr(7, 11, 1, 0x8020)]);
    assert!(!runs_new_code(patched(true), &steps));
}

#[test]
fn a_range_cleans_exactly_the_lines_that_it_touches() {
    for (range, lines) in [
        (0x8000..0x8020, &[0x8000][..]),
        (0x8000..0x8021, &[0x8000, 0x8020]),
        (0x801f..0x8020, &[0x8000]),
        (0x801f..0x8041, &[0x8000, 0x8020, 0x8040]),
        (0..1, &[0]),
        (0xffff_ffd0..0xffff_ffff, &[0xffff_ffc0, 0xffff_ffe0]),
    ] {
        let mut expected: Vec<_> = lines.iter().map(|&line| Mcr(7, 10, 1, line)).collect();
        expected.extend([DSB, Erratum411920, FLUSH_BTAC, DSB, FLUSH_PREFETCH]);
        assert_eq!(steps_of(|mut cpu| cpu.imb_range(range)), expected);
    }
}

#[test]
fn empty_reversed_and_wrapping_ranges_touch_nothing() {
    for (start, end, refused) in [(5, 5, false), (0x8020, 0x8000, true), (0xffff_ffe0, 0x20, true)]
    {
        let result = if refused { Err(Error::ReversedRange { start, end }) } else { Ok(()) };
        let both = record(&mut arm1136(), |mut cpu| {
            [cpu.imb_range(start..end), cpu.flush_btac_range(start..end)]
        });
        assert_eq!(both, ([result; 2], vec![]));
    }
}

#[test]
fn a_range_larger_than_any_cache_cleans_the_whole_cache_unless_that_would_trap() {
    assert_eq!(steps_of(|mut cpu| cpu.imb_range(0..0x1_0000)).len(), 2048 + 5);
    assert_eq!(steps_of(|mut cpu| cpu.imb_range(0..0x1_0001)), steps_of(|mut cpu| cpu.imb()));

    let mut core = arm1176();
    core.actlr = 0x17;
    assert_eq!(
        record(&mut core, |mut cpu| cpu.imb()),
        (Err(Error::WholeCacheCleanDisabled), vec![])
    );
    let (result, steps) = record(&mut core, |mut cpu| cpu.imb_range(0..0x1_0001));
    assert_eq!((result, steps.len()), (Ok(()), 2049 + 5));
}

#[test]
fn the_btac_is_flushed_by_doubleword_or_whole() {
    let flush = |range| steps_of(|mut cpu| cpu.flush_btac_range(range));
    let entries = [Mcr(7, 5, 7, 0x8018), Mcr(7, 5, 7, 0x8020), DSB, FLUSH_PREFETCH];
    assert_eq!(flush(0x801c..0x8024), entries);
    assert_eq!(flush(0x8000..0x8400).len(), 128 + 2);
    assert_eq!(flush(0x8000..0x8401), [FLUSH_BTAC, DSB, FLUSH_PREFETCH]);

    let mut steps = steps_of(|mut cpu| cpu.imb());
    steps.retain(|&step| step != FLUSH_BTAC);
    assert!(!runs_new_code(patched(true), &[&steps[..], &flush(0x8018..0x8020)].concat()));
    assert!(runs_new_code(patched(true), &[&steps[..], &flush(0x8020..0x8024)].concat()));
}

#[test]
fn the_handler_serves_both_calls() {
    for (number, r0, r1) in [(0xf0_0000, 0xdead, 0), (0xf0_0001, 0x801c, 0x8024)] {
        let (result, steps) = record(&mut arm1136(), |mut cpu| {
            cpu.handle_swi(Swi { number, r0, r1 }, |range| range == (0x801c..0x8024))
        });
        assert_eq!(result, Ok(Dispatch::Done));
        assert!(runs_new_code(patched(true), &steps));
    }
}

#[test]
fn the_handler_does_nothing_for_other_numbers_and_bad_ranges() {
    let other = |number| Ok(Dispatch::Other(Swi { number, r0: 4, r1: 8 }));
    for (number, r0, r1, expected) in [
        (0xf0_0002, 4, 8, other(0xf0_0002)),
        (0, 4, 8, other(0)),
        (0xf0_0001, 4, 4, Ok(Dispatch::Done)),
        (0xf0_0001, 4, 8, Err(Error::RangeNotOwned { start: 4, end: 8 })),
        (0xf0_0001, 8, 4, Err(Error::ReversedRange { start: 8, end: 4 })),
    ] {
        let swi = Swi { number, r0, r1 };
        assert_eq!(
            record(&mut arm1136(), |mut cpu| cpu.handle_swi(swi, |_| false)),
            (expected, vec![])
        );
    }
}

#[test]
fn a_thumb_swi_is_never_taken_for_an_imb() {
    let number = |word: u32, spsr| {
        let code = [word.to_le()];
        // SAFETY: the word before the return address is readable.
        unsafe { Swi::decode(0, 0, code.as_ptr_range().end.cast(), spsr) }.number
    };
    assert_eq!(number(0xeff0_0001, 0x10), 0xf0_0001);
    // `movs r1, r0` and `svc 0xf0`, whose low 24 bits read as IMBRange.
    assert_eq!(number(0xdff0_0001, 0x30), 0xf0);
}

#[test]
fn a_borrowed_coprocessor_gets_the_errata_workaround_too() {
    let mut core = patched(true);
    Arm11::over(&mut core).unwrap().imb().unwrap();
    assert!(runs_new_code(core, &[]));
}
