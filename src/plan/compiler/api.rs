//! The calls of a build script.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Context;

use super::error::CompileError;
use super::layout::{Index, Topology, assemble};
use super::premises::with_premises;
use super::recipe::{Recipe, Sections, Variant};
use super::record::{Watched, record_on};
use super::sizes;
use super::source::Form;
use super::trial::Trial;
use crate::Config;
use crate::host::board::{BoardFile, Refusal};
use crate::host::mesh::Loader;
use crate::model::{Image, Model};
use crate::plan::Plan;

/// Loads a built-in mesh by its name, or a description, a topology or a dump. A dump's writable
/// registers get their reset values. Warnings go to cargo.
pub fn load_mesh(name: impl AsRef<Path>) -> Result<Model, CompileError> {
    let warn = &|text: String| println!("cargo::warning={}", text.replace('\n', " "));
    Loader { reset: true, instance: None, warn }.load(name.as_ref()).map_err(CompileError::file)
}

/// Compiles configurations into a plan, with a variant for each, numbered in the order of adding.
#[derive(Default)]
pub struct Compiler {
    variants: Vec<Added>,
}

/// A variant that has been compiled, and has not had its trials yet.
struct Added {
    index: Index,
    trials: Vec<Trial>,
    topology: Topology,
}

impl Compiler {
    /// A compiler with no variant yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a variant that does what [`Cmn::apply`](crate::Cmn::apply) does with `config`.
    pub fn add(
        &mut self,
        variant: Variant,
        config: &(impl Config + ?Sized),
    ) -> Result<(), CompileError> {
        let Variant { mesh, system_address, external, dram_sizes } = variant;
        let mesh = &mut mesh.clone();
        system_address.inspect(|&address| mesh.set_system_address(address));
        external.iter().for_each(|&id| mesh.set_power(id, true));
        self.add_recipe(&Recipe { mesh, external, sections: Sections::of(config), dram_sizes })
    }

    /// Adds a variant for the board file at `path`.
    pub fn add_file(&mut self, mesh: &Model, path: impl AsRef<Path>) -> Result<(), CompileError> {
        let path = path.as_ref();
        self.add_board(mesh, path, &BoardFile::read(path).map_err(CompileError::file)?)
    }

    /// A compiler with the variants of all these compilers, in their order.
    #[doc(hidden)]
    pub fn joined(compilers: Vec<Self>) -> Self {
        Self { variants: compilers.into_iter().flat_map(|it| it.variants).collect() }
    }

    /// Adds a variant for a board file that has been read. `path` names it in errors.
    #[doc(hidden)]
    pub fn add_board(
        &mut self,
        mesh: &Model,
        path: &Path,
        board: &BoardFile,
    ) -> Result<(), CompileError> {
        let mut add = || -> anyhow::Result<()> {
            let (sections, part) = (board.sections()?, board.part(mesh.clone())?);
            let (external, dram_sizes) = (board.external()?, board.dram_sizes()?);
            match self.add(Variant { external, dram_sizes, ..Variant::on(&part) }, &sections) {
                Err(CompileError::Refused(error)) => Err(Refusal(error).into()),
                other => Ok(other?),
            }
        };
        add().with_context(|| path.display().to_string()).map_err(CompileError::file)
    }

    fn add_recipe(&mut self, recipe: &Recipe) -> Result<(), CompileError> {
        let all_sizes =
            recipe.dram_sizes.map(|it| sizes::each(&it, recipe.sections.dram_size(&it)));
        let all_sizes = all_sizes.transpose()?;
        // The driver checks every size. Only the least and the largest get premises and a trial.
        let ends = all_sizes
            .as_ref()
            .map_or(vec![None], |all| vec![all.first().copied(), all.last().copied()]);
        let recording = |image: &mut Image, size| {
            recipe.with_dram_size(size, |it| record_on(image, recipe, it))
        };
        let trial =
            |&size| recipe.with_dram_size(size, |sections| Trial::new(recipe, sections, size));
        let trials = ends.iter().map(trial).collect::<Result<_, _>>()?;

        let (image, reads) = (&mut recipe.mesh.image(), &Default::default());
        let topology = Topology::of(recipe, &mut Watched { image, reads })?;
        let mut least = recording(image, ends[0])?;
        let steps_for = &|size| Ok(recording(&mut image.clone(), Some(size))?.script);
        let step = recipe.dram_sizes.and_then(|it| it.step);
        let sizes = all_sizes
            .map(|all| sizes::mark(&mut least.script, &all, step, steps_for))
            .transpose()?;
        let steps_on = &|image: &mut Image| {
            ends.iter().map(|&size| Some(recording(image, size).ok()?.script)).collect()
        };
        let script = with_premises(recipe, least, &BTreeSet::from_iter(reads.take()), steps_on);

        let index = Index::new(recipe, &topology, &script, sizes);
        self.variants.push(Added { index, trials, topology });
        Ok(())
    }

    /// Runs each variant on the model, and returns the plan if each leaves the registers as the
    /// driver does.
    pub fn finish(self) -> Result<Compiled, CompileError> {
        let topologies = || self.variants.iter().map(|it| &it.topology);
        let nodes = topologies().map(|it| it.nodes.len()).max().ok_or(CompileError::Empty)?;
        let has_offsets = topologies().any(|it| it.offsets_digest.is_some());
        let bytes = assemble(self.variants.iter().map(|it| &it.index))?;
        for (number, Added { trials, .. }) in (0..).zip(&self.variants) {
            trials.iter().try_for_each(|trial| trial.run(Plan::new(&bytes).variant(number)))?;
        }
        Ok(Compiled { bytes, nodes, has_offsets })
    }
}

/// A plan that has passed its trials.
#[derive(Clone, Debug)]
pub struct Compiled {
    bytes: Vec<u8>,
    nodes: usize,
    has_offsets: bool,
}

impl Compiled {
    /// The bytes that [`Plan::new`] takes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many entries the storage needs, whichever variant runs.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// Whether it finds some harvested or external node by its offset. Such a plan runs only on a
    /// mesh whose nodes all lie where they did when it was compiled, so silicon needs one that was
    /// compiled from a dump.
    pub fn has_offsets(&self) -> bool {
        self.has_offsets
    }

    /// Saves it as `FILE.plan`, which is its bytes, as `FILE.rs` for Rust, or as `FILE.h` for C.
    /// It replaces no source file that holds something else.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), CompileError> {
        let path = path.as_ref();
        let written = std::fs::write(path, self.in_form(&Form::to_write(path)?));
        written
            .with_context(|| format!("cannot write {}", path.display()))
            .map_err(CompileError::file)
    }

    /// The contents of the file that [`Compiled::save`] writes.
    #[doc(hidden)]
    pub fn in_form(&self, form: &Form) -> Vec<u8> {
        form.render(&self.bytes, self.nodes)
    }
}
