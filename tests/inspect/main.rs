//! The audit, and captures from firmware.

#[path = "../support/mod.rs"]
mod support;

mod across;
mod capture;
mod cxl;
mod dvm;
mod fixture;
mod flips;
mod gateways;
mod maps;
mod oracle;
mod overall;
#[path = "../support/transcript.rs"]
mod transcript;
mod tuning;
mod twins;
mod wording;
