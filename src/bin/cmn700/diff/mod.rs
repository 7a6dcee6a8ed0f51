//! `cmn700 diff`: how two meshes differ, in the facts that both of their files state.

mod registers;
mod topology;

use std::path::{Path, PathBuf};

use anyhow::Result;
use cmn700::model::Model;
use cmn700::model::files::Stated;

use crate::{Verdict, mesh, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "A", help = mesh::HELP)]
    before: PathBuf,
    /// The mesh to compare it with
    #[arg(value_name = "B")]
    after: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
}

/// One of the two meshes.
struct Side<'a> {
    path: &'a Path,
    model: Model,
    stated: Stated,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let (a, b) = (Side::open(&args.before, args)?, Side::open(&args.after, args)?);
    let outline = a.outline().into_iter().zip(b.outline());
    let mut sections: Vec<_> =
        outline.filter_map(|((what, a), (_, b))| change(what, a, b)).collect();
    if let Some(side) = [&a, &b].into_iter().find(|side| !side.stated.registers) {
        eprintln!(
            "note: {} holds no registers, so only the topology is compared",
            side.path.display()
        );
        sections.extend(topology::changes(&a, &b));
    } else {
        if let Some(side) = [&a, &b].into_iter().find(|side| !side.stated.secure_registers) {
            let name = side.path.display();
            eprintln!("note: {name} holds no Secure registers, so only the others are compared");
        }
        sections.extend(registers::changes(&a, &b));
    }
    sections.iter().try_for_each(output::line)?;
    Ok(if sections.is_empty() { Verdict::Fine } else { Verdict::Failed })
}

/// The line for a fact that both sides state, if they differ in it.
fn change(what: &str, before: Option<String>, after: Option<String>) -> Option<String> {
    let (before, after) = before.zip(after).filter(|(before, after)| before != after)?;
    Some(format!("{what}: {before} -> {after}"))
}

impl<'a> Side<'a> {
    fn open(path: &'a Path, args: &Args) -> Result<Self> {
        // `--instance` is meant for the topology if only one side is one.
        let is_topology = |path: &Path| mesh::Format::of(path) == mesh::Format::Topology;
        let is_for_other =
            !is_topology(path) && (is_topology(&args.before) || is_topology(&args.after));
        let loading = if is_for_other { &args.loading.without_instance() } else { &args.loading };
        let (model, stated) = loading.open(path)?;
        Ok(Self { path, model, stated })
    }

    fn outline(&self) -> [(&'static str, Option<String>); 3] {
        let (mesh, stated) = (self.model.mesh(), &self.stated);
        [
            ("base", stated.base.then(|| format!("{:#x}", self.model.base()))),
            ("revision", stated.revision.then(|| mesh.revision().to_string())),
            ("size", Some(mesh.geometry().to_string())),
        ]
    }
}
