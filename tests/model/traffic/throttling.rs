//! Each control of throttling, against a memory node with 32 entries that two homes overload.

use cmn700::cbusy::{CBusy, Throttle};
use cmn700::pmu::{Pmu, event};
use cmn700::sam::{Properties, Stripe};

use super::*;

fn throttled(throttle: Throttle) -> CBusy<'static> {
    CBusy { throttle: Some(throttle), ..CBusy::KEEP }
}

fn dynamic(step: u8) -> CBusy<'static> {
    throttled(Throttle::Dynamic { step: Some(step) })
}

fn overload(revision: Revision, settings: CBusy, transactions: u64) -> Results {
    let cmn = &mut bring_up(&small(revision), NodeKind::SnF);
    cmn.apply(&settings).unwrap();
    let group = stream(cmn);
    run(cmn, transactions, &[group], heedless())
}

/// The homes' mean limit at the end of a run.
fn last_limit(results: &Results) -> f64 {
    results.samples.last().unwrap().read_limit
}

#[test]
fn under_overload_throttling_cuts_retries_at_memory() {
    for revision in [Revision::R1, Revision::R3] {
        let [at_reset, off, fixed, stepped] = [
            CBusy::KEEP,
            throttled(Throttle::Off),
            throttled(Throttle::Static { limits: None }),
            dynamic(4),
        ]
        .map(|settings| overload(revision, settings, 16_000));
        assert_eq!(at_reset, off);
        assert!(off.memory.retries > 15_000 && off.throttled == 0, "{off:?}");
        for on in [fixed, stepped] {
            assert!(
                on.memory.retries < off.memory.retries / 2,
                "{revision:?}: {}",
                on.memory.retries
            );
            assert!(on.throttled > 0);
        }
    }
}

#[test]
fn the_dynamic_limit_falls_from_the_queue_depth_by_a_step_each_window() {
    // Each home gets 600 answers: two windows of 256, or four of 128.
    for (step, window, limit) in
        [(1, 256, 30.0), (2, 256, 28.0), (4, 256, 24.0), (8, 256, 16.0), (2, 128, 24.0)]
    {
        let results = overload(Revision::R3, CBusy { window: Some(window), ..dynamic(step) }, 1200);
        assert_eq!((results.samples[0].read_limit, last_limit(&results)), (32.0, limit));
    }
}

#[test]
fn the_dynamic_limit_stops_at_the_floor_and_rises_when_memory_is_idle() {
    let cmn = &mut chip();
    cmn.apply(&CBusy { window: Some(128), ..dynamic(8) }).unwrap();
    let group = stream(cmn);
    let tiny = Timing {
        memory_queue: 2.try_into().ok(),
        throttle_floor: 3.try_into().unwrap(),
        ..heedless()
    };
    assert_eq!(last_limit(&run(cmn, 2000, &[group], tiny)), 3.0);

    let results = overload(Revision::R3, CBusy { window: Some(128), ..dynamic(8) }, 4000);
    assert!(results.samples.windows(2).any(|pair| pair[1].read_limit > pair[0].read_limit));
}

#[test]
fn thresholds_set_the_level_and_the_level_picks_the_static_limit() {
    // With limits of 18 and more, memory stays full and every answer is at level 3.
    for (thresholds, limit) in [([64, 32, 16], 18.0), ([256; 3], 32.0)] {
        let settings = throttled(Throttle::Static { limits: Some([28, 22, 18]) });
        let results =
            overload(Revision::R3, CBusy { thresholds: Some(thresholds), ..settings }, 2000);
        assert_eq!(last_limit(&results), limit);
    }
    // A light load keeps a bridge at whichever level its limits say.
    for (limits, limit) in [([0, 99, 99], 28.0), ([0, 0, 99], 22.0), ([0, 0, 0], 18.0)] {
        let cmn = &mut bring_up(&small(Revision::R3), NodeKind::Sbsx);
        let settings = throttled(Throttle::Static { limits: Some([28, 22, 18]) });
        cmn.apply(&CBusy { sbsx_limits: Some(cmn700::cbusy::Limits(limits)), ..settings }).unwrap();
        let group = Group { outstanding: 1, ..stream(cmn) };
        assert_eq!(last_limit(&run(cmn, 1000, &[group], heedless())), limit);
    }
}

#[test]
fn reads_and_writes_are_throttled_apart() {
    let cmn = &mut chip();
    cmn.apply(&dynamic(4)).unwrap();
    let writes = Group { write_percent: 100, caching: Caching::None, ..stream(cmn) };
    let last = *run(cmn, 1200, &[writes], heedless()).samples.last().unwrap();
    assert_eq!((last.read_limit, last.write_limit), (32.0, 24.0));
}

#[test]
fn the_counters_see_the_retries_and_each_group_of_memory_nodes() {
    for second_group in [false, true] {
        let cmn = &mut chip();
        let only = [cmn.mesh().homes().next().unwrap().id()];
        let dram = [Dram { homes: Homes::List(&only), ..Dram::new(DRAM, DRAM) }];
        let nodes = ids(cmn, NodeKind::SnF);
        let properties = Some(Properties { second_group, ..Properties::NONE });
        let targets = [Target::new(nodes[0].0), Target { id: nodes[1], properties }];
        let map = AddressMap {
            dram: Some(&dram),
            memory: Some(Memory::Striped(&[Stripe::new(&targets)])),
            ..AddressMap::KEEP
        };
        // SAFETY: the model's memory is not this program's.
        unsafe { cmn.remap(&(map, dynamic(8))) }.unwrap();
        let mut pmu = Pmu::claim(cmn).unwrap();
        let events =
            [event::hnf_mc_retries, event::hnf_pocq_retry, event::hnf_sn_throttle_group1_read];
        let counters = events.map(|event| pmu.add_at(cmn, event, &only).unwrap());
        let group = stream(cmn);
        let results = run(cmn, 6000, &[group], heedless());
        let [memory, home, group1] = counters.map(|counter| pmu.read(cmn, &counter).unwrap());
        assert_eq!([memory, home], [results.memory.retries, results.homes.retries]);
        assert!(memory > 0 && home > 0 && results.throttled > group1);
        assert_eq!(group1 > 0, second_group);
    }
}
