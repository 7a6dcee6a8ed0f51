//! Dividing a mesh among its DNs.

use crate::hw::mesh::{Mesh, NodeId, NodeKind};
use crate::hw::rules::{Area, MAX_DOMAINS};

/// A DN, and the crosspoints whose RN-Fs, RN-Ds and gateways it serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Domain {
    /// The DN's node ID.
    pub dn: NodeId,
    /// Crosspoints in one piece, among them the DN's own.
    pub area: Area,
}

impl Domain {
    /// The domains that [`Domains::Nearest`](crate::dvm::Domains::Nearest) gives `mesh`.
    ///
    /// One DN first takes a path to every gateway, since any of them may be linked later. Then all
    /// spread at the same pace, which keeps each domain in one piece.
    pub fn nearest(mesh: Mesh) -> impl Iterator<Item = Self> + use<> {
        let mut domains = Self::UNUSED;
        divide(mesh, &mut domains);
        domains.into_iter().filter(|domain| domain.area != Area::NONE)
    }

    /// Room for the domains of any mesh.
    pub(super) const UNUSED: [Self; MAX_DOMAINS] = [Self { dn: NodeId(0), area: Area::NONE }; _];
}

/// Puts the same domains into `domains`, which are unused so far.
pub(super) fn divide(mesh: Mesh, domains: &mut [Domain; MAX_DOMAINS]) {
    let (keeper, x_first) = best_spine(mesh);
    let (spine, mut free) = (spine(mesh, keeper, x_first), Area::whole(mesh));
    free.remove(&spine);
    for (domain, dn) in domains.iter_mut().zip(dns(mesh)) {
        domain.dn = dn;
        if dn == keeper {
            domain.area = spine;
        } else if free.holds(mesh, dn) {
            domain.area.insert(mesh, dn);
        }
        free.remove(&domain.area);
    }
    while domains.iter_mut().fold(false, |grown, domain| domain.area.grow_into(&mut free) | grown) {
    }
}

fn dns(mesh: Mesh) -> impl Iterator<Item = NodeId> {
    mesh.all(NodeKind::Dn).map(|dn| dn.id()).take(MAX_DOMAINS)
}

/// The paths from `dn` to every gateway, each of which goes along one axis and then the other.
fn spine(mesh: Mesh, dn: NodeId, x_first: bool) -> Area {
    let (from, mut spine) = (mesh.geometry().coordinates(dn), Area::under(mesh, dn));
    for gateway in mesh.all(NodeKind::CcgRa) {
        let to = mesh.geometry().coordinates(gateway.id());
        let corner = if x_first { (to.0, from.1) } else { (from.0, to.1) };
        spine = spine.rectangle(from, corner).rectangle(corner, to);
    }
    spine
}

/// The DN and the axis whose spine runs over the fewest other DNs, and is then the shortest.
fn best_spine(mesh: Mesh) -> (NodeId, bool) {
    let choices = dns(mesh).flat_map(|dn| [(dn, true), (dn, false)]);
    let best = choices.min_by_key(|&(dn, x_first)| {
        let spine = spine(mesh, dn, x_first);
        (dns(mesh).filter(|&dn| spine.holds(mesh, dn)).count(), spine.len())
    });
    best.unwrap_or((mesh.root().id(), true))
}
