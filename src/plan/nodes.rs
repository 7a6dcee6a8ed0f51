//! Finding the nodes, wherever they lie.
//!
//! A step holds no address. It names a node by its *place* in a table that the executor fills from
//! the mesh's child pointers, and sorts by type, logical ID and node ID. The plan holds a digest of
//! the topology, which confirms that each place has the node that the compiler meant.
//!
//! Discovery reads every node inside the mesh, and no external node. An *exception* turns that round
//! for a child pointer: it marks a node that is fused off, or an external node that has power.

use super::error::Cause;
use super::format::mix;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeId};
use crate::hw::regs::node::{EXTERNAL, child_info, node_info};
use crate::hw::regs::xp::{por_mxp_device_port_connect_info_p as connection, por_mxp_node_info};

/// The values of `node_type` for the two kinds of node that have children.
const ROOT: u32 = 2;
const CROSSPOINT: u32 = 6;

/// The bits of a port's register that say what is connected to the port.
const DEVICES: u64 =
    connection::device_type.val(0).mask() | connection::cal_connected.val(0).mask();

/// Where a node's registers start, in units of 64 KiB from the root.
#[derive(Clone, Copy)]
pub struct Page(pub u16);

impl Page {
    pub const ROOT: Self = Self(0);

    /// The same place, in bytes from the root.
    pub const fn offset(self) -> u32 {
        self.0 as u32 * Node::SPAN
    }

    /// Reads a register. `register` is its offset in the node, with bit 0 set if it has only 32 bits.
    pub fn read(self, bus: &mut impl Bus, register: u16) -> u64 {
        let offset = self.offset() | u32::from(register & !7);
        if register & 1 != 0 { bus.read32(offset).into() } else { bus.read64(offset) }
    }

    /// Writes a register, which is named as for [`Page::read`].
    pub fn write(self, bus: &mut impl Bus, register: u16, value: u64) {
        let offset = self.offset() | u32::from(register & !7);
        if register & 1 != 0 {
            bus.write32(offset, value as u32)
        } else {
            bus.write64(offset, value)
        }
    }
}

/// An entry of the table. From the top, it has the node's type, logical ID, node ID and [`Page`], in
/// 16 bits each. So sorting the entries as numbers puts the nodes in their places.
#[derive(Clone, Copy)]
pub struct FoundNode(pub u64);

impl FoundNode {
    pub const fn id(self) -> NodeId {
        NodeId((self.0 >> 16) as u16)
    }

    pub const fn page(self) -> Page {
        Page(self.0 as u16)
    }
}

/// The key of the exception for one child pointer: its page, and its flag for an external node.
pub const fn exception_for(pointer: u32) -> u16 {
    (pointer >> 16) as u16
}

/// The key of the exception for every external child of a crosspoint. It cannot be the key of a
/// pointer, since no pointer has bit 30 set.
pub const fn exception_for_externals(crosspoint: NodeId) -> u16 {
    1 << 14 | crosspoint.0
}

/// What discovery has found, in brief.
pub struct Digests {
    /// The digest of every node's type, logical ID and node ID, and of the crosspoints' ports.
    pub topology: u32,
    /// The digest of the child pointers that were followed, in their order. It is never 0.
    #[cfg_attr(not(feature = "plan-compiler"), expect(dead_code, reason = "it goes into a plan"))]
    pub offsets: u32,
}

/// Fills `table` with the nodes of a mesh, which must have just that many.
///
/// The table is also the queue of nodes that have yet to be read. So the root and all crosspoints,
/// which are always safe to read, come before any device. Unless `planned_offsets` is 0, no device is
/// read in a mesh whose [`Digests::offsets`] differ from it. That protects an exception for a pointer:
/// in another layout the pointer would lead to some other node, and the one that is fused off would
/// be read.
pub fn discover(
    bus: &mut impl Bus,
    is_exception: impl Fn(u16) -> bool,
    planned_offsets: u32,
    table: &mut [u64],
) -> Result<Digests, Cause> {
    let (mut queued, mut first_device) = (1, 1);
    let (mut topology, mut offsets) = (0_u32, 0);
    *table.first_mut().ok_or(Cause::OtherTopology)? = Page::ROOT.0.into();
    for next in 0..table.len() {
        if next == first_device {
            if planned_offsets != 0 && planned_offsets != offsets {
                return Err(Cause::OtherOffsets);
            } else if queued != table.len() {
                return Err(Cause::OtherTopology);
            }
        }
        let Some((done, [current, ..])) = table.split_at_mut_checked(next) else { break };
        let page = FoundNode(*current).page();
        if u32::from(page.0) >= bus.window().size / Node::SPAN {
            return Err(Cause::WindowTooSmall);
        }
        let info = page.read(bus, const { node_info.offset() });
        let (node_type, id) =
            (node_info::node_type.read(info) as u32, node_info::node_id.read(info) as u32);
        let type_and_logical_id = node_type << 16 | node_info::logical_id.read(info) as u32;
        let mut hash = mix(mix(0, type_and_logical_id), id);

        // The nodes that have been read are kept in order, and this sorts the new one in among them.
        *current = u64::from(type_and_logical_id) << 32 | u64::from(id << 16 | u32::from(page.0));
        for earlier in done {
            if *earlier > *current {
                core::mem::swap(earlier, current);
            }
        }

        // Some devices have no registers, and show only in the ports of their crosspoint.
        if node_type == CROSSPOINT {
            for port in 0..por_mxp_node_info::num_device_port.read(info) as u16 {
                let connected = page.read(bus, const { connection.at(0).offset() } + 8 * port);
                hash = mix(hash, (connected & DEVICES) as u32);
            }
        }
        // A sum does not depend on the order in which the nodes are found.
        topology = topology.wrapping_add(hash);

        if matches!(node_type, ROOT | CROSSPOINT) {
            let children = page.read(bus, const { child_info.offset() });
            let first = child_info::child_ptr_offset.read(children) as u16;
            for child in 0..u16::from(child_info::child_count.read(children) as u8) {
                let pointer = page.read(bus, first.wrapping_add(8 * child)) as u32;
                let is_external = pointer & EXTERNAL != 0;
                let is_exception = is_exception(exception_for(pointer))
                    || is_external && is_exception(exception_for_externals(NodeId(id as u16)));
                let is_read = is_external == is_exception;
                if pointer != 0 && is_read {
                    if let Some(entry) = table.get_mut(queued) {
                        *entry = ((pointer & !EXTERNAL) >> 16).into();
                    }
                    queued += 1;
                    offsets = mix(offsets, pointer) | 1;
                }
            }
        }
        if next == 0 {
            first_device = queued;
        }
    }
    Ok(Digests { topology, offsets })
}
