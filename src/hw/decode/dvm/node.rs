//! The registers of one DVM node.

use super::filter::{Filter, Pattern};
use super::targets::{Targets, WordOffsets};
use crate::hw::features::DnRegister;
use crate::hw::mesh::Mesh;
use crate::hw::regs::dn::*;
use crate::hw::regs::{Field, Revision};

/// Decodes the registers of one DN. `read` returns its register at an offset.
pub struct Dn<F> {
    read: F,
    revision: Revision,
}

/// A DN's controls. `None` stands for one that the revision is not known to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DnControls {
    pub early_completion: Option<bool>,
    pub broadcast_inner: Option<bool>,
    pub broadcast_outer: Option<bool>,
    pub local_on_filter_miss: Option<bool>,
    pub rnd_icache_filter: Option<bool>,
}

impl<F: Fn(u16) -> u64> Dn<F> {
    pub const fn new(read: F, revision: Revision) -> Self {
        Self { read, revision }
    }

    pub fn controls(&self) -> DnControls {
        let features = self.revision.features();
        let [main, auxiliary] = [por_dn_cfg_ctl.offset(), por_dn_aux_ctl.offset()].map(&self.read);
        let broadcast =
            |field: Field<_>| features.dvm_broadcast_controls.then(|| field.is_set(main));
        DnControls {
            early_completion: features.early_completion_in.map(|register| match register {
                DnRegister::Main => !por_dn_cfg_ctl::disable_dvmop_early_comp.is_set(main),
                DnRegister::Auxiliary => {
                    !por_dn_aux_ctl::disable_dvmop_early_comp.is_set(auxiliary)
                }
            }),
            broadcast_inner: broadcast(por_dn_cfg_ctl::broadcast_dvmop_inner),
            broadcast_outer: broadcast(por_dn_cfg_ctl::broadcast_dvmop_outer),
            local_on_filter_miss: broadcast(por_dn_cfg_ctl::disable_remote_broadcast_on_vmf_miss),
            rnd_icache_filter: features
                .rnd_icache_filter
                .then(|| por_dn_aux_ctl::filter_rnd_icache_ops.is_set(auxiliary)),
        }
    }

    /// Whether the DN is set to snoop everyone itself, and to forward to no other DN.
    pub fn is_alone(&self) -> bool {
        por_dn_aux_ctl::disable_ddn.is_set((self.read)(por_dn_aux_ctl.offset()))
    }

    /// Returns the requesters that its domain registers list.
    pub fn members(&self) -> Targets {
        Targets::decode(domain_words(self.revision), &self.read)
    }

    /// Returns the requesters that it serves: its members, or everyone if it is alone.
    pub fn served(&self, mesh: Mesh) -> Targets {
        if self.is_alone() { Targets::all(mesh) } else { self.members() }
    }

    /// The VMID and mask in `slot`, and whether it is valid.
    pub fn control(&self, slot: u16) -> (Pattern, bool) {
        use por_dn_vmf_ctrl::{mask, valid, vmid};
        let control = (self.read)(por_dn_vmf_ctrl.at(slot).offset());
        (
            Pattern { vmid: vmid.read(control) as u16, mask: mask.read(control) as u16 },
            valid.is_set(control),
        )
    }

    /// What the filter in `slot` matches, if it is valid.
    pub fn pattern(&self, slot: u16) -> Option<Pattern> {
        let (pattern, valid) = self.control(slot);
        valid.then_some(pattern)
    }

    /// Returns the targets in `slot`, whether or not the slot is valid.
    pub fn targets(&self, slot: u16) -> Targets {
        Targets::decode(filter_words(slot, self.revision), &self.read)
    }

    /// The filter in `slot`, if it is valid.
    pub fn filter(&self, slot: u16) -> Option<Filter> {
        let Pattern { vmid, mask } = self.pattern(slot)?;
        Some(Filter { vmid, mask, targets: self.targets(slot) })
    }
}

/// Returns the offsets of the registers that list the targets of the filter in `slot`.
pub fn filter_words(slot: u16, revision: Revision) -> WordOffsets {
    let rnf = |word: u16| Some(por_dn_vmf_rnf.at(4 * slot + word).offset());
    let rnd1 = por_dn_vmf_rnd1.at(slot);
    let rnd1 = rnd1.exists_in(revision).then_some(rnd1.offset());
    [
        rnf(0),
        rnf(1),
        rnf(2),
        rnf(3),
        Some(por_dn_vmf_rnd.at(slot).offset()),
        rnd1,
        Some(por_dn_vmf_cxra.at(slot).offset()),
    ]
}

/// Returns the offsets of the registers that list a DN's members.
pub fn domain_words(revision: Revision) -> WordOffsets {
    let rnf = |word| Some(por_dn_domain_rnf.at(word).offset());
    let rnd1 = por_dn_domain_rnd1.exists_in(revision).then_some(por_dn_domain_rnd1.offset());
    let (rnd, gateways) = (por_dn_domain_rnd.offset(), por_dn_domain_cxra.offset());
    [rnf(0), rnf(1), rnf(2), rnf(3), Some(rnd), rnd1, Some(gateways)]
}
