//! The audit's entry point, and the order of its parts.

use super::{Audit, Finding, Problem, Severity};
use crate::driver::engine::Cmn;
use crate::hw::bus::Bus;
use crate::hw::decode::HomeSam;
use crate::hw::mesh::NodeKind;
use crate::hw::regs::dn::por_dn_aux_ctl;
use crate::hw::regs::hnf::por_hnf_cbusy_limit_ctl;
use crate::hw::regs::node::node_info;
use crate::hw::regs::rnsam::{rnsam_hash_addr_mask_reg, rnsam_status};
use crate::hw::regs::root::por_cfgm_secure_access;

impl<B: Bus> Cmn<'_, B> {
    /// Passes each finding to `report`, and returns the gravest severity among them.
    ///
    /// It changes nothing. Its only writes are to the homes' MPAM selectors, which it puts back.
    pub fn audit(&mut self, report: &mut dyn FnMut(Finding)) -> Option<Severity> {
        let secure = self.sees_secure_registers();
        let chip = &self.chip();
        let audit = Audit::new(chip, secure, report);
        for (needs, part) in PARTS {
            if secure || *needs == Needs::Nothing {
                part(&audit);
            }
        }
        audit.worst()
    }

    /// Whether the Secure registers show their values, to this caller or in the dump behind the
    /// bus.
    ///
    /// It writes nothing. A denied read returns zero, so it reads three Secure registers that are
    /// never all zero.
    #[doc(hidden)]
    pub fn sees_secure_registers(&mut self) -> bool {
        let chip = self.chip();
        let (mesh, has_maps) = (chip.mesh, rnsam_status.exists_in(chip.revision()));
        let probes = [
            (mesh.homes().next(), por_hnf_cbusy_limit_ctl.offset()),
            (mesh.all(NodeKind::RnSam).find(|_| has_maps), rnsam_hash_addr_mask_reg.offset()),
            (mesh.all(NodeKind::Dn).next(), por_dn_aux_ctl.offset()),
        ];
        probes
            .into_iter()
            .any(|(node, offset)| node.is_some_and(|node| chip.reader(node)(offset) != 0))
    }
}

/// What a part of the audit cannot do without.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    SecureAccess,
}

type Part = fn(&Audit);

/// The parts of the audit, in order. They are called through this table so that none is inlined,
/// and the stack need only hold the largest of their frames.
static PARTS: &[(Needs, Part)] = &[
    (Needs::SecureAccess, |audit| audit.check_flows()),
    (Needs::SecureAccess, |audit| audit.check_maps()),
    (Needs::SecureAccess, |audit| audit.compare_maps()),
    (Needs::SecureAccess, |audit| audit.check_default_targets()),
    (Needs::SecureAccess, |audit| audit.with_typical_map(|_, map| audit.check_homes(map))),
    (Needs::SecureAccess, |audit| audit.with_typical_map(|_, map| audit.compare_homes(map))),
    (Needs::SecureAccess, |audit| {
        audit.with_typical_map(|node, map| audit.check_memory_shares(node, map))
    }),
    (Needs::SecureAccess, |audit| audit.check_gateways()),
    (Needs::SecureAccess, |audit| audit.check_ids()),
    (Needs::SecureAccess, |audit| audit.check_snoop_tables()),
    (Needs::Nothing, |audit| audit.flag_unexamined()),
    (Needs::SecureAccess, |audit| audit.check_dvm()),
    (Needs::SecureAccess, |audit| audit.check_tuning()),
    (Needs::Nothing, |audit| audit.check_exclusive_monitors()),
    (Needs::Nothing, |audit| audit.flag_logged_errors()),
];

impl Audit<'_, '_> {
    /// Warns of each thing that the audit could not examine, or had to assume.
    fn flag_unexamined(&self) {
        let root = self.mesh.root();
        if !self.secure {
            return self.flag(root, por_cfgm_secure_access, Problem::Hidden);
        }
        let has_regions = |home| {
            let read = self.reader(home);
            let sam = HomeSam::new(self.mesh.revision(), &read);
            sam.subregions().next().is_some() || sam.striped_regions().next().is_some()
        };
        if !self.chip.features().home_regions() && self.mesh.homes().any(has_regions) {
            self.flag(root, node_info, Problem::UnknownHomeLayout);
        }
        for node in self.mesh.all(NodeKind::External) {
            self.flag(node, node_info, Problem::External);
        }
    }
}
