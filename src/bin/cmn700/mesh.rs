//! The mesh argument that the subcommands share.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use cmn700::model::{Design, Model, files};

use crate::input;

/// For `#[arg(help = ..)]` on a mesh argument.
pub const HELP: &str = "A built-in mesh (rdn2, rdn2-r3, rdn2-cfg1, rdn2-cfg2, hns-r3, max12x12), \
    a .toml description, Arm's .json topology, or a register dump";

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
    /// The model of a built-in mesh or a file.
    pub fn load(&self, mesh: &Path) -> Result<Model> {
        let name = || mesh.display().to_string();
        if let Some(design) = mesh.to_str().and_then(files::built_in) {
            return self.choose(vec![design]).with_context(name);
        }
        let extension = mesh.extension().map(|extension| extension.to_ascii_lowercase());
        let designs = match extension.as_ref().and_then(|extension| extension.to_str()) {
            Some("json") => input::parse(mesh, input::JSON_LIMIT, files::read_json)?,
            Some("toml") => vec![input::parse(mesh, input::TOML_LIMIT, files::read_toml)?],
            None if !mesh.exists() => {
                let names = files::BUILT_IN.map(|(name, _)| name).join(", ");
                bail!("{} is neither a file nor a built-in mesh ({names})", name());
            }
            _ => {
                let (image, lost) = input::parse(mesh, input::DUMP_LIMIT, files::read_lossy_dump)?;
                if lost != 0 {
                    eprintln!(
                        "warning: {}: {lost} of the lines that its END counts are missing, and read as zero",
                        name()
                    );
                }
                self.pick(&[()]).with_context(name)?;
                let mut model = Model::new(&image).with_context(name)?;
                if self.reset {
                    model.reset();
                }
                return Ok(model);
            }
        };
        self.choose(designs).with_context(name)
    }

    fn choose(&self, designs: Vec<Design>) -> Result<Model> {
        Ok(self.pick(&designs)?.model()?)
    }

    fn pick<'a, T>(&self, meshes: &'a [T]) -> Result<&'a T> {
        let count = meshes.len();
        match self.instance {
            None if count > 1 => bail!("it holds {count} meshes; choose one with --instance"),
            instance => (meshes.get(instance.unwrap_or(0)))
                .ok_or_else(|| anyhow!("--instance must be below {count}, its number of meshes")),
        }
    }
}
