//! The writable registers whose reset values say how a mesh was wired.
//!
//! A description does not give these values, and a Non-secure dump cannot, as the registers are Secure.

use super::Model;
use crate::hw::decode::HomeSam;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::hnf_sam::por_hnf_rn_cluster_physid_reg as cluster_entry;
use crate::hw::regs::rnsam::rnsam_status;
use crate::hw::regs::{FieldValue, Reg, Register, dn};
use alloc::vec::Vec;

impl Model {
    /// Makes the HN-D every requester's default target, puts every requester in the domain of the
    /// HN-D's DVM node, and enters the local RN-Fs in each home that clusters them.
    pub(crate) fn assume_usual_wiring(&mut self) {
        // The root lies in the HN-D.
        let hnd = self.mesh().root().id();
        for node in Vec::from_iter(self.pages.iter().map(|page| page.node)) {
            match node.kind() {
                NodeKind::RnSam => {
                    let targets = rnsam_status::default_nodeid.val(hnd.0.into())
                        + rnsam_status::dn_nodeid.val(hnd.0.into());
                    self.wire(node, rnsam_status, targets);
                }
                NodeKind::Dn if node.id() == hnd => self.wire_whole_domain(node),
                NodeKind::HnF | NodeKind::HnS => self.wire_clusters(node),
                _ => {}
            }
        }
    }

    fn wire_whole_domain(&mut self, dn: Node) {
        use dn::{
            por_dn_domain_cxra as cxra, por_dn_domain_rnd as rnd, por_dn_domain_rnd1 as rnd1,
            por_dn_domain_rnf as rnf,
        };
        for word in 0..rnf.len(self.revision()) {
            self.wire(dn, rnf.at(word), rnf::domain_rnf.val(self.members(NodeKind::RnF, word)));
        }
        self.wire(dn, rnd, rnd::domain_rnd.val(self.members(NodeKind::RnD, 0)));
        self.wire(dn, rnd1, rnd1::domain_rnd.val(self.members(NodeKind::RnD, 1)));
        self.wire(dn, cxra, cxra::domain_cxra.val(self.members(NodeKind::CcgRa, 0)));
    }

    /// One 64-bit `word` of a vector that has a bit for each node of `kind`, by logical ID.
    fn members(&self, kind: NodeKind, word: u16) -> u64 {
        let ids = self.mesh().built(kind).iter().map(|node| node.logical_id());
        ids.filter(|id| id / 64 == word).fold(0, |bits, id| bits | 1 << (id % 64))
    }

    fn wire_clusters(&mut self, home: Node) {
        /// The source type of a CHI-A requester. Each later issue has the next number.
        const CHI_A_SOURCE: u64 = 9;
        let table = HomeSam::new(self.revision(), &self.reader(home)).build().snoop_table();
        if !table.is_clustered() {
            return;
        }
        for rnf in self.mesh().built(NodeKind::RnF).to_vec() {
            let issue = rnf.port_type().rnf_chi_issue().unwrap_or_default();
            let entry = cluster_entry::valid.val(1)
                + cluster_entry::nodeid.val(rnf.id().0.into())
                + cluster_entry::srctype.val(CHI_A_SOURCE + u64::from(issue));
            let (register, shift) = table.locate(rnf.logical_id());
            self.wire(home, register, FieldValue::new(entry.mask(), shift, entry.value));
        }
    }

    /// Sets `fields`, if this revision has the register.
    fn wire<R: Register>(&mut self, node: Node, register: Reg<R>, fields: FieldValue<R>) {
        if register.exists_in(self.revision()) {
            self.poke(node, register, fields);
        }
    }
}
