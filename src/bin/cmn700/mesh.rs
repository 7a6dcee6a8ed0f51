//! The mesh argument that the subcommands share.

use std::path::Path;

use anyhow::Result;
pub use cmn700::host::fields::offsets;
use cmn700::host::mesh::Loader;
pub use cmn700::host::mesh::{Format, driver, has_own_offsets};
use cmn700::model::Model;
use cmn700::model::files::Stated;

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
    /// These options, with `instance` in place of their own if it is given.
    pub fn or_instance(&self, instance: Option<usize>) -> Self {
        Self { instance: instance.or(self.instance), ..*self }
    }

    /// These options, for a file that can hold only one mesh.
    pub fn without_instance(&self) -> Self {
        Self { instance: None, ..*self }
    }

    /// A model on which firmware or traffic can run.
    pub fn load(&self, mesh: &Path) -> Result<Model> {
        self.loader().load(mesh)
    }

    /// A model to look at, and which of its facts the file states.
    pub fn open(&self, mesh: &Path) -> Result<(Model, Stated)> {
        self.loader().open(mesh)
    }

    fn loader(&self) -> Loader<'static> {
        let warn = &|text| eprintln!("warning: {text}");
        Loader { reset: self.reset, instance: self.instance, warn }
    }
}
