//! A home's record of the lines in requesters' own caches. It also stands for those caches, and
//! holds the watches of snoopable exclusives, which end when the line is lost.

use super::cache::Line;
use super::sets::Sets;
use super::{LINE, Source};
use alloc::vec::Vec;

/// An RN-F that has a copy.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub source: Source,
    /// A bit for each logical processor whose exclusive load still stands.
    pub watching: u32,
}

/// A line that is in at least one RN-F. A dirty one is in exactly one.
#[derive(Clone)]
pub(super) struct Entry {
    /// Ordered by source.
    pub holders: Vec<Holder>,
    pub line: Line,
}

impl Entry {
    /// The holder with this source, or else the place where it would go.
    pub fn holder(&mut self, source: Source) -> Result<&mut Holder, usize> {
        let place = self.holders.binary_search_by_key(&source, |holder| holder.source)?;
        Ok(&mut self.holders[place])
    }
}

#[derive(Clone)]
pub(super) struct SnoopFilter {
    ways: u32,
    /// Full sets give up their ways in turn.
    next_victim: u32,
    pub sets: Sets<Entry>,
}

impl SnoopFilter {
    pub fn new(bytes: u32, ways: u16) -> Self {
        let ways = ways.min(32) as u8;
        Self { ways: ways.into(), next_victim: 0, sets: Sets::new(bytes / LINE as u32, ways) }
    }

    /// Starts to track a line, and returns the one that had to make room, if any did.
    pub fn insert(&mut self, line: u64, entry: Entry) -> Option<(u64, Entry)> {
        let set = self.sets.set(line);
        let way = match set.free() {
            0 => {
                self.next_victim = (self.next_victim + 1) % self.ways;
                self.next_victim
            }
            free => free.trailing_zeros(),
        };
        set.replace(way, entry)
    }
}
