//! The machinery that every part of the driver shares.
//!
//! A call borrows the bus and the topology as a `Chip`, and reads through that. To change anything
//! it *emits* steps (`Action`) to a `Sink`, which writes them or compares them with the mesh.
//! `Tables` turns the entries of a table into such steps.

mod action;
mod address;
mod bits;
mod chip;
mod cmn;
mod homes;
mod limits;
mod permission;
mod sinks;
mod table;
mod timeout;

pub use action::{Action, Change, Sink, named};
pub use address::Address;
pub use bits::Bits;
pub use chip::Chip;
pub use cmn::Cmn;
pub use homes::Homes;
pub use limits::{at_most, check_range, one_of, require_built};
pub use table::{Lane, Tables};
pub use timeout::Timeout;
