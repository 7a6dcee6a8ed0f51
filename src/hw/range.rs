//! Ranges of system addresses.

use crate::hw::explained::{Explain, Printer, displayed, explained, say};

/// The widest address that any region register holds.
pub(crate) const ADDRESS_BITS: u8 = 52;

/// `size` bytes from `base`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddressRange {
    /// The first address.
    pub base: u64,
    /// The length in bytes.
    pub size: u64,
}

impl AddressRange {
    /// Every address that a map can name.
    pub const ALL: Self = Self::new(0, 1 << ADDRESS_BITS);

    /// `size` bytes from `base`.
    pub const fn new(base: u64, size: u64) -> Self {
        Self { base, size }
    }

    /// The first address past the range.
    pub const fn end(self) -> u64 {
        self.base.saturating_add(self.size)
    }

    /// Whether `address` lies in it.
    #[inline]
    pub const fn contains(self, address: u64) -> bool {
        self.base <= address && address - self.base < self.size
    }

    /// Whether an address lies in both.
    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).size != 0
    }

    /// The addresses that lie in both.
    pub fn intersection(self, other: Self) -> Self {
        let base = self.base.max(other.base);
        Self { base, size: self.end().min(other.end()).saturating_sub(base) }
    }

    /// Returns the range `offset` bytes higher.
    pub(crate) const fn moved_up(self, offset: u64) -> Self {
        Self { base: self.base.saturating_add(offset), size: self.size }
    }
}

displayed!(AddressRange);

impl Explain for AddressRange {
    fn explain(&self, out: &mut Printer) {
        say!(out, "{:#x}..{:#x}", self.base, self.end());
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for AddressRange {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=u64:#x}..{=u64:#x}", self.base, self.end());
    }
}

explained! {
    /// Why a range does not fit the registers.
    pub enum RangeProblem {
        Empty => "is empty";
        TooHigh(bits: u8) => "ends past the mesh's {} address bits", bits;
        OffGranule(log2: u8) => "must start and end on multiples of {:#x}", 1u64 << (log2 % 64);
        BadSize(log2: u8)
            => "must have a size that is a power of two, at least {:#x}", 1u64 << (log2 % 64);
        TooLarge(log2: u8) => "must have a size of at most {:#x}", 1u64 << (log2 % 64);
        Misaligned => "must start on a multiple of its size";
    }
}
