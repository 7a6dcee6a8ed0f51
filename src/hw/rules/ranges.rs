//! Tables of ranges. The rules work through this trait, so that a table can be a configuration's
//! list or a node's registers, and need not be copied to the stack.

use crate::hw::decode::{bytes, zeros};
use crate::hw::range::AddressRange;

/// A table of ranges, some of whose entries may be empty.
pub trait Ranges {
    /// How many entries there are, the empty ones included.
    fn slots(&self) -> usize;
    /// The range in entry `index`, or `None` if that is empty.
    fn get(&self, index: usize) -> Option<AddressRange>;
}

/// A table made of a number of entries, and a function that works out or reads each on demand.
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
    /// The first of the entries below index `end` that overlaps `range`.
    pub fn overlapping(&self, range: AddressRange, end: usize) -> Option<AddressRange> {
        (0..end).find_map(|index| self.get(index).filter(|other| other.overlaps(range)))
    }

    /// A table with the entries of this one, and then those of `other`.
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

    /// Block `n` of the whole table, with the index of the entry that it is a part of.
    ///
    /// The *blocks* of a range are the fewest powers of two that make it up and are each aligned to
    /// their size. That is how a table in size format can hold any range.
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
