//! What every tuning section of a configuration can do.

use crate::driver::bringup::reach::Reach;
use crate::driver::engine::{Chip, Sink};
use crate::driver::error::Error;

/// A section that changes controls of a running mesh, and no address map.
pub trait Tuning {
    /// Adds what the section says of how far invalidations reach. It reads no register.
    fn declare(&self, _reach: &mut Reach) {}

    /// Refuses whatever cannot be done, and changes nothing.
    fn check(&self, chip: &Chip, reach: &Reach) -> Result<(), Error>;

    /// States what the registers should hold. Every step leaves them in a safe state.
    fn emit(&self, chip: &Chip, sink: &dyn Sink);
}
