//! Whom an operation reaches on one chip, and what it takes out of their TLBs.

use cmn700::Revision::{R0, R1, R2, R3};
use cmn700::dvm::{Dvm, Filter, Targets};
use cmn700::mesh::NodeKind;
use cmn700::model::View;
use cmn700::model::dvm::{Kind, Operation, Owner, Pages, Requester, TLB_ENTRIES, Translation};

use crate::fixture::*;
use crate::support::{Behind, assert_clean};

const SOME: Filter = Filter::new(5, Targets::NONE.rnf(&[0, 1, 2, 3, 5]).rnd(&[0, 1]));
const FILTERED: Dvm = Dvm { filters: Some(&[SOME]), ..Dvm::KEEP };

#[test]
fn after_reset_every_requester_is_reached() {
    for revision in [R0, R1, R2, R3] {
        let mut cmn = tuned(revision, Dvm::KEEP);
        assert_eq!(missed_on(&mut cmn, &TLBI), []);
        // Five RN-Fs, two RN-Ds and three other DNs. No gateway has a link.
        assert_eq!(send(&mut cmn, &TLBI).snoops, 10);
        assert_clean(cmn.model());
    }
}

#[test]
fn an_operation_takes_out_only_what_it_names() {
    let range = |first, last| Operation { pages: Pages::Range { first, last }, ..TLBI };
    for (operation, gone) in [
        (Operation::tlbi(6), false),
        (Operation { owner: Owner::EveryVm, ..TLBI }, true),
        (Operation { owner: Owner::Host, ..TLBI }, false),
        (Operation { asid: Some(1), ..TLBI }, true),
        (Operation { asid: Some(2), ..TLBI }, false),
        (Operation { pages: Pages::One(0x1234), ..TLBI }, true),
        (Operation { pages: Pages::One(0x1235), ..TLBI }, false),
        (range(0x1200, 0x1234), true),
        (range(0x1234, 0x1300), true),
        (range(0x1200, 0x1233), false),
        (Operation { kind: Kind::Vici, ..TLBI }, false),
    ] {
        let (mut model, holder) = (model(R3), Requester::rnd(1));
        model.dvm().fill(holder, ENTRY).unwrap();
        model.dvm().send(SENDER, &operation, 0).unwrap();
        assert_eq!(model.dvm().holds(holder, ENTRY, 1000), Ok(!gone), "{operation:?}");
        assert_clean(&model);
    }
}

#[test]
fn a_full_tlb_evicts_its_oldest_entry() {
    let mut model = model(R3);
    let (mut network, entry) = (model.dvm(), |page| Translation { page, ..ENTRY });
    (0..=TLB_ENTRIES as u64).for_each(|page| network.fill(SENDER, entry(page)).unwrap());
    assert_eq!([0, 1].map(|page| network.holds(SENDER, entry(page), 0).unwrap()), [false, true]);
}

#[test]
fn a_requester_that_the_mesh_lacks_is_refused() {
    let gateway = Requester { kind: NodeKind::CcgRa, ..SENDER };
    for absent in [Requester::rnf(6), Requester::rnd(500), SENDER.on_chip(1), gateway] {
        assert!(model(R3).dvm().send(absent, &TLBI, 0).is_err(), "{absent}");
    }
}

#[test]
fn a_filter_that_leaves_a_holder_out_is_reported() {
    for revision in [R1, R3] {
        let mut cmn = tuned(revision, FILTERED);
        assert_eq!(missed_on(&mut cmn, &Operation::tlbi(4)), []);
        assert_clean(cmn.model());
        assert_eq!(missed_on(&mut cmn, &TLBI), [Requester::rnf(4)]);
        assert_eq!(
            findings(cmn.model()),
            ["violation: DN 0x0 por_dn_vmf0_ctrl: RN-F 4 of chip 0 keeps a stale translation of \
              VMID 5: the VMID filter leaves it out"]
        );
    }
}

#[test]
fn only_a_virtual_machines_tlbi_and_vici_are_filtered() {
    let mut cmn = tuned(R3, Dvm { rnd_icache_filter: Some(false), ..FILTERED });
    let kinds = [Kind::Tlbi, Kind::Bpi, Kind::Pici, Kind::Vici];
    assert_eq!(
        kinds.map(|kind| send(&mut cmn, &Operation { kind, ..TLBI }).snoops),
        [9, 10, 10, 9]
    );
    assert_eq!(send(&mut cmn, &Operation { owner: Owner::EveryVm, ..TLBI }).snoops, 10);
    assert_eq!(cmn.model().dvm().sync(SENDER, 0).unwrap().snoops, 10);
}

#[test]
fn masks_choose_the_bits_compared_and_matches_add_up() {
    let group = Filter { vmid: 0x8100, mask: 0xff00, targets: Targets::NONE.rnf(&[1]) };
    let one = Filter::new(0x8105, Targets::NONE.rnf(&[2, 3]));
    let mut cmn = tuned(R3, Dvm { filters: Some(&[group, one]), ..Dvm::KEEP });
    let snoops = [0x81ff, 0x8105, 0x0105].map(|vmid| send(&mut cmn, &Operation::tlbi(vmid)).snoops);
    assert_eq!(snoops, [3 + 1, 3 + 3, 3 + 7]);
}

#[test]
fn filters_that_are_turned_off_or_empty_broadcast() {
    let mut cmn = tuned(R3, FILTERED);
    change(cmn.model(), NodeKind::Dn, 0, 0xa08, |aux| aux | 1);
    assert_eq!(missed_on(&mut cmn, &TLBI), []);

    let mut cmn = tuned(R3, Dvm::KEEP);
    change(cmn.model(), NodeKind::Dn, 0, 0xc00, |control| control | 5 << 1 | 1);
    assert_eq!(missed_on(&mut cmn, &TLBI), []);
}

#[test]
fn rnds_can_be_spared_all_but_tlb_operations() {
    for revision in [R1, R3] {
        for (spared, expected) in [(true, [10, 8, 8, 8]), (false, [10; 4])] {
            let mut cmn = tuned(revision, Dvm { rnd_icache_filter: Some(spared), ..Dvm::KEEP });
            let kinds = [Kind::Tlbi, Kind::Bpi, Kind::Pici, Kind::Vici];
            assert_eq!(
                kinds.map(|kind| send(&mut cmn, &Operation { kind, ..TLBI }).snoops),
                expected
            );
        }
    }
}

#[test]
fn a_hypervisor_steers_traffic_only_once_the_filters_are_open() {
    for (open, snoops) in [(false, 10), (true, 9)] {
        let mut cmn = tuned(R3, Dvm { open_filters: Some(open), ..Dvm::KEEP });
        cmn.model().set_view(View::NonSecure);
        assert_eq!(cmn.add_filter(&SOME).is_ok(), open);
        assert_eq!(send(&mut cmn, &TLBI).snoops, snoops);
    }
}

#[test]
fn a_dn_that_ends_range_operations_leaves_their_entries() {
    let mut cmn = tuned(R3, Dvm::KEEP);
    change(cmn.model(), NodeKind::Dn, 0, 0xa00, |cfg| cfg | 1);
    assert_eq!(missed_on(&mut cmn, &TLBI), []);
    let range = Operation { pages: Pages::Range { first: 0x1234, last: 0x1235 }, ..TLBI };
    assert_eq!(missed_on(&mut cmn, &range).len(), 7);
    assert_eq!(
        findings(cmn.model()),
        everyone_stale("DN 0x0 por_dn_cfg_ctl", "the DN ends Armv8.4 operations")
    );
}

#[test]
fn a_requester_out_of_coherency_or_without_power_is_neither_snooped_nor_missed() {
    let mut cmn = tuned(R3, Dvm::KEEP);
    let (holder, mut snoops) = (Requester::rnf(1), Vec::new());
    for request in [1, 0, 1] {
        cmn.model().dvm().fill(holder, ENTRY).unwrap();
        // Port 1 of crosspoint (1, 0).
        change(cmn.model(), NodeKind::Xp, 0x20, 0x1c10, |_| request);
        cmn.model().settle();
        let sent = send(&mut cmn, &TLBI);
        snoops.push((sent.snoops, sent.stale));
    }
    assert_eq!(snoops, [(10, 0), (9, 0), (10, 0)]);
    cmn.model().set_power(cmn700::NodeId(0x44), false);
    assert_eq!(send(&mut cmn, &TLBI).snoops, 9);
}
