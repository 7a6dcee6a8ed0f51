//! Questions about a table of ranges, wherever it is kept.

use crate::hw::decode::{bytes, zeros};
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

    /// Its entries, and then those of `other`.
    pub fn followed_by(&self, other: &dyn Ranges) -> impl Ranges {
        Computed(self.slots() + other.slots(), |index: usize| {
            match index.checked_sub(self.slots()) {
                None => self.get(index),
                Some(index) => other.get(index),
            }
        })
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

    /// A table in size format holds a range as *blocks*: the fewest powers of two that are each
    /// aligned to their size. This is block `n` of all the entries, after the index of its entry.
    pub fn block(&self, mut n: usize) -> Option<(usize, AddressRange)> {
        for index in 0..self.slots() {
            let mut rest = self.get(index).unwrap_or_default();
            while let Some(largest) = rest.size.checked_ilog2() {
                let block =
                    AddressRange::new(rest.base, bytes(zeros(rest.base).min(largest as u8)));
                let Some(fewer) = n.checked_sub(1) else { return Some((index, block)) };
                (n, rest) = (fewer, AddressRange::new(block.end(), rest.size - block.size));
            }
        }
        None
    }

    /// How many blocks there are, up to 255.
    pub fn blocks(&self) -> u8 {
        (0..u8::MAX).find(|&n| self.block(n.into()).is_none()).unwrap_or(u8::MAX)
    }
}
