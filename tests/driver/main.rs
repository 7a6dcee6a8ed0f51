//! The driver, over the model. One module for each topic.

#[path = "../support/mod.rs"]
mod support;

mod capacities;
mod cbusy;
mod corrupt;
mod counters;
mod discovery;
mod dvm_controls;
mod error_records;
mod filters;
mod generated;
mod harvest;
mod mpam;
mod non_secure;
