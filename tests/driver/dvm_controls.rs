//! The DVM switches, in each revision.

use crate::cbusy::without_bridges;
use crate::support::*;
use cmn700::dvm::{Dvm, Scope};
use cmn700::mesh::NodeKind::{CcgRa, Dn};
use cmn700::model::Model;
use cmn700::{Bus, Error, NodeId, Revision::*, Setting};

const CFG: u32 = 0xa00;
const AUX: u32 = 0xa08;

const fn early(on: bool) -> Dvm<'static> {
    Dvm { early_completion: Some(on), ..Dvm::KEEP }
}

const LOCAL: [(Dvm, Setting, u64); 3] = [
    (Dvm { broadcast_inner: Some(false), ..Dvm::KEEP }, Setting::BroadcastInner, 0x810),
    (Dvm { broadcast_outer: Some(false), ..Dvm::KEEP }, Setting::BroadcastOuter, 0x410),
    (Dvm { local_on_filter_miss: Some(true), ..Dvm::KEEP }, Setting::LocalOnFilterMiss, 0x1c10),
];

#[test]
fn early_completion_finds_its_bit() {
    for (revision, on, cfg, aux, gateway) in [
        (R0, true, 0x10, 0x0, 0x3ce_3846),
        (R0, false, 0x10, 0x8, 0x3ce_2846),
        (R1, true, 0x10, 0x0, 0x3ce_3846),
        (R1, false, 0x10, 0x8, 0x3ce_2846),
        (R3, true, 0xc10, 0x0, 0x1_43cc_3846),
        (R3, false, 0xc50, 0x0, 0x1_43cc_2846),
    ] {
        each_split(&small_model(revision), |cmn| {
            cmn.apply(&early(!on)).unwrap();
            assert!(matches!(cmn.verify(&early(on)), Err(Error::Mismatch { .. })));
            apply_checked(cmn, &early(on));
            let found = (cmn.uniform(Dn, CFG), cmn.uniform(Dn, AUX), cmn.uniform(CcgRa, AUX));
            assert_eq!(found, (cfg, aux, gateway), "{revision} {on}");
            assert_eq!(cmn.dvm().unwrap().early_completion, Some(on));
        });
    }
}

#[test]
fn gateways_can_differ_even_on_r2() {
    let late = Dvm { gateway_early_completion: Some(false), ..Dvm::KEEP };
    each_split(&small_model(R2), |cmn| {
        apply_checked(cmn, &late);
        assert_eq!(cmn.uniform(CcgRa, AUX) & 1 << 12, 0);
        let read = cmn.dvm().unwrap();
        assert_eq!((read.early_completion, read.gateway_early_completion), (None, Some(false)));
    });
}

#[test]
fn broadcast_controls_are_r3s_alone() {
    for (config, setting, cfg) in LOCAL {
        each_split(&small_model(R3), |cmn| {
            apply_checked(cmn, &config);
            assert_eq!((cmn.uniform(Dn, CFG), cmn.uniform(Dn, AUX)), (cfg, 0));
            let read = cmn.dvm().unwrap();
            let found = [read.broadcast_inner, read.broadcast_outer, read.local_on_filter_miss];
            assert_eq!(found, [10, 11, 12].map(|bit| Some(cfg >> bit & 1 != 0)));
        });
        for revision in [R0, R1, R2] {
            let error = refusal(&small_model(revision), &config);
            assert_eq!(error, Error::Unsupported { setting, revision });
        }
    }
}

#[test]
fn a_bit_that_is_not_established_is_never_written() {
    let icache = Dvm { rnd_icache_filter: Some(true), ..Dvm::KEEP };
    for (revision, config, setting) in
        [(R2, early(true), Setting::EarlyCompletion), (R0, icache, Setting::RndIcacheFilter)]
    {
        assert_eq!(
            refusal(&small_model(revision), &config),
            Error::Unsupported { setting, revision }
        );
    }
}

#[test]
fn the_icache_filter_is_bit_2_under_either_name() {
    for (revision, aux) in [(R1, 0xc), (R2, 0x4), (R3, 0x4)] {
        each_split(&small_model(revision), |cmn| {
            apply_checked(cmn, &Dvm { rnd_icache_filter: Some(true), ..Dvm::KEEP });
            assert_eq!(cmn.uniform(Dn, AUX), aux);
            assert_eq!(cmn.dvm().unwrap().rnd_icache_filter, Some(true));
        });
    }
}

#[test]
fn a_coherent_link_guards_the_broadcast_until_the_scope_is_declared() {
    let mut image = small(R3).image().unwrap();
    // The gateway's link 0: enabled, in SMP mode.
    image.set(0x17f_1c00, 0x1_0001);
    let linked = Model::new(&image).unwrap();
    for (config, setting, cfg) in LOCAL {
        assert_eq!(refusal(&linked, &config), Error::WouldLoseCoherency { setting });
        // Nor does it slip through by being named twice.
        assert_eq!(refusal(&linked, &[config; 2]), Error::WouldLoseCoherency { setting });
        let mut cmn = driver(linked.clone());
        cmn.apply(&Dvm { scope: Some(Scope::Chip), ..config }).unwrap();
        assert_eq!(cmn.uniform(Dn, CFG), cfg);
        let back = Dvm { scope: Some(Scope::System), ..Dvm::KEEP };
        assert_eq!(cmn.apply(&back), Err(Error::WouldLoseCoherency { setting }));
    }
}

#[test]
fn nodes_that_disagree_are_named() {
    let mut cmn = driver(small_model(R1));
    let second = node(cmn.model(), Dn, 0xc);
    cmn.model().write64(at(second, AUX), 0);
    let (first, other) = (NodeId(0), NodeId(0xc));
    assert_eq!(cmn.dvm(), Err(Error::NodesDisagree { setting: Setting::Dvm, first, other }));
}

#[test]
fn only_the_gateways_own_switch_needs_a_gateway() {
    let model = without_bridges(R3);
    each_split(&model, |cmn| apply_checked(cmn, &early(false)));
    let error = refusal(&model, &Dvm { gateway_early_completion: Some(true), ..early(false) });
    assert_eq!(error, Error::NoNodeFor { setting: Setting::GatewayEarlyCompletion, kind: CcgRa });
}

#[test]
fn the_scope_and_the_open_filters_read_back() {
    let mut cmn = driver(small_model(R1));
    for (scope, open) in [(Scope::Chip, true), (Scope::System, false)] {
        cmn.apply(&Dvm { scope: Some(scope), open_filters: Some(open), ..Dvm::KEEP }).unwrap();
        let read = cmn.dvm().unwrap();
        assert_eq!((read.scope, read.open_filters), (Some(scope), Some(open)));
    }
}
