//! CBusy, or *completer busy*: the load level, from 0 to 3, that a node returns with each response.
//!
//! Requesters hold back their prefetches when the level is high. A home also listens to the level
//! of its memory node, and can *throttle*, which means limit its own requests to that node.

pub(super) mod config;
mod home;
mod levels;
mod section;

pub use crate::hw::decode::cbusy::{Limits, MultiSource, Source, Throttle, WriteLimits};
pub use config::CBusy;
