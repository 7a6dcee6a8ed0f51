//! Seeded damage to everything that the product reads. docs/figures.md says how to run more of it.

#[path = "../driver/board.rs"]
#[allow(dead_code, reason = "the driver's tests use the rest")]
mod board;
mod campaign;
#[path = "../command/support.rs"]
#[allow(dead_code, reason = "the command's tests use the rest")]
mod command;
mod corrupt_mesh;
mod decoders;
mod files;
mod plans;
#[path = "../support/mod.rs"]
mod support;
mod tour;
