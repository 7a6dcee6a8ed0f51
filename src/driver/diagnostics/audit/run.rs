//! The audit's entry point, and the order of its parts.

use super::{Audit, Finding, Problem, Severity};
use crate::driver::engine::Cmn;
use crate::hw::bus::Bus;
use crate::hw::decode::RnSam;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::Revision;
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
            audit.configuration();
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

impl Audit<'_, '_> {
    /// Each part is kept out of line, so that their stack frames do not add up.
    fn configuration(&self) {
        if self.mesh.revision() == Revision::R0 {
            self.flag(self.mesh.root(), node_info, Problem::UnknownLayout);
        } else if let Some(typical) = self.requester_maps() {
            self.beyond_the_map(typical);
            self.ids();
        }
        self.mesh
            .all(NodeKind::External)
            .for_each(|node| self.flag(node, node_info, Problem::External));
        self.dvm();
        self.tuning();
    }

    /// The homes and the gateways that the map in `sam` leads to.
    #[inline(never)]
    fn beyond_the_map(&self, sam: Node) {
        let read = self.reader(sam);
        let map = &RnSam::new(&read);
        self.hashed_homes(map);
        self.mesh.all(NodeKind::CcgRa).for_each(|agent| self.gateway(agent, map));
    }
}
