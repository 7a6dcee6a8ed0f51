//! The contents of a mesh's registers, with no behaviour.

use crate::hw::bus::{Bus, Window};
use crate::hw::mesh::NodeId;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

/// The values in a configuration space, by offset from the root. What is absent is zero.
///
/// As a [`Bus`] it is plain memory, which suits tests of corrupt registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    base: u64,
    /// Where requesters see the root node, if that is not at the base, as on a chip other than the first.
    pub system_address: Option<u64>,
    values: BTreeMap<u32, u64>,
    banked: BTreeMap<(u32, u16), u64>,
    /// The nodes that are fused off, so that their registers could not be read.
    pub harvested: Vec<NodeId>,
    pub(crate) gaps: Gaps,
}

/// What a dump did not hold, and its reader had to fill in. An image that is written as a dump has
/// the same gaps again, so that no guess turns into a fact on the way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gaps {
    /// The offsets of the registers that the dump gives as `ERROR`. They read as zero.
    pub errors: BTreeSet<u32>,
    /// The homes that count as harvested only because the dump has none of their registers.
    pub silent_homes: Vec<NodeId>,
    /// The offsets of the child pointers that were marked as external, because the dump has none
    /// of the registers of the RN-SAM behind them.
    pub marked_pointers: Vec<u32>,
}

impl Image {
    /// A space at `base` in which every register is zero.
    pub const fn new(base: u64) -> Self {
        Self {
            base,
            system_address: None,
            values: BTreeMap::new(),
            banked: BTreeMap::new(),
            harvested: Vec::new(),
            gaps: Gaps {
                errors: BTreeSet::new(),
                silent_homes: Vec::new(),
                marked_pointers: Vec::new(),
            },
        }
    }

    /// A space at `base` with these offsets and values. Ascending offsets are quickest.
    #[doc(hidden)]
    pub fn from_values(base: u64, values: impl IntoIterator<Item = (u32, u64)>) -> Self {
        Self {
            values: values.into_iter().filter(|&(_, value)| value != 0).collect(),
            ..Self::new(base)
        }
    }

    /// The address of the root node.
    pub const fn base(&self) -> u64 {
        self.base
    }

    /// The 64 bits at `offset`, which is a multiple of 8.
    pub fn get(&self, offset: u32) -> u64 {
        self.values.get(&offset).copied().unwrap_or(0)
    }

    fn half(&self, offset: u32) -> u32 {
        (self.get(offset & !7) >> (offset % 8 * 8)) as u32
    }

    /// Sets the 64 bits at `offset`, which is a multiple of 8.
    pub fn set(&mut self, offset: u32, value: u64) {
        match value {
            0 => self.values.remove(&offset),
            _ => self.values.insert(offset, value),
        };
    }

    /// The registers that are not zero, by ascending offset.
    pub fn values(&self) -> impl Iterator<Item = (u32, u64)> {
        self.values.iter().map(|(&offset, &value)| (offset, value))
    }

    /// Whether any register of the node at `offset` is not zero.
    #[cfg(feature = "files")]
    pub(super) fn has_node_at(&self, offset: u32) -> bool {
        self.values.range(offset..offset + crate::Node::SPAN).next().is_some()
    }

    /// Sets what the banked MPAM register at `offset` holds for a PARTID or monitor that is not selected.
    #[doc(hidden)]
    pub fn set_banked(&mut self, offset: u32, selector: u16, value: u64) {
        self.banked.insert((offset, selector), value);
    }

    /// The MPAM banks that are not selected, as offset, selector and value. A bank that is not
    /// listed is at its reset value.
    #[doc(hidden)]
    pub fn banked(&self) -> impl Iterator<Item = (u32, u16, u64)> {
        self.banked.iter().map(|(&(offset, selector), &value)| (offset, selector, value))
    }
}

impl Bus for Image {
    fn window(&self) -> Window {
        Window { base: self.system_address.unwrap_or(self.base), size: Window::MAX_SIZE }
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.half(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        let shift = offset % 8 * 8;
        let rest = self.get(offset & !7) & !(u64::from(u32::MAX) << shift);
        self.set(offset & !7, rest | u64::from(value) << shift);
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.get(offset)
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.set(offset, value);
    }

    fn barrier(&mut self) {}
}

/// An image that can only be read, which is all that discovery asks.
pub(super) struct Frozen<'a>(pub &'a Image);

impl Bus for Frozen<'_> {
    fn window(&self) -> Window {
        self.0.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.0.half(offset)
    }

    fn write32(&mut self, _: u32, _: u32) {}

    fn read64(&mut self, offset: u32) -> u64 {
        self.0.get(offset)
    }

    fn write64(&mut self, _: u32, _: u64) {}

    fn barrier(&mut self) {}
}
