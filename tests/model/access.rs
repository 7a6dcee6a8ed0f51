//! What every access goes through, and the report. Offsets are those of the `small` mesh.

use crate::support::*;
use cmn700::mesh::PortType;
use cmn700::model::design::Port;
use cmn700::model::{Access, Model, Report, Rule, Severity, View};
use cmn700::{Bus, NodeId, Revision::*};

pub const DN: u32 = 0x3e_0000;
pub const HOME: u32 = 0x10c_0000;

#[test]
fn reset_values_follow_the_revision() {
    let offsets = [0x10, DN + 0xa00, DN + 0xa08, DN + 0xc00, HOME + 0xa00, HOME + 0x1008];
    for (revision, expected) in [
        (R1, [0x1b, 0x10, 0x8, 0xffff_0000_0000, 0x5_0000_0000, 0x4_0000]),
        (R3, [0x3b, 0xc10, 0x0, 0xffff_0000_0000, 0xc005_0000_0080, 0xc0_2004_0004_0000]),
    ] {
        let mut model = small_model(revision);
        assert_eq!(offsets.map(|offset| model.read64(offset)), expected);
        assert_eq!(broken_rules(&mut model), []);
    }
}

#[test]
fn a_half_is_read_and_written_alone() {
    let mut model = small_model(R1);
    model.write64(DN + 0xc08, 0x1111_1111_2222_2222);
    model.write32(DN + 0xc0c, 0x3333_3333);
    assert_eq!(model.read64(DN + 0xc08), 0x3333_3333_2222_2222);
    model.write32(DN + 0xc08, 0x4444_4444);
    assert_eq!([0xc08, 0xc0c].map(|at| model.read32(DN + at)), [0x4444_4444, 0x3333_3333]);
    assert_eq!(broken_rules(&mut model), []);
}

#[test]
fn read_only_registers_and_reserved_bits_keep_their_values() {
    let mut model = small_model(R1);
    model.write64(HOME, 0);
    assert_eq!((model.read64(HOME), broken_rules(&mut model)), (0x20_0005, vec![Rule::ReadOnly]));
    // Bit 11 is r3's broadcast_dvmop_outer.
    model.write64(DN + 0xa00, 0x811);
    assert_eq!(
        (model.read64(DN + 0xa00), broken_rules(&mut model)),
        (0x11, vec![Rule::Reserved(0x800)])
    );
    model.write32(DN + 0xa04, 1);
    assert_eq!(broken_rules(&mut model), [Rule::Reserved(1 << 32)]);
}

#[test]
fn writing_one_clears() {
    let mut image = small(R1).image().unwrap();
    image.set(0x1c38, 0x3_0000_000f);
    let mut model = Model::new(&image).unwrap();
    model.write64(0x1c38, 0x15);
    model.write32(0x1c3c, 1);
    assert_eq!((model.read64(0x1c38), broken_rules(&mut model)), (0x2_0000_000a, vec![]));
}

#[test]
fn misaligned_and_narrow_accesses_do_nothing() {
    let mut model = small_model(R1);
    for (offset, bytes) in [(0xc04, 8), (0xc02, 4), (0xc04, 2), (0xc04, 1), (0xc00, 16)] {
        let access = Access { offset: DN + offset, bytes, view: View::Secure, pc: None };
        model.write(access, 0);
        assert_eq!(
            (model.read(access), broken_rules(&mut model)),
            (0, vec![Rule::Misaligned(bytes)])
        );
    }
    assert_eq!(model.read64(DN + 0xc00), 0xffff_0000_0000);
}

#[test]
fn holes_and_unpowered_nodes_are_violations() {
    let design = small(R1).with(0, 1, [Port::one(PortType::RN_F).external()]);
    let mut model = design.model().unwrap();
    for offset in [0x1_0000, 0x3fff_fff8, 0xffff_fff8] {
        model.write64(offset, 1);
        assert_eq!((model.read64(offset), broken_rules(&mut model)), (0, vec![Rule::Hole]));
    }
    assert_eq!((model.read64(0x4a_0000), broken_rules(&mut model)), (0, vec![Rule::Unpowered]));
    model.set_power(NodeId(8), true);
    assert_eq!((model.read64(0x4a_0000), broken_rules(&mut model)), (0x8_000f, vec![]));
}

#[test]
fn an_undefined_register_is_plain_storage() {
    let mut model = small_model(R1);
    model.write64(DN + 0x7000, u64::MAX);
    assert_eq!(model.read32(DN + 0x7004), u32::MAX);
    assert!(model.report().is_clean());
    assert_eq!(broken_rules(&mut model), [Rule::NotModelled]);
}

/// Which of a DN's node_info, filter, cfg_ctl, aux_ctl and domain a Non-secure read reaches.
fn reached(secure_access: u64, groups: u64) -> [bool; 5] {
    let mut model = small_model(R1);
    model.write64(0x980, secure_access);
    model.write64(DN + 0x980, groups);
    model.set_view(View::NonSecure);
    [0x0, 0xc00, 0xa00, 0xa08, 0xf80].map(|offset| {
        let open = model.read64(DN + offset) != 0;
        assert_eq!(broken_rules(&mut model), if open { vec![] } else { vec![Rule::Denied] });
        open
    })
}

#[test]
fn override_groups_open_their_own_registers() {
    assert_eq!(reached(0, 0), [true, false, false, false, false]);
    assert_eq!(reached(0, 1), [true, true, false, false, false]);
    assert_eq!(reached(0, 2), [true, false, true, false, false]);
    assert_eq!(reached(1, 0), [true; 5]);
    assert_eq!(reached(2, 3), [false; 5]);
}

#[test]
fn a_denied_write_is_dropped() {
    let mut model = small_model(R1);
    model.set_view(View::NonSecure);
    model.write64(DN + 0x980, 3);
    assert_eq!((model.image().get(DN + 0x980), broken_rules(&mut model)), (0, vec![Rule::Denied]));
}

#[test]
fn a_finding_names_node_register_value_and_pc_and_counts_repeats() {
    let mut model = small_model(R3);
    for _ in 0..3 {
        let access =
            Access { offset: HOME + 0x900, bytes: 8, view: View::Secure, pc: Some(0x4000) };
        model.write(access, 0xab);
    }
    assert_eq!(model.report().findings()[0].pc, Some(0x4000));
    assert_eq!(
        model.report().to_string(),
        "violation: HN-F 0x20 cmn_hns_unit_info <- 0xab: the register is read-only (3 times)\n"
    );
}

#[test]
fn a_flood_of_findings_is_counted_but_not_listed() {
    let mut model = small_model(R1);
    (0..3000).for_each(|n| model.write64(0x1_0000 + 8 * n, 1));
    assert_eq!(model.report().findings().len(), Report::MAX_LISTED);
    assert_eq!(model.report().count(Severity::Violation), 3000);
}

#[test]
fn a_reset_keeps_what_the_build_fixes() {
    const RN_SAM: u32 = 0x1a_0000;
    let mut image = small(R1).image().unwrap();
    for (offset, value) in
        [(DN + 0xa08, 0), (DN + 0xf80, 1), (RN_SAM + 0x1100, 0x102c_0000_0000_0c02)]
    {
        image.set(offset, value);
    }
    let mut model = Model::new(&image).unwrap();
    model.reset();
    let found = [DN + 0xa08, DN + 0xf80, RN_SAM + 0x1100].map(|offset| model.read64(offset));
    assert_eq!(found, [0x8, 1, 0x102c_0000_0000_0c01]);
}
