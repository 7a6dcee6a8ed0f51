//! The speed of the model's traffic, and its use of memory, each beside its target.

use std::hint::black_box;

use cmn700::NodeId;
use cmn700::mesh::NodeKind;
use cmn700::model::Model;
use cmn700::model::dvm::{Operation, Requester};
use cmn700::model::traffic::{
    Atomic, AtomicOp, Caching, Group, LINE, Op, Pattern, Request, Simulation, Timing, Workload,
};
use cpu_time::ThreadTime;
use fastrand::Rng;
use peak_alloc::PeakAlloc;

use crate::accesses::bring_up;
use crate::meshes::design;
use crate::meshes::{self, MESHES};
use crate::table::{self, at_least, at_most};
use crate::tour::DRAM;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// A name, and what runs it and returns how many transactions or snoops that was.
type Case = (&'static str, fn(&mut Model) -> u64);

pub fn measure() {
    let untimed: [Case; 6] = [
        ("routing alone", routes),
        ("reads, writes and atomics in 1 MiB", |chip| mix(chip, 1 << 20, Caching::System)),
        ("the same, Non-cacheable", |chip| mix(chip, 1 << 20, Caching::None)),
        ("exclusive pairs", exclusives),
        ("snoops of a line that all cores share", broadcasts),
        ("snoops of TLB shootdowns", shootdowns),
    ];
    let timed: [Case; 4] = [
        ("stream", |chip| simulate(chip, Pattern::Stream, 1 << 30, 1_000_000)),
        ("the same, until every cache is full", |chip| {
            simulate(chip, Pattern::Stream, 1 << 30, 4_000_000)
        }),
        ("random in 1 MiB", |chip| simulate(chip, Pattern::Random, 1 << 20, 1_000_000)),
        ("atomics in 4 KiB", |chip| simulate(chip, Pattern::Atomic, 1 << 12, 1_000_000)),
    ];
    let chips = MESHES.each_ref().map(|mesh| bring_up(design(mesh)));
    let columns = format!("Case | {} | Target | Ratio | Target", meshes::columns());
    table::start("Traffic, in millions a second", &columns);
    for (kind, target, cases) in [("Untimed", 10.0, &untimed[..]), ("Timed", 2.0, &timed[..])] {
        for (name, case) in cases {
            let rates @ [small, _, large, _] = chips.each_ref().map(|chip| best_rate(chip, *case));
            let target = at_least(rates.into_iter().fold(f64::MAX, f64::min), target);
            let (rates, ratio) =
                (rates.map(|rate| format!("{rate:.1}")).join(" | "), small / large);
            println!(
                "| {kind}: {name} | {rates} | {target} | {ratio:.2} | {} |",
                at_most(ratio, 2.0)
            );
        }
    }
    // Both runs are long enough to fill the caches.
    let [short, long] = [500_000, 5_000_000].map(|transactions| {
        let mut chip = chips[0].clone();
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        simulate(&mut chip, Pattern::Stream, 1 << 36, transactions);
        (HEAP.peak_usage() - before) >> 10
    });
    println!(
        "\nPeak heap of a 3x3 stream: {short} KiB for 0.5 M transactions, {long} KiB for 5 M (target: no growth)"
    );
}

/// The best of three runs, in millions a second of processor time, which other work disturbs least.
fn best_rate(chip: &Model, case: fn(&mut Model) -> u64) -> f64 {
    let rates = (0..3).map(|_| {
        let (mut chip, start) = (chip.clone(), ThreadTime::now());
        case(&mut chip) as f64 / start.elapsed().as_secs_f64() / 1e6
    });
    rates.fold(0.0, f64::max)
}

fn cores(chip: &Model) -> Vec<NodeId> {
    chip.mesh().all(NodeKind::RnF).map(|rnf| rnf.id()).collect()
}

fn send(chip: &mut Model, request: &Request, op: Op) -> u16 {
    black_box(chip.transact(request, op).unwrap()).snoops
}

fn routes(chip: &mut Model) -> u64 {
    const COUNT: u64 = 2_000_000;
    let (cores, mut rng) = (cores(chip), Rng::new());
    for _ in 0..COUNT {
        black_box(chip.route(cores[rng.usize(..cores.len())], DRAM + rng.u64(..DRAM)).unwrap());
    }
    COUNT
}

fn mix(chip: &mut Model, bytes: u64, caching: Caching) -> u64 {
    const COUNT: u64 = 2_000_000;
    let ops = [Op::Read, Op::Read, Op::Write(1), Op::Atomic(Atomic::Load(AtomicOp::Add, 1))];
    let (cores, mut rng) = (cores(chip), Rng::new());
    for _ in 0..COUNT {
        let request =
            Request::new(cores[rng.usize(..cores.len())], DRAM + 8 * rng.u64(..bytes / 8));
        send(chip, &Request { caching, ..request }, ops[rng.usize(..ops.len())]);
    }
    COUNT
}

fn exclusives(chip: &mut Model) -> u64 {
    const PAIRS: usize = 1_000_000;
    let mut rng = Rng::new();
    for &core in cores(chip).iter().cycle().take(PAIRS) {
        let request = Request {
            caching: Caching::Private,
            ..Request::new(core, DRAM + LINE * rng.u64(..256))
        };
        send(chip, &request, Op::LoadExclusive);
        send(chip, &request, Op::StoreExclusive(1));
    }
    2 * PAIRS as u64
}

/// Each snoop is charged with the read that made its sharer one. The write counts as one too.
fn broadcasts(chip: &mut Model) -> u64 {
    let (cores, mut snoops) = (cores(chip), 0);
    while snoops < 2_000_000 {
        for &core in &cores {
            send(
                chip,
                &Request { caching: Caching::Private, ..Request::new(core, DRAM) },
                Op::Read,
            );
        }
        snoops += 1 + u64::from(send(chip, &Request::new(cores[0], DRAM), Op::Write(1)));
    }
    snoops
}

fn shootdowns(chip: &mut Model) -> u64 {
    let mut senders = (0..cores(chip).len() as u16).cycle().map(Requester::rnf);
    let (mut network, mut snoops, mut cycle) = (chip.dvm(), 0, 0);
    while let Some(sender) = senders.next().filter(|_| snoops < 4_000_000) {
        let sent = network.send(sender, black_box(&Operation::tlbi(5)), cycle).unwrap();
        let synced = network.sync(sender, sent.at).unwrap();
        // A generated mesh may have nobody to snoop.
        (snoops, cycle) = (snoops + u64::from(sent.snoops + synced.snoops).max(2), synced.at);
    }
    snoops
}

fn simulate(chip: &mut Model, pattern: Pattern, bytes: u64, transactions: u64) -> u64 {
    let group = Group { write_percent: 30, ..Group::new(cores(chip), pattern, DRAM..DRAM + bytes) };
    let workload = Workload { transactions, groups: vec![group] };
    let simulation =
        Simulation::new(chip, &workload, Timing::default(), fastrand::u64(..)).unwrap();
    simulation.finish().unwrap().transactions
}
