use std::ops::Range;

use cmn700::mpam::{ErrorCode, Monitor, Mpam, Partition, Space, Watch};
use cmn700::pmu::{Pmu, event};

use super::*;

const NEIGHBOUR: Label = Label::partition(0);
const STREAMER: Label = Label::partition(1);

/// Reads these lines of DRAM, and counts the hits.
fn touch(cmn: &mut Driver, label: Label, lines: Range<u64>) -> u64 {
    let request = Request { label, ..core(cmn, 0, 0, Caching::System) };
    let read = |line| send(cmn, &Request { address: DRAM + line * LINE, ..request }, Op::Read);
    lines.map(read).filter(|response| response.cache_hit).count() as u64
}

fn flood(cmn: &mut Driver, label: Label) {
    touch(cmn, label, 1 << 20..(1 << 20) + 4 * CACHE_LINES);
}

fn lines_held(cmn: &mut Driver, space: Space, partid: u16, pmg: Option<u8>) -> u64 {
    let monitor = Monitor { space, number: 1 };
    cmn.set_monitor(monitor, Some(Watch { partid, pmg })).unwrap();
    cmn.occupancy(monitor).unwrap() / LINE
}

fn partitioned(partitions: &[Partition]) -> Driver {
    let mut cmn = chip();
    cmn.apply(&Mpam { partitions, ..Mpam::KEEP }).unwrap();
    cmn
}

const fn portions(id: u16, portions: u16) -> Partition {
    Partition { portions: Some(portions), ..Partition::new(id) }
}

const fn capped(id: u16, percent: u8) -> Partition {
    Partition { max_percent: Some(percent), ..Partition::new(id) }
}

#[test]
fn a_stream_evicts_its_neighbour_until_the_cache_is_partitioned() {
    let survivors = |cmn: &mut Driver| {
        assert_eq!(touch(cmn, NEIGHBOUR, 0..512), 0);
        flood(cmn, STREAMER);
        assert_clean(cmn.model());
        touch(cmn, NEIGHBOUR, 0..512)
    };
    assert!(survivors(&mut chip()) < 50);
    assert_eq!(survivors(&mut partitioned(&[portions(0, 0xff00), portions(1, 0x00ff)])), 512);
    assert!(survivors(&mut partitioned(&[capped(1, 50)])) > 490);
}

#[test]
fn a_partition_fills_exactly_its_portions() {
    for (bitmap, lines) in [(0xffff, 4096), (0x00ff, 2048), (0x8101, 768)] {
        let cmn = &mut partitioned(&[portions(1, bitmap)]);
        flood(cmn, STREAMER);
        assert_eq!(lines_held(cmn, Space::NonSecure, 1, None), lines, "{bitmap:#x}");
    }
}

#[test]
fn a_partition_stays_between_its_soft_and_hard_limits() {
    // A quarter is 1024 lines, and its soft limit 896. An eighth has no soft limit.
    for (percent, lines, hard, soft) in [
        (100, 4096..=4096, false, false),
        (25, 896..=1024, false, true),
        (12, 480..=480, true, true),
        (0, 0..=0, true, true),
    ] {
        let cmn = &mut partitioned(&[capped(1, percent)]);
        let mut pmu = Pmu::claim(cmn).unwrap();
        let events = [event::hnf_mpam_hardlim, event::hnf_mpam_softlim];
        let counters = events.map(|event| pmu.add(cmn, event).unwrap());
        flood(cmn, STREAMER);
        let held = lines_held(cmn, Space::NonSecure, 1, None);
        assert!(lines.contains(&held), "{percent}%: {held}");
        assert_eq!(counters.map(|counter| pmu.read(cmn, &counter).unwrap() > 0), [hard, soft]);
    }
}

#[test]
fn limits_act_only_while_they_are_enforced() {
    for (enforce_portions, enforce_capacity, lines) in
        [(false, false, 4096), (true, false, 2048), (false, true, 480)]
    {
        let cmn = &mut chip();
        cmn.set_partition(&Partition { max_percent: Some(12), ..portions(1, 0x00ff) }).unwrap();
        let [enforce_portions, enforce_capacity] = [enforce_portions, enforce_capacity].map(Some);
        cmn.apply(&Mpam { partitions: &[], enforce_portions, enforce_capacity }).unwrap();
        flood(cmn, STREAMER);
        assert_eq!(lines_held(cmn, Space::NonSecure, 1, None), lines);
    }
}

#[test]
fn secure_and_non_secure_partitions_have_their_own_limits() {
    let cmn = &mut partitioned(&[Partition { space: Space::Secure, ..portions(1, 0x0001) }]);
    flood(cmn, Label { space: Space::Secure, ..STREAMER });
    touch(cmn, STREAMER, 0..1000);
    let held = [Space::Secure, Space::NonSecure].map(|space| lines_held(cmn, space, 1, None));
    assert_eq!(held, [256, 1000]);
}

#[test]
fn a_monitor_counts_one_partition_or_one_of_its_groups() {
    let cmn = &mut chip();
    touch(cmn, Label::partition(3), 0..10);
    touch(cmn, Label { pmg: 1, ..Label::partition(3) }, 10..30);
    touch(cmn, Label::partition(4), 25..70);
    let watches = [(3, None), (3, Some(0)), (3, Some(1)), (4, None), (5, None)];
    assert_eq!(
        watches.map(|(partid, pmg)| lines_held(cmn, Space::NonSecure, partid, pmg)),
        [30, 10, 20, 40, 0]
    );
}

#[test]
fn a_label_out_of_range_is_logged_and_replaced() {
    let cmn = &mut chip();
    for (label, code, served_as) in [
        (Label::partition(16), ErrorCode::RequestPartid, 0),
        (Label { pmg: 2, ..Label::partition(15) }, ErrorCode::RequestGroup, 15),
    ] {
        touch(cmn, label, label.partid.into()..u64::from(label.partid) + 1);
        assert_eq!(broken_rules(cmn.model()), [Rule::Traffic(Hazard::LabelOutOfRange)]);
        let error = cmn.take_mpam_error(Space::NonSecure).unwrap().unwrap();
        assert_eq!(
            (error.code, error.partid_or_monitor, error.pmg),
            (code, label.partid, label.pmg)
        );
        assert_eq!(lines_held(cmn, Space::NonSecure, served_as, Some(0)), 1);
    }
}
