//! Whether ranges fit a table, and keep clear of each other.

use crate::driver::error::{Error, RangeProblem, Setting};
use crate::driver::old::{Checked, Ranges, Session};
use crate::hw::decode::{Format, bytes, zeros};
use crate::hw::mesh::NodeId;
use crate::hw::range::{ADDRESS_BITS, AddressRange};
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::{Field, FieldValue, Register};

impl Format {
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
}

/// How many bytes lie in both.
#[inline(never)]
pub(crate) fn overlap(first: &AddressRange, second: &AddressRange) -> u64 {
    first.intersection(*second).size
}

/// The value of a field that holds address bits in place.
#[inline(always)]
pub(crate) fn in_place<R: Register>(field: Field<R>, address: u64) -> FieldValue<R> {
    field.val(address >> field.shift)
}

fn address_bits(session: &mut Session) -> u8 {
    match session.global().read(por_info_global::physical_address_width) as u8 {
        // A build that does not say.
        0 => ADDRESS_BITS,
        bits => bits.min(ADDRESS_BITS),
    }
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
