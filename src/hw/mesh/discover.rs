//! The walk from the root over the crosspoints to their nodes.
//!
//! The tree has two levels and every count is checked, so corrupt registers cannot prolong it.
//! A child pointer is only an offset: nothing here takes a node's ID from it.

use super::error::{DiscoveryError as Error, Part};
use super::id::{Geometry, NodeId, device_bits};
use super::kind::{NodeKind, PortType};
use super::node::Node;
use super::table::{Mesh, of_kinds};
use crate::hw::bus::{Bus, Window};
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

impl<'n> Mesh<'n> {
    /// Reads the topology of a complete part into `storage`, and writes nothing to the mesh.
    pub(crate) fn discover(bus: &mut dyn Bus, storage: &'n mut [Node]) -> Result<Self, Error> {
        discover(bus, storage, |walk, xp| walk.children(xp))
    }
}

/// Walks the mesh. `visit` gets each crosspoint before any of its children has been read, and is to
/// call [`Walk::children`].
pub(super) fn discover<'n>(
    bus: &mut dyn Bus,
    storage: &'n mut [Node],
    visit: impl Fn(&mut Walk, &mut Crosspoint) -> Result<(), Error>,
) -> Result<Mesh<'n>, Error> {
    let mut walk = Walk { bus, storage, found: 0 };
    let revision = walk.root()?;
    for word in walk.child_slots(Node::EMPTY, ROOT_POINTERS)? {
        match walk.pointer(8 * word)? {
            0 => {}
            pointer if pointer & EXTERNAL != 0 => {
                return Err(Error::BadPointer { offset: 8 * word, pointer });
            }
            pointer => {
                let xp = &mut Crosspoint::default();
                walk.crosspoint(page_of(pointer), xp)?;
                visit(&mut walk, xp)?;
            }
        }
    }
    let (needed, given) = (walk.found, storage.len() as u16);
    let nodes = storage.get_mut(..needed.into()).ok_or(Error::StorageTooSmall { needed, given })?;
    sort(nodes);
    if let Some([node, _]) = nodes.array_windows().find(|[node, next]| node.rank() == next.rank()) {
        return Err(Error::ListedTwice { offset: node.address(0) });
    }
    let geometry = geometry(of_kinds(nodes, NodeKind::Xp, NodeKind::Xp))?;
    Ok(Mesh::new(nodes, geometry, revision))
}

/// What a crosspoint's own registers say.
#[derive(Default)]
pub(super) struct Crosspoint {
    pub id: u16,
    pub page: u16,
    /// Where its nodes start in the storage.
    pub first: u16,
    pub port_count: u8,
    pub ports: [Port; MAX_PORTS],
    /// A bit for each requester's port whose RN-SAM has not been found.
    pub without_sam: u8,
    /// Its child pointers. A null one is passed over.
    pub pointers: [u32; XP_POINTERS as usize],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Port {
    pub code: u8,
    pub has_cal: bool,
    /// How many RN-Fs or SN-Fs it holds. Other devices are found by their pointers.
    pub devices: u8,
}

impl Crosspoint {
    /// The number and type of the port that `id` lies on, if it is one of this crosspoint's.
    pub fn port_of(&self, id: NodeId) -> Option<(u8, PortType)> {
        let number = id.0.checked_sub(self.id)? >> device_bits(self.port_count);
        let port =
            self.ports.get(usize::from(number)).filter(|_| number < self.port_count.into())?;
        Some((number as u8, PortType(port.code)))
    }

    pub fn device_id(&self, port: u8, device: u8) -> NodeId {
        NodeId(self.id | u16::from(port << device_bits(self.port_count) | device))
    }

    fn node(&self) -> Node {
        Node { page: self.page, ..Node::EMPTY }
    }
}

pub(super) struct Walk<'a> {
    bus: &'a mut dyn Bus,
    storage: &'a mut [Node],
    /// Counts on past the end of the storage, to say how much is needed.
    found: u16,
}

impl Walk<'_> {
    fn read<R: Register>(&mut self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.bus.read64(node.address(register.offset())))
    }

    pub fn record(&mut self, node: Node) {
        if let Some(slot) = self.storage.get_mut(usize::from(self.found)) {
            *slot = node;
        }
        self.found += 1;
    }

    /// The nodes of `xp` that have been recorded, unless the storage has run out.
    pub fn recorded(&mut self, xp: &Crosspoint) -> Option<&mut [Node]> {
        self.storage.get_mut(xp.first.into()..self.found.into())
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

    /// Checks that the window holds a CMN-700, and records its root.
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
        let size = self.bus.window().size.min(Window::MAX_SIZE);
        if !offset.is_multiple_of(Node::SPAN) || offset / Node::SPAN >= size / Node::SPAN {
            return Err(Error::BadPointer { offset: slot, pointer });
        }
        Ok(pointer)
    }

    /// Reads the crosspoint at `page` into `xp`, and records it with its RN-Fs and SN-Fs.
    fn crosspoint(&mut self, page: u16, xp: &mut Crosspoint) -> Result<(), Error> {
        let (node, info) = self.identify(page);
        if node.kind != NodeKind::Xp || !node.id.0.is_multiple_of(8) {
            return Err(bad_node(node, info));
        }
        let ports = por_mxp_node_info::num_device_port.read(info.get()) as u8;
        // Only the crosspoint of a 1x1 mesh has more than four; `geometry` checks that.
        if usize::from(ports) > MAX_PORTS {
            return Err(Error::BadPortCount { xp: node.id, ports });
        }
        self.record(Node { detail: ports, ..node });
        (xp.id, xp.page, xp.first, xp.port_count) = (node.id.0, page, self.found, ports);
        for number in 0..ports {
            self.port(xp, number)?;
        }
        for (word, pointer) in self.child_slots(node, XP_POINTERS)?.zip(&mut xp.pointers) {
            *pointer = self.pointer(8 * word)?;
        }
        Ok(())
    }

    /// Reads what is on a port, and records the devices that no child pointer can reveal.
    fn port(&mut self, xp: &mut Crosspoint, number: u8) -> Result<(), Error> {
        let info = self.read(xp.node(), connect_info.at(number.into()));
        let code = PortType(info.read(connect_info::device_type) as u8);
        let mut port =
            Port { code: code.0, has_cal: info.is_set(connect_info::cal_connected), devices: 0 };
        xp.without_sam |= u8::from(code.is_requester()) << number;
        if let Some(kind @ (NodeKind::RnF | NodeKind::SnF)) = code.device_kind() {
            port.devices = self.count_devices(xp, number, port)?;
            let logical_ids = match kind {
                NodeKind::RnF => self.read(xp.node(), ldid_info.at(number.into())),
                _ => Value::new(0),
            };
            for device in 0..port.devices {
                let id = xp.device_id(number, device);
                let logical_id = logical_ids.read(lane(ldid_info::ldid_info, device.into())) as u16;
                self.record(Node { id, logical_id, page: 0, kind, detail: code.0 });
            }
        }
        if let Some(place) = xp.ports.get_mut(usize::from(number)) {
            *place = port;
        }
        Ok(())
    }

    pub fn count_devices(&mut self, xp: &Crosspoint, number: u8, port: Port) -> Result<u8, Error> {
        if !port.has_cal {
            return Ok(1);
        }
        let info = self.read(xp.node(), por_mxp_p_info.at(number.into()));
        let devices = info.read(por_mxp_p_info::num_dev) as u8;
        if devices == 0 || devices > 1 << device_bits(xp.port_count) {
            return Err(Error::BadDeviceCount { xp: NodeId(xp.id), port: number, devices });
        }
        Ok(devices)
    }

    /// Records the nodes behind the pointers of `xp`, reading all but the external ones.
    pub fn children(&mut self, xp: &Crosspoint) -> Result<(), Error> {
        let (mut without_sam, mut externals) = (xp.without_sam, 0);
        for &pointer in &xp.pointers {
            if pointer & EXTERNAL != 0 {
                externals += 1;
            } else if pointer != 0 {
                let (node, info) = self.identify(page_of(pointer));
                let blank = info.read(node_info::node_type) == 0 || node.id.0 == u16::MAX;
                let detail = match (node.kind, xp.port_of(node.id)) {
                    (NodeKind::Root | NodeKind::Xp, _) => return Err(bad_node(node, info)),
                    (NodeKind::Other, None) if !blank => PortType::EMPTY.0,
                    (kind, Some((number, code))) if !blank => {
                        without_sam &= !(u8::from(kind == NodeKind::RnSam) << number);
                        code.0
                    }
                    _ => return Err(bad_node(node, info)),
                };
                self.record(Node { detail, ..node });
            }
        }
        // An external node is known only where it alone can be the RN-SAM that one port lacks.
        let (mut id, mut detail) = (NodeId(xp.id), PortType::EMPTY.0);
        for (number, port) in (0..xp.port_count).zip(&xp.ports) {
            if externals == 1 && without_sam == 1 << number {
                (id, detail) = (xp.device_id(number, 0), port.code);
            }
        }
        for &pointer in xp.pointers.iter().filter(|&pointer| pointer & EXTERNAL != 0) {
            let page = page_of(pointer);
            self.record(Node { id, logical_id: 0, page, kind: NodeKind::External, detail });
        }
        Ok(())
    }
}

const fn page_of(pointer: u32) -> u16 {
    ((pointer & !EXTERNAL) / Node::SPAN) as u16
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
