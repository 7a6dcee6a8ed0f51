//! The compiler, which runs on the host.
//!
//! | File | Job |
//! |---|---|
//! | `recipe.rs` | What one variant is to do, and on which mesh |
//! | `record.rs`, `tables.rs` | Having the driver check that, and state its steps |
//! | `states.rs` | The tests by which the executor knows the state of the mesh |
//! | `premises.rs` | Finding the bits that the steps rest on |
//! | `sizes.rs` | Making the DRAM size a parameter |
//! | `fold.rs`, `layout.rs`, `pool.rs` | Turning the steps into bytes |
//! | `trial.rs` | Running the result on the model, beside the driver |
//! | `source.rs`, `listing.rs` | Writing it as Rust or C, and listing it |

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
