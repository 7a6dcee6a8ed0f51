//! The address maps as text: where requesters, homes and gateways send each range.

use cmn700::AddressRange;
use cmn700::decode::{
    CxlRegion, Flow, GatewaySam, Group, Hash, HomeSam, LinkFault, Region, RnSam, Striping, Target,
};
use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::Model;
use cmn700::regs::ccg_ha::por_ccg_ha_cxprtcl_link_ctl as home_control;
use cmn700::regs::ccg_ra::por_ccg_ra_ccprtcl_link_ctl as control;
use cmn700::{Node, NodeId};

use crate::fold;

pub fn map(model: &Model) -> String {
    let (mesh, revision) = (model.mesh(), model.revision());
    let is_written = |node| {
        let read = model.reader(node);
        let sam = RnSam::new(&read);
        sam.flow() != Flow::DefaultOnly
            || sam.regions().next().is_some()
            || sam.groups().next().is_some()
    };
    if !mesh.all(NodeKind::RnSam).any(is_written) {
        return "Address map: none, as after reset.\n".into();
    }
    let each = |nodes: cmn700::mesh::Nodes, lines: &dyn Fn(Node) -> Vec<String>| {
        nodes.map(|node| (lines(node), node.id())).collect::<Vec<_>>()
    };
    let homes = |lines: fn(Mesh, HomeSam) -> Vec<String>| {
        let kind = mesh.homes().next().map_or("", |home| home.kind().name());
        fold::sections(
            kind,
            each(mesh.homes(), &|home| lines(mesh, HomeSam::new(revision, &model.reader(home)))),
        )
    };
    let sams =
        each(mesh.all(NodeKind::RnSam), &|sam| requester(mesh, RnSam::new(&model.reader(sam))));
    let gateways = each(mesh.all(NodeKind::CcgRa), &|agent| gateway(model, agent));
    let sections = [
        fold::sections("RN-SAM", sams),
        homes(subregions),
        homes(memory),
        fold::sections("CCG", gateways),
    ];
    format!(
        "Address map, each node's in order of priority where ranges overlap:\n{}",
        sections.concat()
    )
}

fn row(range: AddressRange, target: &str) -> String {
    let bytes = range.size;
    let unit = (bytes.trailing_zeros() / 10 % 6) as usize;
    let size =
        format!("{} {}", bytes >> (10 * unit), ["B", "KiB", "MiB", "GiB", "TiB", "PiB"][unit]);
    format!("{:#015x}-{:#015x} {size:>9}  {target}", range.base, range.end().saturating_sub(1))
}

fn rest(target: &str) -> String {
    format!("{:<41}  {target}", "anything else")
}

/// Names a target by what is on its port.
fn named(mesh: Mesh, id: NodeId) -> String {
    let node =
        mesh.nodes().iter().find(|node| node.id() == id && node.port_type().name().is_some());
    format!("{} {id}", node.and_then(|node| node.port_type().name()).unwrap_or("no node at"))
}

fn requester(mesh: Mesh, sam: RnSam) -> Vec<String> {
    let mut lines = match sam.flow() {
        Flow::Mapped => vec![],
        Flow::Stalled => vec!["requests are stalled".into()],
        Flow::DefaultOnly => {
            vec!["the map is not in use, so everything goes to the default target".into()]
        }
    };
    let target = |region: Region| match region.target {
        Target::Node(id) => named(mesh, id),
        Target::Ports(number) => match sam.port_group(number) {
            Some(group) => {
                format!("spread over CCG {}", fold::ids(&sam.gateways(group).collect::<Vec<_>>()))
            }
            None => format!("aggregation group {number}, which is not valid"),
        },
    };
    lines.extend(sam.gic().map(|gic| row(gic.range, &format!("{}, for the GIC", target(gic)))));
    let mut regions: Vec<_> = sam.regions().collect();
    regions.sort_by_key(|region| region.range.base);
    lines.extend(regions.into_iter().map(|region| row(region.range, &target(region))));
    for group in sam.groups() {
        lines.extend(
            [group.primary, group.secondary]
                .into_iter()
                .flatten()
                .map(|range| row(range, &hashed(sam, group))),
        );
    }
    lines.push(rest(&named(mesh, sam.default_target().0)));
    lines
}

fn hashed(sam: RnSam, group: Group) -> String {
    let hash = match group.spread.hash {
        Hash::PowerOfTwo => String::new(),
        Hash::NonPowerOfTwo => " (non-power-of-two)".into(),
        Hash::Hierarchical { clusters, .. } => format!(" ({clusters} clusters)"),
        Hash::AxiId => " (by AXI ID)".into(),
    };
    let cal = match group.spread.cal_bits {
        0 => String::new(),
        bits => format!(" (CAL{})", 1 << bits),
    };
    let members: Vec<_> = sam.members(group).collect();
    let lines = members.chunks(12).map(|ids| format!("\n        {}", fold::ids(ids)));
    format!(
        "hashed{hash}{cal} over {} nodes:{}",
        members.len(),
        lines.collect::<Vec<_>>().join(",")
    )
}

fn subregions(mesh: Mesh, sam: HomeSam) -> Vec<String> {
    let target = |region: CxlRegion| match region.gateways() {
        [] => "CXL memory, behind more gateways than the table holds".into(),
        &[id] => format!("CXL memory behind {}", named(mesh, id)),
        ids => format!(
            "CXL memory behind CCG {}, {} B each in turn",
            fold::ids(ids),
            region.interleave()
        ),
    };
    let subregions = sam.subregions().map(|region| row(region.range, &named(mesh, region.target)));
    subregions.chain(sam.cxl_regions().map(|region| row(region.range, &target(region)))).collect()
}

fn memory(mesh: Mesh, sam: HomeSam) -> Vec<String> {
    let target = |stripe: Striping| match stripe.nodes() {
        [] => "no memory node that can be decoded".into(),
        &[id] => named(mesh, id),
        nodes => format!("striped over {}", fold::ids(nodes)),
    };
    let default = sam.default_region().map(|(range, stripe)| match range {
        AddressRange::ALL => rest(&target(stripe)),
        _ => row(range, &target(stripe)),
    });
    sam.striped_regions()
        .map(|(range, stripe)| row(range, &target(stripe)))
        .chain(default)
        .collect()
}

fn gateway(model: &Model, agent: Node) -> Vec<String> {
    let read = model.reader(agent);
    let regions = GatewaySam::new(model.revision(), &read).regions();
    let rows =
        regions.map(|region| row(region.range, &format!("remote home agent {}", region.haid)));
    let state = |link: Link| match link.smp.and(link.fault) {
        Some(fault) => format!("{link}: {fault}"),
        None => link.to_string(),
    };
    rows.chain(links(model, agent).into_iter().map(state)).collect()
}

/// A gateway's link that is enabled, or that should be.
pub struct Link {
    number: u16,
    /// Whether it is in SMP mode, if it is enabled.
    smp: Option<bool>,
    /// What keeps it from being up.
    pub fault: Option<LinkFault>,
}

impl std::fmt::Display for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mode = self.smp.map_or("disabled", |smp| if smp { "SMP" } else { "not SMP" });
        let state = if self.fault.is_none() { "up" } else { "down" };
        write!(f, "link {}: {mode}, {state}", self.number)
    }
}

pub fn links(model: &Model, agent: Node) -> Vec<Link> {
    let home = model.mesh().find_logical(NodeKind::CcgHa, agent.logical_id());
    let link = |number: u16| {
        let asked = model.peek(agent, control.at(number));
        let enabled = asked.is_set(control::link_en)
            || home.is_some_and(|it| {
                model.peek(it, home_control.at(number)).is_set(home_control::link_en)
            });
        let smp = enabled.then(|| asked.is_set(control::smp_mode_en));
        Link { number, smp, fault: model.link_fault(agent.id(), number as u8) }
    };
    let mut links: Vec<_> =
        (0..control.len(model.revision())).map(link).filter(|it| it.smp.is_some()).collect();
    // A gateway with ranges is meant to have a link, even if bring-up never got as far.
    if links.is_empty()
        && GatewaySam::new(model.revision(), &model.reader(agent)).regions().next().is_some()
    {
        links.push(link(0));
    }
    links
}
