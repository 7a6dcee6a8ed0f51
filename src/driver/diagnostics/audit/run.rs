//! The audit's entry point, and the order of its parts.

use super::{Audit, Finding, Problem, Severity};
use crate::driver::engine::Cmn;
use crate::hw::bus::Bus;
use crate::hw::mesh::NodeKind;
use crate::hw::regs::dn::por_dn_aux_ctl;
use crate::hw::regs::hnf::por_hnf_cbusy_limit_ctl;
use crate::hw::regs::node::node_info;
use crate::hw::regs::rnsam::{rnsam_hash_addr_mask_reg, rnsam_status};
use crate::hw::regs::root::por_cfgm_secure_access;

impl<B: Bus> Cmn<'_, B> {
    /// Passes each finding to `report`, and returns the gravest severity among them.
    ///
    /// It changes nothing. Its only writes are to a home's MPAM selectors, which it puts back.
    pub fn audit(&mut self, report: &mut dyn FnMut(Finding)) -> Option<Severity> {
        let (secure, mesh) = (self.sees_secure_registers(), self.mesh());
        let chip = &self.chip();
        let audit = Audit::new(chip, report);
        if secure {
            let maps = if rnsam_status.exists_in(mesh.revision()) { MAP_PARTS } else { &[] };
            let homes = if audit.knows_homes() { HOME_PARTS } else { &[] };
            [maps, homes, SECURE_PARTS].into_iter().flatten().for_each(|part| part(&audit));
        } else {
            audit.flag(mesh.root(), por_cfgm_secure_access, Problem::Hidden);
        }
        audit.monitors(secure);
        audit.logged_errors(secure);
        audit.worst()
    }

    /// Whether Secure registers show their values: to this caller, or in the dump behind the bus.
    /// A denied read is zero, and these registers are never all zero. It writes nothing.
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

/// The parts that need the layout of the address maps, in order. Called through a table, each has
/// a stack frame of its own, and the stack need only hold the largest.
static MAP_PARTS: &[fn(&Audit)] = &[
    |audit| audit.flows(),
    |audit| audit.typical_sam.set(audit.compare_maps()),
    |audit| audit.judge_maps(),
    |audit| audit.defaults_and_trust(),
    |audit| audit.with_typical_map(|_, map| audit.homes(map)),
    |audit| audit.gateways(),
    |audit| audit.ids(),
    |audit| audit.snoops(),
];

/// Those that also need the layout of the homes' maps.
static HOME_PARTS: &[fn(&Audit)] = &[
    |audit| audit.with_typical_map(|_, map| audit.compare_homes(map)),
    |audit| audit.with_typical_map(|node, map| audit.shares(node, map)),
    |audit| audit.prefetch_tables(),
];

/// The rest of those that need Secure access.
static SECURE_PARTS: &[fn(&Audit)] =
    &[|audit| audit.unexamined(), |audit| audit.dvm(), |audit| audit.tuning()];

impl Audit<'_, '_> {
    fn unexamined(&self) {
        if !rnsam_status.exists_in(self.mesh.revision()) {
            self.flag(self.mesh.root(), node_info, Problem::UnknownLayout);
        } else if !self.knows_homes() && self.typical_sam.get().is_some() {
            self.flag(self.mesh.root(), node_info, Problem::UnknownHomeLayout);
        }
        for node in self.mesh.all(NodeKind::External) {
            self.flag(node, node_info, Problem::External);
        }
    }
}
