//! Finds what is wrong with a configured mesh, whoever configured it.
//!
//! ```
//! # use cmn700::{Bus, Cmn};
//! use cmn700::audit::Severity;
//!
//! # fn example(cmn: &mut Cmn<impl Bus>) {
//! let worst = cmn.audit(&mut |finding| println!("{finding}"));
//! assert!(worst < Some(Severity::Error));
//! # }
//! ```

mod context;
mod cxl;
mod dvm;
mod errors;
mod gateways;
mod homes;
mod ids;
mod majority;
mod maps;
mod prefetch;
pub(crate) mod problem;
mod ranges;
mod run;
mod snoops;
mod tuning;
mod twins;
mod vote;

use context::Audit;
pub use context::Finding;
use majority::{Item, Subject, digest, digest_of_table};
pub use problem::{Problem, Severity};
use vote::Vote;
