//! What the registers of the address maps say, with no allocator and no side effect.
//!
//! Each decoder takes a function that reads one node's register at an offset, so it works on
//! silicon, on the model and on a dump. The layouts are those of r1 to r3.

mod gateway;
mod hash;
mod home;
mod requester;

pub use gateway::{GatewaySam, RemoteRegion};
pub use hash::{Hash, Spread, Stripe};
pub use home::{HomeSam, SnoopTarget, Subregion};
pub use requester::{Flow, Group, Members, PortGroup, Region, RnSam, Target, TargetType};

use crate::mesh::NodeId;
use crate::regs::{Field, Reg, RegArray, Register, Value, lane};
use core::fmt;

/// The highest address that a map can name.
pub const LAST_ADDRESS: u64 = (1 << 52) - 1;

/// log2 of the smallest region in size format.
const SIZE_UNIT: u64 = 26;

/// The addresses from `first` to `last`. It is empty if `last` lies below `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Span {
    /// The first address.
    pub first: u64,
    /// The last address.
    pub last: u64,
}

impl Span {
    /// Every address.
    pub const ALL: Self = Self { first: 0, last: LAST_ADDRESS };

    /// Whether `address` lies in it.
    #[inline]
    pub const fn contains(self, address: u64) -> bool {
        self.first <= address && address <= self.last
    }

    /// Whether an address lies in both.
    pub fn overlaps(self, other: Self) -> bool {
        self.first.max(other.first) <= self.last.min(other.last)
    }

    /// The naturally aligned blocks of two to the power `log2` bytes that hold `first` to `last`.
    fn of_blocks(first: u64, last: u64, log2: u64) -> Self {
        let within = (1 << log2.min(52)) - 1;
        Self { first: first & !within, last: last | within }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}..={:#x}", self.first, self.last)
    }
}

/// How a table's regions end: with log2 of the granule if they have an end register.
#[derive(Clone, Copy)]
struct Format(Option<u64>);

impl Format {
    fn span(self, base: u64, size: u64, end: impl FnOnce() -> u64) -> Span {
        match self.0 {
            Some(granule) => Span::of_blocks(base, end(), granule),
            None => Span::of_blocks(base, base, SIZE_UNIT + size),
        }
    }
}

/// One node's registers.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a dyn Fn(u16) -> u64);

impl Reader<'_> {
    fn get<R: Register>(self, register: Reg<R>) -> Value<R> {
        Value::new(self.0(register.offset()))
    }

    /// An address field, whose bits lie in place.
    fn address<R: Register>(self, register: Reg<R>, field: Field<R>) -> u64 {
        in_place(self.get(register), field)
    }

    /// Entry `index` of a table that packs several into each register, moved down to lane 0.
    fn entry<R: Register>(self, table: RegArray<R>, index: u16) -> Value<R> {
        let lanes = const { R::DEF.lanes().0 as u16 }.max(1);
        let shift = lane(Field::<R>::new(0, 0), index % lanes).shift;
        Value::new(self.get(table.at(index / lanes)).get() >> shift)
    }
}

fn in_place<R: Register>(value: Value<R>, field: Field<R>) -> u64 {
    value.read(field) << field.shift
}

fn node_id<R: Register>(value: Value<R>, field: Field<R>) -> NodeId {
    NodeId(value.read(field) as u16)
}
