//! Messages that are stated once, for `Display` and for `defmt` alike, and cost a boot ROM little.
//!
//! `defmt` keeps its strings on the host. For `Display` they are packed while compiling, and
//! printed without `core`'s number formatting. `defmt` takes only positional arguments, so the
//! messages name none.

mod define;
mod packed;
mod printer;

pub(crate) use define::{displayed, explained, say};
pub(crate) use packed::{Packed, packed};
pub use printer::{Explain, Printer, SpellOut};
