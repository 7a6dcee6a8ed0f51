//! Faults in the links and the ID tables.

use crate::fixture::*;
use crate::support::{discover, model_in};
use cmn700::Revision::{R1, R3};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{self, CcgHa, CcgRa, Dn, HnF};
use cmn700::{NodeId, Timeout};

const RA: (NodeKind, u16) = (CcgRa, 0x10);
const HA: (NodeKind, u16) = (CcgHa, 0x10);

#[test]
fn links() {
    let good = three_chips(R1);
    let down = "warning: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_status: link 0 is set up, but does not report itself up";
    spoil(&good).set(RA, 0x1c08, 2).finds(&[down]);
    spoil(&good).set(HA, 0x1c08, 2).finds(&[down]);
    spoil(&good).set(RA, 0x1c00, 0).set(HA, 0x1c00, 0).finds(&[down]);
    spoil(&good).bits(HA, 0x1c00, 1 << 16, 0).finds(&[
        "error: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_ctl: link 0 is in SMP mode in only one of the gateway's two agents",
    ]);
}

#[test]
fn a_link_that_never_came_up_though_nothing_is_sent_to_it() {
    let mut model = model_in("rdn2-cfg2", R1);
    model.cut_link(NodeId(0x8));
    let mut cmn = discover(model);
    cmn.set_timeout(Timeout::polls(3));
    let gateways = &[Gateway { direct_link: true, ..gateway(0, 1) }];
    assert!(cmn.apply(&(MAP, Links { chips: 2, gateways, ..Links::NONE })).is_err());
    assert_eq!(
        headlines(&findings(cmn.into_bus())),
        [
            "warning: CCG-RA 0x8 por_ccg_ra_ccprtcl_link0_status: link 0 is set up, but does not report itself up"
        ]
    );
}

#[test]
fn links_that_downgrade_exclusives() {
    let good = three_chips(R1);
    for bit in [1 << 9, 1 << 10, 1 << 11] {
        spoil(&good).bits(RA, 0x1c00, 0, bit).finds(&[
            "error: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_ctl: SMP link 0 downgrades exclusives or overrides their response",
        ]);
    }
    spoil(&good).bits(RA, 0x1c00, 1 << 16, 1 << 9).bits(HA, 0x1c00, 1 << 16, 0).finds(&[
        "warning: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_ctl: link 0 downgrades exclusives or overrides their response",
    ]);
}

#[test]
fn a_gateways_own_map() {
    let good = three_chips(R1);
    spoil(&good).bits(RA, 0xc00, 0x3f, 29).finds(&[
        "error: CCG-RA 0x10 por_ccg_ra_sam_addr_region_reg0: requesters send 0x800000000000..0xc00000000000 here, but the gateway's own map does not cover it",
    ]);
    spoil(&good).bits(RA, 0xd00, 1 << 12, 0).finds(&[
        "warning: CCG-RA 0x10 por_ccg_ra_agentid_to_linkid_val: the remote home agent 12 is behind no link",
    ]);
}

#[test]
fn agent_ids() {
    let good = three_chips(R1);
    let table = "error: CCG-RA 0x10 por_ccg_ra_rnf_ldid_to_exp_raid_reg0";
    spoil(&good)
        .bits(RA, 0x1000, 1 << 31, 0)
        .finds(&[&format!("{table}: RN-F 0x8c has no agent ID")]);
    spoil(&good)
        .bits(RA, 0x1000, 0x3ff << 16, 9 << 16)
        .finds(&[&format!("{table}: requester 0x8c has another agent ID in gateway 0x8")]);
    for (offset, class, kind) in [(0xf00, "rnd", "RN-D"), (0xe00, "rni", "RN-I")] {
        let found = spoil(&good).bits(RA, offset, 1 << 15, 0).findings();
        let start = format!("error: CCG-RA 0x10 por_ccg_ra_{class}_ldid_to_exp_raid_reg0: {kind} ");
        assert!(found.len() == 1 && found[0].starts_with(&start), "{found:#?}");
    }
    spoil(&good).in_all(CcgRa, 0x1000, 0x8003_8002_8000_8000).finds_in(
        2,
        "error: CCG-RA 0x8 por_ccg_ra_rnf_ldid_to_exp_raid_reg0: agent ID 0 stands for two RN-Fs",
    );
}

#[test]
fn logical_ids() {
    let good = three_chips(R1);
    let table = "error: CCG-HA 0x10 por_ccg_ha_rnf_exp_raid_to_ldid_reg";
    // Agent 28 is the third chip's first RN-F, with logical ID 8.
    spoil(&good)
        .set(HA, 0xc00, 0xc008 << 32)
        .finds(&[&format!("{table}_0: agent ID 2 stands for two RN-Fs")]);
    // An entry counts only if it is both valid and an RN-F's.
    for flag in [0x8000, 0x4000] {
        spoil(&good).set(HA, 0xc00, (flag | 8) << 32).finds(&[]);
    }
    spoil(&good)
        .bits(HA, 0xc38, 0x1ff, 3)
        .finds(&[&format!("{table}_7: logical ID 3 stands for two RN-Fs")]);
    spoil(&good)
        .bits(HA, 0xc38, 0x1ff_01ff, 0x8_0009)
        .finds(&[&format!("{table}_7: agent 28 has another logical ID in gateway 0x8")]);
}

#[test]
fn a_remote_rnf_that_a_home_cannot_snoop() {
    let good = three_chips(R1);
    let lost = "error: HN-F 0x49 por_hnf_rn_cluster9_physid_reg0: the remote RN-F with logical ID 9 has no entry that leads to a gateway";
    for (mask, value) in [(1 << 31, 0), (1 << 16, 0), (0x7ff, 0x4c)] {
        spoil(&good).bits((HnF, 0x49), 0x3d20, mask, value).finds(&[lost]);
    }
    // In clusters of two, the entry could be anywhere.
    spoil(&good).set((HnF, 0x49), 0x3d20, 0).bits((HnF, 0x49), 0x908, 0xf, 2).finds(&[]);
}

#[test]
fn invalidations_that_stay_on_a_linked_chip() {
    spoil(&three_chips(R3)).bits((Dn, 0x100), 0xa00, 1 << 10, 0).finds(&[
        "warning: DN 0x100 por_dn_cfg_ctl: dvm.broadcast_inner keeps invalidations on this chip, which has a coherent link",
    ]);
    spoil(&one_chip(R3)).bits((Dn, 0x44), 0xa00, 1 << 10, 0).finds(&[]);
}

#[test]
fn remote_requesters_need_monitors_too() {
    // The chip has 20 requesters of its own.
    let good = three_chips(R1);
    let monitors = |count: u64| spoil(&good).bits((HnF, 0x48), 0x908, 0xfff << 48, count << 48);
    monitors(28).finds(&[]);
    // A dump that was made by hand may not say.
    monitors(0).finds(&[]);
    monitors(27).finds(&[
        "warning: HN-F 0x48 por_hnf_unit_info_1: 28 requesters share 27 exclusive monitors",
    ]);
}
