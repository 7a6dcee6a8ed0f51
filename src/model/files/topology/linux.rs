//! The grid that Linux's `arm-cmn` driver draws in debugfs.
//!
//! It has a column for each X. For each Y there is a row of crosspoints and one of DTC domains, and
//! then for each port a row of types and a row of logical IDs for each device.

use super::write::port_name;
use crate::hw::mesh::{Geometry, NodeKind, PortType};
use crate::hw::regs::Revision;
use crate::model::design::{Design, Extra, Port, PortNode};
use crate::model::files::{FileError, Stated, console};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Starts the line above the grid. Its length is that of every row's label and the bar after it.
const CORNER: &str = "Y P D+";

/// Whether `text` holds Linux's map of a mesh.
#[doc(hidden)]
pub fn is_linux_map(text: &str) -> bool {
    text.contains("Y P D+-")
}

/// Reads and checks the last map in `text`, which may be a console log.
///
/// A design needs a revision, an address, and a count of the RN-Fs or SN-Fs on a port, and the map
/// has none of them. The design has stand-ins, so only what is [`Stated`] may be taken from it.
#[doc(hidden)]
pub fn read_linux_map(text: &str) -> Result<(Design, Stated), FileError> {
    let corner = console::lines(text).filter(|(words, _)| is_linux_map(words)).last();
    let (corner, first) =
        corner.ok_or_else(|| String::from("this is not Linux's map of a mesh"))?;
    let width = corner.matches("--------+").count();
    let (mut grid, mut is_closed) = (None, false);
    for (words, line) in console::lines(text).skip(first as usize) {
        let at = |problem: String| FileError { line: Some(line as usize), cause: problem.into() };
        if words.contains("-----+--------+") {
            is_closed = grid.as_ref().is_some_and(|grid: &Grid| grid.y == 0);
            if is_closed {
                break;
            }
        } else if let Some((label, cells)) = row(&words, width) {
            Grid::add_row(&mut grid, label, &cells).map_err(at)?;
        } else if words.contains('|') {
            return Err(at(format!("this row of the map does not have {width} cells")));
        }
    }
    let grid = grid.filter(|_| is_closed).ok_or_else(|| String::from("the map was cut short"))?;
    grid.design.check()?;
    let stated = stated(&grid.design);
    Ok((grid.design, stated))
}

fn stated(design: &Design) -> Stated {
    use NodeKind::{CcgHa, CcgLa, CxHa, CxLa, Dtc};
    // The map numbers each device once, by its first node.
    let is_first = |&(kind, _): &_| !matches!(kind, CcgHa | CcgLa | CxHa | CxLa | Dtc);
    Stated {
        registers: false,
        secure_registers: false,
        revision: false,
        base: false,
        mpam: false,
        chi_version: false,
        dtc_domains: design.crosspoints.values().all(|xp| xp.dtc.is_some()),
        every_node: false,
        numbered: design.numbered_nodes().filter(is_first).collect(),
        partly_read: Default::default(),
    }
}

/// A row's label and its cells. They are counted from the right, past whatever a logger put first.
fn row(line: &str, width: usize) -> Option<(&str, Vec<&str>)> {
    let mut parts = line.trim_end().strip_suffix('|')?.rsplitn(width + 1, '|');
    let mut cells: Vec<_> = parts.by_ref().take(width).map(str::trim).collect();
    cells.reverse();
    let start = parts.next()?;
    Some((start.get(start.len().checked_sub(CORNER.len() - 1)?..)?, cells))
}

/// The design so far, and the Y and the port that the rows have reached.
struct Grid {
    design: Design,
    y: u8,
    port: usize,
}

impl Grid {
    fn add_row(grid: &mut Option<Self>, label: &str, cells: &[&str]) -> Result<(), String> {
        // The label's indentation tells Y, port and device apart.
        let level = label.find(|c: char| c.is_ascii_digit());
        let number = level.map_or(Ok(0), |_| number::<u8>(label.trim(), ""))?;
        if level == Some(0) {
            return Self::start_crosspoints(grid, number, cells);
        }
        let grid = grid.as_mut().ok_or("the map lacks its first row")?;
        if level == Some(2) {
            grid.port = number.into();
        }
        for (x, &cell) in (0..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            let xp = grid.design.crosspoints.entry((x, grid.y)).or_default();
            match (level, xp.ports.get_mut(grid.port)) {
                (None, _) if cell.starts_with("DTC") => xp.dtc = self::number(cell, "DTC ").ok(),
                (Some(2), _) => {
                    xp.ports.resize(xp.ports.len().max(grid.port + 1), Port::EMPTY);
                    xp.ports[grid.port] = Port::one(port_type(cell)?);
                }
                // Some kernels repeat other ports' IDs under an empty one.
                (Some(4), Some(port)) if *port != Port::EMPTY => {
                    add_device(port, number, self::number(cell, "#")?, xp.dtc);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The rows come from the highest Y down, so the first one gives the mesh's height.
    fn start_crosspoints(grid: &mut Option<Self>, y: u8, cells: &[&str]) -> Result<(), String> {
        let width = u8::try_from(cells.len()).unwrap_or(u8::MAX);
        let design = match grid.take() {
            Some(above) if above.y.checked_sub(1) == Some(y) => above.design,
            Some(_) => return Err("the rows of the map are out of order".into()),
            None => {
                let geometry = Geometry::new(width, y.saturating_add(1));
                Design::new(geometry.ok_or("the size must be from 1x1 to 12x12")?, Revision::R3)
            }
        };
        for (expected, cell) in (u16::from(y) * u16::from(width)..).zip(cells) {
            if number::<u16>(cell, "XP #")? != expected {
                return Err(format!("expected XP #{expected}, not {cell:?}"));
            }
        }
        *grid = Some(Self { design: Design { mpam: false, ..design }, y, port: 0 });
        Ok(())
    }
}

fn add_device(port: &mut Port, device: u8, logical_id: u16, dtc: Option<u8>) {
    const HN_I: u16 = 0x4;
    const DTC: u16 = 0x3;
    let node = |node_type, logical_id| PortNode { node_type, device, logical_id };
    match port.kind {
        // A gateway's second device is an RN-I.
        PortType::CCG if device == 1 => {
            port.extra = Some(Extra::RnI);
            let mut nodes = port.all_nodes(false);
            let on_device = nodes.iter_mut().find(|node| node.device == device);
            on_device.into_iter().for_each(|rni| rni.logical_id = Some(logical_id));
            port.nodes = Some(nodes);
        }
        // A DTC has the number of the domain that it lies in.
        PortType::HN_T => {
            port.nodes = Some([node(HN_I, Some(logical_id)), node(DTC, dtc.map(u16::from))].into());
        }
        _ => {
            port.logical_ids.push(logical_id);
            port.devices = port.logical_ids.len().try_into().unwrap_or(u8::MAX);
        }
    }
}

fn port_type(name: &str) -> Result<PortType, String> {
    let kind = (1..0x20).map(PortType).find(|&kind| port_name(kind) == name);
    kind.ok_or_else(|| format!("{name:?} is no port type of a CMN-700"))
}

fn number<T: core::str::FromStr>(cell: &str, prefix: &str) -> Result<T, String> {
    let number = cell.strip_prefix(prefix).and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| format!("expected `{prefix}` and a number, not {cell:?}"))
}
