//! Address maps from reset: the faults that other drivers have had, each as a kind.

use crate::board::*;
use crate::support::*;
use cmn700::mesh::NodeKind::{HnF, RnSam};
use cmn700::mesh::PortType;
use cmn700::model::design::{Port, RegionFormat};
use cmn700::model::{Model, Rule};
use cmn700::sam::{AddressMap, Dram, Hash, Io, Memory, Stripe, Subregion, Target};
use cmn700::{AddressRange, Cmn, Error, NodeId, Revision::*, Setting};
use std::collections::BTreeSet;

/// The homes that the first thousand lines from `base` go to.
fn homes_hit(model: &mut Model, base: u64) -> Vec<u16> {
    let from = requesters(model)[0];
    let hit = (0..1000).map(|line| model.route(from, base + 64 * line).unwrap().target().id().0);
    hit.collect::<BTreeSet<_>>().into_iter().collect()
}

/// `model` with this bit of each RN-SAM's `unit_info` cleared.
fn built_without(model: &Model, bit: u32) -> Model {
    built_with(model, RnSam, 0x900, bit..=bit, 0)
}

/// RD-N2, its homes' IDs, and a map for it.
fn rdn2() -> (Model, Vec<u16>, AddressMap<'static>) {
    let model = model("rdn2");
    let homes = model.mesh().homes().map(|home| home.id().0).collect();
    let memory = model.mesh().all(cmn700::mesh::NodeKind::SnF).next().unwrap();
    let memory = Some(Memory::Spread(vec![Target::new(memory.id().0)].leak()));
    (model, homes, AddressMap { memory, ..AddressMap::KEEP })
}

#[test]
fn member_lists_are_packed_end_to_end() {
    let dram = [over(DRAM, &[0x25]), over(2 * DRAM, &[0x20, 0x24]), over(3 * DRAM, &[0x21, 0x24])];
    each_split(&board_model(R1), |cmn| {
        apply_checked(cmn, &with_dram(&dram));
        assert_eq!(cmn.uniform(RnSam, 0xea0), 0x02_02_01);
        assert_eq!([0xf00, 0xf08].map(|at| cmn.uniform(RnSam, at)), [0x021_024_020_025, 0x024]);
        assert_eq!(cmn.uniform(RnSam, 0x1000), 0x028_02a_028_02a);
        assert_eq!(homes_hit(cmn.model(), 3 * DRAM), [0x21, 0x24]);
    });
}

#[test]
fn every_group_keeps_its_cal_bit() {
    let pairs = [[0x20, 0x21], [0x24, 0x25], [0x20, 0x24], [0x20, 0x21], [0x24, 0x25]];
    let dram: Vec<_> = (1..).zip(&pairs).map(|(n, homes)| over(n * DRAM, homes)).collect();
    let mut cmn = applied(board_model(R3), &with_dram(&dram));
    assert_eq!([0x1120, 0x1128].map(|at| cmn.uniform(RnSam, at)), [0x1_0000_0001_0001, 1]);
    assert_eq!(cmn.uniform(RnSam, 0xea0), 0x01_01_02_01_01);
    assert_eq!(homes_hit(cmn.model(), 5 * DRAM), [0x24, 0x25]);
}

#[test]
fn four_homes_on_a_port_take_one_entry() {
    let design = board(R3).with(1, 0, [Port::cal(PortType::HN_F, 4), Port::EMPTY]);
    let mut cmn = applied(design.model().unwrap(), &MAP);
    assert_eq!([0x1120, 0xea0, 0xf00].map(|at| cmn.uniform(RnSam, at)), [0b11, 1, 0x20]);
    assert_eq!(homes_hit(cmn.model(), DRAM), [0x20, 0x21, 0x22, 0x23]);
}

#[test]
fn one_or_two_homes_fill_one_member_register() {
    for (homes, table) in [(&[0x24][..], 0x024), (&[0x24, 0x20], 0x020_024)] {
        let mut cmn = applied(board_model(R1), &with_dram(&[over(DRAM, homes)]));
        assert_eq!([0xf00, 0xf08].map(|at| cmn.uniform(RnSam, at)), [table, 0]);
    }
}

#[test]
fn nine_targets_take_the_other_hash_or_are_refused() {
    let (model, homes, map) = rdn2();
    let dram = [over(DRAM, &homes[..9])];
    let map = AddressMap { dram: Some(&dram), ..map };
    let error = refusal(&built_without(&model, 24), &map);
    assert!(matches!(error, Error::NotBuilt { setting: Setting::NonPowerOfTwoHash, .. }));
    let forced = [Dram { hash: Some(Hash::PowerOfTwo), ..dram[0] }];
    let error = refusal(&model, &AddressMap { dram: Some(&forced), ..map });
    assert_eq!(error, Error::UnsuitableHash { group: 0, entries: 9 });
    let mut cmn = applied(model, &map);
    assert_eq!([0xea0, 0x3400].map(|at| cmn.uniform(RnSam, at)), [9, 0b10]);
    assert_eq!(homes_hit(cmn.model(), DRAM).len(), 9);
}

#[test]
fn address_striping_is_log2_of_the_clusters() {
    let (model, _, map) = rdn2();
    for (clusters, control) in [(2, 0x10_020c), (8, 0x04_081c)] {
        let hash = Some(Hash::Hierarchical { clusters });
        let dram = [Dram { hash, cal: Some(false), ..Dram::new(DRAM, GIB) }];
        let mut cmn = applied(model.clone(), &AddressMap { dram: Some(&dram), ..map });
        assert_eq!(cmn.uniform(RnSam, 0x3400), control);
        assert_eq!(homes_hit(cmn.model(), DRAM).len(), 32);
    }
}

#[test]
fn three_way_striping_has_a_valid_prefetch_table() {
    let targets = [0x28, 0x2a, 0x2c].map(Target::new);
    let stripes = [Stripe { top_bits: &[30, 31], ..Stripe::new(&targets) }];
    let map = AddressMap { memory: Some(Memory::Striped(&stripes)), ..MAP };
    let mut cmn = applied(board_model(R1), &map);
    assert_eq!(cmn.uniform(HnF, 0xd00), 0x001f_1e10_2c02_a028);
    let prefetch = [0x1000, 0x1008, 0xeb0, 0x1140].map(|at| cmn.uniform(RnSam, at));
    assert_eq!(prefetch, [0x02c_02a_028, 0, 0x10, 0x1f1e]);
    let nodes = [0, 0x100, 0x200, 0x300, GIB].map(|n| memory(cmn.model(), DRAM + n).0);
    assert_eq!(nodes, [0x28, 0x2a, 0x2c, 0x28, 0x2a]);
}

#[test]
fn cal_mode_needs_whole_ports() {
    for homes in [&[0x20, 0x21, 0x24][..], &[0x20], &[0x21, 0x24]] {
        let dram = [Dram { cal: Some(true), ..over(DRAM, homes) }];
        let error = refusal(&board_model(R3), &with_dram(&dram));
        assert_eq!(error, Error::IncompleteCal { group: 0, homes: homes.len() as u16 });
    }
}

#[test]
fn a_subregion_keeps_its_size_in_each_format_and_revision() {
    let subregions = [Subregion::new(DRAM, 128 * MIB, SBSX)];
    let formats = [(RegionFormat::Range, 0, 0x80_07f0_0000), (RegionFormat::Size, 0x1000, 0)];
    for (revision, (format, size, end)) in
        [R1, R3].into_iter().flat_map(|r| formats.map(|f| (r, f)))
    {
        let mut design = board(revision);
        design.hn_sam = format;
        let map = AddressMap { subregions: Some(&subregions), ..MAP };
        let mut cmn = applied(design.model().unwrap(), &map);
        assert_eq!(
            [0xd08, 0xd38].map(|at| cmn.uniform(HnF, at)),
            [0x8000_0080_0000_002e | size, end]
        );
        assert_eq!(memory(cmn.model(), DRAM + 128 * MIB - 1), SBSX);
        assert_ne!(memory(cmn.model(), DRAM + 128 * MIB), SBSX);
    }
}

#[test]
fn a_table_that_is_too_long_is_refused() {
    let model = board_model(R3);
    let subregions = [0, 1, 2].map(|n| Subregion::new(DRAM + n * GIB, GIB, SBSX));
    let error = refusal(&model, &AddressMap { subregions: Some(&subregions), ..MAP });
    assert!(matches!(error, Error::OutOfRange { value: 3, max: 2, .. }), "{error}");
    let io: Vec<_> = (0..65).map(|n| Io::new(n * MIB, MIB, HN_I)).collect();
    let error = refusal(&model, &with_io(&io));
    assert!(matches!(error, Error::OutOfRange { value: 65, max: 64, .. }), "{error}");
    let dram: Vec<_> = (1..34).map(|n| over(n * DRAM, &[0x20])).collect();
    let error = refusal(&model, &with_dram(&dram));
    assert!(matches!(error, Error::OutOfRange { value: 33, max: 32, .. }), "{error}");
}

#[test]
fn no_table_rounds_a_range() {
    let mut design = board(R1);
    design.rn_sam = RegionFormat::Size;
    let model = design.model().unwrap();
    let bad = [(0, 192 * MIB), (0, 32 * MIB), (64 * MIB, 128 * MIB), (0, 0), (1 << 52, GIB)];
    for (base, size) in bad.map(|(base, size)| (2 * DRAM + base, size)) {
        let range = AddressRange::new(base, size);
        let (io, subregion) = ([Io::new(base, size, HN_I)], [Subregion::new(base, size, SBSX)]);
        let primary = [Dram::new(base, size)];
        let secondary = [Dram { secondary: Some(range), ..Dram::new(DRAM, GIB) }];
        let subregions = AddressMap { subregions: Some(&subregion), ..MAP };
        for map in [with_io(&io), with_dram(&primary), with_dram(&secondary), subregions] {
            let error = refusal(&model, &map);
            assert!(matches!(error, Error::BadRange { range: it, .. } if it == range), "{error}");
        }
    }
}

#[test]
fn ranges_of_one_table_must_not_overlap() {
    let (outer, inner) = (DRAM, DRAM + 512 * MIB);
    let io = [Io::new(inner, MIB, HN_D), Io::new(0, MIB, HN_I), Io::new(outer, GIB, HN_I)];
    let groups = [Dram::new(outer, GIB), Dram::new(inner, GIB)];
    let secondary = [Dram { secondary: Some(AddressRange::new(inner, MIB)), ..groups[0] }];
    let subregions = [Subregion::new(outer, GIB, SBSX), Subregion::new(inner, 64 * MIB, SBSX)];
    let subregions = AddressMap { subregions: Some(&subregions), ..MAP };
    for map in [with_io(&io), with_dram(&groups), with_dram(&secondary), subregions] {
        let error = refusal(&board_model(R3), &map);
        assert!(matches!(error, Error::Overlap { .. }), "{error}");
    }
}

#[test]
fn each_table_is_written_in_its_own_format() {
    let words = |cleared: u32| {
        let mut cmn = applied(built_without(&board_model(R1), cleared), &MAP);
        assert_eq!(target(cmn.model(), 0x1fff_ffff), Some(HN_I));
        assert_eq!(target(cmn.model(), DRAM + 4 * GIB), None);
        [0xc00, 0xcc0, 0xe00, 0x3100].map(|at| cmn.uniform(RnSam, at))
    };
    assert_eq!(words(27), [0x1000_0005, 0x1fff_0000, 0x0600_0080_0000_0001, 0]);
    assert_eq!(words(31), [0x0200_0000_1000_0005, 0, 0x80_0000_0001, 0x80_ffff_0000]);
}

#[test]
fn slots_from_24_are_in_the_second_bank() {
    let io: Vec<_> = (0..64).map(|n| Io::new(n * 16 * MIB, MIB, HN_I)).collect();
    let mut cmn = applied(board_model(R1), &with_io(&io));
    let words = [0xcb8, 0x20c0, 0x24c0, 0x21f8].map(|at| cmn.uniform(RnSam, at));
    assert_eq!(words, [0x1700_0005, 0x1800_0005, 0x180f_0000, 0x3f00_0005]);
    cmn.take_writes();
    cmn.resize_io(0x1800_0000, 2 * MIB).unwrap();
    let written: BTreeSet<_> = cmn.take_writes().iter().map(|write| write.offset as u16).collect();
    assert_eq!(written, BTreeSet::from([0xe90, 0x1100, 0x24c0]));
    assert_eq!(cmn.uniform(RnSam, 0x24c0), 0x181f_0000);
    assert_clean(cmn.model());
}

#[test]
fn devices_stay_untrusted_on_r3() {
    let (map, links) = config(0, 2);
    let mut cmn = driver(board_model(R3));
    cmn.apply(&(map, links)).unwrap();
    cmn.add_io(Io::new(0, MIB, HN_I)).unwrap();
    cmn.remove_io(0x1000_0000).unwrap();
    let words = [0xc00, 0xc08, 0xc10, 0xc18, 0xe00, 0xe08].map(|at| cmn.uniform(RnSam, at) & 0xc1);
    assert_eq!(words, [0x80, 0x81, 0x81, 0x80, 0x81, 0x80]);
}

#[test]
fn the_default_target_and_the_dvm_node_survive_every_stall() {
    let mut image = board_model(R3).image();
    board_model(R3)
        .mesh()
        .all(RnSam)
        .for_each(|sam| image.set(at(sam, 0x1100), 0x100c_0000_0000_0c01));
    each_split(&Model::new(&image).unwrap(), |cmn| {
        cmn.apply(&MAP).unwrap();
        cmn.add_io(Io::new(0, MIB, HN_I)).unwrap();
        assert_eq!(cmn.uniform(RnSam, 0x1100), 0x100c_0000_0000_0c02);
    });
}

#[test]
fn the_meshs_own_window_must_stay_reachable() {
    let (window, dram) = (0x1_4000_0000, [Dram::new(0, 2 * DRAM)]);
    let partly = [Io::new(window, MIB, HN_D)];
    let elsewhere = [Io::new(window, GIB, HN_I)];
    for io in [&[][..], &partly, &elsewhere] {
        let error = refusal(&board_model(R3), &AddressMap { io: Some(io), ..with_dram(&dram) });
        assert!(matches!(error, Error::WouldHideWindow { root: HN_D, .. }), "{error}");
    }
    let io = [Io::new(window, GIB, HN_D)];
    let mut cmn = applied(board_model(R3), &AddressMap { io: Some(&io), ..with_dram(&dram) });
    assert!(matches!(cmn.remove_io(window), Err(Error::WouldHideWindow { .. })));
    assert!(matches!(cmn.resize_io(window, MIB), Err(Error::WouldHideWindow { .. })));
}

#[test]
fn half_a_cal_pair_is_never_hashed_to() {
    for (dead, alive) in [(0x20, [0x21, 0x24, 0x25]), (0x25, [0x20, 0x21, 0x24])] {
        let mut model = board_model(R3);
        let unread = [model.mesh().as_harvested(NodeId(dead)).unwrap()];
        model.set_power(NodeId(dead), false);
        let mut unaware = model.clone();
        let mut cmn = Cmn::discover_with(&mut model, storage(), &unread).unwrap();
        cmn.apply(&STRIPED).unwrap();
        cmn.verify(&STRIPED).unwrap();
        assert_eq!(homes_hit(&mut model, DRAM), alive);
        assert_clean(&model);
        // The model would have noticed.
        write_all(&mut unaware, HnF, dead, &[(0xd00, 0x28)]);
        assert_eq!(broken_rules(&mut unaware), [Rule::Unpowered]);
    }
}
