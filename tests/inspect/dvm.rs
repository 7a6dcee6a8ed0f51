//! Faults in the DN domains and the VMID filters.

use crate::fixture::*;
use cmn700::dvm::{Area, Domain, Domains, Dvm, Filter, Targets};
use cmn700::mesh::NodeKind::{self, CcgRa, Dn, RnSam};
use cmn700::mesh::{Geometry, PortType};
use cmn700::model::Model;
use cmn700::model::design::{Design, Port};
use cmn700::{NodeId, Revision};

const WEST: (NodeKind, u16) = (Dn, 0x0);
const EAST: (NodeKind, u16) = (Dn, 0x60);

/// Four crosspoints in a row, each with an RN-F. Each half has a DN and a gateway.
fn halves() -> Model {
    let others = [PortType::HN_D, PortType::CCG, PortType::CCG, PortType::HN_V];
    let design = others
        .into_iter()
        .zip(0..)
        .fold(Design::new(Geometry::new(4, 1).unwrap(), Revision::R3), |it, (other, x)| {
            it.with(x, 0, [Port::one(other), Port::one(PortType::RN_F)])
        });
    let half = |dn, x| Domain { dn: NodeId(dn), area: Area::NONE.rectangle((x, 0), (x + 1, 0)) };
    let filters = [Filter::new(5, Targets::NONE.rnf(&[0, 3]))];
    let config =
        (Domains::List(&[half(0, 0), half(0x60, 2)]), Dvm { filters: Some(&filters), ..Dvm::KEEP });
    configured(design.model().unwrap(), &config)
}

#[test]
fn domains() {
    let good = halves();
    spoil(&good).finds(&[]);
    let faults = [
        (0b0111, 0b1100, "the domains of DNs 0x0 and 0x60 share crosspoint (2, 0)"),
        (0b0001, 0b1100, "the RN-F with logical ID 1 is in no DN's domain"),
    ];
    for (west, east, fault) in faults {
        spoil(&good)
            .set(WEST, 0xf80, west)
            .set(EAST, 0xf80, east)
            .finds(&[&format!("error: DN 0x0 por_dn_domain_rnf0: {fault}")]);
    }
    // The two middle crosspoints change sides, gateways and all.
    let swapped = spoil(&good).set(WEST, 0xf80, 0b0101).set(EAST, 0xf80, 0b1010);
    swapped.set(WEST, 0xfa8, 0b10).set(EAST, 0xfa8, 0b01).finds(&[
        "error: DN 0x0 por_dn_domain_rnf0: crosspoint (2, 0) is in the domain of DN 0x0, but not joined to that DN",
    ]);
}

#[test]
fn linked_gateways_in_two_domains() {
    let good = halves();
    // The links are no more than enabled, which has findings of its own.
    let of_dns = |spoilt: Spoilt| {
        let mut found = spoilt.all_findings();
        found.retain(|it| it.register.kind == Dn);
        headlines(&found)
    };
    assert_eq!(of_dns(spoil(&good).set((CcgRa, 0x20), 0x1c00, 0x1_0001)), [""; 0]);
    assert_eq!(
        of_dns(spoil(&good).in_all(CcgRa, 0x1c00, 0x1_0001)),
        [
            "error: DN 0x0 por_dn_domain_rnf0: the domains of DNs 0x0 and 0x60 both have linked gateways, so DVM can deadlock",
        ]
    );
}

#[test]
fn a_requester_that_sends_to_another_dn() {
    let good = halves();
    spoil(&good).bits((RnSam, 0x64), 0x1100, 0x7ff << 8, 0).finds(&[
        "error: RN-SAM 0x64 rnsam_status: DVM operations go to node 0x0, which is not this requester's DN",
    ]);
    // With `disable_ddn` the western DN serves everyone.
    spoil(&good).bits(WEST, 0xa08, 0, 1 << 4).finds_in(
        2,
        "error: RN-SAM 0x44 rnsam_status: DVM operations go to node 0x60, which is not this requester's DN",
    );
}

#[test]
fn an_rni_needs_no_dn() {
    let good = one_chip(Revision::R1);
    let without_dn = |id| spoil(&good).bits((RnSam, id), 0x1100, 0x7ff << 8, 0);
    // 0x8 is an RN-I, and 0x10 an RN-D.
    without_dn(0x8).finds(&[]);
    without_dn(0x10).finds(&[
        "error: RN-SAM 0x10 rnsam_status: DVM operations go to node 0x0, which is not this requester's DN",
    ]);
}

#[test]
fn filters() {
    let good = halves();
    let differs = "error: DN 0x60 por_dn_vmf0_ctrl: this VMID filter is not the same in DN 0x0";
    spoil(&good).set(EAST, 0xc08, 0b1000).finds(&[differs]);
    spoil(&good).bits(EAST, 0xc00, 1, 0).finds(&[differs]);
    for nobody in [0, 1 << 9] {
        spoil(&good).in_all(Dn, 0xc08, nobody).finds_in(
            2,
            "error: DN 0x0 por_dn_vmf0_ctrl: the filter for VMID 5 has no working target",
        );
    }
}
