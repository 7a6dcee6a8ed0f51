//! What every tuning section of a configuration can do.

use super::cbusy::config::CBusy;
use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Sink, named};
use crate::driver::error::Error;
use crate::hw::regs::{Field, FieldValue, Register};

/// Passes every tuning section of one configuration to a visitor, in order.
pub type Sections<'a> = &'a dyn Fn(&mut dyn FnMut(&dyn Tuning));

/// A section that changes the controls of a running mesh, and leaves its address maps alone.
pub trait Tuning {
    /// Notes in `reach` what other sections must know of this one, before any is checked. It reads
    /// no register.
    fn declare(&self, _reach: &mut Reach) {}

    /// Returns the section if it is a CBusy section. Several of those can name the same home, so
    /// each has to find the others.
    fn as_cbusy(&self) -> Option<&CBusy<'_>> {
        None
    }

    /// Refuses whatever cannot be done, and changes nothing. `sections` includes this one.
    fn check(&self, chip: &Chip, reach: &Reach, sections: Sections) -> Result<(), Error>;

    /// States what the registers should hold. Every step leaves them in a safe state.
    fn emit(&self, chip: &Chip, sink: &dyn Sink, sections: Sections);
}

/// Gives a one-bit field the value of `setting`, or leaves the field alone if that is `None`.
pub fn flag<R: Register>(setting: Option<bool>, field: Field<R>) -> FieldValue<R> {
    named(setting, |on| field.val(on.into()))
}
