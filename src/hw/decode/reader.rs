//! Typed access to the registers of one node, wherever they come from.

use super::tables::Lanes;
use crate::hw::mesh::NodeId;
use crate::hw::regs::{Field, Reg, RegArray, Register, Value};

/// Wraps a function that returns one node's register at an offset.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a dyn Fn(u16) -> u64);

impl Reader<'_> {
    pub fn get<R: Register>(self, register: Reg<R>) -> Value<R> {
        Value::new(self.0(register.offset()))
    }

    /// Reads a field that holds the upper bits of an address, and returns the address.
    pub fn address<R: Register>(self, register: Reg<R>, field: Field<R>) -> u64 {
        self.get(register).read(field) << field.shift
    }

    /// Reads entry `index` of a table that packs several entries into each register. The entry is
    /// shifted down, so that the fields of the register's first entry apply to it.
    pub fn entry<R: Register>(self, _: RegArray<R>, index: u16) -> Value<R> {
        Value::new(self.lane(const { &Lanes::of::<R>() }, index).into())
    }

    fn lane(self, table: &Lanes, index: u16) -> u32 {
        let (offset, shift) = table.locate(index);
        (self.0(offset) >> shift) as u32
    }
}

pub(super) fn node_id<R: Register>(value: Value<R>, field: Field<R>) -> NodeId {
    NodeId(value.read(field) as u16)
}
