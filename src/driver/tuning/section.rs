//! What every tuning section of a configuration can do.

use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Sink, named};
use crate::driver::error::Error;
use crate::hw::regs::{Field, FieldValue, Register};

/// A section that changes controls of a running mesh, and no address map.
pub trait Tuning {
    /// Adds what the section says of how far invalidations reach. It reads no register.
    fn declare(&self, _reach: &mut Reach) {}

    /// Refuses whatever cannot be done, and changes nothing.
    fn check(&self, chip: &Chip, reach: &Reach) -> Result<(), Error>;

    /// States what the registers should hold. Every step leaves them in a safe state.
    fn emit(&self, chip: &Chip, sink: &dyn Sink);
}

/// The value of a one-bit field for a setting that is named, and none for one that is not.
pub fn flag<R: Register>(setting: Option<bool>, field: Field<R>) -> FieldValue<R> {
    named(setting, |on| field.val(on.into()))
}
