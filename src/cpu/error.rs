//! Why a request to the processor was refused.

use super::arm11::{Event, Part};

/// A refused request. The processor is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The range ends before it starts, as one that wraps around the address space also does.
    #[error("the range {start:#x}..{end:#x} is reversed, or wraps around the address space")]
    ReversedRange {
        /// The first address.
        start: usize,
        /// The address after the last.
        end: usize,
    },
    /// The firmware's SWI handler denied the caller this range.
    #[error("the caller does not own {start:#x}..{end:#x}")]
    RangeNotOwned {
        /// The first address.
        start: usize,
        /// The address after the last.
        end: usize,
    },
    /// The core is of another kind.
    #[error("the core with MIDR {midr:#010x} is not an ARM1136, ARM1176 or ARM11 MPCore")]
    UnsupportedCore {
        /// Its Main ID Register.
        midr: u32,
    },
    /// The control registers need a privileged mode.
    #[error("CP15 is out of reach in User mode")]
    UserMode,
    /// The ARM1136 cannot turn folding off.
    #[error("the {0:?} has no switch for branch folding")]
    NoFoldingSwitch(Part),
    /// Each core counts only some of the events.
    #[error("the {0:?} does not count {1:?}")]
    NoSuchEvent(Part, Event),
    /// The instruction that a whole-memory IMB needs would trap.
    #[error("ACTLR.RA forbids cleaning the whole data cache: name a range instead")]
    WholeCacheCleanDisabled,
}
