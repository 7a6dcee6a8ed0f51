//! Loading a mesh by its name, or from a file in any format.

use std::path::Path;

use crate::mesh::Mesh;
use crate::model::files::{FileError, Stated};
use crate::model::{Design, Image, Model, files};
use crate::{Bus, Cmn, Node, Unread};
use anyhow::{Context, Result, anyhow, bail, ensure};

use super::board::BoardFile;
use super::{dump, input};

/// The format that a mesh file's extension promises.
#[derive(PartialEq)]
pub enum Format {
    Topology,
    Description,
    /// A dump, or else Linux's map. Neither has an extension of its own.
    Dump,
}

impl Format {
    pub fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => Self::Topology,
            Some("toml") => Self::Description,
            _ => Self::Dump,
        }
    }
}

/// Whether the offsets of `mesh`'s nodes come from a part. Only a dump holds any.
pub fn has_own_offsets(mesh: &Path) -> bool {
    Format::of(mesh) == Format::Dump && files::BUILT_IN.iter().all(|(name, _)| mesh != *name)
}

/// The meshes that a name or a file holds.
enum Contents {
    Designs(Vec<(Design, Stated)>),
    Dump(Image),
}

/// How to load a mesh.
pub struct Loader<'a> {
    /// Returns a dump's writable registers to their reset values.
    pub reset: bool,
    /// Which mesh of a file that holds several.
    pub instance: Option<usize>,
    /// Takes each warning.
    pub warn: &'a dyn Fn(String),
}

impl Loader<'_> {
    /// A model on which firmware or traffic can run. It refuses a file that says too little for that.
    pub fn load(&self, mesh: &Path) -> Result<Model> {
        let ((mut model, stated), name) = (self.open(mesh)?, mesh.display());
        ensure!(
            stated.revision && stated.every_node,
            "{name}: Linux's map gives no revision or addresses, and not every node, so only `show` \
             and `diff` take it; use a dump, Arm's JSON or a description"
        );
        if stated.registers && !stated.secure_registers {
            dump::assume_secure_registers(&mut model, |text| {
                (self.warn)(format!("{name}: {text}"))
            });
        } else if !stated.registers {
            let root = format!(", with the root at {:#x}", model.base());
            (self.warn)(format!(
                "{name}: a topology has no build parameters or register addresses, so the model's \
                 defaults stand in{}; for silicon's own, use a dump",
                if stated.base { "" } else { &root }
            ));
        }
        Ok(model)
    }

    /// A model to look at, and which of its facts the file states. A built-in mesh states them all.
    pub fn open(&self, mesh: &Path) -> Result<(Model, Stated)> {
        let warn = |text| (self.warn)(format!("{}: {text}", mesh.display()));
        let model = |contents| match contents {
            Contents::Designs(designs) => {
                let (design, stated) = self.pick(&designs)?;
                Ok((design.model()?, stated.clone()))
            }
            Contents::Dump(image) => {
                self.pick(&[()])?;
                dump::model(image, self.reset, warn)
            }
        };
        model(Contents::read(mesh, warn)?).with_context(|| mesh.display().to_string())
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

impl Contents {
    fn read(mesh: &Path, warn: impl Fn(String)) -> Result<Self> {
        let described = |design| Self::Designs(vec![(design, Stated::ALL)]);
        if let Some(design) = mesh.to_str().and_then(files::built_in) {
            return Ok(described(design));
        }
        match Format::of(mesh) {
            Format::Topology => {
                input::parse(mesh, input::JSON_LIMIT, files::read_topologies).map(Self::Designs)
            }
            Format::Description => {
                input::parse(mesh, input::TOML_LIMIT, description).map(described)
            }
            Format::Dump if mesh.extension().is_none() && !mesh.exists() => {
                let names = files::BUILT_IN.map(|(name, _)| name).join(", ");
                bail!("{} is neither a file nor a built-in mesh ({names})", mesh.display());
            }
            Format::Dump => input::parse(mesh, input::DUMP_LIMIT, |text| Self::of_log(text, warn)),
        }
    }

    /// Finds a dump in a console log, or failing that Linux's map.
    fn of_log(text: &str, warn: impl Fn(String)) -> Result<Self, FileError> {
        // Other lines of a log can look like a dump's, as `i2c R 0x50 0x2` does.
        let maps = text.lines().filter(|line| files::is_linux_map(line)).count();
        if maps > 0 && !files::has_dump_header(text) {
            let (design, stated) = files::read_linux_map(text)?;
            if maps > 1 {
                warn(format!("it holds {maps} maps, and the last is used"));
            }
            return Ok(Self::Designs(vec![(design, stated)]));
        }
        let (image, after_others) = files::read_last_dump(text)?;
        if let Some(line) = after_others {
            warn(format!("it holds several dumps, and the last is used, from line {line}"));
        }
        Ok(Self::Dump(image))
    }
}

/// Reads a description, and recognises a configuration that was given in its place.
fn description(text: &str) -> Result<Design, FileError> {
    files::read_toml(text).map_err(|error| match files::parse_toml::<BoardFile>(text) {
        // An error with no line is that keys are missing, as they are in an empty file.
        Ok(_) if error.line.is_some() => {
            String::from("it looks like a configuration, but a mesh is expected here").into()
        }
        _ => error,
    })
}

/// The driver over a model's `bus`. Its storage is leaked: a run takes only a few meshes.
pub fn driver<B: Bus>(bus: B, unread: &[Unread]) -> Result<Cmn<'static, B>> {
    Ok(Cmn::discover_with(bus, vec![Node::EMPTY; Mesh::MAX_NODES].leak(), unread)?)
}
