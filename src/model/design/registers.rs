//! Writes a placed design into registers: the reset values, and then what the build decides.

use super::placement::{PlacedNode, PlacedXp, Placement};
use super::{Design, RegionFormat};
use crate::hw::decode::SnoopTable;
use crate::hw::features::Report;
use crate::hw::mesh::{NodeId, NodeKind, Part, PortType};
use crate::hw::regs::node::{EXTERNAL, child_info, node_info};
use crate::hw::regs::{
    self, Block, FieldValue, Reg, Register, Revision, hnf, hni, lane, mpam, rnsam, root, xp,
};
use crate::model::Image;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub(super) fn image(design: &Design, placement: &Placement) -> Image {
    let resets = regs::instances(design.revision).map(|register| {
        (register.block, register.offset(), register.def.reset_value(design.revision))
    });
    let count = |kind| placement.count(kind);
    let rnfs = count(NodeKind::RnF);
    let requesters = rnfs + count(NodeKind::RnI) + count(NodeKind::RnD);
    let (parameters, gateways) = (design.parameters, count(NodeKind::CcgRa) != 0);
    let remote_rnfs = parameters.remote_rnfs.unwrap_or(if gateways { 64 } else { 0 });
    // By default the clusters are the smallest that let the homes track two such chips.
    let tracked = (rnfs + usize::from(remote_rnfs)).min(2 * rnfs);
    let holds_them = |&size: &u16| usize::from(SnoopTable::new(size).len()) >= tracked;
    let smallest = [1, 2].into_iter().find(holds_them).unwrap_or(4);
    let mut writer = Writer {
        remote_rnfs,
        snoop_table: SnoopTable::new(parameters.rnf_cluster_size.unwrap_or(smallest)),
        cxl_regions: parameters.cxl_regions.unwrap_or(if gateways { 2 } else { 0 }),
        design,
        placement,
        resets: resets.filter(|&(.., value)| value != 0).collect(),
        monitors: design.parameters.monitors(rnfs, requesters),
        values: BTreeMap::new(),
        at: 0,
    };
    writer.root();
    for (crosspoint, logical_id) in placement.crosspoints.iter().zip(0..) {
        writer.crosspoint(crosspoint, logical_id);
        crosspoint.nodes.iter().for_each(|node| writer.device(node));
    }
    Image::from_values(design.base, writer.values)
}

struct Writer<'a> {
    design: &'a Design,
    placement: &'a Placement,
    resets: Vec<(Block, u16, u64)>,
    monitors: u16,
    remote_rnfs: u16,
    snoop_table: SnoopTable,
    cxl_regions: u16,
    values: BTreeMap<u32, u64>,
    /// The offset of the node being written.
    at: u32,
}

impl Writer<'_> {
    fn begin(&mut self, at: u32, node_type: u16, id: NodeId, logical_id: u16) {
        self.at = at;
        let block = NodeKind::from_type(node_type).block();
        let second = (node_type == NodeKind::LINK_AGENT_WITH_RNI).then_some(Block::RnI);
        let resets = self.resets.iter().filter(|&&(of, ..)| of == block || Some(of) == second);
        self.values.extend(resets.map(|&(_, offset, value)| (at + u32::from(offset), value)));
        let identity = node_info::node_type.val(node_type.into())
            + node_info::node_id.val(id.0.into())
            + node_info::logical_id.val(logical_id.into());
        self.set(node_info, identity);
    }

    /// Sets `fields` in the node being written, unless the revision is not known to have the register.
    fn set<R: Register>(&mut self, register: Reg<R>, fields: FieldValue<R>) {
        if register.exists_in(self.design.revision) {
            let value = self.values.entry(self.at + u32::from(register.offset())).or_default();
            *value = fields.modify(*value);
        }
    }

    /// Puts `number` in a build parameter's field, or the most that the field holds.
    fn report(&mut self, Report { offset, shift, max }: Report, number: u16) {
        let value = self.values.entry(self.at + u32::from(offset)).or_default();
        *value = *value & !(u64::from(max) << shift) | u64::from(number.min(max)) << shift;
    }

    fn children(&mut self, first: u16, pointers: impl ExactSizeIterator<Item = u32>) {
        let count = child_info::child_count.val(pointers.len() as u64);
        self.set(child_info, count + child_info::child_ptr_offset.val(first.into()));
        let slots = (self.at + u32::from(first)..).step_by(8);
        self.values.extend(slots.zip(pointers.map(u64::from)));
    }

    fn root(&mut self) {
        use root::{
            por_cfgm_periph_id_0_periph_id_1 as part, por_cfgm_periph_id_2_periph_id_3 as revision,
            por_info_global as global,
        };
        let (design, placement) = (self.design, self.placement);
        self.begin(0, 0x2, placement.hnd, 0);
        self.set(part, part::periph_id_0.val(Part::CMN_700.0.into()));
        let id_2 = revision.reset_value(design.revision) | (design.revision as u64) << 4;
        self.set(revision, revision::periph_id_2.val(id_2));
        let build = global::mpam_en.val(design.mpam.into())
            + global::chix_ver.val(Design::CHI_VERSION.into())
            + global::num_remote_rnf.val(self.remote_rnfs.into());
        self.set(global, build);
        let pointers = placement.crosspoints.iter().map(|xp| xp.offset);
        self.children(root::por_cfgm_child_pointer.at(0).offset(), pointers);
    }

    fn crosspoint(&mut self, placed: &PlacedXp, logical_id: u16) {
        use xp::{
            por_dtm_unit_info as dtm, por_mxp_device_port_connect_info_p as connect,
            por_mxp_device_port_connect_ldid_info_p as ldid,
            por_mxp_mesh_port_connect_info_east as east,
            por_mxp_mesh_port_connect_info_north as north, por_mxp_node_info as info,
            por_mxp_p_info as port_info,
        };
        let design = &placed.design;
        self.begin(placed.offset, 0x6, placed.id, logical_id);
        self.set(info, info::num_device_port.val(design.ports.len() as u64));
        self.set(dtm, dtm::dtc_domain.val(design.dtc.unwrap_or(0).into()));
        self.set(east, east::num_mcs_east.val(design.slices_east.into()));
        self.set(north, north::num_mcs_north.val(design.slices_north.into()));
        let used = design.ports.iter().zip(0..).filter(|(port, _)| port.kind != PortType::EMPTY);
        for (port, number) in used {
            let connected = connect::device_type.val(port.kind.0.into())
                + connect::cal_connected.val((port.devices > 1).into())
                + connect::num_ccs.val(port.cal_slices.into());
            self.set(connect.at(number), connected);
            self.set(port_info.at(number), port_info::num_dev.val(port.devices.into()));
            for (&logical_id, device) in port.logical_ids.iter().zip(0..) {
                self.set(ldid.at(number), lane(ldid::ldid_info, device).val(logical_id.into()));
            }
        }
        let pointers =
            placed.nodes.iter().map(|node| node.offset | if node.external { EXTERNAL } else { 0 });
        self.children(xp::por_mxp_child_pointer.at(0).offset(), pointers);
    }

    fn device(&mut self, node: &PlacedNode) {
        self.begin(node.offset, node.node_type, node.id, node.logical_id);
        match node.kind() {
            NodeKind::HnF | NodeKind::HnS => self.home(),
            NodeKind::MpamSecure => self.mpam(true),
            NodeKind::MpamNonSecure => self.mpam(false),
            NodeKind::HnI | NodeKind::HnP => self.io_home(),
            NodeKind::RnI | NodeKind::RnD => self.io_requester(),
            NodeKind::CcgLa => self.link_agent(node),
            NodeKind::RnSam => self.rn_sam(),
            _ => {}
        }
    }

    fn home(&mut self) {
        use hnf::{por_hnf_unit_info as info, por_hnf_unit_info_1 as info_1};
        let Design { revision, parameters, hn_sam, .. } = *self.design;
        let size = revision.reports().cache_kib.iter().position(|&kib| kib == parameters.cache_kib);
        let build = info::slc_size.val(size.unwrap_or(0) as u64)
            + info::slc_num_ways.val(parameters.cache_ways.into())
            + info::sf_size.val((parameters.snoop_filter_way_kib / 32).ilog2().into())
            + info::sf_num_ways.val(parameters.snoop_filter_ways.into())
            + info::mpam_ns_partid.val(parameters.partids.ilog2().into())
            + info::mpam_s_partid.val(parameters.secure_partids.ilog2().into())
            + info::mpam_ns_pmg.val(1)
            + info::mpam_s_pmg.val(1);
        self.set(info, build);
        let (ranges, regions) = match revision {
            Revision::R3 => (info_1::hnsam_rcomp_en, info_1::hnsam_num_htg_regions),
            _ => (info_1::hnsam_rcomp_en_r1, info_1::hnsam_num_htg_regions_r1),
        };
        self.set(info_1, regions.val(self.cxl_regions.into()));
        if self.snoop_table.is_clustered() {
            self.clusters();
        }
        self.set(info_1, ranges.val((hn_sam == RegionFormat::Range).into()));
        self.report(revision.reports().queue_depth, parameters.queue_depth);
        self.report(revision.reports().home_monitors, self.monitors);
    }

    /// Gives a home its cluster size, and a snoop filter that is wide enough for the clusters.
    fn clusters(&mut self) {
        use hnf::por_hnf_unit_info_1 as info;
        let table = self.snoop_table;
        let rnfs = self.remote_rnfs + self.placement.count(NodeKind::RnF) as u16;
        let bits = rnfs.min(table.len()).div_ceil(table.cluster_size());
        let size = info::max_rnf_per_cluster.val(table.cluster_size().into());
        self.set(info, size + info::sf_rnf_vector_width.val(bits.into()));
    }

    fn link_agent(&mut self, node: &PlacedNode) {
        use regs::ccg_la::por_ccla_unit_info as info;
        if node.node_type == NodeKind::LINK_AGENT_WITH_RNI {
            self.io_requester();
        }
        self.set(info, info::cxl_present.val((self.cxl_regions != 0).into()));
    }

    fn mpam(&mut self, secure: bool) {
        use mpam::{mpam_idr as idr, mpam_msmon_idr as monitors, mpam_sidr as sidr};
        let parameters = self.design.parameters;
        let features =
            idr::has_ccap_part.val(1) + idr::has_cpor_part.val(1) + idr::has_msmon.val(1);
        self.set(idr, features + idr::partid_max.val((parameters.partids - 1).into()));
        self.set(monitors, monitors::msmon_csu.val(1));
        if secure {
            self.set(sidr, sidr::s_partid_max.val((parameters.secure_partids - 1).into()));
        }
    }

    fn io_home(&mut self) {
        use hni::por_hni_unit_info as info;
        let field =
            if self.design.revision == Revision::R3 { info::num_excl } else { info::num_excl_r1 };
        self.set(info, field.val(self.design.parameters.io_exclusive_monitors.into()));
    }

    fn io_requester(&mut self) {
        let buffers = self.design.parameters.atomic_buffers;
        self.report(self.design.revision.reports().atomic_buffers, buffers);
    }

    fn rn_sam(&mut self) {
        use rnsam::por_rnsam_unit_info as info;
        let ranges = (self.design.rn_sam == RegionFormat::Range).into();
        self.set(
            info,
            info::htg_range_comp_en.val(ranges) + info::nonhash_range_comp_en.val(ranges),
        );
    }
}
