//! Where literal register values send an address, and what the model says of a bad map.

use crate::support::*;
use cmn700::decode::{Hash, Spread};
use cmn700::mesh::NodeKind::{self, CcgHa, CcgRa, HnF, RnSam};
use cmn700::model::design::RegionFormat;
use cmn700::model::traffic::{Op, Request};
use cmn700::model::{Destination, End, Matched, Model, RouteError, Rule, Severity, System};
use cmn700::{NodeId, Revision::R3};
use std::collections::BTreeMap;

const RNF: NodeId = NodeId(0x5);
const RELEASE: (u32, u64) = (0x1100, 0x1000_0000_0000_0002);
/// 2 GiB from 2 GiB, over homes 0x20 and 0x21.
const DRAM: [(u32, u64); 4] =
    [(0xe00, 0x8000_0081), (0x3100, 0xffff_0000), (0xea0, 2), (0xf00, 0x021_020)];

/// The small mesh with its homes on and their memory at 0x24, and this in the RN-Fs' map.
fn mapped(writes: &[(u32, u64)]) -> Model {
    let mut model = small_model(R3);
    for home in [0x20, 0x21] {
        write_all(&mut model, HnF, home, &[(0xd00, 0x24), (0x1c00, 0x38)]);
    }
    write_all(&mut model, RnSam, 0x4, &[&DRAM, writes, &[RELEASE]].concat());
    model
}

fn target(model: &mut Model, address: u64) -> (Matched, u16) {
    let route = model.route(RNF, address).unwrap();
    (route.region, route.target().id().0)
}

fn memory(model: &mut Model, address: u64) -> u16 {
    match model.route(RNF, address).unwrap().destination {
        Destination::Memory { memory, .. } => memory.id().0,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_power_of_two_hash_gives_the_known_values() {
    let picks = |spread: Spread| [0x8000_0000, 0x8000_0040, 0x8000_0400].map(|a| spread.pick(a));
    assert_eq!(picks(Spread::over(32)), [Some((1, 0)), Some((0, 0)), Some((17, 0))]);
    let cal = Spread { cal_bits: 1, ..Spread::over(16) };
    assert_eq!(picks(cal), [Some((1, 0)), Some((0, 0)), Some((1, 1))]);
    let low = Spread { cal_from_low_bits: true, ..cal };
    assert_eq!(picks(low), [Some((0, 1)), Some((0, 0)), Some((8, 1))]);
    assert_eq!(Spread::over(2).pick(1 << 51), Some((1, 0)));
}

#[test]
fn stand_ins_spread_evenly() {
    let clustered = Hash::Hierarchical { clusters: 4, entries: 3, striping: 2 };
    for hash in [Hash::NonPowerOfTwo, clustered] {
        let spread = Spread { hash, cal_bits: 1, ..Spread::over(12) };
        let mut hits = BTreeMap::<_, u32>::new();
        for line in 0..24_000 {
            *hits.entry(spread.pick(0x80_0000_0000 + 64 * line).unwrap()).or_default() += 1;
        }
        assert!(spread.is_stand_in());
        assert_eq!(hits.len(), 24);
        assert!(hits.values().all(|hits| (900..1100).contains(hits)), "{hits:?}");
    }
}

#[test]
fn the_gic_wins_over_io_and_io_over_dram() {
    let io = [(0xc00, 0x9000_0085), (0xcc0, 0x9001_0000), (0xd80, 0xc)];
    let mut model = mapped(&[&io[..], &[(0x1108, 0x9001_0005)]].concat());
    assert_eq!(target(&mut model, 0x7fff_ffff), (Matched::Default, 0));
    assert_eq!(target(&mut model, 0x8000_0000), (Matched::Group(0), 0x21));
    assert_eq!(target(&mut model, 0x8000_0040), (Matched::Group(0), 0x20));
    assert_eq!(target(&mut model, 0x9000_ffff), (Matched::NonHashed(0), 0xc));
    assert_eq!(target(&mut model, 0x9001_0000), (Matched::Gic, 0));
    assert_eq!(target(&mut model, 0x9002_0000), (Matched::Group(0), 0x21));
    assert_eq!(target(&mut model, 0x1_0000_0000), (Matched::Default, 0));
    assert_clean(&model);
}

#[test]
fn later_groups_follow_the_first_in_the_table() {
    let second = [(0xe48, 0x2_0000_0001), (0x3308, 0x2_0000_0000), (0xea0, 0x0102)];
    let single = [(0xe10, 0x3_0000_0083), (0x3110, 0x3_0000_0000), (0xec0, 0x020_000)];
    let mut model = mapped(&[&second[..], &single, &[(0xf00, 0x021_021_020)]].concat());
    assert_eq!(target(&mut model, 0x2_0000_0040), (Matched::Secondary(1), 0x21));
    assert_eq!(target(&mut model, 0x3_0000_0040), (Matched::Group(2), 0x20));
    assert_clean(&model);
}

#[test]
fn the_status_decides_whether_the_map_is_used() {
    let mut model = mapped(&[]);
    write_all(&mut model, RnSam, 0x4, &[(0x1100, 0x1000_0000_0000_0000)]);
    assert_eq!(model.route(RNF, 0x8000_0000), Err(RouteError::Stalled(NodeId(4))));
    write_all(&mut model, RnSam, 0x4, &[(0x1100, 0x100c_0000_0000_0001)]);
    assert_eq!(target(&mut model, 0x8000_0000), (Matched::Default, 0xc));
    assert_eq!(model.route(NodeId(0x20), 0), Err(RouteError::NoRequester(NodeId(0x20))));
}

#[test]
fn a_home_follows_each_change_to_its_map() {
    // With no bit hashed, everything goes to home 0x20.
    let mut model = mapped(&[(0xe80, 0)]);
    assert_eq!(memory(&mut model, 0x8000_0100), 0x24);
    // Three ways, of which only the second is 0x2a, with top bits 30 and 31.
    write_all(&mut model, HnF, 0x20, &[(0xd00, 0x001f_1e10_2402_a024)]);
    let stripes = [0x8000_0000, 0x8000_0100, 0x8000_0200, 0x8000_0900, 0xc000_0100];
    assert_eq!(stripes.map(|a| memory(&mut model, a)), [0x24, 0x24, 0x2a, 0x2a, 0x2a]);
    write_all(&mut model, HnF, 0x20, &[(0x5410, 0x8000_0000_8000_0000), (0x5600, 0x2a)]);
    assert_eq!(memory(&mut model, 0x83ff_ffc0), 0x24, "only two striped regions are built");
    write_all(&mut model, HnF, 0x20, &[(0xd10, 0x8000_0000_8000_102a)]);
    assert_eq!([0x87ff_ff00, 0x8800_0000].map(|a| memory(&mut model, a)), [0x2a, 0x24]);
    write_all(&mut model, HnF, 0x20, &[(0xd28, 1)]);
    assert_eq!(model.route(RNF, 0x8800_0000), Err(RouteError::NoMemory(NodeId(0x20))));
    write_all(&mut model, HnF, 0x20, &[(0xd00, 0x8), (0xd28, 0)]);
    let error = RouteError::NotMemory { home: NodeId(0x20), target: NodeId(8) };
    assert_eq!(model.send(RNF, 0x8800_0000), Err(error));
    assert_eq!(broken_rules(&mut model), [Rule::Undeliverable(error)]);
    model.set_power(NodeId(0x20), false);
    assert_eq!(model.route(RNF, 0x8000_0000), Err(RouteError::Unpowered(NodeId(0x20))));
}

#[test]
fn a_striped_region_wins_over_a_default_that_can_be_bounded() {
    let mut image = mapped(&[(0xe80, 0)]).image();
    let info = at(node(&small_model(R3), HnF, 0x20), 0x908);
    image.set(info, image.get(info) | 2 << 23);
    let mut model = Model::new(&image).unwrap();
    // One node for 64 MiB; then six, of which only the last is 0x2a, with top bits 28, 29 and 31.
    let first = [(0x5400, 0x8000_0000_8000_0000), (0x5600, 0x24_0024_0024_002a)];
    let second = [(0x5408, 0x8000_0000_8400_0000), (0x5508, 0x41f_1d1c), (0x5608, 0x2a_0024_0024)];
    write_all(&mut model, HnF, 0x20, &[&first[..], &second].concat());
    let addresses = [0x83ff_ff00, 0x8400_0000, 0x8400_0100, 0x8400_4000, 0x8400_0700, 0x8800_0100];
    assert_eq!(addresses.map(|a| memory(&mut model, a)), [0x2a, 0x24, 0x2a, 0x2a, 0x2a, 0x24]);
    write_all(&mut model, HnF, 0x20, &[(0xd48, 0x8400_0000_8000_0000)]);
    assert_eq!(memory(&mut model, 0xbfff_ffc0), 0x24);
    assert_eq!(model.route(RNF, 0xc000_0000), Err(RouteError::NoMemory(NodeId(0x20))));
}

#[test]
fn the_pcie_table_is_packed_apart() {
    let group = [(0xe08, 0x2_0000_0085), (0x3108, 0x2_0000_0000), (0x3408, 1 << 24)];
    let mut model = mapped(&[&group[..], &[(0xea0, 0x0202), (0x3600, 0x00c_000)]].concat());
    let targets = [0x2_0000_0000, 0x2_0000_0040].map(|address| target(&mut model, address));
    assert_eq!(targets, [(Matched::Group(1), 0xc), (Matched::Group(1), 0)]);
    assert_clean(&model);
}

#[test]
fn a_live_map_must_not_change() {
    let mut model = mapped(&[]);
    write_all(&mut model, RnSam, 0x4, &[(0xea0, 2), (0x1100, 0x1000_0000_0000_0c02)]);
    assert_clean(&model);
    write_all(&mut model, RnSam, 0x4, &[(0xf00, 0x020_021)]);
    assert_eq!(broken_rules(&mut model), [Rule::NotStalled]);
    assert_eq!(target(&mut model, 0x8000_0000).1, 0x20);
    write_all(&mut model, RnSam, 0x4, &[(0x1100, 0x100c_0000_0000_0c02)]);
    assert_eq!(broken_rules(&mut model), [Rule::NotStalled], "the default target moved");
}

#[test]
fn a_lost_request_is_reported_with_its_program_counter() {
    let mut model = mapped(&[]);
    write_all(&mut model, RnSam, 0x4, &[(0x1100, 0x1000_0000_0000_0000)]);
    let system = System::new([model.clone()]).unwrap();
    let request = Request { pc: Some(0x4000), ..Request::new(RNF, 0x8000_0000) };
    model.transact(&request, Op::Read).unwrap_err();
    system.transact(0, &request, Op::Read).unwrap_err();
    for report in [model.report(), system.chip(0).report()] {
        let [finding] = report.findings() else { panic!("{report}") };
        assert_eq!((finding.site.offset, finding.pc), (0x1a_1100, Some(0x4000)));
    }
}

#[test]
fn maps_that_disagree_are_reported_with_the_address() {
    let mut model = mapped(&[]);
    write_all(&mut model, RnSam, 0x8, &[&DRAM[..], &[RELEASE]].concat());
    assert_clean(&model);
    write_all(&mut model, RnSam, 0x2c, &[&DRAM[..], &[(0x3100, 0xbfff_0000), RELEASE]].concat());
    let rule = Rule::MapsDisagree { other: NodeId(4), address: 0xc000_0000 };
    assert_eq!(broken_rules(&mut model), [rule]);
    assert_eq!(rule.severity(), Severity::Warning);
}

#[test]
fn a_faulty_map_is_reported_when_it_is_released() {
    let region = Matched::Group(0);
    assert_eq!(rules(&[(0xf00, 0x008_020)]), [Rule::BadMap(RouteError::NoHome(NodeId(8)))]);
    let wrong = RouteError::WrongType { region, target: NodeId(0xc) };
    assert_eq!(rules(&[(0xf00, 0x00c_020)]), [Rule::BadMap(wrong)]);
    assert_eq!(rules(&[(0xea0, 3)]), [Rule::BadMap(RouteError::BadGroup(region))]);
    assert_eq!(rules(&[(0xea0, 0)]), [Rule::BadMap(RouteError::BadGroup(region))]);
    let overlap = rules(&[(0xe40, 0x9000_0001), (0x3300, 0x9000_0000)]);
    assert_eq!(overlap, [Rule::Assumed("regions of equal priority must not overlap")]);
}

#[test]
fn a_region_that_covers_other_addresses_than_it_seems_to_is_a_warning() {
    let misaligned = "a region's base must be aligned to its size, or to the granule";
    // The GIC's is 128 KiB, and the other ends at 0x9000_ffff.
    assert_eq!(broken_rules(&mut mapped(&[(0x1108, 0x9002_0015)])), []);
    assert_eq!(broken_rules(&mut mapped(&[(0x1108, 0x9001_0015)])), [Rule::Assumed(misaligned)]);
    let backwards = &mut mapped(&[(0xc00, 0x9002_0085), (0xcc0, 0x9000_0000)]);
    assert_eq!(broken_rules(backwards), [Rule::Assumed("a region must not end before it starts")]);

    let mut design = small(R3);
    design.rn_sam = RegionFormat::Size;
    // 128 MiB each, in slot 1 and then as both regions of group 0, whose one member is 0x20.
    for word in [(0xc08, 0b101), (0xe00, 1), (0xe40, 1)] {
        let rules = [0x8800_0000, 0x8400_0000].map(|base| {
            let mut model = design.model().unwrap();
            write_all(&mut model, HnF, 0x20, &[(0x1c00, 0x38)]);
            let region = (word.0, 1 << 56 | base | word.1);
            write_all(&mut model, RnSam, 0x4, &[region, (0xea0, 1), (0xf00, 0x20), RELEASE]);
            broken_rules(&mut model)
        });
        assert_eq!(rules, [vec![], vec![Rule::Assumed(misaligned)]], "{word:x?}");
    }
}

#[test]
fn a_map_that_is_live_before_its_homes_and_links_gets_only_warnings() {
    let mut model = small_model(R3);
    let remote = [(0xc00, 0x400_0000_0089), (0xcc0, 0x7ff_ffff_0000), (0xd80, 0x28), RELEASE];
    write_all(&mut model, RnSam, 0x4, &[&DRAM[..], &remote].concat());
    assert_eq!(model.report().count(Severity::Violation), 0);
    let early = [RouteError::NoRemoteRegion(NodeId(0x28)), RouteError::HomeOff(NodeId(0x20))];
    assert_eq!(broken_rules(&mut model), early.map(Rule::NotReady));
}

/// The rules that the small mesh's map breaks with these writes.
fn rules(writes: &[(u32, u64)]) -> Vec<Rule> {
    broken_rules(&mut mapped(writes))
}

/// Non-hashed region 0 from `base` to the granule `last`, with this target type and node.
fn region(base: u64, last: u64, target_type: u64, node: u64) -> Vec<(u32, u64)> {
    vec![(0xc00, base | 0x81 | target_type << 2), (0xcc0, last), (0xd80, node)]
}

#[test]
fn non_hashed_regions_must_not_overlap_or_take_all_of_a_hashed_one() {
    let two = |first_end, second_end| {
        let second = [(0xc08, 0xc000_0085), (0xcc8, second_end)];
        rules(&[&region(0x8000_0000, first_end, 1, 0)[..], &second].concat())
    };
    assert_eq!(two(0xbfff_0000, 0xfffe_0000), []);
    assert_eq!(
        two(0xc000_0000, 0xe000_0000),
        [Rule::Assumed("regions of equal priority must not overlap")]
    );
    assert_eq!(
        two(0xbfff_0000, 0xffff_0000),
        [Rule::Assumed("non-hashed regions must not take all of a hashed one")]
    );
}

#[test]
fn a_region_must_lie_within_the_address_bits() {
    let rules = |last| {
        let mut model = built_with(&small_model(R3), NodeKind::Root, 0x900, 16..=23, 44);
        write_all(&mut model, RnSam, 0x4, &[region(1 << 43, last, 1, 0xc), vec![RELEASE]].concat());
        broken_rules(&mut model)
    };
    assert_eq!(rules(0xfff_ffff_0000), []);
    assert_eq!(
        rules(0x1000_0000_0000),
        [Rule::Assumed("a region must lie within the mesh's address bits")]
    );
}

#[test]
fn a_non_hashed_target_must_have_power_and_its_regions_type() {
    let to = |target_type, node| region(0x1000_0000, 0x1000_0000, target_type, node);
    assert_eq!(rules(&to(1, 0xc)), []);
    assert_eq!(rules(&to(0, 0x20)), []);
    let wrong = RouteError::WrongType { region: Matched::NonHashed(0), target: NodeId(0x20) };
    assert_eq!(rules(&to(1, 0x20)), [Rule::BadMap(wrong)]);
    let mut model = small_model(R3);
    model.set_power(NodeId(0xc), false);
    write_all(&mut model, RnSam, 0x4, &[to(1, 0xc), vec![RELEASE]].concat());
    assert_eq!(broken_rules(&mut model), [Rule::BadMap(RouteError::Unpowered(NodeId(0xc)))]);
}

#[test]
fn a_hierarchical_hash_must_drop_log2_of_its_clusters() {
    // Two clusters of one entry, and one address bit dropped or none.
    assert_eq!(rules(&[(0x3400, 0x1_020c)]), []);
    let rule = Rule::Assumed("a hierarchical hash drops log2 of its clusters in address bits");
    assert_eq!(rules(&[(0x3400, 0x1_0204)]), [rule]);
    assert_eq!(
        rules(&[(0x3400, 0x2_020c)]),
        [Rule::BadMap(RouteError::BadGroup(Matched::Group(0)))]
    );
}

/// The rules that are broken by sending 4 TiB to gateway 0x28, once that has got these writes
/// and a link that is up. `sam` goes to the RN-SAM before its release.
fn remote_rules(gateway: &[(u32, u64)], sam: &[(u32, u64)]) -> Vec<Rule> {
    let mut model = small_model(R3);
    let tables = [(0xc00, 0x8050_0400_0000_001a), (0xd00, 1 << 5)];
    for value in [0x1_0001, 0x1_0003, 0x1_0007, 0x1_000f] {
        for kind in [CcgHa, CcgRa] {
            write_all(&mut model, kind, 0x28, &[(0x1c00, value)]);
            read_link_status(&mut model, 0x28);
        }
    }
    write_all(&mut model, CcgRa, 0x28, &[&tables, gateway].concat());
    let remote = region(0x400_0000_0000, 0x7ff_ffff_0000, 2, 0x28);
    write_all(&mut model, RnSam, 0x4, &[&remote, sam, &[RELEASE]].concat());
    broken_rules(&mut model)
}

#[test]
fn a_remote_range_needs_a_link_that_is_up() {
    let gateway = NodeId(0x28);
    assert_eq!(remote_rules(&[], &[]), []);
    assert_eq!(
        remote_rules(&[(0xd00, 1 << 4)], &[]),
        [Rule::NotReady(RouteError::NoLink { gateway, haid: 5 })]
    );
    // It has left the DVM domain.
    assert_eq!(
        remote_rules(&[(0x1c00, 0x1_0007)], &[]),
        [Rule::NotReady(RouteError::LinkDown { gateway, link: 0 })]
    );
}

#[test]
fn an_aggregation_group_must_be_valid_and_list_gateways() {
    let aggregated =
        |control, node| remote_rules(&[], &[(0x11a0, 1), (0x1208, control), (0x11f0, node)]);
    let region = Matched::NonHashed(0);
    assert_eq!(aggregated(8, 0x28), []);
    assert_eq!(aggregated(0, 0x28), [Rule::BadMap(RouteError::BadGroup(region))]);
    assert_eq!(
        aggregated(8, 0xc),
        [Rule::BadMap(RouteError::WrongType { region, target: NodeId(0xc) })]
    );
}

#[test]
fn an_end_address_is_judged_by_the_format_of_its_map() {
    let low_ones = Rule::Assumed("an end address names the last granule, so its low bits are zero");
    let ends = [
        (HnF, 0x20, 0xd38),
        (HnF, 0x20, 0x5210),
        (HnF, 0x20, 0x5480),
        (RnSam, 0x4, 0xcc0),
        (RnSam, 0x4, 0x3100),
        (RnSam, 0x4, 0x3300),
    ];
    for (kind, id, offset) in ends {
        let rules = |format, end| {
            let mut design = small(R3);
            (design.rn_sam, design.hn_sam) = (format, format);
            let mut model = design.model().unwrap();
            write_all(&mut model, kind, id, &[(offset, end)]);
            broken_rules(&mut model)
        };
        assert_eq!(rules(RegionFormat::Range, 0x7f0_0000), []);
        assert_eq!(rules(RegionFormat::Range, 0x7ff_ffff), [low_ones]);
        assert_eq!(rules(RegionFormat::Range, 1 << 52), [Rule::Reserved(1 << 52)]);
        assert_eq!(rules(RegionFormat::Size, 0), []);
        assert_eq!(rules(RegionFormat::Size, 0x7f0_0000), [Rule::EndIgnored]);
        assert_eq!(rules(RegionFormat::Size, 0x7ff_ffff), [Rule::EndIgnored]);
    }
    assert_eq!(
        [low_ones, Rule::EndIgnored].map(Rule::severity),
        [Severity::Warning, Severity::Violation]
    );
}

#[test]
fn a_fixed_table_bounds_each_aggregation_group() {
    let rules = |flexible, log2: u64| {
        let mut model = built_with(&small_model(R3), RnSam, 0x900, 56..=56, flexible);
        // Group 1, over gateway 0x28 in every entry.
        let group = vec![
            (0x11a0, 3),
            (0x1208, (8 | log2) << 12 | 8),
            (0x11f0, 0x028_028_028_028_028),
            (0x11f8, 0x28),
            RELEASE,
        ];
        write_all(&mut model, RnSam, 0x4, &[region(1 << 42, 1 << 42, 2, 0), group].concat());
        broken_rules(&mut model)
            .contains(&Rule::BadMap(RouteError::BadGroup(Matched::NonHashed(0))))
    };
    assert_eq!([rules(0, 1), rules(0, 2), rules(1, 2)], [false, true, false]);
}

#[test]
fn the_gics_region_has_a_largest_size() {
    assert_eq!(rules(&[(0x1108, 0x9000_0035)]), []);
    assert_eq!(
        rules(&[(0x1108, 0x9000_0045)]),
        [Rule::Assumed("the GIC's region is at most 512 KiB")]
    );
}

#[test]
fn a_base_must_lie_on_a_coarse_granule() {
    let rules = |base| {
        let mut model = built_with(&small_model(R3), RnSam, 0x908, 5..=9, 20);
        write_all(
            &mut model,
            RnSam,
            0x4,
            &[region(base, 0x1100_0000, 1, 0xc), vec![RELEASE]].concat(),
        );
        broken_rules(&mut model)
    };
    assert_eq!(rules(0x1010_0000), []);
    assert_eq!(
        rules(0x1008_0000),
        [Rule::Assumed("a region's base must be aligned to its size, or to the granule")]
    );
}

/// What becomes of a request from chip 0 for chip 1's DRAM, if one write of the good setup differs.
fn crossing(change: Option<(usize, NodeKind, u16, u32, u64)>) -> Result<u16, RouteError> {
    let mut system = System::new([small_model(R3), small_model(R3)]).unwrap();
    let [near, far] = [0, 1].map(|chip| End { chip, gateway: NodeId(0x28) });
    system.join(near, far).unwrap();
    let write = |chip, kind, id, writes: &[_]| {
        write_all(&mut system.chip(chip), kind, id, writes);
        system.settle();
    };
    // RN-F 0x5 is agent 3, and logical ID 2 on chip 1, whose home agent is 9.
    write(
        0,
        CcgRa,
        0x28,
        &[(0xc00, 0x8090_0000_8000_000f), (0xd00, 1 << 9), (0x1000, 0x8003_0000)],
    );
    write(0, RnSam, 0x4, &region(0x8000_0000, 0xffff_0000, 2, 0x28));
    write(1, CcgHa, 0x28, &[(0x8, 9), (0xc00, 0xc002 << 48), (0x1ff8, 1 << 3)]);
    write(1, CcgRa, 0x28, &[(0xc00, 0x8000_0000_8000_000f), (0xd00, 1)]);
    write(1, HnF, 0x21, &[(0xd00, 0x24), (0x1c00, 0x38), (0x3c40, 0x8001_0028), (0xfb0, 0x28)]);
    write(
        1,
        RnSam,
        0x28,
        &[(0xe00, 0x8000_0081), (0x3100, 0xffff_0000), (0xea0, 1), (0xf00, 0x21)],
    );
    change
        .into_iter()
        .for_each(|(chip, kind, id, offset, value)| write(chip, kind, id, &[(offset, value)]));
    for value in [0x1_0001, 0x1_0003, 0x1_0007, 0x1_000f] {
        for (chip, kind) in [(0, CcgHa), (1, CcgHa), (0, CcgRa), (1, CcgRa)] {
            read_link_status(&mut system.chip(chip), 0x28);
            write(chip, kind, 0x28, &[(0x1c00, value)]);
        }
    }
    write(0, RnSam, 0x4, &[RELEASE]);
    write(1, RnSam, 0x28, &[RELEASE]);
    let sent = system.send(0, RNF, 0x8000_0000).map(|path| path.route.target().id().0);
    assert_eq!(
        broken_rules(&mut system.chip(0)),
        Vec::from_iter(sent.err().map(Rule::Undeliverable))
    );
    sent
}

#[test]
fn a_request_crosses_a_link_only_if_every_table_on_its_way_knows_it() {
    let gateway = NodeId(0x28);
    let snoop_entry = |entry| (1, HnF, 0x21, 0x3c40, entry);
    assert_eq!(crossing(None), Ok(0x21));
    // The home snoops through aggregation group 0, which holds the gateway, or through group 1.
    assert_eq!(crossing(Some(snoop_entry(0xc001_0000))), Ok(0x21));
    let unknown = RouteError::UnknownAgent { gateway, agent: 3 };
    let unsnooped = RouteError::NoSnoopPath { home: NodeId(0x21), logical_id: 2 };
    let cases = [
        ((0, CcgRa, 0x28, 0x1000, 0x3_0000), RouteError::NoAgentId { gateway, requester: RNF }),
        ((1, CcgHa, 0x28, 0x8, 8), RouteError::WrongHomeAgent { gateway, haid: 9, found: 8 }),
        ((1, CcgHa, 0x28, 0x1ff8, 1 << 2), unknown),
        ((1, CcgHa, 0x28, 0xc00, 0x8002 << 48), unknown),
        (snoop_entry(0x8000_0028), unsnooped),
        (snoop_entry(0xc003_0000), unsnooped),
        ((1, RnSam, 0x28, 0xf00, 0x28), RouteError::Forwarded(gateway)),
    ];
    for (change, error) in cases {
        assert_eq!(crossing(Some(change)), Err(error));
    }
}
