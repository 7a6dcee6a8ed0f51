//! Each control of what the requesters are told, changed through the driver.

use cmn700::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};

use super::*;

/// Limits that a queue in use always reaches, and that one reaches only when it is full.
const ALWAYS: Limits = Limits([0; 3]);
const WHEN_FULL: Limits = Limits([32; 3]);

fn configured(settings: CBusy) -> Driver {
    let mut cmn = chip();
    cmn.apply(&CBusy { throttle: Some(Throttle::Off), ..settings }).unwrap();
    cmn
}

/// One RN-F keeps `outstanding` requests to one line at its home. Each takes so long there that
/// the last answer's successor has always arrived.
fn pile(cmn: &Driver, requester: NodeKind, outstanding: u16) -> Group {
    let group = Group::new(ids(cmn, requester)[..1].to_vec(), Pattern::Stream, DRAM..DRAM + LINE);
    Group { outstanding, ..group }
}

fn slow() -> Timing {
    Timing { lookup: 100, ..heedless() }
}

#[test]
fn the_level_is_how_many_limits_the_occupancy_has_reached() {
    let at_reset = [(7, 0), (8, 1), (15, 1), (16, 2), (23, 2), (24, 3)];
    let lowered = [(1, 0), (2, 1), (4, 1), (5, 2), (6, 3), (32, 3)];
    for (limits, cases) in [(None, at_reset), (Some(Limits([2, 5, 6])), lowered)] {
        for (outstanding, level) in cases {
            let cmn = &mut configured(CBusy { limits, ..CBusy::KEEP });
            let group = pile(cmn, NodeKind::RnF, outstanding);
            assert_eq!(usual(run(cmn, 500, &[group], slow()).cbusy_levels), level, "{outstanding}");
        }
    }
}

#[test]
fn settings_reach_only_the_chosen_homes() {
    let cmn = &mut chip();
    let first = [cmn.mesh().homes().next().unwrap().id()];
    cmn.apply(&CBusy { homes: Homes::List(&first), limits: Some(ALWAYS), ..CBusy::KEEP }).unwrap();
    let group = Group { range: DRAM..DRAM + 1024 * LINE, ..pile(cmn, NodeKind::RnF, 1) };
    assert_eq!(run(cmn, 1024, &[group], slow()).cbusy_levels, [512, 0, 0, 512]);
}

#[test]
fn write_limits_judge_reads_and_writes_apart() {
    // Nine reads and four writes are in the queue.
    for (write_limits, levels) in
        [(WriteLimits::Shared, [2, 2]), (WriteLimits::Separate(Limits([2, 3, 4])), [1, 3])]
    {
        let limits = Some(Limits([8, 12, 24]));
        let cmn =
            &mut configured(CBusy { limits, write_limits: Some(write_limits), ..CBusy::KEEP });
        let writes = Group { write_percent: 100, ..pile(cmn, NodeKind::RnF, 4) };
        let groups = [pile(cmn, NodeKind::RnF, 9), writes];
        let results = run(cmn, 1000, &groups, slow());
        assert_eq!([0, 1].map(|group| usual(results.groups[group].cbusy_levels)), levels);
    }
}

#[test]
fn the_source_is_the_home_or_memory_or_the_higher() {
    for (source, levels) in
        [(Source::Home, [3, 0]), (Source::Memory, [0, 3]), (Source::Highest, [3, 3])]
    {
        let settings = |limits| CBusy {
            source: Some(source),
            limits: Some(limits),
            window: Some(128),
            ..CBusy::KEEP
        };
        let busy_home = &mut configured(settings(ALWAYS));
        let group = pile(busy_home, NodeKind::RnF, 1);
        let busy_home = run(busy_home, 500, &[group], heedless());

        let busy_memory = &mut configured(settings(WHEN_FULL));
        let group = Group { outstanding: 3, ..stream(busy_memory) };
        let shallow = Timing { memory_queue: 4.try_into().ok(), ..heedless() };
        let busy_memory = run(busy_memory, 4000, &[group], shallow);
        assert_eq!([busy_home, busy_memory].map(|results| usual(results.cbusy_levels)), levels);
    }
}

#[test]
fn per_partition_spares_a_partition_that_leaves_memory_alone() {
    for (per_partition, levels) in [(false, [3, 3]), (true, [3, 0])] {
        let settings = CBusy { source: Some(Source::Memory), window: Some(128), ..CBusy::KEEP };
        let cmn = &mut configured(CBusy { per_partition: Some(per_partition), ..settings });
        let quiet = Group { label: Label::partition(2), ..pile(cmn, NodeKind::RnF, 1) };
        run(cmn, 1, std::slice::from_ref(&quiet), heedless());
        let groups =
            [Group { label: Label::partition(1), caching: Caching::None, ..stream(cmn) }, quiet];
        let results = run(cmn, 8000, &groups, heedless());
        assert_eq!([0, 1].map(|group| usual(results.groups[group].cbusy_levels)), levels);
    }
}

#[test]
fn the_third_bit_follows_the_requesters_or_the_watermark() {
    use NodeKind::{RnF, RnI};
    // Ten requests are in the queue, from one RN-F or from an RN-F and an RN-I.
    for (meaning, second, set) in [
        (MultiSource::AllRequesters, RnF, false),
        (MultiSource::AllRequesters, RnI, true),
        (MultiSource::ExcludeRni, RnI, false),
        (MultiSource::Watermark(9), RnF, true),
        (MultiSource::Watermark(10), RnI, false),
    ] {
        let cmn = &mut configured(CBusy { multi_source: Some(meaning), ..CBusy::KEEP });
        let groups = [pile(cmn, RnF, 5), pile(cmn, second, 5)];
        let count = run(cmn, 500, &groups, slow()).cbusy_multi_source;
        assert!(
            if set { count > 480 } else { count == 0 },
            "{meaning:?} with an {second}: {count}"
        );
    }
}

#[test]
fn a_bridge_reports_by_its_own_limits() {
    for (sbsx_limits, level) in [(None, 0), (Some(Limits([1, 1, 20])), 2)] {
        let cmn = &mut bring_up(&small(Revision::R1), NodeKind::Sbsx);
        cmn.apply(&CBusy { sbsx_limits, ..CBusy::KEEP }).unwrap();
        let group = Group { outstanding: 2, ..stream(cmn) };
        assert_eq!(usual(run(cmn, 500, &[group], heedless()).memory_cbusy_levels), level);
    }
}

#[test]
fn cores_that_heed_the_level_wait_less() {
    let [heeding, untold] = [ALWAYS, WHEN_FULL].map(|limits| {
        let cmn = &mut configured(CBusy { limits: Some(limits), ..CBusy::KEEP });
        let group = pile(cmn, NodeKind::RnF, 20);
        run(cmn, 2000, &[group], Timing { lookup: 100, ..Timing::default() }).mean_latency
    });
    assert!(
        (990.0..1020.0).contains(&heeding) && (1980.0..2020.0).contains(&untold),
        "{heeding} {untold}"
    );
}
