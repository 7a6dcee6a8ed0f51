//! Links between chips.

use crate::board::*;
use crate::support::*;
use cmn700::dvm::{Area, Domain, Domains};
use cmn700::link::{Gateway, LinkState, Links};
use cmn700::mesh::NodeKind::{CcgHa, CcgRa, HnF, RnSam};
use cmn700::mesh::PortType;
use cmn700::model::design::Port;
use cmn700::model::{End, Matched, RouteError, Rule};
use cmn700::sam::AddressMap;
use cmn700::{Cmn, Error, NodeId, Revision::*, Step, Timeout};
use std::collections::BTreeSet;

#[test]
fn smp_mode_survives_every_step() {
    each_split(&board_model(R1), |cmn| {
        apply_checked(cmn, &config(0, 2));
        assert_eq!(cmn.raw(CcgRa, 0x1c00), [0xc1_000f, 0xc0_0000, 0xc0_0000]);
        assert_eq!(cmn.raw(CcgHa, 0x1c00), [0x1d_000f, 0x1c_0000, 0x1c_0000]);
        // SAFETY: no traffic runs on the model.
        unsafe { cmn.link_down(&config(0, 2).1, 0) }.unwrap();
        assert_eq!(cmn.raw(CcgRa, 0x1c00)[0], 0xc1_0000);
    });
}

#[test]
fn local_ranges_have_the_chip_offset_and_remote_ones_do_not() {
    let model = unjoined(&board(R1), 2).chip(1).image();
    each_split(&cmn700::model::Model::new(&model).unwrap(), |cmn| {
        apply_checked(cmn, &config(1, 2));
        let words = [0xe00, 0x3100, 0xc00, 0xc08, 0xcc8].map(|at| cmn.uniform(RnSam, at));
        assert_eq!(words, [0x480_0000_0001, 0x480_ffff_0000, 0x400_1000_0005, 9, 0x3ff_ffff_0000]);
        assert_eq!(cmn.raw(CcgRa, 0xc00)[0], 0x8000_0000_0000_001a);
        assert_eq!(cmn.uniform(HnF, 0x3c40), 0x8341_0040);
    });
}

#[test]
fn both_ends_space_agent_ids_by_the_largest_class() {
    let design = board(R3).with(0, 0, [PortType::HN_D, PortType::RN_F].map(Port::one)).with(
        2,
        1,
        [Port::one(PortType::RN_D), Port::EMPTY],
    );
    let system = system(&design, 2);
    bring_up(&mut drivers(&system), &configs(2));
    let agent = |chip: usize, id| {
        let path = system.route(chip, NodeId(id), (1 - chip as u64) * STRIDE + DRAM).unwrap();
        path.crossing.map(|crossing| (crossing.agent, crossing.logical_id)).unwrap()
    };
    assert_eq!([0x4, 0x8, 0x48].map(|id| agent(0, id)), [(0, Some(1)), (0, None), (1, None)]);
    assert_eq!([0x4, 0x8, 0x48].map(|id| agent(1, id)), [(2, Some(1)), (2, None), (3, None)]);
}

#[test]
fn a_dead_link_is_named_and_the_chip_runs_without_it() {
    for (direct_link, step) in [(true, Step::DirectLink), (false, Step::LinkRequest)] {
        let (map, links) = config(0, 4);
        let gateways: Vec<_> =
            links.gateways.iter().map(|&it| Gateway { direct_link, ..it }).collect();
        let mut cmn = driver(board_model(R3));
        cmn.set_timeout(Timeout::polls(20));
        cmn.model().cut_link(GATEWAYS[1]);
        let error = cmn.apply(&(map, Links { gateways: &gateways, ..links })).unwrap_err();
        assert_eq!(error, Error::LinkTimedOut { gateway: 1, node: GATEWAYS[1], step });
        let targets = [DRAM, STRIDE, 2 * STRIDE, 3 * STRIDE].map(|at| target(cmn.model(), at));
        assert_eq!(targets, [Some(NodeId(0x21)), Some(GATEWAYS[0]), None, Some(GATEWAYS[2])]);
        assert_clean(cmn.model());
    }
}

#[test]
fn four_chips_reach_each_other() {
    for (revision, delay) in [(R1, 0), (R3, 7)] {
        let system = system(&board(revision), 4);
        (0..4).for_each(|chip| system.chip(chip).set_delay(delay));
        bring_up(&mut drivers(&system), &configs(4));
        assert_connected(&system);
        let logical_id = |from, to: u64| {
            system.route(from, RNF, to * STRIDE + DRAM).unwrap().crossing.unwrap().logical_id
        };
        assert_eq!([0, 1, 3].map(|from| logical_id(from, 2)), [Some(3), Some(5), Some(7)]);
        (0..4).for_each(|chip| assert_clean(&system.chip(chip)));
    }
}

#[test]
fn sockets_that_are_harvested_differently_agree() {
    let system = system(&board(R3), 2);
    let dead = [[NodeId(0x4), NodeId(0x20)], [NodeId(0x24), NodeId(0x25)]];
    let mut drivers = [0, 1].map(|chip| {
        let homes = dead[chip].into_iter().filter(|id| id.0 >= 0x20);
        homes.for_each(|id| system.chip(chip).set_power(id, false));
        let unread = dead[chip].map(|id| system.chip(chip).mesh().as_harvested(id).unwrap());
        Cmn::discover_with(system.bus(chip), storage(), &unread).unwrap()
    });
    let striped = |(map, links)| (AddressMap { memory: STRIPED.memory, ..map }, links);
    bring_up(&mut drivers, &[0, 1].map(|chip| striped(config(chip, 2))));
    assert_connected(&system);
    let homes = |from: usize| -> BTreeSet<_> {
        let base = (1 - from as u64) * STRIDE + DRAM;
        let home = |line: u64| system.route(from, RNF, base + 64 * line).unwrap().route.target();
        (0..64).map(|line| home(line).id().0).collect()
    };
    assert_eq!([homes(0), homes(1)], [[0x20, 0x21].into(), [0x21, 0x24, 0x25].into()]);
    (0..2).for_each(|chip| assert_clean(&system.chip(chip)));
}

#[test]
fn aggregated_gateways_share_a_range() {
    let mut system = unjoined(&board(R3), 2);
    for gateway in GATEWAYS {
        system.join(End { chip: 0, gateway }, End { chip: 1, gateway }).unwrap();
    }
    for ports in [2, 3] {
        let configs = [0, 1].map(|chip| {
            let (map, links) = config(chip, 2);
            let first = links.gateways[0];
            let gateway = |n| Gateway {
                logical_id: n,
                haid: first.haid + n,
                remote_haid: first.remote_haid + n,
                aggregated: true,
                ..first
            };
            (map, Links { gateways: (0..ports).map(gateway).collect::<Vec<_>>().leak(), ..links })
        });
        let system = system.clone();
        bring_up(&mut drivers(&system), &configs);
        let entry = |line: u64| system.route(0, RNF, STRIDE + DRAM + 64 * line).unwrap().crossing;
        let used: BTreeSet<_> = (0..16).map(|line| entry(line).unwrap().entry.gateway).collect();
        assert!(used.iter().eq(&GATEWAYS[..ports.into()]), "{used:?}");
        (0..2).for_each(|chip| assert_clean(&system.chip(chip)));
    }
}

#[test]
fn a_link_that_one_chip_takes_down_carries_nothing() {
    let system = system(&board(R3), 2);
    let (mut drivers, configs) = (drivers(&system), configs(2));
    bring_up(&mut drivers, &configs);
    // SAFETY: no traffic runs on the model.
    unsafe { drivers[1].link_down(&configs[1].1, 0) }.unwrap();
    assert_eq!(system.route(1, RNF, DRAM).unwrap().route.region, Matched::Default);
    // One chip alone cannot wait for the far end.
    assert!(went_ahead(&system, 1));
    let down = RouteError::LinkDown { gateway: GATEWAYS[0], link: 0 };
    assert_eq!(system.send(0, RNF, STRIDE + DRAM), Err(down));
    assert_eq!(broken_rules(&mut system.chip(0)), [Rule::Undeliverable(down)]);
    drivers[1].apply(&configs[1]).unwrap();
    assert_connected(&system);
    assert_clean(&system.chip(1));
}

#[test]
fn a_polled_link_loses_its_range_first_and_goes_down_step_by_step() {
    each_split(&board_model(R1), |cmn| {
        let (map, links) = config(0, 3);
        cmn.apply(&(map, links)).unwrap();
        cmn.model().set_delay(200);
        let mut states = Vec::new();
        while states.last() != Some(&LinkState::Done) {
            assert!(states.len() < 1000, "stuck at {:?}", states.last());
            // SAFETY: no traffic runs on the model.
            states.push(unsafe { cmn.poll_link_down(&links, 0) }.unwrap());
            let targets = [STRIDE, 2 * STRIDE].map(|at| target(cmn.model(), at));
            assert_eq!(targets, [None, Some(GATEWAYS[1])]);
        }
        states.dedup();
        let steps =
            [Step::LeaveDvmDomain, Step::LeaveSnoopDomain, Step::LinkDown, Step::FarEndDown];
        assert_eq!(states[..states.len() - 1], steps.map(LinkState::Waiting));
        assert_eq!(cmn.raw(CcgRa, 0x1c00)[..2], [0xc1_0000, 0xc1_000f]);
    });
}

#[test]
fn each_table_on_the_way_to_another_chip_matters() {
    let working = system(&board(R3), 2);
    bring_up(&mut drivers(&working), &configs(2));
    let (gateway, home) = (GATEWAYS[0], NodeId(0x21));
    assert_eq!(working.route(1, RNF, DRAM).unwrap().route.target().id(), home);
    for (chip, kind, id, offset, error) in [
        (1, CcgRa, gateway, 0xc00, RouteError::NoRemoteRegion(gateway)),
        (1, CcgRa, gateway, 0xd00, RouteError::NoLink { gateway, haid: 0 }),
        (1, CcgRa, gateway, 0x1000, RouteError::NoAgentId { gateway, requester: RNF }),
        (0, CcgHa, gateway, 0xc00, RouteError::UnknownAgent { gateway, agent: 3 }),
        (0, CcgHa, gateway, 0x1ff8, RouteError::UnknownAgent { gateway, agent: 3 }),
        (0, HnF, home, 0x3c60, RouteError::NoSnoopPath { home, logical_id: 3 }),
    ] {
        let system = working.clone();
        write_all(&mut system.chip(chip), kind, id.0, &[(offset, 0)]);
        assert_eq!(system.route(1, RNF, DRAM), Err(error));
    }
    write_all(&mut working.chip(0), CcgHa, gateway.0, &[(0x8, 9)]);
    let wrong = RouteError::WrongHomeAgent { gateway, haid: 0, found: 9 };
    assert_eq!(working.route(1, RNF, DRAM), Err(wrong));
    for control in [0x1_0007, 0x1_0005] {
        write_all(&mut working.chip(1), CcgRa, gateway.0, &[(0x1c00, control)]);
        read_link_status(&mut working.chip(1), gateway.0);
    }
    let early = Rule::Assumed("remote ranges must be removed before their link goes down");
    assert_eq!(broken_rules(&mut working.chip(1)), [early]);
}

#[test]
fn links_that_come_up_leave_the_domains_of_the_same_call() {
    let design = board(R3).with(2, 1, [PortType::CCG, PortType::HN_V].map(Port::one));
    let far_dn = Domain { dn: NodeId(0x4c), area: Area::NONE.rectangle((0, 0), (2, 1)) };
    let mut cmn = applied(design.model().unwrap(), &(config(0, 2), Domains::List(&[far_dn])));
    // The DN's ID is in bits 18:8 of each RN-SAM's status.
    assert_eq!(cmn.uniform(RnSam, 0x1100) >> 8 & 0x7ff, 0x4c);
}
