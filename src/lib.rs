//! A bare-metal driver for the Arm CMN-700 mesh.

#![no_std]

#[cfg(feature = "model")]
extern crate alloc;

pub mod bus;
#[cfg(any(armv6, not(target_arch = "arm")))]
pub mod cpu;
#[cfg(feature = "model")]
pub mod model;

pub use bus::{Bus, Mmio};
