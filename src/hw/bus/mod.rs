//! The bus, through which the driver makes every access to the hardware.

mod access;
#[expect(unsafe_code, reason = "loads and stores to the device")]
mod mmio;

pub use access::{Bus, Window};
pub use mmio::Mmio;
