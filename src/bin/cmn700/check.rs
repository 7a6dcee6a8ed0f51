//! `cmn700 check`: audits a configured mesh, or the chips of a system.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cmn700::NodeId;
use cmn700::model::System;

use crate::audit::Report;
use crate::chip_node::ChipNode;
use crate::{Verdict, mesh, system};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "M", required = true, help = format!(
        "{}. Up to four are the chips of one system, from chip 0 on", mesh::HELP
    ))]
    meshes: Vec<PathBuf>,
    #[command(flatten)]
    loading: mesh::Options,
    /// HN-Fs and RN-Fs that are fused off, beyond those that the dump names. Of several chips, an
    /// ID starts with its chip, as in 1/0x29
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = ChipNode::parse)]
    harvested: Vec<ChipNode>,
    #[arg(long, value_name = "S", help = format!("{} [default: as their home agents' IDs say]", system::HELP))]
    system: Option<PathBuf>,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let (chips, most) = (args.meshes.len(), System::MAX_CHIPS);
    ensure!(chips <= most, "a system has at most {most} chips, but {chips} meshes are given");
    let mut harvested = vec![Vec::<NodeId>::new(); chips];
    for node in &args.harvested {
        harvested[node.chip("--harvested", chips)?].push(node.id);
    }
    let load = |(mesh, fused): (&PathBuf, &Vec<_>)| {
        let (model, stated) = args.loading.open(mesh)?;
        ensure!(
            stated.registers,
            "{}: a topology holds no registers, so there is nothing to check; take a dump",
            mesh.display()
        );
        Ok(model.without(fused)?)
    };
    let models: Vec<_> = args.meshes.iter().zip(&harvested).map(load).collect::<Result<_>>()?;
    let system = match &args.system {
        Some(file) => system::join_as(file, models)?,
        None => {
            let mut system = System::new(models)?;
            system.join_by_ids();
            system
        }
    };
    Report::of(&system, |_| true)?.print()
}
