//! CXL Type 3 memory, which the homes reach through gateways as if those were memory nodes.
//!
//! The driver sets the homes' regions, and puts the gateways in their CXL modes. No public source
//! shows the other steps, so they are left to the caller: training the link, programming the
//! device's own decoder, and, if the part needs them, the gateway's link handshake and an entry in
//! its agent-to-link table.

mod check;
mod config;
mod section;
mod tables;

pub use config::{Cxl, CxlRange};

pub(crate) use section::CxlSection;
