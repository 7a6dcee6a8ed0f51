//! `cmn700 show`: what a mesh holds. Each view is a module that takes the model.

mod controls;
mod diagram;
mod links;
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

/// Stands in place of whatever would rest on a register that a dump gives as `ERROR`.
const NOT_KNOWN: &str = "not known, since a register could not be read";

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
    let (model, stated) = args.loading.open(&args.mesh)?;
    let name = args.mesh.display();
    if (args.offsets || args.nodes) && stated.registers && !mesh::has_own_offsets(&args.mesh) {
        eprintln!("warning: these offsets are the model's own; for silicon, use a dump of it");
    }
    if args.offsets {
        ensure!(stated.registers, "{name}: a topology holds no offsets; take a dump");
        return output::line(offsets::offsets(&model)).map(|()| Verdict::Fine);
    } else if args.nodes {
        let nodes = nodes::List::of(&model, &stated);
        return output::line(if args.json { nodes.json() } else { nodes.text() })
            .map(|()| Verdict::Fine);
    }
    let unread = model.unread();
    let cmn = &mut mesh::driver(model, &unread)?;
    if let Some(address) = args.route {
        ensure!(stated.registers, "{name}: a topology holds no address map, so no route is known");
        ensure!(
            stated.secure_registers,
            "{name}: it was taken without Secure access, so it holds no address map, and no route is known"
        );
        return route::show(cmn.bus(), &stated, address, args.from);
    }
    if let Some(path) = &args.svg {
        output::write(path, picture::picture(cmn, &name.to_string(), &stated))?;
    }
    if args.json {
        if !stated.revision {
            eprintln!(
                "note: Linux's map gives no revision, so this JSON cannot serve as a mesh file"
            );
        }
        output::line(files::write_topology(cmn.bus(), &stated))?;
        return Ok(Verdict::Fine);
    }
    output::line(summary::summary(cmn.bus(), &stated))?;
    output::line(diagram::diagram(cmn.bus(), &stated))?;
    match summary::omissions(&stated) {
        Some(omissions) => output::line(omissions)?,
        None => {
            output::line(map::map(cmn.bus(), &stated))?;
            output::print(tuning::tuning(cmn, &stated))?;
            output::print(controls::controls(cmn.bus(), &stated))?;
        }
    }
    Ok(Verdict::Fine)
}
