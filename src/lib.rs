#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "model")]
extern crate alloc;

mod capacity;
mod driver;
mod error;
mod range;
mod suspend;

pub mod audit;
pub mod bus;
pub mod capture;
pub mod cbusy;
#[cfg(any(armv6, not(target_arch = "arm")))]
pub mod cpu;
pub mod decode;
pub mod dvm;
pub mod link;
pub mod mesh;
#[cfg(feature = "model")]
pub mod model;
pub mod mpam;
pub mod pmu;
pub mod power;
pub mod ras;
pub mod regs;
pub mod sam;

pub use bus::{Bus, Mmio};
pub use capacity::Capacities;
pub use driver::{Cmn, Config, Homes, Timeout};
pub use error::{Error, RangeProblem, RegisterId, Setting, Step};
pub use mesh::{Node, NodeId};
pub use range::AddressRange;
pub use regs::Revision;
pub use suspend::Running;

/// The manual's examples compile and run with the crate's own.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/bring-up.md")]
    struct BringUp;
    #[doc = include_str!("../docs/tuning.md")]
    struct Tuning;
    #[doc = include_str!("../docs/counters.md")]
    struct Counters;
    #[doc = include_str!("../docs/inspecting.md")]
    struct Inspecting;
    #[cfg(feature = "model")]
    #[doc = include_str!("../docs/simulate.md")]
    struct Simulate;
    #[cfg(feature = "files")]
    #[doc = include_str!("../docs/files.md")]
    struct Files;
    #[cfg(feature = "files")]
    #[doc = include_str!("../docs/model.md")]
    struct Model;
}
