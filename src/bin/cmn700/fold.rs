//! Saying once what holds for many nodes.

use std::fmt::Display;

use cmn700::NodeId;

/// The values under each key, with the keys in the order in which they first came.
pub fn fold<K: Ord + Clone, V>(items: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut places) = (Vec::<(K, Vec<V>)>::new(), std::collections::BTreeMap::new());
    for (key, value) in items {
        let place = *places.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(value);
    }
    groups
}

/// Such as `1 error` and `2 errors`.
pub fn counted(count: usize, noun: impl Display) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `0x28, 0x29`.
pub fn ids(ids: &[NodeId]) -> String {
    ids.iter().map(NodeId::to_string).collect::<Vec<_>>().join(", ")
}

/// Names `nodes`, which are among `total` of their kind.
pub fn nodes(kind: impl Display, nodes: &[NodeId], total: usize) -> String {
    match nodes.len() {
        count @ 2.. if count == total => format!("all {count} {kind} nodes"),
        _ => format!("{kind} {}", ids(nodes)),
    }
}

/// Each different list of lines once, indented under the names of the nodes that have it.
pub fn sections(kind: &str, each: impl IntoIterator<Item = (Vec<String>, NodeId)>) -> String {
    let groups = fold(each);
    let total = groups.iter().map(|(_, ids)| ids.len()).sum();
    let sections = groups.iter().filter(|(lines, _)| !lines.is_empty());
    sections
        .map(|(lines, ids)| {
            format!("  {}:\n    {}\n", nodes(kind, ids, total), lines.join("\n    "))
        })
        .collect()
}

/// Such as `chip 1` and `chips 0, 1, 3`.
pub fn chips(chips: &[usize]) -> String {
    let numbers: Vec<_> = chips.iter().map(usize::to_string).collect();
    format!("chip{} {}", if chips.len() == 1 { "" } else { "s" }, numbers.join(", "))
}

/// A finding, with a line for the `others` that have it too, if there are any.
pub fn also_at(finding: impl Display, others: impl IntoIterator<Item: Display>) -> String {
    let others: Vec<_> = others.into_iter().map(|it| it.to_string()).collect();
    match others.is_empty() {
        true => finding.to_string(),
        false => format!("{finding}\n  also at: {}", others.join(", ")),
    }
}
