//! A bring-up that was checked and compiled when the firmware was built.
//!
//! The compiler runs the driver's checks on the host, and records the driver's steps as a *plan*.
//! The firmware carries only the plan's bytes and [`Plan`], a small executor that knows nothing of
//! address maps. `docs/plans.md` is the manual.
//!
//! A plan has one or more *variants*, each for one board or chip. A variant is made of *parts*,
//! such as "stall the requesters" or "the I/O ranges". A part is a list of *steps*, and a step sets
//! or compares some bits in a run of registers, in each of a run of nodes.
//!
//! To audit the executor, read its files in this order:
//!
//! | File | Job |
//! |---|---|
//! | `run.rs` | Decides which parts are taken, and in what order |
//! | `executor.rs` | Takes the steps of one part |
//! | `nodes.rs` | Finds the nodes, wherever they lie |
//! | `format.rs` | Reads a plan's header and its index of parts |
//! | `step.rs` | Reads the bytes of a step |

#![forbid(unsafe_code)]

mod error;
mod executor;
mod format;
mod nodes;
mod run;
mod step;

#[cfg(feature = "plan-compiler")]
mod compiler;

pub use error::{Cause, Error, Site};
pub use format::Plan;

#[cfg(feature = "plan-compiler")]
pub use compiler::{CompileError, Compiled, Compiler, DramSizes, Variant, load_mesh};
#[cfg(feature = "plan-compiler")]
#[doc(hidden)]
pub use compiler::{Form, Listing};
