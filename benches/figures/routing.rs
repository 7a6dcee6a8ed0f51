//! The speed of the model's routing.

use std::hint::black_box;

use cmn700::mesh::NodeKind;
use cmn700::model::{Design, files};
use cpu_time::ThreadTime;

use crate::accesses::{DRAM, bring_up};
use crate::table;

const ROUTES: u32 = 2_000_000;

pub fn measure() {
    table::start("Routing random addresses from random cores", "Mesh | Size | Millions a second");
    let seed = fastrand::u32(..);
    let built_in = ["rdn2-cfg1", "max12x12"].map(|it| (it.into(), files::built_in(it).unwrap()));
    let fresh = (format!("seed {seed}"), Design::from_seed(seed.into()));
    for (name, design) in built_in.into_iter().chain([fresh]) {
        let (mut chip, mut rng) = (bring_up(design), fastrand::Rng::new());
        let cores: Vec<_> = chip.mesh().all(NodeKind::RnF).map(|rnf| rnf.id()).collect();
        let rates = (0..3).map(|_| {
            let start = ThreadTime::now();
            for _ in 0..ROUTES {
                let core = cores[rng.usize(..cores.len())];
                black_box(chip.route(core, DRAM + rng.u64(..DRAM)).unwrap());
            }
            f64::from(ROUTES) / start.elapsed().as_secs_f64() / 1e6
        });
        let best = rates.fold(0.0, f64::max);
        println!("| {name} | {} | {best:.1} |", chip.mesh().geometry());
    }
}
