//! DN domains: which DVM node serves which requesters.

mod area;
mod plan;
mod rules;

pub use area::Area;
pub use rules::DomainFault;
pub(crate) use rules::{Members, check_members};

use super::Targets;
use super::targets::WordOffsets;
use crate::driver::bringup::sam::rnsam::next_sam;
use crate::driver::error::{Error, Setting};
use crate::driver::old::{Cmn, Plan, Section, Session, check_range, config_from_section};
use crate::hw::bus::Bus;
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::hw::regs::Revision;
use crate::hw::regs::dn::*;
use crate::hw::regs::rnsam::rnsam_status;

/// The most DNs that can share a chip's requesters.
pub const MAX_DOMAINS: usize = 4;

/// A DN, and the crosspoints whose RN-Fs, RN-Ds and gateways it serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Domain {
    /// The DN's node ID.
    pub dn: NodeId,
    /// Crosspoints in one piece, among them the DN's own.
    pub area: Area,
}

/// The section of a configuration that divides the requesters among the DNs, and points each
/// RN-SAM at its DN. It can be applied again at run time, while no DVM operation is under way.
///
/// ```
/// use cmn700::NodeId;
/// use cmn700::dvm::{Area, Domain, Domains};
///
/// const HALVES: Domains = Domains::List(&[
///     Domain { dn: NodeId(0x004), area: Area::NONE.rectangle((0, 0), (2, 5)) },
///     Domain { dn: NodeId(0x16c), area: Area::NONE.rectangle((3, 0), (5, 5)) },
/// ]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Domains<'a> {
    /// The DN in the HN-D serves everyone, and forwards to no other.
    Single,
    /// Each crosspoint goes to a DN near it, and all gateways to the same one.
    Nearest,
    /// These, which replace the old ones. A DN that is not named serves nobody.
    List(&'a [Domain]),
}

config_from_section!(Domains<'_>);

/// The offsets of the vectors that list a DN's members.
pub(crate) fn domain_words(revision: Revision) -> WordOffsets {
    let rnf = |word| Some(por_dn_domain_rnf.at(word).offset());
    let rnd1 = por_dn_domain_rnd1.exists_in(revision).then_some(por_dn_domain_rnd1.offset());
    let (rnd, gateways) = (por_dn_domain_rnd.offset(), por_dn_domain_cxra.offset());
    [rnf(0), rnf(1), rnf(2), rnf(3), Some(rnd), rnd1, Some(gateways)]
}

impl Domains<'_> {
    /// The domains on `mesh`, padded with empty ones.
    fn on(&self, mesh: Mesh, main_dn: Node) -> [Domain; MAX_DOMAINS] {
        let mut domains = [Domain { dn: main_dn.id(), area: Area::NONE }; MAX_DOMAINS];
        let mut fill = |from: &mut dyn Iterator<Item = Domain>| {
            domains.iter_mut().zip(from).for_each(|(place, domain)| *place = domain);
        };
        match self {
            Self::Single => {
                fill(&mut core::iter::once(Domain { dn: main_dn.id(), area: Area::whole(mesh) }));
            }
            Self::Nearest => fill(&mut Domain::nearest(mesh)),
            Self::List(list) => fill(&mut list.iter().copied()),
        }
        domains
    }
}

fn check_list(mesh: Mesh, main_dn: Node, list: &[Domain]) -> Result<(), Error> {
    check_range(main_dn, Setting::Domains, list.len() as u32, 1, MAX_DOMAINS as u32)?;
    for (n, &Domain { dn, ref area }) in list.iter().enumerate() {
        mesh.find(NodeKind::Dn, dn).ok_or(Error::NoSuchNode { kind: NodeKind::Dn, id: dn })?;
        if area.without(&Area::whole(mesh)) != Area::NONE {
            return Err(DomainFault::Outside { dn }.into());
        }
        for earlier in list.iter().take(n) {
            if earlier.dn == dn {
                return Err(Error::RepeatedNode { setting: Setting::Domains, id: dn });
            }
            rules::require_apart((earlier.dn, &earlier.area), (dn, area))?;
        }
        rules::require_joined(mesh, dn, area, area)?;
    }
    Ok(())
}

impl Section for Domains<'_> {
    fn declare<'a>(&'a self, plan: &mut Plan<'a>) {
        plan.repeated = plan.repeated.or(plan.domains.then_some(Setting::Domains));
        plan.domains = true;
    }

    fn check(&self, session: &mut Session, plan: &Plan) -> Result<(), Error> {
        session.require(rnsam_status.exists_in(session.revision()), Setting::Domains)?;
        let (mesh, main_dn) = (session.mesh, session.main_dn()?);
        if let Self::List(list) = self {
            check_list(mesh, main_dn, list)?;
        }
        session.require_secure()?;
        let everyone = Targets::all(mesh);
        everyone.check(session)?;
        let members = self.on(mesh, main_dn).map(|domain| (domain.dn, domain.area.members(mesh)));
        Ok(check_members(mesh, &members, &everyone, super::scope::coherent_links(session, plan))?)
    }

    fn write(&self, session: &mut Session) {
        let Ok(main_dn) = session.main_dn() else { return };
        let (mesh, words) = (session.mesh, domain_words(session.revision()));
        let domains = self.on(mesh, main_dn);
        let members = |dn: Node| {
            let domain = domains.iter().find(|domain| domain.dn == dn.id());
            domain.map_or(Targets::NONE, |domain| domain.area.members(mesh))
        };
        let alone = |dn| *self == Self::Single && dn == main_dn;
        // A requester joins its new domain before it leaves the old, so it is never in none.
        for dn in mesh.all(NodeKind::Dn) {
            members(dn).write_members(session, dn, words, true);
            if !alone(dn) {
                session.set(dn, por_dn_aux_ctl, por_dn_aux_ctl::disable_ddn.val(0));
            }
        }
        session.barrier();
        let mut cursor = 0;
        while let Some(sam) = next_sam(session, &mut cursor) {
            if let Some(domain) = domains.iter().find(|domain| domain.area.holds(mesh, sam.id())) {
                session.set(sam, rnsam_status, rnsam_status::dn_nodeid.val(domain.dn.0.into()));
            }
        }
        session.barrier();
        for dn in mesh.all(NodeKind::Dn) {
            members(dn).write(session, dn, words);
            if alone(dn) {
                session.set(dn, por_dn_aux_ctl, por_dn_aux_ctl::disable_ddn.val(1));
            }
        }
    }
}

/// Fails if the domains in force split `gateways`, which has a bit for each logical ID.
pub(crate) fn require_one_domain(session: &mut Session, gateways: u64) -> Result<(), Error> {
    let dns = session.mesh.built(NodeKind::Dn);
    if dns.len() > 1 && gateways & gateways.wrapping_sub(1) != 0 {
        let served = dns.iter().map(|&dn| (dn.id(), session.read(dn, por_dn_domain_cxra).get()));
        rules::require_together(served, gateways)?;
    }
    Ok(())
}

/// Points an RN-SAM that had no power when the domains were applied at the DN of its crosspoint.
pub(crate) fn point_at_its_dn(session: &mut Session, sam: Node) {
    let neighbours = Area::under(session.mesh, sam.id()).members(session.mesh);
    let mut dns = session.mesh.all(NodeKind::Dn);
    let serves = |&dn: &Node| !served_by(session, dn).intersection(&neighbours).is_empty();
    if let Some(dn) = dns.find(serves) {
        session.set(sam, rnsam_status, rnsam_status::dn_nodeid.val(dn.id().0.into()));
    }
}

pub(crate) fn served_by(session: &mut Session, dn: Node) -> Targets {
    match session.read(dn, por_dn_aux_ctl).is_set(por_dn_aux_ctl::disable_ddn) {
        true => Targets::all(session.mesh),
        false => Targets::read(session, dn, domain_words(session.revision())),
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// The requesters that the DN with this ID serves now.
    pub fn domain(&mut self, dn: NodeId) -> Result<Targets, Error> {
        let session = &mut self.session();
        let missing = Error::NoSuchNode { kind: NodeKind::Dn, id: dn };
        let dn = session.mesh.find(NodeKind::Dn, dn).ok_or(missing)?;
        session.require_secure()?;
        Ok(served_by(session, dn))
    }
}
