//! Boots firmware under QEMU through the command. `cargo xtask test` sets the machine up for it.

mod arm11;
mod branches;
mod runner;
mod support;
