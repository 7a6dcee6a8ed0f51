//! Returning the registers to their reset values.

use super::Model;
use crate::hw::decode::HomeSam;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::hnf::por_hnf_cbusy_resp_ctl;
use crate::hw::regs::{Access, Reg};
use alloc::vec::Vec;

impl Model {
    /// Resets the mesh. What the build fixes stays: the identification and capacities, the DVM
    /// domains, the local RN-Fs in a table of clusters, and each requester's default target and DVM
    /// node. So do the registers that the crate does not define, whose reset values it cannot know.
    pub fn reset(&mut self) {
        self.banks.clear();
        self.traffic.reset();
        self.handshakes.abandon();
        self.unread_answers = Default::default();
        self.far_ends.news = true;
        self.dvm.reset();
        (self.counting, self.fed_dtcs) = (false, 0);
        let nodes = self.pages.iter().flat_map(|page| [Some(page.node), page.requester]).flatten();
        for node in nodes.collect::<Vec<_>>() {
            let local_entries = self.local_entries(node);
            let registers = self.layouts.of(node.kind().block()).map(|spec| spec.instance);
            let changing = registers.filter(|register| {
                register.def.access != Access::ReadOnly || register.def.is_status()
            });
            for register in changing.collect::<Vec<_>>() {
                let built = register
                    .fields()
                    .filter(|field| field.built)
                    .fold(0, |bits, field| bits | field.mask());
                let offset = register.offset();
                self.set_raw(
                    node,
                    offset,
                    self.raw(node, offset) & built | self.reset_value(node, offset) & !built,
                );
            }
            for (offset, entry) in local_entries {
                self.set_raw(node, offset, self.raw(node, offset) | entry);
            }
            if node.kind().is_home() {
                self.reset_static_limits(node);
            }
        }
    }

    /// Gives each Secure register that reads zero its reset value, for a dump that could not read them.
    #[cfg(feature = "plan-compiler")]
    pub(crate) fn reset_hidden_registers(&mut self) {
        use crate::hw::regs::{hnf::por_hnf_unit_info as info, mpam::mpam_sidr};
        for node in Vec::from_iter(self.pages.iter().map(|page| page.node)) {
            let registers = self.layouts.of(node.kind().block()).map(|spec| spec.instance);
            let hidden = registers.filter(|it| it.is_secure() && self.raw(node, it.offset()) == 0);
            for offset in Vec::from_iter(hidden.map(|register| register.offset())) {
                self.set_raw(node, offset, self.reset_value(node, offset));
                if node.kind().is_home() && offset == por_hnf_cbusy_resp_ctl.offset() {
                    self.reset_static_limits(node);
                }
            }
            // The home reports the number of Secure partitions too, in a Non-secure register.
            if let (NodeKind::MpamSecure, Some(home)) = (node.kind(), self.mesh().home(node.id())) {
                let partitions = 1 << self.peek(home, info).read(info::mpam_s_partid);
                self.poke(node, mpam_sidr, mpam_sidr::s_partid_max.val(partitions - 1));
            }
        }
    }

    /// The entries for the local RN-Fs in a home that clusters RN-Fs, each as its register and its bits.
    fn local_entries(&self, node: Node) -> Vec<(u16, u64)> {
        let table = node
            .kind()
            .is_home()
            .then(|| HomeSam::new(self.revision(), &self.reader(node)).build().snoop_table());
        let Some(table) = table.filter(|it| it.is_clustered()) else { return Vec::new() };
        let rnfs = self.mesh().built(NodeKind::RnF).iter();
        let entry = |(register, shift): (Reg<_>, usize)| {
            (register.offset(), self.raw(node, register.offset()) & u64::from(u32::MAX) << shift)
        };
        rnfs.map(|rnf| entry(table.locate(rnf.logical_id()))).collect()
    }

    pub(super) fn reset_value(&self, node: Node, offset: u16) -> u64 {
        let spec = self.layouts.find(node.kind().block(), offset);
        spec.map_or(0, |spec| spec.instance.def.reset_value(self.revision()) & spec.defined_bits)
    }

    /// Resets the limits of static throttling to quarters of the queue's depth, in the revisions that
    /// have them.
    fn reset_static_limits(&mut self, home: Node) {
        use por_hnf_cbusy_resp_ctl::{
            cbusy_sn_static_ot_count_cbusy01, cbusy_sn_static_ot_count_cbusy10,
            cbusy_sn_static_ot_count_cbusy11,
        };
        let depth = u64::from(self.capacities(home).queue_depth.unwrap_or(0));
        if self.revision().features().static_limits {
            let limits = cbusy_sn_static_ot_count_cbusy11.val(depth / 4)
                + cbusy_sn_static_ot_count_cbusy10.val(depth / 2)
                + cbusy_sn_static_ot_count_cbusy01.val(depth * 3 / 4);
            self.poke(home, por_hnf_cbusy_resp_ctl, limits);
        }
    }
}
