//! The DN domains and the VMID filters.

use super::{Audit, Problem, Vote, digest};
use crate::driver::bringup::reach::{kept_on_chip, linked_gateways};
use crate::hw::decode::dvm::{Dn, FILTER_SLOTS, Filter, Targets};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::dn::{por_dn_cfg_ctl, por_dn_domain_rnf, por_dn_vmf_ctrl};
use crate::hw::regs::rnsam::rnsam_status;
use crate::hw::rules::{MAX_DOMAINS, Members, check_members};

impl Audit<'_, '_> {
    /// Checks the domains and the filters, and that invalidations reach the linked chips.
    pub(super) fn check_dvm(&self) {
        let linked = linked_gateways(self.chip);
        self.check_domains(linked);
        self.check_filters();
        if !self.chip.features().dvm_broadcast_controls || linked == 0 {
            return;
        }
        for dn in self.mesh.all(NodeKind::Dn) {
            if let Some(setting) = kept_on_chip(self.read(dn, por_dn_cfg_ctl).get()) {
                self.flag(dn, por_dn_cfg_ctl, Problem::KeptOnChip { setting });
            }
        }
    }

    fn decode_dn(&self, dn: Node) -> Dn<impl Fn(u16) -> u64> {
        Dn::new(self.reader(dn), self.mesh.revision())
    }

    /// Checks that the DNs divide the requesters soundly. `linked` has a bit for each gateway that
    /// has a coherent link.
    fn check_domains(&self, linked: u64) {
        let Some(first) = self.mesh.all(NodeKind::Dn).next() else { return };
        let domains = &mut [(first.id(), Targets::NONE); MAX_DOMAINS];
        self.read_domains(domains);
        let verdict = check_members(
            self.mesh,
            &mut domains.iter().copied(),
            &Targets::all(self.mesh),
            linked,
        );
        if let Err(fault) = verdict {
            self.flag(first, por_dn_domain_rnf.at(0), Problem::Domains { fault });
        }
        if rnsam_status.exists_in(self.mesh.revision()) {
            // Faulty domains cannot say which DN a requester belongs to.
            self.check_dn_pointers(if verdict.is_ok() { domains } else { &[] });
        }
    }

    /// Fills `domains` with each DN and its members. If one DN is set to serve everyone alone, the
    /// other DNs do not count.
    fn read_domains(&self, domains: &mut [Members]) {
        let dns = self.mesh.all(NodeKind::Dn);
        let alone = (dns.clone()).find(|&dn| self.decode_dn(dn).is_alone());
        let counted = dns.filter(|&dn| alone.is_none_or(|alone| alone == dn));
        for (domain, dn) in domains.iter_mut().zip(counted) {
            *domain = (dn.id(), self.decode_dn(dn).served(self.mesh));
        }
    }

    /// Checks that each RN-SAM sends DVM operations to a DN, and to the DN whose domain holds its
    /// requester. An RN-I has no DVM operations to send, so what its RN-SAM names does not matter.
    fn check_dn_pointers(&self, domains: &[Members]) {
        let is_rni = |id| {
            self.mesh.find(NodeKind::RnI, id).is_some()
                && self.mesh.find(NodeKind::CcgHa, id).is_none()
        };
        for sam in self.mesh.all(NodeKind::RnSam).filter(|sam| !is_rni(sam.id())) {
            let named = NodeId(self.read(sam, rnsam_status).read(rnsam_status::dn_nodeid) as u16);
            let find = |kind| self.mesh.find(kind, sam.id());
            let owner = find(NodeKind::RnF).or_else(|| find(NodeKind::RnD)).and_then(|it| {
                domains.iter().find(|(_, members)| members.contains(it.kind(), it.logical_id()))
            });
            if self.mesh.find(NodeKind::Dn, named).is_none()
                || owner.is_some_and(|(dn, _)| *dn != named)
            {
                self.flag(sam, rnsam_status, Problem::WrongDn { named });
            }
        }
    }

    /// Returns a digest of the filter in `slot`, if the slot is valid.
    fn filter_digest(&self, dn: Node, slot: u16) -> Option<u64> {
        let Filter { vmid, mask, targets } = self.decode_dn(dn).filter(slot)?;
        Some(digest([digest(targets.words().iter().copied()), vmid.into(), mask.into()]))
    }

    /// Checks that every filter has a target, and that all DNs hold the same filters, in any order.
    fn check_filters(&self) {
        let table =
            |dn| (0..FILTER_SLOTS).filter_map(move |n| Some((n, self.filter_digest(dn, n)?)));
        let table_digest = |dn| table(dn).fold(0_u64, |sum, (_, it)| sum.wrapping_add(it));
        let Some(typical) = Vote::of(&mut self.mesh.all(NodeKind::Dn), &table_digest).winner()
        else {
            return;
        };
        let only_in =
            |one, other| table(one).find(|(_, it)| table(other).all(|(_, theirs)| theirs != *it));
        for dn in self.mesh.all(NodeKind::Dn) {
            self.check_filter_targets(dn);
            if dn != typical
                && let Some((slot, _)) = only_in(dn, typical).or_else(|| only_in(typical, dn))
            {
                let problem = Problem::FiltersDiffer { other: typical.id() };
                self.flag(dn, por_dn_vmf_ctrl.at(slot), problem);
            }
        }
    }

    fn check_filter_targets(&self, dn: Node) {
        for slot in 0..FILTER_SLOTS {
            if let Some(filter) = &self.decode_dn(dn).filter(slot)
                && !filter.reaches_anyone(self.mesh)
            {
                self.flag(dn, por_dn_vmf_ctrl.at(slot), Problem::NoTargets { vmid: filter.vmid });
            }
        }
    }
}
