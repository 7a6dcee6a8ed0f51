//! Bring-up on r0 and r2, where they depart from r1 and r3.

use crate::board::*;
use crate::support::*;
use cmn700::Revision::{self, R0, R1, R2, R3};
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{CcgLa, HnF, RnSam, Root};
use cmn700::model::{Model, Severity};
use cmn700::sam::{AddressMap, Dram, Hash, Memory, Stripe, Subregion, Target};
use cmn700::{Error, Setting};

/// The bits that a bring-up of two chips changes in the first, by offset. They must then be joined.
fn changes(revision: Revision) -> Vec<(u32, u64)> {
    let system = system(&board(revision), 2);
    let before = system.chip(0).image();
    let (mut drivers, configs) = (drivers(&system), configs(2));
    bring_up(&mut drivers, &configs);
    assert_connected(&system);
    assert_eq!(drivers[0].verify(&configs[0]), Ok(()));
    assert_eq!(drivers[0].audit(&mut |_| {}), None);
    let report = system.chip(0).report().clone();
    // A register that the revision lacks would be reported as not modelled.
    assert!(
        report
            .findings()
            .iter()
            .all(|it| it.severity() == Severity::Warning && it.site.register.is_some()),
        "{report}"
    );
    let after = system.chip(0).image();
    after.values().map(|(at, value)| (at, value ^ before.get(at))).filter(|it| it.1 != 0).collect()
}

#[test]
fn the_same_bits_change_as_on_r1() {
    let mut on_r1 = changes(R1);
    assert_eq!(changes(R2), on_r1);
    // r0's direct link shows no receiving side.
    let status = at(node(&board_model(R1), CcgLa, GATEWAYS[0].0), 0xe28);
    let (_, bits) = on_r1.iter_mut().find(|it| it.0 == status).unwrap();
    assert_eq!(std::mem::replace(bits, 0b01), 0b11);
    assert_eq!(changes(R0), on_r1);
}

fn striped(targets: &[u16], top_bits: &'static [u8], shift: u8) -> AddressMap<'static> {
    let targets = Vec::from_iter(targets.iter().map(|&id| Target::new(id))).leak();
    let stripe = Stripe { top_bits, shift, ..Stripe::new(targets) };
    AddressMap { memory: Some(Memory::Striped(vec![stripe].leak())), ..MAP }
}

#[test]
fn r0_has_only_some_stripes() {
    let model = &board_model(R0);
    let expected = Error::NotAllowed { setting: Setting::Stripe, value: 2, allowed: &[1, 3, 5, 6] };
    assert_eq!(refusal(model, &striped(&[0x28, 0x2a], &[], 0)), expected);
    let three = [0x28, 0x2a, SBSX.0];
    let expected = Error::Unsupported { setting: Setting::StripeShift, revision: R0 };
    assert_eq!(refusal(model, &striped(&three, &[30, 31], 1)), expected);
    let mut cmn = applied(model.clone(), &striped(&three, &[30, 31], 0));
    assert_eq!(cmn.raw(HnF, 0xd00)[0], 0x1f_1e10_2e02_a028);
}

/// A part that says it is r2, and is in all else like `model`.
fn as_r2(model: &Model) -> Model {
    built_with(model, Root, 0x10, 4..=7, 2)
}

#[test]
fn r2_keeps_the_bits_that_only_r3_has() {
    for (like, trust, interleave) in [(R1, 0, 0), (R3, 0x80, 0x1e00_0000)] {
        let mut cmn = applied(as_r2(&board_model(like)), &MAP);
        assert_eq!(cmn.mesh().revision(), R2);
        let [io, dram, hash] = [0xc00, 0xe00, 0x3400].map(|offset| cmn.raw(RnSam, offset)[0]);
        assert_eq!([io & 0xff, dram & 0xff, hash], [0x05 | trust, 0x01 | trust, interleave]);
        assert_eq!(cmn.audit(&mut |_| {}), None);
    }
}

#[test]
fn r2_finds_a_missing_default_region_in_either_layout() {
    for (like, bit) in [(R1, 27), (R3, 28)] {
        let model = as_r2(&built_with(&board_model(like), HnF, 0x908, bit..=bit, 0));
        assert!(matches!(refusal(&model, &MAP), Error::NoDefaultRegion { .. }));
    }
}

#[test]
fn r2_refuses_what_r1_and_r3_do_differently() {
    let (model, unsupported) =
        (&board_model(R2), |setting| Error::Unsupported { setting, revision: R2 });
    let subregions = &[Subregion::new(DRAM, GIB, SBSX)];
    let map = AddressMap { subregions: Some(subregions), ..MAP };
    assert_eq!(refusal(model, &map), unsupported(Setting::Subregion));
    let cxl = Cxl::new(const { &[CxlRange::new(DRAM, GIB, &[2])] });
    assert_eq!(refusal(model, &(MAP, cxl)), unsupported(Setting::Cxl));
    let dram = [Dram { hash: Some(Hash::Hierarchical { clusters: 2 }), ..Dram::new(DRAM, GIB) }];
    assert_eq!(refusal(model, &with_dram(&dram)), unsupported(Setting::HierarchicalHash));
    let (map, links) = config(0, 2);
    let first = Gateway { aggregated: true, ..links.gateways[0] };
    let pair = [first, Gateway { logical_id: 1, haid: 20, remote_haid: 21, ..first }];
    assert_eq!(
        refusal(model, &(map, Links { gateways: &pair, ..links })),
        unsupported(Setting::Aggregated)
    );
    assert_eq!(refusal(&built_with(model, Root, 0x908, 23..=23, 1), &MAP), Error::CompactTables);
}
