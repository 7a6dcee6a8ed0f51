//! A checked range of addresses, and the cache lines that it touches.

use super::Error;
use core::ops::Range;

/// One or more bytes that do not wrap around the address space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    first: usize,
    last: usize,
}

impl Span {
    /// Checks `range`, and returns `None` if it is empty.
    #[inline]
    pub fn new(Range { start, end }: Range<usize>) -> Result<Option<Self>, Error> {
        if end < start {
            return Err(Error::ReversedRange { start, end });
        }
        Ok((start < end).then(|| Self { first: start, last: end.wrapping_sub(1) }))
    }

    #[inline]
    pub fn is_longer_than(self, bytes: usize) -> bool {
        self.last.wrapping_sub(self.first) >= bytes
    }

    /// The start of each line of `line_bytes`, a power of two, that holds part of the span.
    #[inline]
    pub fn lines(self, line_bytes: usize) -> impl Iterator<Item = usize> {
        let first_line = self.first & line_bytes.wrapping_neg();
        core::iter::successors(Some(first_line), move |line| {
            line.checked_add(line_bytes).filter(|&next| next <= self.last)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_line_of_the_address_space_ends_the_walk() {
        let span = Span::new(usize::MAX - 40..usize::MAX).unwrap().unwrap();
        assert!(span.lines(32).take(3).eq([usize::MAX - 63, usize::MAX - 31]));
    }
}
