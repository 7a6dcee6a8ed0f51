//! What must hold of any simulation.

use cmn700::cbusy::{CBusy, Throttle};
use cmn700::dvm::Dvm;
use fastrand::Rng;

use super::*;

fn random_run(seed: u64, workload_seed: u64) -> (Results, Driver) {
    let rng = &mut Rng::with_seed(seed);
    let mut design = small([Revision::R1, Revision::R3][rng.usize(..2)]);
    design.parameters.queue_depth = [24, 32, 64][rng.usize(..3)];
    let mut cmn = bring_up(&design, [NodeKind::SnF, NodeKind::Sbsx][rng.usize(..2)]);
    let modes =
        [Throttle::Off, Throttle::Static { limits: None }, Throttle::Dynamic { step: Some(8) }];
    cmn.apply(&CBusy { throttle: rng.choice(modes), window: Some(128), ..CBusy::KEEP }).unwrap();
    let groups = (0..4).map(|_| {
        let pattern = rng.choice([Pattern::Stream, Pattern::Random, Pattern::Atomic]).unwrap();
        let kind = rng.choice([NodeKind::RnF, NodeKind::RnF, NodeKind::RnD]).unwrap();
        let base = if pattern == Pattern::Random && rng.u8(..4) == 0 { DEVICE } else { DRAM };
        Group {
            write_percent: rng.u8(..=100),
            outstanding: rng.u16(1..40),
            gap: rng.u16(..8),
            caching: rng.choice([Caching::None, Caching::System, Caching::Private]).unwrap(),
            ..Group::new(ids(&cmn, kind), pattern, base..base + (LINE << rng.u32(..19)))
        }
    });
    let workload = Workload { transactions: 4000, groups: groups.collect() };
    let timing = Timing {
        memory: rng.u16(..2000),
        memory_interval: rng.u16(..20),
        memory_queue: rng.u16(..12).try_into().ok(),
        lookup: rng.u16(..20),
        ..Timing::default()
    };
    let simulation = Simulation::new(cmn.model(), &workload, timing, workload_seed).unwrap();
    (simulation.finish().unwrap(), cmn)
}

#[test]
fn every_transaction_completes_and_the_queues_obey_littles_law() {
    for seed in 0..16 {
        let (results, mut cmn) = random_run(seed, seed);
        let served = cmn.model().statistics().transactions;
        assert_eq!(
            [results.transactions, results.homes.requests, served],
            [4000; 3],
            "seed {seed}"
        );
        assert_eq!(results.memory_cbusy_levels.iter().sum::<u64>(), results.memory.requests);
        for queue in [results.homes, results.memory] {
            let rate = queue.requests as f64 / results.cycles as f64;
            let held = queue.mean_occupancy * queue.nodes as f64;
            assert!((held - rate * queue.mean_stay).abs() < 1e-6, "seed {seed}: {queue:?}");
            assert!(queue.mean_occupancy <= queue.depth.into());
        }
        assert_clean(cmn.model());
    }
}

#[test]
fn throughput_times_latency_is_what_the_cores_keep_in_flight() {
    let cmn = &mut chip();
    let group = Group { gap: 0, ..stream(cmn) };
    let results = run(cmn, 20_000, &[group], heedless());
    let in_flight = results.throughput * results.mean_latency;
    assert!((127.0..=128.0).contains(&in_flight), "{in_flight}");
}

#[test]
fn memory_serves_no_faster_than_its_interval() {
    let cmn = &mut chip();
    let group = stream(cmn);
    let results = run(cmn, 5000, &[group], Timing { memory_interval: 10, ..heedless() });
    assert!((50_000..50_200).contains(&results.cycles), "{}", results.cycles);
}

#[test]
fn an_idle_mesh_answers_in_the_sum_of_the_delays() {
    let cmn = &mut chip();
    // The core shares a crosspoint with both homes, and memory is on the next one.
    let group = Group {
        outstanding: 1,
        ..Group::new(ids(cmn, NodeKind::RnF)[..1].to_vec(), Pattern::Stream, DRAM..DRAM + 8 * LINE)
    };
    let timing = Timing { hop: 3.try_into().unwrap(), lookup: 10, memory: 200, ..heedless() };
    let [misses, hits] = [(); 2].map(|()| run(cmn, 8, std::slice::from_ref(&group), timing));
    assert_eq!((misses.mean_latency, misses.p99_latency), (228.0, 228));
    assert_eq!((hits.mean_latency, hits.cache_hits, hits.memory.requests), (16.0, 8, 0));
}

#[test]
fn the_seed_decides_the_run() {
    let [first, again, other] = [1, 1, 2].map(|seed| random_run(3, seed).0);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_shootdown_snoops_every_other_core_and_is_quicker_with_early_completion() {
    let [late, early] = [false, true].map(|early| {
        let cmn = &mut chip();
        cmn.apply(&Dvm { early_completion: Some(early), ..Dvm::KEEP }).unwrap();
        let sender =
            Group::new(ids(cmn, NodeKind::RnF)[..1].to_vec(), Pattern::Shootdown, 0..1 << 20);
        run(cmn, 170, &[sender], Timing::default())
    });
    // Seven RN-Fs and three RN-Ds.
    assert_eq!((late.snoops, early.snoops), (1700, 1700));
    assert!(early.cycles < late.cycles && early.mean_latency < late.mean_latency);
}

#[test]
fn a_workload_that_cannot_run_says_why() {
    let cmn = &mut chip();
    let good = stream(cmn);
    let groups = [
        Group { requesters: vec![NodeId(0x7ff)], ..good.clone() },
        Group { range: DRAM..DRAM, ..good.clone() },
        Group { range: DRAM..DRAM + 65, ..good.clone() },
        Group { pattern: Pattern::Atomic, ..good.clone() },
        Group { outstanding: 0, ..good.clone() },
        Group { write_percent: 101, ..good.clone() },
        Group { requesters: ids(cmn, NodeKind::RnI), pattern: Pattern::Shootdown, ..good.clone() },
    ];
    let faults = groups.map(|group| {
        let workload = Workload { transactions: 1, groups: vec![group] };
        Simulation::new(cmn.model(), &workload, heedless(), 1).err().unwrap()
    });
    crate::transcript::expect("workload-faults", faults);
}
