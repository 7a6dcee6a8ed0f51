//! Sets of gateways, each in one word.

use super::{Gateway, Links};

/// Some of a table's gateways, by their place in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Gateways(u32);

impl Gateways {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);
    /// A longer table is refused.
    pub const CAPACITY: u32 = u32::BITS;

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The gateways of a set, in the order of their table.
pub(super) struct Among<'a> {
    table: &'a [Gateway],
    left: Gateways,
}

impl<'a> Iterator for Among<'a> {
    type Item = &'a Gateway;

    fn next(&mut self) -> Option<&'a Gateway> {
        let left = self.left.0;
        self.left.0 &= left.checked_sub(1)?;
        self.table.get(left.trailing_zeros() as usize)
    }
}

impl<'a> Links<'a> {
    pub(super) fn among(&self, chosen: Gateways) -> Among<'a> {
        Among { table: self.gateways, left: chosen }
    }

    pub(super) fn count(&self, chosen: Gateways) -> u16 {
        self.among(chosen).count() as u16
    }

    /// Those of the `chosen` gateways of which `test` holds.
    pub(super) fn those(
        &self,
        chosen: Gateways,
        mut test: impl FnMut(&'a Gateway) -> bool,
    ) -> Gateways {
        let (mut among, mut passed) = (self.among(chosen), Gateways::NONE);
        loop {
            let before = among.left;
            match among.next() {
                Some(gateway) if test(gateway) => passed = passed.and(before.without(among.left)),
                Some(_) => {}
                None => return passed,
            }
        }
    }
}
