//! Set-associative storage that takes room only for the sets that have been used.

use alloc::vec::Vec;
use core::ops::Range;

/// No line has this number.
const FREE: u64 = u64::MAX;

/// The entries of a cache or a snoop filter, by line number.
#[derive(Clone)]
pub(super) struct Sets<T> {
    count: u16,
    ways: u8,
    /// For each set, one more than its place among those in use, or 0.
    places: Vec<u16>,
    /// Apart from the entries, so that a search touches little of the host's memory.
    lines: Vec<u64>,
    entries: Vec<Option<T>>,
}

/// The ways of one set.
pub(super) struct Set<'a, T> {
    lines: &'a mut [u64],
    entries: &'a mut [Option<T>],
}

impl<T> Sets<T> {
    /// Room for this many lines, in 1 to 32 ways.
    pub fn new(lines: u32, ways: u8) -> Self {
        let count = (lines / u32::from(ways)).clamp(1, u16::MAX.into()) as u16;
        Self { count, ways, places: Vec::new(), lines: Vec::new(), entries: Vec::new() }
    }

    /// A stand-in for the real index, which is not public. It has to spread the lines that are
    /// left once a hash of the same address has picked the home.
    fn index(&self, line: u64) -> usize {
        let hash = line.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        ((hash * u64::from(self.count)) >> 32) as usize
    }

    fn slots(&self, line: u64) -> Option<Range<usize>> {
        let place = usize::from(self.places.get(self.index(line))?.checked_sub(1)?);
        let ways = usize::from(self.ways);
        Some(place * ways..(place + 1) * ways)
    }

    #[inline]
    fn find(&self, line: u64) -> Option<usize> {
        let slots = self.slots(line)?;
        Some(slots.start + self.lines[slots].iter().position(|&held| held == line)?)
    }

    /// The set in which `line` belongs.
    pub fn set(&mut self, line: u64) -> Set<'_, T> {
        let slots = self.slots(line).unwrap_or_else(|| {
            let (index, ways) = (self.index(line), usize::from(self.ways));
            let slots = self.lines.len()..self.lines.len() + ways;
            self.places.resize(self.count.into(), 0);
            self.places[index] = (slots.end / ways) as u16;
            self.lines.resize(slots.end, FREE);
            self.entries.resize_with(slots.end, || None);
            slots
        });
        Set { lines: &mut self.lines[slots.clone()], entries: &mut self.entries[slots] }
    }

    #[inline]
    pub fn get(&mut self, line: u64) -> Option<&mut T> {
        let slot = self.find(line)?;
        self.entries[slot].as_mut()
    }

    #[inline]
    pub fn remove(&mut self, line: u64) -> Option<T> {
        let slot = self.find(line)?;
        self.lines[slot] = FREE;
        self.entries[slot].take()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u64, &mut T)> {
        self.lines
            .iter()
            .zip(&mut self.entries)
            .filter_map(|(&line, it)| Some((line, it.as_mut()?)))
    }

    /// Removes the entries that `leaves` picks by line and way.
    pub fn extract(&mut self, leaves: impl Fn(u64, u8) -> bool) -> Vec<(u64, T)> {
        let slots = self.lines.iter_mut().zip(&mut self.entries).zip((0..self.ways).cycle());
        let leaving = slots.filter(|((line, _), way)| leaves(**line, *way));
        leaving
            .filter_map(|((line, it), _)| Some((core::mem::replace(line, FREE), it.take()?)))
            .collect()
    }
}

impl<T> Set<'_, T> {
    /// A bit for each way that holds no line.
    pub fn free(&self) -> u32 {
        self.lines.iter().rfold(0, |ways, &line| ways << 1 | u32::from(line == FREE))
    }

    /// A bit for each way whose entry is `wanted`.
    pub fn holding(&self, wanted: impl Fn(&T) -> bool) -> u32 {
        self.entries
            .iter()
            .rfold(0, |ways, it| ways << 1 | u32::from(it.as_ref().is_some_and(&wanted)))
    }

    /// Puts a line in a way, and returns what was there.
    pub fn replace(&mut self, way: u32, line: u64, entry: T) -> Option<(u64, T)> {
        let old = core::mem::replace(&mut self.lines[way as usize], line);
        let held = self.entries[way as usize].replace(entry);
        if old == FREE {
            // It is `None`. Not looking spares the host a cache miss.
            core::mem::forget(held);
            return None;
        }
        Some((old, held?))
    }
}
