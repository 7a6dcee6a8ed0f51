//! Dividing a mesh among its DNs.

use crate::hw::mesh::{Geometry, Mesh, NodeId, NodeKind};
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
        let (keeper, spine) = spine(mesh);
        let mut free = Area::whole(mesh).without(&spine);
        let mut domains = [Self { dn: keeper, area: Area::NONE }; MAX_DOMAINS];
        for (domain, dn) in domains.iter_mut().zip(dns(mesh)) {
            let area = if dn == keeper { spine } else { free.intersection(&Area::under(mesh, dn)) };
            *domain = Self { dn, area };
            free = free.without(&area);
        }
        for _ in 0..Geometry::MAX_SIDE * Geometry::MAX_SIDE {
            for domain in &mut domains {
                domain.area = domain.area.union(&free.intersection(&domain.area.grown()));
                free = free.without(&domain.area);
            }
        }
        domains.into_iter().filter(|domain| domain.area != Area::NONE)
    }
}

fn dns(mesh: Mesh) -> impl Iterator<Item = NodeId> {
    mesh.all(NodeKind::Dn).map(|dn| dn.id()).take(MAX_DOMAINS)
}

/// The DN for the gateways and its paths to them, chosen to run over the fewest other DNs.
fn spine(mesh: Mesh) -> (NodeId, Area) {
    let choices = dns(mesh).flat_map(|dn| [true, false].map(|x_first| (dn, x_first)));
    let spines = choices.map(|(dn, x_first)| {
        let from = mesh.geometry().coordinates(dn);
        let spine = mesh.all(NodeKind::CcgRa).fold(Area::under(mesh, dn), |spine, gateway| {
            let to = mesh.geometry().coordinates(gateway.id());
            let corner = if x_first { (to.0, from.1) } else { (from.0, to.1) };
            spine.rectangle(from, corner).rectangle(corner, to)
        });
        (dn, spine)
    });
    spines
        .min_by_key(|(_, spine)| {
            (dns(mesh).filter(|&dn| spine.holds(mesh, dn)).count(), spine.len())
        })
        .unwrap_or((mesh.root().id(), Area::NONE))
}
