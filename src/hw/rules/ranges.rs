//! Questions about a table of ranges, wherever it is kept.

use crate::hw::range::AddressRange;

/// A table of ranges, some of whose entries may be empty.
pub trait Ranges {
    /// How many entries there are, the empty ones included.
    fn slots(&self) -> usize;
    fn get(&self, index: usize) -> Option<AddressRange>;
}

/// A table of this many entries, each of which the function works out or reads on demand.
#[derive(Clone, Copy)]
pub struct Computed<F>(pub usize, pub F);

impl<F: Fn(usize) -> Option<AddressRange>> Ranges for Computed<F> {
    fn slots(&self) -> usize {
        self.0
    }

    fn get(&self, index: usize) -> Option<AddressRange> {
        self.1(index)
    }
}

impl dyn Ranges + '_ {
    /// The first entry before entry `end` that overlaps `range`.
    pub fn overlapping(&self, range: AddressRange, end: usize) -> Option<AddressRange> {
        (0..end).find_map(|index| self.get(index).filter(|other| other.overlaps(range)))
    }

    /// Whether every address of `range` lies in an entry. The entries must not overlap.
    pub fn cover(&self, range: AddressRange) -> bool {
        let mut left = range.size;
        for index in 0..self.slots() {
            if left != 0
                && let Some(entry) = self.get(index)
            {
                left = left.saturating_sub(entry.intersection(range).size);
            }
        }
        left == 0
    }
}
