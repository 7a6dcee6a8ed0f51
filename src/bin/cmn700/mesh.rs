//! The mesh argument that the subcommands share.

use std::path::Path;

use anyhow::Result;
pub use cmn700::host::fields::offsets;
use cmn700::host::mesh::Loader;
pub use cmn700::host::mesh::{Format, driver, has_own_offsets};
use cmn700::model::Model;

/// For `#[arg(help = ..)]` on a mesh argument.
pub const HELP: &str = "A built-in mesh (rdn2, rdn2-r3, rdn2-cfg1, rdn2-cfg2, hns-r3, server-r3, \
    max12x12), a .toml description, Arm's .json topology, a register dump, or Linux's debugfs map";

/// How to load a mesh. Subcommands take it with `#[command(flatten)]`.
#[derive(clap::Args, Default, PartialEq)]
pub struct Options {
    /// Return a dump's writable registers to their reset values
    #[arg(long)]
    reset: bool,
    /// Which mesh of a .json file that holds several, from 0
    #[arg(long, value_name = "N")]
    instance: Option<usize>,
}

impl Options {
    /// The same options, with another `instance` if that is given.
    pub fn or_instance(&self, instance: Option<usize>) -> Self {
        Self { instance: instance.or(self.instance), ..*self }
    }

    /// The model of a built-in mesh or a file.
    pub fn load(&self, mesh: &Path) -> Result<Model> {
        Ok(self.open(mesh)?.0)
    }

    /// The same, and what it came from.
    pub fn open(&self, mesh: &Path) -> Result<(Model, Format)> {
        let warn = &|text| eprintln!("warning: {text}");
        Loader { reset: self.reset, instance: self.instance, warn }.open(mesh)
    }
}
