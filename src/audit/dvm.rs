//! The DN domains and the VMID filters.

use super::{Audit, Problem, digest, typical};
use crate::dvm::{
    FILTER_SLOTS, Filter, MAX_DOMAINS, Targets, check_members, domain_words, filter_in,
    linked_gateways, require_broadcast,
};
use crate::error::Error;
use crate::mesh::{Node, NodeId, NodeKind};
use crate::regs::Revision;
use crate::regs::dn::{por_dn_aux_ctl, por_dn_cfg_ctl, por_dn_domain_rnf, por_dn_vmf_ctrl};
use crate::regs::rnsam::rnsam_status;

impl Audit<'_, '_> {
    #[inline(never)]
    pub(super) fn dvm(&self) {
        let linked = self.with_session(linked_gateways);
        self.domains(linked);
        self.filters();
        for dn in self
            .mesh
            .all(NodeKind::Dn)
            .filter(|_| self.mesh.revision() == Revision::R3 && linked != 0)
        {
            if let Err(Error::WouldLoseCoherency { setting }) =
                require_broadcast(self.read(dn, por_dn_cfg_ctl).get())
            {
                self.flag(dn, por_dn_cfg_ctl, Problem::KeptOnChip { setting });
            }
        }
    }

    fn domains(&self, linked: u64) {
        let mut dns = self.mesh.all(NodeKind::Dn);
        let Some(first) = dns.clone().next() else { return };
        let mut domains = [(first.id(), Targets::NONE); MAX_DOMAINS];
        if let Some(alone) = dns
            .clone()
            .find(|&dn| self.read(dn, por_dn_aux_ctl).is_set(por_dn_aux_ctl::disable_ddn))
        {
            domains[0] = (alone.id(), Targets::all(self.mesh));
        } else {
            for (domain, dn) in domains.iter_mut().zip(&mut dns) {
                *domain =
                    (dn.id(), Targets::decode(domain_words(self.mesh.revision()), self.reader(dn)));
            }
        }
        let verdict = check_members(self.mesh, &domains, &Targets::all(self.mesh), linked);
        if let Err(fault) = verdict {
            self.flag(first, por_dn_domain_rnf.at(0), Problem::Domains { fault });
        }
        for sam in
            self.mesh.all(NodeKind::RnSam).filter(|_| rnsam_status.exists_in(self.mesh.revision()))
        {
            let named = NodeId(self.read(sam, rnsam_status).read(rnsam_status::dn_nodeid) as u16);
            // While the domains are at fault, they cannot say whose a requester is.
            let owner = [NodeKind::RnF, NodeKind::RnD]
                .into_iter()
                .filter(|_| verdict.is_ok())
                .find_map(|kind| {
                    let requester = self.mesh.find(kind, sam.id())?;
                    domains
                        .iter()
                        .find(|(_, members)| members.contains(kind, requester.logical_id()))
                });
            if self.mesh.find(NodeKind::Dn, named).is_none()
                || owner.is_some_and(|(dn, _)| *dn != named)
            {
                self.flag(sam, rnsam_status, Problem::WrongDn { named });
            }
        }
    }

    fn filter(&self, dn: Node, slot: u16) -> Option<Filter> {
        self.with_session(|session| filter_in(session, dn, slot))
    }

    fn filters(&self) {
        let working = Targets::all(self.mesh);
        let table =
            |dn| (0..FILTER_SLOTS).filter_map(move |slot| Some((slot, self.filter(dn, slot)?)));
        let table_digest = |dn| {
            let digests = table(dn).map(|(_, it)| {
                digest(
                    it.targets
                        .places()
                        .map(|place| place as u64)
                        .chain([it.vmid.into(), it.mask.into()]),
                )
            });
            digests.fold(0, u64::wrapping_add)
        };
        let Some(model) = typical(self.mesh.all(NodeKind::Dn), table_digest) else { return };
        for dn in self.mesh.all(NodeKind::Dn) {
            for (slot, filter) in
                table(dn).filter(|(_, it)| it.targets.intersection(&working).is_empty())
            {
                self.flag(dn, por_dn_vmf_ctrl.at(slot), Problem::NoTargets { vmid: filter.vmid });
            }
            let only_in = |one, other| {
                table(one).find(|(_, it)| table(other).all(|(_, theirs)| theirs != *it))
            };
            if dn != model
                && let Some((slot, _)) = only_in(dn, model).or_else(|| only_in(model, dn))
            {
                self.flag(
                    dn,
                    por_dn_vmf_ctrl.at(slot),
                    Problem::FiltersDiffer { other: model.id() },
                );
            }
        }
    }
}
