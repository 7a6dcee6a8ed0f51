//! Checks a design, and gives every node its ID, logical ID and address.

use super::{Crosspoint, Design, DesignError, Port, PortNode, PortProblem};
use crate::hw::mesh::{Node, NodeId, NodeKind, PortType, device_bits};
use crate::hw::regs::Revision;
use crate::hw::regs::xp::por_mxp_child_pointer;
use crate::hw::rules::MAX_DOMAINS;
use crate::model::tree::PAGES_PER_CROSSPOINT;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

/// The most credited slices that a register can report.
const MAX_SLICES: u8 = 15;

pub(super) struct Placement {
    /// Row by row.
    pub crosspoints: Vec<PlacedXp>,
    /// The HN-D's ID, which the root shares.
    pub hnd: NodeId,
}

pub(super) struct PlacedXp {
    pub xy: (u8, u8),
    pub id: NodeId,
    pub offset: u32,
    /// With `dtc` and every port's `logical_ids` filled in.
    pub design: Crosspoint,
    pub nodes: Vec<PlacedNode>,
}

pub(super) struct PlacedNode {
    pub node_type: u16,
    pub id: NodeId,
    pub logical_id: u16,
    pub offset: u32,
    pub external: bool,
}

impl PlacedNode {
    pub const fn kind(&self) -> NodeKind {
        NodeKind::from_type(self.node_type)
    }
}

impl Placement {
    /// How many nodes of one kind there are.
    pub fn count(&self, kind: NodeKind) -> usize {
        if kind == NodeKind::RnF {
            let ports = self.crosspoints.iter().flat_map(|xp| &xp.design.ports);
            return ports.filter(|port| port.is_rnf()).map(|port| usize::from(port.devices)).sum();
        }
        let nodes = self.crosspoints.iter().flat_map(|xp| &xp.nodes);
        nodes.filter(|node| node.kind() == kind).count()
    }
}

pub(super) fn place(design: &Design) -> Result<Placement, DesignError> {
    let geometry = design.geometry;
    if !design.base.is_multiple_of(Node::SPAN.into()) || design.base >> 52 != 0 {
        return Err(DesignError::Base(design.base));
    }
    design.parameters.check(design.revision)?;
    let mut numbers = Numbers { revision: design.revision, series: BTreeMap::new() };
    for (&(x, y), xp) in &design.crosspoints {
        check_crosspoint(design, x, y, xp)?;
        for (port, number) in xp.ports.iter().zip(0..) {
            (check_port(port, device_bits(xp.ports.len() as u8), design.has_mpam_pages()))
                .and_then(|()| numbers.reserve_given(port, design.has_mpam_pages()))
                .map_err(|problem| DesignError::Port { x, y, port: number, problem })?;
        }
    }
    let rows = (0..geometry.height()).flat_map(|y| (0..geometry.width()).map(move |x| (x, y)));
    let crosspoints = rows.map(|(x, y)| place_crosspoint(design, x, y, &mut numbers));
    let mut crosspoints = crosspoints.collect::<Result<Vec<_>, _>>()?;
    assign_dtcs(&mut crosspoints)?;
    let hnds = crosspoints.iter().flat_map(|xp| {
        let ports = xp.design.ports.iter().zip(0..).filter(|(port, _)| port.kind == PortType::HN_D);
        ports.map(|(_, number)| device_id(xp.id, xp.design.ports.len(), number, 0))
    });
    let placement = match hnds.collect::<Vec<_>>()[..] {
        [hnd] => Placement { crosspoints, hnd },
        ref hnds => return Err(DesignError::HnDCount(hnds.len())),
    };
    match placement.count(NodeKind::Dn) {
        ..=MAX_DOMAINS => Ok(placement),
        dns => Err(DesignError::DnCount(dns)),
    }
}

fn check_crosspoint(design: &Design, x: u8, y: u8, xp: &Crosspoint) -> Result<(), DesignError> {
    let geometry = design.geometry;
    if x >= geometry.width() || y >= geometry.height() {
        return Err(DesignError::Outside { x, y, geometry });
    }
    let most = if (geometry.width(), geometry.height()) == (1, 1) { 6 } else { 4 };
    if !(1..=usize::from(most)).contains(&xp.ports.len()) {
        return Err(DesignError::PortCount { x, y, ports: xp.ports.len(), most });
    }
    match xp.slices_east.max(xp.slices_north) {
        ..=MAX_SLICES => Ok(()),
        slices => Err(DesignError::Slices { x, y, slices }),
    }
}

fn check_port(port: &Port, device_bits: u8, mpam_pages: bool) -> Result<(), PortProblem> {
    if port.extra.is_some_and(|extra| (port.kind, port.devices) != (extra.host(), 1)) {
        return Err(PortProblem::NoSuchExtra);
    }
    if port.kind == PortType::EMPTY {
        return match port.logical_ids.len() {
            _ if port.external => Err(PortProblem::NothingExternal),
            0 => Ok(()),
            given => Err(PortProblem::LogicalIdCount { given, devices: 0 }),
        };
    }
    port.kind.name().ok_or(PortProblem::UnknownType(port.kind.0))?;
    let (devices, given) = (port.devices, port.logical_ids.len());
    let most = if port.kind == PortType::HN_D { 1 } else { 1 << device_bits };
    if !(1..=most).contains(&devices) {
        return Err(PortProblem::DeviceCount { devices, most });
    }
    if given != 0 && given != usize::from(devices) {
        return Err(PortProblem::LogicalIdCount { given, devices });
    }
    if port.cal_slices > MAX_SLICES {
        return Err(PortProblem::Slices(port.cal_slices));
    }
    let nodes = port.all_nodes(mpam_pages);
    if let Some(node) = nodes.iter().find(|node| node.device >> device_bits != 0) {
        return Err(PortProblem::NoSuchDevice(node.device));
    }
    if port.external && !nodes.iter().any(|node| node.kind() == NodeKind::RnSam) {
        return Err(PortProblem::NothingExternal);
    }
    Ok(())
}

fn place_crosspoint(
    design: &Design,
    x: u8,
    y: u8,
    numbers: &mut Numbers,
) -> Result<PlacedXp, DesignError> {
    let mut xp = design.crosspoints.get(&(x, y)).cloned().unwrap_or_default();
    let (xp_id, ports) = (design.geometry.xp_id(x, y), xp.ports.len());
    let mut nodes: Vec<PlacedNode> = Vec::new();
    let used = xp.ports.iter_mut().zip(0..).filter(|(port, _)| port.kind != PortType::EMPTY);
    for (port, number) in used {
        let at_port = |problem| DesignError::Port { x, y, port: number, problem };
        for node in port.all_nodes(design.has_mpam_pages()) {
            let id = device_id(xp_id, ports, number, node.device);
            let is_free = |&page: &u32| nodes.iter().all(|it| it.offset != offset(xp_id, page));
            // Where no real build shows the place, nodes fill the crosspoint's pages from the top.
            let others = (0..PAGES_PER_CROSSPOINT).rev();
            let page = known_page(port.kind, number, node).into_iter().chain(others).find(is_free);
            nodes.push(PlacedNode {
                node_type: node.node_type,
                id,
                logical_id: numbers.of_node(port, node).map_err(at_port)?,
                offset: offset(xp_id, page.unwrap_or_default()),
                external: port.is_external(node),
            });
        }
        if port.logical_ids.is_empty() {
            let ids = (0..port.devices).map(|_| numbers.next(Series::of_port(port)));
            port.logical_ids = ids.collect::<Result<_, _>>().map_err(at_port)?;
        }
    }
    let most = por_mxp_child_pointer.len(design.revision);
    if nodes.len() > most.into() {
        return Err(DesignError::NodeCount { x, y, nodes: nodes.len(), most });
    }
    Ok(PlacedXp { xy: (x, y), id: xp_id, offset: offset(xp_id, XP_PAGE), design: xp, nodes })
}

fn assign_dtcs(crosspoints: &mut [PlacedXp]) -> Result<(), DesignError> {
    let dtcs = crosspoints.iter().flat_map(|xp| {
        let dtcs = xp.nodes.iter().filter(|node| node.kind() == NodeKind::Dtc);
        dtcs.map(|dtc| (dtc.logical_id as u8, xp.xy))
    });
    let dtcs: BTreeMap<_, _> = dtcs.collect();
    for xp in crosspoints {
        let (x, y) = xp.xy;
        let nearest = dtcs.iter().min_by_key(|(_, at)| at.0.abs_diff(x) + at.1.abs_diff(y));
        match xp.design.dtc {
            Some(dtc) if !dtcs.contains_key(&dtc) => {
                return Err(DesignError::NoSuchDtc { x, y, dtc });
            }
            given => xp.design.dtc = given.or(nearest.map(|(&dtc, _)| dtc)),
        }
    }
    Ok(())
}

pub(super) const fn device_id(xp: NodeId, ports: usize, port: u8, device: u8) -> NodeId {
    NodeId(xp.0 + (port << device_bits(ports as u8) | device) as u16)
}

/// A crosspoint's own page, among those that it shares with its nodes.
const XP_PAGE: u32 = 2;

/// The page at which real builds of the CMN-700 r3 have such a node, where one has been seen.
fn known_page(port_type: PortType, port: u8, node: PortNode) -> Option<u32> {
    let by_port = match node.kind() {
        NodeKind::HnF | NodeKind::HnS => [0x0c, 0x0d],
        NodeKind::RnSam if port_type == PortType::RN_I => [0x08, 0x09],
        NodeKind::RnSam if port_type.rnf_chi_issue().is_some() => [0x0a, 0x1a],
        _ => return None,
    };
    by_port.get(usize::from(port)).copied().filter(|_| node.device == 0)
}

const fn offset(xp: NodeId, page: u32) -> u32 {
    ((xp.0 as u32 >> 3) * PAGES_PER_CROSSPOINT + page) * Node::SPAN
}

/// A set of nodes or devices whose logical IDs are counted together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Series {
    Nodes(NodeKind),
    /// A crosspoint reports a number for every device, though only an RN-F's has a use.
    Devices(u8),
}

impl Series {
    fn of_port(port: &Port) -> Self {
        if port.is_rnf() { Self::Nodes(NodeKind::RnF) } else { Self::Devices(port.kind.0) }
    }

    fn of_node(node: PortNode) -> Option<Self> {
        match node.kind() {
            NodeKind::RnSam | NodeKind::Other => None,
            NodeKind::HnS => Some(Self::Nodes(NodeKind::HnF)),
            kind => Some(Self::Nodes(kind)),
        }
    }
}

/// The logical IDs in use.
struct Numbers {
    revision: Revision,
    series: BTreeMap<Series, BTreeSet<u16>>,
}

impl Numbers {
    /// The logical ID of `node`, if the design gives it or it is the HN-D's DTC, which is always 0.
    fn fixed(port: &Port, node: PortNode) -> Option<u16> {
        let main_dtc = port.kind == PortType::HN_D && node.kind() == NodeKind::Dtc;
        node.logical_id.or(main_dtc.then_some(0))
    }

    fn reserve_given(&mut self, port: &Port, mpam_pages: bool) -> Result<(), PortProblem> {
        for node in port.all_nodes(mpam_pages) {
            if let Some((series, id)) = Series::of_node(node).zip(Self::fixed(port, node)) {
                self.take(series, id)?;
            }
        }
        port.logical_ids.iter().try_for_each(|&id| self.take(Series::of_port(port), id))
    }

    fn of_node(&mut self, port: &Port, node: PortNode) -> Result<u16, PortProblem> {
        match (Series::of_node(node), Self::fixed(port, node)) {
            (Some(series), None) => self.next(series),
            _ if node.kind() == NodeKind::RnSam => Ok(0),
            (_, fixed) => Ok(fixed.unwrap_or(0)),
        }
    }

    fn next(&mut self, series: Series) -> Result<u16, PortProblem> {
        let taken = self.series.entry(series).or_default();
        let free = taken.iter().zip(0..).take_while(|&(&id, place)| id == place).count() as u16;
        self.take(series, free).map(|()| free)
    }

    fn take(&mut self, series: Series, logical_id: u16) -> Result<(), PortProblem> {
        let kind = match series {
            Series::Nodes(kind) => kind,
            Series::Devices(_) => NodeKind::Other,
        };
        // The registers that hold a bit or an entry for each node set these limits.
        let count = match kind {
            NodeKind::Dtc => 4,
            NodeKind::CcgRa => 64,
            NodeKind::RnD if self.revision != Revision::R3 => 64,
            NodeKind::RnD | NodeKind::HnF => 128,
            NodeKind::RnF => 256,
            // Nothing is looked up by the others' numbers, so a real mesh's may be anything.
            _ => {
                self.series.entry(series).or_default().insert(logical_id);
                return Ok(());
            }
        };
        if logical_id >= count {
            return Err(PortProblem::LogicalIdRange { kind, logical_id, last: count - 1 });
        }
        match self.series.entry(series).or_default().insert(logical_id) {
            true => Ok(()),
            false => Err(PortProblem::LogicalIdTaken { kind, logical_id }),
        }
    }
}
