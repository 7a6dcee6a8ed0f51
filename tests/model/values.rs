//! Values that registers must not be given.

use crate::access::{DN, HOME};
use crate::support::*;
use cmn700::model::Severity::{self, Violation, Warning};
use cmn700::{Bus, Revision, Revision::*};

const RN_SAM: u32 = 0x1a_0000;
const GATEWAY: u32 = 0x17f_0000;
const BRIDGE: u32 = 0x17b_0000;

fn verdict(revision: Revision, offset: u32, value: u64) -> Option<Severity> {
    let mut model = small_model(revision);
    model.write64(offset, value);
    model.report().findings().iter().map(|finding| finding.severity()).max()
}

const fn static_limits(level1: u64, level2: u64, level3: u64) -> u64 {
    level1 << 51 | level2 << 41 | level3 << 31 | 0x4_0080
}

#[test]
fn each_rule_tells_good_from_bad() {
    for (revision, offset, good, bad, severity) in [
        (R1, 0x980, 2, 3, Violation),
        (R3, DN + 0xa00, 0xe10, 0xf10, Violation),
        (R1, DN + 0xa08, 0xa, 0x9, Violation),
        (R1, DN + 0xc00, 0xffff_0000_000a, 0xffff_0000_000b, Warning),
        (R1, HOME + 0xa18, 0x20_1008, 0x21_1008, Warning),
        (R1, HOME + 0xa18, 0x18_1010, 0x18_1011, Warning),
        (R3, HOME + 0x1000, 0x10_1008, 0x0f_1008, Warning),
        (R0, HOME + 0xa18, 0x20_1008, 0x21_1008, Warning),
        (R2, HOME + 0x1008, 0x8_0000, 0x1_0000, Violation),
        (R3, HOME + 0x1008, static_limits(24, 16, 1), static_limits(24, 16, 0), Violation),
        (R1, HOME + 0x1008, 0x2_0000, 0x1_0000, Violation),
        (R3, HOME + 0x1008, static_limits(30, 16, 8), static_limits(31, 16, 8), Violation),
        (R3, HOME + 0x1008, static_limits(24, 9, 8), static_limits(24, 8, 8), Violation),
        (R3, HOME + 0x1018, 2, 3, Violation),
        (R1, BRIDGE + 0xa18, 0xff_3018, 0x2f_3018, Warning),
        (R1, GATEWAY + 0xa18, 0xff_1008, 0x0f_1008, Warning),
        (R1, GATEWAY + 0x1c00, 2 << 20, 3 << 20, Violation),
        (R1, GATEWAY + 0x1c00, 0xe00, 0x1_0200, Warning),
        (R3, GATEWAY + 0x1c10, 0x1_3000, 0x1_0800, Warning),
        (R3, RN_SAM + 0xc08, 0x80, 0xc0, Violation),
        (R3, RN_SAM + 0xe00, 0x40, 0xc0, Violation),
    ] {
        assert_eq!(verdict(revision, offset, good), None, "{offset:#x} <- {good:#x}");
        assert_eq!(verdict(revision, offset, bad), Some(severity), "{offset:#x} <- {bad:#x}");
    }
}

#[test]
fn r3_allows_what_r1_forbids() {
    assert_eq!(verdict(R3, DN + 0xa08, 1), None);
    assert_eq!(verdict(R3, HOME + 0x1008, static_limits(24, 16, 8) ^ 0x5_0000), None);
}

#[test]
fn emptying_a_valid_filter_is_a_warning() {
    let mut model = small_model(R1);
    // Slot 1: its first vector of RN-Fs, then its control.
    model.write64(DN + 0xc40, 1);
    model.write64(DN + 0xc38, 0xffff_0000_0003);
    assert_clean(&model);
    model.write64(DN + 0xc40, 0);
    assert_eq!(model.take_report().count(Warning), 1);
    // The mesh has no RN-F 64.
    model.write64(DN + 0xc48, 1);
    assert_eq!(model.report().count(Warning), 1);
}
