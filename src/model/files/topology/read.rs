//! From Arm's JSON to designs.

use super::{Cal, DeviceNode, Element, Product, System, Xp, XpPort};
use crate::hw::mesh::{Geometry, NodeId, NodeKind, PortType, device_bits};
use crate::hw::regs::Revision;
use crate::model::design::{Crosspoint, Design, Port, PortNode};
use crate::model::files::dump::hex;
use crate::model::files::{Cause, FileError, Stated, without_bom};
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use serde::de::IgnoredAny;

/// Reads and checks every mesh of a system; there is at least one. The format does not hold the
/// build parameters or the RN-Fs' logical IDs, so those get a [`Design`]'s defaults.
pub fn read_json(text: &str) -> Result<Vec<Design>, FileError> {
    Ok(read_topologies(text)?.into_iter().map(|(design, _)| design).collect())
}

/// Reads as [`read_json`] does, and says of each design which of its facts the file states.
#[doc(hidden)]
pub fn read_topologies(text: &str) -> Result<Vec<(Design, Stated)>, FileError> {
    let system: System = serde_json::from_str(without_bom(text)).map_err(|error| {
        if is_other_json(without_bom(text)) {
            return Cause::OtherJson.into();
        }
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        FileError { line: Some(line), cause: format!("{cause}, at column {column}").into() }
    })?;
    let meshes = system.elements.into_iter().enumerate().filter(|(_, it)| it.product == "CMN");
    let designs = meshes.map(|(index, element)| {
        design(element).map_err(|Fault(path, what)| format!("elements[{index}]{path}: {what}"))
    });
    let designs = designs.collect::<Result<Vec<_>, _>>()?;
    if designs.is_empty() {
        return Err(String::from("none of its `elements` is a CMN").into());
    }
    Ok(designs)
}

fn is_other_json(text: &str) -> bool {
    let keys = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text);
    serde_json::from_str::<IgnoredAny>(text).is_ok()
        && !keys.is_ok_and(|keys| keys.contains_key("elements"))
}

/// An error inside an element: the JSON path from the element to the error, and the message.
struct Fault(String, String);

fn fault(path: impl ToString, what: impl ToString) -> Fault {
    Fault(path.to_string(), what.to_string())
}

fn design(element: Element) -> Result<(Design, Stated), Fault> {
    let missing = |key| fault("", format!("the mesh has no `{key}`"));
    let product = match element.version.ok_or_else(|| missing("version"))? {
        Product::Name(name) => name,
        Product::Number(number) => format!("CMN-{number}"),
    };
    if product != "CMN-700" {
        return Err(fault(".version", format!("this is a {product:?}, not a CMN-700")));
    }
    let number = element.revision.ok_or_else(|| missing("revision"))?;
    let revision = Revision::from_number(number)
        .ok_or_else(|| fault(".revision", format!("it is {number}, but must be 0 to 3")))?;
    let config = element.config.ok_or_else(|| missing("config"))?;
    let (width, height) = (config.width, config.height);
    let geometry = Geometry::new(width, height).ok_or_else(|| {
        fault(".config", format!("the size is {width}x{height}, but must be from 1x1 to 12x12"))
    })?;
    let mut design = Design::new(geometry, revision);
    let mut stated = Stated {
        registers: false,
        secure_registers: false,
        base: config.base.is_some(),
        mpam: config.mpam_enabled.is_some(),
        // A design has no other issue, so any other must not be printed as this one.
        chi_version: config.chi_version == Some(Design::CHI_VERSION),
        dtc_domains: config.xps.iter().all(|xp| xp.dtc.is_some()),
        ..Stated::ALL
    };
    design.mpam = config.mpam_enabled.unwrap_or(false);
    if let Some(base) = config.base {
        design.base = hex(Some(&base), "base").map_err(|cause| fault(".config.base", cause))?;
    }
    let mut paths = BTreeMap::new();
    for (index, xp) in config.xps.into_iter().enumerate() {
        let (x, y, path) = (xp.x, xp.y, format!(".config.xps[{index}]"));
        let at_xp = |problem| fault(&path, format!("crosspoint ({x},{y}) {problem}"));
        let crosspoint = crosspoint(geometry, xp, &mut design.harvested).map_err(at_xp)?;
        if design.crosspoints.insert((x, y), crosspoint).is_some() {
            return Err(at_xp("is listed twice".into()));
        }
        paths.insert((x, y), path);
    }
    design.check().map_err(|error| match error.crosspoint().and_then(|xy| paths.get(&xy)) {
        Some(path) => fault(path, error),
        None => fault(".config", error),
    })?;
    stated.numbered = design.numbered_nodes().collect();
    let mut all = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
    match all.find(|xy| !paths.contains_key(xy)) {
        Some((x, y)) => Err(fault(
            ".config.xps",
            format!("crosspoint ({x},{y}) of a {geometry} mesh is not listed"),
        )),
        None => Ok((design, stated)),
    }
}

fn crosspoint(
    geometry: Geometry,
    xp: Xp,
    harvested: &mut Vec<NodeId>,
) -> Result<Crosspoint, String> {
    let xp_id = geometry.xp_id(xp.x, xp.y);
    if let Some(id) = xp.id.filter(|&id| id != xp_id.0) {
        return Err(format!("has ID {id:#x}, but in a {geometry} mesh it must be {xp_id}"));
    }
    if xp.disabled || xp.skipped.is_some_and(|skipped| skipped != 0) {
        return Err("is disabled or was skipped, so what is on it is not known".into());
    }
    let ports = xp.n_ports.unwrap_or(xp.ports.len().try_into().unwrap_or(u8::MAX));
    let mut crosspoint = Crosspoint::new(vec![Port::EMPTY; ports.into()]);
    crosspoint.dtc = xp.dtc;
    crosspoint.slices_east = xp.mcs_east.unwrap_or(0);
    crosspoint.slices_north = xp.mcs_north.unwrap_or(0);
    for listed in xp.ports {
        let (number, bits) = (listed.port, device_bits(ports));
        let slot = (crosspoint.ports.get_mut(usize::from(number)))
            .ok_or_else(|| format!("lists port {number}, but has {ports} ports"))?;
        if *slot != Port::EMPTY {
            return Err(format!("lists port {number} twice"));
        }
        harvested.extend(disabled_homes(&listed)?);
        harvested.extend(listed.harvested.iter().copied().map(NodeId));
        *slot = port(listed, xp_id.0.wrapping_add(u16::from(number) << bits), bits)?;
    }
    Ok(crosspoint)
}

/// Of the nodes that have registers, only a home can be fused off, with its MPAM pages.
fn disabled_homes(port: &XpPort) -> Result<Vec<NodeId>, String> {
    let disabled = || port.devices.iter().flatten().filter(|node| node.disabled);
    let homes = disabled().filter(|node| NodeKind::from_type(node.node_type).is_home());
    let homes: Vec<_> = homes.filter_map(|home| home.id.map(NodeId)).collect();
    match disabled().filter_map(|node| node.id).find(|&id| !homes.contains(&NodeId(id))) {
        Some(id) => Err(format!(
            "has node {id:#x} disabled, which is not a home; take it out of `devices` to do without it"
        )),
        None => Ok(homes),
    }
}

fn port(listed: XpPort, first_id: u16, device_bits: u8) -> Result<Port, String> {
    if listed.kind.is_none() && listed.base_id.is_some() {
        return Err(format!("does not give the type of port {}", listed.port));
    }
    let Some(kind @ 1..) = listed.kind else { return Ok(Port::EMPTY) };
    let devices = match listed.cal {
        Some(Cal::Devices(devices @ 1..)) => devices,
        Some(Cal::Present(true)) => 2,
        _ => 1,
    };
    let mut port = Port::cal(PortType(kind), devices);
    port.cal_slices = listed.ccs.unwrap_or(0);
    let is_sam = |node: &&DeviceNode| NodeKind::from_type(node.node_type) == NodeKind::RnSam;
    port.external = listed.devices.iter().flatten().filter(is_sam).any(|sam| sam.is_external);
    let nodes = listed.devices.map(|nodes| {
        let nodes = nodes.into_iter().map(|node| {
            let number = listed.port;
            let id = node.id.ok_or_else(|| format!("has a node with no `id` on port {number}"))?;
            let device = (id.checked_sub(first_id))
                .filter(|device| device >> device_bits == 0)
                .ok_or_else(|| format!("cannot have node {id:#x} on port {number}"))?;
            let (node_type, logical_id) = (node.node_type, node.logical_id);
            Ok(PortNode { node_type, device: device as u8, logical_id })
        });
        nodes.collect::<Result<_, String>>()
    });
    port.nodes = nodes.transpose()?;
    Ok(port)
}
