//! The subcommands that need no QEMU, as a user runs them. One module for each.

mod apply;
mod chips;
mod domains;
mod guards;
mod harvest;
mod inspect;
mod limits;
mod logs;
mod output;
mod partial_dumps;
mod plan;
mod reference;
mod register;
mod route;
mod show;
mod simulate;
mod stored;
mod support;
mod topologies;
#[path = "../support/transcript.rs"]
mod transcript;
