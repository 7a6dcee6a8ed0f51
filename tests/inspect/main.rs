//! The audit, and captures from firmware.

#[path = "../support/mod.rs"]
mod support;

mod capture;
mod dvm;
mod fixture;
mod gateways;
mod maps;
mod overall;
mod tuning;
