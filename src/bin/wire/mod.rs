//! What passes between the command and the code that it puts into QEMU: the monitor and the
//! plugin. All three compile this folder.

#![allow(dead_code, reason = "each side uses its part")]

pub mod blocks;
pub mod event;
pub mod journal;
pub mod mesh;
pub mod setup;
