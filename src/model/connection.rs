//! What is on each port of a modelled mesh.

use super::Model;
use crate::hw::bus::Window;
use crate::hw::mesh::{Node, NodeId, PortType, device_bits};
use crate::hw::regs::node::child_info;
use crate::hw::regs::xp::{
    por_dtm_unit_info, por_mxp_device_port_connect_info_p as connect_info, por_mxp_p_info,
};
use alloc::vec::Vec;

/// A crosspoint's port that is in use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Connection {
    /// The port's number.
    pub port: u8,
    /// What is on it.
    pub kind: PortType,
    /// The ID of its first device. The others follow.
    pub id: NodeId,
    /// How many devices there are.
    pub devices: u8,
    /// If there is a CAL, the credited slices before it.
    pub cal_slices: Option<u8>,
    /// The nodes that have registers, external ones too, by ID and then in the order of their pointers.
    pub nodes: Vec<Node>,
}

impl Model {
    /// The ports of crosspoint `xp` that are in use.
    #[doc(hidden)]
    pub fn connections(&self, xp: Node) -> Vec<Connection> {
        let (bits, children) = (device_bits(xp.ports()), self.children(xp));
        let connection = |port: u8| {
            let info = self.peek(xp, connect_info.at(port.into()));
            let kind = PortType(info.read(connect_info::device_type) as u8);
            let id = NodeId(xp.id().0 + (u16::from(port) << bits));
            let cal = info.is_set(connect_info::cal_connected);
            let devices =
                self.peek(xp, por_mxp_p_info.at(port.into())).read(por_mxp_p_info::num_dev);
            let nodes = children.iter().filter(|node| node.id().0 >> bits == id.0 >> bits);
            (kind != PortType::EMPTY).then(|| Connection {
                port,
                kind,
                id,
                devices: if cal { devices as u8 } else { 1 },
                cal_slices: cal.then(|| info.read(connect_info::num_ccs) as u8),
                nodes: nodes.copied().collect(),
            })
        };
        (0..xp.ports()).filter_map(connection).collect()
    }

    /// The number of the DTC to which crosspoint `xp` reports.
    #[doc(hidden)]
    pub fn dtc_domain(&self, xp: Node) -> u8 {
        self.peek(xp, por_dtm_unit_info).read(por_dtm_unit_info::dtc_domain) as u8
    }

    fn children(&self, parent: Node) -> Vec<Node> {
        let info = self.peek(parent, child_info);
        let slots = (0..info.read(child_info::child_count))
            .map(|n| (info.read(child_info::child_ptr_offset) + 8 * n) as u16);
        let offsets = slots.map(|slot| self.raw(parent, slot) as u32 % Window::MAX_SIZE);
        let pages = offsets.filter(|&offset| offset != 0).filter_map(|offset| self.page(offset));
        let mut children: Vec<_> = pages.map(|page| page.node).collect();
        children.sort_by_key(|node| node.id());
        children
    }
}
