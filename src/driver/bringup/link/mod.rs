//! Chip-to-chip links: the gateways' tables, and bringing links up and down.
//!
//! A remote range enters the address map only once its link is up, and leaves it before the link
//! goes down. So a chip whose link fails keeps running on its own memory.

mod aggregate;
pub(crate) mod blocks;
mod bundle;
mod calls;
mod check;
mod config;
pub(crate) mod drive;
mod facts;
pub(crate) mod handshake;
mod numbering;
mod ranges;
mod set;
mod snoops;
mod tables;

pub use calls::LinkState;
pub use config::{Gateway, Links};

pub(crate) use drive::take_down;
pub(crate) use facts::LinkFacts;
pub(crate) use set::GatewaySet;
