//! The branch decoder, on encodings from an assembler.

use cmn700::model::arm11::{Instruction, Instruction::*, Kind, Kind::*, Source::*};

fn decode(instruction: Instruction, address: u32) -> Option<(Kind, bool)> {
    instruction.branch(address).map(|branch| (branch.kind, branch.conditional))
}

#[test]
fn arm_branches() {
    for (word, kind, conditional) in [
        (0xeaff_fffe, Jump(0x8000), false),                      // b .
        (0x1a00_0002, Jump(0x8010), true),                       // bne
        (0xea80_0000, Jump(0xfe00_8008), false),                 // b, 32 MiB back
        (0x0b00_003e, Call(0x8100), true),                       // bleq
        (0xfb00_003e, Call(0x8102), false),                      // blx to an odd halfword
        (0xe12f_ff33, IndirectCall, false),                      // blx r3
        (0xe12f_ff1e, Return(BxLr), false),                      // bx lr
        (0xd12f_ff1e, Return(BxLr), true),                       // bxle lr
        (0xe1a0_f00e, Return(MovPcLr), false),                   // mov pc, lr
        (0xe8bd_8010, Return(Stack), false),                     // pop {r4, pc}
        (0xe49d_f004, Return(Stack), false),                     // ldr pc, [sp], #4
        (0xe12f_ff1c, Computed, false),                          // bx r12
        (0x908f_f100, Computed, true),                           // addls pc, pc, r0, lsl #2
        (0xe3a0_f000, Computed, false),                          // mov pc, #0
        (0xe91b_a800, Loaded, false),                            // ldmdb r11, {r11, sp, pc}
        (0x979f_f100, Loaded, true),                             // ldrls pc, [pc, r0, lsl #2]
        (0xe25e_f004, ExceptionReturn { loaded: false }, false), // subs pc, lr, #4
        (0xe1b0_f00e, ExceptionReturn { loaded: false }, false), // movs pc, lr
        (0xe8fd_900f, ExceptionReturn { loaded: true }, false),  // ldm sp!, {r0-r3, r12, pc}^
        (0xf8bd_0a00, ExceptionReturn { loaded: true }, false),  // rfeia sp!
    ] {
        assert_eq!(decode(Arm(word), 0x8000), Some((kind, conditional)), "{word:#x}");
    }
}

#[test]
fn thumb_branches() {
    for (instruction, kind, conditional) in [
        (Thumb(0xd1fd), Jump(0x8000), true),              // bne
        (Thumb(0xe3ff), Jump(0x8804), false),             // b, as far on as it goes
        (Thumb(0xe400), Jump(0x7806), false),             // b, as far back
        (ThumbPair(0xf000, 0xf87d), Call(0x8100), false), // bl
        (ThumbPair(0xf7fe, 0xfffd), Call(0x7000), false), // bl, backward
        (ThumbPair(0xf000, 0xe87e), Call(0x8100), false), // blx, to a word
        (Thumb(0x4798), IndirectCall, false),             // blx r3
        (Thumb(0x4770), Return(BxLr), false),             // bx lr
        (Thumb(0x46f7), Return(MovPcLr), false),          // mov pc, lr
        (Thumb(0xbd10), Return(ThumbPop), false),         // pop {r4, pc}
        (Thumb(0x4708), Computed, false),                 // bx r1
        (Thumb(0x4487), Computed, false),                 // add pc, r0
    ] {
        assert_eq!(decode(instruction, 0x8002), Some((kind, conditional)), "{instruction:x?}");
    }
}

#[test]
fn lookalikes_are_not_branches() {
    for instruction in [
        Arm(0xe121_f000), // msr cpsr_c, r0
        Arm(0xe320_f000), // nop
        Arm(0xf5d0_f000), // pld [r0]
        Arm(0xe58d_f000), // str pc, [sp]
        Arm(0xe92d_8000), // stmdb sp!, {pc}
        Arm(0xe000_f291), // a multiply with 15 in bits 15:12
        Arm(0xe750_f211), // smmul r0, r1, r2
        Arm(0xeef1_fa10), // vmrs APSR_nzcv, fpscr
        Arm(0xef12_3456), // svc
        Thumb(0xdfab),    // svc
        Thumb(0xde00),    // udf
        Thumb(0xbc10),    // pop {r4}
        Thumb(0x46fe),    // mov lr, pc
        Thumb(0xf000),    // half of a bl
    ] {
        assert_eq!(decode(instruction, 0x8000), None, "{instruction:x?}");
    }
}

#[test]
fn flag_setters() {
    for (instruction, sets) in [
        (Arm(0xe250_0001), true),  // subs r0, r0, #1
        (Arm(0xe350_0000), true),  // cmp r0, #0
        (Arm(0xe010_0291), true),  // muls r0, r1, r2
        (Arm(0xeef1_fa10), true),  // vmrs APSR_nzcv, fpscr
        (Arm(0xe240_0001), false), // sub r0, r0, #1
        (Arm(0xe591_0000), false), // ldr r0, [r1]
        (Arm(0xe1d1_00b0), false), // ldrh r0, [r1]
        (Arm(0xe191_0f9f), false), // ldrex r0, [r1]
        (Thumb(0x3801), true),     // subs r0, #1
        (Thumb(0x4540), true),     // cmp r0, r8
        (Thumb(0x4640), false),    // mov r0, r8
        (Thumb(0x6808), false),    // ldr r0, [r1]
    ] {
        assert_eq!(instruction.sets_flags(), sets, "{instruction:x?}");
    }
}
