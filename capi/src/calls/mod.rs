//! Every function of the library but `cmn700_run_plan`.

pub mod apply;
pub mod discover;
pub mod explain;
pub mod handle;
pub mod inspect;
pub mod io;
pub mod links;
pub mod map;
pub mod plan;
pub mod power;
mod text;
pub mod topology;
pub mod tuning;

#[cfg(any(target_arch = "aarch64", feature = "arm11"))]
mod cpu;
