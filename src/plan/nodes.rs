//! Finding the nodes, wherever they lie.
//!
//! A plan holds no node's address. It names a node by its place in a table that is sorted by
//! type, logical ID and ID, and it holds a digest of what the table should say.

use super::format::mix;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::node::{EXTERNAL, child_info, node_info};
use crate::hw::regs::xp::{por_mxp_device_port_connect_info_p as connection, por_mxp_node_info};

const ROOT: u32 = 2;
const CROSSPOINT: u32 = 6;

/// The bits of a port's register that say what is connected to it.
const DEVICES: u64 =
    connection::device_type.val(0).mask() | connection::cal_connected.val(0).mask();

/// Where a node's registers start, in units of 64 KiB from the root.
#[derive(Clone, Copy)]
pub struct Page(pub u16);

impl Page {
    pub const fn offset(self) -> u32 {
        self.0 as u32 * Node::SPAN
    }

    /// Reads the register at this offset in the node. Bit 0 marks one of 32 bits.
    pub fn read(self, bus: &mut impl Bus, register: u16) -> u64 {
        let offset = self.offset() | u32::from(register & !7);
        if register & 1 != 0 { bus.read32(offset).into() } else { bus.read64(offset) }
    }

    pub fn write(self, bus: &mut impl Bus, register: u16, value: u64) {
        let offset = self.offset() | u32::from(register & !7);
        if register & 1 != 0 {
            bus.write32(offset, value as u32)
        } else {
            bus.write64(offset, value)
        }
    }
}

/// An entry of the table. From the top it has the node's type, its logical ID, its ID, and its
/// [`Page`], in 16 bits each.
#[derive(Clone, Copy)]
pub struct Entry(pub u64);

impl Entry {
    pub const fn id(self) -> NodeId {
        NodeId((self.0 >> 16) as u16)
    }

    pub const fn page(self) -> Page {
        Page(self.0 as u16)
    }
}

/// The exception that stands for one child pointer.
pub const fn exception_for(pointer: u32) -> u16 {
    (pointer >> 16) as u16
}

/// The exception that stands for every external child of a crosspoint. No pointer has bit 30.
pub const fn exception_for_externals(crosspoint: NodeId) -> u16 {
    1 << 14 | crosspoint.0
}

/// Fills `table`, and returns its digest. It is `None` unless the mesh has just that many nodes.
///
/// A node is read if it is inside the mesh, and not if it is external. Where `is_exception` says
/// so, it is the other way round: the first is fused off, or the second has power.
///
/// The table is also the queue of nodes to read. So every pointer has been counted before any
/// device is read, and an exception that no pointer matches is noticed in time.
pub fn discover(
    bus: &mut impl Bus,
    is_exception: impl Fn(u16) -> bool,
    table: &mut [u64],
) -> Option<u32> {
    let (mut found, mut digest) = (1, 0_u32);
    *table.first_mut()? = 0;
    for next in 0..table.len() {
        let node = Entry(*table.get(next)?).page();
        if next == found || u32::from(node.0) >= bus.window().size / Node::SPAN {
            return None;
        }
        let info = node.read(bus, const { node_info.offset() });
        let (node_type, id) =
            (node_info::node_type.read(info) as u32, node_info::node_id.read(info) as u32);
        let rank = node_type << 16 | node_info::logical_id.read(info) as u32;
        let mut hash = mix(mix(0, rank), id);

        if node_type == CROSSPOINT {
            for port in 0..por_mxp_node_info::num_device_port.read(info) as u16 {
                let connected = node.read(bus, const { connection.at(0).offset() } + 8 * port);
                hash = mix(hash, (connected & DEVICES) as u32);
            }
        }
        if matches!(node_type, ROOT | CROSSPOINT) {
            let children = node.read(bus, const { child_info.offset() });
            let first = child_info::child_ptr_offset.read(children) as u16;
            for child in 0..u16::from(child_info::child_count.read(children) as u8) {
                let pointer = node.read(bus, first.wrapping_add(8 * child)) as u32;
                let is_external = pointer & EXTERNAL != 0;
                let is_exception = is_exception(exception_for(pointer))
                    || is_external && is_exception(exception_for_externals(NodeId(id as u16)));
                if pointer != 0 && is_external == is_exception {
                    *table.get_mut(found)? = ((pointer & !EXTERNAL) >> 16).into();
                    found += 1;
                }
            }
        }

        // A sum does not depend on the order of the pointers.
        digest = digest.wrapping_add(hash);
        // The entries before the queue are in order, and this puts the new one among them.
        let mut entry = u64::from(rank) << 32 | u64::from(id << 16 | u32::from(node.0));
        for earlier in table.get_mut(..next)? {
            if *earlier > entry {
                core::mem::swap(earlier, &mut entry);
            }
        }
        *table.get_mut(next)? = entry;
    }
    Some(digest)
}
