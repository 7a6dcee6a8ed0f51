//! Completer busy: the load level that nodes return with each response, so that requesters can
//! hold back their prefetches, and a home's own throttling towards memory.

mod config;
mod home;
mod levels;
mod section;

pub use crate::hw::decode::cbusy::{Limits, MultiSource, Source, Throttle, WriteLimits};
pub use config::CBusy;
