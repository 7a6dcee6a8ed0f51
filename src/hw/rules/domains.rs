//! The rules for DVM domains. A *domain* is the set of requesters and gateways to which one DN
//! sends invalidations.

use super::area::Area;
use crate::hw::decode::dvm::Targets;
use crate::hw::explained::explained;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};

/// The most DNs that can share a chip's requesters.
pub const MAX_DOMAINS: usize = 4;

explained! {
    /// What is wrong with a set of domains.
    #[derive(PartialOrd, Ord)]
    pub enum DomainFault {
        Outside { dn: NodeId } => "the domain of DN {} reaches outside the mesh", dn;
        Overlap { first: NodeId, second: NodeId, x: u8, y: u8 }
            => "the domains of DNs {} and {} share crosspoint ({}, {})", first, second, x, y;
        Unserved { kind: NodeKind, logical_id: u16 }
            => "the {} with logical ID {} is in no DN's domain", kind, logical_id;
        Scattered { dn: NodeId, x: u8, y: u8 }
            => "crosspoint ({}, {}) is in the domain of DN {}, but not joined to that DN", x, y, dn;
        SplitGateways { first: NodeId, second: NodeId }
            => "the domains of DNs {} and {} both have linked gateways, so DVM can deadlock",
            first, second;
    }
}

/// A DN and the members of its domain.
pub type Members = (NodeId, Targets);

/// Checks the domains that the DNs' registers describe. They must not overlap, each must be
/// contiguous, together they must cover `everyone`, and the `linked` gateways must all be in one.
///
/// The registers do not say to which domain a crosspoint without a member belongs. So any domain
/// may use such a crosspoint to be contiguous.
pub fn check_members(
    mesh: Mesh,
    domains: &mut dyn Iterator<Item = Members>,
    everyone: &Targets,
    linked: u64,
) -> Result<(), DomainFault> {
    // Each entry of `found` has a DN, the crosspoints of that DN and its members, and its gateways.
    let (mut found, mut unserved) = ([(NodeId(0), Area::NONE, 0); MAX_DOMAINS], *everyone);
    for place in &mut found {
        let Some((dn, members)) = &domains.next() else { break };
        *place = (*dn, occupied(mesh, *dn, members), members.gateway_bits());
        unserved = unserved.without(members);
    }
    for (n, (dn, own, _)) in found.iter().enumerate() {
        let mut room = Area::whole(mesh);
        for (_, (other, theirs, _)) in found.iter().enumerate().filter(|&(m, _)| m != n) {
            require_apart((*dn, own), (*other, theirs))?;
            room.remove(theirs);
        }
        require_joined(mesh, *dn, own, &mut room)?;
    }
    match unserved.iter().next() {
        Some((kind, logical_id)) => Err(DomainFault::Unserved { kind, logical_id }),
        None => require_together(found.iter().map(|&(dn, _, gateways)| (dn, gateways)), linked),
    }
}

/// The crosspoints of a DN and of its members. A DN without members occupies none.
fn occupied(mesh: Mesh, dn: NodeId, members: &Targets) -> Area {
    let mut area = Area::NONE;
    let is_member = |it: &&Node| !it.is_harvested() && members.contains(it.kind(), it.logical_id());
    for node in mesh.nodes().iter().filter(is_member) {
        area.insert(mesh, node.id());
        area.insert(mesh, dn);
    }
    area
}

/// Fails if the areas of two DNs share a crosspoint.
pub fn require_apart(
    (first, one): (NodeId, &Area),
    (second, other): (NodeId, &Area),
) -> Result<(), DomainFault> {
    let shared = one.first(true, other);
    shared.map_or(Ok(()), |(x, y)| Err(DomainFault::Overlap { first, second, x, y }))
}

/// Fails unless every crosspoint of `area` can be reached from `dn` without leaving `room`. The
/// crosspoints that can be reached are removed from `room`.
pub fn require_joined(
    mesh: Mesh,
    dn: NodeId,
    area: &Area,
    room: &mut Area,
) -> Result<(), DomainFault> {
    let mut joined = Area::NONE;
    if room.holds(mesh, dn) {
        joined.insert(mesh, dn);
    }
    while joined.grow_into(room) {}
    let cut_off = area.first(false, &joined);
    cut_off.map_or(Ok(()), |(x, y)| Err(DomainFault::Scattered { dn, x, y }))
}

/// Fails if more than one of `domains` has a gateway that is `linked`. Each domain is a DN and its
/// gateways, and each set of gateways has a bit for each logical ID.
pub fn require_together(
    domains: impl Iterator<Item = (NodeId, u64)>,
    linked: u64,
) -> Result<(), DomainFault> {
    let mut holder = None;
    for (second, _) in domains.filter(|(_, gateways)| gateways & linked != 0) {
        if let Some(first) = holder.replace(second) {
            return Err(DomainFault::SplitGateways { first, second });
        }
    }
    Ok(())
}
