//! Counts by key in bounded memory.

use std::hash::Hash;

use rustc_hash::FxHashMap;

const MAX_KEYS: usize = 200_000;

/// When it is full it forgets its rarer half, so the common keys survive and no count is too high.
pub struct Tally<K>(FxHashMap<K, u64>);

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Eq + Hash> Tally<K> {
    #[inline]
    pub fn add(&mut self, key: K, count: u64) {
        *self.0.entry(key).or_default() += count;
        if self.0.len() == MAX_KEYS {
            self.forget_rarer_half();
        }
    }

    #[cold]
    fn forget_rarer_half(&mut self) {
        let mut entries: Vec<_> = self.0.drain().collect();
        let (_, _, commoner) =
            entries.select_nth_unstable_by_key(MAX_KEYS / 2, |&(_, count)| count);
        self.0.extend(commoner.iter().copied());
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, u64)> {
        self.0.iter().map(|(&key, &count)| (key, count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_key_outlives_a_flood_of_rare_ones() {
        let mut tally = Tally::default();
        [0, 0, 0].into_iter().chain(1..250_000).for_each(|key| tally.add(key, 1));
        assert!(tally.iter().count() < 200_000);
        assert!(tally.iter().any(|entry| entry == (0, 3)));
    }
}
