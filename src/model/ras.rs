//! The error records: logging into them, and the rules for clearing them.

use super::{Hit, Model};
use crate::driver::diagnostics::ras::{Fault, Gravity, Misc, Space, has_records, record};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::Field;
use crate::hw::regs::ras::{erraddr, errctlr, errstatus};

impl Model {
    /// Makes `node` detect an error. It is logged if the node has a record and firmware has turned
    /// that on, and the result says so. The record keeps the first error of the gravest kind.
    pub fn log_error(&mut self, node: Node, fault: Fault) -> bool {
        let index = record(fault.space);
        if !has_records(node.kind()) || !self.peek(node, errctlr.at(index)).is_set(errctlr::ED) {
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
                let requester = misc.requester.val(fault.requester.map_or(0, |id| id.0.into()));
                self.set_raw(node, misc.offset, cause | requester.value);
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
        crate::driver::diagnostics::ras::keepers(self.mesh()).any(|node| {
            let status = self.peek(node, errstatus.at(record(space)));
            let control = self.peek(node, errctlr.at(record(space)));
            [
                (errstatus::UE, errctlr::UI),
                (errstatus::DE, errctlr::FI),
                (errstatus::CE, errctlr::CFI),
            ]
            .into_iter()
            .any(|(logged, enabled)| status.is_set(logged) && control.is_set(enabled))
        })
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
