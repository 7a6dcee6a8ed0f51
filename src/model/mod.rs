//! Software models of the hardware that the crate drives. They need `alloc`.
//!
//! A [`Model`] is a CMN-700 behind the [`Bus`](crate::Bus) trait. It is built from an [`Image`] of
//! its registers, and keeps a [`Report`] of the rules that firmware breaks.

#[cfg(any(armv6, not(target_arch = "arm")))]
pub mod arm11;
pub mod dvm;
#[doc(hidden)]
pub mod stale_code;
pub mod traffic;

#[cfg(feature = "files")]
pub mod files;

pub mod design;

mod absent;
mod access;
mod across;
mod chip;
mod connection;
mod faults;
mod handshake;
mod image;
mod layout;
mod link;
mod mpam;
mod pmu;
mod power;
mod ras;
mod report;
mod reset;
mod route;
mod store;
mod system;
mod taps;
mod tree;
mod values;
mod wiring;

use access::Hit;
pub use access::{Access, View};
pub use across::{Disagreement, Mismatch};
pub use chip::Model;
pub use connection::Connection;
pub use design::Design;
pub use faults::{FaultError, Faults};
pub use handshake::Handshake;
pub use image::Image;
pub use link::{LinkStatus, Signals};
pub use report::{Finding, Report, Rule, Severity, Site};
pub use route::{Destination, Matched, Route, RouteError};
pub use system::{ChipBus, Crossing, End, JoinError, Path, System};
pub use taps::{Halves, Recorder, Split, Write};
