//! Loading a mesh by its name, or from a file in any format.

use std::path::Path;

use crate::mesh::{Mesh, NodeKind};
use crate::model::files::{Cause, DumpNotes, FileError};
use crate::model::{Design, Image, Model, files};
use crate::regs::rnsam::rnsam_status;
use crate::{Bus, Cmn, Node, Unread};
use anyhow::{Context, Result, anyhow, bail};

use super::board::BoardFile;
use super::input;

/// What a mesh file holds, which its extension tells.
#[derive(PartialEq)]
pub enum Format {
    Topology,
    Description,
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

/// What a console log can hold.
enum Log {
    Dump(Image, DumpNotes),
    Map(Design),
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
    /// The model of a built-in mesh or a file.
    pub fn load(&self, mesh: &Path) -> Result<Model> {
        Ok(self.open(mesh)?.0)
    }

    /// The same, and what it came from. A built-in mesh is a description.
    pub fn open(&self, mesh: &Path) -> Result<(Model, Format)> {
        let name = || mesh.display().to_string();
        if let Some(design) = mesh.to_str().and_then(files::built_in) {
            return Ok((self.choose(vec![design]).with_context(name)?, Format::Description));
        }
        let designs = match Format::of(mesh) {
            Format::Topology => input::parse(mesh, input::JSON_LIMIT, files::read_json)?,
            Format::Description => vec![input::parse(mesh, input::TOML_LIMIT, description)?],
            Format::Dump if mesh.extension().is_none() && !mesh.exists() => {
                let names = files::BUILT_IN.map(|(name, _)| name).join(", ");
                bail!("{} is neither a file nor a built-in mesh ({names})", name());
            }
            Format::Dump => return self.open_log(mesh),
        };
        Ok((self.choose(designs).with_context(name)?, Format::of(mesh)))
    }

    /// A dump and Linux's map have no extension of their own, so only the text tells them apart.
    fn open_log(&self, path: &Path) -> Result<(Model, Format)> {
        let name = || path.display().to_string();
        let read = |text: &str| match files::read_dump_with_notes(text) {
            Err(error) if error.cause == Cause::NoRegisters && files::is_linux_map(text) => {
                files::read_linux_map(text).map(Log::Map)
            }
            dump => dump.map(|(image, notes)| Log::Dump(image, notes)),
        };
        match input::parse(path, input::DUMP_LIMIT, read)? {
            Log::Dump(image, notes) => Ok((self.load_dump(path, image, notes)?, Format::Dump)),
            Log::Map(design) => {
                (self.warn)(format!(
                    "{}: Linux's map has no revision or addresses, and does not count the RN-Fs \
                     or SN-Fs on a port; it is taken as r3, at the model's own addresses, with one \
                     on each",
                    name()
                ));
                Ok((self.choose(vec![design]).with_context(name)?, Format::Topology))
            }
        }
    }

    fn load_dump(&self, path: &Path, mut image: Image, notes: DumpNotes) -> Result<Model> {
        let name = || path.display().to_string();
        let warn = |text: String| (self.warn)(format!("{}: {text}", name()));
        self.pick(&[()]).with_context(name)?;
        if let Some(line) = notes.after_others {
            warn(format!("it holds several dumps, and the last is used, from line {line}"));
        }
        if notes.unread != 0 {
            warn(format!("{} of its values are ERROR, and read as zero", notes.unread));
        }
        let silent = files::set_aside_silent_nodes(&mut image).with_context(name)?;
        for (ids, nodes, state) in [
            (silent.harvested, "homes", "harvested"),
            (silent.unpowered, "RN-Fs' address maps", "external and without power"),
        ] {
            if !ids.is_empty() {
                let ids = Vec::from_iter(ids.iter().map(ToString::to_string)).join(", ");
                warn(format!("these {nodes} have no registers, and are taken as {state}: {ids}"));
            }
        }
        let mut model = Model::new(&image).with_context(name)?;
        if self.reset {
            model.reset();
            return Ok(model);
        }
        // An external map that is in use had power when it was dumped.
        let in_use = |&sam: &Node| model.peek(sam, rnsam_status).is_set(rnsam_status::nstall_req);
        let powered: Vec<_> = model.mesh().all(NodeKind::External).filter(in_use).collect();
        powered.iter().for_each(|sam| model.set_power(sam.id(), true));
        let unread = model.unread();
        if !driver(&mut model, &unread)?.sees_secure_registers() {
            warn(
                "it was taken without Secure access, so its Secure registers read as zero; \
                  --reset gives them their reset values"
                    .into(),
            );
        }
        Ok(model)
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
