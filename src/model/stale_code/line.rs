//! Where old copies of one line's instructions may still lie.

/// The smallest cache line of any core that is checked.
pub const BYTES: u64 = 32;

/// One bit for each halfword of a line.
pub type Mask = u16;

/// How a store reaches the memory from which instructions are fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// It stays in the data cache until its line is cleaned.
    WriteBack,
    /// It is there after the next DSB.
    Buffered,
    /// It is there at once.
    Direct,
}

/// Which of the stages that keep copies of instructions are in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fetching {
    /// The instruction cache.
    pub icache: bool,
    /// An ARM11's branch target address cache.
    pub btac: bool,
}

/// What a program can do towards running new code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Cleans the data cache.
    Clean,
    /// A data synchronisation barrier.
    Dsb,
    /// Invalidates the instruction cache.
    Invalidate,
    /// Flushes the BTAC.
    FlushBtac,
    /// Flushes the prefetch buffer, as an ISB, an exception and its return also do.
    Refetch,
}

impl Operation {
    pub(super) const ALL: [Self; 5] =
        [Self::Clean, Self::Dsb, Self::Invalidate, Self::FlushBtac, Self::Refetch];
}

/// The steps between a store and the fetch of what it wrote, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Clean the data cache.
    Clean,
    /// Wait with a DSB for the data to reach memory.
    Drain,
    /// Invalidate the instruction cache.
    Invalidate,
    /// Flush the BTAC.
    FlushBtac,
    /// Wait with a DSB for those two.
    Complete,
    /// Flush the prefetch buffer.
    Refetch,
}

impl Step {
    /// All six.
    pub const ALL: [Self; 6] = [
        Self::Clean,
        Self::Drain,
        Self::Invalidate,
        Self::FlushBtac,
        Self::Complete,
        Self::Refetch,
    ];
}

/// Which halfwords of one line are old or new in each stage.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Copies {
    /// What has ever run.
    pub executed: Mask,
    /// What was a direct branch when it last ran.
    branches: Mask,
    /// What is new only in the data cache.
    pub dirty: Mask,
    /// What is on its way from there to memory.
    draining: Mask,
    /// What is old in the instruction cache.
    icache: Mask,
    /// The part of that which the next DSB drops.
    invalidated: Mask,
    /// The part which was invalidated while it was draining, and so came back old.
    refilled: Mask,
    /// What is old in the BTAC.
    btac: Mask,
    /// The part of that which the next DSB drops.
    flushed: Mask,
    /// What is old in the prefetch buffer.
    prefetched: Mask,
}

impl Copies {
    /// Notes a store to the halfwords in `mask`. `may_hold` says that the instruction cache may
    /// still have lines from when it was on, even if it is off now.
    pub fn store(&mut self, mask: Mask, route: Route, fetching: Fetching, may_hold: bool) {
        match route {
            Route::WriteBack => self.dirty |= mask,
            Route::Buffered => self.draining |= mask,
            Route::Direct => {}
        }
        if self.executed != 0 && (fetching.icache || may_hold) {
            self.icache |= mask;
        }
        if fetching.btac {
            self.btac |= mask & self.branches;
        }
        // With the caches off, a loader may jump straight to what it copied, so that is allowed.
        let is_cached = route != Route::Direct || fetching.icache;
        self.prefetched |= mask & if is_cached { self.executed } else { self.btac };
        self.invalidated &= !mask;
        self.refilled &= !mask;
        self.flushed &= !mask;
    }

    pub fn fetch(&mut self, mask: Mask, is_direct_branch: bool, fetching: Fetching) {
        if self.executed == 0 && fetching.icache {
            self.icache |= self.dirty | self.draining;
        }
        self.executed |= mask;
        self.branches = self.branches & !mask | if is_direct_branch { mask } else { 0 };
    }

    /// Returns the copies after `operation`. A stage that is flushed refills at once from the one
    /// behind it, so it loses an old copy only if that stage has none.
    pub fn after(mut self, operation: Operation, mask: Mask) -> Self {
        let not_in_memory = self.dirty | self.draining;
        match operation {
            Operation::Clean => (self.dirty, self.draining) = (0, not_in_memory),
            Operation::Dsb => {
                self.icache &= !self.invalidated;
                self.btac &= !self.flushed;
                (self.draining, self.invalidated, self.flushed) = (0, 0, 0);
            }
            Operation::Invalidate => {
                self.invalidated = self.icache & !not_in_memory;
                self.refilled = self.icache & self.draining;
            }
            Operation::FlushBtac => {
                let old = not_in_memory | self.icache & !self.invalidated;
                self.flushed |= self.btac & mask & !old;
            }
            Operation::Refetch => self.prefetched &= not_in_memory | self.icache | self.btac,
        }
        self
    }

    /// The first step that the instruction at `mask` still needs.
    pub fn missing(&self, mask: Mask, fetching: Fetching) -> Option<Step> {
        // An old copy in a stage that is now off cannot be fetched, so it needs no later step.
        let past_icache = if fetching.icache { mask } else { mask & !self.icache };
        let past_btac = if fetching.btac { past_icache } else { past_icache & !self.btac };
        let needs = [
            self.dirty & mask,
            self.draining & mask | self.refilled & past_icache,
            self.icache & !self.invalidated & past_icache,
            self.btac & !self.flushed & past_btac,
            self.invalidated & past_icache | self.flushed & past_btac,
            self.prefetched & past_btac,
        ];
        Step::ALL.into_iter().zip(needs).find(|&(_, needs)| needs != 0).map(|(step, _)| step)
    }
}
