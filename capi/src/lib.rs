//! The driver as a static library for C firmware. `docs/c.md` is its manual.
//!
//! Each function turns C's structs into the driver's types, makes one call, and reports the outcome.
//! It checks only what C's types cannot: every rule about the mesh is the driver's. The comments on
//! public items are the header's, so they speak C.
//!
//! Only C calls this crate. A reference, list or handle that it is given is trusted to be null or
//! valid for the call, as the header asks.

#![no_std]
#![expect(non_camel_case_types, reason = "these are the names in the header")]
#![allow(missing_docs, reason = "a field whose name says all needs no comment in the header")]

#[macro_use]
mod values;

mod apply;
mod discover;
mod error;
mod handle;
mod inspect;
mod io;
mod links;
mod map;
mod power;
mod scratch;
mod topology;
mod tuning;

#[cfg(any(target_arch = "aarch64", feature = "arm11"))]
mod cpu;
#[cfg(target_os = "none")]
mod runtime;

#[cfg(not(target_os = "none"))]
pub use error::codes::{CODES, Code};
