//! The address maps as text: where requesters, homes and gateways send each range.

use cmn700::AddressRange;
use cmn700::decode::{
    CxlRegion, Flow, GatewaySam, Group, Hash, HomeSam, Region, RnSam, Striping, Target,
};
use cmn700::mesh::{Mesh, NodeKind, Nodes};
use cmn700::model::Model;
use cmn700::model::files::Stated;
use cmn700::{Node, NodeId};

use super::NOT_KNOWN;
use super::links::{self, Link};
use crate::fold;

pub fn map(model: &Model, stated: &Stated) -> String {
    let (mesh, revision) = (model.mesh(), model.revision());
    let is_written = |node| {
        let read = model.reader(node);
        let sam = RnSam::new(&read);
        stated.is_partly_read(node)
            || sam.flow() != Flow::DefaultOnly
            || sam.regions().next().is_some()
            || sam.groups().next().is_some()
    };
    if !mesh.all(NodeKind::RnSam).any(is_written) {
        return "Address map: none, as after reset.\n".into();
    }
    let section = |kind, nodes: Nodes, unknown: &[String], lines: &dyn Fn(Node) -> Vec<String>| {
        let known = |node| if stated.is_partly_read(node) { unknown.into() } else { lines(node) };
        fold::sections(kind, nodes.map(|node| (known(node), node.id())))
    };
    let homes = |unknown, lines: fn(Mesh, HomeSam) -> Vec<String>| {
        let kind = mesh.homes().next().map_or("", |home| home.kind().name());
        let lines = |home| lines(mesh, HomeSam::new(revision, &model.reader(home)));
        section(kind, mesh.homes(), unknown, &lines)
    };
    let unknown = &[NOT_KNOWN.into()];
    let sections = [
        section("RN-SAM", mesh.all(NodeKind::RnSam), unknown, &|sam| {
            requester(mesh, RnSam::new(&model.reader(sam)))
        }),
        homes(&[], subregions),
        homes(unknown, memory),
        section("CCG", mesh.all(NodeKind::CcgRa), unknown, &|agent| gateway(model, stated, agent)),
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

fn gateway(model: &Model, stated: &Stated, agent: Node) -> Vec<String> {
    let read = model.reader(agent);
    let serves_cxl = links::serves_cxl(model, agent);
    let rows = GatewaySam::new(model.revision(), &read).regions().map(|region| match serves_cxl {
        true => row(region.range, "CXL memory"),
        false => row(region.range, &format!("remote home agent {}", region.haid)),
    });
    rows.chain(links::links(model, stated, agent).iter().map(Link::with_cause)).collect()
}
