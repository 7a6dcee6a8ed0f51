//! Flushing the branch target cache (BTAC), and the privileged form of the instruction memory
//! barrier (IMB), which makes newly written code safe to run.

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
/// A flush by address ignores bits 2:0, so each flush covers this many bytes.
const BTAC_GRANULE_BYTES: usize = 8;
/// A range longer than this touches each of the BTAC's 128 entries, so one whole flush does less
/// work.
const BTAC_REACH_BYTES: usize = 128 * BTAC_GRANULE_BYTES;

impl<C: Cp15> Arm11<C> {
    /// Forgets every branch. Needed after turning the MMU on or off, or changing a mapping.
    pub fn flush_btac(&mut self) {
        self.cp15.write::<FlushBtac>(0);
        self.wait_and_refetch();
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
                self.for_each_line::<FlushBtacEntry>(span, BTAC_GRANULE_BYTES);
                self.wait_and_refetch();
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
        self.for_each_line::<CleanDLine>(span, LINE_BYTES);
        self.discard_instructions(Some(span));
        Ok(())
    }

    /// Waits until the cleaned data has reached memory, and then discards the old instructions in
    /// `span`, or with `None` everywhere. The instruction cache goes first, then the BTAC, then the
    /// prefetch buffer, so that none can refill from one that is still stale.
    fn discard_instructions(&mut self, span: Option<Span>) {
        self.cp15.write::<DataSyncBarrier>(0);
        // With the workarounds on, the whole cache is invalidated, which avoids the errata of
        // invalidation by line.
        match span.filter(|_| !self.errata_workarounds) {
            Some(span) => self.for_each_line::<InvalidateILine>(span, LINE_BYTES),
            // The MPCore does not have erratum 411920.
            None if self.errata_workarounds && self.part != Part::MpCore => {
                self.cp15.invalidate_icache_repeatedly();
            }
            None => self.cp15.write::<InvalidateICache>(0),
        }
        self.flush_btac();
    }

    /// Runs `Operation` on each block of `step` bytes that `span` touches.
    fn for_each_line<Operation: Register>(&mut self, span: Span, step: usize) {
        span.lines(step).for_each(|address| self.cp15.write::<Operation>(address as u32));
    }

    /// Waits for the maintenance issued so far, and refetches what follows.
    fn wait_and_refetch(&mut self) {
        self.cp15.write::<DataSyncBarrier>(0);
        self.cp15.write::<FlushPrefetchBuffer>(0);
    }
}
