//! The audit, and captures from firmware.

#[path = "../support/mod.rs"]
mod support;

mod across;
mod capture;
mod dvm;
mod fixture;
mod flips;
mod gateways;
mod maps;
mod oracle;
mod overall;
mod tuning;
mod twins;
