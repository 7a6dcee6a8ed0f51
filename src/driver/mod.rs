//! The driver, which is what firmware links. Each module uses only those that are listed before it.

pub mod error;

pub mod engine;

pub mod bringup;

pub mod tuning;

pub mod diagnostics;

pub mod config;

pub mod apply;

mod external;
