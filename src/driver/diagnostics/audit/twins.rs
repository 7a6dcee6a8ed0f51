//! Examining one of several nodes that hold the same.
//!
//! The rules read a table many times over, since a copy would not fit a small stack. But they see
//! a node only through its registers. So once they have found nothing in one node, they would find
//! nothing in another that has the same value in every register that they read.

use super::context::Audit;
use super::majority::digest;
use super::vote::Vote;
use crate::driver::engine::Bits;
use crate::hw::mesh::Node;
use core::cell::Cell;

/// Examines a node through the given reader alone, and returns a digest of what it means.
type Examine<'a> = &'a dyn Fn(Node, &dyn Fn(u16) -> u64) -> u64;

/// A bit for each 64-bit register in the first 16 KiB of a node, where an RN-SAM has its tables.
type Consulted = [Cell<u32>; 64];

/// Nodes by their place in the list. Any beyond the set's capacity are examined one by one.
type Twins = Bits<8>;

/// A mesh has few kinds of map. Where all differ, each search for twins would be wasted.
const SEARCHES: usize = 8;

impl Audit<'_, '_> {
    /// Examines each of `nodes` that is no twin of a sound one, and counts the digests of all.
    pub(super) fn examine_unlike(
        &self,
        nodes: impl Iterator<Item = Node> + Clone,
        examine: Examine,
    ) -> Vote {
        let (mut vote, mut twins, mut searches) = (Vote::NONE, Twins::EMPTY, 0..SEARCHES);
        let mut rest = nodes.enumerate();
        while let Some((number, node)) = rest.next() {
            if twins.contains(number) {
                continue;
            }
            let consulted: &Consulted = &[const { Cell::new(0) }; _];
            let (read, all_noted, before) = (self.reader(node), Cell::new(true), self.findings());
            let meaning = examine(node, &|offset| {
                match consulted.get(usize::from(offset / 256)) {
                    Some(bits) => bits.update(|bits| bits | 1 << (offset / 8 % 32)),
                    None => all_noted.set(false),
                }
                read(offset)
            });
            vote.add(node, meaning);
            if all_noted.get() && self.findings() == before && searches.next().is_some() {
                let sound = self.contents(node, consulted);
                for (number, other) in rest.clone().take_while(|it| it.0 < Twins::CAPACITY as usize)
                {
                    if !twins.contains(number) && self.contents(other, consulted) == sound {
                        twins.set(number, true);
                        vote.add(other, meaning);
                    }
                }
            }
        }
        vote
    }

    fn contents(&self, node: Node, consulted: &Consulted) -> u64 {
        let registers = (0..).zip(consulted).flat_map(|(word, bits): (u16, _)| {
            (0..32).filter(|bit| bits.get() >> bit & 1 != 0).map(move |bit| 256 * word + 8 * bit)
        });
        digest(registers.map(self.reader(node)))
    }
}
