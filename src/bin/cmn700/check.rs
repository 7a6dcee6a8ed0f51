//! `cmn700 check`: audits a configured mesh.

use std::path::PathBuf;

use anyhow::Result;
use cmn700::audit::{Finding, Severity};
use cmn700::mesh::Mesh;
use cmn700::{Node, NodeId};

use crate::{Verdict, fold, input, mesh, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "M", help = mesh::HELP)]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// HN-Fs and RN-Fs that are fused off, beyond those that the dump names
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = input::node_id)]
    harvested: Vec<NodeId>,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let model = args.loading.load(&args.mesh)?.without(&args.harvested)?;
    let unread = model.unread();
    let (mut cmn, mut findings) = (mesh::driver(model, &unread)?, Vec::new());
    let worst = cmn.audit(&mut |it| findings.push(it));

    findings.sort_by_key(|finding| std::cmp::Reverse(finding.problem.severity()));
    let folded = fold::fold(
        findings
            .into_iter()
            .map(|it| ((it.register.kind, it.register.offset, it.problem.to_string()), it)),
    );
    for (_, alike) in &folded {
        output::line(describe(cmn.mesh(), alike) + "\n")?;
    }
    let count = |severity: Severity| {
        let graded = folded.iter().filter(|(_, alike)| alike[0].problem.severity() == severity);
        fold::counted(graded.count(), severity)
    };
    output::line(format!("{}, {}", count(Severity::Error), count(Severity::Warning)))?;
    Ok(if worst == Some(Severity::Error) { Verdict::Failed } else { Verdict::Fine })
}

/// Findings that differ only in their node.
fn describe(mesh: Mesh, alike: &[Finding]) -> String {
    let (first, kind) = (alike[0], alike[0].register.kind);
    let others: Vec<_> = alike[1..].iter().map(|finding| finding.register.node).collect();
    // A finding knows only the kind of its node, and so not an HN-D from any other HN-I.
    let node = mesh.all(kind).find(|node| node.id() == first.register.node);
    let first = first.to_string().replacen(kind.name(), node.map_or(kind.name(), Node::name), 1);
    match others.len() {
        0 => first,
        count @ 2.. if count + 1 == mesh.all(kind).count() => {
            format!("{first}\n  also at: all {count} others of its kind")
        }
        _ => format!("{first}\n  also at: {}", fold::ids(&others)),
    }
}
