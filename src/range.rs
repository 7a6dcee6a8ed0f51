//! Ranges of system addresses.

use core::fmt;

/// The widest address that any region register holds.
pub(crate) const ADDRESS_BITS: u8 = 52;

/// `size` bytes from `base`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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

    pub(crate) const fn moved_up(self, offset: u64) -> Self {
        Self { base: self.base.saturating_add(offset), size: self.size }
    }
}

impl fmt::Display for AddressRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}..{:#x}", self.base, self.end())
    }
}

/// Why a range does not fit the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is; sizes are powers of two")]
pub enum RangeProblem {
    #[error("is empty")]
    Empty,
    #[error("ends past the mesh's {0} address bits")]
    TooHigh(u8),
    #[error("must start and end on multiples of {:#x}", 1u64 << (.0 % 64))]
    OffGranule(u8),
    #[error("must have a size that is a power of two, at least {:#x}", 1u64 << (.0 % 64))]
    BadSize(u8),
    #[error("must have a size of at most {:#x}", 1u64 << (.0 % 64))]
    TooLarge(u8),
    #[error("must start on a multiple of its size")]
    Misaligned,
}
