//! The subcommands that need no QEMU, as a user runs them. One module for each.

mod show;
mod support;
