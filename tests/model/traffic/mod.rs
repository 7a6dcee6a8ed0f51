//! Traffic through a small mesh that the driver has brought up.

mod atomics;
mod cbusy;
mod exclusives;
mod linearizable;
mod mpam;
mod power;
mod queues;
mod remote;
mod scribbles;
mod throttling;

use cmn700::mesh::NodeKind;
use cmn700::model::traffic::*;
use cmn700::model::{Design, Model, Rule};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
use cmn700::{Homes, NodeId, Revision};

use crate::support::*;

const DRAM: u64 = 0x10_0000_0000;
/// Behind an HN-I, and behind an HN-P.
const DEVICE: u64 = 0x2000_0000;
const PCIE: u64 = 0x3000_0000;
/// The lines that the two homes' caches hold.
const CACHE_LINES: u64 = 4096;

/// Eight RN-Fs, and homes with 128 KiB of cache and 32 queue entries each.
fn small(revision: Revision) -> Design {
    let mut design = design("rdn2-cfg1").in_revision(revision);
    design.parameters.cache_kib = 128;
    design
}

fn chip() -> Driver {
    bring_up(&small(Revision::R3), NodeKind::SnF)
}

/// Maps DRAM to two homes, and those to the first memory node of this kind.
fn bring_up(design: &Design, memory: NodeKind) -> Driver {
    let mut cmn = driver(design.model().unwrap());
    let first = |kind| cmn.mesh().all(kind).next().unwrap().id();
    let homes: Vec<_> = cmn.mesh().homes().take(2).map(|home| home.id()).collect();
    let io = [
        Io::new(DEVICE, 1 << 28, first(NodeKind::HnI)),
        Io::new(PCIE, 1 << 28, first(NodeKind::HnP)),
    ];
    let map = AddressMap {
        dram: Some(&[Dram { homes: Homes::List(&homes), ..Dram::new(DRAM, DRAM) }]),
        io: Some(&io),
        memory: Some(Memory::Spread(&[Target::new(first(memory).0)])),
        ..AddressMap::KEEP
    };
    cmn.apply(&map).unwrap();
    cmn
}

fn ids(cmn: &Driver, kind: NodeKind) -> Vec<NodeId> {
    cmn.mesh().all(kind).map(|node| node.id()).collect()
}

/// A request from the RN-F with this logical ID.
fn core(cmn: &Driver, number: usize, address: u64, caching: Caching) -> Request {
    Request { caching, ..Request::new(ids(cmn, NodeKind::RnF)[number], address) }
}

#[track_caller]
fn send(cmn: &mut Driver, request: &Request, op: Op) -> Response {
    cmn.model().transact(request, op).unwrap()
}

/// Every RN-F reads its own stretch of DRAM, with twice as many requests as the homes can hold.
fn stream(cmn: &Driver) -> Group {
    Group::new(ids(cmn, NodeKind::RnF), Pattern::Stream, DRAM..DRAM + (1 << 30))
}

/// Requesters that ignore CBusy, so that the load stays the same whatever they are told.
fn heedless() -> Timing {
    Timing { backoff: [100; 3], ..Timing::default() }
}

#[track_caller]
fn run(cmn: &mut Driver, transactions: u64, groups: &[Group], timing: Timing) -> Results {
    let workload = Workload { transactions, groups: groups.to_vec() };
    let results = Simulation::new(cmn.model(), &workload, timing, 1).unwrap().finish().unwrap();
    assert_clean(cmn.model());
    results
}

/// The CBusy level that more than nine in ten responses carried.
#[track_caller]
fn usual(levels: [u64; 4]) -> usize {
    let all: u64 = levels.iter().sum();
    let level = levels.iter().position(|&count| count * 10 > all * 9);
    level.unwrap_or_else(|| panic!("no level prevails in {levels:?}"))
}
