//! Software models of the hardware, for testing firmware without it.

#[cfg(any(armv6, not(target_arch = "arm")))]
pub mod arm11;
