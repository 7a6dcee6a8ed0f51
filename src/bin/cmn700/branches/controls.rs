//! SCTLR and ACTLR, as the guest has written them.

use cmn700::cpu::arm11::{Part, Predictors};

/// Every predictor is on, and so is the MPCore's folding.
const ACTLR_AT_RESET: u32 = 0xf;
/// The most instructions from a read of ACTLR to the write of SCTLR that goes with it.
const ONE_CALL: u64 = 200;

pub struct Controls {
    part: Part,
    sctlr: u32,
    actlr: u32,
    /// The count of instructions at the last read of ACTLR, unless a write has followed.
    read_at: Option<u64>,
    /// SCTLR.Z has been set at some time.
    pub ever_enabled: bool,
}

impl Controls {
    pub fn new(part: Part) -> Self {
        Self { part, sctlr: 0, actlr: ACTLR_AT_RESET, read_at: None, ever_enabled: false }
    }

    pub fn switches(&self) -> Predictors {
        Predictors::decode(self.part, self.sctlr, self.actlr)
    }

    /// `switches`, with prediction on if the image has never turned it on. Such an image is priced
    /// as if it had.
    pub fn or_enabled(&self, switches: Predictors) -> Predictors {
        Predictors { enabled: switches.enabled || !self.ever_enabled, ..switches }
    }

    pub fn write_sctlr(&mut self, value: u32, now: u64) {
        // QEMU's ACTLR always reads as at reset. So a guest that writes it only when it must change
        // turns its predictors back on with no write, where on silicon it would make one.
        if self.read_at.take().is_some_and(|then| now.saturating_sub(then) <= ONE_CALL) {
            self.actlr = ACTLR_AT_RESET;
        }
        self.sctlr = value;
        self.ever_enabled |= self.switches().enabled;
    }

    pub fn write_actlr(&mut self, value: u32) {
        (self.actlr, self.read_at) = (value, None);
    }

    pub fn read_actlr(&mut self, now: u64) {
        self.read_at = Some(now);
    }
}
