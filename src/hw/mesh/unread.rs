//! Discovery of a part with nodes that must not be read: harvested ones, and external ones.
//!
//! No register tells which child pointer leads to which device, so the board must give the offsets
//! of those nodes.

use super::discover::{Crosspoint, Walk, XP_POINTERS, discover};
use super::error::DiscoveryError as Error;
use super::id::NodeId;
use super::kind::{NodeKind, PortType};
use super::node::Node;
use super::table::Mesh;
use crate::hw::bus::Bus;
use crate::hw::regs::node::EXTERNAL;

/// A home has the most offsets: its own, and those of its two MPAM pages.
const MAX_OFFSETS: usize = 3;

/// A node that discovery must not read, and the offsets of its registers from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Unread {
    id: NodeId,
    reason: Reason,
    count: u8,
    offsets: [u32; MAX_OFFSETS],
}

/// Why a node must not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Reason {
    Harvested,
    HarvestedAtUnknownOffsets,
    External,
}

impl Unread {
    /// A home or RN-F that is fused off. [`Mesh::as_harvested`] works this out on a complete part.
    ///
    /// For a home, `offsets` has its own offset and those of its MPAM pages. For an RN-F it has the
    /// offset of its RN-SAM, which stays in use while another RN-F on the port works. An empty
    /// array says that no child pointer leads to the node.
    pub const fn harvested<const N: usize>(id: NodeId, offsets: [u32; N]) -> Self {
        const { assert!(N <= MAX_OFFSETS, "a node has at most three offsets") };
        let mut all = [0; MAX_OFFSETS];
        let mut n = 0;
        while n < N {
            all[n] = offsets[n];
            n += 1;
        }
        Self { id, reason: Reason::Harvested, count: N as u8, offsets: all }
    }

    /// An external node, with the offset of its registers. It needs naming only if discovery cannot
    /// work out its ID, as when its crosspoint has another external node.
    pub const fn external(id: NodeId, offset: u32) -> Self {
        Self { reason: Reason::External, ..Self::harvested(id, [offset]) }
    }

    /// Does what [`Unread::harvested`] does, with the first three of `offsets`.
    pub(crate) fn harvested_at(id: NodeId, offsets: impl Iterator<Item = u32>) -> Self {
        let mut unread = Self::harvested(id, []);
        for (place, offset) in unread.offsets.iter_mut().zip(offsets) {
            *place = offset;
            unread.count += 1;
        }
        unread
    }

    /// A harvested node of which the board knows only the ID.
    pub(crate) const fn harvested_somewhere(id: NodeId) -> Self {
        Self { reason: Reason::HarvestedAtUnknownOffsets, ..Self::harvested(id, []) }
    }

    /// The node's ID.
    pub const fn id(&self) -> NodeId {
        self.id
    }

    /// Whether it is fused off. Otherwise it is external.
    pub const fn is_harvested(&self) -> bool {
        !matches!(self.reason, Reason::External)
    }

    /// The offsets of its registers.
    pub fn offsets(&self) -> &[u32] {
        self.offsets.get(..self.count.into()).unwrap_or_default()
    }

    /// Whether discovery has recorded `node` as the node that this entry names.
    fn names(&self, node: &Node) -> bool {
        node.id == self.id
            && match self.reason {
                Reason::External => self.is_at(node) && !node.lacks_own_id(),
                _ => node.is_harvested(),
            }
    }

    /// Whether `external` is an external node at this entry's offset.
    fn is_at(&self, external: &Node) -> bool {
        external.kind == NodeKind::External && self.offsets() == [external.address(0)]
    }
}

impl<'n> Mesh<'n> {
    /// Does what [`Mesh::discover`] does, but never reads a node that is in `unread`. An entry that
    /// matches no node is an error.
    pub(crate) fn discover_with(
        bus: &mut dyn Bus,
        storage: &'n mut [Node],
        mut unread: impl Iterator<Item = Unread> + Clone,
    ) -> Result<Self, Error> {
        let mesh = discover(bus, storage, |walk, xp| visit(walk, xp, &unread))?;
        match unread.find(|entry| !mesh.nodes().iter().any(|node| entry.names(node))) {
            None => Ok(mesh),
            Some(entry) if entry.is_harvested() => Err(Error::NotHarvestable(entry.id)),
            Some(Unread { id, offsets: [offset, ..], .. }) => {
                Err(Error::NotExternal { node: id, offset })
            }
        }
    }

    /// The entry to give discovery on a part of the same design whose home or RN-F `id` is fused
    /// off. On this part, that node must work.
    pub fn as_harvested(self, id: NodeId) -> Option<Unread> {
        let device = self.home(id).or_else(|| self.find(NodeKind::RnF, id))?;
        let port = |id| self.locate(id).map(|at| (at.x, at.y, at.port));
        let own = self.nodes().iter().filter(|node| match node.kind {
            NodeKind::Root | NodeKind::Xp => false,
            _ if node.lacks_own_id() => false,
            // The RN-Fs on a port share one RN-SAM.
            _ if device.kind == NodeKind::RnF => port(node.id) == port(id),
            _ => node.id == id,
        });
        Some(Unread::harvested_at(id, own.filter_map(|node| node.offset())))
    }
}

/// A set of the devices on one crosspoint. Their IDs differ only in the low five bits, which serve
/// as the index.
#[derive(Clone, Copy, Default)]
struct Devices(u32);

impl Devices {
    fn set(&mut self, id: NodeId, member: bool) {
        self.0 = self.0 & !(1 << (id.0 % 32)) | u32::from(member) << (id.0 % 32);
    }

    fn contains(self, id: NodeId) -> bool {
        self.0 >> (id.0 % 32) & 1 != 0
    }
}

/// What harvesting has done to the devices of one crosspoint.
#[derive(Default)]
struct Harvest {
    /// The homes and RN-Fs that are fused off.
    harvested: Devices,
    /// The harvested devices whose registers must not be read. An RN-F's RN-SAM is gone only if all
    /// the RN-Fs on its port are.
    gone: Devices,
    /// The homes that are not fused off, and that the walk has yet to find.
    working_homes: Devices,
    /// Some working device may have registers.
    has_registers: bool,
}

/// Records the nodes of one crosspoint, without reading those in `unread`.
fn visit(
    walk: &mut Walk,
    xp: &mut Crosspoint,
    unread: &(impl Iterator<Item = Unread> + Clone),
) -> Result<(), Error> {
    let mut named = Devices::default();
    for entry in unread.clone().filter(|it| it.is_harvested() && xp.port_of(it.id).is_some()) {
        named.set(entry.id, true);
    }
    let mut harvest = if named.0 == 0 { Harvest::default() } else { survey(walk, xp, named)? };
    // All pointers are read and checked against `unread` before any of them is followed.
    let mut pointers = [0; XP_POINTERS as usize];
    for (word, pointer) in walk.child_slots(xp.node, XP_POINTERS)?.zip(&mut pointers) {
        *pointer = walk.pointer(word)?;
    }
    let mut kept = pointers;
    for entry in unread.clone() {
        drop_pointers(xp, &pointers, &harvest, entry, &mut kept)?;
    }
    kept.into_iter().try_for_each(|pointer| walk.child(xp, pointer))?;
    walk.infer_external_id(xp);

    // Mark the harvested RN-Fs, give external nodes their IDs, and check that the offsets left out
    // exactly the harvested homes.
    let Some(nodes) = walk.recorded(xp) else { return Ok(()) };
    for node in nodes {
        if node.kind == NodeKind::RnF && harvest.harvested.contains(node.id) {
            node.detail |= Node::HARVESTED;
        } else if node.kind == NodeKind::External {
            let entry = unread.clone().find(|it| !it.is_harvested() && it.is_at(node));
            if let Some((id, (_, code))) = entry.and_then(|it| Some((it.id, xp.port_of(it.id)?))) {
                *node = Node { detail: code.0, ..node.with_id(id) };
            }
        } else if let Some(offset) = node.offset().filter(|_| xp.port_of(node.id).is_some()) {
            if harvest.gone.contains(node.id) {
                return Err(Error::OffsetLeftOut { node: node.id, offset });
            }
            if node.kind.is_home() {
                harvest.working_homes.set(node.id, false);
            }
        }
    }
    let mut ids = (0..32).map(|low| NodeId(xp.node.id.0.wrapping_add(low)));
    ids.find(|&id| harvest.working_homes.contains(id))
        .map_or(Ok(()), |id| Err(Error::HomeNotFound(id)))
}

/// Works out the harvest of `xp` from the devices that are `named` as fused off. It also records
/// the harvested homes, which the walk will not read.
fn survey(walk: &mut Walk, xp: &mut Crosspoint, named: Devices) -> Result<Harvest, Error> {
    let mut harvest = Harvest::default();
    for (number, port) in (0..xp.port_count()).zip(xp.ports) {
        match port.code.device_kind() {
            Some(NodeKind::SnF) => {}
            Some(NodeKind::RnF) => {
                let ids =
                    (0..walk.devices(xp, number, port)?).map(|device| xp.device_id(number, device));
                let all_off = ids.clone().all(|id| named.contains(id));
                for id in ids {
                    harvest.harvested.set(id, named.contains(id));
                    harvest.gone.set(id, all_off);
                }
                harvest.has_registers |= !all_off;
                xp.without_sam &= !(u8::from(all_off) << number);
            }
            Some(kind) => {
                for device in 0..walk.devices(xp, number, port)? {
                    let id = xp.device_id(number, device);
                    let off = named.contains(id);
                    harvest.harvested.set(id, off);
                    harvest.gone.set(id, off);
                    harvest.working_homes.set(id, !off);
                    harvest.has_registers |= !off;
                    if off {
                        let detail = port.code.0 | Node::HARVESTED;
                        walk.record(Node { id, logical_id: u16::MAX, page: 0, kind, detail });
                    }
                }
            }
            None => harvest.has_registers |= port.code != PortType::EMPTY,
        }
    }
    Ok(harvest)
}

/// Checks the offsets of `entry` against the `pointers` of `xp`. If its registers are gone, this
/// sets the pointers to them to null in `kept`.
fn drop_pointers(
    xp: &Crosspoint,
    pointers: &[u32],
    harvest: &Harvest,
    entry: Unread,
    kept: &mut [u32],
) -> Result<(), Error> {
    let (node, port) = (entry.id, xp.port_of(entry.id).map(|(_, code)| code));
    if entry.is_harvested() && port.is_some() && !harvest.harvested.contains(node) {
        return Err(Error::NotHarvestable(node));
    }
    let gone = entry.is_harvested() && port.is_some() && harvest.gone.contains(node);
    for &offset in entry.offsets() {
        let holds = |pointer: &u32| *pointer != 0 && pointer & !EXTERNAL == offset;
        // A crosspoint must hold an offset exactly if the entry's ID lies on it. A wrong ID is thus
        // refused before the node at its offset is read.
        if pointers.iter().any(holds) != port.is_some() {
            return Err(Error::NoSuchPointer { node, offset });
        }
        if entry.reason == Reason::External && pointers.contains(&offset) {
            return Err(Error::NotExternal { node, offset });
        }
        kept.iter_mut().filter(|pointer| gone && holds(pointer)).for_each(|pointer| *pointer = 0);
    }
    // Without offsets, it is safe to follow no pointer at all, or to follow them all if the
    // harvested node has no registers inside the mesh.
    if gone && entry.reason == Reason::HarvestedAtUnknownOffsets {
        let outside = port.is_some_and(|it| it.rnf_chi_issue().is_some() && !it.is_rnf_with_sam());
        let any_is_read = pointers.iter().any(|&it| it != 0 && it & EXTERNAL == 0);
        match harvest.has_registers {
            false => kept.fill(0),
            true if any_is_read && !outside => return Err(Error::NeedsOffsets(node)),
            true => {}
        }
    }
    Ok(())
}
