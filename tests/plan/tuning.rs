//! DVM, CBusy and MPAM through a plan.

use cmn700::Revision::{R0, R1, R2, R3};
use cmn700::cbusy::{CBusy, Limits, Source, Throttle};
use cmn700::dvm::{Area, Domain, Domains, Dvm, Filter, Targets};
use cmn700::mesh::NodeKind::{Dn, HnF};
use cmn700::mpam::{Mpam, Partition, Space};
use cmn700::plan::Cause;
use cmn700::registers::{Assignment, Registers};
use cmn700::{Bus, Homes, NodeId, control};

use crate::board::assert_same;
use crate::fixture::*;
use crate::support::{assert_clean, at, built_with, discover, node, small_model};

const CBUSY: CBusy = CBusy { limits: Some(Limits([4, 8, 12])), window: Some(256), ..CBusy::KEEP };
const FILTER: Filter = Filter::new(5, Targets::NONE.rnf(&[1]));
const DVM: Dvm = Dvm { filters: Some(&[FILTER]), ..Dvm::KEEP };
const PARTITION: Partition =
    Partition { portions: Some(0xff), max_percent: Some(50), ..Partition::new(3) };
const MPAM: Mpam =
    Mpam { partitions: &[PARTITION, Partition { id: 1, ..PARTITION }], ..Mpam::KEEP };

#[test]
fn on_every_revision() {
    for revision in [R0, R1, R2, R3] {
        let plan = &compile(&small_model(revision), &(CBUSY, DVM, MPAM));
        let model = after(plan, small_model(revision));
        assert_eq!(model.reader(node(&model, HnF, 0x21))(0xa18), 0x0c_0804);
        assert_eq!(model.reader(node(&model, Dn, 0xc))(0xc08), 0b10);
        assert_eq!(discover(model.clone()).partition(Space::NonSecure, 3), Ok(PARTITION));
        assert_clean(&model);
    }
}

#[test]
fn it_replaces_what_it_names_and_keeps_the_rest() {
    let row = |dn, y| Domain { dn: NodeId(dn), area: Area::NONE.rectangle((0, y), (1, y)) };
    let rows = [row(0x0, 0), row(0xc, 1)];
    let throttle = |limits| Some(Throttle::Static { limits: Some(limits) });
    let old_filters =
        [Filter::new(9, Targets::NONE.rnf(&[0])), Filter::new(7, Targets::NONE.rnd(&[0]))];
    let earlier = (
        Dvm { filters: Some(&old_filters), early_completion: Some(false), ..Dvm::KEEP },
        CBusy { throttle: throttle([30, 29, 28]), ..CBusy::KEEP },
        Domains::Single,
    );
    let config = (DVM, CBusy { throttle: throttle([3, 2, 1]), ..CBUSY }, Domains::List(&rows));
    let tuned = by_driver(&earlier, small_model(R3));
    let model = after(&compile(&small_model(R3), &config), tuned.clone());
    assert_same(&model, &by_driver(&config, tuned).image());
    assert_clean(&model);
}

#[test]
fn a_source_leaves_throttling_as_the_part_has_it() {
    let plan = &compile(&small_model(R1), &CBusy { source: Some(Source::Memory), ..CBusy::KEEP });
    let throttled = CBusy { throttle: Some(Throttle::Dynamic { step: Some(8) }), ..CBusy::KEEP };
    for (start, response) in
        [(small_model(R1), 0x4_0021), (by_driver(&throttled, small_model(R1)), 0x8_0001)]
    {
        let model = after(plan, start);
        assert_eq!(model.reader(node(&model, HnF, 0x21))(0x1008), response);
    }
}

#[test]
fn a_later_cbusy_section_overrules_an_earlier_one() {
    let (homes, limits) = (Homes::List(&[NodeId(0x21)]), Some(Limits([1, 2, 3])));
    let plan = &compile(&small_model(R3), &[CBUSY, CBusy { homes, limits, ..CBusy::KEEP }]);
    let model = after(plan, small_model(R3));
    let found = [0x20, 0x21].map(|id| model.reader(node(&model, HnF, id))(0xa18));
    assert_eq!(found, [0x0c_0804, 0x03_0201]);
}

#[test]
fn it_rests_on_what_the_drivers_checks_did() {
    let reset = &small_model(R3);
    let plan = &compile(reset, &(CBUSY, DVM));
    assert_eq!(
        refusal(plan, &built_with(reset, HnF, 0x900, 31..=38, 8)),
        (Cause::OtherBuild, 0x20)
    );
    let mut filters_off = reset.clone();
    let controls = at(node(reset, Dn, 0xc), 0xa08);
    filters_off.write64(controls, reset.image().get(controls) | 1);
    assert_eq!(refusal(plan, &filters_off), (Cause::OtherBuild, 0xc));
}

#[test]
fn single_fields_keep_the_bits_that_the_part_has() {
    let late = Assignment::new(control!(hnf::por_hnf_cfg_ctl.ncdevcmo_mc_comp), 1);
    let unstreamed = Assignment::new(control!(rni::por_rni_aux_ctl.dis_ncwr_stream), 1);
    let reset = &small_model(R3);
    let plan = &compile(reset, &Registers(&[late, unstreamed]));
    let model = after(plan, built_with(reset, HnF, 0xa00, 0..=0, 1));
    assert_eq!(model.reader(node(&model, HnF, 0x21))(0xa00), 0xc005_0000_0181);
    // A plan that only relies on the requesters' switch checks it.
    let prepared = &by_driver(&Registers(&[unstreamed]), reset.clone());
    assert_eq!(refusal(&compile(prepared, &Registers(&[late])), reset).0, Cause::OtherBuild);
}
