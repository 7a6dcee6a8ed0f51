//! The driver, over the model. One module for each topic.

#[path = "../support/mod.rs"]
mod support;

mod counters;
mod discovery;
mod error_records;
