//! Audits one chip or several, and prints what it finds. `check` and `run` share it.

use std::cmp::Reverse;

use anyhow::Result;
use cmn700::Node;
use cmn700::audit::{Finding, Severity};
use cmn700::decode::Flow;
use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::{Disagreement, End, Model, Site, System};
use cmn700::regs::rnsam::rnsam_status;

use crate::{Verdict, fold, mesh, output, system};

/// What an audit found. Each problem is advised on once, with every place that has it.
pub struct Report(Vec<(Advice, Vec<Place>)>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Advice {
    severity: Severity,
    effect: &'static str,
    fix: &'static str,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// Where, and what is wrong there.
    headline: String,
    /// Where else the very same is wrong.
    others: Vec<String>,
}

impl Report {
    /// Audits each chip of `system`, and then the chips against each other. A chip's own problems are
    /// left out unless the chip `counts`.
    pub fn of(system: &System, counts: impl Fn(usize) -> bool) -> Result<Self> {
        let mut own = Vec::new();
        for chip in (0..system.chips()).filter(|&chip| counts(chip)) {
            let model = system.chip(chip).clone();
            own.extend(audit(model)?.into_iter().map(|finding| (finding, chip)));
        }
        let is_alone = system.chips() == 1;
        let own = fold::fold(own).into_iter().map(|((advice, mut place), chips)| {
            if !is_alone {
                place.headline = format!("{}: {}", fold::chips(&chips), place.headline);
            }
            (advice, place)
        });
        let across = if is_alone { Vec::new() } else { across(system) };
        let mut found = fold::fold(own.chain(across));
        found.sort_by_key(|(advice, _)| Reverse(advice.severity));
        Ok(Self(found))
    }

    /// Prints the findings, gravest first, and their totals.
    pub fn print(&self) -> Result<Verdict> {
        for (Advice { severity, effect, fix }, places) in &self.0 {
            let Place { headline, others } = &places[0];
            let first = format!("{severity}: {headline}\n  effect: {effect}\n  fix: {fix}");
            output::line(fold::also_at(first, others))?;
            for Place { headline, others } in &places[1..] {
                output::line(fold::also_at(format!("  likewise: {headline}"), others))?;
            }
            output::line("")?;
        }
        let count = |severity| self.0.iter().filter(|it| it.0.severity == severity).count();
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
        before.iter().zip(&after).map(|(a, b)| changed_a_map(a, b)).collect();
    if !programmed.contains(&true) {
        return Ok(Verdict::Fine);
    }
    let report = Report::of(&system::joined(after, links)?, |chip| programmed[chip])?;
    if report.0.is_empty() {
        return Ok(Verdict::Fine);
    }
    output::line("\nThe audit of the registers, as the guest left them:\n")?;
    report.print()
}

/// Whether a guest changed a requester's map, or a home's or gateway's that requests can reach.
/// Tuning is no such change, even where it lies in the same node.
fn changed_a_map(before: &Model, after: &Model) -> bool {
    let is_mapped = |sam| Flow::of(after.peek(sam, rnsam_status)) == Flow::Mapped;
    let in_use = after.mesh().all(NodeKind::RnSam).any(is_mapped);
    let (old, new) = (before.image(), after.image());
    old.values().chain(new.values()).any(|(offset, _)| {
        let changed = old.get(offset) ^ new.get(offset);
        let Some(Site { node: Some(node), register: Some(register), .. }) =
            (changed != 0).then(|| after.describe(offset))
        else {
            return false;
        };
        match (node.kind(), register.def.ident) {
            (NodeKind::RnSam, "rnsam_status") => {
                changed & !rnsam_status::dn_nodeid.val(!0).mask() != 0
            }
            (NodeKind::RnSam, name) => !name.ends_with("_override"),
            (_, name) => in_use && name.contains("_sam_"),
        }
    })
}

/// The findings of one chip. Those that differ only in their node are one.
fn audit(model: Model) -> Result<Vec<(Advice, Place)>> {
    let (unread, partly_read) = (model.unread(), model.partly_read_nodes());
    let (mut cmn, mut findings) = (mesh::driver(model, &unread)?, Vec::new());
    cmn.audit(&mut |it| findings.push(it));
    // The zero that stands for a register that could not be read would draw false findings.
    findings.retain(|it| !partly_read.contains(&(it.register.kind, it.register.node)));
    let key = |it: &Finding| (it.register.kind, it.register.offset, it.problem.to_string());
    let folded = fold::fold(findings.into_iter().map(|it| (key(&it), it)));
    Ok(folded.iter().map(|(_, alike)| describe(cmn.mesh(), alike)).collect())
}

fn describe(mesh: Mesh, alike: &[Finding]) -> (Advice, Place) {
    let (Finding { register, problem }, kind) = (alike[0], alike[0].register.kind);
    // A finding knows only the kind of its node, and so not an HN-D from any other HN-I.
    let name =
        mesh.all(kind).find(|node| node.id() == register.node).map_or(kind.name(), Node::name);
    let headline = format!("{register}: {problem}").replacen(kind.name(), name, 1);
    let others = match alike.len() - 1 {
        count @ 2.. if count + 1 == mesh.all(kind).count() => {
            vec![format!("all {count} others of its kind")]
        }
        _ => alike[1..].iter().map(|finding| finding.register.node.to_string()).collect(),
    };
    let advice =
        Advice { severity: problem.severity(), effect: problem.effect(), fix: problem.fix() };
    (advice, Place { headline, others })
}

/// What the chips disagree on. Findings that differ only in their gateway are one.
fn across(system: &System) -> Vec<(Advice, Place)> {
    let folded = fold::fold(system.audit().into_iter().map(|it| (it.mismatch.to_string(), it)));
    let describe = |(what, alike): (String, Vec<Disagreement>)| {
        let Disagreement { near, far, mismatch: it, .. } = alike[0];
        let joined = far.map(|far| format!(", joined to {far}")).unwrap_or_default();
        let others = alike[1..].iter().map(|it| it.near.to_string()).collect();
        let advice = Advice { severity: it.severity(), effect: it.effect(), fix: it.fix() };
        (advice, Place { headline: format!("{near}{joined}: {what}"), others })
    };
    folded.into_iter().map(describe).collect()
}
