//! The error records: logging into them, and the rules for clearing them.

use super::{Hit, Model};
use crate::driver::diagnostics::ras::{
    Fault, Gravity, Misc, Space, nodes_with_records, record_index,
};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::Field;
use crate::hw::regs::ras::{erraddr, errctlr, errstatus, por_cfgm_errgsr_mxp};

impl Model {
    /// Makes `node` detect an error. Returns whether it was logged, which needs a node with a record
    /// that firmware has turned on. The record keeps the first error of the gravest kind.
    ///
    /// A gateway takes the number of the fault's `requester` as an agent ID.
    pub fn log_error(&mut self, node: Node, fault: Fault) -> bool {
        let index = record_index(fault.space);
        let has_records = node.kind().block().has_records(self.revision());
        if !has_records || !self.peek(node, errctlr.at(index)).is_set(errctlr::ED) {
            return false;
        }
        let held = Gravity::worst(self.peek(node, errstatus.at(index)).get());
        let mut status = errstatus::V.val(1) + fault.gravity.flag().val(1);
        if held == Some(fault.gravity) {
            status += errstatus::OF.val(1);
        } else if held < Some(fault.gravity) {
            let address = fault.address.filter(|_| node.kind() != NodeKind::Xp);
            if let Some(address) = address {
                self.poke(
                    node,
                    erraddr.at(index),
                    erraddr::ADDR.val(address) + erraddr::NS.val(index.into()),
                );
            }
            let misc = Misc::of(node.kind(), fault.space, self.revision())
                .filter(|_| fault.cause.is_some() || fault.requester.is_some());
            if let Some(misc) = &misc {
                let cause = misc
                    .cause
                    .zip(fault.cause)
                    .map_or(0, |(field, it)| field.val(it.code().into()).value);
                let source = misc.source.zip(fault.requester);
                let source = source.map_or(0, |(field, id)| field.val(id.0.into()).value);
                self.set_raw(node, misc.offset, cause | source);
            }
            status += errstatus::AV.val(address.is_some().into())
                + errstatus::MV.val(misc.is_some().into())
                + errstatus::OF.val(0);
        }
        self.poke(node, errstatus.at(index), status);
        true
    }

    /// Whether any record of this security state asks for an interrupt.
    pub fn error_interrupt(&self, space: Space) -> bool {
        nodes_with_records(self.mesh()).any(|node| {
            let status = self.peek(node, errstatus.at(record_index(space)));
            let control = self.peek(node, errctlr.at(record_index(space)));
            [
                (errstatus::UE, errctlr::UI),
                (errstatus::DE, errctlr::FI),
                (errstatus::CE, errctlr::CFI),
            ]
            .into_iter()
            .any(|(logged, enabled)| status.is_set(logged) && control.is_set(enabled))
        })
    }

    /// Brings one of the root's summaries up to date, if that is what `hit` reads. Of a node's two
    /// bits, the lower is assumed to stand for an uncorrected error, and the upper for any other.
    pub(super) fn summarise_errors(&mut self, hit: &Hit) {
        use NodeKind::{CcgHa, CcgLa, CxHa, HnF, HnI, HnP, HnS, Mtsx, Sbsx, Xp};
        /// The kinds of node that share a summary. Each group has a row of Secure registers, and
        /// then a row of Non-secure ones.
        const GROUPS: [&[NodeKind]; 6] =
            [&[Xp], &[HnI, HnP], &[HnF, HnS], &[Sbsx], &[CcgHa, CcgLa, CxHa], &[Mtsx]];
        const ROW: u16 = 8;
        const NODES_IN_EACH: u16 = 32;
        let offset = hit.register.offset();
        let number = offset.wrapping_sub(por_cfgm_errgsr_mxp.at(0).offset()) / 8;
        let Some(kinds) = GROUPS.get(usize::from(number / ROW / 2)) else { return };
        let members = nodes_with_records(self.mesh()).filter(|node| kinds.contains(&node.kind()));
        let own = members.filter(|node| node.logical_id() / NODES_IN_EACH == number % ROW);
        let summary = own.fold(0, |summary, node| {
            let status = self.peek(node, errstatus.at(number / ROW % 2));
            let lesser = status.is_set(errstatus::DE) || status.is_set(errstatus::CE);
            let bits = u64::from(status.is_set(errstatus::UE)) | u64::from(lesser) << 1;
            summary | bits << (2 * (node.logical_id() % NODES_IN_EACH))
        });
        self.set_raw(hit.node, offset, summary);
    }

    /// Puts back the status bits that cannot be cleared while others stay set.
    pub(super) fn error_record_written(&mut self, hit: &Hit) {
        let Some((_, old, new)) = hit.within(errstatus) else { return };
        let (old, mut status) = (old.get(), new.get());
        let bits = |fields: &[Field<errstatus::Register>]| {
            fields.iter().fold(0, |bits, field| bits | old & field.val(1).value)
        };
        if errstatus::OF.is_set(status) {
            status |= bits(&[errstatus::UE, errstatus::DE, errstatus::CE]);
        }
        if Gravity::worst(status).is_some() {
            status |= bits(&[errstatus::V]);
        }
        if Gravity::worst(old).is_some_and(|gravest| gravest.flag().is_set(status)) {
            status |= bits(&[errstatus::AV, errstatus::MV]);
        }
        self.set_raw(hit.node, hit.register.offset(), status);
    }
}
