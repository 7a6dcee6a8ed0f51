//! Flushing a range of addresses out of every cache.

use crate::driver::bringup::sam::require_finished;
use crate::driver::engine::Cmn;
use crate::driver::error::{Error, RangeProblem, Setting, Step};
use crate::hw::bus::Bus;
use crate::hw::range::AddressRange;
use crate::hw::regs::Value;
use crate::hw::regs::hnf::{
    por_hnf_abf_hi_addr as last, por_hnf_abf_lo_addr as first, por_hnf_abf_pr as start,
    por_hnf_abf_sr as status,
};

/// log2 of the size of a cache line.
const LINE_BITS: u8 = 6;
/// The mode of a flush that writes nothing back. [`Flush`] has the codes of the others.
const DISCARD: u64 = 1;

/// What a flush leaves behind. Either way, dirty data reaches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Flush {
    /// The caches keep no copy of the lines.
    CleanAndInvalidate = 0,
    /// The caches may keep clean copies.
    Clean = 2,
}

impl<B: Bus> Cmn<'_, B> {
    /// Flushes `range`, which must be whole 64-byte lines, in every home, and waits for each.
    pub fn flush(&mut self, range: AddressRange, flush: Flush) -> Result<(), Error> {
        self.run_flush(range, flush as u64)
    }

    /// Drops `range` from the caches without writing it back.
    ///
    /// # Safety
    ///
    /// Whatever was written to the range may be lost, so nothing may rely on its contents.
    #[expect(unsafe_code, reason = "states a duty, and holds no block")]
    pub unsafe fn discard(&mut self, range: AddressRange) -> Result<(), Error> {
        self.run_flush(range, DISCARD)
    }

    /// Starts a flush with this `mode` in every home, and then waits for them all.
    fn run_flush(&mut self, range: AddressRange, mode: u64) -> Result<(), Error> {
        let chip = &self.chip();
        chip.require_secure()?;
        require_finished(chip)?;
        let problem = match range {
            AddressRange { size: 0, .. } => Some(RangeProblem::Empty),
            _ if range.end() - 1 > last::abf_hi_addr.mask => {
                Some(RangeProblem::TooHigh(last::abf_hi_addr.mask.count_ones() as u8))
            }
            _ if (range.base | range.size).trailing_zeros() < LINE_BITS.into() => {
                Some(RangeProblem::OffGranule(LINE_BITS))
            }
            _ => None,
        };
        if let Some(problem) = problem {
            return Err(Error::BadRange {
                node: chip.mesh.root().id(),
                setting: Setting::Flush,
                range,
                problem,
            });
        }
        chip.write(|sink| {
            for home in chip.mesh.homes() {
                sink.set(home, first, first::abf_lo_addr.val(range.base));
                sink.set(home, last, last::abf_hi_addr.val(range.end() - 1));
                sink.command(home, start, start::abf_enable.val(1) + start::abf_mode.val(mode));
            }
        })?;
        // Every home is waited for, so that none is still flushing when an abort is reported.
        let mut outcome = Ok(());
        for home in chip.mesh.homes() {
            let mut ended = Value::new(0);
            chip.wait(home, Step::Flush, || {
                ended = chip.read(home, status);
                ended.get() != 0
            })?;
            if ended.get() & !status::abf_complete.val(1).value != 0 {
                outcome = outcome
                    .and(Err(Error::FlushAborted { home: home.id(), status: ended.get() as u8 }));
            }
        }
        outcome
    }
}
