//! Compares two meshes port by port, for when one of them has no registers.

use std::collections::BTreeMap;

use cmn700::mesh::NodeKind;
use cmn700::model::{Connection, files};
use cmn700::regs::root::por_info_global;

use super::{Side, change};
use crate::fold;

/// The most ports that a crosspoint can have.
const PORTS: u8 = 6;

/// A crosspoint's X and Y, with the number of one of its ports or with none.
type Place = ((u8, u8), Option<u8>);

/// A section for each crosspoint and port that differs.
pub fn changes(a: &Side, b: &Side) -> Vec<String> {
    let mut after = facts(b);
    let lines = facts(a).into_iter().filter_map(|(key, before)| {
        Some((key.0, change(&key.1, Some(before), after.remove(&key))?))
    });
    let sections = fold::fold(lines).into_iter().map(|(((x, y), port), lines)| {
        let port = port.map(|port| format!(", port {port}")).unwrap_or_default();
        format!("crosspoint ({x},{y}){port}:\n  {}", lines.join("\n  "))
    });
    change("MPAM", mpam(a), mpam(b)).into_iter().chain(sections).collect()
}

fn mpam(Side { model, stated, .. }: &Side) -> Option<String> {
    let is_on = model.peek(model.mesh().root(), por_info_global).is_set(por_info_global::mpam_en);
    stated.mpam.then(|| if is_on { "on" } else { "off" }.into())
}

/// The value of each fact that the file states, by its place and its name.
fn facts(side @ Side { model, stated, .. }: &Side) -> BTreeMap<(Place, String), String> {
    let mut facts = BTreeMap::new();
    for xp in model.mesh().all(NodeKind::Xp) {
        let xy = model.mesh().geometry().coordinates(xp.id());
        let mut add = |port, what: &str, value| facts.insert(((xy, port), what.into()), value);
        if stated.dtc_domains {
            add(None, "DTC", model.dtc_domain(xp).to_string());
        }
        if stated.every_node {
            add(None, "ports", xp.ports().to_string());
        }
        for port in 0..PORTS {
            add(Some(port), "type", "empty".into());
        }
        for connection in model.connections(xp) {
            for (what, value) in port_facts(side, &connection) {
                add(Some(connection.port), &what, value);
            }
        }
    }
    facts
}

fn port_facts(Side { model, stated, .. }: &Side, port: &Connection) -> Vec<(String, String)> {
    let mut facts = vec![("type".into(), files::port_name(port.kind))];
    let mesh = model.mesh();
    let on_port = mesh.nodes().iter().filter(|node| {
        let is_on_port = mesh.crosspoint(node.id()) == mesh.crosspoint(port.id)
            && mesh.locate(node.id()).is_some_and(|at| at.port == port.port);
        is_on_port && !matches!(node.kind(), NodeKind::Root | NodeKind::Xp)
    });
    let mut nodes = Vec::new();
    for &node in on_port {
        let device = node.id().0 - port.id.0;
        let numbered = stated.logical_id(node);
        let what = format!("device {device}, logical ID of the {}", node.name());
        facts.extend(numbered.map(|number| (what, number.to_string())));
        // Arm's tools list an RN-SAM only if they could read it.
        if !matches!(node.kind(), NodeKind::RnSam | NodeKind::External) {
            let state = if node.is_harvested() { " (harvested)" } else { "" };
            nodes.push(format!("{node}{state}"));
        }
    }
    if stated.every_node {
        facts.push(("nodes".into(), nodes.join(", ")));
    }
    facts
}
