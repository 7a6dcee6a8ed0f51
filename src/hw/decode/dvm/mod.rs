//! What the DVM nodes' registers mean.

mod filter;
mod node;
mod targets;

pub use filter::{FILTER_SLOTS, Filter, Pattern};
pub use node::{Dn, DnControls, domain_words, filter_words};
pub use targets::{Targets, WordOffsets};
