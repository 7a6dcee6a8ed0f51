//! The rules for DN domains. They are checked only when DVM traffic is sent, so firmware may write
//! the registers in any order.

use super::dn::Dn;
use crate::hw::decode::dvm::{Targets, domain_words};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::Block;
use crate::hw::regs::dn::{por_dn_aux_ctl, por_dn_domain_rnf};
use crate::hw::regs::rnsam::rnsam_status;
use crate::hw::rules::check_members;
use crate::model::{Hit, Model, Rule};

impl Model {
    /// Follows a write that may bear on the domains.
    #[inline]
    pub(in crate::model) fn dvm_written(&mut self, hit: &Hit) {
        if !self.dvm.is_built() {
            return;
        }
        let changed = hit.old ^ hit.new;
        let reassigns = if hit.on(rnsam_status).is_some() {
            rnsam_status::dn_nodeid.read(changed) != 0
        } else if hit.on(por_dn_aux_ctl).is_some() {
            por_dn_aux_ctl::disable_ddn.is_set(changed)
        } else {
            let lists = || domain_words(self.revision()).contains(&Some(hit.register.offset()));
            hit.register.block == Block::Dn && changed != 0 && lists()
        };
        self.dvm.judged &= !reassigns && hit.register.block != Block::CcgRa;
        let rule = Rule::Assumed("domains must not change between a DVM operation and its Sync");
        self.flag_if(reassigns && self.dvm.unsynced != 0, hit, rule);
    }

    /// Returns the index of the DN that `sender` sends to, and reports what is wrong with that choice.
    pub(super) fn dn_for(&mut self, sender: Node, pc: Option<u64>) -> Option<usize> {
        if !core::mem::replace(&mut self.dvm.judged, true) {
            self.judge_domains(pc);
        }
        let index = Dn::serving(self, sender);
        let rule = match index.map(|index| Dn::new(self, self.dvm.dns[index].0)) {
            None => Rule::IllegalValue("dn_nodeid names no DN, so a DVM operation is lost"),
            Some(dn)
                if self.dvm.present.contains(sender.kind(), sender.logical_id())
                    && !dn.domain().contains(sender.kind(), sender.logical_id()) =>
            {
                Rule::Assumed("a requester must send to the DN whose domain it is in")
            }
            Some(_) => return index,
        };
        self.flag_traffic(rule, self.status_offset(sender.id()), pc);
        index
    }

    #[cold]
    fn judge_domains(&mut self, pc: Option<u64>) {
        let dns = self.dvm.dns.iter().map(|(dn, _)| Dn::new(self, *dn));
        let Some(first) = self.dvm.dns.first().filter(|_| !dns.clone().any(|dn| dn.is_alone()))
        else {
            return;
        };
        let domains = &mut dns.map(|dn| (dn.node.id(), dn.domain()));
        if let Err(fault) = check_members(
            self.mesh(),
            domains,
            &self.dvm.present,
            self.dvm_gateways().gateway_bits(),
        ) {
            let offset = first.0.address(por_dn_domain_rnf.at(0).offset());
            self.flag_traffic(Rule::Domains(fault), offset, pc);
        }
    }

    /// The gateways that carry DVM to another chip.
    pub(super) fn dvm_gateways(&self) -> Targets {
        let linked = self.mesh().all(NodeKind::CcgRa).filter(|&it| self.carries_dvm(it));
        linked.fold(Targets::NONE, |linked, agent| linked.gateways(&[agent.logical_id()]))
    }
}
