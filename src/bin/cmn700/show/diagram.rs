//! The mesh as text. Y runs upwards, as in Arm's drawings.

use cmn700::mesh::{Node, NodeKind};
use cmn700::model::Model;
use cmn700::model::files::Stated;

const LEGEND: &str = "Under each crosspoint (X,Y) is a line for each port: its first node ID in hex, and what\n\
    is on it. *2 and *4 count the devices behind a CAL, whose IDs follow; a dot is an empty port.\n";

pub fn diagram(model: &Model, stated: &Stated) -> String {
    let mesh = model.mesh();
    let geometry = mesh.geometry();
    let last = geometry.xp_id(geometry.width() - 1, geometry.height() - 1).0 + 7;
    let digits = format!("{last:x}").len();
    let cells: Vec<_> = mesh.all(NodeKind::Xp).map(|xp| ports(model, stated, xp, digits)).collect();
    let width = usize::from(geometry.width());
    let column_width = |x: usize| {
        let longest = cells.iter().skip(x).step_by(width).flatten().map(String::len).max();
        longest.unwrap_or(0).max("(11,11)".len()) + 2
    };
    let widths: Vec<_> = (0..width).map(column_width).collect();

    let mut lines = Vec::new();
    for (y, row) in cells.chunks(width).enumerate().rev() {
        let heads = widths.iter().enumerate().map(|(x, &room)| match format!("({x},{y})") {
            head if x + 1 < width => format!("{head:─<room$}"),
            head => head,
        });
        lines.push(heads.collect::<String>());
        let link = if y > 0 { '│' } else { ' ' };
        for port in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
            let texts = row.iter().zip(&widths).map(|(ports, room)| {
                format!("{link}{:<1$}", ports.get(port).map_or("", String::as_str), room - 1)
            });
            lines.push(texts.collect::<String>().trim_end().to_owned());
        }
    }
    format!("{}\n\n{LEGEND}", lines.join("\n").trim_end())
}

/// A line for each port of `xp`.
fn ports(model: &Model, stated: &Stated, xp: Node, digits: usize) -> Vec<String> {
    let mut lines = vec![format!("{:>digits$}", "."); xp.ports().into()];
    for connection in model.connections(xp) {
        let kind = connection.kind;
        let name = kind.name().map_or_else(|| format!("?{:x}", kind.0), str::to_owned);
        let cal =
            if connection.devices > 1 { format!("*{}", connection.devices) } else { "".into() };
        let id = stated.node_id(model.mesh(), connection.id);
        let id = id.map_or("?".into(), |id| format!("{:0digits$x}", id.0));
        lines[usize::from(connection.port)] = format!("{id:>digits$} {name}{cal}");
    }
    lines
}
