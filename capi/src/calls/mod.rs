//! Every function of the library but `cmn700_run_plan`.

mod apply;
mod discover;
mod explain;
mod handle;
mod inspect;
mod io;
mod links;
mod map;
mod plan;
mod power;
mod text;
mod topology;
mod tuning;

#[cfg(any(target_arch = "aarch64", feature = "arm11"))]
mod cpu;
