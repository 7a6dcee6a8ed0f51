//! A workload file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cmn700::mesh::NodeKind;
use cmn700::model::traffic::{Caching, Group, Label, Pattern, Timing, Workload};
use cmn700::model::{Model, files};
use serde::Deserialize;

use super::dram::Dram;
use crate::input;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    transactions: Option<u64>,
    #[serde(default)]
    pub timing: Timing,
    group: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    name: Option<String>,
    pattern: Pattern,
    rnf: Option<Vec<u16>>,
    rni: Option<Vec<u16>>,
    rnd: Option<Vec<u16>>,
    base: Option<u64>,
    offset: Option<u64>,
    size: Option<u64>,
    write_percent: Option<u8>,
    outstanding: Option<u16>,
    gap: Option<u16>,
    caching: Option<Caching>,
    partid: Option<u16>,
    pmg: Option<u8>,
    vmid: Option<u16>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        input::parse(path, input::TOML_LIMIT, files::parse_toml)
    }

    pub fn needs_dram(&self) -> bool {
        self.group.iter().any(|table| table.pattern != Pattern::Shootdown)
    }

    /// What the results call each group.
    pub fn names(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for (table, number) in self.group.iter().zip(1..) {
            let name = table.name.clone().unwrap_or_else(|| format!("group {number}"));
            let is_one_line = !name.trim().is_empty() && !name.contains(char::is_control);
            ensure!(is_one_line, "group {number}: its name must be one line of text");
            ensure!(!names.contains(&name), "group {number}: another group is named {name:?}");
            names.push(name);
        }
        Ok(names)
    }

    pub fn workload(&self, chip: &Model, dram: &Dram) -> Result<Workload> {
        let groups = self.group.iter().zip(1..).map(|(table, number)| {
            table.group(chip, dram).with_context(|| format!("group {number}"))
        });
        let transactions = self.transactions.unwrap_or(1_000_000);
        Ok(Workload { transactions, groups: groups.collect::<Result<_>>()? })
    }
}

impl Table {
    fn group(&self, chip: &Model, dram: &Dram) -> Result<Group> {
        let lists =
            [(NodeKind::RnF, &self.rnf), (NodeKind::RnI, &self.rni), (NodeKind::RnD, &self.rnd)];
        let mut requesters = Vec::new();
        for (kind, list) in lists {
            for &number in list.iter().flatten() {
                let node = chip.mesh().find_logical(kind, number);
                let id = node.with_context(|| format!("no {kind} has logical ID {number}"))?.id();
                ensure!(!requesters.contains(&id), "{kind} {number} is listed twice");
                requesters.push(id);
            }
        }
        if lists.iter().all(|(_, list)| list.is_none()) {
            requesters.extend(chip.mesh().all(NodeKind::RnF).map(|rnf| rnf.id()));
        }
        let start = self.base.unwrap_or(dram.range.start).saturating_add(self.offset.unwrap_or(0));
        let end = start.saturating_add(self.size.unwrap_or(1 << 20));
        let usual = Group::new(requesters, self.pattern, start..end);
        let cached = if self.pattern == Pattern::Lock { Caching::Private } else { usual.caching };
        Ok(Group {
            write_percent: self.write_percent.unwrap_or(usual.write_percent),
            outstanding: self.outstanding.unwrap_or(usual.outstanding),
            gap: self.gap.unwrap_or(usual.gap),
            caching: self.caching.unwrap_or(cached),
            label: Label {
                pmg: self.pmg.unwrap_or(0),
                ..Label::partition(self.partid.unwrap_or(0))
            },
            vmid: self.vmid.unwrap_or(usual.vmid),
            ..usual
        })
    }
}
