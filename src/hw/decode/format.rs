//! The two ways in which a table can state a range.

use crate::hw::range::{ADDRESS_BITS, AddressRange, RangeProblem};

/// How a table states the extent of a range. `unit` and `granule` are the log2 of a size in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Size format: a base, and a size that is the unit times a power of two. The base is aligned
    /// to the size.
    Size { unit: u8 },
    /// Range format: a base, and the address of the last granule.
    Ends { granule: u8 },
}

impl Format {
    /// The format of the GIC's region and of a gateway's regions.
    pub const FROM_64_KIB: Self = Self::Size { unit: 16 };

    /// Returns the format of a table that was built with or without end addresses. `granule` is its
    /// build parameter, and `finest` is the lowest address bit that its registers have.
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

    /// Fails unless the table can hold `range` exactly, in a mesh with this many address `bits`.
    pub fn fit(self, range: AddressRange, bits: u8) -> Result<(), RangeProblem> {
        let (alignment, size) = (zeros(range.base), zeros(range.size));
        Err(match self {
            _ if range.size == 0 => RangeProblem::Empty,
            _ if range.end() > bytes(bits) => RangeProblem::TooHigh(bits),
            Self::Ends { granule } if alignment.min(size) < granule => {
                RangeProblem::OffGranule(granule)
            }
            Self::Size { unit } if range.size != bytes(size) || size < unit => {
                RangeProblem::BadSize(unit)
            }
            Self::Size { .. } if alignment < size => RangeProblem::Misaligned,
            _ => return Ok(()),
        })
    }

    /// Returns the size field and the end register for a range that fits. The one that this format
    /// does not use is zero.
    pub fn size_and_end(self, range: AddressRange) -> (u8, u64) {
        match self {
            Self::Size { unit } => (zeros(range.size).wrapping_sub(unit), 0),
            Self::Ends { granule } => (0, range.end().wrapping_sub(bytes(granule))),
        }
    }

    /// Returns the addresses that an entry matches. The hardware ignores the bits below the size or
    /// the granule, so the range is rounded outwards. It is empty if `last` lies below `base`.
    pub fn decode(self, base: u64, size: u8, last: u64) -> AddressRange {
        let (last, block) = match self {
            Self::Size { unit } => (base, unit + size % 128),
            Self::Ends { granule } => (last, granule),
        };
        let within = bytes(block.min(ADDRESS_BITS)) - 1;
        AddressRange::new(base & !within, ((last | within) + 1).saturating_sub(base & !within))
    }
}

/// Returns two to this `power`, with no path that can panic.
pub(crate) fn bytes(power: u8) -> u64 {
    1 << (power % 64)
}

/// Returns the trailing zeros of `value`. That is the log2 of a size, or of a base's alignment.
pub(crate) fn zeros(value: u64) -> u8 {
    value.trailing_zeros() as u8
}
