//! RN-SAMs outside the mesh's power domain.

use crate::board::*;
use crate::live_map::{WHOLE, crowded};
use crate::support::*;
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{External, RnSam};
use cmn700::mesh::{DiscoveryError, Geometry, PortType};
use cmn700::model::design::Port;
use cmn700::model::{Design, Model};
use cmn700::sam::{AddressMap, Io, Memory, Stripe, Target};
use cmn700::{Cmn, Error, NodeId, Revision::R3, Setting, Unread};

const LATE: NodeId = NodeId(0x8);

fn with_external() -> Model {
    let ports = [Port::one(PortType::RN_D).external(), Port::one(PortType::HN_I)];
    board(R3).with(0, 1, ports).model().unwrap()
}

fn power_up(cmn: &mut Driver, id: NodeId) -> Result<(), Error> {
    cmn.model().set_power(id, true);
    cmn.external_powered_up(id)
}

/// Every register of a map but the first, which holds its ID.
fn contents(cmn: &mut Driver, kind: cmn700::mesh::NodeKind, id: u16) -> Vec<(u32, u64)> {
    let page = at(node(cmn.model(), kind, id), 0);
    let image = cmn.model().image();
    let own = image.values().filter(|&(offset, _)| (page + 8..page + 0x1_0000).contains(&offset));
    own.map(|(offset, value)| (offset - page, value)).collect()
}

#[track_caller]
fn assert_copied(cmn: &mut Driver) {
    assert_eq!(contents(cmn, External, LATE.0), contents(cmn, RnSam, 0x4));
    assert_clean(cmn.model());
}

#[test]
fn a_late_map_gets_every_table_and_loses_them_again() {
    let targets = [0x28, 0x2a, 0x2c].map(Target::new);
    let stripes = [Stripe { top_bits: &[28, 29], ..Stripe::new(&targets) }];
    let map = AddressMap { memory: Some(Memory::Striped(&stripes)), ..crowded() };
    let links = config(0, 2).1;
    let shared = |n| Gateway {
        logical_id: n,
        haid: n,
        remote_haid: 4 + n,
        aggregated: true,
        ..links.gateways[0]
    };
    let masked = built_with(&with_external(), RnSam, 0xe80, 6..=6, 0);
    let masked = built_with(&masked, RnSam, 0xe90, 51..=51, 0);
    let mut cmn = applied(masked, &(map, Links { gateways: &[0, 1].map(shared), ..links }));
    power_up(&mut cmn, LATE).unwrap();
    assert_copied(&mut cmn);
    cmn.take_writes();
    power_up(&mut cmn, LATE).unwrap();
    assert_eq!(cmn.take_writes(), [], "a map that is up to date is not stalled");

    // It keeps its registers, and is in use, while the others change.
    cmn.external_powering_down(LATE).unwrap();
    cmn.model().set_power(LATE, false);
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(&(WHOLE, Links::NONE)) }.unwrap();
    power_up(&mut cmn, LATE).unwrap();
    assert_copied(&mut cmn);
}

#[test]
fn a_map_with_power_before_the_bring_up_waits_for_it() {
    let mut cmn = driver(with_external());
    power_up(&mut cmn, LATE).unwrap();
    assert_eq!(cmn.take_writes(), []);
    apply_checked(&mut cmn, &MAP);
    assert_copied(&mut cmn);
    write_all(cmn.model(), External, LATE.0, &[(0xd80, 0)]);
    let message = cmn.verify(&MAP).unwrap_err().with_names().to_string();
    assert_eq!(message, "RN-SAM 0x8 non_hash_tgt_nodeid0 holds 0x0, not 0xc");
}

#[test]
fn before_the_bring_up_it_need_not_be_built_like_any_other() {
    let model = with_external();
    let mut cmn = driver(altered(&model, [node(&model, External, LATE.0)], 0x900, 31..=31, 0));
    power_up(&mut cmn, LATE).unwrap();
    apply_checked(&mut cmn, &MAP);
    // Its range is in size format: 256 MiB has the code 2.
    assert_eq!(cmn.raw(External, 0xc00), [0x0200_0000_1000_0085]);
}

#[test]
fn a_map_is_copied_only_from_one_that_was_built_alike() {
    let model = with_external();
    let (late, last) = (node(&model, External, LATE.0), node(&model, RnSam, 0x48));
    for (offset, bits) in [(0x900, 31..=31), (0x908, 10..=16)] {
        let mut alone = applied(altered(&model, [late], offset, bits, 0), &MAP);
        let unlike = Error::UnlikeExternal { external: LATE, other: NodeId(0x4) };
        assert_eq!((power_up(&mut alone, LATE), alone.take_writes()), (Err(unlike), vec![]));
    }
    let mut cmn = applied(altered(&model, [late, last], 0x900, 31..=31, 0), &MAP);
    power_up(&mut cmn, LATE).unwrap();
    assert_eq!(cmn.raw(External, 0xc00), [0x0200_0000_1000_0085]);
}

#[test]
fn an_external_node_of_another_kind_is_never_written() {
    let mut cmn = applied(built_with(&with_external(), External, 0, 0..=15, 0x102), &MAP);
    assert_eq!(power_up(&mut cmn, LATE), Err(Error::NoSuchNode { kind: RnSam, id: LATE }));
    assert_eq!(power_up(&mut cmn, HN_I), Err(Error::NoSuchNode { kind: External, id: HN_I }));
    cmn.add_io(Io::new(0, MIB, HN_I)).unwrap();
    assert_eq!(cmn.raw(External, 0xc08), [0x80]);
}

#[test]
fn each_of_128_external_maps_has_power_of_its_own() {
    let first = [Port::one(PortType::HN_D), Port::one(PortType::RN_I)];
    let design = Design::new(Geometry::new(6, 6).unwrap(), R3).with(0, 0, first);
    let ports = || [PortType::RN_F; 4].map(|kind| Port::one(kind).external());
    let design = (1..34).fold(design, |it, n| it.with(n % 6, n / 6, ports()));
    let mut cmn = driver(design.model().unwrap());
    let ids: Vec<_> = cmn.mesh().all(External).map(|node| node.id()).collect();
    [0, 1, 31, 32, 33, 127].into_iter().for_each(|n| power_up(&mut cmn, ids[n]).unwrap());
    assert_eq!(
        power_up(&mut cmn, ids[128]),
        Err(too_high(ids[128].0, Setting::External, 128, 127))
    );
    [1, 33].into_iter().for_each(|n| cmn.external_powering_down(ids[n]).unwrap());
    cmn.add_io(Io::new(0, MIB, HN_D)).unwrap();
    let words = cmn.raw(External, 0xc00);
    assert_eq!((0..ids.len()).filter(|&n| words[n] == 0x85).collect::<Vec<_>>(), [0, 31, 32, 127]);
}

#[test]
fn an_external_map_is_left_alone_without_power_and_catches_up_after() {
    let (mut cmn, id) = (applied(with_external(), &MAP), LATE);
    for base in [0, GIB] {
        cmn.add_io(Io::new(base, MIB, HN_I)).unwrap();
        cmn.model().set_power(id, true);
        cmn.external_powered_up(id).unwrap();
        assert_eq!(cmn.model().route(id, base).unwrap().target().id(), HN_I);
        cmn.external_powering_down(id).unwrap();
        cmn.model().set_power(id, false);
    }
    assert!(matches!(cmn.external_powering_down(HN_I), Err(Error::NoSuchNode { .. })));
    assert_clean(cmn.model());
}

/// `board` with these ports at (0,1), whose IDs are 0x8 and 0xc, at shuffled addresses.
fn beside(ports: [Port; 2], seed: u64) -> Model {
    board(R3).with(0, 1, ports).shuffled(seed).model().unwrap()
}

#[test]
fn a_crosspoints_only_external_node_is_the_map_that_a_requester_lacks() {
    for (seed, id) in (0..8).zip([0x8, 0xc].map(NodeId).into_iter().cycle()) {
        let mut ports = [PortType::RN_D, PortType::RN_F].map(Port::one);
        ports[usize::from(id.0 == 0xc)].external = true;
        let mut cmn = discover(beside(ports, seed));
        assert!(cmn.mesh().all(External).map(|node| node.id()).eq([id]), "seed {seed}");
        let (kind, other) = (External, NodeId(id.0 ^ 4));
        assert_eq!(cmn.external_powered_up(other), Err(Error::NoSuchNode { kind, id: other }));
        cmn.bus().set_power(id, true);
        assert_eq!(cmn.external_powered_up(id), Ok(()));
        assert_clean(cmn.bus());
    }
}

#[test]
fn two_external_nodes_on_a_crosspoint_are_told_apart_only_by_their_offsets() {
    let ports = || [PortType::RN_D, PortType::RN_F].map(|kind| Port::one(kind).external());
    for seed in 0..8 {
        let mut model = beside(ports(), seed);
        let [first, second] = [0x8, 0xc].map(|id| node(&model, External, id));
        model.set_power(second.id(), true);

        let mut cmn = discover(&mut model);
        let names = cmn.mesh().all(External).map(|node| node.to_string());
        assert!(names.eq(["external node on crosspoint 0x8"; 2]));
        for id in [first.id(), second.id()] {
            let needed = Error::Discovery(DiscoveryError::ExternalNeedsOffset(id));
            assert_eq!(cmn.external_powered_up(id), Err(needed));
        }

        let unread = [Unread::external(second.id(), at(second, 0))];
        let mut cmn = Cmn::discover_with(&mut model, storage(), &unread).unwrap();
        cmn.apply(&AddressMap { io: None, ..MAP }).unwrap();
        cmn.external_powered_up(second.id()).unwrap();
        assert_eq!(model.image().get(at(second, 0x1100)) & 3, 2, "it is in use");

        let swapped = [Unread::external(first.id(), at(second, 0))];
        let mut cmn = Cmn::discover_with(&mut model, storage(), &swapped).unwrap();
        let wrong = Error::NoSuchNode { kind: RnSam, id: first.id() };
        assert_eq!(cmn.external_powered_up(first.id()), Err(wrong));
        assert_clean(&model);
    }
}

#[test]
fn only_an_external_pointer_of_its_own_crosspoint_can_be_named_as_external() {
    let model = with_external();
    let [late, internal] =
        [(External, LATE.0), (RnSam, 0x4)].map(|(kind, id)| at(node(&model, kind, id), 0));
    let error = |id, offset| {
        Cmn::discover_with(model.clone(), storage(), &[Unread::external(id, offset)]).err().unwrap()
    };
    let node = NodeId(0x4);
    assert_eq!(error(node, internal), DiscoveryError::NotExternal { node, offset: internal });
    assert_eq!(error(node, late), DiscoveryError::NoSuchPointer { node, offset: late });
}

#[test]
fn a_map_that_gets_power_before_polled_links_are_up_gets_their_port_groups() {
    let links = config(0, 2).1;
    let gateways = [Gateway { aggregated: true, ..links.gateways[0] }];
    let mut cmn = applied(with_external(), &Links { gateways: &gateways, polled: true, ..links });
    power_up(&mut cmn, LATE).unwrap();
    assert_copied(&mut cmn);
}
