//! Each limit of a requester's map, from both sides.

use crate::board::*;
use crate::support::*;
use cmn700::mesh::NodeKind::{HnF, RnSam, Root};
use cmn700::mesh::PortType;
use cmn700::model::Model;
use cmn700::model::design::{Port, RegionFormat};
use cmn700::sam::{AddressMap, Dram, Hash, Io};
use cmn700::{AddressRange, Error, Homes, NodeId, RangeProblem, Revision::*, Setting};

const KIB: u64 = 1 << 10;
/// The first and the last of the board's maps.
const FIRST: NodeId = NodeId(0x4);
const LAST: NodeId = NodeId(0x48);

/// The board with `value` in these bits of just its last map's register at `offset`.
fn last_built_with(offset: u32, bits: std::ops::RangeInclusive<u32>, value: u64) -> Model {
    let model = board_model(R3);
    altered(&model, [node(&model, RnSam, LAST.0)], offset, bits, value)
}

/// What is wrong with this range, as I/O and as DRAM.
fn problems(model: &Model, base: u64, size: u64) -> [Option<RangeProblem>; 2] {
    let (io, dram) = ([Io::new(base, size, HN_I)], [Dram::new(base, size)]);
    [with_io(&io), with_dram(&dram)].map(|map| match driver(model.clone()).apply(&map) {
        Err(Error::BadRange { problem, .. }) => Some(problem),
        other => other.map(|()| None).unwrap(),
    })
}

#[test]
fn a_range_ends_within_the_meshs_address_bits() {
    // A build that says nothing, or too much, has the bits that the registers hold.
    for (stated, bits) in [(44, 44), (48, 48), (52, 52), (0, 52), (60, 52)] {
        let model = built_with(&board_model(R1), Root, 0x900, 16..=23, stated);
        let base = (1 << bits) - 64 * KIB;
        assert_eq!(problems(&model, base, 64 * KIB), [None; 2]);
        assert_eq!(problems(&model, base, 128 * KIB), [Some(RangeProblem::TooHigh(bits)); 2]);
    }
    let wraps = AddressMap { offset: u64::MAX - GIB, ..MAP };
    let error = refusal(&board_model(R1), &wraps);
    assert!(matches!(error, Error::BadRange { problem: RangeProblem::TooHigh(48), .. }), "{error}");
}

#[test]
fn each_table_has_a_granule_of_its_own() {
    let off = |granule| Some(RangeProblem::OffGranule(granule));
    let model = last_built_with(0x908, 0..=9, 18 << 5 | 20);
    assert_eq!(problems(&model, DRAM + MIB, MIB), [None, None]);
    assert_eq!(problems(&model, DRAM + 512 * KIB, MIB), [None, off(20)]);
    assert_eq!(problems(&model, DRAM, 256 * KIB), [None, off(20)]);
    assert_eq!(problems(&model, DRAM, 128 * KIB), [off(18), off(20)]);
    let mut cmn = applied(model, &MAP);
    assert_eq!(cmn.raw(RnSam, 0xcc0)[3..], [0x1fff_0000, 0x1ffc_0000]);
    assert_eq!(cmn.raw(RnSam, 0x3100)[3..], [0x80_ffff_0000, 0x80_fff0_0000]);
    // The registers have no bits below 64 KiB, whatever the build says.
    assert_eq!(problems(&last_built_with(0x908, 0..=9, 0), DRAM, 32 * KIB), [off(16); 2]);
}

#[test]
fn size_format_names_what_is_wrong_and_reads_back() {
    let mut design = board(R3);
    design.rn_sam = RegionFormat::Size;
    let model = design.model().unwrap();
    for (base, size, problem) in [
        (64 * MIB, 64 * MIB, None),
        (0, 0, Some(RangeProblem::Empty)),
        (0, 32 * MIB, Some(RangeProblem::BadSize(26))),
        (0, 192 * MIB, Some(RangeProblem::BadSize(26))),
        (64 * MIB, 128 * MIB, Some(RangeProblem::Misaligned)),
    ] {
        assert_eq!(problems(&model, DRAM + base, size), [problem; 2]);
    }
    let io = [Io::new(GIB, 64 * MIB, HN_I), Io::new(1 << 47, 1 << 47, HN_D)];
    let (mut cmn, mut found) = (applied(model, &with_io(&io)), Vec::new());
    assert_eq!(
        [0xc00, 0xc08].map(|at| cmn.uniform(RnSam, at)),
        [0x4000_0085, 0x1500_8000_0000_0085]
    );
    cmn.io_ranges(|io| found.push(io)).unwrap();
    assert_eq!(found, io);
}

#[test]
fn the_first_map_removes_a_gic_region_that_other_firmware_left() {
    let mut model = board_model(R1);
    write_all(&mut model, RnSam, 0x8, &[(0x1108, 0x00c0_0400_3000_0005)]);
    let mut cmn = applied(model, &AddressMap { gic: Some(None), ..MAP });
    assert_eq!(cmn.uniform(RnSam, 0x1108), 0);
}

#[test]
fn the_gic_takes_64_to_512_kib() {
    let with_gic = |base, size, target| AddressMap {
        offset: STRIDE,
        gic: Some(Some(Io::new(base, size, target))),
        ..AddressMap::KEEP
    };
    for (size, word) in [(64 * KIB, 0x00c0_0400_3000_0005), (512 * KIB, 0x00c0_0400_3000_0035)] {
        let mut cmn = applied(board_model(R1), &with_gic(0x3000_0000, size, HN_I));
        assert_eq!([0x1108, 0x1100].map(|at| cmn.uniform(RnSam, at)), [word, 1 << 60 | 2]);
        apply_checked(&mut cmn, &AddressMap { gic: Some(None), ..AddressMap::KEEP });
        assert_eq!(cmn.uniform(RnSam, 0x1108), 0);
    }
    let (model, setting) = (board_model(R1), Setting::Gic);
    for (base, size, problem) in [
        (0, 32 * KIB, RangeProblem::BadSize(16)),
        (0, MIB, RangeProblem::TooLarge(19)),
        (64 * KIB, 128 * KIB, RangeProblem::Misaligned),
    ] {
        let range = AddressRange::new(STRIDE + base, size);
        let expected = Error::BadRange { node: HN_D, setting, range, problem };
        assert_eq!(refusal(&model, &with_gic(base, size, HN_I)), expected);
    }
    let error = refusal(&model, &with_gic(0, 64 * KIB, SBSX));
    assert_eq!(error, Error::NotAnIoHome { setting, id: SBSX });
    let error = refusal(&model, &with_io(&[Io::new(0, MIB, HN_I), Io::new(GIB, MIB, SBSX)]));
    assert_eq!(error, Error::NotAnIoHome { setting: Setting::Io, id: SBSX });
}

#[test]
fn the_smallest_map_sets_each_limit() {
    let groups = [over(DRAM, &[0x20, 0x24]), over(2 * DRAM, &[0x25]), over(3 * DRAM, &[0x21])];
    let io = [0, 1, 2].map(|n| Io::new(n * GIB, MIB, HN_I));
    for (bits, limit, setting, fits, too_much) in [
        (9..=15, 2, Setting::Dram, with_dram(&groups[..2]), with_dram(&groups)),
        (0..=7, 3, Setting::DramHomes, with_dram(&groups[..2]), with_dram(&groups)),
        (32..=39, 2, Setting::NonHashedRanges, with_io(&io[..2]), with_io(&io)),
    ] {
        let model = last_built_with(0x900, bits, limit.into());
        assert_eq!(refusal(&model, &too_much), too_high(LAST.0, setting, limit + 1, limit));
        applied(model, &fits);
    }
    let mut cmn = applied(last_built_with(0x900, 32..=39, 2), &MAP);
    cmn.add_io(io[1]).unwrap();
    assert_eq!(cmn.add_io(io[2]), Err(too_high(LAST.0, Setting::NonHashedRanges, 3, 2)));
}

#[test]
fn a_count_past_the_registers_that_exist_is_not_believed() {
    let model = built_with(&board_model(R1), RnSam, 0x900, 0..=15, 127 << 9 | 255);
    let model = built_with(&model, RnSam, 0x900, 32..=39, 255);
    let model = built_with(&model, RnSam, 0x908, 18..=22, 31);
    for count in [65, 70] {
        let io: Vec<_> = (0..count).map(|n| Io::new(u64::from(n) * MIB, MIB, HN_I)).collect();
        let too_many = too_high(FIRST.0, Setting::NonHashedRanges, count, 64);
        assert_eq!(refusal(&model, &with_io(&io)), too_many);
    }
    // 32 groups of four entries fill every table to its last register.
    let group = |n| Dram { cal: Some(false), ..Dram::new(n * DRAM, GIB) };
    let dram: Vec<_> = (1..=32).map(group).collect();
    let mut cmn = applied(model, &with_dram(&dram));
    let last = [0x30f8, 0x31f8, 0x3718, 0xff8, 0x10f0].map(|at| cmn.uniform(RnSam, at));
    let counts = 0x0404_0404_0404_0404;
    assert_eq!(
        last,
        [0x1000_0000_0001, 0x1000_3fff_0000, counts, 0x025_024_021_020, 0x02a_02a_028_028]
    );
}

#[test]
fn what_a_map_was_built_without_is_refused() {
    let not_built = |setting| Error::NotBuilt { node: LAST, setting };
    let two = [over(DRAM, &[0x20]), over(2 * DRAM, &[0x24])];
    let rigid = last_built_with(0x900, 56..=56, 0);
    assert_eq!(refusal(&rigid, &with_dram(&two)), not_built(Setting::SeveralGroups));
    applied(rigid, &MAP);
    let clustered =
        [Dram { hash: Some(Hash::Hierarchical { clusters: 2 }), ..Dram::new(DRAM, GIB) }];
    let flat = last_built_with(0x900, 25..=25, 0);
    assert_eq!(refusal(&flat, &with_dram(&clustered)), not_built(Setting::HierarchicalHash));
    let compact = |revision| built_with(&board_model(revision), Root, 0x908, 23..=23, 1);
    assert_eq!(refusal(&compact(R3), &MAP), Error::CompactTables);
    // The bit means nothing on r1.
    applied(compact(R1), &MAP);
}

#[test]
fn clusters_are_a_power_of_two_with_at_most_32_entries_each() {
    let model = model("max12x12");
    let homes: Vec<_> = model.mesh().homes().map(|home| home.id().0).collect();
    let memory = model.mesh().all(cmn700::mesh::NodeKind::SnF).next().unwrap();
    let memory = [cmn700::sam::Target::new(memory.id().0)];
    let mut cmn = driver(model);
    let mut apply = |entries: usize, clusters| {
        let hash = Some(Hash::Hierarchical { clusters });
        let dram = [Dram { hash, cal: Some(false), ..over(DRAM, &homes[..entries]) }];
        let memory = Some(cmn700::sam::Memory::Spread(&memory));
        cmn.apply(&AddressMap { dram: Some(&dram), memory, ..AddressMap::KEEP })
    };
    for value in [0, 1, 3, 64] {
        let (setting, allowed) = (Setting::HierarchicalHash, &[2, 4, 8, 16, 32]);
        assert_eq!(apply(64, value as u8), Err(Error::NotAllowed { setting, value, allowed }));
    }
    for (entries, clusters) in [(6, 4), (66, 2)] {
        assert_eq!(
            apply(entries.into(), clusters),
            Err(Error::UnsuitableHash { group: 0, entries })
        );
    }
    apply(64, 2).unwrap();
    assert_eq!(cmn.uniform(RnSam, 0x3400), 0x20_020c);
}

#[test]
fn only_whole_ports_of_one_size_take_cal_mode() {
    let ports = || [(); 2].map(|()| Port::cal(PortType::HN_F, 4));
    let model = board(R3).with(1, 0, ports()).model().unwrap();
    for (homes, mode, entries) in [
        (&[0x20, 0x21, 0x22, 0x23, 0x24, 0x25, 0x26, 0x27][..], 0b11, 2),
        (&[0x25, 0x20, 0x24, 0x21], 0b01, 2),
        (&[0x20, 0x25], 0, 2),
        (&[0x20, 0x21, 0x22], 0, 3),
        (&[0x20, 0x21, 0x23], 0, 3),
        (&[0x20, 0x22, 0x23], 0, 3),
        (&[0x20, 0x21, 0x22, 0x23, 0x24, 0x25], 0, 6),
    ] {
        let mut cmn = applied(model.clone(), &with_dram(&[over(DRAM, homes)]));
        assert_eq!([0x1120, 0xea0].map(|at| cmn.uniform(RnSam, at)), [mode, entries], "{homes:x?}");
    }
    for (cal, mode, entries) in [(true, 1, 2), (false, 0, 4)] {
        let dram = [Dram { cal: Some(cal), ..Dram::new(DRAM, GIB) }];
        let mut cmn = applied(board_model(R3), &with_dram(&dram));
        assert_eq!([0x1120, 0xea0].map(|at| cmn.uniform(RnSam, at)), [mode, entries]);
    }
    let dram = [Dram::new(DRAM, GIB), Dram { cal: Some(true), ..over(0, &[0x20, 0x22, 0x23]) }];
    assert_eq!(refusal(&model, &with_dram(&dram)), Error::IncompleteCal { group: 1, homes: 3 });
}

#[test]
fn the_homes_of_a_group_are_real_and_named_once() {
    let model = board_model(R3);
    let refused = |homes| refusal(&model, &with_dram(&[Dram { homes, ..Dram::new(DRAM, GIB) }]));
    let twice = Error::RepeatedNode { setting: Setting::DramHomes, id: NodeId(0x24) };
    assert_eq!(refused(listed(&[0x20, 0x24, 0x24])), twice);
    assert_eq!(refused(listed(&[0x20, 0xc])), Error::NoSuchNode { kind: HnF, id: HN_I });
    assert_eq!(refused(listed(&[])), Error::NoHomes);
    for (from, to, corner) in [((0, 0), (2, 2), "(2,2)"), ((3, 1), (0, 0), "(3,1)")] {
        let message =
            format!("homes: the rectangle reaches {corner}, which is outside the 3x2 mesh");
        assert_eq!(refused(Homes::Rectangle { from, to }).to_string(), message);
    }
    assert_eq!(refused(Homes::Rectangle { from: (0, 1), to: (2, 1) }), Error::NoHomes);
}

#[test]
fn a_rectangle_includes_its_edges_from_either_corner() {
    let model = model("rdn2");
    for (from, to) in [((2, 2), (3, 3)), ((3, 2), (2, 3))] {
        let homes = Homes::Rectangle { from, to }.of(model.mesh()).map(|home| home.id().0);
        assert_eq!(homes.collect::<Vec<_>>(), [0x90, 0x91, 0xd0, 0xd1, 0x98, 0x99, 0xd8, 0xd9]);
    }
}

#[test]
fn a_section_that_comes_twice_is_refused() {
    let (model, (map, links)) = (board_model(R3), config(0, 2));
    assert_eq!(refusal(&model, &(map, links, map)), Error::SectionTwice(Setting::AddressMap));
    assert_eq!(refusal(&model, &[links, links]), Error::SectionTwice(Setting::Gateway));
}
