//! DVM: the driver's controls and domains, judged by the traffic that the model then carries.

#[path = "../support/mod.rs"]
mod support;

mod chips;
mod completion;
mod counters;
mod delivery;
mod domains;
mod fixture;
mod instructions;
mod updates;
