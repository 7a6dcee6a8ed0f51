//! `cmn700 show`: what a mesh holds. Each view is a module that takes the model.

mod diagram;
mod summary;

use std::path::PathBuf;

use anyhow::Result;
use cmn700::model::files;

use crate::{Verdict, mesh};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "M", help = mesh::HELP)]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// Print the topology in Arm's JSON format
    #[arg(long)]
    json: bool,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let model = args.loading.load(&args.mesh)?;
    if args.json {
        println!("{}", files::write_json(&model));
    } else {
        print!("{}\n{}", summary::summary(&model), diagram::diagram(&model));
    }
    Ok(Verdict::Fine)
}
