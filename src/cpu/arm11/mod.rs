//! The ARM1136, ARM1176 and ARM11 MPCore: predictor switches, instruction memory barriers and counters.
//!
//! Privileged code holds an [`Arm11`]. Firmware gets one from `Arm11::new()`; a host test gets one
//! from [`Arm11::over`] and any [`Cp15`].
//!
//! Code in any mode, ARM or Thumb, may call the free functions that an ARMv6 build adds: `imb`,
//! `imb_range`, `dsb`, `dmb` and `flush_prefetch_buffer`.

mod counters;
mod cp15;
mod maintenance;
#[cfg(armv6)]
#[expect(unsafe_code, reason = "the instructions themselves")]
pub(super) mod native;
mod predictors;
pub mod regs;
mod swi;

pub use counters::{Counts, Event, Measurement};
pub use cp15::{Cp15, Encoding, Register};
#[cfg(armv6)]
pub use native::{Native, dmb, dsb, flush_prefetch_buffer, imb, imb_range};
pub use predictors::Predictors;
pub use swi::{Dispatch, Swi};

use super::Error;
use regs::MIDR;
use tock_registers::LocalRegisterCopy;

/// The cores that this module drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Part {
    /// ARM1136J-S and ARM1136JF-S.
    Arm1136,
    /// ARM1176JZ-S and ARM1176JZF-S, as in the Raspberry Pi 1 and Zero.
    Arm1176,
    /// One core of an ARM11 MPCore. Its cache and BTAC operations do not reach the others.
    MpCore,
}

/// Privileged control of the core that runs the caller.
///
/// It keeps no copy of any register, so an exception handler may make one of its own.
#[derive(Debug)]
pub struct Arm11<C> {
    cp15: C,
    part: Part,
    errata_workarounds: bool,
}

impl<C: Cp15> Arm11<C> {
    /// Identifies the core behind `cp15`.
    ///
    /// # Errors
    ///
    /// [`Error::UnsupportedCore`], because the same bits and event numbers mean other things on
    /// other cores.
    pub fn over(mut cp15: C) -> Result<Self, Error> {
        let midr = LocalRegisterCopy::<u32, MIDR::Register>::new(cp15.read::<MIDR::Register>());
        let is = |part| midr.matches_all(MIDR::IMPLEMENTER::Arm + part);
        let part = if is(MIDR::PART::Arm1136) {
            Part::Arm1136
        } else if is(MIDR::PART::Arm1176) {
            Part::Arm1176
        } else if is(MIDR::PART::MpCore) {
            Part::MpCore
        } else {
            return Err(Error::UnsupportedCore { midr: midr.get() });
        };
        Ok(Self { cp15, part, errata_workarounds: true })
    }

    /// Invalidates the instruction cache with single operations, and line by line for a range.
    ///
    /// That spares the rest of the cache, but is only right on a core free of errata 411920
    /// (415045), 371025 (371367) and 720013.
    #[must_use]
    pub fn without_errata_workarounds(mut self) -> Self {
        self.errata_workarounds = false;
        self
    }

    /// Which core this is.
    pub fn part(&self) -> Part {
        self.part
    }

    /// Reads one of [`regs`].
    pub fn read<R: Register>(&mut self) -> LocalRegisterCopy<u32, R> {
        LocalRegisterCopy::new(self.cp15.read::<R>())
    }
}

/// Calls `work` at exactly this point. Otherwise the compiler may move pure computation across the
/// CP15 instructions before and after it.
#[inline]
fn run_in_place<T>(work: impl FnOnce() -> T) -> T {
    core::hint::black_box(core::hint::black_box(work)())
}
