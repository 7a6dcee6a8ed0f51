//! The lines around the diagram: what the mesh is, how many nodes it has, and what its file omits.

use std::collections::BTreeMap;

use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::model::files::Stated;
use cmn700::regs::root::por_info_global;
use cmn700::{Bus, Node};

use crate::fold;

/// Such as `CMN-700 r1, 6x6, at 0x140000000`.
pub fn headline(model: &Model, stated: &Stated) -> String {
    let mesh = model.mesh();
    let revision = if stated.revision { format!(" {}", mesh.revision()) } else { String::new() };
    let base = if stated.base { format!(", at {:#x}", model.window().base) } else { String::new() };
    format!("CMN-700{revision}, {}{base}", mesh.geometry())
}

/// Says why the address map and the tuning cannot be shown, unless they can.
pub fn omissions(stated: &Stated) -> Option<&'static str> {
    if !stated.every_node {
        Some(
            "Linux's map holds no revision, addresses or registers, and does not say whether there is MPAM.\n\
             It does not count the RN-Fs or SN-Fs on a port, and lists at most two of any other device.\n\
             An ID is left as ? where it depends on empty ports, which the map does not show.",
        )
    } else if !stated.registers {
        Some("A topology file holds no registers, and so no sizes, address map or tuning.")
    } else if !stated.secure_registers {
        Some("The dump was taken without Secure access, so it holds no address map or tuning.")
    } else {
        None
    }
}

pub fn summary(model: &Model, stated: &Stated) -> String {
    let mesh = model.mesh();
    let mut counts = BTreeMap::<(NodeKind, &str), usize>::new();
    for node in mesh.nodes().iter().filter(|&&node| stated.lists(node)) {
        *counts.entry((node.kind(), node.name())).or_default() += 1;
    }
    // Some parts keep the pages of an MPAM that is off.
    let has_mpam = model.peek(mesh.root(), por_info_global).is_set(por_info_global::mpam_en)
        && mesh.all(NodeKind::MpamNonSecure).next().is_some();
    let mut lines = vec![headline(model, stated) + if has_mpam { ", with MPAM" } else { "" }];

    let devices = counts.iter().filter_map(|((kind, name), count)| match kind {
        NodeKind::RnF | NodeKind::SnF if !stated.every_node => {
            Some(fold::counted(*count, format_args!("{name} port")))
        }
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
    let key = |node: &Node| (node.kind(), model.is_assumed_harvested(node.id()));
    for ((kind, is_assumed), ids) in fold::fold(harvested.map(|node| (key(node), node.id()))) {
        let doubt =
            if is_assumed { " (assumed, since the dump has no registers there)" } else { "" };
        lines.push(format!("Harvested: {kind} {}{doubt}", fold::ids(&ids)));
    }

    let mut builds = BTreeMap::<String, usize>::new();
    for home in mesh.homes().filter(|&home| stated.registers && !stated.is_partly_read(home)) {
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
