//! The homes' power, range flushes, and taking RN-Fs into and out of coherency.

mod calls;
mod coherency;
mod flush;
mod policy;

pub use flush::Flush;
pub use policy::{Cache, Power};

pub(crate) use coherency::{crosspoint_port_of, requests_coherency, set_coherency};
pub(crate) use policy::{Policy, emit_policy, keeps_coherency};
