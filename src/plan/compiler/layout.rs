//! Putting the variants together, in the format that `format.rs` reads.

use std::collections::{BTreeMap, BTreeSet};

use super::error::CompileError;
use super::fold::{encode, fold};
use super::legend::Legend;
use super::pool::Pool;
use super::recipe::Recipe;
use super::script::Script;
use crate::hw::bus::Bus;
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::node::EXTERNAL;
use crate::plan::format::{Fact, MAGIC, Part, Sizes, VARIANTS_AT, VERSION, checksum};
use crate::plan::nodes::{FoundNode, discover, exception_for, exception_for_externals};

/// A mesh as the executor will find it.
pub struct Topology {
    pub nodes: Vec<u64>,
    digest: u32,
    /// The keys of the child pointers that are fused off, or external and powered.
    exceptions: BTreeSet<u16>,
    /// The digest of the child pointers, if some exception names a node by its offset.
    pub offsets_digest: Option<u32>,
}

impl Topology {
    /// Runs the executor's own discovery through `bus`, which leads to the mesh of `recipe`.
    pub fn of(recipe: &Recipe, bus: &mut impl Bus) -> Result<Self, CompileError> {
        let mesh = recipe.mesh.mesh();
        let is_read = |node: &&Node| match node.kind() {
            NodeKind::External => recipe.external.contains(&node.id()),
            _ => node.offset().is_some(),
        };
        // An RN-SAM that a working RN-F shares with a harvested one is still in the table.
        let listed = BTreeSet::from_iter(mesh.nodes().iter().filter_map(|node| node.offset()));
        let unread = recipe.mesh.unread();
        let gone = unread.iter().flat_map(|it| it.offsets()).filter(|it| !listed.contains(it));
        let (mut offsets, mut exceptions) = (Vec::from_iter(gone.copied()), BTreeSet::new());
        // Where all the external nodes of a crosspoint have power, the plan needs no offset for them.
        let externals = mesh.built(NodeKind::External);
        for external in externals.iter().filter(is_read) {
            let crosspoint = mesh.crosspoint(external.id());
            let mut neighbours =
                externals.iter().filter(|it| mesh.crosspoint(it.id()) == crosspoint);
            match crosspoint.filter(|_| neighbours.all(|it| is_read(&it))) {
                Some(crosspoint) => _ = exceptions.insert(exception_for_externals(crosspoint.id())),
                None => offsets.push(external.address(0) | EXTERNAL),
            }
        }
        exceptions.extend(offsets.iter().copied().map(exception_for));

        let mut nodes = vec![0; mesh.nodes().iter().filter(is_read).count()];
        let found = discover(bus, |key| exceptions.contains(&key), 0, &mut nodes)
            .map_err(|_| CompileError::Diverges("it finds other nodes".into()))?;
        let offsets_digest = (!offsets.is_empty()).then_some(found.offsets);
        Ok(Self { nodes, digest: found.topology, exceptions, offsets_digest })
    }
}

/// An entry of a variant's index.
enum Item {
    Number(u16),
    /// The position of these bytes.
    Bytes(Vec<u8>),
    /// The position of a legend: the variant's own list, followed by the position of the list that
    /// it shares with the other chips of its design. The shared list is the first here.
    Legend([Vec<u16>; 2]),
    /// The position of a part with these steps.
    Steps(Vec<Vec<u8>>),
}

/// A variant's index, before anything has a position.
pub struct Index(BTreeMap<usize, Item>);

impl Index {
    pub fn new(
        recipe: &Recipe,
        topology: &Topology,
        script: &Script,
        sizes: Option<Sizes>,
    ) -> Self {
        let (nodes, mut items, mut types) = (&topology.nodes, BTreeMap::new(), BTreeMap::new());
        let node_type = |place: usize| FoundNode(nodes[place]).node_type();
        let mut gateways = 0;
        for (&(gateway, part), accesses) in &script.0 {
            let runs = fold(part, accesses, nodes);
            for run in runs.iter().filter(|it| it.has_nodes()) {
                let wanted = node_type(run.nodes[0]);
                types
                    .insert(wanted, (0..).take_while(|&it| node_type(it) != wanted).count() as u16);
            }
            items.insert(part.number(gateway), Item::Steps(encode(&runs, gateway)));
            gateways = gateways.max(if part >= Part::Handshake { gateway + 1 } else { 0 });
        }
        for entry in Part::Premises.number(0)..Part::Handshake.number(gateways) {
            items.entry(entry).or_insert_with(|| Item::Steps(encode(&[], 0)));
        }

        let mesh = recipe.mesh;
        let legend = Legend {
            revision: mesh.revision(),
            harvested: mesh.harvested(),
            external: recipe.external.to_vec(),
            displacement: mesh.window().base.wrapping_sub(mesh.base()),
            types: types.into_iter().collect(),
        };
        let sizes = sizes
            .map(|it| [it.least, it.most, it.step, it.per_doubling].map(u64::to_le_bytes).concat());
        let exceptions = topology.exceptions.iter().chain([&0]);
        let facts = [
            (Fact::NodeCount, Item::Number(nodes.len() as u16)),
            (Fact::Exceptions, Item::Bytes(exceptions.flat_map(|it| it.to_le_bytes()).collect())),
            (Fact::GatewayCount, Item::Number(gateways as u16)),
            (Fact::DramSizes, sizes.map_or(Item::Number(0), Item::Bytes)),
            (Fact::Legend, Item::Legend(legend.entries())),
        ];
        items.extend(facts.map(|(fact, item)| (fact as usize, item)));
        for (fact, digest) in [
            (Fact::TopologyDigest, topology.digest),
            (Fact::OffsetsDigest, topology.offsets_digest.unwrap_or(0)),
        ] {
            items.insert(fact as usize, Item::Number(digest as u16));
            items.insert(fact as usize + 1, Item::Number((digest >> 16) as u16));
        }
        Self(items)
    }
}

/// The bytes of a count and its `entries`.
fn list(entries: &[u16]) -> Vec<u8> {
    [entries.len() as u16].iter().chain(entries).flat_map(|it| it.to_le_bytes()).collect()
}

/// The bytes of a plan with these variants.
pub fn assemble<'a>(
    variants: impl ExactSizeIterator<Item = &'a Index>,
) -> Result<Vec<u8>, CompileError> {
    let mut pool =
        Pool { start: usize::from(VARIANTS_AT) + 2 * (1 + variants.len()), bytes: Vec::new() };
    let mut indexes = Vec::new();
    for Index(items) in variants {
        let mut index = Vec::new();
        for item in items.values() {
            let entry = match item {
                Item::Number(number) => *number,
                Item::Bytes(bytes) => pool.store(bytes)?,
                Item::Legend([common, own]) => {
                    let common = pool.store(&list(common))?;
                    pool.store(&[&list(own), &common.to_le_bytes()[..]].concat())?
                }
                Item::Steps(steps) => pool.store_steps(steps)?,
            };
            index.extend(entry.to_le_bytes());
        }
        indexes.push(pool.store(&index)?);
    }
    let body = [list(&indexes), pool.bytes].concat();
    Ok([&MAGIC[..], &[VERSION], &checksum(&body).to_le_bytes(), &body].concat())
}
