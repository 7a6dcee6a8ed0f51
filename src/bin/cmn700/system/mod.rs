//! A system file: several chips, and how their gateways are joined.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cmn700::mesh::NodeKind;
use cmn700::model::files::FileError;
use cmn700::model::{End, Model, System, files};
use cmn700::{AddressRange, Bus};
use serde::Deserialize;

use crate::{input, mesh};

/// For `#[arg(help = ..)]` on a system argument.
pub const HELP: &str = "The chips and how they are joined: a .toml file, or the built-in rdn2-cfg2";

const BUILT_IN: (&str, &str) = ("rdn2-cfg2", include_str!("rdn2-cfg2.toml"));

/// The file as it is written. The keys at the top are defaults for every chip.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    mesh: Option<PathBuf>,
    machine: Option<PathBuf>,
    image: Option<PathBuf>,
    #[serde(default)]
    chip_stride: u64,
    #[serde(default)]
    chip: Vec<ChipTable>,
    #[serde(default)]
    link: Vec<LinkTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChipTable {
    mesh: Option<PathBuf>,
    instance: Option<usize>,
    machine: Option<PathBuf>,
    image: Option<PathBuf>,
    arguments: Option<Vec<String>>,
    #[serde(default)]
    constants: Vec<Constant>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Constant {
    address: u64,
    value: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LinkTable {
    ends: Vec<EndTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EndTable {
    chip: usize,
    /// Its logical ID, as in a configuration.
    gateway: u16,
}

/// A system whose meshes are loaded, and whose links are checked against them.
pub struct SystemSpec {
    pub chips: Vec<Chip>,
    pub links: Vec<[End; 2]>,
}

/// One chip of a system. A field that is `None` takes its value from the command line.
pub struct Chip {
    pub model: Model,
    /// The name or file that the model came from.
    pub mesh: Option<PathBuf>,
    /// A machine's name or file.
    pub machine: Option<PathBuf>,
    pub image: Option<PathBuf>,
    /// The image's semihosting command line.
    pub arguments: Option<Vec<String>>,
    /// The address and value of each register that is not as in the machine, such as a chip ID.
    pub constants: Vec<(u64, u64)>,
}

impl SystemSpec {
    /// `default_mesh` serves the chips for which the file names none.
    pub fn read(path: &Path, default_mesh: Option<&Path>, loading: &mesh::Options) -> Result<Self> {
        let (file, folder) = (File::read(path)?, path.parent().unwrap_or(path));
        let chip = |(number, table): (usize, &ChipTable)| {
            // A built-in name stays as it is, and a path is relative to the system file.
            let name_or_file = |it: &PathBuf| match it.extension() {
                None if it.components().count() == 1 && !folder.join(it).is_file() => it.clone(),
                _ => folder.join(it),
            };
            let mesh = table.mesh.as_ref().or(file.mesh.as_ref()).map(name_or_file);
            let load = || {
                let mesh = mesh.as_deref().or(default_mesh).context("it has no `mesh`")?;
                file.place(loading.or_instance(table.instance).load(mesh)?, number)
            };
            Ok(Chip {
                model: load().with_context(|| format!("chip {number}"))?,
                mesh: mesh.or(default_mesh.map(Into::into)),
                machine: table.machine.as_ref().or(file.machine.as_ref()).map(name_or_file),
                image: table.image.as_ref().or(file.image.as_ref()).map(|it| folder.join(it)),
                arguments: table.arguments.clone(),
                constants: table.constants.iter().map(|it| (it.address, it.value)).collect(),
            })
        };
        let spec = || -> Result<Self> {
            let has_meshes = file.mesh.is_some() || file.chip.iter().all(|it| it.mesh.is_some());
            refuse_unused("--mesh", "mesh", default_mesh.is_some() && has_meshes)?;
            let chips: Vec<Chip> = file.chip.iter().enumerate().map(chip).collect::<Result<_>>()?;
            let links = file.links(&Vec::from_iter(chips.iter().map(|chip| &chip.model)))?;
            Ok(Self { chips, links })
        };
        spec().with_context(|| path.display().to_string())
    }
}

/// Refuses an `argument` that the file's `key` overrides on every chip. The run would otherwise
/// pass without having tried what the user asked for.
pub fn refuse_unused(argument: &str, key: &str, is_unused: bool) -> Result<()> {
    ensure!(!is_unused, "it gives every chip its `{key}`, so {argument} would have no effect");
    Ok(())
}

/// Joins `models`, which were dumped from the chips of the system file at `path`, as that says.
pub fn join_as(path: &Path, models: Vec<Model>) -> Result<System> {
    let file = File::read(path)?;
    let join = || {
        let (chips, given) = (file.chip.len(), models.len());
        ensure!(chips == given, "it has {chips} chips, so it takes {chips} dumps and not {given}");
        let placed = models.into_iter().enumerate().map(|(number, it)| file.place(it, number));
        let models: Vec<Model> = placed.collect::<Result<_>>()?;
        let links = file.links(&Vec::from_iter(&models))?;
        joined(models, &links)
    };
    join().with_context(|| path.display().to_string())
}

pub fn joined(models: Vec<Model>, links: &[[End; 2]]) -> Result<System> {
    let mut system = System::new(models)?;
    links.iter().try_for_each(|&[near, far]| system.join(near, far))?;
    Ok(system)
}

/// The name of one chip's file: `after.1.dump` for `after.dump`.
pub fn numbered(path: &Path, chip: usize) -> PathBuf {
    let name = path.with_extension("").with_added_extension(chip.to_string());
    name.with_added_extension(path.extension().unwrap_or_default())
}

impl File {
    fn read(path: &Path) -> Result<Self> {
        let (name, text) = BUILT_IN;
        if path == name {
            return Ok(Self::parse(text)?);
        }
        let is_name = path.extension().is_none() && !path.exists();
        ensure!(!is_name, "{} is neither a file nor a built-in system ({name})", path.display());
        input::parse(path, input::TOML_LIMIT, Self::parse)
    }

    fn parse(text: &str) -> Result<Self, FileError> {
        let file: Self = files::parse_toml(text)?;
        let (chips, most) = (file.chip.len(), System::MAX_CHIPS);
        match (2..=most).contains(&chips) {
            true => Ok(file),
            false => Err(format!("a system has 2 to {most} `[[chip]]` tables, not {chips}").into()),
        }
    }

    /// Moves the window of chip `number` as `chip_stride` does in a configuration, unless its dump
    /// says where that is.
    fn place(&self, mut model: Model, number: usize) -> Result<Model> {
        let (base, stride) = (model.base(), self.chip_stride);
        if base < stride && model.window().base == base {
            let address = stride.saturating_mul(number as u64).saturating_add(base);
            ensure!(
                AddressRange::ALL.contains(address),
                "chip_stride: {stride:#x} puts chip {number} past the 52 bits of an address"
            );
            model.set_system_address(address);
        }
        Ok(model)
    }

    fn links(&self, models: &[&Model]) -> Result<Vec<[End; 2]>> {
        let mut links: Vec<[End; 2]> = Vec::new();
        for (number, LinkTable { ends }) in (1..).zip(&self.link) {
            let link = || {
                let [near, far] = &ends[..] else { bail!("it needs 2 ends, not {}", ends.len()) };
                ensure!(near.chip != far.chip, "both ends are on chip {}", near.chip);
                let free = |table: &EndTable| {
                    let (end, EndTable { chip, gateway }) = (table.find(models)?, table);
                    let taken = links.as_flattened().contains(&end);
                    ensure!(!taken, "gateway {gateway} of chip {chip} is in an earlier link too");
                    Ok(end)
                };
                Ok([free(near)?, free(far)?])
            };
            links.push(link().with_context(|| format!("`[[link]]` number {number}"))?);
        }
        Ok(links)
    }
}

impl EndTable {
    fn find(&self, models: &[&Model]) -> Result<End> {
        let Self { chip, gateway } = *self;
        let Some(mesh) = models.get(chip).map(|model| model.mesh()) else {
            bail!("there is no chip {chip}; they count from 0 to {}", models.len() - 1);
        };
        let Some(agent) = mesh.find_logical(NodeKind::CcgRa, gateway) else {
            let all = mesh
                .all(NodeKind::CcgRa)
                .map(|it| format!("{} (node {})", it.logical_id(), it.id()));
            let all = all.reduce(|list, it| list + ", " + &it).unwrap_or("none".into());
            bail!("chip {chip} has no gateway with the logical ID {gateway}; it has {all}");
        };
        Ok(End { chip, gateway: agent.id() })
    }
}
