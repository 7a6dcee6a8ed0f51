//! The lines above the diagram: what the mesh is, and how many nodes of each kind it has.

use std::collections::BTreeMap;

use cmn700::Bus;
use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::regs::root::por_info_global;

use crate::fold;

/// The homes' sizes are left out unless the mesh `has_registers`.
pub fn summary(model: &Model, has_registers: bool) -> String {
    let mesh = model.mesh();
    let mut counts = BTreeMap::<(NodeKind, &str), usize>::new();
    for node in mesh.nodes() {
        *counts.entry((node.kind(), node.name())).or_default() += 1;
    }
    // Some parts keep the pages of an MPAM that is off.
    let has_mpam = model.peek(mesh.root(), por_info_global).is_set(por_info_global::mpam_en)
        && mesh.all(NodeKind::MpamNonSecure).next().is_some();
    let mpam = if has_mpam { ", with MPAM" } else { "" };
    let (revision, size, base) = (mesh.revision(), mesh.geometry(), model.window().base);
    let mut lines = vec![format!("CMN-700 {revision}, {size}, at {base:#x}{mpam}")];

    let devices = counts.iter().filter_map(|((kind, name), count)| match kind {
        NodeKind::CcgRa => Some(format!("{count} CCG")),
        NodeKind::CxRa => Some(format!("{count} CXRH")),
        NodeKind::External => Some(format!("{count} external")),
        NodeKind::Other => Some(format!("{count} other")),
        // These are the mesh itself, or parts of a device that is counted.
        NodeKind::Root | NodeKind::Xp | NodeKind::RnSam => None,
        NodeKind::MpamSecure | NodeKind::MpamNonSecure => None,
        NodeKind::CcgHa | NodeKind::CcgLa | NodeKind::CxHa | NodeKind::CxLa => None,
        _ => Some(format!("{count} {name}")),
    });
    lines.push(devices.collect::<Vec<_>>().join(", "));

    let harvested = mesh.nodes().iter().filter(|node| node.is_harvested());
    for (kind, ids) in fold::fold(harvested.map(|node| (node.kind(), node.id()))) {
        lines.push(format!("Harvested: {kind} {}", fold::ids(&ids)));
    }

    let mut builds = BTreeMap::<String, usize>::new();
    for home in mesh.homes().filter(|_| has_registers) {
        let built = model.capacities(home);
        let facts = [
            built.cache_bytes.map(|bytes| format!("{} KiB of cache", bytes / 1024)),
            built.queue_depth.map(|depth| format!("{depth} queue entries")),
            built.exclusive_monitors.map(|count| format!("{count} exclusive monitors")),
        ];
        *builds.entry(facts.into_iter().flatten().collect::<Vec<_>>().join(", ")).or_default() += 1;
    }
    lines.extend(builds.iter().map(|(build, &count)| match count {
        1 => format!("1 home with {build}"),
        _ => format!("{count} homes, each with {build}"),
    }));
    lines.join("\n") + "\n"
}
