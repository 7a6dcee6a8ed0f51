//! `[[register]]`

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::registers::{Assignment, Registers};
use crate::regs::{self, Control, Instance, Owner};
use crate::{NodeId, Revision};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::values::{Number, each};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    name: String,
    fields: BTreeMap<String, Number>,
    nodes: Option<Vec<Number>>,
}

/// The most fields that a file can name. Finding which of them share a register takes time.
const MOST_FIELDS: usize = 4096;

pub fn section(tables: &[Table]) -> Result<Registers<'static>> {
    let count: usize = tables.iter().map(|table| table.fields.len()).sum();
    ensure!(
        count <= MOST_FIELDS,
        "register: {count} fields are named, and the limit is {MOST_FIELDS}"
    );
    let assignments: Vec<_> = tables.iter().map(Table::assignments).collect::<Result<_>>()?;
    Ok(Registers(assignments.concat().leak()))
}

impl Table {
    fn assignments(&self) -> Result<Vec<Assignment<'static>>> {
        let name = &self.name;
        let instances = REGISTERS.get(&spelled_as_before_r3(name)).with_context(|| {
            let hint = nearest(name, REGISTERS.keys().map(String::as_str));
            format!("register: no register called {name:?} is defined{hint}")
        })?;
        ensure!(!self.fields.is_empty(), "register: {name} has no `fields`");
        let ids = |ids| each(ids, |id: &Number| id.fit("register.nodes").map(NodeId));
        let nodes = self.nodes.as_deref().map(ids).transpose()?;
        let mut named = Vec::new();
        let mut assignment = |(field, value): (&String, &Number)| {
            let control = self.control(instances, field)?;
            ensure!(!named.contains(&control), "register: {name}.{field} is named twice");
            named.push(control);
            let all = Assignment::new(control, value.fit(format!("register: {name}.{field}"))?);
            Ok(nodes.map_or(all, |ids| all.in_nodes(ids)))
        };
        self.fields.iter().map(&mut assignment).collect()
    }

    /// `instances` are this table's register, in each revision that has it.
    fn control(&self, instances: &[Instance], field: &str) -> Result<Control> {
        let (name, Instance { def, block, index, .. }) = (&self.name, instances[0]);
        let find = |field| Control::named(def.ident, index, field).map(|it| it.within(block));
        if let Some(control) = find(field).or_else(|| find(without_prefix(field, index)?)) {
            return Ok(control);
        }
        let known = || instances.iter().flat_map(Instance::fields).map(|it| it.stem());
        let owners = Vec::from_iter(known().filter_map(find).map(|it| it.owner()));
        if let (Some(owner), false) = (owners.first(), owners.contains(&Owner::Nobody)) {
            bail!("register: {name} {owner}");
        }
        Err(anyhow!("register: {name} has no field called {field:?}{}", nearest(field, known())))
    }
}

/// Each register in every revision that has it, by Arm's name.
static REGISTERS: LazyLock<BTreeMap<String, Vec<Instance>>> = LazyLock::new(|| {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for it in Revision::ALL.into_iter().flat_map(regs::instances) {
        by_name.entry(spelled_as_before_r3(&it.to_string())).or_default().push(it);
    }
    by_name
});

/// One file may serve several revisions, so both of the homes' prefixes serve in each.
fn spelled_as_before_r3(name: &str) -> String {
    name.strip_prefix("cmn_hns_").map_or(name.into(), |rest| format!("por_hnf_{rest}"))
}

/// Arm starts some fields' names with the kind of home, or with the port that the register is for.
fn without_prefix(field: &str, index: u16) -> Option<&str> {
    let prefixes = ["hnf_".into(), "hns_".into(), format!("p{index}_"), format!("s{index}_")];
    prefixes.iter().find_map(|prefix: &String| field.strip_prefix(prefix))
}

/// The end of a message, which offers the likeliest of the `known` names.
fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed = String::from_iter(typed.chars().take(80));
    let best = known.min_by_key(|it| strsim::levenshtein(&typed, it));
    best.map(|name| format!("; the nearest is {name}")).unwrap_or_default()
}
