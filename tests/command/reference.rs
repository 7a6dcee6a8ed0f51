//! Arm's RD-N2 boards come up with the registers that Arm's firmware leaves, in a third of its
//! accesses, by the driver and by a plan.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use cmn700::model::{Image, Model, Site, files};
use cmn700::regs::Access;
use serde_json::Value;

use crate::support::Folder;

fn read(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/reference/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// `before` with the values of a `.regs` file.
fn expected(before: &Image, changes: &str) -> Image {
    // A node's first register has its type in bits 15:0 and its ID in bits 31:16.
    let firsts = before.values().filter(|(offset, _)| offset % 0x1_0000 == 0);
    let bases: BTreeMap<_, _> =
        firsts.map(|(offset, info)| ((info & 0xffff, info >> 16 & 0xffff), offset)).collect();
    let hex = |word: &str| u64::from_str_radix(&word[2..], 16).unwrap();
    let (mut image, mut nodes) = (before.clone(), Vec::new());
    for line in changes.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["nodes", node_type, ref ids @ ..] => {
                nodes = ids.iter().map(|id| bases[&(hex(node_type), hex(id))]).collect();
            }
            [offset, value] => {
                nodes.iter().for_each(|base| image.set(base + hex(offset) as u32, hex(value)));
            }
            _ => panic!("cannot read {line:?}"),
        }
    }
    image
}

/// The bits of a register in which the two bring-ups must agree.
fn compared_bits(site: Site) -> u64 {
    let Some(register) = site.register else { return u64::MAX };
    let name = register.to_string();
    // Arm's boards space their agent IDs otherwise than its firmware assigns them.
    if register.def.access == Access::ReadOnly || name.contains("agentid_to_linkid") {
        return 0;
    }
    // Arm's firmware leaves a reserved source type for a remote RN-F.
    register.defined_bits() & !if name.contains("_physid_reg") { 0xf << 22 } else { 0 }
}

fn bring_up(case: &str, mesh: &str, arms_accesses: u64) {
    let folder = Folder::new().with("board.toml", read(&format!("{case}.toml")));
    folder.run(&format!("plan --mesh {mesh} board.toml --output board.plan")).exits(0);
    for file in ["board.toml", "board.plan"] {
        bring_up_from(&folder, file, case, mesh, arms_accesses);
    }
}

fn bring_up_from(folder: &Folder, file: &str, case: &str, mesh: &str, arms_accesses: u64) {
    let run = folder.run(&format!("apply --mesh {mesh} {file} --json --output a.dump"));
    let run = run.exits(0);
    assert_eq!(run.stderr, "");
    let counts: Value = serde_json::from_str(&run.stdout).unwrap();
    let accesses = counts["reads"].as_u64().unwrap() + counts["writes"].as_u64().unwrap();
    assert!(3 * accesses <= arms_accesses, "{accesses} accesses, against Arm's {arms_accesses}");

    let model: Model = files::built_in(mesh).unwrap().model().unwrap();
    let arms = expected(&model.image(), &read(&format!("{case}.regs")));
    let ours = files::read_dump(&folder.read("a.dump")).unwrap();
    assert_eq!(ours.base(), 0x1_4000_0000);
    let offsets: BTreeSet<_> = arms.values().chain(ours.values()).map(|it| it.0).collect();
    for offset in offsets.into_iter().filter(|&offset| arms.get(offset) != ours.get(offset)) {
        let (site, arms, ours) = (model.describe(offset), arms.get(offset), ours.get(offset));
        assert!((arms ^ ours) & compared_bits(site) == 0, "{site}: {ours:#x}, not {arms:#x}");
    }

    let audit = folder.run("check a.dump").exits(0).stdout;
    let mut warnings = audit.lines().filter(|line| line.starts_with("warning"));
    assert!(warnings.all(|warning| warning.contains("external node")), "{audit}");
}

#[test]
fn rdn2_cfg1() {
    bring_up("rdn2-cfg1", "rdn2-cfg1", 1665);
}

#[test]
fn rdn2() {
    bring_up("rdn2", "rdn2", 9900);
}

#[test]
fn each_chip_of_rdn2_cfg2() {
    (0..3).for_each(|chip| bring_up(&format!("rdn2-cfg2-chip{chip}"), "rdn2-cfg2", 9261));
}
