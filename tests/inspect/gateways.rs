//! Faults in the links and the ID tables.

use crate::fixture::*;
use crate::support::{discover, model_in};
use cmn700::Revision::{R1, R3};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa, Dn, HnF, RnSam};
use cmn700::{NodeId, Timeout};

const RA: (NodeKind, u16) = (CcgRa, 0x10);
const LA: (NodeKind, u16) = (CcgLa, 0x10);
const HA: (NodeKind, u16) = (CcgHa, 0x10);

#[test]
fn a_link_in_use_that_lacks_any_request_is_an_error() {
    let good = three_chips(R1);
    let cases = [
        ([RA, HA], 0, "link_en is clear in one agent or both"),
        ([RA, HA], 1, "link_req is clear in one agent or both"),
        ([RA, HA], 2, "link_up is clear in one agent or both"),
        ([HA, HA], 3, "its home agent is outside the snoop domain"),
        ([RA, RA], 3, "its request agent is outside the DVM domain"),
        ([RA, HA], 16, "only one of the two agents is in SMP mode"),
    ];
    for (agents, bit, cause) in cases {
        let down =
            format!("error: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_ctl: link 0 is down: {cause}");
        for agent in agents {
            spoil(&good).bits(agent, 0x1c00, 1 << bit, 0).finds(&[&down]);
        }
    }
    // Outside SMP mode there is no DVM domain to be in.
    spoil(&good)
        .bits(RA, 0x1c00, 0x1_0008, 0)
        .set(RA, 0x1c08, 1)
        .bits(HA, 0x1c00, 1 << 16, 0)
        .finds(&[]);
}

#[test]
fn a_link_whose_status_lacks_an_answer_is_a_warning() {
    let good = three_chips(R1);
    let silent = "warning: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_status: link 0 is down: its status does not acknowledge every request";
    for agent in [RA, HA] {
        for status in [0b100, 0b001, 0b111] {
            spoil(&good).set(agent, 0x1c08, status).finds(&[silent]);
        }
    }
    let direct = |control, status| spoil(&good).set(LA, 0xe20, control).set(LA, 0xe28, status);
    direct(3, 3).finds(&[]);
    direct(3, 1).finds(&[silent]);
    direct(2, 3).finds(&[
        "error: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_ctl: link 0 is down: its direct link is not both enabled and started",
    ]);
}

#[test]
fn a_coherent_gateway_that_acts_as_memory() {
    spoil(&three_chips(R3)).bits(RA, 0xa00, 0, 1 << 9).finds(&[
        "warning: CCG-RA 0x10 por_ccg_ra_cfg_ctl: link 0 is in SMP mode, but its request agent acts as a memory node",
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
            "warning: CCG-RA 0x8 por_ccg_ra_ccprtcl_link0_ctl: link 0, which no requester uses yet, is down: link_en is clear in one agent or both"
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
    spoil(&good).set(RA, 0xc08, 0x80c0_8000_0000_0000).finds(&[
        "error: CCG-RA 0x10 por_ccg_ra_sam_addr_region_reg1: 0x800000000000..0x800000010000 overlaps 0x800000000000..0xc00000000000, of the same priority",
    ]);
    spoil(&good).bits(RA, 0xd00, 1 << 12, 0).bits(HA, 0x1ff8, 1 << 12, 0).finds(&[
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
    spoil(&good).bits(RA, 0xf00, 1 << 15, 0).finds(&[
        "error: CCG-RA 0x10 por_ccg_ra_rnd_ldid_to_exp_raid_reg0: RN-D 0x4 has no agent ID",
    ]);
    spoil(&good).bits(RA, 0xe00, 1 << 15, 0).finds(&[
        "error: CCG-RA 0x10 por_ccg_ra_rni_ldid_to_exp_raid_reg0: RN-I 0xc0 has no agent ID",
    ]);
    let repeated = 0x8003_8002_8000_8000;
    spoil(&good).set((CcgRa, 0x8), 0x1000, repeated).set(RA, 0x1000, repeated).finds_in(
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
        .set(HA, 0xc00, 0xc004 << 32)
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
    // In a home that clusters its RN-Fs unlike the others, the entry could be anywhere.
    spoil(&good).set((HnF, 0x49), 0x3d20, 0).bits((HnF, 0x49), 0x908, 0xf, 2).finds(&[
        "warning: HN-F 0x49 por_hnf_cfg_ctl: its RN-F table has no known layout, because clustering is off or the cluster size is unusual",
    ]);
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

#[test]
fn the_two_agents_links() {
    let good = three_chips(R1);
    spoil(&good).bits(HA, 0x1f18, 0, 1 << 40).finds(&[
        "warning: CCG-HA 0x10 por_ccg_ha_agentid_to_linkid_val: the gateway's two agents disagree on which link agent 29 is behind",
    ]);
    spoil(&good).bits(RA, 0xd00, 1 << 29, 0).bits(HA, 0x1ff8, 1 << 29, 0).finds(&[
        "warning: CCG-HA 0x10 por_ccg_ha_agentid_to_linkid_val: agent 29 is snooped through this gateway, but is behind no link",
    ]);
}

#[test]
fn a_home_agent_id_that_another_gateway_has() {
    // The two gateways are 1 and 2, and their far ends 11 and 12.
    let good = three_chips(R1);
    spoil(&good).set(HA, 0x8, 3).finds(&[]);
    spoil(&good).set(HA, 0x8, 11).finds(&[
        "warning: CCG-HA 0x10 por_ccg_ha_id: home agent ID 11 is also that of another gateway, here or at a far end",
    ]);
    spoil(&good).set(HA, 0x8, 1).finds_in(2, "warning: CCG-HA 0x8 por_ccg_ha_id: home agent ID 1 is also that of another gateway, here or at a far end");
}

#[test]
fn agent_ids_of_two_chips_that_share_their_low_six_bits() {
    let good = three_chips(R1);
    // Agent 28, the third chip's first RN-F, gets another ID in both gateways.
    let renumbered = |agent: u32| {
        let spoilt = spoil(&good).bits(RA, 0xd00, 0, 1 << (agent % 64)).bits(
            HA,
            0x1ff8,
            0,
            1 << (agent % 64),
        );
        [(CcgHa, 0x8), HA].into_iter().fold(spoilt, |it, gateway| {
            it.bits(gateway, 0xc38, 0xffff, 0).set(
                gateway,
                0xc00 + agent / 4 * 8,
                0xc008 << (agent % 4 * 16),
            )
        })
    };
    renumbered(64 + 28).finds(&[]);
    // This chip has agents 0 to 13, and the second chip's RN-Fs are 14 to 17.
    renumbered(64 + 2).finds_in(
        2,
        "warning: CCG-HA 0x8 por_ccg_ha_rnf_exp_raid_to_ldid_reg_16: agents 66 and 2 are on different chips, but their IDs share their low six bits",
    );
    renumbered(64 + 15).finds(&["warning: CCG-HA 0x8 por_ccg_ha_rnf_exp_raid_to_ldid_reg_3: agents 15 and 79 are on different chips, but their IDs share their low six bits", "warning: CCG-HA 0x10 por_ccg_ha_rnf_exp_raid_to_ldid_reg_19: agents 79 and 15 are on different chips, but their IDs share their low six bits",]);
}

#[test]
fn one_wrong_agent_id_in_every_gateway() {
    let (good, ids) = (three_chips(R1), 0x8023_8002_8001_8000);
    spoil(&good).set((CcgRa, 0x8), 0x1000, ids).set(RA, 0x1000, ids).finds_in(
        2,
        "warning: CCG-RA 0x8 por_ccg_ra_rnf_ldid_to_exp_raid_reg0: the agent IDs do not rise evenly with the requesters' logical IDs",
    );
}

#[test]
fn snoops_that_go_elsewhere() {
    let (good, home) = (three_chips(R1), (HnF, 0x49));
    spoil(&good).bits(home, 0x3d20, 0x7ff, 0x8).finds(&[
        "warning: HN-F 0x49 por_hnf_rn_cluster9_physid_reg0: snoops for logical ID 9 do not go the same way as from home 0x48",
    ]);
    // The local RN-F with logical ID 1 is 0x8c.
    spoil(&good).in_all(HnF, 0x3c20, 0x8000_008c).finds(&[]);
    spoil(&good).set(home, 0x3c20, 0x8000_004c).finds(&[
        "warning: HN-F 0x49 por_hnf_rn_cluster1_physid_reg0: snoops for the local RN-F 0x8c go to another node",
    ]);
    spoil(&good).set(home, 0x3d80, 0x8001_0010).finds(&[
        "warning: HN-F 0x49 por_hnf_rn_cluster12_physid_reg0: the remote RN-F with logical ID 12 is in no coherent gateway's table",
    ]);
    spoil(&aggregated(R1)).set(home, 0xfb0, 0x4c_008).finds(&[
        "error: HN-F 0x49 por_hnf_rn_cluster4_physid_reg0: the remote RN-F with logical ID 4 has no entry that leads to a gateway",
    ]);
}

#[test]
fn a_requester_may_have_gateways_of_its_own() {
    let (good, sam) = (aggregated(R1), (RnSam, 0x8));
    let only = |gateway: u64| {
        spoil(&good).set(sam, 0x11a0, 0).bits(sam, 0xd80, 0xfff << 12, gateway << 12).findings()
    };
    assert_eq!(
        only(0x10),
        [
            "warning: RN-SAM 0x8 non_hash_mem_region_reg1: 0x400000000000..0x800000000000 does not leave by the same gateways as in node 0x4",
        ]
    );
    // This one forwards nothing.
    assert_eq!(
        only(0x18),
        [
            "error: RN-SAM 0x8 non_hash_mem_region_reg1: 0x400000000000..0x800000000000 is not mapped as in node 0x4",
        ]
    );
}

#[test]
fn a_link_that_only_one_requester_uses_must_be_up() {
    // Gateway 0x10 forwards the second chip's range too, but only RN-SAM 0x8 sends that there.
    let good = aggregated(R1);
    let sams = good.mesh().all(RnSam).map(|sam| sam.id().0);
    let apart = sams.fold(spoil(&good), |it, id| {
        let gateway = if id == 0x8 { 0x10 } else { 0x8 };
        it.set((RnSam, id), 0x11a0, 0).bits((RnSam, id), 0xd80, 0xfff << 12, gateway << 12)
    });
    apart.bits(RA, 0x1c00, 1 << 2, 0).finds(&[
        "warning: RN-SAM 0x8 non_hash_mem_region_reg1: 0x400000000000..0x800000000000 does not leave by the same gateways as in node 0x4",
        "error: CCG-RA 0x10 por_ccg_ra_ccprtcl_link0_ctl: link 0 is down: link_up is clear in one agent or both",
    ]);
}

#[test]
fn a_far_home_agent_id_that_is_a_far_requesters_leaves_its_link_entry_behind() {
    // Chip 1 has the agent IDs 14 to 27, and its home agent is 11.
    let (good, gateway) = (three_chips(R1), (CcgRa, 0x8));
    spoil(&good).bits(gateway, 0xc00, 0x3ff << 52, 27 << 52).finds(&[
        "warning: CCG-RA 0x8 por_ccg_ra_agentid_to_linkid_val: ID 11 is in the agent-to-link table, but is neither a far requester nor a home agent that the gateway's map names",
    ]);
    // Some firmware enters every ID.
    spoil(&good).set(gateway, 0xd00, u64::MAX).set((CcgHa, 0x8), 0x1ff8, u64::MAX).finds(&[]);
}
