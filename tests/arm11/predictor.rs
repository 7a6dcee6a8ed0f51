//! The predictor model on cases worked out on paper.

use cmn700::model::arm11::{
    Assumptions, Branch, BtacIndex, Instruction, Mechanism, Outcome, Predictor, Verdict,
};

/// `bl . + 0x100`
pub const BL: u32 = 0xeb00_003e;
pub const BX_LR: u32 = 0xe12f_ff1e;
/// `bne . + 0x20`
const BNE: u32 = 0x1a00_0006;

pub fn arm(word: u32, address: u32) -> Branch {
    Instruction::Arm(word).branch(address).unwrap()
}

pub fn fresh() -> Predictor {
    Predictor::new(Assumptions::default())
}

pub fn step(predictor: &mut Predictor, branch: Branch, next: u32) -> Verdict {
    predictor.run(&branch, Outcome { next, lands_on_branch: false })
}

fn assuming(change: impl FnOnce(&mut Assumptions)) -> Predictor {
    let mut assumptions = Assumptions::default();
    change(&mut assumptions);
    Predictor::new(assumptions)
}

/// Runs a direct branch, taken at each `T`, and marks each misprediction with an `x`.
fn misses(mut predictor: Predictor, branch: Branch, pattern: &str) -> String {
    let mark = |way| {
        let next = if way == 'T' { branch.target().unwrap() } else { branch.fall_through };
        if step(&mut predictor, branch, next).mispredicted { 'x' } else { '.' }
    };
    pattern.chars().map(mark).collect()
}

#[test]
fn a_counted_loop_misses_only_its_exit_in_either_state() {
    for back in [arm(0x1aff_fffd, 0x8004), Instruction::Thumb(0xd1fd).branch(0x8002).unwrap()] {
        assert_eq!(misses(fresh(), back, "TTTTNTTTTN"), "....x....x");

        let mut predictor = fresh();
        let turns = (1..=100).map(|turn| if turn < 100 { 0x8000 } else { back.fall_through });
        let lost: u32 =
            turns.map(|next| u32::from(step(&mut predictor, back, next).lost_cycles)).sum();
        // Even a folded jump would wait a cycle in so short a loop.
        assert_eq!(lost, 4 - 1 + 7);
    }
}

#[test]
fn an_alternating_branch_is_always_wrong_from_a_weak_start_and_half_from_a_strong() {
    let branch = arm(BNE, 0x8000);
    assert_eq!(misses(fresh(), branch, "NTNTNTNT"), ".xxxxxxx");
    assert_eq!(misses(assuming(|a| a.new_entry_is_strong = true), branch, "NTNTNTNT"), ".x.x.x.x");
}

#[test]
fn the_counter_saturates_at_both_ends() {
    assert_eq!(misses(fresh(), arm(BNE, 0x8000), "TTTTTNNNNNTTT"), "x....xx...xx.");
}

#[test]
fn two_branches_in_one_slot_never_hit() {
    for (index, apart, clash) in [
        (BtacIndex::Bits9To3, 0x400, true),
        (BtacIndex::Bits9To3, 0x200, false),
        (BtacIndex::Bits9To3, 4, true),
        (BtacIndex::Bits9To3, 8, false),
        (BtacIndex::Bits8To2, 0x200, true),
        (BtacIndex::Bits8To2, 4, false),
    ] {
        let mut predictor = assuming(|a| a.btac_index = index);
        let turns = [0x8000, 0x8000 + apart].repeat(10);
        let wrong =
            turns.iter().filter(|&&at| step(&mut predictor, arm(BNE, at), at + 0x20).mispredicted);
        assert_eq!(wrong.count(), if clash { 20 } else { 2 }, "{index:?} {apart:#x}");
    }
}

#[test]
fn the_btac_holds_128_branches_until_flushed() {
    let hits = |predictor: &mut Predictor, count: u32| {
        let addresses = (0..count).map(|n| 0x8000 + 8 * n);
        addresses
            .filter(|&at| step(predictor, arm(BNE, at), at + 4).by == Mechanism::Dynamic)
            .count()
    };
    let predictor = &mut fresh();
    assert_eq!([128, 128, 129, 129].map(|count| hits(predictor, count)), [0, 128, 128, 127]);
    predictor.flush_btac();
    assert_eq!(hits(predictor, 128), 0);
}

#[test]
fn a_patched_branch_goes_to_its_old_target_once() {
    let mut predictor = fresh();
    step(&mut predictor, arm(0xea00_0006, 0x8000), 0x8020);
    let wrong =
        [(); 2].map(|()| step(&mut predictor, arm(0xea00_000e, 0x8000), 0x8040).mispredicted);
    assert_eq!(wrong, [true, false]);
}

#[test]
fn five_nested_calls_unwind_as_three_hits_and_two_empties() {
    let unwind = |mut predictor: Predictor| {
        for call in [0x8000, 0x8100, 0x8200, 0x8300, 0x8400] {
            step(&mut predictor, arm(BL, call), call + 0x100);
        }
        [0x8404, 0x8304, 0x8204, 0x8104, 0x8004]
            .map(|to| step(&mut predictor, arm(BX_LR, to + 0x100), to).cycles)
    };
    assert_eq!(unwind(fresh()), [4, 4, 4, 5, 5]);
    assert_eq!(unwind(assuming(|a| a.return_stack_wraps = true)), [4, 4, 4, 7, 7]);
}

#[test]
fn each_assumption_about_returns_changes_its_own_case() {
    type Case = (fn(&mut Assumptions), Option<(Branch, u32)>, Branch, [u8; 2]);
    let (bx_lr, pop) = (arm(BX_LR, 0x9000), Instruction::Thumb(0xbd00).branch(0x9000).unwrap());
    // After a call from 0x8000: a branch that may disturb the stack, then the return, with its
    // cycles under the default and under the change.
    let cases: [Case; 5] = [
        (|a| a.mov_pc_lr_pops = false, None, arm(0xe1a0_f00e, 0x9000), [4, 5]),
        (|a| a.thumb_pop_pops = false, None, pop, [4, 9]),
        (
            |a| a.conditional_return_pops = true,
            Some((arm(0x012f_ff1e, 0x8100), 0x40)),
            bx_lr,
            [4, 5],
        ),
        (|a| a.failed_call_pushes = true, Some((arm(0x0b00_003e, 0x8100), 0x8104)), bx_lr, [4, 7]),
        (|a| a.wrong_return_is_restored = true, Some((bx_lr, 0x40)), bx_lr, [5, 4]),
    ];
    for (index, (change, between, back, expected)) in cases.into_iter().enumerate() {
        let cycles = [fresh(), assuming(change)].map(|mut predictor| {
            step(&mut predictor, arm(BL, 0x8000), 0x8100);
            if let Some((branch, next)) = between {
                step(&mut predictor, branch, next);
            }
            step(&mut predictor, back, 0x8004).cycles
        });
        assert_eq!(cycles, expected, "case {index}");
    }
}

#[test]
fn a_forward_jump_is_taken_unless_assumed_otherwise() {
    let jump = arm(0xea00_0006, 0x8000);
    assert_eq!(misses(fresh(), jump, "TT"), "..");
    assert_eq!(misses(assuming(|a| a.forward_jump_is_taken = false), jump, "TT"), "x.");
}
