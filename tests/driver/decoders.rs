//! What the decoders make of literal registers, also of those that the driver never writes.

use crate::board::{GIB, MIB, board_model};
use crate::support::*;
use cmn700::decode::*;
use cmn700::mesh::NodeKind;
use cmn700::{AddressRange, NodeId, Revision::*};

/// A node whose other registers are zero.
fn registers(values: &[(u16, u64)]) -> &'static dyn Fn(u16) -> u64 {
    let values = values.to_vec();
    let read = move |offset| values.iter().rfind(|it| it.0 == offset).map_or(0, |it| it.1);
    Box::leak(Box::new(read))
}

/// The `unit_info` of Arm's default RN-SAM.
const BUILD: u64 = 0x0110_0040_af08_4080;

fn rn_sam(values: &[(u16, u64)]) -> RnSam<'static> {
    RnSam::new(registers(&[&[(0x900, BUILD), (0x908, 0x8210)], values].concat()))
}

fn ids(nodes: impl IntoIterator<Item = NodeId>) -> Vec<u16> {
    nodes.into_iter().map(|id| id.0).collect()
}

#[test]
fn a_range_holds_its_first_address_and_not_its_end() {
    let range = AddressRange::new(0x1000, 0x800);
    assert_eq!(
        [0xfff, 0x1000, 0x17ff, 0x1800].map(|at| range.contains(at)),
        [false, true, true, false]
    );
    let others = [0x800, 0x801, 0x17ff, 0x1800].map(|base| AddressRange::new(base, 0x800));
    assert_eq!(others.map(|other| range.overlaps(other)), [false, true, true, false]);
    assert_eq!(range.intersection(others[2]), AddressRange::new(0x17ff, 1));
    assert_eq!(AddressRange::ALL.to_string(), "0x0..0x10000000000000");
}

#[test]
fn a_region_is_the_whole_blocks_that_its_fields_name() {
    let range = |values: &[_]| rn_sam(values).regions().next().unwrap().range;
    let (word, end) = ((0xc00, 0x0100_0000_4413_0005), (0xcc0, 0x4425_0000));
    assert_eq!(range(&[word, end]), AddressRange::new(0x4413_0000, 0x13_0000));
    assert_eq!(range(&[word, end, (0x908, 20 << 5)]), AddressRange::new(0x4410_0000, 2 * MIB));
    // No granule is finer than the registers' lowest bit.
    assert_eq!(range(&[word, end, (0x908, 0)]), AddressRange::new(0x4413_0000, 0x13_0000));
    assert_eq!(range(&[word, (0xcc0, 0x4400_0000)]).size, 0);
    let sized = (0x900, BUILD & !(1 << 31));
    assert_eq!(range(&[word, end, sized]), AddressRange::new(GIB, 128 * MIB));
    assert_eq!(range(&[(0xc00, 0x7f00_0000_4413_0005), sized]), AddressRange::ALL);
}

#[test]
fn the_driver_reads_a_misaligned_range_as_the_decoders_do() {
    let sized = built_with(&board_model(R1), NodeKind::RnSam, 0x900, 31..=31, 0);
    let mut cmn = driver(built_with(&sized, NodeKind::RnSam, 0xc00, 0..=63, 0x0100_0000_4413_0005));
    let mut found = Vec::new();
    cmn.io_ranges(|io| found.push(io.range)).unwrap();
    assert_eq!(found, [AddressRange::new(GIB, 128 * MIB)]);
}

#[test]
fn the_registers_beside_the_tables_are_decoded() {
    let sam = rn_sam(&[
        (0x1100, 0x3104_0000_0000_0002),
        (0x1108, 0x00c0_0000_3008_0035),
        (0xe80, 0xf_ffff_ff00),
        (0xe90, 0xff_ff0f_0000),
    ]);
    assert_eq!((sam.flow(), sam.default_target()), (Flow::Mapped, (NodeId(0x104), TargetType(3))));
    assert_eq!((sam.hash_mask(), sam.compare_mask()), (0xf_ffff_ff00, 0xff_ff0f_ffff));
    let (range, target) = (AddressRange::new(0x3008_0000, 0x8_0000), Target::Node(NodeId(0xc)));
    assert_eq!(
        sam.gic(),
        Some(Region { slot: 0, range, target_type: TargetType(1), node: NodeId(0xc), target })
    );
}

#[test]
fn each_target_type_fits_its_kinds_of_node() {
    use NodeKind::*;
    let fitting = |code| {
        let kinds = [HnF, HnS, HnI, HnP, CcgRa, CxRa, SnF].into_iter();
        kinds.filter(|&kind| TargetType(code).fits(kind)).collect::<Vec<_>>()
    };
    let (homes, io, gateways) = (&[HnF, HnS][..], &[HnI, HnP][..], &[CcgRa, CxRa][..]);
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(fitting), [homes, io, gateways, io, gateways, homes, &[]]);
}

#[test]
fn groups_are_packed_in_their_own_tables_and_end_with_them() {
    let valid = |group: u16| (0xe00 + 8 * group, 1);
    let pcie = |group: u16| (0x3400 + 8 * group, 1 << 24);
    let sam = rn_sam(
        &[
            &[0, 1, 2, 3, 4].map(valid)[..],
            &[1, 3, 4].map(pcie),
            &[(0xea0, 0x02_3c_04_03_7e), (0xff8, 0x024_020_000_000), (0x3678, 0x00c_000_000_000)],
        ]
        .concat(),
    );
    let groups: Vec<_> = sam.groups().collect();
    let members: Vec<_> = groups.iter().map(|group| group.members).collect();
    use Members::{Homes, Pcie};
    assert_eq!(members, [Homes(0), Pcie(0), Homes(126), Pcie(3), Pcie(63)]);
    assert_eq!(ids(sam.entries(groups[2])), [0x20, 0x24]);
    assert_eq!(ids(sam.entries(groups[4])), [0xc]);
}

#[test]
fn every_single_target_but_the_last_is_decoded() {
    let sam = rn_sam(&[(0xe08, 3), (0x30f0, 3), (0x30f8, 3), (0xec0, 0x20), (0xee8, 0x24 << 48)]);
    let targets: Vec<_> = sam.groups().map(|group| ids(sam.members(group))).collect();
    assert_eq!(targets, [&[0x20][..], &[0x24], &[]]);
}

#[test]
fn a_hash_needs_both_its_enable_and_its_hardware() {
    let clustered = Hash::Hierarchical { clusters: 4, entries: 3, striping: 2 };
    for (enables, missing, hash) in [
        (0b111, 0, clustered),
        (0b111, 0b010, Hash::NonPowerOfTwo),
        (0b111, 0b011, Hash::AxiId),
        (0b111, 0b111, Hash::PowerOfTwo),
        (0b011, 0, Hash::NonPowerOfTwo),
        (0b001, 0, Hash::AxiId),
        (0b000, 0, Hash::PowerOfTwo),
    ] {
        let sam =
            rn_sam(&[(0xe00, 1), (0x3400, 0x03_0410 | enables), (0x900, BUILD ^ missing << 24)]);
        let spread = sam.groups().next().unwrap().spread;
        assert_eq!((spread.hash, spread.is_stand_in()), (hash, hash != Hash::PowerOfTwo));
    }
}

#[test]
fn an_entry_in_cal_mode_stands_for_its_neighbours() {
    for (mode, homes) in
        [(0b10, &[0x27][..]), (0b01, &[0x26, 0x27]), (0b11, &[0x24, 0x25, 0x26, 0x27])]
    {
        let sam = rn_sam(&[(0xe00, 1), (0xea0, 1), (0xf00, 0x27), (0x1120, mode)]);
        assert_eq!(ids(sam.members(sam.groups().next().unwrap())), homes);
    }
    // With two entries of four, the index has three bits: here 0b110.
    let high = Spread { cal_bits: 2, ..Spread::over(2) };
    assert_eq!(
        [high, Spread { cal_from_low_bits: true, ..high }].map(|it| it.pick(0x180)),
        [Some((0, 3)), Some((1, 2))]
    );
}

#[test]
fn clusters_must_account_for_every_entry() {
    let spread = |clusters, each, entries| Spread {
        hash: Hash::Hierarchical { clusters, entries: each, striping: 1 },
        ..Spread::over(entries)
    };
    let spreads = [spread(2, 3, 6), spread(3, 2, 6), spread(2, 3, 5), spread(2, 0, 0)];
    assert_eq!(spreads.map(Spread::is_sound), [true, false, false, false]);
    assert_eq!(spreads[2].pick(0), None);
}

#[test]
fn port_groups_are_packed_only_in_flexible_tables() {
    // Four ports, one that is not valid, three, a reserved size, and 32.
    let control = (0x1208, 0x00d_00f_00e_001_00a);
    let groups = |values: &[_]| {
        let sam = rn_sam(values);
        [0, 1, 2, 3, 4].map(|n| sam.port_group(n).map(|group| (group.first, group.ports)))
    };
    assert_eq!(groups(&[control]), [Some((0, 4)), None, Some((4, 3)), None, Some((7, 32))]);
    let rigid = groups(&[control, (0x900, BUILD & !(1 << 56))]);
    assert_eq!(rigid, [Some((0, 4)), None, Some((4, 3)), None, Some((8, 32))]);
    assert_eq!(groups(&[control, (0x908, 4 << 10)])[2..], [Some((4, 3)), None, None]);
    let sam = rn_sam(&[(0x2c60, 0x048_044_040_000_000)]);
    assert_eq!(ids(sam.gateways(PortGroup { first: 62, ports: 2 })), [0x40, 0x44]);
    assert_eq!(ids(sam.gateways(PortGroup { first: 63, ports: 4 })), [0x44, 0x48]);
}

/// The default stripe of an r1 home, whose memory node `n` has ID `n`.
fn stripe(control: u64, shift: u64, control2: u64) -> Striping {
    let nodes = [(0xd00, control | 0x002_001_000), (0xd20, shift << 60 | 0x007_006_005_004_003)];
    let read = registers(&[&nodes[..], &[(0xd28, control2), (0x908, 1 << 27)]].concat());
    let (range, stripe) = HomeSam::new(R1, read).default_region().unwrap();
    assert_eq!(range, AddressRange::ALL);
    stripe
}

#[test]
fn three_and_six_ways_add_three_slices_of_the_address_to_the_top_bits() {
    // The top bits are 30, 34 and 39.
    let (top, invert) = (0x27_221e << 40, 1 << 63);
    let slices = [0, 0x100, 0x700, 0x1000, 0x1_0000, 0x1_c000, 0x1_ff00, 0x2_0080];
    let picks = |stripe: Striping, addresses: &[u64]| {
        ids(addresses.iter().map(|&address| stripe.pick(address).unwrap()))
    };
    let (three, six) = (top | 1 << 36, top | 1 << 37);
    assert_eq!(picks(stripe(six, 0, 0), &slices), [0, 1, 1, 2, 4, 1, 3, 0]);
    assert_eq!(picks(stripe(three, 0, 0), &slices), [0, 1, 1, 2, 1, 1, 0, 0]);
    assert_eq!(picks(stripe(six, 5, 0), &slices.map(|it| it << 5)), [0, 1, 1, 2, 4, 1, 3, 0]);
    let tops = [0, 1 << 30, 1 << 34, 1 << 39, 1 << 39 | 1 << 34 | 0x100];
    assert_eq!(picks(stripe(six, 0, 0), &tops), [0, 1, 2, 4, 1]);
    assert_eq!(picks(stripe(six | invert, 0, 0), &tops), [4, 5, 0, 0, 3]);
    assert_eq!(picks(stripe(three, 0, 0), &tops), [0, 1, 2, 0, 0]);
    assert_eq!(picks(stripe(three | invert, 0, 0), &tops), [2, 0, 0, 2, 1]);
}

#[test]
fn each_enable_has_its_ways_and_two_at_once_have_none() {
    for (control, control2, ways, stand_in) in [
        (0, 0, 1, false),
        (0, 1, 2, true),
        (1 << 36, 0, 3, false),
        (0, 2, 4, true),
        (1 << 38, 0, 5, true),
        (1 << 37, 0, 6, false),
        (0, 4, 8, true),
    ] {
        let stripe = stripe(control, 0, control2);
        assert_eq!(
            (ids(stripe.nodes().to_vec()), stripe.is_stand_in()),
            ((0..ways).collect(), stand_in)
        );
    }
    for (control, control2) in [(3 << 36, 0), (1 << 38, 4), (0, 3)] {
        assert_eq!(stripe(control, 0, control2).pick(0), None);
    }
    // A power of two stripes line by line.
    let lines = [0, 0x40, 0x80, 0xc0, 0x100].map(|address| stripe(0, 0, 2).pick(address).unwrap());
    assert_eq!(ids(lines), [0, 1, 2, 3, 1]);
}

#[test]
fn a_homes_build_is_read_where_its_revision_has_it() {
    let regions = [
        (0xd48, 1 << 63 | GIB),
        (0xd50, 2 * GIB),
        (0x5010, 1 << 63 | GIB | 0x28),
        (0x5210, GIB + MIB),
        (0x5400, 1 << 63 | GIB),
        (0x5480, GIB + 3 * MIB),
        (0x5408, 1 << 63),
    ];
    // Three sub-regions, one striped region, a default, and ends with a granule of 2 MiB.
    let (r1, r3) = (0x2_b883_0000, 0x5_7083_0000);
    let bounded = AddressRange::new(GIB, GIB + 2 * MIB);
    for (revision, build, default) in [(R1, r1, AddressRange::ALL), (R3, r3, bounded)] {
        let sam = HomeSam::new(revision, registers(&[&regions[..], &[(0x908, build)]].concat()));
        let third =
            Subregion { slot: 2, range: AddressRange::new(GIB, 2 * MIB), target: NodeId(0x28) };
        assert_eq!(sam.subregions().collect::<Vec<_>>(), [third]);
        let striped: Vec<_> = sam.striped_regions().map(|(range, _)| range).collect();
        assert_eq!(striped, [AddressRange::new(GIB, 4 * MIB)]);
        assert_eq!(sam.default_region().unwrap().0, default);
        assert_eq!(HomeSam::new(revision, registers(&regions)).default_region(), None);
    }
}

#[test]
fn a_home_snoops_through_a_node_or_a_group() {
    let sam = HomeSam::new(R3, registers(&[(0x3c20, 0x8340_0005), (0x4be0, 0xc347_0040)]));
    let local = SnoopTarget { target: Target::Node(NodeId(5)), remote: false };
    let remote = SnoopTarget { target: Target::Ports(3), remote: true };
    assert_eq!([0, 1, 127].map(|n| sam.snoop_target(n)), [None, Some(local), Some(remote)]);
    assert_eq!(HomeSam::new(R3, &|_| u64::MAX).snoop_target(128), None);
}

#[test]
fn a_gateways_tables_are_decoded_as_far_as_they_go() {
    let region = 0x8090_0800_0000_001a;
    let values = [(0x900, 2), (0xc08, region), (0xc10, region), (0xd00, 1 << 9), (0xd18, 0x200)];
    let sam = GatewaySam::new(R1, registers(&values));
    let range = AddressRange::new(0x800_0000_0000, 0x400_0000_0000);
    assert_eq!(sam.regions().collect::<Vec<_>>(), [RemoteRegion { range, haid: 9 }]);
    assert_eq!([8, 9, 73].map(|agent| sam.link(agent)), [None, Some(2), Some(2)]);

    // Every entry is valid, and holds its register's offset in words.
    let read = |offset: u16| 0x0001_0001_0001_0001 * u64::from(0x8000 | offset >> 3);
    for (revision, kind, id, logical_id, agent) in [
        (R1, NodeKind::RnD, 0x8, 39, Some(0xf48 / 8)),
        (R1, NodeKind::RnD, 0x8, 40, None),
        (R3, NodeKind::RnD, 0x8, 40, Some(0xf50 / 8)),
        (R3, NodeKind::RnI, 0x2c, 5, Some(0xe08 / 8)),
        (R3, NodeKind::Sbsx, 0x2a, 0, None),
    ] {
        let model = built_with(&small_model(revision), kind, 0, 32..=47, logical_id);
        assert_eq!(GatewaySam::new(revision, &read).agent_id(node(&model, kind, id)), agent);
    }
}
