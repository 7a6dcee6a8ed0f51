//! Faults in CBusy and MPAM, and logged errors.

use crate::fixture::*;
use crate::support::*;
use cmn700::Revision::{R1, R3};
use cmn700::mesh::NodeKind::{self, CcgRa, Dn, HnF, HnI, MpamNonSecure, Root, Sbsx, Xp};
use cmn700::mpam::{Partition, Space};

const HOME: (NodeKind, u16) = (HnF, 0x29);

#[test]
fn cbusy_limits() {
    let good = one_chip(R1);
    let register = "error: HN-F 0x29 por_hnf_cbusy_limit_ctl";
    spoil(&good).set(HOME, 0xa18, 0x20_2020).finds(&[]);
    spoil(&good).set(HOME, 0xa18, 0x18_0810).finds(&[&format!(
        "{register}: the CBusy limits [16, 8, 24] fall from one level to the next"
    )]);
    spoil(&good)
        .set(HOME, 0xa18, 0x21_1008)
        .finds(&[&format!("{register}: the CBusy limit 33 is above the queue's depth of 32")]);
    spoil(&good).set((Sbsx, 0x42), 0xa18, 0x01_0203).finds(&[
        "error: SBSX 0x42 por_sbsx_cbusy_limit_ctl: the CBusy limits [3, 2, 1] fall from one level to the next",
    ]);
    spoil(&model("rdn2-cfg2")).bits((CcgRa, 0x8), 0x900, 0x1ff << 18, 16 << 18).finds(&[
        "error: CCG-RA 0x8 por_ccg_ra_cbusy_limit_ctl: the CBusy limit 24 is above the queue's depth of 16",
    ]);
}

#[test]
fn write_and_throttle_limits_matter_only_in_use() {
    let good = one_chip(R3);
    let unused = || {
        spoil(&good).set(HOME, 0x1000, 0x40_1008).bits(HOME, 0xa18, 0, 1 << 48).bits(
            HOME,
            0x1008,
            0xff << 51,
            31 << 51 | 1 << 7,
        )
    };
    unused().finds(&[]);
    unused().bits(HOME, 0xa00, 0, 1 << 16).finds(&[
        "error: HN-F 0x29 cmn_hns_cbusy_write_limit_ctl: the CBusy limit 64 is above the queue's depth of 32",
        "error: HN-F 0x29 cmn_hns_cbusy_resp_ctl: the throttle limits [31, 16, 8] must fall, be at least 1, and stay 2 or more below the depth of 32",
    ]);
}

#[test]
fn a_throttle_step_that_the_revision_lacks() {
    let with_step =
        |model, step: u64| spoil(model).set(HOME, 0x1008, step << 16).bits(HOME, 0xa00, 0, 1 << 16);
    let (r1, r3) = (one_chip(R1), one_chip(R3));
    with_step(&r3, 1).finds(&[]);
    with_step(&r1, 1).finds(&[
        "error: HN-F 0x29 por_hnf_cbusy_resp_ctl: the throttle step 1 is not one that this revision has",
    ]);
}

#[test]
fn mpam_limits_that_are_not_obeyed() {
    let mut cmn = discover(one_chip(R1));
    cmn.set_partition(&Partition { portions: Some(0x7fff), ..Partition::new(3) }).unwrap();
    cmn.set_partition(&Partition {
        space: Space::Secure,
        max_percent: Some(99),
        ..Partition::new(15)
    })
    .unwrap();
    cmn.set_partition(&Partition {
        portions: Some(0xffff),
        max_percent: Some(100),
        ..Partition::new(1)
    })
    .unwrap();
    let model = cmn.into_bus();
    let with_enables = |enables: u64| spoil(&model).in_all(HnF, 0xa00, enables << 17);
    with_enables(0b11).finds(&[]);
    with_enables(0b10).finds_in(8, "warning: HN-F 0x28 por_hnf_cfg_ctl: PARTID 3 has cache portions, but the home does not enforce portions");
    with_enables(0b01).finds_in(8, "warning: HN-F 0x28 por_hnf_cfg_ctl: PARTID 15 has a capacity limit, but the home does not enforce capacity limits");
}

#[test]
fn a_limit_is_judged_by_the_home_of_its_page() {
    spoil(&one_chip(R1)).set((MpamNonSecure, 0x49), 0x2000, 0xff).finds(&[
        "warning: HN-F 0x49 por_hnf_cfg_ctl: PARTID 0 has cache portions, but the home does not enforce portions",
    ]);
}

#[test]
fn a_partition_with_no_portion() {
    let good = one_chip(R1);
    spoil(&good).in_all(HnF, 0xa00, 0b11 << 17).set((MpamNonSecure, 0x49), 0x2000, 0).finds(&[
        "error: MPAM_NS 0x49 por_hnf_ns_mpamcfg_cpbm: PARTID 0 has no portion of the cache",
    ]);
}

#[test]
fn reserved_values() {
    let good = three_chips(R3);
    for (node, offset, shift, place) in [
        ((Root, 0x100), 0x980, 0, "CFG 0x100 por_cfgm_secure_access: configure_secure_access"),
        ((HnF, 0x49), 0x1018, 0, "HN-F 0x49 cmn_hns_lbt_cbusy_ctl: cbusy_lbt_mode_cnt"),
        ((Dn, 0x100), 0xa00, 8, "DN 0x100 por_dn_cfg_ctl: txsnp_pend_cnt"),
        ((CcgRa, 0x10), 0x1c20, 20, "CCG-RA 0x10 por_ccg_ra_ccprtcl_link2_ctl: cbusy_prop_ctl"),
    ] {
        let with = |value: u64| spoil(&good).bits(node, offset, 3 << shift, value << shift);
        with(2).finds(&[]);
        with(3).finds(&[&format!("error: {place} is 3, which is a reserved value")]);
    }
}

#[test]
fn logged_errors() {
    let good = one_chip(R1);
    let io = (HnI, 0x0);
    spoil(&good).set(io, 0x3110, 0xe400_0000).set(io, 0x3118, 0x900_0040).set(io, 0x3120, 0x2c3).finds(&[
        "error: HN-I 0x0 por_hni_errstatus_NS: it has logged an uncorrected error at 0x9000040 from 0x2c: an atomic reached an I/O home",
    ]);
    spoil(&good)
        .set((Xp, 0x8), 0x3010, 0x4080_0000)
        .finds(&["error: XP 0x8 por_mxp_errstatus: it has logged a deferred error"]);
    spoil(&good)
        .set(HOME, 0x3010, 0x4100_0000)
        .finds(&["warning: HN-F 0x29 por_hnf_errstatus: it has logged a corrected error"]);
    spoil(&good).set((MpamNonSecure, 0x29), 0x10f8, 0x200_0028).finds(&[
        "warning: MPAM_NS 0x29 por_hnf_ns_mpam_esr: it has logged that a request's PARTID was out of range: number 40",
    ]);
}

#[test]
fn controls_that_contradict_each_other() {
    let good = one_chip(R1);
    spoil(&good).bits(HOME, 0xa00, 1 << 8, 1 << 8).finds(&["error: HN-F 0x29 por_hnf_cfg_ctl: Non-cacheable writes complete at memory, but I/O requester 0x8 streams them"]);
    let io_home = good.mesh().all(HnI).next().unwrap().id().0;
    spoil(&good).set((HnI, io_home), 0xc08, 0xe000_0000_0030_0400).finds(&[]);
    spoil(&good).set((HnI, io_home), 0xc08, 0xe000_0000_0038_0400).finds(&[&format!(
        "warning: HN-I {io_home:#x} por_hni_sam_addrregion1_cfg: address region 1 does not start at a multiple of its size"
    )]);
}
