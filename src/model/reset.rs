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
    /// node. So do the registers that the
    /// crate does not define, whose reset values it cannot know.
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

    /// What a home that clusters RN-Fs has for the local ones: each entry's register, and its bits.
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

    /// Where these limits exist, they reset to quarters of the queue's depth.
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
