//! Works out which nodes of an image belong to each device that can be fused off or unpowered:
//! the homes and the RN-Fs.
//!
//! A node *answers* if its identity register is in the image, and its ID then says whose it is. A
//! *silent* node has a child pointer but no registers. It must belong to a device on the same
//! crosspoint that is short of a node.

use super::Image;
use super::tree::Child;
use crate::hw::mesh::{NodeId, NodeKind, PortType, Unread, device_bits};
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::xp::{
    por_mxp_device_port_connect_info_p as connect_info, por_mxp_node_info, por_mxp_p_info,
};
use crate::hw::regs::{Reg, Register, Revision, Value};
use alloc::vec;
use alloc::vec::Vec;

/// A part that is on or off as a whole: one home, or all the RN-Fs of a port, which share an RN-SAM.
pub(super) struct Device {
    pub ids: Vec<NodeId>,
    pub port_type: PortType,
    /// Its nodes whose identity register is in the image.
    pub answering: Vec<Child>,
    /// The silent nodes that are taken to be its own.
    pub silent: Vec<Child>,
    /// How many of its nodes are accounted for by neither list.
    pub short_by: usize,
}

impl Device {
    pub fn is_home(&self) -> bool {
        self.port_type.rnf_chi_issue().is_none()
    }

    pub fn is_harvested(&self, image: &Image) -> bool {
        self.ids.iter().all(|id| image.harvested.contains(id))
    }

    /// Whether the image has the identity of its main node, which is the home or the RN-SAM.
    pub fn answers(&self) -> bool {
        let mut identities = self.answering.iter().filter_map(|child| child.identity);
        identities.any(|(kind, _)| kind.is_home() || kind == NodeKind::RnSam)
    }
}

pub(super) struct Crosspoint {
    pub devices: Vec<Device>,
    /// The external nodes whose identity register is in the image, RN-SAMs first.
    externals: Vec<(NodeId, u32)>,
    /// The silent nodes that no device has taken.
    pub silent: Vec<Child>,
}

impl Image {
    /// What discovery has to be told of this image's harvested and external nodes.
    pub(super) fn unread(&self) -> Vec<Unread> {
        let crosspoints = self.crosspoints(|device| device.is_harvested(self));
        let devices = || crosspoints.iter().flat_map(|xp| &xp.devices);
        let harvested = self.harvested.iter().map(|&id| {
            let own = devices().filter(|device| device.ids.contains(&id));
            let nodes = own.flat_map(|device| device.answering.iter().chain(&device.silent));
            Unread::harvested_at(id, nodes.map(|child| child.offset))
        });
        let mut unread: Vec<_> = harvested.collect();
        for &(id, offset) in crosspoints.iter().flat_map(|xp| &xp.externals) {
            let gone =
                devices().any(|device| device.ids.contains(&id) && device.is_harvested(self));
            // An ID names one external node, which is the RN-SAM if there is one.
            if !gone && !unread.iter().any(|it| !it.is_harvested() && it.id() == id) {
                unread.push(Unread::external(id, offset));
            }
        }
        unread
    }

    /// Every crosspoint, with its silent nodes dealt out among the devices that `may_be_off`.
    pub(super) fn crosspoints(&self, may_be_off: impl Fn(&Device) -> bool) -> Vec<Crosspoint> {
        let mut crosspoints: Vec<_> =
            self.children(0).filter_map(|xp| self.crosspoint(xp)).collect();
        let homes = crosspoints.iter().flat_map(|xp| &xp.devices).filter(|it| it.is_home());
        // Some builds have MPAM pages though MPAM is off, so a home that answers is the best
        // guide to how many nodes each has. If none answers, spare silent nodes suggest MPAM pages.
        let mpam = self.register(0, por_info_global).is_set(por_info_global::mpam_en);
        let has_pages = mpam || crosspoints.iter().any(Crosspoint::has_spare_nodes);
        let nodes_per_home = (homes.filter(|home| home.answers()).map(|home| home.answering.len()))
            .max()
            .unwrap_or(if has_pages { 3 } else { 1 });
        for xp in &mut crosspoints {
            xp.deal(nodes_per_home, &may_be_off);
        }
        crosspoints
    }

    fn crosspoint(&self, xp: Child) -> Option<Crosspoint> {
        let (_, xp_id) = xp.identity.filter(|&(kind, _)| kind == NodeKind::Xp)?;
        let info = self.register(xp.offset, por_mxp_node_info);
        let ports = info.read(por_mxp_node_info::num_device_port) as u16;
        let (bits, children) = (device_bits(ports as u8), Vec::from_iter(self.children(xp.offset)));
        let (mut devices, mut externals) = (Vec::new(), Vec::new());
        for port in 0..ports.min(connect_info.len(Revision::R1)) {
            let info = self.register(xp.offset, connect_info.at(port));
            let port_type = PortType(info.read(connect_info::device_type) as u8);
            let behind_cal =
                self.register(xp.offset, por_mxp_p_info.at(port)).read(por_mxp_p_info::num_dev);
            let count =
                if info.is_set(connect_info::cal_connected) { behind_cal as u16 } else { 1 };
            let first = xp_id.0.wrapping_add(port << bits);
            let ids = Vec::from_iter((0..count).map(|device| NodeId(first.wrapping_add(device))));
            let groups = match port_type.device_kind() {
                Some(NodeKind::RnF) => vec![ids],
                Some(NodeKind::HnF | NodeKind::HnS) => ids.into_iter().map(|id| vec![id]).collect(),
                _ => Vec::new(),
            };
            devices.extend(groups.into_iter().map(|ids| {
                let own = |child: &Child| child.identity.is_some_and(|(_, id)| ids.contains(&id));
                let answering = children.iter().copied().filter(own).collect();
                Device { ids, port_type, answering, silent: Vec::new(), short_by: 0 }
            }));
            for child in children.iter().filter(|it| it.external && port_type != PortType::EMPTY) {
                let own = child.identity.filter(|(_, id)| id.0 >> bits == first >> bits);
                externals.extend(own.map(|(kind, id)| (kind != NodeKind::RnSam, id, child.offset)));
            }
        }
        externals.sort_unstable();
        Some(Crosspoint {
            devices,
            externals: externals.into_iter().map(|(_, id, offset)| (id, offset)).collect(),
            silent: children.into_iter().filter(|child| child.identity.is_none()).collect(),
        })
    }

    fn register<R: Register>(&self, node: u32, register: Reg<R>) -> Value<R> {
        Value::new(self.get(node + u32::from(register.offset())))
    }
}

impl Crosspoint {
    /// Whether it has a silent home, and more silent nodes than its silent devices need without MPAM.
    fn has_spare_nodes(&self) -> bool {
        let silent = || self.devices.iter().filter(|device| !device.answers());
        silent().any(Device::is_home) && self.silent.len() >= silent().count() + 2
    }

    /// Hands the silent nodes to the devices that lack some, in the order of the ports and of the
    /// pointers. Another order would do as well, since none of these nodes has any registers.
    fn deal(&mut self, nodes_per_home: usize, may_be_off: impl Fn(&Device) -> bool) {
        let mut devices: Vec<_> = self.devices.iter_mut().filter(|it| may_be_off(it)).collect();
        for device in &mut devices {
            let nodes = if device.is_home() { nodes_per_home } else { 1 };
            device.short_by = nodes.saturating_sub(device.answering.len());
        }
        let for_homes: usize = devices.iter().filter(|it| it.is_home()).map(|it| it.short_by).sum();
        let internal = self.silent.iter().filter(|child| !child.external).count();
        let mut for_sams = internal.saturating_sub(for_homes);
        for device in devices {
            while device.short_by > 0 {
                // An RN-SAM is external if it is outside the mesh, or no internal node is left for it.
                let spare = for_sams > 0 && device.port_type.is_rnf_with_sam();
                let external = !device.is_home() && !spare;
                let Some(place) = self.silent.iter().position(|it| it.external == external) else {
                    break;
                };
                device.silent.push(self.silent.remove(place));
                device.short_by -= 1;
                for_sams -= usize::from(spare);
            }
        }
    }
}
