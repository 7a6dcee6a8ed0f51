//! The two ways in which a table can state a range.

use crate::driver::{Checked, Ranges, Session};
use crate::error::{Error, RangeProblem, Setting};
use crate::regs::root::por_info_global;
use crate::regs::{Field, FieldValue, Register};
use crate::{AddressRange, NodeId};

/// The widest address that any region register holds.
const ADDRESS_BITS: u8 = 52;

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
    pub valid: bool,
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
        &self,
        session: &mut Session,
        range: &AddressRange,
        node: NodeId,
        setting: Setting,
    ) -> Checked {
        let bits = address_bits(session);
        let (alignment, size) = (zeros(range.base), zeros(range.size));
        let problem = match *self {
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
        };
        session.refuse(Error::BadRange { node, setting, range: *range, problem })
    }

    /// The same, for each of `ranges`.
    pub fn check_all(
        &self,
        session: &mut Session,
        ranges: &dyn Ranges,
        node: NodeId,
        setting: Setting,
    ) -> Checked {
        for index in 0..ranges.len() {
            if let Some(range) = &ranges.get(index) {
                self.check(session, range, node, setting)?;
            }
        }
        Ok(())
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

    pub fn decode(self, Encoded { base, size, last, .. }: Encoded) -> AddressRange {
        match self {
            Self::Size { unit } => AddressRange::new(base, bytes((unit + size % 128).min(63))),
            Self::Ends { granule } => {
                AddressRange::new(base, ((last | (bytes(granule) - 1)) + 1).saturating_sub(base))
            }
        }
    }
}

// On a 32-bit core each of these three takes a dozen instructions or more.

#[inline(never)]
fn bytes(power: u8) -> u64 {
    1 << (power % 64)
}

#[inline(never)]
fn zeros(value: u64) -> u8 {
    value.trailing_zeros() as u8
}

#[inline(never)]
pub(crate) fn overlap(first: &AddressRange, second: &AddressRange) -> u64 {
    first.overlap(*second)
}

/// The value of a field that holds address bits in place.
#[inline(always)]
pub(crate) fn in_place<R: Register>(field: Field<R>, address: u64) -> FieldValue<R> {
    field.val(address >> field.shift)
}

fn address_bits(session: &mut Session) -> u8 {
    if session.memo.address_bits == 0 {
        let info = session.read(session.mesh.root(), por_info_global);
        session.memo.address_bits = match info.read(por_info_global::physical_address_width) as u8 {
            // A build that does not say.
            0 => ADDRESS_BITS,
            bits => bits.min(ADDRESS_BITS),
        };
    }
    session.memo.address_bits
}

/// Refuses `range` if it overlaps one of the first `count` of `others`.
pub(crate) fn check_clear_of(
    session: &mut Session,
    range: &AddressRange,
    others: &dyn Ranges,
    count: usize,
    setting: Setting,
) -> Checked {
    for index in 0..count {
        if let Some(other) = &others.get(index)
            && overlap(other, range) != 0
        {
            return session.refuse(Error::Overlap {
                setting,
                first: other.base,
                second: range.base,
            });
        }
    }
    Ok(())
}

/// Refuses two of `ranges` that overlap.
pub(crate) fn check_disjoint(
    session: &mut Session,
    ranges: &dyn Ranges,
    setting: Setting,
) -> Checked {
    for index in 0..ranges.len() {
        if let Some(range) = &ranges.get(index) {
            check_clear_of(session, range, ranges, index, setting)?;
        }
    }
    Ok(())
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
