//! Where the mesh is.

#[cfg(not(test))]
pub use cmn700::Mmio;

use crate::error::{Misuse, Name};
#[cfg(test)]
pub use crate::fuzz::Mmio;
use crate::values::{cmn700_optional, required, unless_zero};

/// The range of addresses that holds the mesh's registers. It must be mapped as Device memory.
#[repr(C)]
pub struct cmn700_window {
    /// The address at which this processor sees the root node. It is a multiple of 8.
    pub address: usize,
    /// The window's size in bytes, usually 256 MiB or 1 GiB. The library accesses nothing beyond
    /// it.
    pub size: usize,
    /// The address at which the mesh's own requesters see the window (PERIPHBASE). By default it is
    /// `address`. A plan ignores it.
    pub system_address: cmn700_optional<u64>,
}

impl cmn700_window {
    /// The bus for the run-time driver, which knows the system address.
    pub fn bus(&self) -> Result<Mmio, Misuse> {
        let bus = self.as_mapped()?;
        let system_address = self.system_address.get(Name::SystemAddress)?;
        Ok(bus.with_system_address(system_address.unwrap_or(self.address as u64)))
    }

    /// The bus without the system address, which a plan has no use for.
    pub fn as_mapped(&self) -> Result<Mmio, Misuse> {
        required(unless_zero(self.address), Name::WindowAddress)?;
        if !self.address.is_multiple_of(8) {
            return Err(Misuse::Misaligned(Name::WindowAddress));
        }
        // SAFETY: it is aligned, and C vouches that the mesh is there.
        Ok(unsafe { Mmio::new(self.address, self.size) })
    }
}
