//! A small mesh with four DNs, and ways to see where an operation goes.

use std::ops::DerefMut;

use cmn700::dvm::{Area, Domain, Domains, Dvm};
use cmn700::mesh::{Geometry, NodeKind, PortType};
use cmn700::model::design::{Design, Port};
use cmn700::model::dvm::{Completion, Network, Operation, Owner, Requester, Translation};
use cmn700::model::{Model, Rule};
use cmn700::{Bus, NodeId, Revision};

use crate::support::{Behind, Driver, at, driver};

/// ```text
/// y=2  DN 0x10, RN-F 4   -        -        DN 0x70, RN-F 5
/// y=1  CCG 0, RN-D 0     -        -        CCG 1, RN-D 1
/// y=0  DN 0x00, RN-F 0   RN-F 1   RN-F 2   DN 0x60, RN-F 3
/// ```
pub fn design(revision: Revision) -> Design {
    use PortType as P;
    let ports = [
        (0, 0, [P::HN_D, P::RN_F]),
        (1, 0, [P::HN_F, P::RN_F]),
        (2, 0, [P::SN_F, P::RN_F]),
        (3, 0, [P::HN_V, P::RN_F]),
        (0, 1, [P::CCG, P::RN_D]),
        (3, 1, [P::CCG, P::RN_D]),
        (0, 2, [P::HN_V, P::RN_F]),
        (3, 2, [P::HN_V, P::RN_F]),
    ];
    let empty = Design::new(Geometry::new(4, 3).unwrap(), revision);
    ports.into_iter().fold(empty, |it, (x, y, ports)| it.with(x, y, ports.map(Port::one)))
}

pub fn model(revision: Revision) -> Model {
    design(revision).model().unwrap()
}

pub fn tuned(revision: Revision, dvm: Dvm) -> Driver {
    let mut cmn = driver(model(revision));
    cmn.apply(&dvm).unwrap();
    cmn
}

pub const fn domain(dn: u16, from: (u8, u8), to: (u8, u8)) -> Domain {
    Domain { dn: NodeId(dn), area: Area::NONE.rectangle(from, to) }
}

pub const LEFT: Domain = domain(0x00, (0, 0), (1, 2));
pub const RIGHT: Domain = domain(0x60, (2, 0), (3, 2));
pub const HALVES: Domains = Domains::List(&[LEFT, RIGHT]);

pub const SENDER: Requester = Requester::rnf(0);
pub const TLBI: Operation = Operation::tlbi(5);
pub const ENTRY: Translation = Translation { vmid: 5, asid: 1, page: 0x1234 };
pub const LATE: Dvm = Dvm { early_completion: Some(false), ..Dvm::KEEP };
pub const EARLY: Dvm = Dvm { early_completion: Some(true), ..Dvm::KEEP };

/// Every requester of a chip.
pub fn requesters(model: &Model) -> Vec<Requester> {
    let ids = |kind| model.mesh().all(kind).map(|node| node.logical_id());
    ids(NodeKind::RnF).map(Requester::rnf).chain(ids(NodeKind::RnD).map(Requester::rnd)).collect()
}

/// Gives each of `holders` the entry, sends `operation` and a Sync, and lists who still has it.
pub fn missed(
    mut network: Network<impl DerefMut<Target = Model>>,
    from: Requester,
    operation: &Operation,
    holders: &[Requester],
) -> Vec<Requester> {
    let vmid = if let Owner::Vm(vmid) = operation.owner { vmid } else { ENTRY.vmid };
    let entry = Translation { vmid, ..ENTRY };
    holders.iter().for_each(|&holder| network.fill(holder, entry).unwrap());
    let sent = network.send(from, operation, 0).unwrap();
    let end = network.sync(from, sent.at).unwrap().at;
    holders.iter().copied().filter(|&holder| network.holds(holder, entry, end).unwrap()).collect()
}

/// The same, from RN-F 0 to all of one chip.
pub fn missed_on(cmn: &mut Driver, operation: &Operation) -> Vec<Requester> {
    let holders = requesters(cmn.model());
    missed(cmn.model().dvm(), SENDER, operation, &holders)
}

pub fn send(cmn: &mut Driver, operation: &Operation) -> Completion {
    cmn.model().dvm().send(SENDER, operation, 0).unwrap()
}

/// The violations and warnings since the last call.
pub fn findings(model: &mut Model) -> Vec<String> {
    let report = model.take_report();
    let broken = report.findings().iter().filter(|finding| finding.rule != Rule::NotModelled);
    broken.map(ToString::to_string).collect()
}

/// The findings when an invalidation misses everyone but its sender, because of `register`.
pub fn everyone_stale(register: &str, cause: &str) -> [String; 7] {
    ["RN-F 1", "RN-F 2", "RN-F 3", "RN-F 4", "RN-F 5", "RN-D 0", "RN-D 1"].map(|it| {
        format!(
            "violation: {register}: {it} of chip 0 keeps a stale translation of VMID 5: {cause}"
        )
    })
}

/// Changes a register behind the driver's back.
pub fn change(model: &mut Model, kind: NodeKind, id: u16, offset: u32, to: impl Fn(u64) -> u64) {
    let offset = at(crate::support::node(model, kind, id), offset);
    let value = to(model.read64(offset));
    model.write64(offset, value);
}
