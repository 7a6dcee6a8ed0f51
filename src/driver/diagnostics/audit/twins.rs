//! Checking only one of several nodes that hold the same values.
//!
//! The rules read a table many times over, because a copy would not fit a small stack. But they see
//! a node only through its registers. A *twin* of a node has the same value in every register that
//! the rules read there. If they found nothing in the node, they would find nothing in its twin.

use super::context::Audit;
use super::majority::digest;
use super::vote::Vote;
use crate::driver::engine::Bits;
use crate::hw::mesh::Node;
use core::cell::Cell;

/// Checks a node, reading it only through the given function. Returns a digest of the node's table.
type Examine<'a> = &'a dyn Fn(Node, &dyn Fn(u16) -> u64) -> u64;

/// The registers that a check has read. There is a bit for each 64-bit register in the first 16 KiB
/// of a node, where an RN-SAM has its tables.
type Consulted = [Cell<u32>; 64];

/// The twins that have been found, by their index in the list of nodes. A node beyond the capacity
/// of this set is always checked in full.
type Twins = Bits<8>;

/// The most searches for twins. A sound mesh has few kinds of map, and where all maps differ, every
/// search is wasted.
const SEARCHES: usize = 8;

impl Audit<'_, '_> {
    /// Runs `examine` on each of `nodes`, except the twins of a node that had no finding. Returns
    /// the vote of all nodes, in which a twin has the digest of its original.
    pub(super) fn examine_skipping_twins(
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
            let (read, all_noted, before) =
                (self.reader(node), Cell::new(true), self.finding_count());
            let meaning = examine(node, &|offset| {
                match consulted.get(usize::from(offset / 256)) {
                    Some(bits) => bits.update(|bits| bits | 1 << (offset / 8 % 32)),
                    None => all_noted.set(false),
                }
                read(offset)
            });
            vote.add(node, meaning);
            if all_noted.get() && self.finding_count() == before && searches.next().is_some() {
                let sound = self.digest_of(node, consulted);
                for (number, other) in rest.clone().take_while(|it| it.0 < Twins::CAPACITY as usize)
                {
                    if !twins.contains(number) && self.digest_of(other, consulted) == sound {
                        twins.set(number, true);
                        vote.add(other, meaning);
                    }
                }
            }
        }
        vote
    }

    /// Returns a digest of the `consulted` registers of `node`.
    fn digest_of(&self, node: Node, consulted: &Consulted) -> u64 {
        let registers = (0..).zip(consulted).flat_map(|(word, bits): (u16, _)| {
            (0..32).filter(|bit| bits.get() >> bit & 1 != 0).map(move |bit| 256 * word + 8 * bit)
        });
        digest(registers.map(self.reader(node)))
    }
}
