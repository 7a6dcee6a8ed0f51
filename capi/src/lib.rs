//! The driver as a static library for C firmware. `docs/c.md` is its manual.
//!
//! Each function turns C's structs into the driver's types, makes one call, and reports the outcome.
//! It checks only what C's types cannot: every rule about the mesh is the driver's. The comments on
//! public items are the header's, so they speak C. Each must make sense alone, since the header puts
//! the items in an order of its own.
//!
//! Only C calls this crate. A pointer, list or handle that it is given is trusted to be null or
//! valid for the call, as the header asks.

#![cfg_attr(not(test), no_std)]
#![expect(non_camel_case_types, reason = "these are the names in the header")]
#![allow(missing_docs, reason = "a field whose name says all needs no comment in the header")]
#![cfg_attr(
    feature = "rom",
    allow(dead_code, unused_imports, unused_macros, reason = "the other object uses the rest")
)]

#[macro_use]
mod values;

mod error;
mod plan;
mod scratch;
mod window;

#[cfg(not(feature = "rom"))]
mod calls;
#[cfg(test)]
mod fuzz;
#[cfg(any(feature = "rom", test))]
mod rom;
#[cfg(target_os = "none")]
mod runtime;

#[cfg(not(target_os = "none"))]
pub use error::codes::{CODES, Code};
