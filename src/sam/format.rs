//! The two ways in which a table can state a range.

use crate::driver::{Ranges, Session};
use crate::error::{Error, RangeProblem, Setting};
use crate::regs::root::por_info_global;
use crate::regs::{Field, FieldValue, Register};
use crate::{AddressRange, Node};

/// The widest address that any region register holds.
const ADDRESS_BITS: u64 = 52;

/// Sizes are given as powers of two.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    /// A base, and a size that is `unit` times a power of two. The base is aligned to the size.
    Size { unit: u8 },
    /// A base, and the address of the last granule.
    Ends { granule: u8 },
}

/// A range as its registers hold it, with addresses in place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Encoded {
    pub base: u64,
    pub size: u8,
    pub last: u64,
}

impl Format {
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

    /// Refuses a range that the table at `node` cannot hold exactly.
    pub fn check(
        self,
        session: &mut Session,
        node: Node,
        setting: Setting,
        range: AddressRange,
    ) -> Result<(), Error> {
        let (limit, AddressRange { base, size }) = (address_limit(session), range);
        let problem = match self {
            _ if size == 0 => RangeProblem::Empty,
            _ if range.end() > limit => RangeProblem::TooHigh(limit.trailing_zeros() as u8),
            Self::Ends { granule } if (base | size).trailing_zeros() < granule.into() => {
                RangeProblem::OffGranule(granule)
            }
            Self::Size { unit }
                if !size.is_power_of_two() || size.trailing_zeros() < unit.into() =>
            {
                RangeProblem::BadSize(unit)
            }
            Self::Size { .. } if base & (size - 1) != 0 => RangeProblem::Misaligned,
            _ => return Ok(()),
        };
        Err(Error::BadRange { node: node.id(), setting, range, problem })
    }

    /// Encodes a range that has been checked. No range is all zeros.
    pub fn encode(self, range: Option<AddressRange>) -> Encoded {
        let Some(range @ AddressRange { base, size }) = range else { return Encoded::default() };
        match self {
            Self::Size { unit } => {
                Encoded { base, size: (size.trailing_zeros() as u8).wrapping_sub(unit), last: 0 }
            }
            Self::Ends { granule } => {
                Encoded { base, size: 0, last: range.end().wrapping_sub(bytes(granule)) }
            }
        }
    }

    pub fn decode(self, Encoded { base, size, last }: Encoded) -> AddressRange {
        match self {
            Self::Size { unit } => AddressRange::new(base, bytes((unit + size % 128).min(63))),
            Self::Ends { granule } => {
                AddressRange::new(base, ((last | (bytes(granule) - 1)) + 1).saturating_sub(base))
            }
        }
    }
}

fn bytes(power: u8) -> u64 {
    1 << (power % 64)
}

/// The value of a field that holds address bits in place.
#[inline(always)]
pub(crate) fn in_place<R: Register>(field: Field<R>, address: u64) -> FieldValue<R> {
    field.val(address >> field.shift)
}

fn address_limit(session: &mut Session) -> u64 {
    if session.memo.address_limit == 0 {
        let bits = session
            .read(session.mesh.root(), por_info_global)
            .read(por_info_global::physical_address_width);
        // Zero is a build that does not say.
        session.memo.address_limit =
            bytes(if bits == 0 { ADDRESS_BITS } else { bits.min(ADDRESS_BITS) } as u8);
    }
    session.memo.address_limit
}

/// Refuses `range` if it overlaps one of the first `count` of `others`.
pub(crate) fn check_clear_of(
    setting: Setting,
    range: AddressRange,
    others: &dyn Ranges,
    count: usize,
) -> Result<(), Error> {
    match (0..count).filter_map(|index| others.get(index)).find(|other| other.overlap(range) != 0) {
        Some(other) => Err(Error::Overlap { setting, first: other.base, second: range.base }),
        None => Ok(()),
    }
}

/// Refuses two of `ranges` that overlap.
pub(crate) fn check_disjoint(setting: Setting, ranges: &dyn Ranges) -> Result<(), Error> {
    (0..ranges.len()).try_for_each(|index| {
        ranges.get(index).map_or(Ok(()), |range| check_clear_of(setting, range, ranges, index))
    })
}

/// A table of `len` entries, each worked out on demand.
pub(crate) struct Computed<F>(pub usize, pub F);

impl<F: Fn(usize) -> Option<AddressRange>> Ranges for Computed<F> {
    fn len(&self) -> usize {
        self.0
    }

    fn get(&self, index: usize) -> Option<AddressRange> {
        self.1(index)
    }
}
