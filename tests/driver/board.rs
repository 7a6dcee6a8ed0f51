//! A small chip that can be linked to three others, and its configuration.

use crate::support::*;
use cmn700::link::{Gateway, LinkState, Links};
use cmn700::mesh::{Geometry, NodeKind, PortType as Type};
use cmn700::model::design::Port;
use cmn700::model::{ChipBus, Design, Destination, End, Matched, Model, Rule, System};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Stripe, Target};
use cmn700::{AddressRange, Cmn, Homes, NodeId, Revision, Timeout};

pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;
/// How far apart the chips lie.
pub const STRIDE: u64 = 0x400_0000_0000;
pub const DRAM: u64 = 0x80_0000_0000;
pub const HN_D: NodeId = NodeId(0);
pub const RNF: NodeId = NodeId(0x5);
pub const HN_I: NodeId = NodeId(0xc);
pub const SBSX: NodeId = NodeId(0x2e);
/// By logical ID.
pub const GATEWAYS: [NodeId; 3] = [NodeId(0x40), NodeId(0x44), NodeId(0x48)];

pub const MAP: AddressMap = AddressMap {
    dram: Some(&[Dram::new(DRAM, 4 * GIB)]),
    io: Some(&[Io::new(0x1000_0000, 256 * MIB, HN_I)]),
    memory: Some(Memory::Spread(&[Target::new(0x28), Target::new(0x2a)])),
    ..AddressMap::KEEP
};

/// The same with every home striping over both memory nodes, which suits any harvested part.
pub const STRIPED: AddressMap = AddressMap {
    memory: Some(Memory::Striped(&[Stripe::new(&[Target::new(0x28), Target::new(0x2a)])])),
    ..MAP
};

/// RN-Fs 0x4 and 0x5, RN-D 0x8, HN-Fs 0x20, 0x21, 0x24 and 0x25, SN-Fs 0x28, 0x2a and 0x2c.
pub fn board(revision: Revision) -> Design {
    Design::new(Geometry::new(3, 2).unwrap(), revision)
        .with(0, 0, [Port::one(Type::HN_D), Port::cal(Type::RN_F, 2)])
        .with(0, 1, [Type::RN_D, Type::HN_I].map(Port::one))
        .with(1, 0, [Port::cal(Type::HN_F, 2), Port::cal(Type::HN_F, 2)])
        .with(1, 1, [Type::SN_F, Type::SN_F, Type::SN_F, Type::SBSX].map(Port::one))
        .with(2, 0, [Type::CCG, Type::CCG].map(Port::one))
        .with(2, 1, [Port::one(Type::CCG), Port::EMPTY])
}

pub fn board_model(revision: Revision) -> Model {
    board(revision).model().unwrap()
}

/// The homes with these IDs.
pub fn listed(ids: &[u16]) -> Homes<'static> {
    Homes::List(ids.iter().copied().map(NodeId).collect::<Vec<_>>().leak())
}

/// 1 GiB from `base`, over these homes.
pub fn over(base: u64, homes: &[u16]) -> Dram<'static> {
    Dram { homes: listed(homes), ..Dram::new(base, GIB) }
}

pub fn with_dram<'a>(dram: &'a [Dram]) -> AddressMap<'a> {
    AddressMap { dram: Some(dram), ..MAP }
}

pub fn with_io(io: &[Io]) -> AddressMap<'_> {
    AddressMap { io: Some(io), ..MAP }
}

/// The logical ID of the gateway by which `chip` reaches `other`.
fn towards(chip: u8, other: u8) -> u16 {
    u16::from(other) - u16::from(other > chip)
}

/// The configuration of one of `chips` chips that are all joined to each other.
pub fn config(chip: u8, chips: u8) -> (AddressMap<'static>, Links<'static>) {
    let haid = |chip, other| 4 * u16::from(chip) + towards(chip, other);
    let gateways = (0..chips).filter(|&other| other != chip).map(|other| {
        let range = AddressRange::new(u64::from(other) * STRIDE, STRIDE);
        Gateway {
            haid: haid(chip, other),
            remote_haid: haid(other, chip),
            direct_link: true,
            ..Gateway::new(towards(chip, other), other, range)
        }
    });
    let gateways = gateways.collect::<Vec<_>>().leak();
    let map = AddressMap { offset: u64::from(chip) * STRIDE, ..MAP };
    (map, Links { chip, chips, gateways, polled: false })
}

/// Copies of `design`, each at its own address, and not yet joined.
pub fn unjoined(design: &Design, chips: u8) -> System {
    let chip = |chip| {
        let mut design = design.clone();
        design.base += u64::from(chip) * STRIDE;
        design.model().unwrap()
    };
    System::new((0..chips).map(chip)).unwrap()
}

/// The same, joined as [`config`] says.
pub fn system(design: &Design, chips: u8) -> System {
    let mut system = unjoined(design, chips);
    let end = |chip: u8, other| End {
        chip: chip.into(),
        gateway: GATEWAYS[usize::from(towards(chip, other))],
    };
    for (a, b) in (0..chips).flat_map(|a| (0..a).map(move |b| (a, b))) {
        system.join(end(a, b), end(b, a)).unwrap();
    }
    system
}

/// A driver for each chip, which gives up after a few polls.
pub fn drivers(system: &System) -> Vec<Cmn<'static, ChipBus<'_>>> {
    let mut drivers: Vec<_> = (0..system.chips()).map(|n| discover(system.bus(n))).collect();
    drivers.iter_mut().for_each(|cmn| cmn.set_timeout(Timeout::polls(20)));
    drivers
}

/// Applies each chip's configuration, and polls all links in turn until they are up.
pub fn bring_up(drivers: &mut [Cmn<ChipBus>], configs: &[(AddressMap, Links)]) {
    for (cmn, &(map, links)) in drivers.iter_mut().zip(configs) {
        cmn.apply(&(map, Links { polled: true, ..links })).unwrap();
    }
    let mut round = || {
        let mut done = true;
        for (cmn, (_, links)) in drivers.iter_mut().zip(configs) {
            for gateway in links.gateways {
                done &= cmn.poll_link_up(links, gateway.logical_id).unwrap() == LinkState::Done;
            }
        }
        done
    };
    assert!((0..50).any(|_| round()), "the links did not come up");
    drivers.iter_mut().zip(configs).for_each(|(cmn, config)| cmn.verify(config).unwrap());
}

/// Whether `chip` has gone ahead of a far end since the last call, as one that waits by itself may.
/// It must have broken no other rule.
#[track_caller]
pub fn went_ahead(system: &System, chip: usize) -> bool {
    let rules = crate::support::broken_rules(&mut system.chip(chip));
    assert!(rules.iter().all(|rule| matches!(rule, Rule::AheadOfFarEnd(_))), "{rules:?}");
    !rules.is_empty()
}

pub fn configs(chips: u8) -> Vec<(AddressMap<'static>, Links<'static>)> {
    (0..chips).map(|chip| config(chip, chips)).collect()
}

/// Every node that sends requests by a map in the mesh.
pub fn requesters(model: &Model) -> Vec<NodeId> {
    let kinds = [NodeKind::RnF, NodeKind::RnD, NodeKind::RnI, NodeKind::CcgRa];
    let nodes = kinds.into_iter().flat_map(|kind| model.mesh().all(kind));
    nodes.map(|node| node.id()).filter(|&id| model.sam_of(id).is_some()).collect()
}

/// The node to which every requester sends `address`, or `None` if no region claims it.
#[track_caller]
pub fn target(model: &mut Model, address: u64) -> Option<NodeId> {
    let mut targets = requesters(model).into_iter().map(|id| {
        let route = model.route(id, address).unwrap();
        (route.region != Matched::Default).then(|| route.target().id())
    });
    let first = targets.next().unwrap();
    assert!(targets.all(|target| target == first), "requesters disagree on {address:#x}");
    first
}

/// The memory node behind `address`.
#[track_caller]
pub fn memory(model: &mut Model, address: u64) -> NodeId {
    match model.route(requesters(model)[0], address).unwrap().destination {
        Destination::Memory { memory, .. } => memory.id(),
        other => panic!("{address:#x} ends at {other:?}"),
    }
}

/// Checks that the RN-Fs and the RN-D of each chip reach the DRAM and I/O of all.
#[track_caller]
pub fn assert_connected(system: &System) {
    let chips = 0..system.chips();
    for (from, to) in chips.clone().flat_map(|from| chips.clone().map(move |to| (from, to))) {
        for requester in [RNF, NodeId(0x8)] {
            let path =
                |address| system.route(from, requester, to as u64 * STRIDE + address).unwrap();
            let (dram, io) = (path(DRAM + 0x40), path(0x1000_0000));
            assert_eq!((dram.chip, dram.route.region), (to, Matched::Group(0)));
            assert_eq!((io.chip, io.route.target().id()), (to, HN_I));
            assert!(dram.crossing.is_none_or(|it| it.link.smp && it.link.snoops && it.link.dvm));
        }
    }
}

/// Checks that every register holds what it does in `expected`.
#[track_caller]
pub fn assert_same(model: &Model, expected: &cmn700::model::Image) {
    let image = model.image();
    for (offset, _) in image.values().chain(expected.values()) {
        let (found, expected) = (image.get(offset), expected.get(offset));
        assert!(found == expected, "{} is {found:#x}, not {expected:#x}", model.describe(offset));
    }
}
