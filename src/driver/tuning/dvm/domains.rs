//! DN domains: which DVM node serves which requesters.

use super::nearest::{Domain, divide};
use super::vectors::{TargetList, check_targets, decode_dn};
use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Action, Chip, Cmn, Sink, check_range};
use crate::driver::error::{Error, Setting};
use crate::driver::tuning::section::{Sections, Tuning};
use crate::hw::bus::Bus;
use crate::hw::decode::dvm::{Targets, domain_words};
use crate::hw::mesh::{Mesh, Node, NodeId, NodeKind};
use crate::hw::regs::dn::por_dn_aux_ctl;
use crate::hw::regs::rnsam::rnsam_status;
use crate::hw::rules::{
    Area, DomainFault, MAX_DOMAINS, check_members, require_apart, require_joined,
};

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
    /// The DNs share the RN-Fs evenly, each taking the crosspoints near it. One DN gets all
    /// gateways.
    Nearest,
    /// The domains are these, which replace the old ones. A DN that is not named serves nobody.
    List(&'a [Domain]),
}

impl Domains<'_> {
    /// Works out the domains on `mesh`, and puts them into `domains`, which must be
    /// [`Domain::UNUSED`].
    fn lay_out(&self, mesh: Mesh, main_dn: Node, domains: &mut [Domain; MAX_DOMAINS]) {
        match self {
            Self::Single => domains[0] = Domain { dn: main_dn.id(), area: Area::whole(mesh) },
            Self::Nearest => divide(mesh, domains),
            Self::List(list) => domains.iter_mut().zip(*list).for_each(|(to, from)| *to = *from),
        }
    }
}

/// Refuses a list unless each domain has a DN of its own, lies inside the mesh, is in one piece,
/// and overlaps no other.
fn check_list(mesh: Mesh, main_dn: Node, list: &[Domain]) -> Result<(), Error> {
    check_range(main_dn, Setting::Domains, list.len() as u32, 1, MAX_DOMAINS as u32)?;
    for (n, &Domain { dn, ref area }) in list.iter().enumerate() {
        mesh.find(NodeKind::Dn, dn).ok_or(Error::NoSuchNode { kind: NodeKind::Dn, id: dn })?;
        if area.first(false, &Area::whole(mesh)).is_some() {
            return Err(DomainFault::Outside { dn }.into());
        }
        for earlier in list.iter().take(n) {
            if earlier.dn == dn {
                return Err(Error::RepeatedNode { setting: Setting::Domains, id: dn });
            }
            require_apart((earlier.dn, &earlier.area), (dn, area))?;
        }
        require_joined(mesh, dn, area, &mut area.clone())?;
    }
    Ok(())
}

impl Tuning for Domains<'_> {
    fn declare(&self, reach: &mut Reach) {
        reach.new_domains = reach.new_domains.saturating_add(1);
    }

    fn check(&self, chip: &Chip, reach: &Reach, _: Sections) -> Result<(), Error> {
        let (mesh, main_dn) = (chip.mesh, chip.main_dn()?);
        if let Self::List(list) = self {
            check_list(mesh, main_dn, list)?;
        }
        chip.require_secure()?;
        let everyone = Targets::all(mesh);
        check_targets(chip, &everyone)?;
        let mut domains = Domain::UNUSED;
        self.lay_out(mesh, main_dn, &mut domains);
        let members = &mut domains.iter().map(|domain| (domain.dn, domain.area.members(mesh)));
        Ok(check_members(mesh, members, &everyone, reach.coherent_links(chip))?)
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink, _: Sections) {
        let Ok(main_dn) = chip.main_dn() else { return };
        let (mesh, offsets) = (chip.mesh, domain_words(chip.revision()));
        let mut domains = Domain::UNUSED;
        self.lay_out(mesh, main_dn, &mut domains);
        let members = |dn: Node| {
            let domain = domains.iter().find(|domain| domain.dn == dn.id());
            domain.map_or(Targets::NONE, |domain| domain.area.members(mesh))
        };
        let list = |dn| TargetList { sink, dn, offsets, step: Action::Set };
        let alone = (*self == Self::Single).then_some(main_dn);
        // A requester joins its new domain before it leaves the old, so it is never in none.
        mesh.all(NodeKind::Dn).for_each(|dn| list(dn).add(&members(dn)));
        sink.barrier();
        for dn in mesh.all(NodeKind::Dn).filter(|&dn| Some(dn) != alone) {
            sink.set(dn, por_dn_aux_ctl, por_dn_aux_ctl::disable_ddn.val(0));
        }
        sink.barrier();
        for sam in chip.sams() {
            if let Some(domain) = domains.iter().find(|domain| domain.area.holds(mesh, sam.id())) {
                point_at(sink, sam, domain.dn);
            }
        }
        sink.barrier();
        mesh.all(NodeKind::Dn).for_each(|dn| list(dn).replace(&members(dn)));
        if let Some(dn) = alone {
            sink.set(dn, por_dn_aux_ctl, por_dn_aux_ctl::disable_ddn.val(1));
        }
    }
}

fn point_at(sink: &dyn Sink, sam: Node, dn: NodeId) {
    sink.set(sam, rnsam_status, rnsam_status::dn_nodeid.val(dn.0.into()));
}

/// Points an RN-SAM that had no power when the domains were applied at the DN of its crosspoint.
pub(crate) fn point_at_its_dn(chip: &Chip, sink: &dyn Sink, sam: Node) {
    let neighbours = Area::under(chip.mesh, sam.id()).members(chip.mesh);
    let serves =
        |&dn: &Node| !decode_dn(chip, dn).served(chip.mesh).intersection(&neighbours).is_empty();
    if let Some(dn) = chip.mesh.all(NodeKind::Dn).find(serves) {
        point_at(sink, sam, dn.id());
    }
}

impl<B: Bus> Cmn<'_, B> {
    /// Returns the requesters that the DN with this ID serves now.
    pub fn domain(&mut self, dn: NodeId) -> Result<Targets, Error> {
        let chip = &self.chip();
        let missing = Error::NoSuchNode { kind: NodeKind::Dn, id: dn };
        let dn = chip.mesh.find(NodeKind::Dn, dn).ok_or(missing)?;
        chip.require_secure()?;
        Ok(decode_dn(chip, dn).served(chip.mesh))
    }
}
