//! The events that the performance counters can count, and how they reach a counter.

pub mod catalogue;
mod kinds;
mod names;
mod wiring;

pub use kinds::{Channel, Event, Exit, Filter, Unit};
pub use wiring::{CYCLES_OVERFLOW, GLOBALS, SLOTS, Wiring};
