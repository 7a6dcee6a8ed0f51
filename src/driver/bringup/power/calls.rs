//! Changing and reading the homes' power at run time.

use super::policy::{Policy, Power, emit_policy};
use crate::driver::bringup::sam::require_finished;
use crate::driver::engine::Cmn;
use crate::driver::error::Error;
use crate::hw::bus::Bus;

impl<B: Bus> Cmn<'_, B> {
    /// Changes every home's power policy, and waits until each has reached it.
    pub fn set_power(&mut self, power: Power) -> Result<(), Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        require_finished(chip)?;
        chip.write(|sink| emit_policy(chip.mesh, power.policy(), sink))
    }

    /// Reads the homes' power policy. It is `None` if they are off or stopped, and an error if they
    /// differ.
    pub fn power(&mut self) -> Result<Option<Power>, Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        Ok(Policy::requested(chip)?.as_power())
    }
}
