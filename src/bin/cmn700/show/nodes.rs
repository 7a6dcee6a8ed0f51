//! `show --nodes`: what an operating system must be told of each node.

use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::model::files::Stated;
use cmn700::regs::ras::errfr;
use cmn700::{Bus, Node, NodeId};
use serde::Serialize;

pub struct List(Vec<Entry>);

/// Addresses are hexadecimal strings, because many readers of JSON lose the low bits of a large number.
#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    id: Option<u16>,
    logical_id: Option<u16>,
    x: u8,
    y: u8,
    port: Option<u8>,
    device: Option<u8>,
    address: Option<String>,
    secure_record: Option<String>,
    non_secure_record: Option<String>,
    harvested: Option<bool>,
}

impl List {
    /// Whatever is not `stated` is left out.
    pub fn of(model: &Model, stated: &Stated) -> Self {
        let (mesh, base) = (model.mesh(), model.window().base);
        let entry = |&node: &Node| {
            let address = |register: u16| {
                let offset = node.offset().filter(|_| stated.registers)? + u32::from(register);
                Some(format!("{:#x}", base.wrapping_add(offset.into())))
            };
            let keeps_records = node.kind().block().has_records(mesh.revision());
            let record = |space| address(errfr.at(space).offset()).filter(|_| keeps_records);
            let (x, y) = mesh.geometry().coordinates(node.id());
            // Of an external node, at times only the crosspoint is known.
            let is_on_a_port = node.kind() == NodeKind::Root || node.port_type().0 != 0;
            let place = mesh.locate(node.id()).filter(|_| is_on_a_port);
            Entry {
                kind: node.kind().name(),
                id: stated.node_id(mesh, node.id()).map(|id| id.0),
                logical_id: stated.logical_id(node),
                x,
                y,
                port: place.map(|at| at.port),
                device: place.map(|at| at.device),
                address: address(0),
                secure_record: record(0),
                non_secure_record: record(1),
                harvested: stated.every_node.then(|| node.is_harvested()),
            }
        };
        Self(mesh.nodes().iter().filter(|&&node| stated.lists(node)).map(entry).collect())
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(&self.0).expect("every key is a string")
    }

    pub fn text(&self) -> String {
        fn or_dash(value: &Option<impl ToString>) -> String {
            value.as_ref().map_or("-".into(), ToString::to_string)
        }
        let titles = [
            "Kind",
            "ID",
            "Logical",
            "X,Y",
            "Port",
            "Device",
            "Address",
            "Secure record",
            "Non-secure record",
        ];
        let cells = |it: &Entry| {
            [
                it.kind.into(),
                or_dash(&it.id.map(NodeId)),
                or_dash(&it.logical_id),
                format!("{},{}", it.x, it.y),
                or_dash(&it.port),
                or_dash(&it.device),
                if it.harvested == Some(true) { "harvested".into() } else { or_dash(&it.address) },
                or_dash(&it.secure_record),
                or_dash(&it.non_secure_record),
            ]
        };
        let rows: Vec<_> =
            [titles.map(String::from)].into_iter().chain(self.0.iter().map(cells)).collect();
        let widths: Vec<_> = (0..titles.len())
            .map(|n| rows.iter().map(|row| row[n].len()).max().unwrap_or(0))
            .collect();
        let line = |row: &[String; _]| {
            let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
            cells.collect::<String>().trim_end().to_owned()
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}
