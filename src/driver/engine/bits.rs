//! A small set of indexes.

/// A set of the numbers below `32 * WORDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Bits<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const CAPACITY: u32 = 32 * WORDS as u32;

    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 32).is_some_and(|word| word >> (index % 32) & 1 != 0)
    }

    /// Adds or removes `index`. One beyond the capacity is ignored, so callers refuse it
    /// beforehand.
    pub fn set(&mut self, index: usize, member: bool) {
        if let Some(word) = self.0.get_mut(index / 32) {
            *word = *word & !(1 << (index % 32)) | u32::from(member) << (index % 32);
        }
    }
}
