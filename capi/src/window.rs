//! Where the mesh is.

use cmn700::Mmio;

use crate::error::{Misuse, Name};
use crate::values::{required, unless_zero};

/// The mesh's registers. They must be mapped as Device memory.
#[repr(C)]
pub struct cmn700_window {
    /// Where this processor sees the root node.
    address: usize,
    size: usize,
    /// Where requesters on the mesh see it (PERIPHBASE), if that is elsewhere. A plan needs none.
    system_address: u64,
}

impl cmn700_window {
    pub fn bus(&self) -> Result<Mmio, Misuse> {
        let bus = self.as_mapped()?;
        Ok(bus.with_system_address(unless_zero(self.system_address).unwrap_or(self.address as u64)))
    }

    /// Without the system address, which a plan has no use for.
    pub fn as_mapped(&self) -> Result<Mmio, Misuse> {
        required(unless_zero(self.address), Name::WindowAddress)?;
        if !self.address.is_multiple_of(8) {
            return Err(Misuse::Misaligned(Name::WindowAddress));
        }
        // SAFETY: it is aligned, and C vouches that the mesh is there.
        Ok(unsafe { Mmio::new(self.address, self.size) })
    }
}
