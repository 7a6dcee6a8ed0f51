//! Faults in the way from the homes to CXL memory.

use crate::fixture::*;
use cmn700::AddressRange;
use cmn700::Revision::R3;
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{self, CcgHa, CcgLa, CcgRa, HnF, RnSam};
use cmn700::model::Model;

const HOME: (NodeKind, u16) = (HnF, 0x48);
const RA: (NodeKind, u16) = (CcgRa, 0x18);
const RANGE: AddressRange = AddressRange::new(64 << 30, 8 << 30);

/// Gateway 0x18 leads to CXL memory, 0x8 leads to another chip, and 0x10 is idle.
fn expanded() -> Model {
    let ranges = &[CxlRange::new(RANGE.base, RANGE.size, &[2])];
    // The home agent of a gateway to CXL memory has ID 0 too.
    let gateways = &[Gateway { haid: 0, ..gateway(0, 1) }];
    let links = Links { chips: 2, gateways, ..Links::NONE };
    configured(built_for_cxl(R3), &(MAP, links, Cxl::new(ranges)))
}

#[test]
fn its_link_may_be_left_alone_or_brought_up_outside_the_domains() {
    let good = expanded();
    spoil(&good).finds(&[]);
    spoil(&good).bits(RA, 0x1c00, 0, 0b111).set(RA, 0xd00, 1).finds(&[]);
    spoil(&good).bits(RA, 0x1c00, 0, 0b111).bits((CcgHa, 0x18), 0x1c00, 0, 0b111).finds(&[]);
    // No home uses the gateway yet.
    spoil(&good).in_all(HnF, 0x5400, 0).finds(&[]);
}

#[test]
fn each_part_that_is_missing_has_one_finding() {
    let good = expanded();
    spoil(&good).set(RA, 0xc00, 0).finds(&[
        "error: CCG-RA 0x18 por_ccg_ra_sam_addr_region_reg0: homes send 0x1000000000..0x1200000000 here as CXL memory, but the gateway's own map does not cover it",
    ]);
    spoil(&good).bits(RA, 0xa00, 1 << 9, 0).finds(&[
        "warning: CCG-RA 0x18 por_ccg_ra_cfg_ctl: homes use this gateway for CXL memory, but cxsa_mode_en is clear",
    ]);
    spoil(&good).bits((CcgLa, 0x18), 0xb00, 1, 0).finds(&[
        "warning: CCLA 0x18 por_ccla_cfg_ctl: homes use this gateway for CXL memory, but la_cxl_mode_en is clear",
    ]);
    spoil(&good).bits(RA, 0x1c00, 0, 1 << 16).finds(&[
        "error: CCG-RA 0x18 por_ccg_ra_ccprtcl_link0_ctl: homes use this gateway for CXL memory, but its link is in SMP mode",
    ]);
}

#[test]
fn a_subregion_may_lead_there_too() {
    let good = expanded();
    // 64 MiB, in homes that have no CXL region.
    let sent = |base: u64, gateway: u64| {
        spoil(&good).in_all(HnF, 0x5400, 0).in_all(HnF, 0xd08, 1 << 63 | base | gateway)
    };
    sent(RANGE.base, 0x18).finds(&[]);
    sent(RANGE.end(), 0x18).finds(&[
        "error: CCG-RA 0x18 por_ccg_ra_sam_addr_region_reg0: homes send 0x1200000000..0x1204000000 here as CXL memory, but the gateway's own map does not cover it",
    ]);
    sent(RANGE.base, 0x8).finds_in(
        32,
        "error: HN-F 0x48 cmn_hns_sam_memregion0: 0x1000000000..0x1004000000 goes to node 0x8, which is not a memory node or a gateway to CXL memory",
    );
}

#[test]
fn so_may_the_default_target() {
    let good = expanded();
    // The RN-SAMs are built without prefetch tables, which would otherwise have to follow.
    let sent = |control| {
        let sams = good.mesh().all(RnSam).map(|sam| (RnSam, sam.id().0));
        let unhinted = sams.fold(spoil(&good), |it, sam| {
            (0x1000..0x1020)
                .step_by(8)
                .fold(it.bits(sam, 0x900, 1 << 29, 0), |it, at| it.set(sam, at, 0))
        });
        unhinted.in_all(HnF, 0x5400, 0).set(HOME, 0xd00, control)
    };
    sent(0x18).finds(&[]);
    sent(0x18).set(RA, 0xc00, 0).finds(&[
        "error: CCG-RA 0x18 por_ccg_ra_sam_addr_region_reg0: homes send 0x0..0x400000000000 here as CXL memory, but the gateway's own map does not cover it",
    ]);
    let wrong = |id| {
        format!(
            "error: HN-F 0x48 cmn_hns_sam_control: its default target is node {id}, which is not a memory node or a gateway to CXL memory"
        )
    };
    sent(0x8).finds(&[&wrong("0x8")]);
    // In a stripe over three nodes, the gateway must not hide the RN-F that follows it.
    sent(30 << 48 | 29 << 40 | 1 << 36 | 0x06c_04c_018).finds(&[&wrong("0x4c")]);
}
