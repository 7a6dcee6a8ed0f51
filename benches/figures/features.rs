//! Each feature on the host and under the monitor, and the cost of one trap.

use std::collections::HashMap;
use std::time::Instant;

use cmn700::Node;
use cmn700::mesh::NodeKind;
use cmn700::model::traffic::{Atomic, AtomicOp, Caching, Op, Request};
use cmn700::model::{Model, Recorder, dvm};

use crate::meshes::{self, MESHES};
use crate::support::{AARCH64, Run, run};
use crate::table::{self, at_most};
use crate::tour::{self, DRAM, Traffic};

/// A feature, its accesses and its microseconds.
type Lap = (&'static str, u64, f64);

pub fn measure() {
    let (mut features, mut cells) = (Vec::new(), HashMap::new());
    for mesh in &*MESHES {
        let on_host = [(); 3].map(|()| on_host(mesh));
        let dump = meshes::dump(mesh);
        let monitor = [(); 3].map(|()| run(AARCH64.image("timed"), &["--mesh", &dump]));
        for (lap, &(feature, accesses, _)) in on_host[0].iter().enumerate() {
            let logged = |run: &Run| run.exits(0).number_after(&format!("{feature}: "));
            let times =
                [on_host.each_ref().map(|laps| laps[lap].2), monitor.each_ref().map(logged)];
            let [host, monitor] = times.map(|runs| runs.into_iter().fold(f64::MAX, f64::min) / 1e3);
            let times = format!("{host:.3} / {monitor:.1}");
            cells.insert((feature, mesh), [accesses.to_string(), times]);
            if !features.contains(&feature) {
                features.push(feature);
            }
        }
    }
    let titles = ["Accesses of each feature", "Milliseconds: on the host / trapped"];
    for (figure, title) in titles.into_iter().enumerate() {
        table::start(title, &format!("Feature | {}", meshes::columns()));
        for &feature in &features {
            let cell = |mesh| cells.get(&(feature, mesh)).map_or("refused", |cell| &cell[figure]);
            let row = MESHES.each_ref().map(cell);
            // Traffic makes no access to a register.
            if row != ["0"; 4] {
                println!("| {feature} | {} |", row.join(" | "));
            }
        }
    }
}

fn on_host(mesh: &str) -> Vec<Lap> {
    let (bus, mut laps) = (Recorder::new(meshes::design(mesh).model().unwrap()), Vec::new());
    let (nodes, mut start) = (&mut [Node::EMPTY; 2048], Instant::now());
    let lap = |feature: Option<_>, bus: &mut Recorder<_>| {
        let microseconds = start.elapsed().as_secs_f64() * 1e6;
        let accesses = std::mem::take(&mut bus.reads) + bus.writes.drain(..).count() as u64;
        laps.extend(feature.map(|feature| (feature, accesses, microseconds)));
        start = Instant::now();
    };
    tour::tour(bus, nodes, |bus, traffic| send(&mut bus.bus, traffic), lap).unwrap();
    laps
}

/// Sends traffic by calling the model, where the image `timed` uses real instructions.
fn send(model: &mut Model, traffic: Traffic) {
    let core = model.mesh().built(NodeKind::RnF)[0];
    let request = Request { caching: Caching::None, ..Request::new(core.id(), DRAM) };
    let mut transact = |op| model.transact(&request, op).unwrap().value;
    match traffic {
        Traffic::Atomic => _ = transact(Op::Atomic(Atomic::Store(AtomicOp::Add, 1))),
        Traffic::ExclusivePair => {
            let old = transact(Op::LoadExclusive);
            transact(Op::StoreExclusive(old + 1));
        }
        Traffic::Shootdown => {
            let (mut network, core) = (model.dvm(), dvm::Requester::rnf(core.logical_id()));
            let sent = network.send(core, &dvm::Operation::tlbi(0), 0).unwrap();
            network.sync(core, sent.at).unwrap();
        }
    }
}

pub fn trap() {
    let columns = "Mesh | Empty trap, ns | Read | Ratio | Write | Ratio | Target";
    table::start("A trapped register access", columns);
    for (mesh, name) in MESHES.iter().zip(meshes::columns().split(" | ")) {
        let times = run(AARCH64.image("trap_cost"), &["--mesh", &meshes::dump(mesh)]);
        let [empty, read, write] = ["empty trap: ", "register read: ", "register write: "]
            .map(|label| times.exits(0).number_after(label));
        let [of_read, of_write] = [read / empty, write / empty];
        let target = at_most(of_read.max(of_write), 1.5);
        println!(
            "| {name} | {empty} | {read} | {of_read:.2} | {write} | {of_write:.2} | {target} |"
        );
    }
}
