//! The two ways in which a table can state a range.

use crate::hw::range::{ADDRESS_BITS, AddressRange};

/// Sizes are given as powers of two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    /// A base, and a size that is `unit` times a power of two. The base is aligned to the size.
    Size { unit: u8 },
    /// A base, and the address of the last granule.
    Ends { granule: u8 },
}

/// A range as its registers hold it, with addresses in place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Encoded {
    pub valid: bool,
    pub base: u64,
    pub size: u8,
    pub last: u64,
}

impl Format {
    /// That of the GIC's region and of the gateways' own.
    pub const FROM_64_KIB: Self = Self::Size { unit: 16 };

    /// `finest` is the lowest address bit that the table's registers have.
    pub fn new(has_ends: bool, granule: u64, finest: u8) -> Self {
        if has_ends {
            Self::Ends { granule: (granule as u8).max(finest) }
        } else {
            Self::Size { unit: 26 }
        }
    }

    pub fn has_ends(self) -> bool {
        matches!(self, Self::Ends { .. })
    }

    /// Encodes a range that has been checked. No range is all zeros.
    pub fn encode(&self, range: Option<&AddressRange>) -> Encoded {
        let Some(range) = range else { return Encoded::default() };
        let (size, last) = match *self {
            Self::Size { unit } => (zeros(range.size).wrapping_sub(unit), 0),
            Self::Ends { granule } => {
                (0, range.base.wrapping_add(range.size).wrapping_sub(bytes(granule)))
            }
        };
        Encoded { valid: true, base: range.base, size, last }
    }

    /// The whole aligned blocks that the fields name: none, if the end lies below the base.
    /// `last` reads the end register, in a table that has one.
    pub fn decode(self, base: u64, size: u64, last: impl FnOnce() -> u64) -> AddressRange {
        let (last, block) = match self {
            Self::Size { unit } => (base, unit + size as u8 % 128),
            Self::Ends { granule } => (last(), granule),
        };
        let within = bytes(block.min(ADDRESS_BITS)) - 1;
        AddressRange::new(base & !within, ((last | within) + 1).saturating_sub(base & !within))
    }
}

// On a 32-bit core each of these two takes a dozen instructions or more.

#[inline(never)]
pub(crate) fn bytes(power: u8) -> u64 {
    1 << (power % 64)
}

#[inline(never)]
pub(crate) fn zeros(value: u64) -> u8 {
    value.trailing_zeros() as u8
}
