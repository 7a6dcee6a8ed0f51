//! The bus accesses of discovery and bring-up.

use std::path::Path;

use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::{Design, Model, Recorder, files};
use cmn700::sam::{AddressMap, Dram, Memory, Target};
use cmn700::{Cmn, Node};

use crate::support::{ROOT, cmn700};
use crate::table::{self, at_most};
use crate::tour::DRAM;

/// The configuration, its mesh, the discovery reads and all the accesses of SCP-firmware's
/// `cmn700` module at b34e5ceb, and about the least that any driver could make.
const CASES: [(&str, &str, u32, u32, u32); 6] = [
    ("rdn2-cfg1", "rdn2-cfg1", 537, 1665, 500),
    ("rdn2", "rdn2", 1848, 9900, 2520),
    ("rdn2-cfg2-chip0", "rdn2-cfg2", 2016, 9261, 2500),
    ("rdn2-cfg2-chip1", "rdn2-cfg2", 2016, 9261, 2500),
    ("rdn2-cfg2-chip2", "rdn2-cfg2", 2016, 9261, 2500),
    ("max12x12", "max12x12", 9772, 116_156, 18_380),
];

pub fn measure() {
    table::start(
        "Accesses from reset",
        "Case | Discovery | Arm's | With bring-up | Arm's | Target: a third | Goal: floor + 10%",
    );
    for (case, mesh, arms_discovery, arms, floor) in CASES {
        let discovery = discover(files::built_in(mesh).unwrap()).bus().reads;
        let config = Path::new(ROOT).join(format!("tests/reference/{case}.toml"));
        let output = cmn700().args(["apply", "--json", "--mesh", mesh]).arg(config).output();
        let counts: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        let total = counts["reads"].as_f64().unwrap() + counts["writes"].as_f64().unwrap();
        let [target, goal] = [arms / 3, floor + floor / 10].map(|most| at_most(total, most.into()));
        println!(
            "| {case} | {discovery} | {arms_discovery} | {total} | {arms} | {target} | {goal} |"
        );
    }

    table::start(
        "Accesses on fresh meshes, with one DRAM range",
        "Seed | Mesh | Nodes | Discovery | With bring-up | For each node",
    );
    for seed in std::iter::repeat_with(|| fastrand::u32(..)).take(4) {
        let mut cmn = discover(Design::from_seed(seed.into()));
        let (mesh, discovery) = (cmn.mesh(), cmn.bus().reads);
        map_dram(&mut cmn);
        let total = cmn.bus().reads as usize + cmn.bus().writes.len();
        let (size, revision, nodes) = (mesh.geometry(), mesh.revision(), mesh.nodes().len());
        let each = total as f64 / nodes as f64;
        println!("| {seed} | {size} {revision} | {nodes} | {discovery} | {total} | {each:.1} |");
    }
}

/// A model of `design`, with [`DRAM`] hashed over all of its homes.
pub fn bring_up(design: Design) -> Model {
    let mut cmn = discover(design);
    map_dram(&mut cmn);
    cmn.into_bus().bus
}

fn discover(design: Design) -> Cmn<'static, Recorder<Model>> {
    let storage = vec![Node::EMPTY; Mesh::MAX_NODES].leak();
    Cmn::discover(Recorder::new(design.model().unwrap()), storage).unwrap()
}

fn map_dram(cmn: &mut Cmn<Recorder<Model>>) {
    let mesh = cmn.mesh();
    let nodes: Vec<_> = mesh.all(NodeKind::SnF).map(|node| Target::new(node.id().0)).collect();
    let dealt = nodes[..1 << nodes.len().ilog2()].iter().copied().cycle();
    let targets: Vec<_> = dealt.take(mesh.homes().count()).collect();
    let memory = Some(Memory::Spread(&targets));
    cmn.apply(&AddressMap { dram: Some(&[Dram::new(DRAM, DRAM)]), memory, ..AddressMap::KEEP })
        .unwrap();
}
