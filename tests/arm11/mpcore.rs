//! Where the ARM11 MPCore differs.

use crate::recorder::{DSB, FLUSH_BTAC, FLUSH_PREFETCH, Step::Mcr, arm1176, record};
use cmn700::cpu::Error;
use cmn700::cpu::arm11::{Arm11, Event, Part, Predictors};
use cmn700::model::arm11::Core;

/// With folding on, in SMP mode, and with the bit set that elsewhere forbids a whole clean.
fn mpcore() -> Core {
    let mut core = Core::new(Core::MPCORE);
    core.actlr = 0x3f;
    core
}

#[test]
fn bit_3_switches_folding() {
    for (folding, actlr) in [(false, 0x37), (true, 0x3f)] {
        let (mut core, wanted) = (mpcore(), Predictors { folding, ..Predictors::ALL });
        let mut cpu = Arm11::over(&mut core).unwrap();
        cpu.set_predictors(wanted).unwrap();
        assert_eq!(cpu.predictors(), wanted);
        assert_eq!(core.controls_in_effect(), (0x0005_0878, actlr));
    }
}

#[test]
fn one_invalidation_is_enough_and_the_whole_cache_may_always_be_cleaned() {
    let steps = vec![Mcr(7, 10, 0, 0), DSB, Mcr(7, 5, 0, 0), FLUSH_BTAC, DSB, FLUSH_PREFETCH];
    assert_eq!(record(&mut mpcore(), |mut cpu| cpu.imb()), (Ok(()), steps));
}

#[test]
fn the_events_have_their_own_numbers() {
    for (events, numbers) in [
        ([Event::Branch, Event::NotPredicted], 0x0506),
        ([Event::Mispredicted, Event::Instruction], 0x0708),
        ([Event::PcChange, Event::Branch], 0x0f05),
    ] {
        let mut core = mpcore();
        Arm11::over(&mut core).unwrap().start_counters(events).unwrap();
        assert_eq!(core.pmnc >> 12, numbers);
    }
    let mut core = mpcore();
    Arm11::over(&mut core).unwrap().measure(|_| ());
    assert_eq!(core.pmnc >> 12, 0x0507);

    for (core, part, event) in [
        (mpcore(), Part::MpCore, Event::CallPushed),
        (arm1176(), Part::Arm1176, Event::NotPredicted),
    ] {
        let refusal = Arm11::over(core).unwrap().start_counters([Event::Branch, event]);
        assert_eq!(refusal, Err(Error::NoSuchEvent(part, event)));
    }
}
