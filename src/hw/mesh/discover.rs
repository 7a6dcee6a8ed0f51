//! The walk from the root over the crosspoints to their nodes.
//!
//! The tree has two levels and every count is checked, so corrupt registers cannot prolong it.

use super::{
    DiscoveryError as Error, Geometry, Mesh, Node, NodeId, NodeKind, Part, PortType, device_bits,
};
use crate::hw::bus::Bus;
use crate::hw::regs::node::{EXTERNAL, child_info, node_info};
use crate::hw::regs::root::{
    por_cfgm_periph_id_0_periph_id_1 as part_id, por_cfgm_periph_id_2_periph_id_3 as revision_id,
};
use crate::hw::regs::xp::{
    por_mxp_device_port_connect_info_p as connect_info,
    por_mxp_device_port_connect_ldid_info_p as ldid_info, por_mxp_node_info, por_mxp_p_info,
};
use crate::hw::regs::{Reg, Register, Revision, Value, lane};
use core::cell::Cell;
use core::ops::Range;

const ROOT_POINTERS: u16 = crate::hw::regs::root::por_cfgm_child_pointer.len(Revision::R1);
const XP_POINTERS: u16 = crate::hw::regs::xp::por_mxp_child_pointer.len(Revision::R1);
const MAX_PORTS: usize = connect_info.len(Revision::R1) as usize;

struct Walk<'a> {
    bus: &'a mut dyn Bus,
    storage: &'a mut [Node],
    /// Counts on past the end of the storage, to say how much is needed.
    found: u16,
    harvested: &'a [NodeId],
}

/// What a crosspoint says of one port.
#[derive(Clone, Copy)]
struct Port {
    code: PortType,
    /// Every device on it is harvested.
    dead: bool,
}

// Apart from its caller, so that its frame is gone before the bring-up starts.
#[inline(never)]
pub(super) fn discover<'n>(
    bus: &mut dyn Bus,
    storage: &'n mut [Node],
    harvested: &[NodeId],
) -> Result<Mesh<'n>, Error> {
    let mut walk = Walk { bus, storage, found: 0, harvested };
    let revision = walk.root()?;
    let (needed, given) = (walk.found, storage.len() as u16);
    let nodes = storage.get_mut(..needed.into()).ok_or(Error::StorageTooSmall { needed, given })?;
    sort(nodes);
    if let Some([node, _]) = nodes.array_windows().find(|[node, next]| node == next) {
        return Err(Error::ListedTwice { offset: node.address(0) });
    }
    for &id in harvested {
        if !nodes.iter().any(|node| node.id == id && node.is_harvested()) {
            return Err(Error::NotHarvestable(id));
        }
    }
    let geometry = geometry(super::of_kinds(nodes, NodeKind::Xp, NodeKind::Xp))?;
    Ok(Mesh { nodes, geometry, revision })
}

impl Walk<'_> {
    fn read<R: Register>(&mut self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.bus.read64(node.address(register.offset())))
    }

    fn record(&mut self, node: Node) {
        if let Some(slot) = self.storage.get_mut(usize::from(self.found)) {
            *slot = node;
        }
        self.found += 1;
    }

    /// Reads who is at `page`. The second value is the raw register.
    fn identify(&mut self, page: u16) -> (Node, Value<node_info::Register>) {
        let info = self.read(Node { page, ..Node::EMPTY }, node_info);
        let id = NodeId(info.read(node_info::node_id) as u16);
        let kind = NodeKind::from_type(info.read(node_info::node_type) as u16);
        (
            Node { id, logical_id: info.read(node_info::logical_id) as u16, page, kind, detail: 0 },
            info,
        )
    }

    fn root(&mut self) -> Result<Revision, Error> {
        let size = self.bus.window().size;
        if size < Node::SPAN {
            return Err(Error::WindowTooSmall { size });
        }
        let (root, info) = self.identify(0);
        if root.kind != NodeKind::Root {
            return Err(Error::NoRoot { node_type: info.read(node_info::node_type) as u16 });
        }
        let id = self.read(root, part_id);
        let part = Part(
            (id.read(part_id::periph_id_1) as u16 & 0xf) << 8
                | id.read(part_id::periph_id_0) as u16,
        );
        if part != Part::CMN_700 {
            return Err(Error::WrongPart(part));
        }
        let number = self.read(root, revision_id).read(revision_id::periph_id_2) as u8 >> 4;
        let revision = Revision::from_number(number).ok_or(Error::UnknownRevision(number))?;
        self.record(root);
        for slot in self.child_slots(root, ROOT_POINTERS)?.map(|word| 8 * word) {
            match self.pointer(slot)? {
                0 => {}
                pointer if pointer & EXTERNAL != 0 => {
                    return Err(Error::BadPointer { offset: slot, pointer });
                }
                pointer => self.crosspoint(page_of(pointer))?,
            }
        }
        Ok(revision)
    }

    /// The offsets of `parent`'s child pointers, in 64-bit words.
    fn child_slots(&mut self, parent: Node, most: u16) -> Result<Range<u32>, Error> {
        let info = self.read(parent, child_info);
        let count = info.read(child_info::child_count) as u16;
        let pointers = info.read(child_info::child_ptr_offset) as u16;
        if count > most
            || !pointers.is_multiple_of(8)
            || u32::from(pointers) + 8 * u32::from(count) > Node::SPAN
        {
            return Err(Error::BadChildList { offset: parent.address(0), count, pointers });
        }
        let first = parent.address(pointers) / 8;
        Ok(first..first + u32::from(count))
    }

    fn pointer(&mut self, slot: u32) -> Result<u32, Error> {
        let pointer = self.bus.read64(slot) as u32;
        let offset = pointer & !EXTERNAL;
        let size = self.bus.window().size.min(crate::hw::bus::Window::MAX_SIZE);
        if !offset.is_multiple_of(Node::SPAN) || offset / Node::SPAN >= size / Node::SPAN {
            return Err(Error::BadPointer { offset: slot, pointer });
        }
        Ok(pointer)
    }

    fn crosspoint(&mut self, page: u16) -> Result<(), Error> {
        let (mut xp, info) = self.identify(page);
        if xp.kind != NodeKind::Xp || !xp.id.0.is_multiple_of(8) {
            return Err(bad_node(xp, info));
        }
        xp.detail = por_mxp_node_info::num_device_port.read(info.get()) as u8;
        // Only the crosspoint of a 1x1 mesh has more than four; `geometry` checks that.
        if usize::from(xp.ports()) > MAX_PORTS {
            return Err(Error::BadPortCount { xp: xp.id, ports: xp.ports() });
        }
        self.check_spelling(xp, xp)?;
        self.record(xp);
        let mut ports = [Port { code: PortType::EMPTY, dead: false }; MAX_PORTS];
        for (number, port) in (0..xp.ports()).zip(&mut ports) {
            *port = self.port(xp, number)?;
        }
        for slot in self.child_slots(xp, XP_POINTERS)?.map(|word| 8 * word) {
            match self.pointer(slot)? {
                0 => {}
                pointer => self.child(xp, &ports, pointer)?,
            }
        }
        Ok(())
    }

    /// Records the devices on a port that no child pointer can reveal.
    fn port(&mut self, xp: Node, port: u8) -> Result<Port, Error> {
        let info = self.read(xp, connect_info.at(port.into()));
        let code = PortType(info.read(connect_info::device_type) as u8);
        let kind = code.device_kind().filter(|kind| !kind.is_home() || !self.harvested.is_empty());
        let Some(kind) = kind else { return Ok(Port { code, dead: false }) };
        let bits = device_bits(xp.ports());
        let mut devices = 1;
        if info.is_set(connect_info::cal_connected) {
            devices =
                self.read(xp, por_mxp_p_info.at(port.into())).read(por_mxp_p_info::num_dev) as u8;
            if devices == 0 || devices > 1 << bits {
                return Err(Error::BadDeviceCount { xp: xp.id, port, devices });
            }
        }
        let logical_ids = match kind {
            NodeKind::RnF => self.read(xp, ldid_info.at(port.into())),
            _ => Value::new(0),
        };
        let mut dead = true;
        for device in 0..u16::from(devices) {
            let id = NodeId(xp.id.0 | u16::from(port) << bits | device);
            let harvested = kind != NodeKind::SnF && self.harvested.contains(&id);
            let detail = if harvested { code.0 | Node::HARVESTED } else { code.0 };
            let logical_id = logical_ids.read(lane(ldid_info::ldid_info, device)) as u16;
            dead &= harvested;
            if !kind.is_home() {
                self.record(Node { id, logical_id, page: 0, kind, detail });
            } else if harvested {
                self.record(Node { id, logical_id: u16::MAX, page: 0, kind, detail });
            }
        }
        Ok(Port { code, dead })
    }

    fn child(&mut self, xp: Node, ports: &[Port], pointer: u32) -> Result<(), Error> {
        let port_of = |id: NodeId| {
            let port = id.0.checked_sub(xp.id.0)? >> device_bits(xp.ports());
            ports.get(usize::from(port)).filter(|_| port < xp.ports().into())
        };
        let page = page_of(pointer);
        let spelled = spelled_id(xp, page);
        let port = port_of(spelled);
        // RN-Fs that share a port share an address map, which lives as long as any of them.
        let shared = port.is_some_and(|port| port.code.rnf_chi_issue().is_some() && !port.dead);
        if self.harvested.contains(&spelled) && !shared {
            return Ok(());
        }
        if pointer & EXTERNAL != 0 {
            let detail = port.map_or(0, |port| port.code.0);
            self.record(Node {
                id: spelled,
                logical_id: 0,
                page,
                kind: NodeKind::External,
                detail,
            });
            return Ok(());
        }
        let (node, info) = self.identify(page);
        let blank = info.read(node_info::node_type) == 0 || node.id.0 == u16::MAX;
        match (node.kind, port_of(node.id)) {
            (NodeKind::Root | NodeKind::Xp, _) => return Err(bad_node(node, info)),
            (NodeKind::Other, None) if !blank => self.record(node),
            (_, Some(port)) if !blank => {
                self.check_spelling(xp, node)?;
                self.record(Node { detail: port.code.0, ..node });
            }
            _ => return Err(bad_node(node, info)),
        }
        Ok(())
    }

    /// Skipping a harvested node rests on its pointer spelling its ID, so test that on the others.
    fn check_spelling(&self, xp: Node, node: Node) -> Result<(), Error> {
        let spelled = node.page >> 6 == xp.id.0 >> 3 && spelled_id(xp, node.page) == node.id;
        if spelled || self.harvested.is_empty() {
            Ok(())
        } else {
            Err(Error::OpaquePointer(node.id))
        }
    }
}

const fn page_of(pointer: u32) -> u16 {
    ((pointer & !EXTERNAL) / Node::SPAN) as u16
}

/// The ID that a child's address spells: bit 16 is its bit 2, and bits 19:18 are its bits 1:0.
const fn spelled_id(xp: Node, page: u16) -> NodeId {
    NodeId(xp.id.0 | (page & 1) << 2 | page >> 2 & 3)
}

fn bad_node(node: Node, info: Value<node_info::Register>) -> Error {
    Error::BadNode {
        offset: node.address(0),
        node_type: info.read(node_info::node_type) as u16,
        id: node.id,
    }
}

/// Works the size out from the crosspoints, and checks that each is where that size puts it.
fn geometry(xps: &[Node]) -> Result<Geometry, Error> {
    let crosspoints = xps.len() as u16;
    // Whatever the size, (0, 1) has ID 8, and its logical ID is the width.
    let width = xps.iter().find(|xp| xp.id.0 == 8).map_or(crosspoints, |xp| xp.logical_id);
    let side = |length: u16| length.min(u8::MAX.into()) as u8;
    let geometry = (crosspoints.checked_div(width))
        .and_then(|height| Geometry::new(side(width), side(height)))
        .ok_or(Error::BadGeometry { crosspoints })?;
    for (logical_id, xp) in (0..crosspoints).zip(xps) {
        let (x, y) = geometry.coordinates(xp.id);
        let inside = x < geometry.width() && y < geometry.height() && geometry.xp_id(x, y) == xp.id;
        if !inside
            || xp.logical_id != logical_id
            || u16::from(y) * width + u16::from(x) != logical_id
        {
            return Err(Error::BadGeometry { crosspoints });
        }
        if xp.ports() > 4 && crosspoints > 1 {
            return Err(Error::BadPortCount { xp: xp.id, ports: xp.ports() });
        }
    }
    Ok(geometry)
}

/// A comb sort. The one in `core` is several times the size, and has a panic path.
fn sort(nodes: &mut [Node]) {
    let nodes = Cell::from_mut(nodes).as_slice_of_cells();
    let (mut gap, mut swapped) = (nodes.len(), true);
    while gap > 1 || swapped {
        (gap, swapped) = ((gap * 3 / 4).max(1), false);
        for (low, high) in nodes.iter().zip(nodes.get(gap..).unwrap_or_default()) {
            if low.get().rank() > high.get().rank() {
                low.set(high.replace(low.get()));
                swapped = true;
            }
        }
    }
}
