//! The rules for where the homes send what misses their caches.

use super::ranges::{Computed, Ranges};
use crate::hw::decode::{HomeSam, Striping};
use crate::hw::mesh::{Mesh, NodeId, NodeKind};
use crate::hw::range::AddressRange;

/// Whether the node with this ID is an SN-F, SBSX or MTSX.
pub fn is_memory(mesh: Mesh, id: NodeId) -> bool {
    mesh.nodes().iter().any(|node| node.id() == id && is_memory_kind(node.kind()))
}

fn is_memory_kind(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::SnF | NodeKind::Sbsx | NodeKind::Mtsx)
}

impl<'a> HomeSam<'a> {
    /// The ranges of its sub-regions, by slot.
    pub(crate) fn subregion_ranges(self) -> impl Ranges + 'a {
        let slots = self.build().subregions();
        Computed(slots.into(), move |slot| self.subregion_slot(slot as u16).range())
    }

    /// Those of its regions that stripe or lead to CXL memory.
    pub(crate) fn region_ranges(self) -> impl Ranges + 'a {
        let slots = self.build().striped_regions();
        Computed(slots.into(), move |slot| self.striped_slot(slot as u16).range())
    }
}

/// The address map of one home, as it is or as it will be.
pub struct HomeMap<'a> {
    /// The ranges that have memory nodes of their own. They must not overlap.
    pub own: &'a dyn Ranges,
    /// The default memory nodes and the addresses that they serve, if the home has any.
    pub default: Option<(AddressRange, Striping)>,
}

/// What can be wrong with a [`HomeMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HomeFault {
    /// Some of this hashed range lies in none of the home's regions.
    Unserved(AddressRange),
    /// Several ways of striping are enabled at once.
    UnsoundStripe,
    /// This default target is not a memory node.
    NotMemory(NodeId),
    /// The stripe takes this address bit to tell blocks of DRAM apart, but it never changes.
    ConstantTopBit(u8),
}

impl HomeMap<'_> {
    /// The first rule that the map breaks, in a home that is sent the hashed ranges `dram`.
    pub fn fault(&self, mesh: Mesh, dram: &dyn Ranges) -> Option<HomeFault> {
        // The address bits that are set, and those that are clear, somewhere in what the default serves.
        let (mut set, mut clear) = (0, 0);
        for index in 0..dram.slots() {
            let Some(range) = dram.get(index).filter(|&it| !self.own.cover(it)) else { continue };
            if self.default.is_none_or(|(served, _)| served.intersection(range) != range) {
                return Some(HomeFault::Unserved(range));
            }
            let differing = range.base ^ (range.end() - 1);
            let changing = u64::MAX.unbounded_shr(differing.leading_zeros());
            (set, clear) = (set | range.base | changing, clear | !range.base | changing);
        }
        let (_, striping) = self.default.as_ref().filter(|_| set | clear != 0)?;
        if striping.nodes().is_empty() {
            return Some(HomeFault::UnsoundStripe);
        }
        if let Some(&id) = striping.nodes().iter().find(|&&id| !is_memory(mesh, id)) {
            return Some(HomeFault::NotMemory(id));
        }
        let mut top_bits = striping.top_bits.iter().take(Striping::top_bits_for(striping.ways));
        top_bits
            .find(|&&bit| (set & clear) >> (bit % 64) & 1 == 0)
            .copied()
            .map(HomeFault::ConstantTopBit)
    }
}

/// Two memory nodes that get different shares of a hashed group's addresses, the fuller one first.
///
/// `member` returns how each of the group's homes spreads its addresses, and `None` after the last.
pub fn unequal_shares(
    mesh: Mesh,
    member: &dyn Fn(u16) -> Option<Striping>,
) -> Option<(NodeId, NodeId)> {
    /// Every number of ways divides this.
    const WHOLE_HOME: u32 = 120;
    let mut first = None;
    for node in mesh.nodes().iter().filter(|node| is_memory_kind(node.kind())) {
        let mut share = 0;
        for striping in (0..u16::MAX).map_while(member) {
            if striping.nodes().contains(&node.id()) {
                share += WHOLE_HOME / u32::from(striping.ways).max(1);
            }
        }
        match first {
            _ if share == 0 => {}
            None => first = Some((node.id(), share)),
            Some((other, theirs)) if theirs > share => return Some((other, node.id())),
            Some((other, theirs)) if theirs < share => return Some((node.id(), other)),
            Some(_) => {}
        }
    }
    None
}
