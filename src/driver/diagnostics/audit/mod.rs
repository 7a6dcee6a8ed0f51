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
mod dvm;
mod errors;
mod gateways;
mod homes;
mod ids;
mod majority;
mod maps;
mod problem;
mod run;
mod table;
mod targets;
mod tuning;

use context::Audit;
pub use context::Finding;
use majority::{digest, typical};
pub use problem::{Problem, Severity};
