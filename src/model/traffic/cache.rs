//! A home's slice of the system cache, and where MPAM lets a line go in it.

use super::LINE;
use super::memory::Data;
use super::partition::{Occupancy, Share, Tag};
use super::sets::Sets;
use crate::hw::mesh::NodeId;
use alloc::vec::Vec;
use fastrand::Rng;

/// A cached line.
#[derive(Clone)]
pub(super) struct Line {
    /// Its data, where that is newer than memory's.
    pub dirty: Option<Data>,
    pub memory: NodeId,
    /// Who brought it in.
    pub tag: Tag,
}

/// What an attempt to allocate did.
pub(super) enum Allocation {
    /// The line took a free way.
    Filled,
    /// The line took the place of the one with this number and these contents.
    Evicted(u64, Line),
    /// Its partition may use no way of the set.
    Refused(Line),
}

#[derive(Clone)]
pub(super) struct Cache {
    pub ways: u8,
    /// How many lines it can hold.
    pub capacity: u32,
    pub occupancy: Occupancy,
    sets: Sets<Line>,
    /// Replacement is pseudo-random.
    rng: Rng,
    /// The ways among which the last victim was picked.
    contested: u32,
}

impl Cache {
    pub fn new(bytes: u32, ways: u8) -> Self {
        let capacity = bytes / LINE as u32;
        let sets = Sets::new(capacity, ways);
        Self {
            ways,
            capacity,
            occupancy: Occupancy::default(),
            sets,
            rng: Rng::with_seed(0),
            contested: 1,
        }
    }

    #[inline]
    pub fn get(&mut self, line: u64) -> Option<&mut Line> {
        self.sets.get(line)
    }

    /// The ways in which the next two victims lie, unless other partitions pick them.
    #[inline]
    pub fn likely_victims(&self) -> [u8; 2] {
        let mut rng = self.rng.clone();
        [(); 2].map(|()| pick(self.contested, &mut rng) as u8)
    }

    pub const fn sets(&self) -> &Sets<Line> {
        &self.sets
    }

    pub fn remove(&mut self, line: u64) -> Option<Line> {
        self.sets.remove(line).inspect(|held| self.occupancy.remove(held.tag))
    }

    /// Finds a way for a line that is not in the cache.
    pub fn allocate(&mut self, line: u64, new: Line, share: Share) -> Allocation {
        let set = self.sets.set(line);
        // A partition at its limit may only replace its own lines, and one near it prefers to.
        let own =
            if share.over_soft { set.holding(|held| held.tag.same_partition(new.tag)) } else { 0 };
        let way = match (own & share.ways, set.free() & share.ways, share.ways) {
            (own @ 1.., _, _) => pick(own, &mut self.rng),
            (_, free @ 1.., _) if !share.over_hard => free.trailing_zeros(),
            (_, _, any @ 1..) if !share.over_hard => {
                self.contested = any;
                pick(any, &mut self.rng)
            }
            _ => return Allocation::Refused(new),
        };
        self.occupancy.add(new.tag);
        let Some((victim, old)) = set.replace(way, new) else { return Allocation::Filled };
        self.occupancy.remove(old.tag);
        Allocation::Evicted(victim, old)
    }

    /// Removes the lines that `leaves` picks by number and way.
    pub fn extract(&mut self, leaves: impl Fn(u64, u8) -> bool) -> Vec<(u64, Line)> {
        let lines = self.sets.extract(leaves);
        lines.iter().for_each(|(_, held)| self.occupancy.remove(held.tag));
        lines
    }

    pub fn lines(&mut self) -> impl Iterator<Item = (u64, &mut Line)> {
        self.sets.iter_mut()
    }
}

/// A random one of the `ways`, which has a bit for each and is not 0.
#[inline]
fn pick(ways: u32, rng: &mut Rng) -> u32 {
    let (first, count) = (ways.trailing_zeros(), ways.count_ones());
    let skipped = rng.u32(..count);
    // Ways are nearly always neighbours, and the host cannot predict a loop of random length.
    if (ways >> first).trailing_ones() == count {
        return first + skipped;
    }
    (0..skipped).fold(ways, |left, _| left & (left - 1)).trailing_zeros()
}
