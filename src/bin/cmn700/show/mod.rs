//! `cmn700 show`: what a mesh holds. Each view is a module that takes the model.

mod diagram;
mod map;
mod offsets;
mod picture;
mod route;
mod summary;
mod tuning;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cmn700::NodeId;
use cmn700::model::files;

use crate::{Verdict, input, mesh, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "M", help = mesh::HELP)]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// Print the topology in Arm's JSON format
    #[arg(long)]
    json: bool,
    /// Print the path of a request for this address
    #[arg(long, value_name = "ADDRESS", value_parser = input::number::<u64>, conflicts_with_all = ["json", "svg"])]
    route: Option<u64>,
    /// The node ID of its requester [default: the first RN-F]
    #[arg(long, value_name = "NODE", value_parser = input::node_id, requires = "route")]
    from: Option<NodeId>,
    /// Print the register offsets of each home, RN-F and external node, which discovery may need
    #[arg(long, conflicts_with_all = ["json", "svg", "route"])]
    offsets: bool,
    /// Also draw the mesh, its DN domains and its links into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let model = args.loading.load(&args.mesh)?;
    if args.offsets {
        if !mesh::has_own_offsets(&args.mesh) {
            eprintln!("warning: these offsets are the model's own; for silicon, use a dump of it");
        }
        output::line(offsets::offsets(&model))?;
        return Ok(Verdict::Fine);
    }
    let unread = model.unread();
    let cmn = &mut mesh::driver(model, &unread)?;
    if let Some(address) = args.route {
        ensure!(cmn.sees_secure_registers(), "the address map is hidden, so no route is known");
        return route::show(cmn.bus(), address, args.from);
    }
    if let Some(path) = &args.svg {
        output::write(path, picture::picture(cmn, &args.mesh.display().to_string()))?;
    }
    if args.json {
        output::line(files::write_json(cmn.bus()))?;
        return Ok(Verdict::Fine);
    }
    output::line(summary::summary(cmn.bus()))?;
    output::line(diagram::diagram(cmn.bus()))?;
    if cmn.sees_secure_registers() {
        output::line(map::map(cmn.bus()))?;
        output::print(tuning::tuning(cmn))?;
    } else {
        output::line(
            "The Secure registers are hidden, and with them the address map and the tuning.",
        )?;
    }
    Ok(Verdict::Fine)
}
