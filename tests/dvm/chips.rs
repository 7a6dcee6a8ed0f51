//! Invalidations that cross to another chip.

use cmn700::Revision::{self, R1, R3};
use cmn700::dvm::{DomainFault, Domains, Dvm, Filter, Scope, Targets};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind;
use cmn700::model::dvm::{Operation, Requester, Shareability};
use cmn700::model::{End, Model, System};
use cmn700::sam::{AddressMap, Dram, Memory, Target};
use cmn700::{AddressRange, Config, NodeId};

use crate::fixture::*;
use crate::support::{assert_clean, discover};

const REMOTE: Requester = Requester::rnf(5).on_chip(1);
const OUTER: Operation = Operation { shareability: Shareability::Outer, ..TLBI };
const VOUCHED: Dvm = Dvm { scope: Some(Scope::Chip), ..Dvm::KEEP };

/// Link 0's control bits, step by step: SMP mode and enable, request, up, then the two domains.
const STEPS: [(u64, u64); 5] = [(0x1_0001, 0x1_0001), (2, 2), (4, 4), (8, 0), (0, 8)];

fn step(model: &mut Model, gateway: u16, (home_agent, request_agent): (u64, u64)) {
    for (kind, bits) in [(NodeKind::CcgHa, home_agent), (NodeKind::CcgRa, request_agent)] {
        let id = model.mesh().find_logical(kind, gateway).unwrap().id().0;
        crate::support::read_link_status(model, id);
        change(model, kind, id, 0x1c00, |control| control | bits);
    }
}

/// Links a gateway of a lone chip, whose far end always answers.
pub fn link_alone(model: &mut Model, gateway: u16) {
    for bits in STEPS {
        step(model, gateway, bits);
        model.settle();
    }
}

/// Chips that are joined by these (chip, gateway) pairs, with the links brought up by `steps`.
fn joined(
    revision: Revision,
    chips: usize,
    links: &[[(usize, u16); 2]],
    steps: &[(u64, u64)],
) -> System {
    let mut system = System::new(vec![model(revision); chips]).unwrap();
    for link in links {
        let [a, b] =
            link.map(|(chip, n)| End { chip, gateway: NodeId([0x08, 0x68][usize::from(n)]) });
        system.join(a, b).unwrap();
    }
    for &bits in steps {
        links
            .iter()
            .flatten()
            .for_each(|&(chip, gateway)| step(&mut system.chip(chip), gateway, bits));
        system.settle();
    }
    system
}

/// Gateway 1 of chip 0 is linked to gateway 0 of chip 1, and both chips have `config`.
fn pair(revision: Revision, config: impl Config) -> System {
    let system = joined(revision, 2, &[[(0, 1), (1, 0)]], &STEPS);
    (0..2).for_each(|chip| discover(system.bus(chip)).apply(&config).unwrap());
    system
}

fn reaches_remote(system: &System, operation: &Operation) -> bool {
    let missed = missed(system.dvm(), SENDER, operation, &[Requester::rnf(5), REMOTE]);
    assert!(!missed.contains(&Requester::rnf(5)));
    missed.is_empty()
}

fn findings_of(system: &System, chip: usize) -> Vec<String> {
    findings(&mut system.chip(chip))
}

#[test]
fn by_default_both_kinds_reach_every_chip_once() {
    for revision in [R1, R3] {
        let system =
            joined(revision, 3, &[[(0, 0), (1, 0)], [(1, 1), (2, 0)], [(2, 1), (0, 1)]], &STEPS);
        let chip = requesters(&system.chip(0));
        let everyone: Vec<_> =
            (0..3).flat_map(|n| chip.iter().map(move |it| it.on_chip(n))).collect();
        for operation in [TLBI, OUTER] {
            assert_eq!(missed(system.dvm(), REMOTE, &operation, &everyone), []);
            let sent = system.dvm().send(REMOTE, &operation, 0).unwrap();
            // On each chip eight requesters and three DNs; less the sender, plus two gateways.
            assert_eq!((sent.crossings, sent.snoops), (2, 3 * 11 - 1 + 2));
        }
        (0..3).for_each(|chip| assert_clean(&system.chip(chip)));
    }
}

#[test]
fn each_broadcast_control_holds_back_its_own_kind() {
    for (inner, outer) in [(true, true), (false, true), (true, false), (false, false)] {
        let dvm = Dvm { broadcast_inner: Some(inner), broadcast_outer: Some(outer), ..VOUCHED };
        let system = pair(R3, (dvm, HALVES));
        assert_eq!([TLBI, OUTER].map(|it| reaches_remote(&system, &it)), [inner, outer]);
        if !(inner && outer) {
            assert_eq!(
                findings_of(&system, 0)[0],
                "violation: DN 0x60 por_dn_cfg_ctl: RN-F 5 of chip 1 keeps a stale translation of \
                 VMID 5: the broadcast controls keep the invalidation on the sender's chip"
            );
        }
    }
}

#[test]
fn a_filter_miss_can_stay_on_the_chip() {
    let filters = Some(&[Filter::new(5, Targets::NONE.rnf(&[5]).gateways(&[0, 1]))][..]);
    for local in [false, true] {
        let system = pair(R3, Dvm { local_on_filter_miss: Some(local), filters, ..VOUCHED });
        assert!(reaches_remote(&system, &TLBI));
        assert_eq!(reaches_remote(&system, &Operation::tlbi(6)), !local);
    }
}

#[test]
fn the_filters_of_both_chips_apply() {
    let only = |targets| [Filter::new(5, targets)];
    let system = pair(R1, Dvm { filters: Some(&only(Targets::NONE.rnf(&[5]))), ..Dvm::KEEP });
    assert!(!reaches_remote(&system, &TLBI));
    assert_eq!(
        findings_of(&system, 0),
        [
            "violation: DN 0x0 por_dn_vmf0_ctrl: RN-F 5 of chip 1 keeps a stale translation of VMID 5: the VMID filter leaves out the gateway to its chip",
        ]
    );

    let system = pair(R1, Dvm::KEEP);
    discover(system.bus(1)).add_filter(&only(Targets::NONE.rnf(&[4]))[0]).unwrap();
    assert!(!reaches_remote(&system, &TLBI));
    assert_eq!(
        findings_of(&system, 1),
        [
            "violation: DN 0x0 por_dn_vmf0_ctrl: RN-F 5 of chip 1 keeps a stale translation of VMID 5: the VMID filter leaves it out",
        ]
    );
}

#[test]
fn a_link_outside_the_dvm_domain_carries_nothing() {
    let system = joined(R3, 2, &[[(0, 1), (1, 0)]], &STEPS[..4]);
    assert!(!reaches_remote(&system, &TLBI));
    assert_eq!(
        findings_of(&system, 0),
        [
            "violation: DN 0x0 por_dn_domain_cxra: RN-F 5 of chip 1 keeps a stale translation of VMID 5: no gateway in a domain has a link to its chip that carries DVM",
        ]
    );
}

#[test]
fn an_early_gateway_spares_the_round_trip_and_hides_its_errors() {
    let outcome = |early| {
        let system = pair(R3, Dvm { gateway_early_completion: Some(early), ..LATE });
        let mut network = system.dvm();
        let holder = Requester::rnf(4).on_chip(1);
        network.fill(holder, ENTRY).unwrap();
        network.fail_snoops(REMOTE, true).unwrap();
        let sent = network.send(SENDER, &TLBI, 0).unwrap();
        let held = network.holds(holder, ENTRY, sent.at).unwrap();
        let synced = network.sync(SENDER, sent.at).unwrap();
        assert_eq!(network.holds(holder, ENTRY, synced.at), Ok(false));
        (sent.at, held, sent.error, sent.hidden_error, synced.at)
    };
    // Late: 20 to the gateway, 100 over the link, 65 on the other chip, 100 back, and 12 home.
    assert_eq!(outcome(false), (297, false, true, false, 2 * 297));
    // Early: the Sync leaves the gateway when the operation's answer is back, at cycle 285.
    assert_eq!(outcome(true), (61, true, false, true, 285 + 265 + 12));
}

#[test]
fn a_sync_crosses_only_after_an_operation_has() {
    let system = pair(R3, Dvm { broadcast_inner: Some(false), ..VOUCHED });
    let mut network = system.dvm();
    let crossings = [TLBI, OUTER, TLBI].map(|operation| {
        network.send(SENDER, &operation, 0).unwrap();
        network.sync(SENDER, 0).unwrap().crossings
    });
    assert_eq!(crossings, [0, 1, 0]);
}

#[test]
fn linked_gateways_must_share_a_domain() {
    let split = "the domains of DNs 0x0 and 0x60 both have linked gateways, so DVM can deadlock";
    let mut cmn = discover(model(R3));
    cmn.apply(&HALVES).unwrap();
    (0..2).for_each(|gateway| link_alone(cmn.bus(), gateway));
    cmn.bus().dvm().sync(SENDER, 0).unwrap();
    assert_eq!(
        findings(cmn.bus()),
        [format!("warning: DN 0x0 por_dn_domain_rnf0: {split} (assumed)")]
    );

    assert_eq!(cmn.apply(&HALVES).unwrap_err().to_string(), split);
    cmn.apply(&Domains::Nearest).unwrap();
    assert_eq!(cmn.bus().dvm().send(SENDER, &TLBI, 0).unwrap().crossings, 2);
    assert_clean(cmn.bus());
}

#[test]
fn the_far_chip_counts_what_comes_in() {
    use cmn700::pmu::event::{dn_dvmop_tlbi, dn_trk_alloc, dn_trk_cxha_alloc};
    let system = pair(R3, Dvm::KEEP);
    let counts = [dn_dvmop_tlbi, dn_trk_cxha_alloc, dn_trk_alloc].map(|event| {
        let traffic = |_: &mut _| _ = system.dvm().send(SENDER, &TLBI, 0);
        crate::counters::count(&mut discover(system.bus(1)), event, traffic)
    });
    assert_eq!(counts, [1, 1, 0]);
}

#[test]
fn a_split_is_refused_whether_the_links_or_the_domains_come_first() {
    let gateway = |n: u16| Gateway {
        haid: n,
        remote_haid: 4 * (n + 1),
        ..Gateway::new(n, n as u8 + 1, AddressRange::new(u64::from(n + 1) << 40, 1 << 40))
    };
    let gateways = [gateway(0), gateway(1)];
    let links = Links { chip: 0, chips: 3, gateways: &gateways, polled: false };
    let split = Err(DomainFault::SplitGateways { first: NodeId(0), second: NodeId(0x60) }.into());
    let map = AddressMap {
        dram: Some(&[Dram::new(1 << 36, 1 << 32)]),
        memory: Some(Memory::Spread(&[Target::new(0x40)])),
        ..AddressMap::KEEP
    };
    let mut cmn = discover(model(R3));
    assert_eq!(cmn.apply(&(map, links, HALVES)), split);
    cmn.apply(&(map, HALVES)).unwrap();
    assert_eq!(cmn.apply(&links), split);
    let one_coherent = [Gateway { smp: false, ..gateways[0] }, gateways[1]];
    cmn.apply(&Links { gateways: &one_coherent, ..links }).unwrap();

    let whole = (map, links, Domains::Nearest);
    let mut cmn = discover(model(R3));
    cmn.apply(&HALVES).unwrap();
    cmn.apply(&whole).unwrap();
    cmn.verify(&whole).unwrap();
    assert_eq!(cmn.bus().dvm().send(SENDER, &TLBI, 0).unwrap().crossings, 2);
    assert_clean(cmn.bus());
}
