//! What a board has to tell discovery of each node that may be fused off or external.

use cmn700::mesh::NodeKind;
use cmn700::model::Model;

use crate::mesh;

/// A line for each working home and RN-F, as the key `harvested` takes it, and for each external node.
pub fn offsets(model: &Model) -> String {
    let topology = model.mesh();
    let mut devices: Vec<_> = topology.homes().chain(topology.all(NodeKind::RnF)).collect();
    devices.sort_by_key(|node| (node.kind(), node.id()));
    let entries = devices.into_iter().filter_map(|node| {
        let offsets = mesh::offsets(topology.as_harvested(node.id())?.offsets());
        Some(format!("{{ id = {}, offsets = {offsets} }}, # {}", node.id(), node.name()))
    });
    let externals = topology
        .all(NodeKind::External)
        .map(|node| format!("# {node} is at {}", mesh::offsets(&node.offset())));
    entries.chain(externals).collect::<Vec<_>>().join("\n")
}
