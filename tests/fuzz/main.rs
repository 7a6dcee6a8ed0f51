//! Seeded damage to everything that the product reads. `capi/src/fuzz` does the same for C's calls.
//!
//! `FUZZ_CASES` asks for more seeds, and `FUZZ_SEED` gives the first.

#[path = "../driver/board.rs"]
#[allow(dead_code, reason = "the driver's tests use the rest")]
mod board;
mod campaign;
#[cfg(feature = "cli")]
#[path = "../command/support.rs"]
#[allow(dead_code, reason = "the command's tests use the rest")]
mod command;
mod corrupt_mesh;
mod decoders;
mod faulty;
#[cfg(feature = "cli")]
mod files;
mod firmware;
mod plans;
#[path = "../support/mod.rs"]
mod support;
mod tour;
