//! The tree of child pointers in an image, read as plain data. What is unsound in it is passed
//! over here, and left for discovery to report.

use super::Image;
use crate::hw::bus::Window;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::hw::regs::node::{EXTERNAL, child_info, node_info};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use fastrand::Rng;

/// The pages that Arm's builds set aside for each crosspoint and its nodes.
pub(super) const PAGES_PER_CROSSPOINT: u32 = 64;

/// One child pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Child {
    /// The offset of the pointer itself.
    pub slot: u32,
    /// The offset of the node that it leads to.
    pub offset: u32,
    pub external: bool,
    /// What that node says it is, if the image holds that.
    pub identity: Option<(NodeKind, NodeId)>,
}

impl Image {
    /// The same mesh with every node but the root at another offset, and every list of children in
    /// another order. Silicon may vary both, so no firmware should notice.
    #[must_use]
    pub fn shuffled(&self, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let parents = core::iter::once(0).chain(self.children(0).map(|xp| xp.offset));
        let lists: Vec<Vec<_>> = parents.map(|parent| self.children(parent).collect()).collect();
        // The nodes stay within the part of the window that the mesh had.
        let last = lists.iter().flatten().map(|child| child.offset / Node::SPAN).max().unwrap_or(0);
        let pages = 1..(last + 1).next_multiple_of(PAGES_PER_CROSSPOINT);
        let mut places: Vec<_> = pages.clone().collect();
        shuffle(rng, &mut places);
        let places: BTreeMap<_, _> = pages.zip(places).collect();
        let moved = |offset: u32| match places.get(&(offset / Node::SPAN)) {
            Some(page) => page * Node::SPAN + offset % Node::SPAN,
            None => offset,
        };

        let values = self.values().map(|(offset, value)| (moved(offset), value));
        let mut image = Self::from_values(self.base(), values);
        image.system_address = self.system_address;
        image.harvested.clone_from(&self.harvested);
        for (offset, selector, value) in self.banked() {
            image.set_banked(moved(offset), selector, value);
        }
        for list in lists {
            let mut children = list.clone();
            shuffle(rng, &mut children);
            for (Child { slot, .. }, child) in list.into_iter().zip(children) {
                let flag = if child.external { EXTERNAL } else { 0 };
                image.set(moved(slot), (moved(child.offset) | flag).into());
            }
        }
        image
    }

    /// The kind and ID of the node at `offset`, unless it reads as a node that does not answer.
    pub(super) fn identity(&self, offset: u32) -> Option<(NodeKind, NodeId)> {
        let [node_type, id] =
            [node_info::node_type, node_info::node_id].map(|it| it.read(self.get(offset)) as u16);
        (node_type != 0 && id != u16::MAX).then(|| (NodeKind::from_type(node_type), NodeId(id)))
    }

    /// The children of the node at `parent`.
    pub(super) fn children(&self, parent: u32) -> impl Iterator<Item = Child> {
        let info = self.get(parent + u32::from(child_info.offset()));
        let first = parent + child_info::child_ptr_offset.read(info) as u32;
        // Discovery refuses a longer list.
        let count = child_info::child_count.read(info).min(256) as usize;
        (first..).step_by(8).take(count).filter_map(|slot| {
            let pointer = self.get(slot) as u32;
            let (offset, external) = (pointer & !EXTERNAL, pointer & EXTERNAL != 0);
            ((1..Window::MAX_SIZE).contains(&offset) && offset.is_multiple_of(Node::SPAN))
                .then(|| Child { slot, offset, external, identity: self.identity(offset) })
        })
    }
}

/// Unlike `Rng::shuffle`, this gives the same order on 32-bit and 64-bit machines.
fn shuffle<T>(rng: &mut Rng, items: &mut [T]) {
    for last in 1..items.len() {
        items.swap(last, rng.u32(..=last as u32) as usize);
    }
}
