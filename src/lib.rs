//! A driver that discovers, brings up and tunes an Arm CMN-700 mesh from boot firmware, and a
//! software CMN-700 to test that firmware on. Nothing has run on silicon.
//!
//! Give [`Cmn::discover`] a [`Bus`], such as [`Mmio`]. Then pass a tuple of const sections to
//! [`Cmn::apply`], which checks all of them before the first write.
//!
//! | To | See |
//! |---|---|
//! | Bring a board up | The sections [`sam::AddressMap`], [`link::Links`] and [`cxl::Cxl`] |
//! | Do that in a fraction of the code, or from C | [`plan`] |
//! | Tune it | The sections [`dvm::Dvm`], [`dvm::Domains`], [`cbusy::CBusy`] and [`mpam::Mpam`] |
//! | Work around an erratum | The section [`registers::Registers`] |
//! | Count events, and read errors | [`pmu`] and [`ras`] |
//! | Find a fault | [`Cmn::audit`] and [`capture`] |
//! | Reach any other bit | [`Cmn::register`] and [`regs`] |
//! | Test without the chip | `model`, under the feature of that name; `files` adds built-in meshes |
//! | Run new code, or control an ARM11's predictors | `cpu` |
//!
//! The package's `README.md` and its `docs` folder are the manual, with examples.

#![cfg_attr(not(feature = "plan-compiler"), no_std)]
// Blocks belong to the bus and the processor. Elsewhere a function is `unsafe` only to state a duty.
#![deny(unsafe_code)]

#[cfg(feature = "model")]
extern crate alloc;

mod driver;
mod hw;

#[cfg(any(armv6, not(target_arch = "arm")))]
pub mod cpu;
#[cfg(feature = "plan-compiler")]
#[doc(hidden)]
pub mod host;
#[cfg(feature = "model")]
pub mod model;
pub mod plan;

pub use driver::bringup::suspend::Running;
pub use driver::bringup::{cxl, link, power, sam};
pub use driver::config::Config;
pub use driver::diagnostics::{audit, capture, pmu, ras};
pub use driver::engine::{Cmn, Homes, Timeout};
pub use driver::error::{Disruption, Error, FieldId, RangeProblem, RegisterId, Setting, Step};
pub use driver::tuning::{cbusy, dvm, mpam, registers};
pub use hw::decode::capacity::Capacities;
pub use hw::range::AddressRange;
pub use hw::regs::Revision;
pub use hw::{bus, mesh, regs};

#[doc(no_inline)]
pub use {
    bus::{Bus, Mmio},
    mesh::{Node, NodeId, Unread},
};

#[doc(hidden)]
pub use {driver::config::AnyTuning, hw::decode};

/// The manual's examples compile and run with the crate's own.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/arm11.md")]
    struct Arm11;
    #[doc = include_str!("../docs/bring-up.md")]
    struct BringUp;
    #[doc = include_str!("../docs/links.md")]
    struct Links;
    #[cfg(feature = "plan-compiler")]
    #[doc = include_str!("../docs/plans.md")]
    struct Plans;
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
