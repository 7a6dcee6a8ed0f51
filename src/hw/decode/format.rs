//! The two ways in which a table can state a range.

use crate::hw::range::{ADDRESS_BITS, AddressRange, RangeProblem};

/// Sizes are given as powers of two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A base, and a size that is `unit` times a power of two. The base is aligned to the size.
    Size { unit: u8 },
    /// A base, and the address of the last granule.
    Ends { granule: u8 },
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

    /// Whether the table can hold `range` exactly, in a mesh with this many address `bits`.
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

    /// The size field and the end register for a range that fits. The format leaves one at zero.
    pub fn size_and_end(self, range: AddressRange) -> (u8, u64) {
        match self {
            Self::Size { unit } => (zeros(range.size).wrapping_sub(unit), 0),
            Self::Ends { granule } => (0, range.end().wrapping_sub(bytes(granule))),
        }
    }

    /// The whole aligned blocks that the fields name: none, if the end lies below the base.
    pub fn decode(self, base: u64, size: u8, last: u64) -> AddressRange {
        let (last, block) = match self {
            Self::Size { unit } => (base, unit + size % 128),
            Self::Ends { granule } => (last, granule),
        };
        let within = bytes(block.min(ADDRESS_BITS)) - 1;
        AddressRange::new(base & !within, ((last | within) + 1).saturating_sub(base & !within))
    }
}

pub(crate) fn bytes(power: u8) -> u64 {
    1 << (power % 64)
}

pub(crate) fn zeros(value: u64) -> u8 {
    value.trailing_zeros() as u8
}
