//! Plans: the compiler, and the executor over the model. One module for each topic.

#[path = "../driver/board.rs"]
#[allow(dead_code, reason = "the driver's tests use the rest")]
mod board;
mod cuts;
#[path = "../fuzz/faulty.rs"]
#[allow(dead_code, reason = "the fuzzers use the rest")]
mod faulty;
mod fixture;
mod links;
mod refusals;
#[path = "../support/mod.rs"]
mod support;
mod tuning;
mod variants;
mod warm;
