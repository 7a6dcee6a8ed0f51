//! CXL memory behind gateways.

use crate::board::*;
use crate::support::*;
use cmn700::audit::Problem;
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::link::Links;
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa, HnF};
use cmn700::model::Model;
use cmn700::model::design::RegionFormat;
use cmn700::model::traffic::{Op, Request};
use cmn700::sam::{AddressMap, Dram, Properties, Subregion};
use cmn700::{Disruption, Error, NodeId, Revision::*, Setting};

const BASE: u64 = DRAM + 2 * GIB;
const ONE: Cxl = Cxl::new(&[CxlRange::new(BASE, 2 * GIB, &[2])]);

fn with_ends() -> Model {
    let mut design = board(R3);
    design.hn_sam = RegionFormat::Range;
    design.model().unwrap()
}

#[test]
fn the_homes_send_it_to_the_gateway() {
    for (model, region, flex_bus) in [
        (board_model(R1), [0x8500_0080_8000_0000, 0], 0),
        (with_ends(), [0x8000_0080_8000_0000, 0x80_fff0_0000], 4),
    ] {
        let mut cmn = applied(model, &(MAP, ONE));
        assert_eq!([0x5400, 0x5480].map(|at| cmn.uniform(HnF, at)), region);
        assert_eq!([0x5500, 0x5700, 0x5740].map(|at| cmn.uniform(HnF, at)), [7 << 25, 0x48, 0]);
        assert_eq!(cmn.raw(CcgRa, 0xc00), [0, 0, 0x8000_0080_8000_000f]);
        let bit = |values: Vec<u64>, bit: u8| Vec::from_iter(values.iter().map(|it| it >> bit & 1));
        assert_eq!([bit(cmn.raw(CcgRa, 0xa00), 9), bit(cmn.raw(CcgLa, 0xb00), 0)], [[0, 0, 1]; 2]);
        assert_eq!(cmn.raw(CcgLa, 0xf18), [0, 0, flex_bus]);
        // The link is left alone, and out of SMP mode.
        assert_eq!([CcgRa, CcgHa].map(|kind| cmn.raw(kind, 0x1c00)[2] & 0x1_000f), [0, 0]);

        let behind = [BASE - 64, BASE, BASE + 2 * GIB - 64].map(|it| memory(cmn.model(), it));
        assert!(behind[0] != GATEWAYS[2] && behind[1..] == [GATEWAYS[2]; 2]);
        let request = Request::new(RNF, BASE);
        cmn.model().transact(&request, Op::Write(7)).unwrap();
        assert_eq!(cmn.model().transact(&request, Op::Read).unwrap().value, 7);
        cmn.audit(&mut |finding| panic!("{finding}"));
    }
}

#[test]
fn properties_that_are_not_named_keep_their_values() {
    let properties = Some(Properties { chi_e: true, ..Properties::NONE });
    let ranges = [CxlRange::new(DRAM, GIB, &[1]), CxlRange { properties, ..ONE.ranges[0] }];
    let model = built_with(&board_model(R3), HnF, 0x5740, 0..=7, 0x40);
    let mut cmn = applied(model, &(MAP, Cxl::new(&ranges)));
    assert_eq!(cmn.uniform(HnF, 0x5740), 0x40_0040);
}

#[test]
fn several_gateways_take_turns() {
    let properties = Some(Properties { chi_e: true, ..Properties::NONE });
    let ranges = [
        CxlRange::new(DRAM, 768 * MIB, &[1]),
        CxlRange { interleave: 4096, properties, ..CxlRange::new(BASE, GIB, &[2, 1]) },
    ];
    let mut cmn = applied(with_ends(), &(MAP, Cxl::new(&ranges)));
    let in_homes = [0x5508, 0x5700, 0x5740].map(|at| cmn.uniform(HnF, at));
    assert_eq!(in_homes, [0x106_0e00_0000, 0x44_0048_0044, 0x40_0040_0000]);
    let words = [0xc00, 0xc08, 0xc10].map(|at| cmn.raw(CcgRa, at)[1]);
    assert_eq!(words, [0x8000_0080_0000_000d, 0x8000_0080_2000_000c, 0x8000_0080_8000_000e]);
    let turns = [0, 4032, 4096, 8192].map(|offset| memory(cmn.model(), BASE + offset).0);
    assert_eq!(turns, [0x48, 0x48, 0x44, 0x48]);
}

#[test]
fn it_is_added_safely_with_the_dram_that_holds_it() {
    let mut cmn = applied(board_model(R3), &config(0, 2));
    assert_eq!(
        refusal(cmn.model(), &ONE),
        Error::WouldRemap(Disruption::Home { setting: Setting::Cxl, home: NodeId(0x20) })
    );
    let ranges = [
        CxlRange::new(DRAM + 4 * GIB, 4 * GIB, &[1]),
        CxlRange::new(DRAM + 8 * GIB, 8 * GIB, &[1, 2]),
    ];
    for (size, count) in [(8 * GIB, 1), (16 * GIB, 2)] {
        let dram = [Dram::new(DRAM, size)];
        let map = AddressMap { dram: Some(&dram), ..AddressMap::KEEP };
        apply_checked(&mut cmn, &(map, Cxl::new(&ranges[..count])));
        assert_eq!(memory(cmn.model(), DRAM + size / 2), GATEWAYS[1]);
    }
    assert_eq!(target(cmn.model(), STRIDE), Some(GATEWAYS[0]));
    assert_eq!(
        refusal(cmn.model(), &Cxl::new(&ranges[..1])),
        Error::WouldRemap(Disruption::Home { setting: Setting::Cxl, home: NodeId(0x20) })
    );
    cmn.audit(&mut |finding| panic!("{finding}"));
}

#[test]
fn a_table_of_links_leaves_its_gateways_alone() {
    let mut cmn = applied(board_model(R3), &(config(0, 2), ONE));
    // The platform starts the link.
    write_all(cmn.model(), CcgRa, 0x48, &[(0x1c00, 1)]);
    cmn.model().settle();
    let (links, before) = (config(0, 2).1, cmn.model().image());
    apply_checked(&mut cmn, &links);
    assert_same(cmn.model(), &before);
    cmn.running(&links).unwrap();
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(&Links::NONE) }.unwrap();
    assert_eq!((memory(cmn.model(), BASE), cmn.raw(CcgRa, 0x1c00)[2]), (GATEWAYS[2], 1));
}

#[test]
fn links_do_not_cut_off_memory_whose_gateway_was_left_out_of_cxl_mode() {
    let model = built_with(applied(board_model(R3), &(MAP, ONE)).model(), CcgRa, 0xa00, 9..=9, 0);
    assert_eq!(
        refusal(&model, &config(0, 2).1),
        Error::WouldRemap(Disruption::CxlGateway { gateway: 2 })
    );
}

#[test]
fn links_do_not_cut_off_memory_that_only_a_later_home_uses() {
    let model = built_with(applied(board_model(R3), &(MAP, ONE)).model(), CcgRa, 0xa00, 9..=9, 0);
    let model = altered(&model, model.mesh().homes().take(1), 0x5400, 63..=63, 0);
    let cut_off = Error::WouldRemap(Disruption::CxlGateway { gateway: 2 });
    assert_eq!(refusal(&model, &config(0, 2).1), cut_off);
}

#[test]
fn a_later_subregion_may_not_lie_over_it() {
    let mut cmn = applied(board_model(R3), &(MAP, ONE));
    let subregions = Some(&[Subregion::new(BASE + GIB, GIB, SBSX)][..]);
    // SAFETY: no traffic runs on the model.
    let outcome = unsafe { cmn.remap(&AddressMap { subregions, ..AddressMap::KEEP }) };
    let setting = Setting::Subregion;
    assert_eq!(outcome, Err(Error::Overlap { setting, first: BASE + GIB, second: BASE }));
}

#[test]
fn an_empty_table_undoes_it() {
    let mut cmn = applied(with_ends(), &(MAP, ONE));
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(&Cxl::new(&[])) }.unwrap();
    let mut without = applied(with_ends(), &MAP);
    // Only the mode of the link stays, whose reset value is a build parameter.
    for kind in [CcgRa, CcgHa] {
        let control = without.raw(kind, 0x1c00)[2] & !0x1_0000;
        write_all(without.model(), kind, 0x48, &[(0x1c00, control)]);
    }
    assert_same(cmn.model(), &without.model().image());
}

#[test]
fn a_gateway_serves_a_link_or_cxl() {
    let taken = Error::GatewayTaken { gateway: 2 };
    assert_eq!(refusal(&board_model(R3), &(config(0, 4), ONE)), taken);
    assert_eq!(refusal(applied(board_model(R3), &config(0, 4)).model(), &ONE), taken);
    assert_eq!(refusal(applied(board_model(R3), &(MAP, ONE)).model(), &config(0, 4)), taken);
}

#[test]
fn what_the_mesh_cannot_hold_is_refused() {
    let (model, good) = (board_model(R3), ONE.ranges[0]);
    let (setting, cxl) = (Setting::CxlGateways, Setting::Cxl);
    let allowed = &[1, 2, 4, 8, 16];
    for (range, error) in [
        (CxlRange { gateways: &[], ..good }, Error::NotAllowed { setting, value: 0, allowed }),
        (
            CxlRange { gateways: &[0, 1, 2], ..good },
            Error::NotAllowed { setting, value: 3, allowed },
        ),
        (CxlRange { gateways: &[1, 1], ..good }, Error::Repeated { setting, value: 1 }),
        (CxlRange { gateways: &[3], ..good }, Error::NoSuchTarget { kind: CcgRa, logical_id: 3 }),
        (CxlRange { interleave: 32, ..good }, Error::BadInterleave { bytes: 32 }),
        (CxlRange { interleave: 4 << 20, ..good }, Error::BadInterleave { bytes: 4 << 20 }),
        (CxlRange::new(DRAM, 8 * GIB, &[0]), Error::OutsideDram { base: DRAM }),
    ] {
        assert_eq!(refusal(&model, &(MAP, Cxl::new(&[range]))), error);
    }
    let overlap = Error::Overlap { setting: cxl, first: BASE, second: BASE };
    assert_eq!(refusal(&model, &(MAP, Cxl::new(&[good; 2]))), overlap);
    let subregions = Some(&[Subregion::new(BASE, GIB, SBSX)][..]);
    assert_eq!(refusal(&model, &(AddressMap { subregions, ..MAP }, ONE)), overlap);
    assert_eq!(refusal(&model, &(MAP, Cxl::new(&[good; 3]))), too_high(0x20, cxl, 3, 2));
    assert_eq!(refusal(&model, &(MAP, ONE, ONE)), Error::SectionTwice(cxl));
    for (kind, offset, bits, value, node, setting) in
        [(CcgLa, 0x910, 0..=1, 1, 0x48, cxl), (HnF, 0x908, 23..=27, 0, 0x20, Setting::CxlRegions)]
    {
        let unbuilt = built_with(&model, kind, offset, bits, value);
        assert_eq!(refusal(&unbuilt, &(MAP, ONE)), Error::NotBuilt { node: NodeId(node), setting });
    }
}

#[test]
fn the_audit_finds_each_part_that_is_missing() {
    let model = applied(board_model(R3), &(MAP, ONE)).model().clone();
    let range = ONE.ranges[0].range;
    let cases: [(NodeKind, _, _, _, _); _] = [
        (CcgRa, 0xc00, 63..=63, 0, Problem::CxlNotForwarded { range }),
        (CcgRa, 0xa00, 9..=9, 0, Problem::NotInCxlMode { field: "cxsa_mode_en" }),
        (CcgLa, 0xb00, 0..=0, 0, Problem::NotInCxlMode { field: "la_cxl_mode_en" }),
        (CcgRa, 0x1c00, 16..=16, 1, Problem::CxlInSmpMode),
        (HnF, 0x5500, 40..=42, 5, Problem::IllFormedCxl { range }),
        (
            HnF,
            0x5700,
            0..=10,
            0x28,
            Problem::WrongTarget { range, target: NodeId(0x28), wanted: "a gateway" },
        ),
    ];
    for (kind, offset, bits, value, problem) in cases {
        let mut first = None;
        discover(built_with(&model, kind, offset, bits, value))
            .audit(&mut |it| _ = first.get_or_insert(it.problem));
        assert_eq!(first, Some(problem));
    }
}
