//! Writing tables: with no reads where they are known to be at reset, and with entries that share
//! a register gathered into one access.

use super::Session;
use super::session::Slot;
use crate::mesh::Node;
use crate::regs::{FieldValue, Place, Reg, RegArray, Register, Value, Writable};
use core::ops::Range;

/// A node whose tables are to be written, and whether they are known to be as reset left them.
#[derive(Clone, Copy)]
pub(crate) struct Tables {
    pub node: Node,
    pub fresh: bool,
}

/// A packed table with its type erased.
struct Lanes {
    place: Place,
    len: u16,
    lanes: u8,
    step: u8,
    reset: u64,
}

impl Session<'_> {
    /// As [`Self::set`], with no read if the tables are fresh. Each register can be put only once.
    #[inline(always)]
    pub(crate) fn put<R: Writable>(
        &mut self,
        tables: Tables,
        register: Reg<R>,
        fields: FieldValue<R>,
    ) {
        let reset = register.reset_value(self.revision());
        self.update(tables, Slot::of(register), reset, fields.mask(), fields.value);
    }

    /// Puts `entries` of a table that packs several into each register. `entry` returns the fields
    /// of one, as they would be in the first lane.
    #[inline(always)]
    pub(crate) fn put_lanes<R: Writable>(
        &mut self,
        tables: Tables,
        array: RegArray<R>,
        entries: Range<u16>,
        mut entry: impl FnMut(&mut Self, u16) -> FieldValue<R>,
    ) {
        let (lanes, step) = const { R::DEF.lanes() };
        let (len, reset) = (array.len(self.revision()), array.at(0).reset_value(self.revision()));
        let table = Lanes { place: const { R::DEF.place }, len, lanes, step, reset };
        self.update_lanes(tables, &table, entries, &mut |session, index| {
            let fields = entry(session, index);
            (fields.mask(), fields.value)
        });
    }

    /// Entry `index` of such a table, moved down to the first lane.
    #[inline(always)]
    pub(crate) fn read_lane<R: Register>(
        &mut self,
        node: Node,
        array: RegArray<R>,
        index: u16,
    ) -> Value<R> {
        let (lanes, step) = const { (R::DEF.lanes().0 as u16, R::DEF.lanes().1 as u16) };
        Value::new(self.read(node, array.at(index / lanes)).get() >> (index % lanes * step))
    }

    fn update_lanes(
        &mut self,
        tables: Tables,
        table: &Lanes,
        entries: Range<u16>,
        entry: &mut dyn FnMut(&mut Self, u16) -> (u64, u64),
    ) {
        let lanes = u16::from(table.lanes).max(1);
        let mut index = entries.start;
        while index < entries.end && index / lanes < table.len {
            let slot = Slot::wide(table.place.offset(index / lanes));
            // Entries before the first may be in use already.
            let tables = Tables { fresh: tables.fresh && index.is_multiple_of(lanes), ..tables };
            let (mut mask, mut value) = (0, 0);
            for lane in index % lanes..lanes.min(entries.end - index / lanes * lanes) {
                let (entry_mask, entry_value) = entry(self, index);
                let shift = lane * u16::from(table.step) % 64;
                (mask, value, index) =
                    (mask | entry_mask << shift, value | entry_value << shift, index + 1);
            }
            self.update(tables, slot, table.reset, mask, value);
        }
    }
}
