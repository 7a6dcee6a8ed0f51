//! Evidence from silicon, with no heap: a register dump for the `cmn700` command, and the last
//! accesses before a hang.

mod dump;
mod lines;
mod trail;

pub use dump::Contents;
pub(crate) use lines::Lines;
#[cfg(feature = "files")]
pub(crate) use lines::{BANK, END, HARVESTED, PROMISE};
pub use trail::{Traced, Trail, Watched};
