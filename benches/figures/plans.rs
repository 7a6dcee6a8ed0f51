//! What each reference case costs as a plan: bytes, accesses, and time to compile.

use std::path::Path;
use std::time::Instant;

use cmn700::model::Recorder;
use cmn700::plan::{Compiled, Compiler, Plan, load_mesh};

use crate::rom::{PLANS, sizes};
use crate::support::ROOT;
use crate::table::{self, at_most};

const CHIPS: [&str; 4] = [
    "tests/reference/rdn2-cfg2-chip0",
    "tests/reference/rdn2-cfg2-chip1",
    "tests/reference/rdn2-cfg2-chip2",
    "benches/plans/rdn2-cfg2-chip3",
];

/// A name, the mesh, the boards, and the code and the accesses of SCP-firmware's `cmn700` module.
const CASES: [(&str, &str, &[&str], f64, u64); 5] = [
    ("rdn2-cfg1", "rdn2-cfg1", &["tests/reference/rdn2-cfg1"], 3908.0, 1665),
    ("rdn2", "rdn2", &["tests/reference/rdn2"], 3908.0, 9900),
    ("max12x12", "max12x12", &["tests/reference/max12x12"], 3908.0, 116_156),
    ("rdn2-cfg2, chip 0", "rdn2-cfg2", &[CHIPS[0]], 6528.0, 9261),
    ("rdn2-cfg2, four chips", "rdn2-cfg2", &CHIPS, 6528.0, 9261),
];

pub fn measure() {
    let image: f64 = sizes(PLANS, "plan-map").iter().sum();
    let executor = image - compile("rdn2", CASES[1].2).bytes().len() as f64;
    table::start(
        &format!("Plans, with an executor of {executor} bytes"),
        "Case | Plan | Together | Target: Arm's code | Accesses | Target: a third | Compiling, ms",
    );
    for (name, mesh, boards, arms_code, arms_accesses) in CASES {
        let start = Instant::now();
        let plan = compile(mesh, boards);
        let time = start.elapsed().as_millis();
        let bus = &mut Recorder::new(load_mesh(mesh).unwrap());
        Plan::new(plan.bytes()).run(bus, &mut vec![0; plan.nodes()]).unwrap();
        let (bytes, accesses) = (plan.bytes().len() as f64, bus.reads + bus.writes.len() as u64);
        let (both, code) = (executor + bytes, at_most(executor + bytes, arms_code));
        let third = at_most(accesses as f64, (arms_accesses / 3) as f64);
        println!("| {name} | {bytes} | {both} | {code} | {accesses} | {third} | {time} |");
    }
}

fn compile(mesh: &str, boards: &[&str]) -> Compiled {
    let (mesh, mut compiler) = (load_mesh(mesh).unwrap(), Compiler::new());
    for board in boards {
        compiler.add_file(&mesh, Path::new(ROOT).join(board).with_extension("toml")).unwrap();
    }
    compiler.finish().unwrap()
}
