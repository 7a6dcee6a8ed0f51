//! The one writer of tables: the regions, lists and ID tables that a call replaces whole.
//!
//! A caller states every entry of a table, in use or not. Where the node is *fresh*, which means
//! as reset left it, that gives blind writes of the entries in use and nothing else. Elsewhere
//! each register is compared, so that nothing stale stays behind. Where the reset values are not
//! known, the entries in use are read first even in a fresh node.

use super::action::{Action, Change, Sink};
use super::address::Address;
use crate::hw::decode::{Format, Lanes, RangeTable};
use crate::hw::mesh::Node;
use crate::hw::range::AddressRange;
use crate::hw::regs::{FieldValue, Reg, RegArray, Revision, Writable};

/// What one entry of a packed table is to hold.
pub enum Lane {
    /// Whatever it holds now.
    Kept,
    /// Nothing. It has no effect, and is returned to zero only so that no stale value shows.
    Unused,
    /// The bits in `mask` have this `value`, as they would in the register's first lane.
    Used { mask: u32, value: u32 },
}

impl<R: Writable> From<FieldValue<R>> for Lane {
    fn from(fields: FieldValue<R>) -> Self {
        // With two lanes or more, the first lies in the low half.
        Self::Used { mask: fields.mask() as u32, value: fields.value as u32 }
    }
}

/// The tables of one node. While it is fresh, each register may be stated only once.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub sink: &'a dyn Sink,
    pub node: Node,
    pub revision: Revision,
    pub fresh: bool,
}

impl Tables<'_> {
    /// States some fields of a register.
    pub fn set<R: Writable>(&self, register: Reg<R>, fields: FieldValue<R>) {
        let reset = register.reset_value(self.revision);
        self.emit_bits(register.offset(), fields.mask(), fields.value, reset);
    }

    /// Returns fields to their reset values, where that is no part of the result.
    pub fn tidy<R: Writable>(&self, register: Reg<R>, fields: FieldValue<R>) {
        if !self.fresh {
            self.sink.incidental(self.node, register, fields);
        }
    }

    /// States the first `len` entries of a table that packs several into each register.
    pub fn lanes<R: Writable>(&self, _: RegArray<R>, len: u16, entry: &dyn Fn(u16) -> Lane) {
        self.packed(const { &Lanes::of::<R>() }, len, entry);
    }

    /// The same, for a table that is chosen at run time.
    pub fn packed(&self, table: &Lanes, len: u16, entry: &dyn Fn(u16) -> Lane) {
        let len = len.min(table.len(self.revision));
        let (mut used, mut values, mut unused) = (0, 0, 0);
        for index in 0..len {
            let (offset, shift) = table.locate(index);
            match entry(index) {
                Lane::Kept => {}
                Lane::Unused => unused |= u64::from(table.mask()) << shift,
                Lane::Used { mask, value } => {
                    used |= u64::from(mask) << shift;
                    values |= u64::from(value) << shift;
                }
            }
            if index + 1 == len || table.locate(index + 1).0 != offset {
                self.emit_bits(offset, used, values, table.reset_value(self.revision));
                self.zero_unused(offset, unused);
                (used, values, unused) = (0, 0, 0);
            }
        }
    }

    /// States entry `index` of a table of ranges, with the other `fields` of its first register.
    /// Without a range it is emptied, those fields too.
    pub fn range<R: Writable>(
        &self,
        table: &RangeTable,
        format: Format,
        index: u16,
        range: Option<AddressRange>,
        fields: FieldValue<R>,
    ) {
        self.untyped_range(table, format, index, &range, &(fields.mask(), fields.value));
    }

    fn untyped_range(
        &self,
        table: &RangeTable,
        format: Format,
        index: u16,
        range: &Option<AddressRange>,
        &(mask, fields): &(u64, u64),
    ) {
        let (word, end) = range.map_or((0, 0), |range| table.encode(format, range));
        let word = if range.is_some() { word | fields } else { 0 };
        let reset = table.reset_value(self.revision);
        self.emit_bits(table.word(index), table.word_mask() | mask, word, reset);
        match range {
            _ if !format.has_ends() => {}
            Some(_) => self.emit_bits(table.end(index), table.address_mask(), end, 0),
            None => self.zero_unused(table.end(index), table.address_mask()),
        }
    }

    fn emit_bits(&self, offset: u16, mask: u64, value: u64, reset: u64) {
        let register = Address::new(self.node, offset, 64);
        let whole = reset & !mask | value;
        if !self.fresh || whole != reset && !self.revision.features().known_resets {
            self.sink.take(&Action::Set(Change { register, mask, value }));
        } else if whole != reset {
            self.sink.take(&Action::Put(Change { register, mask, value: whole }));
        }
    }

    /// Zeroes bits that have no effect.
    fn zero_unused(&self, offset: u16, mask: u64) {
        if !self.fresh {
            let register = Address::new(self.node, offset, 64);
            self.sink.take(&Action::Incidental(Change { register, mask, value: 0 }));
        }
    }
}
