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

    /// The ranges of its hashed regions, which stripe over memory nodes or lead to CXL memory, by
    /// slot.
    pub(crate) fn region_ranges(self) -> impl Ranges + 'a {
        let slots = self.build().striped_regions();
        Computed(slots.into(), move |slot| self.striped_slot(slot as u16).range())
    }
}

/// The address map of one home, as it is or as it will be.
pub struct HomeMap<'a> {
    /// The sub-regions and hashed regions, which have targets of their own. They must not overlap.
    pub own: &'a dyn Ranges,
    /// The addresses that the default memory nodes serve, and those nodes, if the home has any.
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
    /// The stripe uses this address bit to tell blocks of DRAM apart, but the bit never changes.
    ConstantTopBit(u8),
}

impl HomeMap<'_> {
    /// The first rule that the map breaks, in a home that is sent the hashed ranges `dram`.
    pub fn fault(&self, mesh: Mesh, dram: &dyn Ranges) -> Option<HomeFault> {
        // `set` collects the bits that are 1 in some address that the default nodes serve, and
        // `clear` those that are 0 in some. A bit that is in both changes.
        let (mut set, mut clear) = (0, 0);
        for index in 0..dram.slots() {
            let Some(range) = dram.get(index).filter(|&it| !self.own.cover(it)) else { continue };
            if self.default.is_none_or(|(served, _)| served.intersection(range) != range) {
                return Some(HomeFault::Unserved(range));
            }
            // Within a range, every bit changes from the highest in which its ends differ
            // downwards.
            let differing = range.base ^ (range.end() - 1);
            let changing = u64::MAX.unbounded_shr(differing.leading_zeros());
            (set, clear) = (set | range.base | changing, clear | !range.base | changing);
        }
        // If the default nodes serve no address, they need not be valid.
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

/// Finds two memory nodes that get different shares of a hashed group's addresses. The one that
/// gets more comes first.
///
/// `member(n)` returns how the group's `n`th home spreads its addresses, and `None` after the last.
pub fn unequal_shares(
    mesh: Mesh,
    member: &dyn Fn(u16) -> Option<Striping>,
) -> Option<(NodeId, NodeId)> {
    /// The share that one home's addresses count for. Every number of ways divides it.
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
