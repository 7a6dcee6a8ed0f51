//! The compiler, which runs on the host. A variant passes through these files in order:
//!
//! | File | Job |
//! |---|---|
//! | `api.rs`, `recipe.rs` | Take what the variant is to do, and on which mesh |
//! | `record.rs`, `tables.rs`, `script.rs` | Have the driver check that, and record its accesses |
//! | `states.rs` | Adds the tests by which the executor learns the state of the mesh |
//! | `sizes.rs` | Makes the DRAM size a parameter |
//! | `premises.rs` | Finds the bits that the accesses rest on |
//! | `fold.rs` | Folds the accesses into steps, and encodes those |
//! | `layout.rs`, `legend.rs`, `pool.rs` | Put the variants together |
//! | `trial.rs` | Runs the result on the model, beside the driver |
//! | `source.rs`, `listing.rs` | Write the plan as Rust or C, and list its steps |

mod api;
mod error;
mod fold;
mod layout;
mod legend;
mod listing;
mod pool;
mod premises;
mod recipe;
mod record;
mod script;
mod sizes;
mod source;
mod states;
mod tables;
mod trial;

pub use api::{Compiled, Compiler, load_mesh};
pub use error::CompileError;
pub use listing::Listing;
pub use recipe::{DramSizes, Variant};
pub use source::Form;
