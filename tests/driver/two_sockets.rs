//! Two large sockets, whose homes cluster their RN-Fs, as one coherent system.

use crate::board::{GIB, STRIDE, requesters};
use crate::support::*;
use cmn700::dvm::Domains;
use cmn700::link::{Gateway, LinkState, Links};
use cmn700::mesh::NodeKind::{CcgRa, Dn, RnD, RnF, SnF};
use cmn700::model::dvm::{Operation, Requester, Translation};
use cmn700::model::traffic::{Caching, Op, Request};
use cmn700::model::{Design, End, System, files};
use cmn700::sam::{AddressMap, Dram, Memory, Stripe, Target};
use cmn700::{AddressRange, Node};

const DRAM: u64 = 0x100_0000_0000;

#[test]
fn the_built_in_server() {
    let mut sockets = [design("server-r3"), design("server-r3")];
    sockets[1].base += STRIDE;
    come_up_as_one(sockets);
}

#[test]
#[ignore = "needs a captured topology of two meshes, in the file that TWO_SOCKETS names"]
fn a_captured_server() {
    let text = std::fs::read_to_string(std::env::var("TWO_SOCKETS").unwrap()).unwrap();
    come_up_as_one(files::read_json(&text).unwrap().try_into().unwrap());
}

fn come_up_as_one(sockets: [Design; 2]) {
    // A topology holds no build parameters. These let two sockets of up to 128 RN-Fs be linked.
    let mut system = System::new(sockets.map(|mut design| {
        let rnfs = design.model().unwrap().mesh().all(RnF).count() as u16;
        (design.parameters.remote_rnfs, design.parameters.rnf_cluster_size) = (Some(rnfs), Some(2));
        design.parameters.exclusive_monitors = Some(256);
        design.model().unwrap()
    }))
    .unwrap();
    let gateways = Vec::from_iter(system.chip(0).mesh().all(CcgRa).map(Node::id));
    for gateway in gateways {
        system.join(End { chip: 0, gateway }, End { chip: 1, gateway }).unwrap();
    }
    bring_up(&system);
    assert_eq!(system.audit(), []);
    domains_are_balanced(&system);
    every_requester_reaches_both(&system);
    a_shared_line_stays_coherent(&system);
    a_shootdown_leaves_nothing_stale(&system);
    (0..2).for_each(|chip| assert_clean(&system.chip(chip)));
}

/// Stripes each socket's DRAM over eight memory nodes, and aggregates all its gateways.
fn bring_up(system: &System) {
    let mut chips = [0, 1].map(|chip: u8| {
        let (mut cmn, far) = (discover(system.bus(chip.into())), 1 - chip);
        let nodes = Vec::from_iter(cmn.mesh().all(SnF).take(8).map(|it| Target::new(it.id().0)));
        let map = AddressMap {
            offset: u64::from(chip) * STRIDE,
            dram: Some(&[Dram::new(DRAM, 768 * GIB)]),
            memory: Some(Memory::Striped(&[Stripe::new(&nodes)])),
            ..AddressMap::KEEP
        };
        let gateways = cmn.mesh().all(CcgRa).map(Node::logical_id).map(|id| Gateway {
            haid: 2 * id + u16::from(chip),
            remote_haid: 2 * id + u16::from(far),
            aggregated: true,
            ..Gateway::new(id, far, AddressRange::new(u64::from(far) * STRIDE + DRAM, 768 * GIB))
        });
        let links =
            Links { chip, chips: 2, gateways: Vec::from_iter(gateways).leak(), polled: true };
        cmn.apply(&(map, links, Domains::Nearest)).unwrap();
        (cmn, links)
    });
    let mut round = || {
        let mut states = Vec::new();
        for (cmn, links) in &mut chips {
            states.extend(
                links.gateways.iter().map(|it| cmn.poll_link_up(links, it.logical_id).unwrap()),
            );
        }
        states.iter().all(|&state| state == LinkState::Done)
    };
    assert!((0..20).any(|_| round()), "the links did not come up");
    chips.iter_mut().for_each(|(cmn, _)| _ = cmn.audit(&mut |finding| panic!("{finding}")));
}

fn domains_are_balanced(system: &System) {
    for chip in (0..2).map(|chip| system.chip(chip)) {
        // A DN lists its RN-Fs from offset 0xf80, a bit for each.
        let served = |dn| (0..4).map(|word| chip.reader(dn)(0xf80 + 8 * word).count_ones()).sum();
        let shares: Vec<u32> = chip.mesh().all(Dn).map(served).collect();
        let even = (chip.mesh().all(RnF).count() / shares.len()) as u32;
        assert!(
            shares.len() > 1 && shares.iter().all(|share| share.abs_diff(even) <= even / 8),
            "{shares:?}"
        );
    }
}

fn every_requester_reaches_both(system: &System) {
    for (from, to) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let mut all = requesters(&system.chip(from));
        all.retain(|&id| system.chip(from).mesh().find(CcgRa, id).is_none());
        for (requester, n) in all.into_iter().zip(0..) {
            for offset in [64 * n, 768 * GIB - 64 * (n + 1)] {
                let path =
                    system.route(from, requester, to as u64 * STRIDE + DRAM + offset).unwrap();
                assert!(path.chip == to && path.route.target().kind().is_home());
            }
        }
    }
}

/// Every core in turn writes the line, while the first and the last of the other socket hold it.
fn a_shared_line_stays_coherent(system: &System) {
    let cores = Vec::from_iter(system.chip(0).mesh().all(RnF).map(Node::id));
    let send = |chip, core, op| {
        let request = Request { caching: Caching::Private, ..Request::new(core, STRIDE + DRAM) };
        system.transact(chip, &request, op).unwrap().value
    };
    for (value, (chip, &core)) in (1..).zip(cores.iter().flat_map(|core| [(0, core), (1, core)])) {
        send(chip, core, Op::Write(value));
        let readers = [cores[0], cores[cores.len() - 1]];
        assert_eq!(readers.map(|reader| send(1 - chip, reader, Op::Read)), [value; 2]);
    }
}

fn a_shootdown_leaves_nothing_stale(system: &System) {
    let ids = |kind| Vec::from_iter(system.chip(0).mesh().all(kind).map(Node::logical_id));
    let local =
        ids(RnF).into_iter().map(Requester::rnf).chain(ids(RnD).into_iter().map(Requester::rnd));
    let holders = Vec::from_iter(local.flat_map(|it| [it.on_chip(0), it.on_chip(1)]));
    let entry = Translation { vmid: 5, asid: 1, page: 0x1234 };
    let last = Requester::rnf(*ids(RnF).last().unwrap());
    for sender in [Requester::rnf(0), last.on_chip(1)] {
        let mut network = system.dvm();
        holders.iter().for_each(|&holder| network.fill(holder, entry).unwrap());
        let sent = network.send(sender, &Operation::tlbi(5), 0).unwrap();
        let end = network.sync(sender, sent.at).unwrap().at;
        let stale = holders.iter().filter(|&&it| network.holds(it, entry, end).unwrap());
        assert_eq!(Vec::from_iter(stale), [] as [&Requester; 0]);
    }
}
