//! SCTLR.Z and the ACTLR switches.

use crate::recorder::{DSB, FLUSH_BTAC, FLUSH_PREFETCH, Step::Mcr, arm1136, arm1176, record};
use cmn700::cpu::Error;
use cmn700::cpu::arm11::{Arm11, Part, Predictors};
use cmn700::model::arm11::Core;

#[test]
fn only_the_arm1136_arm1176_and_mpcore_are_accepted() {
    let part = |midr| Arm11::over(Core::new(midr)).map(|cpu| cpu.part());
    assert_eq!(part(0x4107_b362), Ok(Part::Arm1136));
    assert_eq!(part(0x4117_b363), Ok(Part::Arm1136));
    assert_eq!(part(0x410f_b767), Ok(Part::Arm1176));
    assert_eq!(part(0x410f_b022), Ok(Part::MpCore));
    // ARM1156, Cortex-A7, and the ARM1136's part number from another designer.
    for midr in [0x410f_b564, 0x410f_c075, 0x5617_b363] {
        assert_eq!(part(midr), Err(Error::UnsupportedCore { midr }));
    }
}

#[test]
fn each_switch_moves_its_own_bit_and_reads_back() {
    let all = Predictors::ALL;
    for (wanted, sctlr, actlr) in [
        (all, 0x0005_0878, 0x0000_0007),
        (Predictors::OFF, 0x0005_0078, 0x0000_0007),
        (Predictors { return_stack: false, ..all }, 0x0005_0878, 0x0000_0006),
        (Predictors { dynamic: false, ..all }, 0x0005_0878, 0x0000_0005),
        (Predictors { static_rule: false, ..all }, 0x0005_0878, 0x0000_0003),
        (Predictors { folding: false, ..all }, 0x0005_0878, 0x2000_0007),
    ] {
        let mut core = arm1176();
        let mut cpu = Arm11::over(&mut core).unwrap();
        assert_eq!(cpu.predictors(), Predictors::OFF);
        cpu.set_predictors(wanted).unwrap();
        assert_eq!(cpu.predictors(), wanted);
        assert_eq!(core.controls_in_effect(), (sctlr, actlr), "{wanted:?}");
    }
}

#[test]
fn every_other_bit_survives() {
    let none =
        Predictors { return_stack: false, dynamic: false, static_rule: false, ..Predictors::OFF };
    // Bit 29 is reserved in the ARM1136, and is neither read as a switch nor changed.
    for (mut core, actlr) in [(arm1136(), 0xffff_fff8), (arm1176(), 0xdfff_fff8)] {
        (core.sctlr, core.actlr) = (0xffff_ffff, 0xffff_ffff);
        let mut cpu = Arm11::over(&mut core).unwrap();
        cpu.set_predictors(none).unwrap();
        assert_eq!(cpu.predictors(), none);
        assert_eq!(core.controls_in_effect(), (0xffff_f7ff, actlr));
    }
}

#[test]
fn enabling_flushes_the_btac_first_and_leaves_an_unchanged_actlr_alone() {
    let (_, steps) = record(&mut arm1176(), |mut cpu| cpu.set_predictors(Predictors::ALL));
    assert_eq!(steps, [FLUSH_BTAC, DSB, FLUSH_PREFETCH, Mcr(1, 0, 0, 0x0005_0878), FLUSH_PREFETCH]);
}

#[test]
fn the_arm1136_refuses_to_stop_folding_before_any_write() {
    let wanted = Predictors { folding: false, ..Predictors::ALL };
    let refusal = record(&mut arm1136(), |mut cpu| cpu.set_predictors(wanted));
    assert_eq!(refusal, (Err(Error::NoFoldingSwitch(Part::Arm1136)), vec![]));
}

#[test]
fn the_scoped_form_restores_what_was_there_even_when_nested() {
    for before in [Predictors::OFF, Predictors { dynamic: false, ..Predictors::ALL }] {
        let mut cpu = Arm11::over(arm1136()).unwrap();
        cpu.set_predictors(before).unwrap();
        let inside = cpu.without_prediction(|cpu| {
            [cpu.without_prediction(|cpu| cpu.predictors().enabled), cpu.predictors().enabled]
        });
        assert_eq!(inside, [false, false]);
        assert_eq!(cpu.predictors(), before);
    }
}

#[test]
fn the_scoped_form_applies_before_the_work_and_flushes_after_it() {
    let mut core = arm1136();
    core.sctlr = 0x0005_0878;
    let ((), steps) = record(&mut core, |mut cpu| cpu.without_prediction(|_| ()));
    let (off, on) = (Mcr(1, 0, 0, 0x0005_0078), Mcr(1, 0, 0, 0x0005_0878));
    assert_eq!(steps, [off, FLUSH_PREFETCH, FLUSH_BTAC, DSB, FLUSH_PREFETCH, on, FLUSH_PREFETCH]);
}
