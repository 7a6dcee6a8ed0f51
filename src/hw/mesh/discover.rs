//! The walk from the root over the crosspoints to their nodes.
//!
//! The tree has two levels and every count is checked, so corrupt registers cannot prolong the
//! walk. A child pointer is only an offset, and nothing here takes a node's ID from it.

use super::error::{DiscoveryError as Error, Part};
use super::id::{Geometry, NodeId, device_bits};
use super::kind::{NodeKind, PortType};
use super::node::Node;
use super::table::Mesh;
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
use core::cmp::Ordering;
use core::ops::Range;

/// How many child pointers the root can have.
const ROOT_POINTERS: u16 = crate::hw::regs::root::por_cfgm_child_pointer.len(Revision::R1);
/// How many child pointers a crosspoint can have.
pub(super) const XP_POINTERS: u16 = crate::hw::regs::xp::por_mxp_child_pointer.len(Revision::R1);
const MAX_PORTS: usize = connect_info.len(Revision::R1) as usize;

impl<'n> Mesh<'n> {
    /// Reads the topology of a complete part into `storage`, and writes nothing to the mesh.
    pub(crate) fn discover(bus: &mut dyn Bus, storage: &'n mut [Node]) -> Result<Self, Error> {
        discover(bus, storage, |walk, xp| {
            for word in walk.child_slots(xp.node, XP_POINTERS)? {
                let pointer = walk.pointer(word)?;
                walk.child(xp, pointer)?;
            }
            walk.infer_external_id(xp);
            Ok(())
        })
    }
}

/// Walks the mesh, and sorts what it finds into a [`Mesh`]. `visit` is called for each crosspoint
/// before any of its children is read, and must record them.
pub(super) fn discover<'n>(
    bus: &mut dyn Bus,
    storage: &'n mut [Node],
    visit: impl Fn(&mut Walk, &mut Crosspoint) -> Result<(), Error>,
) -> Result<Mesh<'n>, Error> {
    let size = bus.window().size.min(Window::MAX_SIZE);
    if size < Node::SPAN {
        return Err(Error::WindowTooSmall { size });
    }
    let mut walk = Walk { bus, pages: size / Node::SPAN, storage, found: 0 };
    let (revision, mut crosspoints) = (walk.root()?, 0);
    for word in walk.child_slots(Node::EMPTY, ROOT_POINTERS)? {
        match walk.pointer(word)? {
            0 => {}
            pointer if pointer & EXTERNAL != 0 => {
                return Err(Error::BadPointer { offset: 8 * word, pointer });
            }
            pointer => {
                let xp = &mut walk.crosspoint(page_of(pointer))?;
                visit(&mut walk, xp)?;
                crosspoints += 1;
            }
        }
    }
    let (found, given) = (walk.found, storage.len() as u16);
    let nodes =
        storage.get_mut(..found).ok_or(Error::StorageTooSmall { needed: found as u16, given })?;
    if let Some(duplicate) = sort(nodes) {
        return Err(Error::ListedTwice { offset: duplicate.address(0) });
    }
    let geometry = geometry(nodes.get(1..1 + crosspoints).unwrap_or_default())?;
    Ok(Mesh::new(nodes, geometry, revision))
}

/// The crosspoint whose children are being recorded.
pub(super) struct Crosspoint {
    pub node: Node,
    pub ports: [Port; MAX_PORTS],
    /// The ports that have a requester for which no RN-SAM has been found yet, a bit for each.
    pub without_sam: u8,
    /// The index in the storage of its first node.
    first: usize,
    /// How many of its nodes are external, and the index in the storage of the last of those.
    externals: (usize, usize),
}

/// A device port of a crosspoint.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub code: PortType,
    /// How many devices it holds, or `UNCOUNTED` if it has a CAL whose count has not been read.
    devices: u8,
}

const UNCOUNTED: u8 = 0;

impl Crosspoint {
    /// The number and type of the port that `id` lies on, if it is one of this crosspoint's.
    pub fn port_of(&self, id: NodeId) -> Option<(u8, PortType)> {
        let number = id.0.checked_sub(self.node.id.0)? >> device_bits(self.port_count());
        let port =
            self.ports.get(usize::from(number)).filter(|_| number < self.port_count().into())?;
        Some((number as u8, port.code))
    }

    pub const fn port_count(&self) -> u8 {
        self.node.detail
    }

    /// The ID of a device on one of this crosspoint's ports.
    pub fn device_id(&self, port: u8, device: u8) -> NodeId {
        NodeId(self.node.id.0 | u16::from(port << device_bits(self.port_count()) | device))
    }
}

/// The state of a discovery that is under way.
pub(super) struct Walk<'a> {
    bus: &'a mut dyn Bus,
    /// How many nodes the window has room for.
    pages: u32,
    storage: &'a mut [Node],
    /// How many nodes have been found. It counts on past the end of the storage, so that an error
    /// can say how much is needed.
    found: usize,
}

impl Walk<'_> {
    fn read<R: Register>(&mut self, node: Node, register: Reg<R>) -> Value<R> {
        Value::new(self.bus.read64(node.address(register.offset())))
    }

    /// Counts `node`, and stores it if there is room.
    pub fn record(&mut self, node: Node) {
        if let Some(slot) = self.storage.get_mut(self.found) {
            *slot = node;
        }
        self.found += 1;
    }

    /// The nodes of `xp` that have been recorded, unless the storage has run out.
    pub fn recorded(&mut self, xp: &Crosspoint) -> Option<&mut [Node]> {
        self.storage.get_mut(xp.first..self.found)
    }

    /// Reads the `node_info` register in `page`. Returns the node that it describes, and its raw
    /// value.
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

    /// The offsets of the child pointers of `parent`, in 64-bit words from the root. It refuses
    /// more than `most` pointers, and a list that leaves the parent's page.
    pub fn child_slots(&mut self, parent: Node, most: u16) -> Result<Range<u32>, Error> {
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

    /// Reads the child pointer at offset `word`, and refuses one that is misaligned or leaves the
    /// window.
    pub fn pointer(&mut self, word: u32) -> Result<u32, Error> {
        let pointer = self.bus.read64(8 * word) as u32;
        let offset = pointer & !EXTERNAL;
        if !offset.is_multiple_of(Node::SPAN) || offset / Node::SPAN >= self.pages {
            return Err(Error::BadPointer { offset: 8 * word, pointer });
        }
        Ok(pointer)
    }

    /// Reads the crosspoint at `page`, and records it with its RN-Fs and SN-Fs.
    fn crosspoint(&mut self, page: u16) -> Result<Crosspoint, Error> {
        let (mut node, info) = self.identify(page);
        if node.kind != NodeKind::Xp || !node.id.0.is_multiple_of(8) {
            return Err(bad_node(node, info));
        }
        node.detail = por_mxp_node_info::num_device_port.read(info.get()) as u8;
        // Only the crosspoint of a 1x1 mesh has more than four; `geometry` checks that.
        if usize::from(node.detail) > MAX_PORTS {
            return Err(Error::BadPortCount { xp: node.id, ports: node.detail });
        }
        self.record(node);
        let ports = [Port { code: PortType::EMPTY, devices: UNCOUNTED }; MAX_PORTS];
        let mut xp =
            Crosspoint { node, ports, without_sam: 0, first: self.found, externals: (0, 0) };
        for number in 0..xp.port_count() {
            let port = self.port(&xp, number)?;
            xp.without_sam |= u8::from(port.code.is_requester()) << number;
            if let Some(place) = xp.ports.get_mut(usize::from(number)) {
                *place = port;
            }
        }
        Ok(xp)
    }

    /// Reads what is on a port. It records RN-Fs and SN-Fs, because they have no registers and so
    /// no child pointer leads to them.
    fn port(&mut self, xp: &Crosspoint, number: u8) -> Result<Port, Error> {
        let info = self.read(xp.node, connect_info.at(number.into()));
        let code = PortType(info.read(connect_info::device_type) as u8);
        let devices = if info.is_set(connect_info::cal_connected) { UNCOUNTED } else { 1 };
        let mut port = Port { code, devices };
        if let Some(kind @ (NodeKind::RnF | NodeKind::SnF)) = code.device_kind() {
            port.devices = self.devices(xp, number, port)?;
            let logical_ids = match kind {
                NodeKind::RnF => self.read(xp.node, ldid_info.at(number.into())),
                _ => Value::new(0),
            };
            for device in 0..port.devices {
                let id = xp.device_id(number, device);
                let logical_id = logical_ids.read(lane(ldid_info::ldid_info, device.into())) as u16;
                self.record(Node { id, logical_id, page: 0, kind, detail: code.0 });
            }
        }
        Ok(port)
    }

    /// How many devices are on a port.
    pub fn devices(&mut self, xp: &Crosspoint, number: u8, port: Port) -> Result<u8, Error> {
        if port.devices != UNCOUNTED {
            return Ok(port.devices);
        }
        let info = self.read(xp.node, por_mxp_p_info.at(number.into()));
        let devices = info.read(por_mxp_p_info::num_dev) as u8;
        if devices == 0 || devices > 1 << device_bits(xp.port_count()) {
            return Err(Error::BadDeviceCount { xp: xp.node.id, port: number, devices });
        }
        Ok(devices)
    }

    /// Records the node behind `pointer`. An external node is not read, and a null pointer is
    /// skipped.
    pub fn child(&mut self, xp: &mut Crosspoint, pointer: u32) -> Result<(), Error> {
        let page = page_of(pointer);
        if pointer & EXTERNAL != 0 {
            xp.externals = (xp.externals.0 + 1, self.found);
            self.record(Node { id: xp.node.id, page, kind: NodeKind::External, ..Node::EMPTY });
        } else if pointer != 0 {
            let (mut node, info) = self.identify(page);
            let blank = info.read(node_info::node_type) == 0 || node.id.0 == u16::MAX;
            let port = xp.port_of(node.id);
            let is_elsewhere = port.is_none() && node.kind != NodeKind::Other;
            if blank || is_elsewhere || matches!(node.kind, NodeKind::Root | NodeKind::Xp) {
                return Err(bad_node(node, info));
            }
            if let Some((number, code)) = port {
                xp.without_sam &= !(u8::from(node.kind == NodeKind::RnSam) << number);
                node.detail = code.0;
            }
            self.record(node);
            if info.read(node_info::node_type) as u16 == NodeKind::LINK_AGENT_WITH_RNI {
                self.record(node.identified_as(NodeKind::RnI));
            }
        }
        Ok(())
    }

    /// Works out the ID of an external node without reading it, where that is possible. If `xp` has
    /// one external node and one requester's port without an RN-SAM, the node must be that RN-SAM.
    pub fn infer_external_id(&mut self, xp: &Crosspoint) {
        let number = xp.without_sam.trailing_zeros() as u8;
        if let (1, place) = xp.externals
            && xp.without_sam.is_power_of_two()
            && let Some(port) = xp.ports.get(usize::from(number))
            && let Some(node) = self.storage.get_mut(place)
        {
            (node.id, node.detail) = (xp.device_id(number, 0), port.code.0);
        }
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

/// Works out the size of the mesh from its crosspoints, and checks that each has the ID that its
/// place demands.
fn geometry(xps: &[Node]) -> Result<Geometry, Error> {
    let crosspoints = xps.len() as u16;
    // In a mesh of any size, crosspoint (0, 1) has ID 8, and its logical ID equals the width. A
    // mesh of one row has no such crosspoint.
    let width = xps.iter().find(|xp| xp.id.0 == 8).map_or(crosspoints, |xp| xp.logical_id);
    let side = |length: u16| length.min(u8::MAX.into()) as u8;
    let geometry = (crosspoints.checked_div(width))
        .and_then(|height| Geometry::new(side(width), side(height)))
        .ok_or(Error::BadGeometry { crosspoints })?;
    for (logical_id, xp) in (0..crosspoints).zip(xps) {
        // Logical IDs go row by row.
        let (x, y) = (logical_id % width, logical_id / width);
        let inside = y < geometry.height().into();
        if !inside || xp.logical_id != logical_id || xp.id != geometry.xp_id(x as u8, y as u8) {
            return Err(Error::BadGeometry { crosspoints });
        }
        if xp.ports() > 4 && crosspoints > 1 {
            return Err(Error::BadPortCount { xp: xp.id, ports: xp.ports() });
        }
    }
    Ok(geometry)
}

/// Sorts the nodes, and returns one that is listed twice, if any is.
///
/// This is a comb sort, because the sort in `core` is several times the size and can panic.
fn sort(nodes: &mut [Node]) -> Option<Node> {
    let nodes = Cell::from_mut(nodes).as_slice_of_cells();
    let mut gap = nodes.len();
    loop {
        gap = (gap * 3 / 4).max(1);
        let (mut sorted, mut duplicate) = (gap == 1, None);
        for (low, high) in nodes.iter().zip(nodes.get(gap..).unwrap_or_default()) {
            match low.get().sort_key().cmp(&high.get().sort_key()) {
                Ordering::Less => {}
                Ordering::Equal => duplicate = duplicate.or(Some(low)),
                Ordering::Greater => {
                    low.set(high.replace(low.get()));
                    sorted = false;
                }
            }
        }
        if sorted {
            return duplicate.map(Cell::get);
        }
    }
}
