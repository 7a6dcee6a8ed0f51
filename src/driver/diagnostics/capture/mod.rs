//! Collecting evidence from silicon without a heap: a register dump for the `cmn700` command, and
//! the last accesses before a hang.

mod dump;
pub(crate) mod lines;
mod trail;

pub use dump::Contents;
pub use trail::{Traced, Trail, Watched};
