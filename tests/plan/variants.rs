//! One plan for several chips, parts and DRAM sizes, wherever their nodes lie.

use cmn700::NodeId;
use cmn700::Revision::{R1, R3};
use cmn700::mesh::NodeKind::{HnF, RnSam, Xp};
use cmn700::mesh::PortType;
use cmn700::model::Model;
use cmn700::model::design::{Port, RegionFormat};
use cmn700::plan::{Cause, Compiler, DramSizes, Variant};
use cmn700::sam::{AddressMap, Dram, Io};

use crate::board::*;
use crate::fixture::*;
use crate::support::{assert_clean, at, discover, node};

#[test]
fn each_chip_has_a_variant_and_they_share_most_of_their_bytes() {
    let mesh = &board_model(R3);
    let [one, all] = [1, 4].map(|count| {
        let mut compiler = Compiler::new();
        for chip in 0..count {
            let system_address = Some(mesh.base() + u64::from(chip) * STRIDE);
            compiler
                .add(Variant { system_address, ..Variant::on(mesh) }, &config(chip, 4))
                .unwrap();
        }
        compiler.finish().unwrap()
    });
    assert!(2 * all.bytes().len() < 5 * one.bytes().len());
    for chip in 0..4 {
        let mut moved = board(R3).shuffled(chip.into());
        moved.base += u64::from(chip) * STRIDE;
        let moved = moved.model().unwrap();
        let plan = &plan_of(all.bytes()).variant(chip.into());
        assert_same(&after(plan, moved.clone()), &by_driver(&config(chip, 4), moved).image());
    }
}

#[test]
fn a_harvested_node_is_never_read() {
    let fused = [NodeId(0x21), NodeId(0x4), NodeId(0x5)];
    let part = board_model(R3).without(&fused).unwrap();
    let plan = &compile(&part, &STRIPED);
    let model = after(plan, part.clone());
    assert_same(&model, &by_driver(&STRIPED, part).image());
    assert_clean(&model);
}

#[test]
fn a_part_whose_nodes_lie_elsewhere_is_refused_before_any_device_is_read() {
    let fused = [NodeId(0x21)];
    let plan = &compile(&board_model(R3).without(&fused).unwrap(), &STRIPED);
    for seed in 0..40 {
        let mut part = board(R3).shuffled(seed).model().unwrap().without(&fused).unwrap();
        assert_eq!(run(plan, &mut part), Err(Cause::OtherOffsets.into()), "seed {seed}");
        assert_clean(&part);
    }
}

#[test]
fn so_is_one_with_the_same_offsets_for_other_nodes() {
    // Homes 0x21 and 0x25 change places, together with their pointers in the crosspoint's list.
    let whole = board_model(R3);
    let [one, other] = [0x21, 0x25].map(|id| node(&whole, HnF, id).offset().unwrap());
    let swapped = |offset: u32| match offset & !0xffff {
        page if page == one || page == other => offset ^ one ^ other,
        _ => offset,
    };
    let (old, mut image) = (whole.image(), whole.image());
    old.values().for_each(|(offset, _)| image.set(offset, 0));
    old.values().for_each(|(offset, value)| image.set(swapped(offset), value));
    let pointers = (0..12).map(|n| at(node(&whole, Xp, 0x20), 0x100 + 8 * n));
    pointers.for_each(|it| image.set(it, swapped(old.get(it) as u32).into()));

    let fused = [NodeId(0x21)];
    let plan = &compile(&whole.without(&fused).unwrap(), &STRIPED);
    let mut part = Model::new(&image).unwrap().without(&fused).unwrap();
    let outcome = run(plan, &mut part);
    assert_clean(&part);
    assert_eq!(outcome, Err(Cause::OtherOffsets.into()));
}

#[test]
fn an_external_map_is_read_only_if_it_has_power() {
    let design =
        board(R3).with(0, 1, [Port::one(PortType::RN_D).external(), Port::one(PortType::HN_I)]);
    let (mesh, external) = (&design.model().unwrap(), &[NodeId(0x8)]);
    let mut moved = design.shuffled(3).model().unwrap();
    assert_clean(&after(&compile(mesh, &MAP), moved.clone()));

    moved.set_power(external[0], true);
    let plan = &try_compile(Variant { external, ..Variant::on(mesh) }, &MAP).unwrap();
    let mut model = after(plan, moved);
    assert_eq!(model.route(external[0], 0x1000_0000).unwrap().target().id(), HN_I);
    assert_clean(&model);
}

const SIZES: DramSizes = DramSizes { group: 0, secondary: false, least: GIB, step: Some(GIB / 2) };

fn in_size_format() -> Model {
    let mut design = board(R3);
    design.rn_sam = RegionFormat::Size;
    design.model().unwrap()
}

fn sized(mesh: &Model, sizes: DramSizes) -> Variant<'_> {
    Variant { dram_sizes: Some(sizes), ..Variant::on(mesh) }
}

#[test]
fn the_dram_size_as_a_parameter() {
    let mesh = &board_model(R1);
    let plan = try_compile(sized(mesh, SIZES), &MAP).unwrap();
    for (size, end) in
        [(GIB, 0x80_3fff_0000), (7 * GIB / 2, 0x80_dfff_0000), (4 * GIB, 0x80_ffff_0000)]
    {
        let model = after(&plan.with_dram_size(size), mesh.clone());
        assert_eq!(model.reader(node(&model, RnSam, 0x48))(0x3100), end);
        assert_eq!(discover(model).verify(&with_dram(&[Dram::new(DRAM, size)])), Ok(()));
    }
    assert_eq!(refusal(&plan, mesh), (Cause::BadDramSize, 0));
    for size in [0, GIB / 2, GIB + MIB, 9 * GIB / 2, u64::MAX] {
        assert_eq!(refusal(&plan.with_dram_size(size), mesh), (Cause::BadDramSize, 0), "{size:#x}");
    }
    assert_eq!(
        refusal(&compile(mesh, &MAP).with_dram_size(4 * GIB), mesh),
        (Cause::BadDramSize, 0)
    );
    // The size comes after the variant, or it could have been checked for another one.
    for plan in [compile(mesh, &MAP), plan] {
        assert_eq!(refusal(&plan.with_dram_size(GIB).variant(0), mesh), (Cause::BadDramSize, 0));
    }
    let live = after(&plan.with_dram_size(2 * GIB), mesh.clone());
    assert_eq!(refusal(&plan.with_dram_size(GIB), &live), (Cause::WouldRemap, 0x4));
}

#[test]
fn the_steps_count_from_the_least_size() {
    let mesh = &board_model(R1);
    let sizes = DramSizes { least: GIB / 4, step: Some(GIB), ..SIZES };
    let plan =
        try_compile(sized(mesh, sizes), &with_dram(&[Dram::new(DRAM, 9 * GIB / 4)])).unwrap();
    after(&plan.with_dram_size(5 * GIB / 4), mesh.clone());
    assert_eq!(refusal(&plan.with_dram_size(7 * GIB / 4), mesh), (Cause::BadDramSize, 0));
}

#[test]
fn power_in_one_external_map_says_nothing_of_another() {
    let design = board(R3)
        .with(0, 1, [Port::one(PortType::RN_D).external(), Port::one(PortType::HN_I)])
        .with(2, 1, [Port::one(PortType::CCG), Port::one(PortType::RN_I).external()]);
    let (mut mesh, external) = (design.model().unwrap(), &[NodeId(0x8)]);
    let plan = &try_compile(Variant { external, ..Variant::on(&mesh) }, &MAP).unwrap();
    mesh.set_power(external[0], true);
    assert_clean(&after(plan, mesh));
}

#[test]
fn in_size_format_it_doubles() {
    let mesh = &in_size_format();
    let dram = [Dram {
        secondary: Some(cmn700::AddressRange::new(2 * DRAM, 8 * GIB)),
        ..Dram::new(DRAM, GIB)
    }];
    let sizes = DramSizes { secondary: true, step: None, ..SIZES };
    let plan = try_compile(sized(mesh, sizes), &with_dram(&dram)).unwrap();
    // The code is log2 of the size in units of 64 MiB.
    for (size, code) in [(GIB, 4), (4 * GIB, 6), (8 * GIB, 7)] {
        let model = after(&plan.with_dram_size(size), mesh.clone());
        let codes = [0xe00, 0xe40].map(|it| model.reader(node(&model, RnSam, 0x4))(it) >> 56);
        assert_eq!(codes, [4, code]);
    }
    assert_eq!(refusal(&plan.with_dram_size(3 * GIB), mesh), (Cause::BadDramSize, 0));
}

#[test]
fn every_size_is_checked_on_the_host() {
    let (mesh, by_size) = (&board_model(R3), &in_size_format());
    let all_io = [Io::new(DRAM, GIB, HN_I)];
    let refusals: [(&Model, DramSizes, AddressMap, &str); 7] = [
        (
            by_size,
            SIZES,
            MAP,
            "with a DRAM size of 0x60000000: dram: 0x8000000000..0x8060000000 must have a size that is a power of two, at least 0x4000000, at node 0x4",
        ),
        (
            mesh,
            SIZES,
            with_io(&all_io),
            "with a DRAM size of 0x40000000: all of the dram range at 0x8000000000 lies under I/O or gateway ranges, such as the one at 0x8000000000",
        ),
        (
            mesh,
            DramSizes { secondary: true, ..SIZES },
            MAP,
            "dram.min_size: the configuration has no such DRAM range",
        ),
        (
            mesh,
            DramSizes { step: Some(3 * MIB), ..SIZES },
            MAP,
            "dram.min_size: the step must be a power of two, and without one so must the least size",
        ),
        (
            mesh,
            DramSizes { step: Some(2 * GIB), ..SIZES },
            MAP,
            "dram.min_size: the steps from the least size must arrive at the range's own size",
        ),
        (
            mesh,
            DramSizes { least: 8 * GIB, ..SIZES },
            MAP,
            "dram.min_size: the steps from the least size must arrive at the range's own size",
        ),
        (
            mesh,
            DramSizes { step: Some(1 << 16), ..SIZES },
            MAP,
            "dram.min_size: there are more than the limit of 4096 sizes; take a larger step",
        ),
    ];
    for (mesh, sizes, map, message) in refusals {
        assert_eq!(try_compile(sized(mesh, sizes), &map).unwrap_err().to_string(), message);
    }
}
