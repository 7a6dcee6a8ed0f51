//! What the homes are told of their memory nodes, and the prefetch tables that mirror it.

use crate::board::*;
use crate::support::*;
use cmn700::mesh::NodeKind::{HnF, RnSam};
use cmn700::mesh::PortType;
use cmn700::model::design::{Port, RegionFormat};
use cmn700::model::{Design, Model};
use cmn700::sam::{AddressMap, Dram, Memory, Properties, Stripe, Subregion, Target};
use cmn700::{Disruption, Error, NodeId, RangeProblem, Revision, Revision::*, Setting};

const NODES: [u16; 8] = [0x40, 0x42, 0x44, 0x46, 0x48, 0x4a, 0x4c, 0x4e];

/// The board with those memory nodes in place of its gateways.
fn wide(revision: Revision) -> Design {
    let ports = || [PortType::SN_F; 4].map(Port::one);
    board(revision).with(2, 0, ports()).with(2, 1, ports())
}

fn wide_model(revision: Revision) -> Model {
    wide(revision).model().unwrap()
}

fn targets(ids: &[u16]) -> &'static [Target] {
    ids.iter().copied().map(Target::new).collect::<Vec<_>>().leak()
}

fn stripe(ways: usize) -> Stripe<'static> {
    let plain = Stripe::new(targets(&NODES[..ways]));
    match ways {
        3 => Stripe { top_bits: &[28, 47], invert: true, shift: 5, ..plain },
        5 => Stripe { top_bits: &[30, 34, 39], shift: 1, ..plain },
        6 => Stripe { top_bits: &[30, 34, 39], invert: true, shift: 2, ..plain },
        _ => plain,
    }
}

/// DRAM in which every top address bit changes.
const WIDE: AddressMap = AddressMap { dram: Some(&[Dram::new(DRAM, 1 << 47)]), ..MAP };

fn striped(stripes: &[Stripe<'static>]) -> AddressMap<'static> {
    AddressMap { memory: Some(Memory::Striped(stripes.to_vec().leak())), ..WIDE }
}

fn spread(targets: &[Target]) -> AddressMap<'_> {
    AddressMap { memory: Some(Memory::Spread(targets)), ..MAP }
}

fn with_subregions(subregions: &[Subregion]) -> AddressMap<'_> {
    AddressMap { subregions: Some(subregions), ..MAP }
}

fn remap(cmn: &mut Driver, map: &AddressMap) {
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(map) }.unwrap();
}

const IN_HOMES: [u32; 3] = [0xd00, 0xd20, 0xd28];
const PREFETCH: [u32; 4] = [0x1000, 0x1008, 0xeb0, 0x1140];

/// The ways of each [`stripe`], and what it leaves in those registers.
const STRIPES: [(usize, [u64; 3], [u64; 4]); 7] = [
    (1, [0x040, 0, 0], [0x040_040, 0, 0, 0]),
    (2, [0x042_040, 0, 1], [0x042_040, 0, 0x40, 0]),
    (3, [0x802f_1c10_4404_2040, 5 << 60, 0], [0x044_042_040, 0, 0x1b, 0x2f1c]),
    (4, [0x044_042_040, 0x046, 2], [0x046_044_042_040, 0, 0x50, 0]),
    (
        5,
        [0x2722_1e40_4404_2040, 1 << 60 | 0x048_046, 0],
        [0x046_044_042_040, 0x048, 0x32, 0x27_221e],
    ),
    (
        6,
        [0xa722_1e20_4404_2040, 2 << 60 | 0x04a_048_046, 0],
        [0x046_044_042_040, 0x04a_048, 0x25, 0x27_221e],
    ),
    (8, [0x044_042_040, 0x04e_04c_04a_048_046, 4], [0x046_044_042_040, 0x04e_04c_04a_048, 0x60, 0]),
];

#[test]
fn each_stripe_has_its_registers_whichever_table_comes_first() {
    for (ways, in_homes, prefetch) in STRIPES {
        let map = striped(&[stripe(ways)]);
        let mut together = applied(wide_model(R1), &map);
        assert_eq!(IN_HOMES.map(|at| together.uniform(HnF, at)), in_homes, "{ways} ways");
        assert_eq!(PREFETCH.map(|at| together.uniform(RnSam, at)), prefetch, "{ways} ways");
        let expected = together.model().image();

        let memory_only = AddressMap { memory: map.memory, ..AddressMap::KEEP };
        let mut memory_first = applied(wide_model(R1), &memory_only);
        assert_eq!(memory_first.uniform(RnSam, 0x1100) & 3, 1, "an empty map was released");
        apply_checked(&mut memory_first, &AddressMap { memory: None, ..map });
        assert_same(memory_first.model(), &expected);

        let mut memory_last = applied(wide_model(R1), &WIDE);
        remap(&mut memory_last, &memory_only);
        assert_same(memory_last.model(), &expected);
    }
}

#[test]
fn a_home_never_has_two_ways_of_striping_enabled() {
    let home = node(&wide_model(R3), HnF, 0x20);
    let watcher = |model: &mut Model| {
        let read = model.reader(home);
        assert!((read(0xd00) >> 36 & 7).count_ones() + read(0xd28).count_ones() <= 1);
    };
    let mut cmn = discover(Watched { model: wide_model(R3), watcher });
    for (from, to) in STRIPES.iter().flat_map(|from| STRIPES.map(|to| (*from, to))) {
        for (ways, in_homes, _) in [from, to] {
            let memory = striped(&[stripe(ways)]).memory;
            cmn.apply(&AddressMap { memory, ..AddressMap::KEEP }).unwrap();
            let read = cmn.bus().model.reader(home);
            assert_eq!(IN_HOMES.map(|at| read(at as u16)), in_homes);
        }
    }
}

#[test]
fn a_group_prefetches_by_its_stripe_only_if_it_has_room_to_list_it() {
    let stripes = [
        Stripe { homes: listed(&[0x20, 0x21]), ..stripe(2) },
        Stripe { homes: listed(&[0x24, 0x25]), top_bits: &[28, 29], ..stripe(3) },
    ];
    let groups = [&[0x20, 0x21, 0x24][..], &[0x24], &[0x21, 0x24], &[0x25]];
    let dram: Vec<_> = (1..).zip(groups).map(|(n, homes)| over(n * DRAM, homes)).collect();
    let map = AddressMap { dram: Some(&dram), ..striped(&stripes) };
    let mut cmn = applied(wide_model(R3), &map);
    assert_eq!(cmn.raw(HnF, 0xd28), [1, 1, 0, 0]);
    // The last group runs on past its one entry.
    let nodes = [0x1000, 0x1008, 0x1010].map(|at| cmn.uniform(RnSam, at));
    assert_eq!(nodes, [0x040_040_042_040, 0x042_040_042_040, 0x044]);
    let modes = [0xeb0, 0x1140, 0x1148].map(|at| cmn.uniform(RnSam, at));
    assert_eq!(modes, [0x001b_0040_0000_0040, 0, 0x1d1c << 24]);
    cmn.verify(&AddressMap { dram: None, ..map }).unwrap();
    cmn.verify(&AddressMap { memory: None, ..map }).unwrap();
    remap(&mut cmn, &MAP);
    assert_same(cmn.model(), &applied(wide_model(R3), &MAP).model().image());
}

#[test]
fn a_group_keeps_its_number_if_other_firmware_left_an_earlier_one_unused() {
    let dram = [over(DRAM, &[0x20, 0x24])];
    let stripes = [stripe(1)];
    let map = AddressMap { dram: Some(&dram), ..striped(&stripes) };
    let mut first = applied(wide_model(R3), &map);
    // The range, its end and its count of homes move from group 0 to group 1.
    let [start, end] = [0xe00, 0x3100].map(|at| first.uniform(RnSam, at));
    let moved = [(0xe00, 0), (0x3100, 0), (0xe08, start), (0x3108, end), (0xea0, 2 << 8)];
    let model = moved.into_iter().fold(first.model().clone(), |model, (offset, value)| {
        built_with(&model, RnSam, offset, 0..=63, value)
    });
    let mut cmn = driver(model);
    remap(&mut cmn, &AddressMap { dram: None, ..striped(&[stripe(2)]) });
    assert_eq!(PREFETCH.map(|at| cmn.uniform(RnSam, at)), [0x042_040, 0, 0x40 << 16, 0]);
}

#[test]
fn only_the_first_eight_groups_prefetch_by_a_stripe() {
    let dram: Vec<_> = (1..=9).map(|n| over(n * DRAM, &[0x20, 0x24])).collect();
    let map = AddressMap { dram: Some(&dram), ..striped(&[stripe(2)]) };
    let model = built_with(&wide_model(R1), RnSam, 0x908, 18..=22, 9);
    let mut cmn = applied(model.clone(), &map);
    assert_eq!([0xeb0, 0xeb8].map(|at| cmn.uniform(RnSam, at)), [0x0040_0040_0040_0040; 2]);
    assert_eq!([0x1018, 0x1020].map(|at| cmn.uniform(RnSam, at)), [0x042_040_042_040, 0x040_040]);
    remap(&mut cmn, &MAP);
    assert_same(cmn.model(), &applied(model, &MAP).model().image());
}

#[test]
fn prefetch_stays_within_what_was_built() {
    let map = striped(&[stripe(5)]);
    // No prefetch at all, no default prefetch region, and no group with prefetch targets.
    for (offset, bits) in [(0x900, 29..=29), (0x908, 38..=38), (0x908, 18..=22)] {
        let mut without = applied(built_with(&wide_model(R1), RnSam, offset, bits, 0), &map);
        assert_eq!(PREFETCH.map(|at| without.uniform(RnSam, at)), [0; 4]);
    }
    let dram = [over(DRAM, &[0x20, 0x24]), over(2 * DRAM, &[0x20, 0x24])];
    let two_groups = AddressMap { dram: Some(&dram), ..striped(&[stripe(2)]) };
    let mut one = applied(built_with(&wide_model(R1), RnSam, 0x908, 18..=22, 1), &two_groups);
    assert_eq!(PREFETCH.map(|at| one.uniform(RnSam, at)), [0x042_040, 0, 0x40, 0]);
    let mut four_entries = applied(built_with(&wide_model(R1), RnSam, 0x900, 0..=7, 4), &map);
    assert_eq!(PREFETCH.map(|at| four_entries.uniform(RnSam, at)), [0x040_040, 0, 0, 0]);
}

#[test]
fn a_stripe_that_no_mode_serves_is_refused() {
    let model = wide_model(R3);
    let refused = |stripe| refusal(&model, &striped(&[stripe]));
    for value in [0, 7] {
        let allowed = &[1, 2, 3, 4, 5, 6, 8];
        let expected = Error::NotAllowed { setting: Setting::Stripe, value, allowed };
        assert_eq!(refused(stripe(value.into())), expected);
    }
    for top_bits in [&[27, 30][..], &[30, 48], &[30, 30], &[31, 30], &[30], &[30, 31, 32]] {
        let error = refused(Stripe { top_bits, ..stripe(3) });
        assert_eq!(error, Error::BadTopBits { ways: 3, needed: 2 }, "{top_bits:?}");
    }
    let error = refused(Stripe { top_bits: &[30, 31], ..stripe(6) });
    assert_eq!(error, Error::BadTopBits { ways: 6, needed: 3 });
    for bad in [Stripe { top_bits: &[30], ..stripe(4) }, Stripe { invert: true, ..stripe(4) }] {
        assert_eq!(refused(bad), Error::BadTopBits { ways: 4, needed: 0 });
    }
    assert_eq!(refused(Stripe { shift: 6, ..stripe(3) }), too_high(0, Setting::StripeShift, 6, 5));
    assert_eq!(refused(Stripe { shift: 1, ..stripe(2) }), too_high(0, Setting::StripeShift, 1, 0));
    let twice = Error::RepeatedNode { setting: Setting::Stripe, id: NodeId(0x40) };
    assert_eq!(refused(Stripe::new(targets(&[0x40, 0x42, 0x44, 0x40]))), twice);
}

#[test]
fn every_home_needs_exactly_one_answer_to_where_its_memory_is() {
    let model = wide_model(R3);
    let some = |homes| Stripe { homes: listed(homes), ..stripe(2) };
    let error = refusal(&model, &striped(&[some(&[0x20, 0x21, 0x25])]));
    assert_eq!(error, Error::NotInOneStripe { home: NodeId(0x24) });
    let error = refusal(&model, &striped(&[stripe(4), some(&[0x21])]));
    assert_eq!(error, Error::NotInOneStripe { home: NodeId(0x21) });
    let error = refusal(&model, &striped(&[stripe(4), some(&[0x22])]));
    assert_eq!(error, Error::NoSuchNode { kind: HnF, id: NodeId(0x22) });
    for count in [0, 3, 8] {
        let error = refusal(&model, &spread(targets(&NODES[..count])));
        assert_eq!(error, Error::UnevenSpread { targets: count as u16, homes: 4 });
    }
    let error = refusal(&model, &AddressMap { memory: None, ..MAP });
    assert_eq!(error, Error::NoMemory { home: NodeId(0x20) });
    let past_the_list = altered(&model, [node(&model, HnF, 0x25)], 0, 32..=47, 4);
    assert_eq!(refusal(&past_the_list, &MAP), too_high(0x25, Setting::HomeLogicalId, 4, 3));
}

#[test]
fn a_target_must_be_a_memory_node() {
    let kinds = [PortType::SN_F, PortType::SBSX, PortType::MTSX, PortType::HN_P];
    let model = board(R3).with(2, 0, kinds.map(Port::one)).model().unwrap();
    let mut cmn = applied(model.clone(), &spread(targets(&[0x40, 0x42, 0x44, 0x28])));
    assert_eq!(cmn.raw(HnF, 0xd00), [0x40, 0x42, 0x44, 0x28]);
    let (id, subregions) = (NodeId(0x46), [Subregion::new(DRAM, GIB, NodeId(0x46))]);
    for (map, setting) in [
        (spread(targets(&[0x40, 0x46])), Setting::Memory),
        (striped(&[Stripe::new(targets(&[0x40, 0x46]))]), Setting::Stripe),
        (with_subregions(&subregions), Setting::Subregion),
    ] {
        assert_eq!(refusal(&model, &map), Error::NotMemory { setting, id });
    }
}

/// Memory node `id` with just the property that the registers have at `bit`.
fn with_property(id: u16, bit: usize) -> Target {
    let mut it = Properties::NONE;
    *[
        &mut it.narrow,
        &mut it.forward_maintenance,
        &mut it.withhold_persistence,
        &mut it.plain_persistence,
        &mut it.chi_c,
        &mut it.ordered_data,
        &mut it.chi_e,
        &mut it.second_group,
        &mut it.no_metadata,
    ][bit] = true;
    Target { id: NodeId(id), properties: Some(it) }
}

#[test]
fn each_property_reaches_its_bit_for_each_node_and_subregion() {
    let mut cmn = driver(built_with(&wide_model(R1), HnF, 0x908, 16..=22, 3));
    // Each round must also clear what the one before has set.
    for bit in (0..9).chain([0]) {
        let nodes = NODES.map(|id| with_property(id, bit));
        let subregions =
            [0, 1, 2].map(|n| Subregion { target: nodes[0], ..Subregion::new(n * GIB, GIB, SBSX) });
        let stripes = [Stripe::new(&nodes)];
        let (memory, subregions) = (Some(Memory::Striped(&stripes)), Some(&subregions[..]));
        apply_checked(&mut cmn, &AddressMap { memory, subregions, ..AddressMap::KEEP });
        let (six_apart, a_byte_apart) = (0x410_4104_1041, 0x0101_0101_0101_0101);
        let (basic, extended) =
            if bit < 6 { (six_apart << bit, 0) } else { (0, a_byte_apart << (bit - 6)) };
        let found = [0xd18, 0xce8, 0xd30, 0x5210].map(|at| cmn.uniform(HnF, at));
        assert_eq!(found, [basic, extended, 0x1_0001 << bit, 1 << bit], "bit {bit}");
    }
    assert_clean(cmn.model());
}

#[test]
fn properties_that_are_not_named_stay() {
    let mut nodes = NODES.map(Target::new);
    (nodes[1], nodes[7]) = (with_property(0x42, 4), with_property(0x4e, 8));
    let mut cmn = applied(wide_model(R3), &striped(&[Stripe::new(nodes.to_vec().leak())]));
    remap(&mut cmn, &striped(&[stripe(8)]));
    assert_eq!([0xd18, 0xce8, 0xd30].map(|at| cmn.uniform(HnF, at)), [1 << 10, 0, 1 << 24]);
}

#[test]
fn persistence_cannot_be_both_withheld_and_converted() {
    let both =
        Properties { withhold_persistence: true, plain_persistence: true, ..Properties::NONE };
    let nodes = [Target { id: SBSX, properties: Some(both) }];
    assert_eq!(refusal(&board_model(R3), &spread(&nodes)), Error::ContraryProperties { id: SBSX });
}

#[test]
fn subregions_past_the_second_have_a_layout_of_their_own() {
    let subregions: Vec<_> =
        (0..65).map(|n| Subregion::new(DRAM + n * GIB, 128 * MIB, SBSX)).collect();
    let in_size_format =
        [0x8000_0080_4000_102e, 0, 0x8100_0080_8000_002e, 0, 0x8100_008f_c000_002e, 0];
    let in_range_format = [
        0x8000_0080_4000_002e,
        0x80_47f0_0000,
        0x8000_0080_8000_002e,
        0x80_87f0_0000,
        0x8000_008f_c000_002e,
        0x8f_c7f0_0000,
    ];
    for (revision, format, expected) in
        [(R1, RegionFormat::Size, in_size_format), (R3, RegionFormat::Range, in_range_format)]
    {
        let mut design = board(revision);
        design.hn_sam = format;
        // A count past the registers that exist is not believed.
        let model = built_with(&design.model().unwrap(), HnF, 0x908, 16..=22, 127);
        let error = refusal(&model, &with_subregions(&subregions));
        assert_eq!(error, too_high(0x20, Setting::Subregion, 65, 64));
        let mut cmn = applied(model.clone(), &with_subregions(&subregions[..64]));
        let slots = [0xd10, 0xd40, 0x5010, 0x5210, 0x51f8, 0x53f8];
        assert_eq!(slots.map(|at| cmn.uniform(HnF, at)), expected);
        assert_eq!(
            [0, 128 * MIB].map(|n| memory(cmn.model(), DRAM + 2 * GIB + n) == SBSX),
            [true, false]
        );
        for left in [3, 1, 0] {
            let fewer = with_subregions(&subregions[..left]);
            remap(&mut cmn, &fewer);
            assert_same(cmn.model(), &applied(model.clone(), &fewer).model().image());
        }
    }
}

#[test]
fn a_subregion_keeps_to_the_granule_of_every_home() {
    for (revision, granule) in [(R1, 29..=33), (R3, 30..=34)] {
        let mut design = board(revision);
        design.hn_sam = RegionFormat::Range;
        let model = design.model().unwrap();
        let model = altered(&model, [node(&model, HnF, 0x24)], 0x908, granule, 22);
        let [small, large] = [2, 8].map(|size| [Subregion::new(DRAM, size * MIB, SBSX)]);
        let (node, range, problem) = (NodeId(0x24), small[0].range, RangeProblem::OffGranule(22));
        let expected = Error::BadRange { node, setting: Setting::Subregion, range, problem };
        assert_eq!(refusal(&model, &with_subregions(&small)), expected);
        let ends = applied(model, &with_subregions(&large)).raw(HnF, 0xd38);
        assert_eq!(ends, [7, 7, 4, 7].map(|last| DRAM + last * MIB));
    }
}

#[test]
fn the_memory_behind_live_dram_takes_a_remap() {
    let mut cmn = applied(board_model(R3), &MAP);
    let (memory, keep) = (Some(Memory::Spread(targets(&[0x2c]))), AddressMap::KEEP);
    let subregions = Some(&[Subregion::new(DRAM, GIB, SBSX)][..]);
    for (map, setting) in [
        (AddressMap { memory, ..keep }, Setting::Memory),
        (AddressMap { memory, ..MAP }, Setting::Memory),
        (AddressMap { subregions, ..keep }, Setting::Subregion),
    ] {
        assert_eq!(
            refusal(cmn.model(), &map),
            Error::WouldRemap(Disruption::Home { setting, home: NodeId(0x20) })
        );
    }
    // A map that is live with no DRAM in it guards nothing.
    let mut cmn = applied(board_model(R3), &with_dram(&[] as &[Dram]));
    apply_checked(&mut cmn, &AddressMap { memory, subregions, ..keep });
    assert_eq!(cmn.uniform(HnF, 0xd00), 0x2c);
}

#[test]
fn a_later_groups_stripe_starts_at_its_own_first_entry() {
    let dram = [over(DRAM, &[0x20]), over(2 * DRAM, &[0x24])];
    let map =
        AddressMap { dram: Some(&dram), ..striped(&[Stripe { top_bits: &[28, 29], ..stripe(3) }]) };
    assert_eq!(applied(wide_model(R1), &map).uniform(RnSam, 0x1000), 0x044_042_040_040);
}

#[test]
fn every_top_bit_must_change_within_the_dram_of_each_home() {
    let map = |dram: &[Dram<'static>], top_bits| {
        let stripes = [Stripe { top_bits, ..stripe(6) }];
        AddressMap { dram: Some(dram.to_vec().leak()), ..striped(&stripes) }
    };
    let constant = |home, bit| Error::ConstantTopBit { home: NodeId(home), bit };
    let (model, low) = (wide_model(R3), [Dram::new(2 * GIB, 2 * GIB)]);
    assert_eq!(refusal(&model, &map(&low, &[44, 45, 46])), constant(0x20, 44));
    assert_eq!(refusal(&model, &map(&low, &[29, 30, 31])), constant(0x20, 31));
    applied(model.clone(), &map(&low, &[28, 29, 30]));

    // A second block of DRAM makes a bit change, but only for the homes that it is hashed over.
    let both = [low[0], over(DRAM, &[0x20, 0x21])];
    assert_eq!(refusal(&model, &map(&both, &[29, 30, 39])), constant(0x24, 39));
    let wanted = map(&[low[0], Dram::new(DRAM, GIB)], &[29, 30, 39]);
    applied(model.clone(), &wanted);

    // It makes no difference which of the two is in the registers already.
    let bad = map(&low, &[29, 30, 39]);
    let mut memory_first = applied(model, &AddressMap { dram: None, ..bad });
    assert_eq!(
        refusal(memory_first.model(), &AddressMap { memory: None, ..bad }),
        constant(0x20, 39)
    );
    let mut dram_first = applied(wide_model(R3), &AddressMap { dram: bad.dram, ..MAP });
    assert_eq!(refusal(dram_first.model(), &AddressMap { dram: None, ..bad }), constant(0x20, 39));
}

#[test]
fn harvesting_may_not_leave_memory_nodes_with_unequal_shares() {
    let apply = |dead: &[u16], map: &AddressMap| {
        let model = board_model(R1);
        let unread =
            Vec::from_iter(dead.iter().map(|&id| model.mesh().as_harvested(NodeId(id)).unwrap()));
        cmn700::Cmn::discover_with(model, storage(), &unread).unwrap().apply(map)
    };
    let unequal = |more, less| Err(Error::UnequalShares { more: NodeId(more), less: NodeId(less) });
    assert_eq!(apply(&[0x20], &MAP), unequal(0x2a, 0x28));
    assert_eq!(apply(&[0x25], &MAP), unequal(0x28, 0x2a));
    assert_eq!(apply(&[0x20, 0x21], &MAP), unequal(0x2a, 0x28));
    let halves = [(&[0x20, 0x21], &[0x28, 0x2a][..]), (&[0x24, 0x25], &[0x2c, 0x2e])];
    let stripes =
        halves.map(|(homes, ids)| Stripe { homes: listed(homes), ..Stripe::new(targets(ids)) });
    assert_eq!(apply(&[0x20], &striped(&stripes)), unequal(0x2c, 0x28));

    assert_eq!(apply(&[0x20, 0x25], &MAP), Ok(()));
    assert_eq!(apply(&[0x20], &STRIPED), Ok(()));
    // A whole part gets the shares that its board names.
    assert_eq!(apply(&[], &spread(targets(&[0x28, 0x28, 0x28, 0x2a]))), Ok(()));
}

#[test]
fn a_home_with_no_default_region_needs_subregions_over_all_its_dram() {
    for (revision, flag) in [(R1, 27..=27), (R3, 28..=28)] {
        let model = built_with(&board_model(revision), HnF, 0x908, flag, 0);
        let refused = Error::NoDefaultRegion { home: NodeId(0x20) };
        let halves = [0, 1]
            .map(|n| Subregion::new(DRAM + n * 2 * GIB, 2 * GIB, NodeId(0x28 + 2 * n as u16)));
        let covered_by = |list| AddressMap { memory: None, ..with_subregions(list) };
        assert_eq!(refusal(&model, &MAP), refused);
        assert_eq!(refusal(&model, &covered_by(&halves[..1])), refused);
        let mut cmn = applied(model, &covered_by(&halves));
        assert_eq!([DRAM, DRAM + 3 * GIB].map(|at| memory(cmn.model(), at).0), [0x28, 0x2a]);
        apply_checked(&mut cmn, &AddressMap { dram: MAP.dram, ..AddressMap::KEEP });
    }
}
