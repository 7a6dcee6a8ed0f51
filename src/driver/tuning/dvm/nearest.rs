//! Dividing a mesh among its DNs.

use crate::hw::mesh::{Geometry, Mesh, NodeId, NodeKind};
use crate::hw::rules::{Area, MAX_DOMAINS};

/// A DN, and the crosspoints whose RN-Fs, RN-Ds and gateways it serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Domain {
    /// The DN's node ID.
    pub dn: NodeId,
    /// The crosspoints. They must be in one piece, and include the DN's own.
    pub area: Area,
}

impl Domain {
    /// Returns the domains that [`Domains::Nearest`](crate::dvm::Domains::Nearest) gives `mesh`.
    ///
    /// Linked gateways must share a domain, and any gateway may be linked later. So one DN first
    /// takes a path to every gateway. Then the domain with the fewest RN-Fs takes a free crosspoint
    /// next to it, again and again, until none is left. Every choice of that first DN and its paths
    /// is tried, and the most even result is kept.
    pub fn nearest(mesh: Mesh) -> impl Iterator<Item = Self> + use<> {
        let mut domains = Self::UNUSED;
        divide(mesh, &mut domains);
        domains.into_iter().filter(|domain| domain.area != Area::NONE)
    }

    /// Empty domains, as many as any mesh can have.
    pub(super) const UNUSED: [Self; MAX_DOMAINS] = [Self { dn: NodeId(0), area: Area::NONE }; _];
}

/// How many working RN-Fs each crosspoint has, by Y and then X.
struct RnfCounts([[u8; SIDE]; SIDE]);

const SIDE: usize = Geometry::MAX_SIDE as usize;

impl RnfCounts {
    fn at(&self, (x, y): (u8, u8)) -> u16 {
        self.0[usize::from(y) % SIDE][usize::from(x) % SIDE].into()
    }
}

/// Puts the domains that [`Domain::nearest`] describes into `domains`.
#[inline(never)] // The table of counts must leave the stack before the caller checks the result.
pub(super) fn divide(mesh: Mesh, domains: &mut [Domain; MAX_DOMAINS]) {
    let rnfs = &mut RnfCounts([[0; SIDE]; SIDE]);
    for (x, y) in mesh.all(NodeKind::RnF).map(|rnf| mesh.geometry().coordinates(rnf.id())) {
        let count = &mut rnfs.0[usize::from(y) % SIDE][usize::from(x) % SIDE];
        *count = count.saturating_add(1);
    }
    // These are plain loops, because nested iterators would take more stack.
    let (mut least, mut best) = ((u32::MAX, u32::MAX), (mesh.root().id(), true));
    for gateway_dn in dns(mesh) {
        for x_first in [true, false] {
            let paths = &paths_to_gateways(mesh, gateway_dn, x_first);
            let cost = (grow_domains(mesh, rnfs, gateway_dn, paths, domains), paths.len());
            if cost < least {
                (least, best) = (cost, (gateway_dn, x_first));
            }
        }
    }
    grow_domains(mesh, rnfs, best.0, &paths_to_gateways(mesh, best.0, best.1), domains);
}

/// Divides the mesh, starting from `gateway_dn` with its `paths`, and from each other DN with its
/// own crosspoint. Returns the sum of the squares of the domains' RN-F counts, which is least when
/// the counts are equal.
fn grow_domains(
    mesh: Mesh,
    rnfs: &RnfCounts,
    gateway_dn: NodeId,
    paths: &Area,
    domains: &mut [Domain; MAX_DOMAINS],
) -> u32 {
    let (mut free, mut loads) = (Area::whole(mesh), [0_u16; MAX_DOMAINS]);
    free.remove(paths);
    for ((domain, load), dn) in domains.iter_mut().zip(&mut loads).zip(dns(mesh)) {
        *domain = Domain { dn, area: if dn == gateway_dn { *paths } else { Area::NONE } };
        if free.holds(mesh, dn) {
            domain.area.insert(mesh, dn);
        }
        free.remove(&domain.area);
        *load = domain.area.iter().map(|at| rnfs.at(at)).sum();
    }
    // The free area only shrinks, so a domain that cannot grow now never will.
    let mut can_grow = [true; MAX_DOMAINS];
    while let Some(((domain, load), can_grow)) =
        (domains.iter_mut().zip(&mut loads).zip(&mut can_grow))
            .filter(|(_, can_grow)| **can_grow)
            .min_by_key(|((_, load), _)| **load)
    {
        match domain.area.take_nearest(&mut free, mesh.geometry().coordinates(domain.dn)) {
            Some(at) => *load += rnfs.at(at),
            None => *can_grow = false,
        }
    }
    loads.iter().map(|&load| u32::from(load).pow(2)).sum()
}

fn dns(mesh: Mesh) -> impl Iterator<Item = NodeId> {
    mesh.all(NodeKind::Dn).map(|dn| dn.id()).take(MAX_DOMAINS)
}

/// Returns the crosspoints on the way from `dn` to every gateway. Each path runs along one axis and
/// then along the other.
fn paths_to_gateways(mesh: Mesh, dn: NodeId, x_first: bool) -> Area {
    let (from, mut paths) = (mesh.geometry().coordinates(dn), Area::under(mesh, dn));
    for gateway in mesh.all(NodeKind::CcgRa) {
        let to = mesh.geometry().coordinates(gateway.id());
        let corner = if x_first { (to.0, from.1) } else { (from.0, to.1) };
        paths = paths.rectangle(from, corner).rectangle(corner, to);
    }
    paths
}
