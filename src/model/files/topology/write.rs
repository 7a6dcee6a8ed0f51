//! From a model to Arm's JSON.

use super::{Cal, Config, Device, DeviceNode, Element, Product, System, Xp, XpPort};
use crate::hw::mesh::{Node, NodeKind, PortType};
use crate::hw::regs::node::node_info;
use crate::hw::regs::root::por_info_global;
use crate::hw::regs::xp::{
    por_mxp_mesh_port_connect_info_east as east, por_mxp_mesh_port_connect_info_north as north,
};
use crate::model::files::Stated;
use crate::model::{Connection, Model};
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

/// The model's topology, as Arm's `cmn_discover.py` would write it.
pub fn write_json(model: &Model) -> String {
    write_topology(model, &Stated::ALL)
}

/// Writes as [`write_json`] does, but only the facts that are `stated`.
#[doc(hidden)]
pub fn write_topology(model: &Model, stated: &Stated) -> String {
    let mesh = model.mesh();
    let global = model.peek(mesh.root(), por_info_global);
    let mut crosspoints: Vec<_> = mesh.all(NodeKind::Xp).collect();
    crosspoints.sort_by_key(|xp| xp.id());
    let config = Config {
        mpam_enabled: stated.mpam.then(|| global.is_set(por_info_global::mpam_en)),
        chi_version: stated.chi_version.then(|| global.read(por_info_global::chix_ver) as u8),
        width: mesh.geometry().width(),
        height: mesh.geometry().height(),
        extra_ports: stated.every_node.then(|| crosspoints.iter().any(|xp| xp.ports() > 2)),
        xps: crosspoints.into_iter().map(|xp| crosspoint(model, stated, xp)).collect(),
        base: stated.base.then(|| format!("{:#x}", model.base)),
        rootnode_offset: stated.base.then_some("0x0"),
    };
    let element = Element {
        kind: "interconnect",
        product: "CMN".into(),
        version: Some(Product::Name("CMN-700".into())),
        revision: stated.revision.then_some(mesh.revision() as u8),
        config: Some(config),
    };
    let system = System { version: 1, generator: "cmn700", elements: vec![element] };
    serde_json::to_string_pretty(&system).expect("every key is a string")
}

fn crosspoint(model: &Model, stated: &Stated, xp: Node) -> Xp {
    let (x, y) = model.mesh().geometry().coordinates(xp.id());
    let slices = |count: u64| (count != 0).then_some(count as u8);
    Xp {
        x,
        y,
        n_ports: stated.every_node.then_some(xp.ports()),
        id: Some(xp.id().0),
        logical_id: xp.logical_id(),
        ports: model.connections(xp).iter().map(|it| port(model, stated, it)).collect(),
        dtc: stated.dtc_domains.then(|| model.dtc_domain(xp)),
        mcs_east: slices(model.peek(xp, east).read(east::num_mcs_east)),
        mcs_north: slices(model.peek(xp, north).read(north::num_mcs_north)),
        disabled: false,
        skipped: None,
    }
}

fn port(model: &Model, stated: &Stated, connection: &Connection) -> XpPort {
    // A gateway's link agent has a device number of its own, although there is no CAL.
    let first = connection.id.0;
    let ids: BTreeSet<_> = (first..first + u16::from(connection.devices))
        .chain(connection.nodes.iter().map(|node| node.id().0))
        .collect();
    let devices = ids.into_iter().map(|id| Device { device_number: (id - first) as u8, id });
    // As Arm's tools do, leave out an external node that was never read.
    let was_read = |&&node: &&Node| model.peek(node, node_info).get() != 0;
    let known = connection.nodes.iter().filter(was_read).filter(|&&node| stated.lists(node));
    let nodes = known.map(|&node| {
        let info = model.peek(node, node_info);
        let node_type = info.read(node_info::node_type) as u16;
        DeviceNode {
            id: stated.node_id(model.mesh(), node.id()).map(|id| id.0),
            node_type,
            type_s: node_name(node_type),
            // Discovery does not read an external node's number, so the node does not carry it.
            logical_id: stated.logical_id(node).map(|_| info.read(node_info::logical_id) as u16),
            is_external: false,
            disabled: false,
        }
    });
    let mut nodes: Vec<_> = nodes.collect();
    let on_port = connection.id.0..connection.id.0 + u16::from(connection.devices);
    let mut harvested: Vec<_> = model.harvested().iter().map(|id| id.0).collect();
    harvested.retain(|id| on_port.contains(id));
    harvested.sort_unstable();
    harvested.dedup();
    if let PortType::HN_F | PortType::HN_S = connection.kind {
        let node_type = if connection.kind == PortType::HN_F { 0x5 } else { 0x200 };
        nodes.retain(|node| !node.id.is_some_and(|id| harvested.contains(&id)));
        nodes.extend(harvested.drain(..).map(|id| DeviceNode {
            id: Some(id),
            node_type,
            type_s: node_name(node_type),
            logical_id: None,
            is_external: false,
            disabled: true,
        }));
    }
    let cal_slices = connection.cal_slices.filter(|_| stated.every_node);
    XpPort {
        port: connection.port,
        kind: Some(connection.kind.0),
        base_id: None,
        type_s: port_name(connection.kind),
        cal: cal_slices.map(|_| Cal::Devices(connection.devices)),
        ccs: cal_slices,
        pdevices: stated.every_node.then(|| devices.collect()),
        devices: (!nodes.is_empty()).then_some(nodes),
        harvested,
    }
}

/// Arm's and Linux's name for a port type, which spells out the CHI issue.
#[doc(hidden)]
pub fn port_name(kind: PortType) -> String {
    match (kind.rnf_chi_issue(), kind.name()) {
        (Some(issue), _) => {
            format!("RN-F_{}{}", char::from(b'A' + issue), if kind.0 % 2 == 1 { "_E" } else { "" })
        }
        _ if kind == PortType::SN_F => "SN-F_E".into(),
        _ if kind == PortType(0x10) => "SN-F_D".into(),
        (_, Some(name)) => name.into(),
        (_, None) => format!("dev?{}", kind.0),
    }
}

/// Arm's name for a node type.
fn node_name(node_type: u16) -> String {
    match (node_type, NodeKind::from_type(node_type)) {
        (0x3, _) => "DT".into(),
        (0x106, _) => "CCLA-RNI".into(),
        (0x201 | 0x202, kind) => format!("{kind}(S)"),
        (0x1000, _) => "APB".into(),
        (_, NodeKind::Other) => format!("node({node_type:#x})"),
        (_, kind) => kind.name().into(),
    }
}
