//! The model, and the files that describe a mesh. One module for each topic.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod counters;
mod description;
mod design;
mod dump;
mod faults;
mod handshakes;
mod mpam_banks;
mod routing;
mod shared_page;
mod topology;
mod traffic;
#[path = "../support/transcript.rs"]
mod transcript;
mod values;
mod waits;
