//! The model, and the files that describe a mesh. One module for each topic.

#[path = "../support/mod.rs"]
mod support;

mod counters;
mod design;
