//! Set-associative storage that takes room only for the sets and the lines that have been used.
//!
//! A large mesh's entries do not fit the host's caches. So a set is only a small word for each way,
//! and a search reads no entry but the one that it finds.

use alloc::vec::Vec;
use core::hint::black_box;
use core::ops::Range;

/// One way of a set. The low 20 bits are an index into the entries. The others are a part of the
/// hash of the line's number, which rules most ways out without a look at their entries.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Way(u32);

impl Way {
    const ENTRIES: u32 = 1 << 20;
    const FREE: Self = Self(u32::MAX);

    const fn new(line: u64, entry: usize) -> Self {
        Self(hash(line).wrapping_mul(Self::ENTRIES) | entry as u32)
    }

    const fn may_hold(self, line: u64) -> bool {
        self.0 ^ Self::new(line, 0).0 < Self::ENTRIES
    }

    /// The index of its entry. A free way's index is past the last entry.
    const fn entry(self) -> usize {
        (self.0 % Self::ENTRIES) as usize
    }
}

/// A stand-in for the real index, which is not public. It has to spread the lines that are left
/// once a hash of the same address has picked the home.
const fn hash(line: u64) -> u32 {
    (line.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// The entries of a cache or a snoop filter, by line number.
#[derive(Clone)]
pub(super) struct Sets<T> {
    count: u16,
    ways_each: u8,
    /// For each set, one more than its place among those in use, or 0.
    places: Vec<u16>,
    ways: Vec<Way>,
    entries: Vec<Option<(u64, T)>>,
    vacant: Vec<usize>,
}

/// The ways of the set in which one line belongs.
pub(super) struct Set<'a, T> {
    line: u64,
    ways: Range<usize>,
    sets: &'a mut Sets<T>,
}

impl<T> Sets<T> {
    /// Room for this many lines, in 1 to 32 ways.
    pub fn new(lines: u32, ways: u8) -> Self {
        let count = lines.min(Way::ENTRIES - 1) / u32::from(ways);
        Self {
            count: count.clamp(1, u16::MAX.into()) as u16,
            ways_each: ways,
            places: Vec::new(),
            ways: Vec::new(),
            entries: Vec::new(),
            vacant: Vec::new(),
        }
    }

    /// How many lines it has room for.
    pub fn capacity(&self) -> u64 {
        u64::from(self.count) * u64::from(self.ways_each)
    }

    /// How many lines it holds.
    pub fn held_lines(&self) -> u64 {
        (self.entries.len() - self.vacant.len()) as u64
    }

    pub fn holds(&self, line: u64) -> bool {
        self.find(line).is_some()
    }

    fn index(&self, line: u64) -> usize {
        ((u64::from(hash(line)) * u64::from(self.count)) >> 32) as usize
    }

    fn ways_of(&self, line: u64) -> Option<Range<usize>> {
        let place = usize::from(self.places.get(self.index(line))?.checked_sub(1)?);
        let ways = usize::from(self.ways_each);
        Some(place * ways..(place + 1) * ways)
    }

    fn held(&self, way: Way) -> Option<&(u64, T)> {
        self.entries.get(way.entry())?.as_ref()
    }

    #[inline]
    fn find(&self, line: u64) -> Option<usize> {
        let holds =
            |&way: &Way| way.may_hold(line) && self.held(way).is_some_and(|it| it.0 == line);
        let ways = self.ways_of(line)?;
        Some(ways.start + self.ways[ways].iter().position(holds)?)
    }

    #[inline]
    fn vacate(&mut self, way: usize) -> Option<(u64, T)> {
        let entry = core::mem::replace(&mut self.ways[way], Way::FREE).entry();
        self.entries.get_mut(entry)?.take().inspect(|_| self.vacant.push(entry))
    }

    /// Brings into the host's cache the set of each line, and the entries in two ways of it.
    ///
    /// Each pass misses in that cache. Its loop does nothing else, so that the misses overlap.
    pub fn prefetch<const N: usize>(wanted: [Option<(&Self, u64, [u8; 2])>; N]) {
        let mut found = [None; N];
        for (found, (sets, line, ways)) in found.iter_mut().zip(wanted.into_iter().flatten()) {
            *found = sets.ways_of(line).map(|set| (&sets.ways[set], &sets.entries, ways));
        }
        for (set, ..) in found.iter().flatten() {
            black_box((set[0], set[set.len() - 1]));
        }
        for (set, entries, ways) in found.iter().flatten() {
            for &way in ways {
                black_box(entries.get(set[usize::from(way)].entry()).map(Option::is_some));
            }
        }
    }

    /// The set in which `line` belongs.
    pub fn set(&mut self, line: u64) -> Set<'_, T> {
        let ways = self.ways_of(line).unwrap_or_else(|| {
            let (index, count) = (self.index(line), usize::from(self.ways_each));
            let ways = self.ways.len()..self.ways.len() + count;
            self.places.resize(self.count.into(), 0);
            self.places[index] = (ways.end / count) as u16;
            self.ways.resize(ways.end, Way::FREE);
            ways
        });
        Set { line, ways, sets: self }
    }

    #[inline]
    pub fn get(&mut self, line: u64) -> Option<&mut T> {
        let entry = self.ways[self.find(line)?].entry();
        self.entries[entry].as_mut().map(|(_, entry)| entry)
    }

    #[inline]
    pub fn remove(&mut self, line: u64) -> Option<T> {
        self.vacate(self.find(line)?).map(|(_, entry)| entry)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u64, &mut T)> {
        self.entries.iter_mut().flatten().map(|(line, entry)| (*line, entry))
    }

    /// Removes the entries that `leaves` picks by line and way.
    pub fn extract(&mut self, leaves: impl Fn(u64, u8) -> bool) -> Vec<(u64, T)> {
        let ways = (0..self.ways.len()).zip((0..self.ways_each).cycle());
        ways.filter_map(|(way, number)| {
            self.held(self.ways[way]).filter(|(line, _)| leaves(*line, number))?;
            self.vacate(way)
        })
        .collect()
    }
}

impl<T> Set<'_, T> {
    fn bits(&self, wanted: impl Fn(Way) -> bool) -> u32 {
        let ways = self.sets.ways[self.ways.clone()].iter();
        ways.rfold(0, |bits, &way| bits << 1 | u32::from(wanted(way)))
    }

    /// A bit for each way that holds no line.
    pub fn free(&self) -> u32 {
        self.bits(|way| way == Way::FREE)
    }

    /// A bit for each way whose entry is `wanted`.
    pub fn holding(&self, wanted: impl Fn(&T) -> bool) -> u32 {
        self.bits(|way| self.sets.held(way).is_some_and(|(_, entry)| wanted(entry)))
    }

    /// Puts the line in a way, and returns what was there.
    #[inline]
    pub fn replace(self, way: u32, entry: T) -> Option<(u64, T)> {
        let Self { line, ways, sets } = self;
        let way = ways.start + way as usize;
        let old = sets.vacate(way);
        let index = sets.vacant.pop().unwrap_or(sets.entries.len());
        match sets.entries.get_mut(index) {
            Some(vacant) => *vacant = Some((line, entry)),
            None => sets.entries.push(Some((line, entry))),
        }
        sets.ways[way] = Way::new(line, index);
        old
    }
}

#[test]
fn lines_of_one_set_with_like_hashes_are_told_apart() {
    let alike: Vec<_> = (0..).filter(|&line| Way::new(0, 0).may_hold(line)).take(3).collect();
    let mut sets = Sets::new(2, 2);
    assert_eq!([0, 1].map(|way| sets.set(alike[way]).replace(way as u32, way)), [None; 2]);
    assert_eq!([0, 1, 2].map(|n| sets.get(alike[n]).copied()), [Some(0), Some(1), None]);
    assert_eq!(sets.set(alike[2]).replace(1, 2), Some((alike[1], 1)));
    assert_eq!((sets.remove(alike[0]), sets.set(0).free()), (Some(0), 0b01));
    assert_eq!(sets.extract(|_, way| way == 1), [(alike[2], 2)]);
}
