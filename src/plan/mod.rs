//! A bring-up that was checked and compiled when the firmware was built.
//!
//! The compiler runs the driver's checks on the host, and records its steps as a *plan*. The
//! firmware carries only that and [`Plan`], a small executor that knows nothing of address maps.
//!
//! | File | Job |
//! |---|---|
//! | `format.rs` | The bytes of a plan, and its parts |
//! | `step.rs` | The bytes of a step |
//! | `nodes.rs` | Finding the nodes, wherever they lie |
//! | `executor.rs` | Taking the steps of one part |
//! | `run.rs` | Which parts are taken, and in what order |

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
