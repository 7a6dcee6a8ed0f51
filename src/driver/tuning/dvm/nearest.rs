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
    /// One DN first takes a path to every gateway, since any of them may be linked later. Then
    /// whichever has the fewest RN-Fs takes a crosspoint that borders on it, until none is left.
    /// Each choice of that DN and its path is tried, and the most even result is kept.
    pub fn nearest(mesh: Mesh) -> impl Iterator<Item = Self> + use<> {
        let mut domains = Self::UNUSED;
        divide(mesh, &mut domains);
        domains.into_iter().filter(|domain| domain.area != Area::NONE)
    }

    /// Room for the domains of any mesh.
    pub(super) const UNUSED: [Self; MAX_DOMAINS] = [Self { dn: NodeId(0), area: Area::NONE }; _];
}

/// How many working RN-Fs each crosspoint has, by Y and then X.
struct Cores([[u8; SIDE]; SIDE]);

const SIDE: usize = Geometry::MAX_SIDE as usize;

impl Cores {
    fn at(&self, (x, y): (u8, u8)) -> u16 {
        self.0[usize::from(y) % SIDE][usize::from(x) % SIDE].into()
    }
}

/// Puts the same domains into `domains`.
// The table of cores must have left the stack before the caller checks the result.
#[inline(never)]
pub(super) fn divide(mesh: Mesh, domains: &mut [Domain; MAX_DOMAINS]) {
    let cores = &mut Cores([[0; SIDE]; SIDE]);
    for (x, y) in mesh.all(NodeKind::RnF).map(|rnf| mesh.geometry().coordinates(rnf.id())) {
        let count = &mut cores.0[usize::from(y) % SIDE][usize::from(x) % SIDE];
        *count = count.saturating_add(1);
    }
    // Plain loops, as nested iterators would take more stack.
    let (mut least, mut best) = ((u32::MAX, u32::MAX), (mesh.root().id(), true));
    for keeper in dns(mesh) {
        for x_first in [true, false] {
            let spine = &spine(mesh, keeper, x_first);
            let cost = (spread(mesh, cores, keeper, spine, domains), spine.len());
            if cost < least {
                (least, best) = (cost, (keeper, x_first));
            }
        }
    }
    spread(mesh, cores, best.0, &spine(mesh, best.0, best.1), domains);
}

/// Shares out the mesh, of which `keeper` already has `spine`. Returns the sum of the squares of
/// the domains' RN-Fs, which is least when they are equal.
fn spread(
    mesh: Mesh,
    cores: &Cores,
    keeper: NodeId,
    spine: &Area,
    domains: &mut [Domain; MAX_DOMAINS],
) -> u32 {
    let (mut free, mut loads) = (Area::whole(mesh), [0_u16; MAX_DOMAINS]);
    free.remove(spine);
    for ((domain, load), dn) in domains.iter_mut().zip(&mut loads).zip(dns(mesh)) {
        *domain = Domain { dn, area: if dn == keeper { *spine } else { Area::NONE } };
        if free.holds(mesh, dn) {
            domain.area.insert(mesh, dn);
        }
        free.remove(&domain.area);
        *load = domain.area.iter().map(|at| cores.at(at)).sum();
    }
    // What is free only shrinks, so a domain that is hemmed in stays so.
    let mut can_grow = [true; MAX_DOMAINS];
    while let Some(((domain, load), can_grow)) =
        (domains.iter_mut().zip(&mut loads).zip(&mut can_grow))
            .filter(|(_, can_grow)| **can_grow)
            .min_by_key(|((_, load), _)| **load)
    {
        match domain.area.take_nearest(&mut free, mesh.geometry().coordinates(domain.dn)) {
            Some(at) => *load += cores.at(at),
            None => *can_grow = false,
        }
    }
    loads.iter().map(|&load| u32::from(load).pow(2)).sum()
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
