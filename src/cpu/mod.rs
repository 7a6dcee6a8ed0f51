//! The processor's side: making written code safe to run, and the ARM11's branch predictors.
//!
//! On ARMv6 and AArch64, `sync_code` is all that a loader or a JIT needs:
//!
//! ```text
//! let written = buffer.as_ptr_range();
//! cmn700::cpu::sync_code(written.start as usize..written.end as usize)?;
//! ```

#[cfg(any(target_arch = "aarch64", test))]
mod aarch64;
pub mod arm11;
mod error;
mod span;

#[cfg(target_arch = "aarch64")]
pub use aarch64::sync_code;
#[cfg(armv6)]
pub use arm11::native::sync_code;
pub use error::Error;
