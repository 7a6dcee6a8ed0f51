//! What the gateways and the homes are told of other chips, and what is refused.

use crate::board::*;
use crate::support::*;
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{CcgHa, CcgLa, CcgRa, HnF, RnD, RnSam};
use cmn700::mesh::{Geometry, PortType as Type};
use cmn700::model::design::Port;
use cmn700::model::{Design, Model};
use cmn700::{
    AddressRange, Disruption, Error, NodeId, RangeProblem, Revision, Revision::*, Setting,
};

/// Where a home lists the RN-F with this logical ID.
const fn rnf_entry(logical_id: u32) -> u32 {
    0x3c00 + 32 * logical_id
}

fn links(chip: u8, chips: u8, gateways: &[Gateway]) -> Links<'_> {
    Links { chip, chips, gateways, polled: false }
}

/// Gateway `n`, with IDs of its own, to all of `chip`.
fn to(chip: u8, n: u16) -> Gateway {
    let range = AddressRange::new(u64::from(chip) * STRIDE, STRIDE);
    Gateway { haid: n, remote_haid: 32 + n, ..Gateway::new(n, chip, range) }
}

fn shared(chip: u8, n: u16) -> Gateway {
    Gateway { aggregated: true, ..to(chip, n) }
}

fn remap(cmn: &mut Driver, links: &Links) {
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(links) }.unwrap();
    cmn.verify(links).unwrap();
    assert_clean(cmn.model());
}

#[test]
fn the_middle_chip_of_three_numbers_both_neighbours() {
    let mut design =
        board(R1).with(2, 1, [Type::CCG, Type::RN_I, Type::RN_I, Type::RN_I].map(Port::one));
    design.base += STRIDE;
    let mut cmn = applied(design.model().unwrap(), &config(1, 3));
    let regions = [0x8000_0000_0000_001a, 0x8090_0800_0000_001a, 0];
    assert_eq!(cmn.raw(CcgRa, 0xc00), regions);
    assert_eq!(cmn.raw(CcgHa, 0x8), [4, 5, 0]);
    // Three RN-Is make the stride three.
    for (kind, offset, value) in [
        (CcgRa, 0x1000, 0x8004_8003),
        (CcgRa, 0xf00, 0x8003),
        (CcgRa, 0xe00, 0x8005_8004_8003),
        (CcgHa, 0xc00, 0xc003_c002),
        (CcgHa, 0xc08, 0xc005_c004_0000_0000),
        (CcgHa, 0xc10, 0),
    ] {
        assert_eq!(cmn.raw(kind, offset), [value, value, 0], "{kind} {offset:#x}");
    }
    assert_eq!([cmn.raw(CcgRa, 0xd00), cmn.raw(CcgHa, 0x1ff8)], [[0x7, 0x3c0, 0]; 2]);
    let snoops = [1, 2, 3, 4, 5, 6].map(|n| cmn.uniform(HnF, rnf_entry(n)));
    assert_eq!(snoops, [0, 0x8341_0040, 0x8341_0040, 0x8341_0044, 0x8341_0044, 0]);
}

#[test]
fn a_device_has_no_agents_and_joins_no_dvm_domain() {
    let gateways = [Gateway { smp: false, haid: 1022, remote_haid: 1023, ..to(1, 1) }];
    let mut cmn = applied(board_model(R1), &(MAP, links(0, 1, &gateways)));
    let in_ra = [0xc00, 0xd00, 0x1c00].map(|at| cmn.raw(CcgRa, at)[1]);
    assert_eq!(in_ra, [0xbff0_0400_0000_001a, 1 << 63, 0xc0_0007]);
    assert_eq!([0x8, 0xc00, 0x1c00].map(|at| cmn.raw(CcgHa, at)[1]), [1022, 0, 0x1c_000f]);
    assert_eq!((cmn.uniform(HnF, rnf_entry(2)), cmn.uniform(CcgLa, 0xe20)), (0, 0));
    assert_eq!(target(cmn.model(), STRIDE), Some(GATEWAYS[1]));
}

#[test]
fn snoops_take_the_coherent_link_to_a_chip() {
    let plain = Gateway { smp: false, range: AddressRange::new(2 * STRIDE, GIB), ..to(1, 0) };
    for (gateways, entry) in [(&[plain, to(1, 1)][..], 0x8341_0044), (&[plain], 0x8341_0040)] {
        let mut cmn = applied(board_model(R3), &(MAP, links(0, 2, gateways)));
        assert_eq!(cmn.uniform(HnF, rnf_entry(2)), entry);
    }
}

#[test]
fn a_remote_rnf_is_snooped_as_chi_e_whatever_the_cores_speak() {
    let with_rnfs = |codes: [u8; 4]| {
        let design = board(R3).with(0, 0, [Port::one(Type::HN_D), Port::EMPTY]);
        design.with(2, 1, codes.map(|code| Port::one(Type(code)))).model().unwrap()
    };
    let mut cmn = applied(with_rnfs([0x07, 0x17, 0x15, 0x19]), &config(0, 2));
    let types = [4, 5, 6, 7].map(|n| cmn.uniform(HnF, rnf_entry(n)) >> 22 & 0xf);
    assert_eq!(types, [0xd; 4]);
    let model = board_model(R3);
    let clustered = altered(&model, [node(&model, HnF, 0x24)], 0x908, 0..=3, 2);
    assert_eq!(refusal(&clustered, &config(0, 2)), Error::UnknownRnfTable { home: NodeId(0x24) });
}

#[test]
fn every_other_chip_needs_a_link() {
    let error = refusal(&board_model(R1), &links(0, 4, &[to(1, 0), to(3, 1)]));
    assert_eq!(error, Error::NoLinkTo { chip: 2 });
}

#[test]
fn what_other_firmware_left_in_a_gateway_is_cleared() {
    for (revision, last_rnd, last_rni) in [(R1, 0xf48, 0xe48), (R3, 0xff8, 0xef8)] {
        let (mut model, config) = (board_model(revision), config(0, 2));
        let left = [0xc00, 0xc08, 0xc28, 0xd00, 0xd10, 0xd48, 0x13f8, last_rnd, last_rni];
        write_all(&mut model, CcgRa, 0x40, &left.map(|at| (at, 1)));
        write_all(&mut model, CcgHa, 0x40, &[0xc00, 0x13f8, 0x1f00, 0x1f38].map(|at| (at, 1)));
        write_all(&mut model, CcgRa, 0x48, &[(0xc00, 1), (0x1000, 1)]);
        write_all(&mut model, HnF, 0x25, &[(rnf_entry(4), 0x8341_0048), (rnf_entry(127), 1)]);
        let expected = applied(board_model(revision), &config).model().image();
        assert_same(applied(model, &config).model(), &expected);
    }
}

#[test]
fn the_entries_of_local_rnfs_are_never_written() {
    let model = built_with(&board_model(R3), HnF, rnf_entry(1), 0..=31, 0x8340_0005);
    let mut cmn = applied(model, &config(0, 2));
    remap(&mut cmn, &Links::NONE);
    assert_eq!([1, 2].map(|n| cmn.uniform(HnF, rnf_entry(n))), [0x8340_0005, 0]);
    for (kind, offset) in [(CcgRa, 0xc00), (CcgRa, 0x1000), (CcgHa, 0xc00), (CcgLa, 0xe20)] {
        assert_eq!(cmn.uniform(kind, offset), 0, "{kind} {offset:#x}");
    }
}

#[test]
fn each_fault_in_a_table_of_gateways_has_its_error() {
    let (model, good) = (board_model(R3), to(1, 0));
    let repeated = |setting, value| Error::Repeated { setting, value };
    let bad_range = |range, problem| {
        let error =
            Error::BadRange { node: GATEWAYS[1], setting: Setting::Gateway, range, problem };
        (Gateway { range, ..to(2, 1) }, error)
    };
    for (second, error) in [
        (to(2, 3), Error::NoSuchTarget { kind: CcgRa, logical_id: 3 }),
        (Gateway { logical_id: 0, ..to(2, 1) }, repeated(Setting::GatewayId, 0)),
        (Gateway { haid: 0, ..to(2, 1) }, repeated(Setting::Haid, 0)),
        (Gateway { haid: 32, ..to(2, 1) }, repeated(Setting::Haid, 32)),
        (Gateway { remote_haid: 0, ..to(2, 1) }, repeated(Setting::Haid, 0)),
        (Gateway { remote_haid: 1, ..to(2, 1) }, Error::SameHaid { gateway: 1, haid: 1 }),
        (Gateway { haid: 1024, ..to(2, 1) }, too_high(0x44, Setting::Haid, 1024, 1023)),
        (
            Gateway { remote_haid: 1024, ..to(2, 1) },
            too_high(0x44, Setting::RemoteHaid, 1024, 1023),
        ),
        (to(0, 1), Error::LinkToSelf { gateway: 1, remote_chip: 0 }),
        (to(3, 1), too_high(0x44, Setting::RemoteChip, 3, 2)),
        bad_range(AddressRange::new(0, 0x8000), RangeProblem::OffGranule(16)),
        bad_range(AddressRange::new(MIB, 0), RangeProblem::Empty),
        (
            Gateway { range: AddressRange::new(STRIDE + GIB, GIB), ..to(2, 1) },
            Error::Overlap { setting: Setting::Gateway, first: STRIDE, second: STRIDE + GIB },
        ),
    ] {
        assert_eq!(refusal(&model, &links(0, 3, &[good, second])), error);
    }
    assert_eq!(refusal(&model, &links(3, 3, &[])), too_high(0, Setting::Chip, 3, 2));
    assert_eq!(
        refusal(&model, &links(0, 2, &[good; 9999])),
        too_high(0, Setting::Gateway, 9999, 255)
    );
    let unset = refusal(&model, &links(0, 2, &[Gateway::new(0, 1, good.range)])).to_string();
    assert_eq!(unset, "gateway 0 has home agent ID 0 at both ends; set both haid and remote_haid");
}

#[test]
fn a_gateway_needs_its_parts() {
    let (model, table) = (board_model(R3), [Gateway { direct_link: true, ..to(1, 0) }]);
    // A node of a type that the driver has no use for takes the part's place.
    let without = |kind| altered(&model, [node(&model, kind, 0x40)], 0, 0..=15, 0x1000);
    for kind in [CcgHa, CcgLa] {
        let error = refusal(&without(kind), &links(0, 2, &table));
        assert_eq!(error, Error::NoSuchTarget { kind, logical_id: 0 });
    }
    applied(without(CcgLa), &(MAP, links(0, 2, &[to(1, 0)])));
    applied(without(CcgHa), &(MAP, links(0, 2, &[to(1, 1)])));
    let error = refusal(&built_with(&model, CcgRa, 0x900, 0..=4, 0), &links(0, 2, &table));
    assert_eq!(error, Error::NotBuilt { node: GATEWAYS[0], setting: Setting::Gateway });
}

/// A chip with a gateway, and this many pairs of one kind of requester.
fn with_pairs(revision: Revision, kind: Type, pairs: u8) -> Model {
    let first = [Type::HN_D, Type::HN_F, Type::CCG].map(Port::one);
    let mut design = Design::new(Geometry::new(6, 6).unwrap(), revision).with(0, 0, first);
    design.parameters.remote_rnfs = Some(512);
    (1..=pairs).fold(design, |it, n| it.with(n % 6, n / 6, [Port::cal(kind, 2)])).model().unwrap()
}

#[test]
fn a_system_has_at_most_128_rnfs_1024_agents_and_64_chips() {
    let table = [Gateway { smp: false, ..to(1, 0) }];
    let of = |chips| Links { polled: true, ..links(0, chips, &table) };
    let rnfs = with_pairs(R3, Type::RN_F, 2);
    assert_eq!(refusal(&rnfs, &of(33)), too_high(0, Setting::RemoteRnfs, 132, 128));
    applied(rnfs, &of(32));

    // Seventeen chips take five bits, and the last of 34 RN-Ds then has ID 33 * 32 + 16.
    let rnds = with_pairs(R3, Type::RN_D, 17);
    assert_eq!(refusal(&rnds, &of(17)), too_high(0, Setting::AgentIds, 1073, 1024));
    applied(rnds, &of(16));
    assert_eq!(
        refusal(&with_pairs(R3, Type::RN_D, 1), &of(65)),
        too_high(0, Setting::Chips, 65, 64)
    );
}

#[test]
fn two_chips_never_share_the_low_six_bits_of_an_agent_id() {
    let second_of_two = |pairs| {
        let table = [Gateway { range: AddressRange::new(STRIDE, STRIDE), ..to(0, 0) }];
        applied(with_pairs(R3, Type::RN_F, pairs), &links(1, 2, &table))
    };
    // With 32 RN-Fs each, the IDs just fit in six bits.
    let mut cmn = second_of_two(16);
    assert_eq!(cmn.uniform(CcgRa, 0x1000), 0x8023_8022_8021_8020);
    assert_eq!(cmn.uniform(CcgRa, 0xd00), 0x1_ffff_ffff);

    // With 48, RN-F n of chip c is agent 2n + c.
    let mut cmn = second_of_two(24);
    let own = [0x1000, 0x1058].map(|at| cmn.uniform(CcgRa, at));
    assert_eq!(own, [0x8007_8005_8003_8001, 0x805f_805d_805b_8059]);
    let far = [0xc00, 0xcb8, 0xcc0].map(|at| cmn.uniform(CcgHa, at));
    assert_eq!(far, [0x0000_c031_0000_c030, 0x0000_c05f_0000_c05e, 0]);
    assert_eq!([cmn.uniform(CcgRa, 0xd00), cmn.uniform(CcgHa, 0x1ff8)], [0x5555_5555_5555_5555; 2]);
}

#[test]
fn three_chips_leave_a_number_unused_in_their_wide_agent_ids() {
    let mut cmn = applied(
        with_pairs(R3, Type::RN_F, 11),
        &links(0, 3, &[Gateway { smp: false, ..to(2, 0) }]),
    );
    assert_eq!(cmn.uniform(CcgRa, 0x1000), 0x800c_8008_8004_8000);
    assert_eq!(cmn.uniform(CcgHa, 0xc00), 0x0000_c02c_c016_0000);
}

#[test]
fn one_chip_with_a_device_may_have_more_rnfs_than_that() {
    let ports = || [(); 2].map(|()| Port::cal(Type::RN_F, 4));
    let first = [Type::HN_D, Type::HN_F, Type::CCG].map(Port::one);
    let design = Design::new(Geometry::new(6, 3).unwrap(), R3).with(0, 0, first);
    let model = (1..18).fold(design, |it, n| it.with(n % 6, n / 6, ports())).model().unwrap();
    let mut cmn = applied(model, &links(0, 1, &[Gateway { smp: false, ..to(1, 0) }]));
    assert_eq!(cmn.uniform(CcgRa, 0x1108), 0x8087_8086_8085_8084);
}

#[test]
fn every_requester_must_fit_the_gateways_table() {
    let (table, setting) = ([to(1, 0)], Setting::RequesterLogicalId);
    let error = refusal(&with_pairs(R1, Type::RN_D, 21), &links(0, 2, &table));
    assert_eq!(error, too_high(0xd8, setting, 40, 39));
    let mut cmn = applied(with_pairs(R3, Type::RN_D, 21), &links(0, 2, &table));
    assert_eq!(cmn.uniform(CcgRa, 0xf50), 0x8052_8050);
    // A gap in the numbers would reach into the next chip's agent IDs.
    let gap = built_with(&board_model(R3), RnD, 0, 32..=47, 1);
    assert_eq!(refusal(&gap, &links(0, 2, &table)), too_high(0x8, setting, 1, 0));
}

/// The board with eight gateways, from 0x40 to 0x4e.
fn many_gateways(revision: Revision) -> Model {
    let ports = || [Type::CCG; 4].map(Port::one);
    board(revision).with(2, 0, ports()).with(2, 1, ports()).model().unwrap()
}

#[test]
fn aggregation_groups_are_packed_in_the_order_of_their_first_gateways() {
    let device = Gateway { smp: false, ..shared(9, 6) };
    let table =
        [shared(1, 0), shared(2, 1), shared(1, 2), shared(2, 3), shared(2, 4), to(3, 5), device];
    let mut cmn = applied(many_gateways(R3), &(MAP, links(0, 4, &table)));
    let members = [0x048_046_042_044_040, 0x04c];
    assert_eq!([0x11f0, 0x11f8].map(|at| cmn.uniform(RnSam, at)), members);
    assert_eq!([0xfb0, 0xfb8].map(|at| cmn.uniform(HnF, at)), members);
    assert_eq!(cmn.uniform(RnSam, 0x1208), 0x008_008_008_02e_029);
    assert_eq!(cmn.uniform(HnF, 0xfd0), 0x008_008_008_00e_009);
    assert_eq!(cmn.uniform(RnSam, 0x11a0), 0b000101_000000_000011_000001_000000);
    let snoops = [2, 4, 6].map(|n| cmn.uniform(HnF, rnf_entry(n)));
    assert_eq!(snoops, [0xc341_0040, 0xc343_0042, 0x8341_004a]);

    // A group's other gateways change while its first, its range and its number stay.
    let mut moved = table;
    moved[2] = shared(1, 7);
    assert_eq!(
        refusal(cmn.model(), &links(0, 4, &moved)),
        Error::WouldRemap(Disruption::Link { gateway: 0 })
    );
    remap(&mut cmn, &links(0, 4, &moved));
    assert_eq!(cmn.uniform(RnSam, 0x11f0), 0x048_046_042_04e_040);
    remap(&mut cmn, &links(0, 2, &[to(1, 0)]));
    assert_eq!((cmn.uniform(RnSam, 0x11a0), cmn.uniform(HnF, rnf_entry(2))), (0, 0x8341_0040));
}

#[test]
fn a_live_group_does_not_grow() {
    let table = [0, 1, 2, 3].map(|n| shared(1, n));
    let mut cmn = applied(many_gateways(R1), &(MAP, links(0, 2, &table[..2])));
    assert_eq!(
        refusal(cmn.model(), &links(0, 2, &table)),
        Error::WouldRemap(Disruption::Link { gateway: 0 })
    );
    remap(&mut cmn, &links(0, 2, &table));
    // r1 has no mode in an RN-SAM's group, and no valid bit in a home's.
    assert_eq!((cmn.uniform(RnSam, 0x1208), cmn.uniform(HnF, 0xfd0)), (0x008_008_008_008_00a, 2));
}

#[test]
fn aggregation_keeps_to_what_was_built() {
    let (setting, table) = (Setting::Aggregated, [0, 1, 2, 3, 4].map(|n| shared(1, n)));
    let error = refusal(&many_gateways(R1), &links(0, 2, &table[..3]));
    assert_eq!(error, Error::NotAllowed { setting, value: 3, allowed: &[1, 2, 4, 8, 16, 32] });
    let model = many_gateways(R3);
    let error = refusal(&model, &links(0, 2, &table));
    assert_eq!(error, Error::NotAllowed { setting, value: 5, allowed: &[1, 2, 3, 4, 8, 16, 32] });
    let range = AddressRange::new(STRIDE, GIB);
    for unlike in [Gateway { range, ..table[1] }, Gateway { smp: false, ..table[1] }] {
        let error = refusal(&model, &links(0, 2, &[table[0], unlike]));
        assert_eq!(error, Error::UnlikeAggregate { gateway: 1 });
    }
    let (one_group, groups) =
        (built_with(&model, RnSam, 0x908, 10..=16, 1), [shared(1, 0), shared(2, 1)]);
    assert_eq!(refusal(&one_group, &links(0, 3, &groups)), too_high(0x4, setting, 2, 1));
    applied(one_group, &(MAP, links(0, 2, &groups[..1])));
}

#[test]
fn groups_in_fixed_tables_start_two_entries_apart() {
    let model = built_with(&many_gateways(R1), RnSam, 0x900, 56..=56, 0);
    let table = |sizes: &[usize]| {
        let chips = (1..).zip(sizes).flat_map(|(chip, &size)| std::iter::repeat_n(chip, size));
        let gateways = Vec::from_iter(chips.zip(0..).map(|(chip, n)| shared(chip, n)));
        links(0, 1 + sizes.len() as u8, gateways.leak())
    };
    let mut cmn = applied(model.clone(), &(MAP, table(&[1, 2, 4])));
    let members = [0x046_044_042_000_040, 0x04c_04a_048];
    assert_eq!([0x11f0, 0x11f8].map(|at| cmn.uniform(RnSam, at)), members);
    assert_eq!([0xfb0, 0xfb8].map(|at| cmn.uniform(HnF, at)), members);
    applied(model.clone(), &(MAP, table(&[8])));
    // Too wide for its place, on the entries of the group before, and past the fifth group.
    for (sizes, gateway) in [(&[1, 4][..], 1), (&[4, 1], 4), (&[1, 1, 4, 1], 6), (&[1; 6], 5)] {
        assert_eq!(refusal(&model, &table(sizes)), Error::FixedPortGroups { gateway });
    }
    let mixed = altered(&model, [node(&model, RnSam, 0x8)], 0x900, 56..=56, 1);
    let unlike = Error::NotBuilt { node: NodeId(0x8), setting: Setting::Aggregated };
    assert_eq!(refusal(&mixed, &table(&[1, 1])), unlike);
}

#[test]
fn a_shared_range_waits_for_all_its_gateways() {
    let table = [shared(1, 0), shared(1, 1), to(2, 2)];
    let mut cmn = driver(board_model(R3));
    cmn.set_timeout(cmn700::Timeout::polls(5));
    cmn.model().cut_link(GATEWAYS[1]);
    let error = cmn.apply(&(MAP, links(0, 3, &table))).unwrap_err();
    assert!(matches!(error, Error::LinkTimedOut { gateway: 1, .. }), "{error}");
    assert_eq!([STRIDE, 2 * STRIDE].map(|at| target(cmn.model(), at)), [None, Some(GATEWAYS[2])]);
}

#[test]
fn a_group_that_other_firmware_turned_off_is_made_valid() {
    for (revision, in_maps, in_homes) in [(R1, 0x009, 0x001), (R3, 0x029, 0x009)] {
        let model = built_with(&board_model(revision), RnSam, 0x1208, 0..=63, 0);
        let model = built_with(&model, HnF, 0xfd0, 0..=63, 0);
        let mut cmn = applied(model, &(MAP, links(0, 2, &[shared(1, 0), shared(1, 1)])));
        assert_eq!((cmn.uniform(RnSam, 0x1208), cmn.uniform(HnF, 0xfd0)), (in_maps, in_homes));
    }
}

#[test]
fn homes_list_a_groups_home_agents_and_maps_its_request_agents() {
    let model = board_model(R3);
    let model = altered(&model, [node(&model, CcgHa, 0x44)], 0, 16..=31, 0x45);
    let mut cmn = driver(model);
    cmn.apply(&(MAP, links(0, 2, &[shared(1, 0), shared(1, 1)]))).unwrap();
    assert_eq!((cmn.uniform(RnSam, 0x11f0), cmn.uniform(HnF, 0xfb0)), (0x044_040, 0x045_040));
}
