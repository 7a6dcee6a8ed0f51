//! CXL Type 3 memory, which the homes reach through gateways as if those were memory nodes.
//!
//! The driver sets the homes' regions, and puts the gateways in their CXL modes. No public source
//! shows the rest, which is therefore the caller's: training the link, the device's own decoder,
//! and whether the gateway needs its link handshake or an entry in its agent-to-link table.

mod check;
mod config;
mod section;
mod tables;

pub use config::{Cxl, CxlRange};

pub(crate) use section::CxlSection;
