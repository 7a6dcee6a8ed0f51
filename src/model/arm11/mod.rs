//! The ARM11 in software.
//!
//! [`Core`] answers CP15 accesses, and runs stale code unless it is synchronised properly.
//! [`Predictor`] says what each branch of a program costs. Both follow the ARM1176 manual, which
//! is assumed to hold for the ARM1136, and the only silicon behind them is a few published
//! timings of loops.

mod assumptions;
mod branch;
mod code_path;
mod core;
mod predictor;
mod timing;

pub use self::core::Core;
pub use assumptions::{Assumptions, BtacIndex};
pub use branch::{Branch, Instruction, Kind, Outcome, Source};
pub use predictor::{BTAC_ENTRIES, Lookup, Observation, Predictor, RETURN_STACK_ENTRIES};
pub use timing::{Mechanism, Verdict};
