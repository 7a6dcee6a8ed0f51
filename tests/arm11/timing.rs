//! The cycle tables of the ARM1176 manual, and the timings published for a Raspberry Pi, row by row.

use crate::predictor::{BL, BX_LR, arm, fresh, step};
use cmn700::cpu::arm11::Predictors;
use cmn700::model::arm11::{Branch, Instruction, Outcome, Predictor};

const BNE_BACK: u32 = 0x1aff_fffa;
const BNE_ON: u32 = 0x1a00_0006;

/// The cycles of the instruction at 0x8010 each time that it runs, given what runs next.
fn cycles<const N: usize>(mut predictor: Predictor, word: u32, next: [u32; N]) -> [u8; N] {
    next.map(|next| step(&mut predictor, arm(word, 0x8010), next).cycles)
}

fn with(switches: Predictors) -> Predictor {
    let mut predictor = fresh();
    predictor.set_predictors(switches);
    predictor
}

/// A predictor that expects a return to 0x9004.
fn after_a_call() -> Predictor {
    let mut predictor = fresh();
    step(&mut predictor, arm(BL, 0x9000), 0x9100);
    predictor
}

#[test]
fn static_then_dynamic_prediction() {
    assert_eq!(cycles(fresh(), BNE_BACK, [0x8000, 0x8000, 0x8014]), [4, 0, 7]);
    assert_eq!(cycles(fresh(), BNE_BACK, [0x8014, 0x8014]), [7, 0]);
    assert_eq!(cycles(fresh(), BNE_ON, [0x8014, 0x8014, 0x8030]), [1, 0, 7]);
    assert_eq!(cycles(fresh(), BNE_ON, [0x8030, 0x8030]), [7, 0]);
    assert_eq!(cycles(fresh(), 0xea00_0006, [0x8030, 0x8030]), [4, 0]);
}

#[test]
fn calls_are_never_folded_and_conditional_ones_start_as_not_taken() {
    assert_eq!(cycles(fresh(), BL, [0x8110, 0x8110]), [4, 1]);
    assert_eq!(cycles(fresh(), 0x1bff_fffa, [0x8000, 0x8000]), [7, 1]);
    assert_eq!(cycles(fresh(), 0x1bff_fffa, [0x8014]), [1]);
}

#[test]
fn a_branch_to_a_branch_is_not_folded() {
    let (mut predictor, outcome) = (fresh(), Outcome { next: 0x8000, lands_on_branch: true });
    assert_eq!([(); 2].map(|()| predictor.run(&arm(BNE_BACK, 0x8010), outcome).cycles), [4, 1]);
}

#[test]
fn early_flags_shorten_a_misprediction() {
    let wrong = |flag_distance| {
        step(&mut fresh(), Branch { flag_distance, ..arm(BNE_ON, 0x8010) }, 0x8030).cycles
    };
    assert_eq!([0, 1, 2, 9].map(wrong), [7, 6, 5, 5]);
}

#[test]
fn returns() {
    // Right, wrong, with the stack empty; then made conditional: taken, and not.
    for (word, expected) in [
        (BX_LR, [4, 7, 5, 7, 1]),
        (0xe1a0_f00e, [4, 7, 5, 7, 1]), // mov pc, lr
        (0xe8bd_8010, [4, 9, 9, 9, 1]), // pop {r4, pc}
        (0xe49d_f004, [4, 9, 9, 9, 1]), // ldr pc, [sp], #4
        (0xe891_8010, [8, 8, 8, 8, 1]), // ldm r1, {r4, pc}
        (0xe12f_ff13, [5, 5, 5, 7, 1]), // bx r3
        (0xe12f_ff33, [5, 5, 5, 7, 1]), // blx r3
    ] {
        let if_equal = word & 0x0fff_ffff;
        let measured = [
            cycles(after_a_call(), word, [0x9004]),
            cycles(after_a_call(), word, [0xa000]),
            cycles(fresh(), word, [0x9004]),
            cycles(after_a_call(), if_equal, [0x9004]),
            cycles(after_a_call(), if_equal, [0x8014]),
        ];
        assert_eq!(measured.as_flattened(), expected, "{word:#x}");
    }
}

#[test]
fn the_switches_are_obeyed() {
    let all = Predictors::ALL;
    // Two turns of a loop and its exit; then a call and its return.
    for (switches, looping, calling) in [
        (all, [4, 0, 7], [4, 4]),
        (Predictors { folding: false, ..all }, [4, 1, 7], [4, 4]),
        (Predictors { dynamic: false, ..all }, [4, 4, 7], [4, 4]),
        (Predictors { static_rule: false, ..all }, [7, 0, 7], [5, 4]),
        (Predictors { return_stack: false, ..all }, [4, 0, 7], [4, 5]),
        (Predictors::OFF, [7, 7, 1], [5, 5]),
    ] {
        assert_eq!(cycles(with(switches), BNE_BACK, [0x8000, 0x8000, 0x8014]), looping);
        let mut predictor = with(switches);
        let call = step(&mut predictor, arm(BL, 0x9000), 0x9100);
        let back = step(&mut predictor, arm(BX_LR, 0x9100), 0x9004);
        assert_eq!([call.cycles, back.cycles], calling, "{switches:?}");
    }
}

/// The cycles of a later turn of a loop at `head`: `body` instructions of one cycle, of which the
/// last `idle` leave the flags alone, and a `bne`.
fn turn(switches: Predictors, thumb: bool, head: u32, body: u32, idle: u8) -> u32 {
    let back = -(body as i32 + 2) as u32;
    let bne = match thumb {
        true => Instruction::Thumb(0xd100 | back as u16 & 0xff),
        false => Instruction::Arm(0x1a00_0000 | back & 0xff_ffff),
    };
    let bne = Branch { flag_distance: idle, ..bne.branch(head + body * bne.size()).unwrap() };
    assert_eq!(bne.target(), Some(head));
    let mut predictor = with(switches);
    body + u32::from([(); 3].map(|()| step(&mut predictor, bne, head).cycles)[2])
}

#[test]
fn the_loops_that_were_timed_with_prediction_off() {
    let off = |thumb, body, idle| turn(Predictors::OFF, thumb, 0x8000, body, idle);
    for thumb in [false, true] {
        assert_eq!([off(thumb, 1, 0), off(thumb, 8, 0), off(thumb, 8 * 9, 8)], [8, 15, 77]);
    }
    assert_eq!(off(false, 16, 0), 23);
}

#[test]
fn the_loops_that_were_timed_with_prediction_on() {
    let on = |head| turn(Predictors::ALL, false, head, 1, 0);
    assert_eq!([0x6000, 0x6004, 0x6018, 0x601c].map(on), [2, 3, 2, 3]);
}

#[test]
fn other_tight_loops_are_assumed_to_wait_a_cycle_longer_than_their_fetches() {
    let on = |thumb, head| [1, 2, 3, 4].map(|body| turn(Predictors::ALL, thumb, head, body, 0));
    assert_eq!([on(false, 0x8000), on(false, 0x8004)], [[2, 3, 3, 4], [3, 3, 4, 4]]);
    assert_eq!([on(true, 0x8000), on(true, 0x8006)], [[2, 2, 3, 4], [3, 3, 3, 4]]);
}
