//! `cmn700 diff`: the fields in which two meshes differ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::regs::Instance;
use cmn700::{Node, NodeId};

use crate::fields::fields;
use crate::{Verdict, fold, mesh, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "A", help = mesh::HELP)]
    before: PathBuf,
    /// The mesh to compare it with
    #[arg(value_name = "B")]
    after: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
}

/// A node's kind with what it is called, its ID, and how many came before it with both the same.
type Name = ((NodeKind, &'static str), NodeId, usize);

/// A register's offset in its node and, for a banked MPAM register, its PARTID or monitor.
type Place = (u16, Option<u16>);

struct Side {
    model: Model,
    nodes: BTreeMap<Name, Node>,
    /// By the node's offset.
    values: BTreeMap<u32, BTreeMap<Place, u64>>,
}

impl Side {
    fn new(model: Model) -> Self {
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
        Self { nodes: nodes.collect(), model, values }
    }

    fn places(&self, node: Node) -> impl Iterator<Item = Place> {
        node.offset()
            .and_then(|base| self.values.get(&base))
            .into_iter()
            .flat_map(BTreeMap::keys)
            .copied()
    }

    fn value(&self, node: Node, (offset, bank): Place) -> u64 {
        match bank {
            Some(bank) => self.model.bank(node, offset, bank),
            None => self.model.reader(node)(offset),
        }
    }

    fn register(&self, node: Node, offset: u16) -> Option<Instance> {
        self.model.describe(node.offset()? + u32::from(offset)).register
    }

    fn outline(&self) -> [(&'static str, String); 3] {
        let mesh = self.model.mesh();
        [
            ("base", format!("{:#x}", self.model.base())),
            ("revision", mesh.revision().to_string()),
            ("size", mesh.geometry().to_string()),
        ]
    }
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let (a, b) =
        (Side::new(args.loading.load(&args.before)?), Side::new(args.loading.load(&args.after)?));
    let outline = a.outline().into_iter().zip(b.outline()).filter(|(a, b)| a != b);
    let mut sections: Vec<_> =
        outline.map(|((what, a), (_, b))| format!("{what}: {a} -> {b}")).collect();

    // Where the model has placed the nodes itself, their pointers say nothing of the part.
    let pointers = [&args.before, &args.after].into_iter().all(|it| mesh::has_own_offsets(it));
    let names: BTreeSet<_> = a.nodes.keys().chain(b.nodes.keys()).collect();
    let changes = names.iter().flat_map(|&name @ &(kind, id, _)| {
        let lines = match (a.nodes.get(name), b.nodes.get(name)) {
            (Some(in_a), Some(in_b)) if in_a.is_harvested() != in_b.is_harvested() => {
                let side = if in_a.is_harvested() { &args.before } else { &args.after };
                vec![format!("harvested in {}", side.display())]
            }
            (Some(&in_a), Some(&in_b)) => node_changes((&a, in_a), (&b, in_b), pointers),
            (Some(_), None) => vec![format!("only in {}", args.before.display())],
            _ => vec![format!("only in {}", args.after.display())],
        };
        lines.into_iter().map(move |line| ((kind, line), id))
    });
    // First the nodes that share each change, then the changes that share those nodes.
    let by_nodes = fold::fold(changes).into_iter().map(|((kind, line), ids)| ((kind, ids), line));
    for ((kind, ids), lines) in fold::fold(by_nodes) {
        let total = names.iter().filter(|name| name.0 == kind).count();
        sections.push(format!("{}:\n  {}", fold::nodes(kind.1, &ids, total), lines.join("\n  ")));
    }
    sections.iter().try_for_each(output::line)?;
    Ok(if sections.is_empty() { Verdict::Fine } else { Verdict::Failed })
}

fn node_changes((a, in_a): (&Side, Node), (b, in_b): (&Side, Node), pointers: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if in_a.logical_id() != in_b.logical_id() && in_a.offset().is_none() {
        lines.push(format!("logical ID: {} -> {}", in_a.logical_id(), in_b.logical_id()));
    }
    for place @ (offset, bank) in a.places(in_a).chain(b.places(in_b)).collect::<BTreeSet<_>>() {
        let (old, new) = (a.value(in_a, place), b.value(in_b, place));
        if old == new {
            continue;
        }
        let registers = [a.register(in_a, offset), b.register(in_b, offset)];
        let name = registers[1]
            .or(registers[0])
            .map_or(format!("register {offset:#x}"), |it| it.to_string());
        if !pointers && name.contains("_child_pointer") {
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
