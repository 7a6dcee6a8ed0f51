//! What the executor refuses, before it writes anything.

use cmn700::cbusy::{CBusy, Limits};
use cmn700::mesh::NodeKind::{CcgRa, HnF, RnSam, Root, Xp};
use cmn700::mesh::PortType;
use cmn700::model::design::Port;
use cmn700::model::{Model, View};
use cmn700::plan::{Cause, Compiler, Variant};
use cmn700::sam::{AddressMap, Dram, Io};
use cmn700::{
    Bus, NodeId,
    Revision::{R1, R3},
};

use crate::board::*;
use crate::faulty::Faulty;
use crate::fixture::*;
use crate::support::{Watched, altered, at, built_with, node};

fn bytes() -> Vec<u8> {
    let mut compiler = Compiler::new();
    compiler.add(Variant::on(&board_model(R3)), &MAP).unwrap();
    compiler.finish().unwrap().bytes().to_vec()
}

#[test]
fn a_damaged_plan_or_one_of_another_version() {
    let (bytes, model) = (bytes(), &board_model(R3));
    assert_eq!(&bytes[..4], b"CMN\x01");
    for position in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[position] ^= 1 << (position % 8);
        let cause = if position == 3 { Cause::OtherVersion } else { Cause::Damaged };
        assert_eq!(refusal(&plan_of(&damaged), model), (cause, 0), "byte {position}");
        assert_eq!(refusal(&plan_of(&bytes[..position]), model), (Cause::Damaged, 0));
    }
    assert_eq!(refusal(&plan_of(&[&bytes[..], &[0]].concat()), model), (Cause::Damaged, 0));
    assert_eq!(refusal(&plan_of(&bytes).variant(1), model), (Cause::NoSuchVariant, 0));
}

#[test]
fn storage_that_is_too_small() {
    let (plan, model) = (plan_of(&bytes()), &mut board_model(R3));
    let nodes = model.mesh().nodes().iter().filter(|node| node.offset().is_some()).count();
    assert_eq!(plan.nodes(), nodes);
    assert_eq!(plan.run(model, &mut vec![0; nodes - 1]), Err(Cause::StorageTooSmall.into()));
    assert_eq!(plan.run(model, &mut vec![0; nodes]), Ok(()));
}

#[test]
fn a_window_that_ends_before_the_last_node() {
    let (plan, model) = (plan_of(&bytes()), board_model(R3));
    let end = model.mesh().nodes().iter().filter_map(|it| it.offset()).max().unwrap() + 0x1_0000;
    for (size, outcome) in [
        (0, Err(Cause::WindowTooSmall.into())),
        (end - 8, Err(Cause::WindowTooSmall.into())),
        (end, Ok(())),
    ] {
        let bus = &mut Faulty::new(model.clone(), vec![]);
        bus.window.size = size;
        assert_eq!(run(&plan, bus), outcome, "{size:#x}");
    }
}

#[test]
fn another_topology() {
    let (plan, model) = (&plan_of(&bytes()), &board_model(R3));
    let with =
        |x, y, ports: [PortType; 2]| board(R3).with(x, y, ports.map(Port::one)).model().unwrap();
    let renumbered = |model: &Model, id, logical_id| {
        altered(model, [node(model, HnF, id)], 0, 32..=47, logical_id)
    };
    for (what, other) in [
        ("a node more", with(2, 1, [PortType::CCG, PortType::HN_I])),
        ("a node fewer", with(0, 1, [PortType::RN_D, PortType::EMPTY])),
        ("two nodes that change places", with(0, 1, [PortType::HN_I, PortType::RN_D])),
        ("a device without registers", with(2, 1, [PortType::CCG, PortType::SN_F])),
        ("no device on a third port", altered(model, [node(model, Xp, 0x28)], 0x18, 0..=4, 0)),
        ("two homes that change numbers", renumbered(&renumbered(model, 0x20, 1), 0x21, 0)),
    ] {
        assert_eq!(refusal(plan, &other), (Cause::OtherTopology, 0), "{what}");
    }
}

#[test]
fn another_revision_or_a_build_that_matters() {
    let model = &board_model(R3);
    let plan = &compile(model, &config(0, 2));
    let (first_sam, last_sam) = (0x4, 0x48);
    for (what, other, at) in [
        ("r2", built_with(model, Root, 0x10, 4..=7, 2), 0x0),
        ("too few address bits", built_with(model, Root, 0x900, 16..=23, 39), 0x0),
        ("too few remote RN-Fs", built_with(model, Root, 0x900, 26..=35, 1), 0x0),
        ("fewer slots", built_with(model, RnSam, 0x900, 32..=39, 1), first_sam),
        (
            "size format in one",
            altered(model, [node(model, RnSam, last_sam)], 0x900, 31..=31, 0),
            last_sam,
        ),
        ("no prefetch table", built_with(model, RnSam, 0x900, 29..=29, 0), first_sam),
        ("clustered RN-Fs", built_with(model, HnF, 0x908, 0..=3, 2), 0x20),
        ("other RN-F numbers", altered(model, [node(model, Xp, 0x0)], 0x50, 0..=11, 5), 0x0),
    ] {
        assert_eq!(refusal(plan, &other), (Cause::OtherBuild, at), "{what}");
    }
    let plan = &compile(&board_model(R1), &MAP);
    assert!(matches!(refusal(plan, model), (Cause::OtherBuild | Cause::OtherTopology, 0)));
}

#[test]
fn but_no_build_that_does_not() {
    let model = &board_model(R3);
    let plan = &compile(model, &MAP);
    for other in [
        built_with(model, RnSam, 0x900, 48..=55, 3),
        built_with(model, RnSam, 0x908, 10..=16, 1),
        built_with(model, RnSam, 0x1100, 48..=58, 0xc),
        built_with(model, Root, 0x10, 32..=39, 0x20),
        built_with(model, HnF, 0x900, 0..=3, 1),
        built_with(model, CcgRa, 0x900, 0..=15, 0),
        altered(model, [node(model, Xp, 0x28)], 0x8, 8..=11, 1),
        altered(model, [node(model, Xp, 0x0)], 0x50, 0..=11, 5),
    ] {
        assert_same(&after(plan, other.clone()), &by_driver(&MAP, other).image());
    }
}

#[test]
fn a_non_secure_caller() {
    let (plan, mut model) = (&plan_of(&bytes()), board_model(R3));
    // Opening the ranges does not open the rest.
    for sam in Vec::from_iter(model.mesh().all(RnSam)) {
        model.write64(at(sam, 0x980), 1);
    }
    model.set_view(View::NonSecure);
    assert_eq!(refusal(plan, &model), (Cause::NonSecure, 0));
    assert_eq!(verify(plan, &mut model), Err(Cause::NonSecure.into()));
}

#[test]
fn a_live_map_that_it_would_move() {
    let reset = &board_model(R3);
    let live = &by_driver(&MAP, reset.clone());
    let hole = [MAP.io.unwrap()[0], Io::new(DRAM, 64 * MIB, HN_I)];
    for (what, other, at) in [
        ("less DRAM", with_dram(&[Dram::new(DRAM, 2 * GIB)]), 0x4),
        (
            "fewer homes",
            with_dram(&[Dram { homes: listed(&[0x20, 0x21]), ..Dram::new(DRAM, 4 * GIB) }]),
            0x4,
        ),
        ("no DRAM", with_dram(&[]), 0x4),
        ("a hole in it", with_io(&hole), 0x4),
        ("other memory nodes", STRIPED, 0x20),
    ] {
        assert_eq!(refusal(&compile(reset, &other), live), (Cause::WouldRemap, at), "{what}");
    }
}

#[test]
fn tables_that_another_call_left_half_written() {
    let reset = &board_model(R3);
    let gic =
        AddressMap { gic: Some(Some(Io::new(0x3000_0000, 1 << 16, HN_I))), ..AddressMap::KEEP };
    let mut cut = None;
    let watcher = |model: &mut Model| {
        if model.reader(node(model, RnSam, 0x4))(0x1108) != 0 {
            cut.get_or_insert_with(|| model.clone());
        }
    };
    let model = by_driver(&MAP, reset.clone());
    crate::support::discover(Watched { model, watcher }).apply(&gic).unwrap();
    let cut = &cut.unwrap();
    let tuning = cmn700::dvm::Dvm { early_completion: Some(false), ..Default::default() };
    assert_eq!(refusal(&compile(reset, &MAP), cut), (Cause::HalfProgrammed, 0x4));
    assert_eq!(refusal(&compile(reset, &tuning), cut), (Cause::HalfProgrammed, 0x4));
}

#[test]
fn a_mesh_that_ignores_its_writes() {
    let watcher = |model: &mut Model| {
        let first = node(model, RnSam, 0x4);
        model.write64(at(first, 0xe90), 0xf_ffff_ffff_0000);
    };
    let bus = &mut Watched { model: board_model(R3), watcher };
    let error = run(&plan_of(&bytes()), bus).unwrap_err();
    assert_eq!((error.cause, error.site.node), (Cause::WriteIgnored, NodeId(0x4)));
    assert_eq!(bus.model.reader(node(&bus.model, RnSam, 0x4))(0xe00) & 1, 0);
}

#[test]
fn a_home_that_ignores_its_tuning() {
    let model = board_model(R3);
    let plan = &compile(&model, &CBusy { limits: Some(Limits([4, 8, 12])), ..CBusy::KEEP });
    let limits = at(node(&model, HnF, 0x24), 0xa18);
    let usual = model.image().get(limits);
    let watcher = |model: &mut Model| model.write64(limits, usual);
    let error = run(plan, &mut Watched { model, watcher }).unwrap_err();
    assert_eq!((error.cause, error.site.node), (Cause::WriteIgnored, NodeId(0x24)));
}

#[test]
fn the_compiler_refuses_what_the_driver_does() {
    let model = &board_model(R3);
    let astray = [Io::new(0x1000_0000, 256 * MIB, NodeId(0x28))];
    let error = try_compile(Variant::on(model), &with_io(&astray)).unwrap_err();
    // This is what a build script that returns the error prints.
    assert_eq!(
        format!("{error:?}"),
        "io: node 0x28 is not an HN-I, HN-P, HN-D, HN-T or HN-V of this mesh"
    );
    assert_eq!(
        Compiler::new().finish().unwrap_err().to_string(),
        "a plan needs at least one variant"
    );
}
