//! Audits one chip or several, and prints what it finds. `check` and `run` share it.

use anyhow::Result;
use cmn700::Node;
use cmn700::audit::{Finding, Severity};
use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::{End, Model, System};

use crate::{Verdict, fold, mesh, output, system};

/// What an audit found, each thing once.
pub struct Report(Vec<(Severity, String)>);

impl Report {
    /// Audits each chip of `system`, and then the chips against each other.
    pub fn of(system: &System) -> Result<Self> {
        Self::of_chosen(system, |_| true)
    }

    fn of_chosen(system: &System, chosen: impl Fn(usize) -> bool) -> Result<Self> {
        let mut findings = Vec::new();
        for chip in (0..system.chips()).filter(|&chip| chosen(chip)) {
            let model = system.chip(chip).clone();
            findings.extend(audit(model)?.into_iter().map(|finding| (finding, chip)));
        }
        let with_chips = |((severity, text), chips): ((_, String), Vec<usize>)| match system.chips()
        {
            1 => (severity, text),
            _ => (severity, text.replacen(": ", &format!(": {}: ", fold::chips(&chips)), 1)),
        };
        let mut found: Vec<_> = fold::fold(findings).into_iter().map(with_chips).collect();
        if system.chips() > 1 {
            let alike =
                fold::fold(system.audit().into_iter().map(|it| (it.mismatch.to_string(), it)));
            found.extend(alike.into_iter().map(|(_, alike)| {
                let others = alike[1..].iter().map(|it| it.near.to_string());
                (alike[0].mismatch.severity(), fold::also_at(alike[0], others))
            }));
        }
        found.sort_by_key(|&(severity, _)| std::cmp::Reverse(severity));
        Ok(Self(found))
    }

    /// Prints the findings, gravest first, and their totals.
    pub fn print(&self) -> Result<Verdict> {
        self.0.iter().try_for_each(|(_, text)| output::line(format_args!("{text}\n")))?;
        let count = |severity| self.0.iter().filter(|it| it.0 == severity).count();
        let totals = [Severity::Error, Severity::Warning].map(|it| fold::counted(count(it), it));
        output::line(totals.join(", "))?;
        Ok(if count(Severity::Error) == 0 { Verdict::Fine } else { Verdict::Failed })
    }
}

/// Ends a run in which a guest changed an address map with the audit, unless that finds nothing.
/// The chips are given as they were `before` the run and `after` it.
pub fn after_run(before: &[Model], mut after: Vec<Model>, links: &[[End; 2]]) -> Result<Verdict> {
    after.iter_mut().for_each(Model::settle);
    let programmed: Vec<bool> =
        before.iter().zip(&after).map(|(a, b)| maps(a) != maps(b)).collect();
    if !programmed.contains(&true) {
        return Ok(Verdict::Fine);
    }
    let report = Report::of_chosen(&system::joined(after, links)?, |chip| programmed[chip])?;
    if report.0.is_empty() {
        return Ok(Verdict::Fine);
    }
    output::line("\nThe audit of the registers, as the guest left them:\n")?;
    report.print()
}

/// The registers of the requesters' maps.
fn maps(model: &Model) -> Vec<(u32, u64)> {
    let sams = model.mesh().all(NodeKind::RnSam).filter_map(Node::offset);
    let pages: std::collections::BTreeSet<u32> = sams.collect();
    let (image, is_map) = (model.image(), |at: u32| pages.contains(&(at - at % Node::SPAN)));
    image.values().filter(|&(at, _)| is_map(at)).collect()
}

/// The findings of one chip. Those that differ only in their node are one.
fn audit(model: Model) -> Result<Vec<(Severity, String)>> {
    let unread = model.unread();
    let (mut cmn, mut findings) = (mesh::driver(model, &unread)?, Vec::new());
    cmn.audit(&mut |it| findings.push(it));
    let key = |it: &Finding| (it.register.kind, it.register.offset, it.problem.to_string());
    let folded = fold::fold(findings.into_iter().map(|it| (key(&it), it)));
    Ok(folded.iter().map(|(_, it)| (it[0].problem.severity(), describe(cmn.mesh(), it))).collect())
}

fn describe(mesh: Mesh, alike: &[Finding]) -> String {
    let (first, kind) = (alike[0], alike[0].register.kind);
    let others = alike[1..].iter().map(|finding| finding.register.node);
    // A finding knows only the kind of its node, and so not an HN-D from any other HN-I.
    let node = mesh.all(kind).find(|node| node.id() == first.register.node);
    let first = first.to_string().replacen(kind.name(), node.map_or(kind.name(), Node::name), 1);
    match others.len() {
        count @ 2.. if count + 1 == mesh.all(kind).count() => {
            fold::also_at(first, [format!("all {count} others of its kind")])
        }
        _ => fold::also_at(first, others),
    }
}
