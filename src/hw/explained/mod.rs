//! Messages that are stated once, serve both `Display` and `defmt`, and cost a boot ROM little.
//!
//! `defmt` keeps its strings on the host. For `Display`, the strings are compressed while
//! compiling, and printed without `core`'s number formatting. A message has a *hole*, `{}` or
//! `{:#x}`, for each value. `defmt` takes only positional arguments, so the holes have no names.

mod define;
mod packed;
mod printer;

pub(crate) use define::{displayed, explained, say};
pub(crate) use packed::{Packed, packed};
pub use printer::{Explain, Printer, SpellOut};
