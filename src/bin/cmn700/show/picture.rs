//! The mesh as SVG: a tile for each crosspoint, tinted by DN domain, with its devices beside it.

use cmn700::mesh::{NodeKind, PortType};
use cmn700::model::files::Stated;
use cmn700::model::{Connection, Model};
use cmn700::{Cmn, Node};
use svg::node::element::{Circle, Group, Line, Rectangle, Text};
use svg::{Document, Node as _};

use super::{links, summary};
use crate::output;

const TILE_WIDTH: i32 = 184;
const LEGEND_STEP: i32 = 133;
const ROW: i32 = 21;
const MARGIN: i32 = 20;
const HEADER: i32 = 56;
/// From a tile's top left corner to its crosspoint, in X and in Y.
const INSET: i32 = 14;
const INK: &str = "#22272e";
const WIRE: &str = "#8b949e";

/// A colour for each role, from a palette that suits the colour-blind, and a legend's name for it.
const ROLES: [(&str, &str); 6] = [
    ("#56b4e9", "processors"),
    ("#5fd0ae", "coherent home"),
    ("#f0b44c", "memory"),
    ("#f0e442", "I/O requester"),
    ("#d0d0d0", "I/O home"),
    ("#e3a0c6", "gateway"),
];
const DOMAIN_TINTS: [&str; 4] = ["#dbe9fa", "#fce3cf", "#d9f1dc", "#e9dbf6"];

/// Whatever is not `stated` is left out.
pub fn picture(cmn: &mut Cmn<Model>, name: &str, stated: &Stated) -> String {
    let mesh = cmn.mesh();
    // The registers list requesters, so a crosspoint with none is in no domain.
    let domain = |dn: Node| {
        let members = cmn.domain(dn.id()).ok().filter(|members| !members.is_empty())?;
        let nodes = members.iter().filter_map(|(kind, id)| mesh.find_logical(kind, id));
        Some((dn, nodes.chain([dn]).filter_map(|node| mesh.crosspoint(node.id())).collect()))
    };
    let is_known = |&dn: &Node| stated.secure_registers && !stated.is_partly_read(dn);
    let serving = mesh.all(NodeKind::Dn).filter(is_known).filter_map(domain);
    let (dns, areas): (Vec<_>, Vec<Vec<_>>) = serving.take(DOMAIN_TINTS.len()).unzip();
    let model: &Model = cmn.bus();
    let tiles: Vec<_> = mesh.all(NodeKind::Xp).map(|xp| (xp, rows(model, xp, stated))).collect();
    let tile_height =
        INSET + 18 + ROW * tiles.iter().map(|(_, rows)| rows.len()).max().unwrap_or(0) as i32;
    let (columns, lines) =
        (i32::from(mesh.geometry().width()), i32::from(mesh.geometry().height()));
    let legend_top = HEADER + lines * tile_height + 14;
    let (width, height) = (
        2 * MARGIN + (TILE_WIDTH * columns).max(LEGEND_STEP * ROLES.len() as i32),
        legend_top + 2 * ROW + MARGIN,
    );

    let facts = format!("{}. Logical IDs follow #.", summary::headline(model, stated));
    let (mut tints, mut wires, mut devices) =
        (Group::new(), Group::new().set("stroke", WIRE), Group::new());
    for (xp, rows) in &tiles {
        let (x, y) = mesh.geometry().coordinates(xp.id());
        let (left, top) =
            (MARGIN + TILE_WIDTH * i32::from(x), HEADER + tile_height * (lines - 1 - i32::from(y)));
        if let Some(domain) = areas.iter().position(|area| area.contains(xp)) {
            tints.append(rectangle((left, top), (TILE_WIDTH, tile_height), DOMAIN_TINTS[domain]));
        }
        let at = (left + INSET, top + INSET);
        if i32::from(x) + 1 < columns {
            wires.append(line(at, (at.0 + TILE_WIDTH, at.1)).set("stroke-width", 2));
        }
        if y > 0 {
            wires.append(line(at, (at.0, at.1 + tile_height)).set("stroke-width", 2));
        } else if !rows.is_empty() {
            wires.append(line(at, (at.0, at.1 + ROW * rows.len() as i32 - 3)));
        }
        devices.append(Circle::new().set("cx", at.0).set("cy", at.1).set("r", 5));
        devices.append(text((at.0 + 9, at.1 - 4), &format!("({x},{y})")).set("font-size", 10));
        for (row, number) in rows.iter().zip(0..) {
            let corner = (at.0 + 11, at.1 + 9 + ROW * number);
            devices.append(row.draw(corner));
        }
    }
    let mut legend = Group::new();
    let domains = dns.iter().zip(DOMAIN_TINTS).map(|(dn, tint)| (tint, format!("{dn}'s domain")));
    let rows: [Vec<_>; 2] =
        [ROLES.iter().map(|&(colour, name)| (colour, name.into())).collect(), domains.collect()];
    for (row, top) in rows.iter().zip((legend_top..).step_by(ROW as usize)) {
        for ((colour, name), left) in row.iter().zip((MARGIN..).step_by(LEGEND_STEP as usize)) {
            legend.append(rectangle((left, top), (12, 12), colour).set("stroke", WIRE));
            legend.append(text((left + 16, top + 10), name).set("font-size", 10));
        }
    }
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "DejaVu Sans, Verdana, sans-serif")
        .set("font-size", 11)
        .set("fill", INK)
        .add(rectangle((0, 0), (width, height), "white"))
        .add(text((MARGIN, 24), name).set("font-size", 16).set("font-weight", "bold"))
        .add(text((MARGIN, 43), &facts));
    format!("{}\n", document.add(tints).add(wires).add(devices).add(legend))
}

/// A line of a tile.
enum Row {
    Device { colour: &'static str, name: String, logical_ids: String, id: String },
    Link(links::Link),
}

impl Row {
    fn draw(&self, (left, top): (i32, i32)) -> Group {
        let (width, baseline) = (TILE_WIDTH - INSET - 16, top + 13);
        match self {
            Self::Device { colour, name, logical_ids, id } => Group::new()
                .add(line((left - 11, top + 9), (left, top + 9)).set("stroke", WIRE))
                .add(rectangle((left, top), (width, ROW - 3), colour).set("rx", 3))
                .add(text((left + 4, baseline), name).set("font-weight", "bold"))
                .add(text((left + 60, baseline), logical_ids).set("font-size", 9.5))
                .add(text((left + width - 4, baseline), id).set("text-anchor", "end")),
            Self::Link(link) => {
                let colour = if link.fault.is_none() { "#00704f" } else { "#c02f00" };
                Group::new().add(
                    text((left, baseline - 2), &link.to_string())
                        .set("font-size", 9.5)
                        .set("fill", colour),
                )
            }
        }
    }
}

fn rows(model: &Model, xp: Node, stated: &Stated) -> Vec<Row> {
    let mut rows = Vec::new();
    for port @ Connection { kind, id, devices, nodes, .. } in &model.connections(xp) {
        let count = if *devices > 1 { format!("\u{d7}{devices}") } else { String::new() };
        let name = format!("{}{count}", kind.name().unwrap_or("?"));
        let logical_ids = logical_ids(model, port, stated);
        rows.push(Row::Device {
            colour: ROLES[role(port)].0,
            name,
            logical_ids,
            id: stated.node_id(model.mesh(), *id).map_or("?".into(), |id| id.to_string()),
        });
        let agents = nodes.iter().filter(|node| node.kind() == NodeKind::CcgRa);
        rows.extend(agents.flat_map(|&agent| links::links(model, stated, agent)).map(Row::Link));
    }
    rows
}

/// Such as `#4,5`, or `#4-7` for more that follow each other.
fn logical_ids(model: &Model, port: &Connection, stated: &Stated) -> String {
    let of_device = |device: u8| {
        // The table lists the node that a device is known by before its other parts.
        let mut parts =
            model.mesh().nodes().iter().filter(|it| it.id().0 == port.id.0 + u16::from(device));
        let main = parts
            .find(|it| !matches!(it.kind(), NodeKind::Root | NodeKind::Xp | NodeKind::RnSam))?;
        stated.logical_id(*main)
    };
    let ids: Vec<u16> = (0..port.devices).filter_map(of_device).collect();
    match ids[..] {
        [] => String::new(),
        [first, _, .., last] if ids.iter().copied().eq(first..=last) => format!("#{first}-{last}"),
        _ => format!("#{}", ids.iter().map(u16::to_string).collect::<Vec<_>>().join(",")),
    }
}

/// An index into [`ROLES`].
fn role(port: &Connection) -> usize {
    let has = |kinds: &[NodeKind]| port.nodes.iter().any(|node| kinds.contains(&node.kind()));
    match port.kind {
        kind if kind.rnf_chi_issue().is_some() => 0,
        PortType::HN_F | PortType::HN_S => 1,
        _ if has(&[NodeKind::CcgRa, NodeKind::CxRa, NodeKind::CxHa]) => 5,
        _ if has(&[NodeKind::HnF, NodeKind::HnS]) => 1,
        _ if has(&[NodeKind::RnI, NodeKind::RnD]) => 3,
        _ if has(&[NodeKind::HnI, NodeKind::HnP]) => 4,
        _ => 2,
    }
}

fn rectangle((x, y): (i32, i32), (width, height): (i32, i32), colour: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", colour)
}

fn line(from: (i32, i32), to: (i32, i32)) -> Line {
    Line::new().set("x1", from.0).set("y1", from.1).set("x2", to.0).set("y2", to.1)
}

fn text((x, y): (i32, i32), words: &str) -> Text {
    Text::new(output::xml_text(words)).set("x", x).set("y", y)
}
