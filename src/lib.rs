//! A bare-metal driver for the Arm CMN-700 mesh.

#![no_std]

#[cfg(feature = "model")]
extern crate alloc;

pub mod bus;

pub use bus::{Bus, Mmio};
