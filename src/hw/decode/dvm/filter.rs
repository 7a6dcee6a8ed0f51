//! VMID filters: which requesters a virtual machine's invalidations go to.

use super::targets::Targets;
use crate::hw::mesh::Mesh;
use crate::hw::regs::Revision;
use crate::hw::regs::dn::por_dn_vmf_ctrl;

/// How many filters a DVM node holds.
pub const FILTER_SLOTS: u16 = por_dn_vmf_ctrl.len(Revision::R1);

/// Sends the invalidations of the virtual machines that it matches to `targets` alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Filter {
    /// The VMID to match.
    pub vmid: u16,
    /// The bits of the VMID that are compared.
    pub mask: u16,
    /// Every requester that may hold a translation of those virtual machines, and every gateway to
    /// a chip that may hold one. Harvested RN-Fs are left out, and at least one target must remain.
    pub targets: Targets,
}

impl Filter {
    /// A filter for exactly one VMID.
    pub const fn new(vmid: u16, targets: Targets) -> Self {
        Self { vmid, mask: u16::MAX, targets }
    }

    pub(crate) const fn pattern(&self) -> Pattern {
        Pattern { vmid: self.vmid, mask: self.mask }
    }

    /// Whether any target works. If none does, the invalidations that it matches are lost.
    pub(crate) fn reaches_anyone(&self, mesh: Mesh) -> bool {
        mesh.nodes().iter().any(|node| {
            !node.is_harvested() && self.targets.contains(node.kind(), node.logical_id())
        })
    }
}

/// The VMIDs that a filter matches: those that equal `vmid` in every bit of `mask`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pattern {
    pub vmid: u16,
    pub mask: u16,
}

impl Pattern {
    pub const AT_RESET: Self = Self { vmid: 0, mask: u16::MAX };

    pub const fn matches(self, vmid: u16) -> bool {
        (self.vmid ^ vmid) & self.mask == 0
    }

    /// Whether the two match the same VMIDs.
    pub const fn is_equivalent(self, other: Self) -> bool {
        self.mask == other.mask && self.matches(other.vmid)
    }
}
