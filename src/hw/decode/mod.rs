//! What the registers of the address maps say, with no allocator and no side effect.
//!
//! Each decoder takes a function that reads one node's register at an offset, so it works on
//! silicon, on the model and on a dump. The layouts are those of r1 and r3. Where they differ, r2
//! is assumed to have r3's.

mod build;
mod format;
mod gateway;
mod hash;
mod home;
mod requester;
mod striping;

pub(crate) use build::{HomeBuild, SamBuild};
pub(crate) use format::{Encoded, Format, bytes, zeros};
pub use gateway::{GatewaySam, RemoteRegion};
pub use hash::{Hash, Spread};
pub use home::{HomeSam, SnoopTarget, Subregion};
pub(crate) use requester::region_range;
pub use requester::{Flow, Group, Members, PortGroup, Region, RnSam, Target, TargetType};
pub use striping::Striping;

use crate::hw::mesh::NodeId;
use crate::hw::regs::{Field, Reg, RegArray, Register, Value, lane};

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
