//! Finding the translations that an invalidation missed, and the register to blame.

use super::dn::Dn;
use super::journey::Journey;
use super::{Network, Operation, Requester};
use crate::hw::decode::dvm::Targets;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::dn::{
    por_dn_cfg_ctl, por_dn_domain_cxra, por_dn_domain_rnd, por_dn_domain_rnf, por_dn_vmf_ctrl,
};
use crate::model::{Model, Rule};
use core::ops::DerefMut;

/// A translation that is still in a TLB after it was invalidated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{holder} keeps a stale translation of VMID {vmid}: {cause}")]
#[non_exhaustive]
pub struct Stale {
    /// Whose TLB it is.
    pub holder: Requester,
    /// Whose translation it is.
    pub vmid: u16,
    /// Why the invalidation did not take it out.
    pub cause: Cause,
}

/// Why an invalidation missed a requester.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is")]
pub enum Cause {
    #[error("the VMID filter leaves it out")]
    Filtered,
    #[error("the VMID filter leaves out the gateway to its chip")]
    GatewayFiltered,
    #[error("the broadcast controls keep the invalidation on the sender's chip")]
    KeptOnChip,
    #[error("no gateway in a domain has a link to its chip that carries DVM")]
    NoLink,
    #[error("it is in no DN's domain")]
    Unserved,
    #[error("the DN ends Armv8.4 operations")]
    Terminated,
    #[error("the invalidation reached no DN")]
    NoDn,
    #[error("it answered the snoop with an error")]
    SnoopFailed,
}

/// A cause, and the offset of the register behind it.
type Blame = (Cause, u32);

impl<M: DerefMut<Target = Model>> Network<'_, M> {
    /// Reports each requester that still holds something that `operation` covers, and counts them.
    pub(super) fn report_stale(&mut self, journey: &Journey, operation: &Operation) -> u32 {
        let mut count = 0;
        for chip in 0..self.chips.len() {
            let holders = self.chips[chip].dvm.holders.intersection(&self.chips[chip].dvm.present);
            let spared =
                if journey.failed { holders } else { holders.without(&journey.snooped[chip]) };
            for place in spared.places() {
                let Some(member) = self.chips[chip].dvm.member(place) else { continue };
                let Some(translation) = member.tlb.covered_by(operation) else { continue };
                let (kind, logical_id) = (member.node.kind(), member.node.logical_id());
                let holder = Requester { chip: chip as u8, kind, logical_id };
                let (blamed, (cause, offset)) = self.blame(journey, operation, holder);
                let rule = Rule::Stale(Stale { holder, vmid: translation.vmid, cause });
                self.chips[blamed].flag_traffic(rule, offset, self.pc);
                count += 1;
            }
        }
        count
    }

    /// Finds why `holder` was missed. Returns the chip that has the register to blame, with the blame.
    #[cold]
    fn blame(&self, journey: &Journey, operation: &Operation, holder: Requester) -> (usize, Blame) {
        let (home, chip) = (usize::from(journey.from.chip), usize::from(holder.chip));
        let blamed = if journey.entered[chip].is_some() { chip } else { home };
        let model = &self.chips[blamed];
        let Some(entry) = journey.entered[blamed] else {
            return (home, (Cause::NoDn, model.status_offset(journey.sender.id())));
        };
        let blame = if Dn::new(model, entry).terminates(operation) {
            (Cause::Terminated, entry.address(por_dn_cfg_ctl.offset()))
        } else if blamed != chip {
            blame_gateways(model, entry, operation)
        } else if journey.snooped[chip].contains(holder.kind, holder.logical_id) {
            (Cause::SnoopFailed, entry.address(0))
        } else {
            blame_domain(model, entry, operation, holder)
        };
        (blamed, blame)
    }
}

/// The DNs that serve any of `members`.
fn serving<'a>(model: &'a Model, members: &'a Targets) -> impl Iterator<Item = Dn<'a>> {
    let dns = model.dvm.dns.iter().map(|(dn, _)| Dn::new(model, *dn));
    dns.filter(|dn| !dn.domain().intersection(members).is_empty())
}

fn blame_domain(model: &Model, entry: Node, operation: &Operation, holder: Requester) -> Blame {
    let only = Targets::only(holder.kind, holder.logical_id);
    let blame = serving(model, &only).find_map(|dn| match dn.choose(Some(operation)).filter {
        _ if dn.terminates(operation) => {
            Some((Cause::Terminated, dn.node.address(por_dn_cfg_ctl.offset())))
        }
        slot => Some((Cause::Filtered, dn.node.address(por_dn_vmf_ctrl.at(slot?).offset()))),
    });
    let members = match holder.kind {
        NodeKind::RnF => por_dn_domain_rnf.at(holder.logical_id / 64).offset(),
        _ => por_dn_domain_rnd.offset(),
    };
    blame.unwrap_or((Cause::Unserved, entry.address(members)))
}

fn blame_gateways(model: &Model, entry: Node, operation: &Operation) -> Blame {
    let linked = model.dvm_gateways();
    let blame = serving(model, &linked).find_map(|dn| {
        let choice = dn.choose(Some(operation));
        if choice.stays_on_chip {
            return Some((Cause::KeptOnChip, dn.node.address(por_dn_cfg_ctl.offset())));
        }
        let slot = choice.filter.filter(|_| !linked.without(&choice.targets).is_empty())?;
        Some((Cause::GatewayFiltered, dn.node.address(por_dn_vmf_ctrl.at(slot).offset())))
    });
    blame.unwrap_or((Cause::NoLink, entry.address(por_dn_domain_cxra.offset())))
}
