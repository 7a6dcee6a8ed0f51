//! Compares two meshes node by node, and field by field.

use std::collections::{BTreeMap, BTreeSet};

use cmn700::mesh::NodeKind;
use cmn700::regs::Instance;
use cmn700::{Node, NodeId};

use super::Side;
use crate::fields::fields;
use crate::{fold, mesh};

/// Pairs a node with its like in the other mesh: its kind and that kind's name, its ID, and how
/// many earlier nodes have the same kind and ID.
type Name = ((NodeKind, &'static str), NodeId, usize);

/// A register's offset in its node and, for a banked MPAM register, its PARTID or monitor.
type Place = (u16, Option<u16>);

/// The nodes of one side, and their registers that are not zero.
struct Contents<'a> {
    side: &'a Side<'a>,
    nodes: BTreeMap<Name, Node>,
    /// By the node's offset.
    values: BTreeMap<u32, BTreeMap<Place, u64>>,
}

impl<'a> Contents<'a> {
    fn new(side: &'a Side) -> Self {
        let model = &side.model;
        let by_id = fold::fold(
            model
                .mesh()
                .nodes()
                .iter()
                .map(|&node| (((node.kind(), node.name()), node.id()), node)),
        );
        let nodes = by_id.into_iter().flat_map(|((kind, id), nodes)| {
            nodes.into_iter().enumerate().map(move |(n, node)| ((kind, id, n), node))
        });
        let (image, mut values) = (model.image(), BTreeMap::<_, BTreeMap<_, _>>::new());
        let plain =
            image.values().map(|(offset, value)| (offset, model.selected_bank(offset), value));
        for (offset, bank, value) in
            plain.chain(image.banked().map(|(offset, bank, value)| (offset, Some(bank), value)))
        {
            values
                .entry(offset - offset % Node::SPAN)
                .or_default()
                .insert((offset as u16, bank), value);
        }
        Self { nodes: nodes.collect(), side, values }
    }

    fn places(&self, node: Node) -> impl Iterator<Item = Place> {
        node.offset()
            .and_then(|base| self.values.get(&base))
            .into_iter()
            .flat_map(BTreeMap::keys)
            .copied()
    }

    /// A register's value, unless the file does not state it.
    fn value(&self, node: Node, (offset, bank): Place) -> Option<u64> {
        let Side { model, stated, .. } = self.side;
        let value = match bank {
            Some(bank) => model.bank(node, offset, bank),
            None => model.reader(node)(offset),
        };
        // A Secure register reads as zero without Secure access, and one that is not defined may be Secure.
        let is_hidden = !stated.secure_registers
            && value == 0
            && self.register(node, offset).is_none_or(|it| it.is_secure());
        let is_assumed =
            node.offset().is_some_and(|at| model.is_assumed_value(at + u32::from(offset)));
        (!is_hidden && !is_assumed).then_some(value)
    }

    fn register(&self, node: Node, offset: u16) -> Option<Instance> {
        self.side.model.describe(node.offset()? + u32::from(offset)).register
    }
}

/// Which registers can be compared. A description says nothing of a real part's child pointers, or of
/// the registers that the crate does not define.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// Both sides are dumps.
    All,
    /// Both sides come from the model, in which a register that is not defined starts as zero.
    AllButPointers,
    /// One side is a description, and the other is a dump of some other part than its model.
    Defined,
}

impl Scope {
    fn of(a: &Contents, b: &Contents) -> Self {
        let lies_alike = |(name, node): (&Name, &Node)| {
            b.nodes.get(name).is_none_or(|other| other.offset() == node.offset())
        };
        match [a, b].map(|it| mesh::has_own_offsets(it.side.path)) {
            [true, true] => Self::All,
            [false, false] => Self::AllButPointers,
            _ if a.nodes.iter().all(lies_alike) => Self::AllButPointers,
            _ => Self::Defined,
        }
    }

    fn holds(self, name: &str, is_defined: bool) -> bool {
        self == Self::All
            || !name.contains("_child_pointer") && (is_defined || self != Self::Defined)
    }
}

/// A section for each set of nodes that differ in the same way.
pub fn changes(before: &Side, after: &Side) -> Vec<String> {
    let (a, b) = (Contents::new(before), Contents::new(after));
    let scope = Scope::of(&a, &b);
    if scope == Scope::Defined {
        eprintln!(
            "note: a description holds only the registers that the crate defines, so only those are compared"
        );
    }
    let names: BTreeSet<_> = a.nodes.keys().chain(b.nodes.keys()).collect();
    let changes = names.iter().flat_map(|&name @ &(kind, id, _)| {
        let lines = match (a.nodes.get(name), b.nodes.get(name)) {
            (Some(in_a), Some(in_b)) if in_a.is_harvested() != in_b.is_harvested() => {
                let side = if in_a.is_harvested() { before } else { after };
                let doubt = if side.model.is_assumed_harvested(id) { "taken as " } else { "" };
                vec![format!("{doubt}harvested in {}", side.path.display())]
            }
            (Some(&in_a), Some(&in_b)) => node_changes((&a, in_a), (&b, in_b), scope),
            (Some(_), None) => vec![format!("only in {}", before.path.display())],
            _ => vec![format!("only in {}", after.path.display())],
        };
        lines.into_iter().map(move |line| ((kind, line), id))
    });
    // First the nodes that share each change, then the changes that share those nodes.
    let by_nodes = fold::fold(changes).into_iter().map(|((kind, line), ids)| ((kind, ids), line));
    let sections = fold::fold(by_nodes).into_iter().map(|((kind, ids), lines)| {
        let total = names.iter().filter(|name| name.0 == kind).count();
        format!("{}:\n  {}", fold::nodes(kind.1, &ids, total), lines.join("\n  "))
    });
    sections.collect()
}

/// A line for each field that differs.
fn node_changes(
    (a, in_a): (&Contents, Node),
    (b, in_b): (&Contents, Node),
    scope: Scope,
) -> Vec<String> {
    let mut lines = Vec::new();
    if in_a.logical_id() != in_b.logical_id() && in_a.offset().is_none() {
        lines.push(format!("logical ID: {} -> {}", in_a.logical_id(), in_b.logical_id()));
    }
    for place @ (offset, bank) in a.places(in_a).chain(b.places(in_b)).collect::<BTreeSet<_>>() {
        let values = a.value(in_a, place).zip(b.value(in_b, place));
        let Some((old, new)) = values.filter(|(old, new)| old != new) else { continue };
        let registers = [a.register(in_a, offset), b.register(in_b, offset)];
        let name = registers[1]
            .or(registers[0])
            .map_or(format!("register {offset:#x}"), |it| it.to_string());
        if !scope.holds(&name, registers.iter().any(Option::is_some)) {
            continue;
        }
        let name = bank.map_or(name.clone(), |bank| format!("{name}[{bank}]"));
        let fields = common_fields(registers);
        let others = !fields.iter().fold(0, |bits, (_, mask)| bits | mask);
        for (field, mask) in fields.iter().filter(|(_, mask)| (old ^ new) & mask != 0) {
            // An address is easier to read where it lies.
            let shift = if field.contains("_addr") && !field.contains("bit") {
                0
            } else {
                mask.trailing_zeros()
            };
            let [old, new] = [old, new].map(|value| (value & mask) >> shift);
            lines.push(format!("{name}.{field}: {old:#x} -> {new:#x}"));
        }
        if (old ^ new) & others != 0 {
            let part = if fields.is_empty() { "" } else { ", other bits" };
            lines.push(format!("{name}{part}: {:#x} -> {:#x}", old & others, new & others));
        }
    }
    lines
}

/// The name and bits of each field that both revisions have in the same place.
fn common_fields(registers: [Option<Instance>; 2]) -> Vec<(String, u64)> {
    let [a, b] = registers.map(|it| it.into_iter().flat_map(fields).collect::<Vec<_>>());
    a.into_iter().filter(|field| b.contains(field)).collect()
}
