//! Typed access to the registers of one node, wherever they come from.

use super::tables::Lanes;
use crate::hw::mesh::NodeId;
use crate::hw::regs::{Field, Reg, RegArray, Register, Value};

/// One node's registers, by offset.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a dyn Fn(u16) -> u64);

impl Reader<'_> {
    pub fn get<R: Register>(self, register: Reg<R>) -> Value<R> {
        Value::new(self.0(register.offset()))
    }

    /// An address field, whose bits lie in place.
    pub fn address<R: Register>(self, register: Reg<R>, field: Field<R>) -> u64 {
        self.get(register).read(field) << field.shift
    }

    /// Entry `index` of a table that packs several into each register, moved down to lane 0.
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
