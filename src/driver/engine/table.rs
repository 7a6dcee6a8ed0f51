//! The one writer of tables: the regions, lists and ID tables that a call replaces whole.
//!
//! A caller gives every entry of a table, whether it is in use or not. Which steps follow depends
//! on the node:
//!
//! - In a *fresh* node, which is as reset left it, the entries in use are written without being
//!   read, and the others are skipped. On a revision whose reset values are not known, the entries
//!   in use are read first.
//! - In any other node, every register is read and corrected, so that nothing stale stays behind.

use super::action::{Action, Change, Sink};
use super::address::Address;
use crate::hw::decode::{Format, Lanes, RangeTable};
use crate::hw::mesh::Node;
use crate::hw::range::AddressRange;
use crate::hw::regs::{FieldValue, Reg, RegArray, Revision, Writable};

/// What one *lane* is to hold. A lane is an entry of a table that packs several entries into each
/// register.
pub enum Lane {
    /// The entry keeps what it holds now.
    Kept,
    /// The entry has no effect. It is zeroed so that no stale value shows, but never compared.
    Unused,
    /// The bits in `mask` get `value`. Both are given as for the first lane of a register.
    Used { mask: u32, value: u32 },
}

impl<R: Writable> From<FieldValue<R>> for Lane {
    fn from(fields: FieldValue<R>) -> Self {
        // With two lanes or more, the first lies in the low half.
        Self::Used { mask: fields.mask() as u32, value: fields.value as u32 }
    }
}

/// Emits the tables of one node.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub sink: &'a dyn Sink,
    pub node: Node,
    pub revision: Revision,
    /// The tables are as reset left them. Each register is then written whole, so it may be emitted
    /// only once.
    pub fresh: bool,
}

impl Tables<'_> {
    /// Emits some fields of a register.
    pub fn set<R: Writable>(&self, register: Reg<R>, fields: FieldValue<R>) {
        let reset = register.reset_value(self.revision);
        self.emit_bits(register.offset(), fields.mask(), fields.value, reset);
    }

    /// Gives `fields` their reset values, as a step that is never compared. A fresh node needs
    /// none.
    pub fn tidy<R: Writable>(&self, register: Reg<R>, fields: FieldValue<R>) {
        if !self.fresh {
            self.sink.incidental(self.node, register, fields);
        }
    }

    /// Emits the first `len` entries of a table that packs several into each register, or all of
    /// them if it has fewer. `entry` says what the entry with each index is to hold.
    pub fn lanes<R: Writable>(&self, _: RegArray<R>, len: u16, entry: &dyn Fn(u16) -> Lane) {
        self.packed(const { &Lanes::of::<R>() }, len, entry);
    }

    /// Does what [`Self::lanes`] does, for a table that is chosen at run time.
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
            // The entries of a register are gathered, and emitted together after its last.
            if index + 1 == len || table.locate(index + 1).0 != offset {
                self.emit_bits(offset, used, values, table.reset_value(self.revision));
                self.zero_unused(offset, unused);
                (used, values, unused) = (0, 0, 0);
            }
        }
    }

    /// Emits entry `index` of a table of ranges. `fields` are the other fields of the entry's first
    /// register, such as its target. Without a `range`, the entry and those fields are zeroed.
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

    /// Does the work of [`Self::range`]. It is not generic, so that its code exists only once.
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

    /// Emits the bits in `mask` of the register at `offset`, which holds `reset` in a fresh node.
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
