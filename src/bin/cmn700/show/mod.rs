//! `cmn700 show`: what a mesh holds. Each view is a module that takes the model.

mod controls;
mod diagram;
mod map;
mod nodes;
mod offsets;
mod picture;
mod route;
mod summary;
mod tuning;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cmn700::NodeId;
use cmn700::model::files;

use crate::{Verdict, input, mesh, output, plan};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "M", help = format!("{}. A .plan file is listed", mesh::HELP))]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// Print the topology in Arm's JSON format, or with --nodes that list as JSON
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
    /// List every node with its IDs, its position, its address and those of its error records
    #[arg(long, conflicts_with_all = ["svg", "route", "offsets"])]
    nodes: bool,
    /// Also draw the mesh, its DN domains and its links into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    if plan::is_plan(&args.mesh) {
        let has_view = args.json || args.offsets || args.route.is_some() || args.svg.is_some();
        ensure!(
            !has_view,
            "a plan is only listed; `cmn700 apply --output` gives a mesh to look at"
        );
        output::print(plan::list(&args.mesh)?)?;
        return Ok(Verdict::Fine);
    }
    args.svg.iter().try_for_each(|path| output::check_picture(path, [&args.mesh]))?;
    let (model, format) = args.loading.open(&args.mesh)?;
    // What a topology file does not say, the model has from its own defaults.
    let has_registers = format != mesh::Format::Topology;
    if (args.offsets || args.nodes && has_registers) && format != mesh::Format::Dump {
        eprintln!("warning: these offsets are the model's own; for silicon, use a dump of it");
    }
    if args.offsets {
        return output::line(offsets::offsets(&model)).map(|()| Verdict::Fine);
    } else if args.nodes {
        let nodes = nodes::List::of(&model, has_registers);
        return output::line(if args.json { nodes.json() } else { nodes.text() })
            .map(|()| Verdict::Fine);
    }
    let unread = model.unread();
    let cmn = &mut mesh::driver(model, &unread)?;
    if let Some(address) = args.route {
        ensure!(has_registers, "a topology file holds no address map, so no route is known");
        ensure!(cmn.sees_secure_registers(), "the address map is hidden, so no route is known");
        return route::show(cmn.bus(), address, args.from);
    }
    if let Some(path) = &args.svg {
        output::write(
            path,
            picture::picture(cmn, &args.mesh.display().to_string(), has_registers),
        )?;
    }
    if args.json {
        output::line(files::write_json(cmn.bus()))?;
        return Ok(Verdict::Fine);
    }
    output::line(summary::summary(cmn.bus(), has_registers))?;
    output::line(diagram::diagram(cmn.bus()))?;
    if !has_registers {
        output::line(
            "A topology file holds no registers, and so no sizes, address map or tuning.",
        )?;
    } else if cmn.sees_secure_registers() {
        output::line(map::map(cmn.bus()))?;
        output::print(tuning::tuning(cmn))?;
        output::print(controls::controls(cmn.bus()))?;
    } else {
        output::line(
            "The Secure registers are hidden, and with them the address map and the tuning.",
        )?;
    }
    Ok(Verdict::Fine)
}
