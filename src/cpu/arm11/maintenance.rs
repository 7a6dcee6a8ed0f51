//! BTAC flushes, and the privileged form of the instruction memory barriers.

use super::regs::{
    ACTLR, CleanDCache, CleanDLine, DataSyncBarrier, FlushBtac, FlushBtacEntry,
    FlushPrefetchBuffer, InvalidateICache, InvalidateILine,
};
use super::{Arm11, Cp15, Error, Part, Register};
use crate::cpu::span::Span;
use core::ops::Range;

const LINE_BYTES: usize = 32;
/// No ARM11 cache is larger, so past this size whole-cache operations do less work.
const LARGEST_CACHE_BYTES: usize = 64 * 1024;
/// The flush by address ignores bits 2:0.
const BTAC_GRANULE_BYTES: usize = 8;
/// A longer range names each of the 128 entries.
const BTAC_REACH_BYTES: usize = 128 * BTAC_GRANULE_BYTES;

impl<C: Cp15> Arm11<C> {
    /// Forgets every branch. Needed after turning the MMU on or off, or changing a mapping.
    pub fn flush_btac(&mut self) {
        self.cp15.write::<FlushBtac>(0);
        self.complete();
    }

    /// Forgets the branches in `range`.
    ///
    /// # Errors
    ///
    /// [`Error::ReversedRange`]. An empty range does nothing.
    pub fn flush_btac_range(&mut self, range: Range<usize>) -> Result<(), Error> {
        match Span::new(range)? {
            None => {}
            Some(span) if span.is_longer_than(BTAC_REACH_BYTES) => self.flush_btac(),
            Some(span) => {
                self.for_each::<FlushBtacEntry>(span, BTAC_GRANULE_BYTES);
                self.complete();
            }
        }
        Ok(())
    }

    /// Makes instructions written anywhere safe to run.
    ///
    /// # Errors
    ///
    /// [`Error::WholeCacheCleanDisabled`].
    pub fn imb(&mut self) -> Result<(), Error> {
        if self.part != Part::MpCore && self.read::<ACTLR::Register>().is_set(ACTLR::RA) {
            return Err(Error::WholeCacheCleanDisabled);
        }
        self.cp15.write::<CleanDCache>(0);
        self.discard_instructions(None);
        Ok(())
    }

    /// Makes the instructions written to `range` safe to run. The range need not be aligned, but
    /// must be mapped.
    ///
    /// # Errors
    ///
    /// [`Error::ReversedRange`]. An empty range does nothing.
    pub fn imb_range(&mut self, range: Range<usize>) -> Result<(), Error> {
        let Some(span) = Span::new(range)? else { return Ok(()) };
        if span.is_longer_than(LARGEST_CACHE_BYTES) && self.imb().is_ok() {
            return Ok(());
        }
        self.for_each::<CleanDLine>(span, LINE_BYTES);
        self.discard_instructions(Some(span));
        Ok(())
    }

    /// Waits for the cleaned data, then drops old instructions from the outside in, so that no
    /// stage can refill from one that is still stale.
    fn discard_instructions(&mut self, span: Option<Span>) {
        self.cp15.write::<DataSyncBarrier>(0);
        // Taking the whole cache also avoids every erratum of invalidation by line.
        match span.filter(|_| !self.errata_workarounds) {
            Some(span) => self.for_each::<InvalidateILine>(span, LINE_BYTES),
            // The MPCore does not have erratum 411920.
            None if self.errata_workarounds && self.part != Part::MpCore => {
                self.cp15.invalidate_icache_repeatedly();
            }
            None => self.cp15.write::<InvalidateICache>(0),
        }
        self.flush_btac();
    }

    fn for_each<Operation: Register>(&mut self, span: Span, step: usize) {
        span.lines(step).for_each(|address| self.cp15.write::<Operation>(address as u32));
    }

    /// Waits for the maintenance issued so far, and refetches what follows.
    fn complete(&mut self) {
        self.cp15.write::<DataSyncBarrier>(0);
        self.cp15.write::<FlushPrefetchBuffer>(0);
    }
}
