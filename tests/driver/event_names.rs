//! The events' names and numbers, and the revisions that have them.

use crate::support::*;
use cmn700::mesh::NodeKind;
use cmn700::pmu::{Channel, Event, Exit, Pmu, Unit, event};
use cmn700::{NodeId, Revision};

#[test]
fn events_have_perfs_names() {
    let known = [
        ("dn_dvmop_tlbi", Unit::Dn, 0x01),
        ("hnf_pocq_reqs_recvd", Unit::Home, 0x05),
        ("rnid_atomic_occ_ovfl", Unit::RnI, 0x23),
        ("ccra_rht_alloc", Unit::CcgRa, 0x56),
        ("mxp_p1_dat_txflit_stall", Unit::Xp, 0x76),
        ("mxp_w_rsp_txflit_valid", Unit::Xp, 0x25),
        ("mxp_e_req2_txflit_valid", Unit::Xp, 0x101),
        ("mxp_p0_dat2_partial_dat_flit", Unit::Xp, 0xd3),
        ("hnp_rdt_rd_alloc", Unit::HnP, 0x14),
        ("mtsx_tc_miss", Unit::Mtsx, 0x03),
        ("cxha_snptrk_occ", Unit::CxHa, 0x2b),
    ];
    for (name, unit, number) in known {
        let event = Event::from_name(name).unwrap();
        assert_eq!((event.unit(), event.number(), event.to_string()), (unit, number, name.into()));
    }
    assert!(Event::named().any(|it| it == event::hnf_pocq_reqs_recvd));
    assert!(Event::named().all(|event| Event::from_name(&event.to_string()) == Some(event)));
    assert_eq!(Event::from_name("hns_pocq_reqs_recvd_all"), Some(event::hnf_pocq_reqs_recvd));
    assert_eq!(Event::flit_stalls(Exit::Port1, Channel::Dat).number(), 0x76);
    for name in ["", "mxp_e_req", "ATOMIC_RDB_FULL", "hns_snp_sent_all", "mxp_e_req3_txflit_valid"]
    {
        assert_eq!(Event::from_name(name), None);
    }
}

#[test]
fn each_revisions_events_end_where_arms_do() {
    use Revision::*;
    for (unit, last) in [
        (Unit::Dn, [0x13, 0x13, 0x13, 0x14]),
        (Unit::Home, [0x29, 0x2c, 0x2c, 0x3c]),
        (Unit::CcgRa, [0x7f, 0x7f, 0x7f, 0xff]),
        (Unit::Xp, [0x1ff; 4]),
        (Unit::RnI, [0x3f; 4]),
    ] {
        for (revision, last) in [R0, R1, R2, R3].into_iter().zip(last) {
            let exists =
                [0, 1, last, last + 1].map(|n| Event::numbered(unit, n).exists_in(revision));
            assert_eq!(exists, [false, true, true, false], "{unit:?} in {revision}");
        }
    }
}

#[test]
fn a_home_event_that_is_narrowed_by_owner_needs_r3() {
    for (name, selector) in [
        ("hns_mc_reqs_local_sn", 0x80_0000_000d),
        ("hns_cache_miss_lbt", 0x40_0000_0001),
        ("hns_qos_pocq_occupancy_rxsnp", 0x5_0000_000f),
        ("hns_class_mc_reqs_remote_class1", 0x8_0000_003c),
    ] {
        let event = Event::from_name(name).unwrap();
        let cmn = &mut driver(small_model(Revision::R3));
        _ = Pmu::claim(cmn).unwrap().add_at(cmn, event, &[NodeId(0x20)]).unwrap();
        assert_eq!(cmn.raw(NodeKind::HnF, 0x2000), [selector, 0], "{name}");
        assert_clean(cmn.model());
        assert!(!event.exists_in(Revision::R1), "{name}");
    }
}
