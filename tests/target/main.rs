//! Boots firmware under QEMU through the command. `cargo xtask test` sets the machine up for it.

mod runner;
mod support;
