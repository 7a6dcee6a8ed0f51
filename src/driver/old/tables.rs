//! Writing tables: with no reads where they are known to be at reset, and with entries that share
//! a register gathered into one access.

use super::Session;
use super::slot::Slot;
use crate::hw::mesh::Node;
use crate::hw::regs::{FieldValue, Place, Reg, RegArray, Register, Revision, Value, Writable};
use core::mem::take;
use core::ops::Range;

/// A node whose tables are to be written, and whether they are known to be as reset left them.
#[derive(Clone, Copy)]
pub(crate) struct Tables(Slot);

impl Tables {
    #[inline(always)]
    pub const fn new(node: Node, fresh: bool) -> Self {
        Self(Slot::wide(node, 0).with(Slot::FRESH, fresh))
    }

    pub const fn are_fresh(self) -> bool {
        self.0.is(Slot::FRESH)
    }
}

/// A packed table with its type erased. Bring-up knows only r1 and r3.
pub(crate) struct Packed {
    place: Place,
    lanes: u8,
    step: u8,
    /// In r1, and in r3.
    len: [u16; 2],
    reset: [u64; 2],
}

impl Packed {
    pub const fn of<R: Register>() -> Self {
        let (def, (lanes, step)) = (R::DEF, R::DEF.lanes());
        let (r1, r3) = (Revision::R1, Revision::R3);
        assert!(lanes > 1);
        let len = [def.count(r1) * lanes as u16, def.count(r3) * lanes as u16];
        Self {
            place: def.place,
            lanes,
            step,
            len,
            reset: [def.reset_value(r1), def.reset_value(r3)],
        }
    }

    /// How many entries it has.
    pub fn len(&self, revision: Revision) -> u16 {
        self.len[usize::from(revision == Revision::R3)]
    }

    /// The register that holds entry `index`, and the entry's lane in it.
    fn locate(&self, tables: Tables, index: u16) -> (Slot, u16) {
        let lanes = u16::from(self.lanes).max(1);
        (tables.0.at(self.place.offset(index / lanes)), index % lanes)
    }
}

/// Entries on their way into a packed table.
struct Gather {
    table: &'static Packed,
    tables: Tables,
    start: u16,
    end: u16,
    next: u16,
    /// The fields so far of the register that holds the next entry.
    mask: u64,
    value: u64,
    /// That register, once it has all its fields.
    complete: Option<Slot>,
}

impl Gather {
    #[inline(never)]
    fn new(tables: Tables, table: &'static Packed, start: u16, end: u16) -> Self {
        Self { table, tables, start, end, next: start, complete: None, mask: 0, value: 0 }
    }

    /// Writes the register that the last entry completed, and says whether there is another entry.
    #[inline(never)]
    fn advance(&mut self, session: &mut Session) -> bool {
        if let Some(slot) = self.complete.take() {
            let reset = self.table.reset[usize::from(session.revision() == Revision::R3)];
            session.update_from(slot, take(&mut self.value), take(&mut self.mask), reset);
        }
        self.next < self.end && self.next < self.table.len(session.revision())
    }

    fn push(&mut self, mask: u32, value: u32) {
        let (slot, lane) = self.table.locate(self.tables, self.next);
        let shift = u32::from(lane) * u32::from(self.table.step) % 64;
        self.mask |= u64::from(mask) << shift;
        self.value |= u64::from(value) << shift;
        self.next += 1;
        if lane + 1 == u16::from(self.table.lanes) || self.next == self.end {
            // Entries before the first may be in use already.
            let fresh = self.tables.are_fresh() && self.next - lane > self.start;
            self.complete = Some(slot.with(Slot::FRESH, fresh));
        }
    }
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
        let slot = tables.0.to(register);
        if const { R::DEF.reset_value(Revision::R1) | R::DEF.reset_value(Revision::R3) == 0 } {
            self.update(slot, fields.value, fields.mask());
        } else {
            self.update_from(
                slot,
                fields.value,
                fields.mask(),
                register.reset_value(self.revision()),
            );
        }
    }

    /// Puts `entries` of a table that packs several into each register. `entry` returns the fields
    /// of one, as they would be in the first lane.
    #[inline(always)]
    pub(crate) fn put_lanes<R: Writable>(
        &mut self,
        tables: Tables,
        _: RegArray<R>,
        entries: Range<u16>,
        entry: impl FnMut(&mut Self, u16) -> FieldValue<R>,
    ) {
        self.put_packed(tables, const { &Packed::of::<R>() }, entries, entry);
    }

    /// The same, for any of several tables whose entries have the fields of `R`.
    #[inline(always)]
    pub(crate) fn put_packed<R: Writable>(
        &mut self,
        tables: Tables,
        table: &'static Packed,
        entries: Range<u16>,
        mut entry: impl FnMut(&mut Self, u16) -> FieldValue<R>,
    ) {
        let mut gather = Gather::new(tables, table, entries.start, entries.end);
        while gather.advance(self) {
            let fields = entry(self, gather.next);
            // With two lanes or more, the first lies in the low half.
            gather.push(fields.mask() as u32, fields.value as u32);
        }
    }

    /// Entry `index` of such a table, moved down to the first lane.
    #[inline(always)]
    pub(crate) fn read_lane<R: Register>(
        &mut self,
        tables: Tables,
        _: RegArray<R>,
        index: u16,
    ) -> Value<R> {
        Value::new(self.load_lane(tables, const { &Packed::of::<R>() }, index).into())
    }

    fn load_lane(&mut self, tables: Tables, table: &Packed, index: u16) -> u32 {
        let (slot, lane) = table.locate(tables, index);
        (self.load(slot) >> (u32::from(lane) * u32::from(table.step) % 64)) as u32
    }
}
