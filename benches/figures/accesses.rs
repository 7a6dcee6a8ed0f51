//! The bus accesses of discovery, of bring-up, and of changes to a live mesh.

use cmn700::link::LinkState;
use cmn700::mesh::{Mesh, NodeKind};
use cmn700::model::{Design, Model, Recorder, files};
use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
use cmn700::{Cmn, Error, Node, NodeId};

use crate::process::save;
use crate::rdn2;
use crate::support::{ROOT, cmn700};
use crate::table::{self, at_most};
use crate::tour::{DRAM, LINKS};

type Driver = Cmn<'static, Recorder<Model>>;

/// The configuration, its mesh, the discovery reads and all the accesses of SCP-firmware's
/// `cmn700` module at b34e5ceb, and the most accesses that a warm restart should take.
const CASES: [(&str, &str, u64, u64, u64); 6] = [
    ("rdn2-cfg1", "rdn2-cfg1", 537, 1665, 2769),
    ("rdn2", "rdn2", 1848, 9900, 9900),
    ("rdn2-cfg2-chip0", "rdn2-cfg2", 2016, 9261, 16_882),
    ("rdn2-cfg2-chip1", "rdn2-cfg2", 2016, 9261, 16_882),
    ("rdn2-cfg2-chip2", "rdn2-cfg2", 2016, 9261, 16_882),
    ("max12x12", "max12x12", 9772, 116_156, 116_156),
];

pub fn measure() {
    whole_bring_ups();
    one_link();
    one_io_range();
    fresh_meshes();
}

fn whole_bring_ups() {
    let mut warm_rows = Vec::new();
    table::start(
        "Accesses from reset",
        "Case | Discovery | Arm's | With bring-up | Arm's | Target: a third",
    );
    for (case, mesh, arms_discovery, arms, warm_limit) in CASES {
        let discovery = discover(files::built_in(mesh).unwrap()).bus().reads;
        let live = save("live.dump", "");
        let board = format!("{ROOT}/tests/reference/{case}.toml");
        let (cold, warm) = (of_apply(mesh, &board, &live), of_apply(&live, &board, "/dev/null"));
        let target = within(cold, arms / 3);
        println!("| {case} | {discovery} | {arms_discovery} | {cold} | {arms} | {target} |");
        warm_rows.push(format!("| {case} | {warm} | {arms} | {} |", within(warm, warm_limit)));
    }
    table::start(
        "Accesses of a warm restart with nothing changed",
        "Case | With discovery | Arm's from reset | Target",
    );
    println!("{}", warm_rows.join("\n"));
}

/// The accesses of `cmn700 apply` with a configuration or a plan. It leaves its dump in `output`.
pub fn of_apply(mesh: &str, file: &str, output: &str) -> u64 {
    let arguments = ["apply", "--json", "--mesh", mesh, "--output", output, file];
    let printed = cmn700().args(arguments).output().unwrap();
    assert!(printed.status.success(), "{}", String::from_utf8_lossy(&printed.stderr));
    let counts: serde_json::Value = serde_json::from_slice(&printed.stdout).unwrap();
    counts["reads"].as_u64().unwrap() + counts["writes"].as_u64().unwrap()
}

fn one_link() {
    let cmn = &mut discover(files::built_in("rdn2-cfg2").unwrap());
    map_dram(cmn);
    let applied = accesses(cmn, |cmn| cmn.apply(&LINKS));
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.link_down(&LINKS, 0) }.unwrap();
    let polled = accesses(cmn, |cmn| {
        while cmn.poll_link_up(&LINKS, 0)? != LinkState::Done {}
        Ok(())
    });
    table::start("Accesses of one link, on a live rdn2-cfg2", "How | Accesses | Target");
    for (how, count) in [("`apply`", applied), ("`poll_link_up`, after `link_down`", polled)] {
        println!("| {how} | {count} | {} |", within(count, 1339));
    }
}

fn one_io_range() {
    let cmn = &mut discover(files::built_in("rdn2").unwrap());
    cmn.apply(&rdn2::MAP).unwrap();
    let sams = cmn.mesh().all(NodeKind::RnSam).count() as u64;
    // Each register of one RN-SAM's table: bases, ends, targets and aggregation modes.
    let look = 64 + 64 + 16 + 7;
    // Past the DRAM range, from which a safe call may take nothing.
    let io = Io::new(1 << 46, 1 << 30, NodeId(0x144));
    let calls = [
        ("add_io", accesses(cmn, |cmn| cmn.add_io(io))),
        ("resize_io", accesses(cmn, |cmn| cmn.resize_io(io.range.base, 1 << 31))),
        ("remove_io", accesses(cmn, |cmn| cmn.remove_io(io.range.base))),
    ];
    table::start(
        &format!("Accesses of one I/O range, on a live rdn2 with {sams} RN-SAMs"),
        "Call | Accesses | One look at the table | Target: that, and 16 for each RN-SAM",
    );
    for (call, count) in calls {
        println!("| `{call}` | {count} | {look} | {} |", within(count, look + 16 * sams));
    }
}

fn accesses(cmn: &mut Driver, call: impl FnOnce(&mut Driver) -> Result<(), Error>) -> u64 {
    let so_far = |cmn: &mut Driver| cmn.bus().reads + cmn.bus().writes.len() as u64;
    let before = so_far(cmn);
    call(cmn).unwrap();
    so_far(cmn) - before
}

fn within(count: u64, limit: u64) -> String {
    at_most(count as f64, limit as f64)
}

fn fresh_meshes() {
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

fn discover(design: Design) -> Driver {
    let storage = vec![Node::EMPTY; Mesh::MAX_NODES].leak();
    Cmn::discover(Recorder::new(design.model().unwrap()), storage).unwrap()
}

fn map_dram(cmn: &mut Driver) {
    let mesh = cmn.mesh();
    let nodes: Vec<_> = mesh.all(NodeKind::SnF).map(|node| Target::new(node.id().0)).collect();
    let dealt = nodes[..1 << nodes.len().ilog2()].iter().copied().cycle();
    let targets: Vec<_> = dealt.take(mesh.homes().count()).collect();
    let memory = Some(Memory::Spread(&targets));
    cmn.apply(&AddressMap { dram: Some(&[Dram::new(DRAM, DRAM)]), memory, ..AddressMap::KEEP })
        .unwrap();
}
