//! The rules that a guest broke, folded by rule and place.
//!
//! Firmware breaks a rule in a loop over nodes, and on every chip. That is one mistake, so it is
//! printed once, with the nodes and the chips that it touched.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use cmn700::model::{Severity, Site};
use cmn700::{Node, NodeId};

use crate::{Verdict, fold, output};

/// One finding of a model.
pub struct Seen {
    pub chip: usize,
    pub severity: Severity,
    pub site: Site,
    /// The value, if the access was a write.
    pub written: Option<u64>,
    pub rule: String,
    /// Indented lines that say where the guest was, or nothing.
    pub place: String,
}

/// The findings that are one mistake.
struct Mistake {
    /// The first on the lowest chip. Chips run side by side, so only each one's own order is the
    /// same from run to run.
    first: Seen,
    /// How many findings came before that one.
    arrival: usize,
    chips: BTreeSet<usize>,
    nodes: BTreeSet<NodeId>,
    /// The offsets in the node, or for holes in the window.
    registers: BTreeSet<u32>,
    /// The rule's text has named other nodes or addresses than at first.
    varies: bool,
}

/// The rule without the numbers in its text, the place in the guest, and the name that the register shares with the rest of its table.
type Key = (String, String, Option<&'static str>);

pub struct Findings {
    chips: usize,
    live: bool,
    arrivals: usize,
    mistakes: Vec<Mistake>,
    places: BTreeMap<Key, usize>,
    /// The violations that concern no register, each with its chip.
    others: Vec<(usize, String)>,
}

impl Findings {
    /// If `live`, each mistake is printed as it first shows, and not after the guest's own output.
    pub fn new(chips: usize, live: bool) -> Self {
        let (mistakes, places, others) = Default::default();
        Self { chips, live, arrivals: 0, mistakes, places, others }
    }

    /// Adds a violation that concerns no register of the mesh.
    pub fn add_violation(&mut self, chip: usize, text: &str) -> Result<()> {
        let label = if self.chips > 1 { fold::chips(&[chip]) + ": " } else { String::new() };
        let (_, text) =
            self.others.push_mut((chip, format!("{}: {label}{text}", Severity::Violation)));
        if self.live { output::line(text) } else { Ok(()) }
    }

    pub fn add(&mut self, mut seen: Seen) -> Result<()> {
        let (chip, site, arrival) = (seen.chip, seen.site, self.arrivals);
        self.arrivals += 1;
        let register = site.node.map_or(site.offset, |_| site.offset % Node::SPAN);
        let key = match seen.severity {
            // Such a register has no name, and the guest is not to blame for it.
            Severity::NotModelled => {
                seen.place.clear();
                (format!("{register:#x}"), String::new(), site.node.map(|node| node.name()))
            }
            _ => (
                without_numbers(&seen.rule),
                seen.place.clone(),
                site.register.map(|it| it.def.ident),
            ),
        };
        let place = *self.places.entry(key).or_insert(self.mistakes.len());
        if place == self.mistakes.len() {
            if self.live {
                output::line(self.headline(&seen, &[chip]))?;
            }
            let (chips, nodes, registers, varies) = Default::default();
            self.mistakes.push(Mistake { first: seen, arrival, chips, nodes, registers, varies });
        } else {
            let known = &mut self.mistakes[place];
            known.varies |= known.first.rule != seen.rule;
            if chip < known.first.chip {
                (known.first, known.arrival) = (seen, arrival);
            }
        }
        let mistake = &mut self.mistakes[place];
        mistake.chips.insert(chip);
        mistake.nodes.extend(site.node.map(|node| node.id()));
        mistake.registers.insert(register);
        Ok(())
    }

    /// Prints the mistakes and their totals, unless all is well. Violations fail the run.
    pub fn finish(mut self) -> Result<Verdict> {
        self.mistakes.sort_by_key(|mistake| (mistake.first.chip, mistake.arrival));
        for mistake in &self.mistakes {
            let (chips, others) = (Vec::from_iter(mistake.chips.iter().copied()), mistake.others());
            if !self.live || chips.len() > 1 || !others.is_empty() {
                output::line(fold::also_at(self.headline(&mistake.first, &chips), others))?;
            }
        }
        self.others.sort_by_key(|&(chip, _)| chip);
        self.others.iter().filter(|_| !self.live).try_for_each(|(_, text)| output::line(text))?;
        let count =
            |severity| self.mistakes.iter().filter(|it| it.first.severity == severity).count();
        let [violations, warnings] = [Severity::Violation, Severity::Warning].map(count);
        let violations = violations + self.others.len();
        if violations + warnings > 0 {
            let totals =
                [fold::counted(violations, "violation"), fold::counted(warnings, "warning")];
            output::line(totals.join(", "))?;
        }
        Ok(if violations == 0 { Verdict::Fine } else { Verdict::Failed })
    }

    fn headline(&self, seen: &Seen, chips: &[usize]) -> String {
        let Seen { severity, site, written, rule, place, .. } = seen;
        let chips = if self.chips > 1 { fold::chips(chips) + ": " } else { String::new() };
        let value = written.map(|value| format!(" <- {value:#x}")).unwrap_or_default();
        format!("{severity}: {chips}{site}{value}: {rule}\n{place}").trim_end().into()
    }
}

impl Mistake {
    /// A longer list of nodes is given as a count.
    const MOST_NAMED: usize = 8;

    /// Where it showed besides its first site.
    fn others(&self) -> Vec<String> {
        let first = self.first.site.node.map(|node| node.id());
        let nodes: Vec<_> = self.nodes.iter().filter(|&&id| Some(id) != first).collect();
        let mut others = match nodes.len() {
            0..=Self::MOST_NAMED => nodes.iter().map(|id| id.to_string()).collect(),
            count => vec![fold::counted(count, "other node")],
        };
        if self.registers.len() > 1 {
            others.push(fold::counted(self.registers.len() - 1, "other offset"));
        }
        if self.varies {
            others.push("and with other numbers".into());
        }
        others
    }
}

fn without_numbers(text: &str) -> String {
    text.split(' ').filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).collect()
}
