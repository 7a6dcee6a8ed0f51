//! What firmware links. Each module uses only those that are listed before it.

pub mod error;

pub mod engine;
pub mod old;

pub mod bringup;

pub mod tuning;

pub mod diagnostics;
