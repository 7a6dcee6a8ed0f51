//! Start-up code for the example and test firmware on QEMU's boards.
//!
//! It sets up a stack and exception vectors, logs through defmt and semihosting, and calls
//! `extern "C" fn main() -> !`. A panic or an unexpected exception is logged and exits with 1.

#![no_std]
#![cfg(target_os = "none")]

#[cfg(target_arch = "aarch64")]
mod aarch64;
#[cfg(all(target_arch = "arm", not(cortex_m)))]
pub mod arm11;
#[cfg(cortex_m)]
mod cortex_m;
#[cfg(all(cortex_m, feature = "heap"))]
mod heap;

#[cfg(target_arch = "aarch64")]
pub use aarch64::{exit, start_core};
#[cfg(all(target_arch = "arm", not(cortex_m)))]
pub use arm11::exit;
#[cfg(cortex_m)]
pub use cortex_m::exit;

use defmt_semihosting as _;

unsafe extern "C" {
    safe fn main() -> !;
}

/// Exits with 0 for `Ok`. Logs an `Err` and exits with 1.
pub fn finish(result: Result<(), impl core::fmt::Display>) -> ! {
    if let Err(error) = &result {
        #[cfg(feature = "pi-zero")]
        println!("{error}");
        #[cfg(not(feature = "pi-zero"))]
        defmt::error!("{}", defmt::Display2Format(error));
    }
    exit(result.is_err().into())
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    finish(Err(info))
}

/// defmt has already logged the message.
#[defmt::panic_handler]
fn defmt_panic() -> ! {
    exit(1)
}
