//! The system address map: which home serves each address, and which memory node stands behind it.
//!
//! No traffic passes until the map is programmed. Every requester is stalled while a table changes,
//! so the caller's own code and stack must not lie behind the mesh.

mod config;
mod copy;
mod fit;
pub(crate) mod guard;
mod hashed;
mod home;
mod io;
mod layout;
mod memory;
mod non_hashed;
pub(crate) mod note;
mod prefetch;
mod reserved;
mod stall;
pub(crate) mod survey;

pub use config::{AddressMap, Dram, Hash, Io, Memory, Properties, Stripe, Subregion, Target};

pub(crate) use copy::copy_map;
pub(crate) use fit::check_fit;
pub(crate) use guard::{Guard, first_to_cover_dram, require_memory_kept};
pub(crate) use home::{home_build, slots_to_emit};
pub(crate) use layout::Layout;
pub(crate) use non_hashed::{Content, NamedRanges, NonHashed, RemoteRanges};
pub(crate) use note::Parts;
pub(crate) use reserved::{has_link_ranges, link_ranges, serves_cxl};
pub(crate) use survey::{Sam, Sams, require_finished};
