//! The handler's side of the IMB calls.

use super::{Arm11, Cp15, Error};
use crate::cpu::span::Span;
use core::ops::Range;

/// The SWI number of `imb()`. It takes no arguments.
pub(crate) const SWI_IMB: u32 = 0xf0_0000;
/// The SWI number of `imb_range()`. It takes the start in r0 and the exclusive end in r1.
pub(crate) const SWI_IMB_RANGE: u32 = 0xf0_0001;

const SPSR_THUMB: u32 = 1 << 5;

/// A software interrupt, as its handler finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Swi {
    /// The instruction's immediate: 24 bits in ARM state, 8 in Thumb.
    pub number: u32,
    /// The caller's r0.
    pub r0: u32,
    /// The caller's r1.
    pub r1: u32,
}

impl Swi {
    /// Reads the number from the instruction before `return_address`.
    ///
    /// # Safety
    ///
    /// `return_address` and `spsr` must be LR and SPSR as the SWI exception left them, and the
    /// caller's code must be readable.
    #[inline]
    #[expect(unsafe_code, reason = "reads the instruction that trapped")]
    pub unsafe fn decode(r0: u32, r1: u32, return_address: *const u8, spsr: u32) -> Self {
        // Instructions are little-endian even in a big-endian (BE8) image.
        let number = if spsr & SPSR_THUMB != 0 {
            // SAFETY: the two bytes before a Thumb return address are the SWI.
            u32::from(unsafe { return_address.sub(2).read() })
        } else {
            // SAFETY: the aligned word before an ARM return address is the SWI.
            u32::from_le(unsafe { return_address.cast::<u32>().sub(1).read() }) & 0x00ff_ffff
        };
        Self { number, r0, r1 }
    }
}

/// What [`Arm11::handle_swi`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "other SWIs are left to the firmware"]
pub enum Dispatch {
    /// It was an IMB, and is complete.
    Done,
    /// It is some other call, for the firmware to serve.
    Other(Swi),
}

impl<C: Cp15> Arm11<C> {
    /// Serves the two IMB calls and passes any other on. Call it from the SWI vector.
    ///
    /// `caller_owns` vets each non-empty range, since an unmapped one would abort in the handler.
    ///
    /// # Errors
    ///
    /// [`Error::RangeNotOwned`], and those of [`Arm11::imb`] and [`Arm11::imb_range`]. The calls
    /// return nothing, so what becomes of the caller is the firmware's choice.
    pub fn handle_swi(
        &mut self,
        swi: Swi,
        caller_owns: impl FnOnce(Range<usize>) -> bool,
    ) -> Result<Dispatch, Error> {
        match swi.number {
            SWI_IMB => self.imb()?,
            SWI_IMB_RANGE => {
                let (start, end) = (swi.r0 as usize, swi.r1 as usize);
                if Span::new(start..end)?.is_some() && !caller_owns(start..end) {
                    return Err(Error::RangeNotOwned { start, end });
                }
                self.imb_range(start..end)?;
            }
            _ => return Ok(Dispatch::Other(swi)),
        }
        Ok(Dispatch::Done)
    }
}
