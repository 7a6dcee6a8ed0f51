//! The events that the performance counters can count, and how they reach a counter.

mod kinds;
pub mod named;
mod wiring;

pub use kinds::{Channel, Event, Exit, Filter, Unit};
pub use wiring::{CYCLES_OVERFLOW, GLOBALS, SLOTS, Wiring};
