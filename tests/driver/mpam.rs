//! MPAM partitions, monitors and errors.

use crate::support::*;
use cmn700::mesh::NodeKind::{self, HnF, MpamNonSecure, MpamSecure};
use cmn700::model::Model;
use cmn700::mpam::{ErrorCode, ErrorStatus, Monitor, Mpam, Partition, Space, Watch};
use cmn700::{Bus, Error, NodeId, Revision::*, Setting, Timeout};

const MONITOR: Monitor = Monitor { space: Space::NonSecure, number: 3 };

const fn section(partitions: &[Partition]) -> Mpam<'_> {
    Mpam { partitions, ..Mpam::KEEP }
}

const fn share(id: u16, portions: Option<u16>, max_percent: Option<u8>) -> Partition {
    Partition { portions, max_percent, ..Partition::new(id) }
}

/// `cpbm` and `cmax` of one PARTID, which must be the same in every page of this kind.
fn bank(cmn: &mut Driver, kind: NodeKind, partid: u64) -> (u64, u64) {
    cmn.mesh().all(kind).for_each(|page| cmn.model().write64(at(page, 0x1100), partid));
    (cmn.uniform(kind, 0x2000), cmn.uniform(kind, 0x1108))
}

#[test]
fn features_come_from_the_id_registers() {
    let mut design = small(R3);
    (design.parameters.partids, design.parameters.secure_partids) = (64, 4);
    let mut cmn = driver(design.model().unwrap());
    assert_eq!(
        (cmn.uniform(MpamSecure, 0x1000), cmn.uniform(MpamSecure, 0x1008)),
        (0x4301_003f, 0x1_0003)
    );
    for (space, max_partid) in [(Space::NonSecure, 63), (Space::Secure, 3)] {
        let it = cmn.mpam_features(space).unwrap();
        let found = (it.max_partid, it.max_pmg, it.portions, it.capacity_bits, it.monitors);
        assert_eq!(found, (max_partid, 1, 16, 7, 4));
    }
}

#[test]
fn each_partid_of_each_space_has_its_own_limits() {
    let secure = Partition { space: Space::Secure, ..share(1, Some(0x8000), Some(25)) };
    let partitions = [share(1, Some(0x00ff), Some(50)), share(15, Some(0xf0), None), secure];
    for revision in [R0, R1, R2, R3] {
        each_split(&small_model(revision), |cmn| {
            apply_checked(cmn, &section(&partitions));
            assert_eq!(cmn.uniform(HnF, 0xa00) >> 16 & 7, 0b110);
            assert_eq!(bank(cmn, MpamNonSecure, 1), (0x00ff, 0x8000));
            assert_eq!(bank(cmn, MpamSecure, 1), (0x8000, 0x4000));
            assert_eq!(bank(cmn, MpamNonSecure, 15).0, 0xf0);
            assert_eq!(bank(cmn, MpamSecure, 15).0, 0xffff);
            assert_eq!(cmn.partition(Space::NonSecure, 1), Ok(partitions[0]));
            assert_eq!(cmn.partition(Space::Secure, 1), Ok(secure));
            assert_eq!(cmn.partition(Space::NonSecure, 2), Ok(share(2, Some(0xffff), Some(100))));
        });
    }
}

#[test]
fn capacity_rounds_down_and_reads_back_as_given() {
    let mut cmn = driver(small_model(R1));
    for percent in 0..=100 {
        cmn.set_partition(&share(1, None, Some(percent))).unwrap();
        assert_eq!(cmn.partition(Space::NonSecure, 1).unwrap().max_percent, Some(percent));
    }
    for (revision, percent, cmax) in
        [(R1, 100, 0xfe00), (R3, 33, 0x5400), (R3, 1, 0x200), (R0, 100, 0xfc00), (R0, 34, 0x5400)]
    {
        let mut cmn = driver(small_model(revision));
        cmn.set_partition(&share(1, None, Some(percent))).unwrap();
        assert_eq!(bank(&mut cmn, MpamNonSecure, 1).1, cmax, "{revision} {percent}%");
        assert_clean(cmn.model());
    }
}

#[test]
fn only_the_limits_that_are_named_are_enforced() {
    let (portions, capacity) = ([share(1, Some(1), None)], [share(1, None, Some(10))]);
    for (config, bits) in [
        (section(&portions), 0b01),
        (section(&capacity), 0b10),
        (Mpam { enforce_portions: Some(false), ..section(&portions) }, 0b00),
        (Mpam { enforce_capacity: Some(true), ..Mpam::KEEP }, 0b10),
    ] {
        each_split(&small_model(R1), |cmn| {
            apply_checked(cmn, &config);
            assert_eq!(cmn.uniform(HnF, 0xa00), 0x5_0000_0000 | bits << 17);
            let read = cmn.mpam().unwrap();
            assert_eq!(
                [read.enforce_portions, read.enforce_capacity],
                [1, 2].map(|bit| Some(bits & bit != 0))
            );
        });
    }
}

#[test]
fn a_bad_partition_writes_nothing() {
    let outside = |setting, value, min, max| Error::OutOfRange {
        node: NodeId(0x20),
        setting,
        value,
        min,
        max,
    };
    for (partition, expected) in [
        (share(16, Some(1), None), outside(Setting::PartitionId, 16, 0, 15)),
        (share(2, Some(0), None), outside(Setting::Portions, 0, 1, 0xffff)),
        (share(2, None, Some(101)), outside(Setting::MaxPercent, 101, 0, 100)),
        (share(1, None, Some(10)), Error::Repeated { setting: Setting::PartitionId, value: 1 }),
    ] {
        assert_eq!(
            refusal(&small_model(R3), &section(&[share(1, Some(1), None), partition])),
            expected
        );
    }
    let mut without = small(R3);
    without.mpam = false;
    let error = refusal(&without.model().unwrap(), &section(&[share(1, Some(1), None)]));
    assert_eq!(error, Error::NotBuilt { node: NodeId(0), setting: Setting::Mpam });
}

#[test]
fn a_monitor_is_set_in_every_home() {
    each_split(&small_model(R3), |cmn| {
        for (watch, filter, control) in [
            (Watch { partid: 9, pmg: Some(1) }, 0x1_0009, 0x8003_0043),
            (Watch { partid: 2, pmg: None }, 0x2, 0x8001_0043),
        ] {
            cmn.set_monitor(MONITOR, Some(watch)).unwrap();
            let found = [0x1800, 0x1810, 0x1818].map(|offset| cmn.uniform(MpamNonSecure, offset));
            assert_eq!(found, [3, filter, control]);
            assert_eq!(cmn.monitor(MONITOR), Ok(Some(watch)));
        }
        assert_eq!(cmn.monitor(Monitor { number: 0, ..MONITOR }), Ok(None));
        cmn.set_monitor(MONITOR, None).unwrap();
        assert_eq!(
            cmn.occupancy(MONITOR),
            Err(Error::MonitorStopped { node: NodeId(0x20), monitor: 3 })
        );
        cmn.take_writes();
        for (number, partid, pmg) in [(4, 0, None), (0, 16, None), (0, 0, Some(2))] {
            let outcome =
                cmn.set_monitor(Monitor { number, ..MONITOR }, Some(Watch { partid, pmg }));
            assert!(matches!(outcome, Err(Error::OutOfRange { .. })), "{outcome:?}");
        }
        assert_eq!(cmn.take_writes(), []);
    });
}

#[test]
fn occupancy_is_summed_once_every_home_is_ready() {
    // Plain memory, so that the counts are whatever the test says.
    let mut cmn = discover(small(R1).image().unwrap());
    cmn.set_monitor(MONITOR, Some(Watch { partid: 1, pmg: None })).unwrap();
    cmn.set_timeout(Timeout::polls(3));
    let counts: Vec<_> = cmn.mesh().all(MpamNonSecure).map(|page| at(page, 0x1840)).collect();
    cmn.bus().set(counts[0], 0x7fff_ffc0);
    cmn.bus().set(counts[1], 0x8000_0080);
    let unconfirmed = |node, bytes| Err(Error::Unconfirmed { node: NodeId(node), bytes });
    assert_eq!(cmn.occupancy(MONITOR), unconfirmed(0x21, 0x8000_0040));
    cmn.bus().set(counts[0], 0x8000_0040);
    assert_eq!(cmn.occupancy(MONITOR), unconfirmed(0x20, 0xc0));
    cmn.bus().set(counts[0], 0x7fff_ffc0);
    cmn.bus().set(counts[1], 0x7fff_ffc0);
    assert_eq!(cmn.occupancy(MONITOR), Ok(0xffff_ff80));
}

#[test]
fn each_error_is_taken_once_and_the_interrupt_of_its_space_clears() {
    let mut image = small(R3).image().unwrap();
    // In the second home's Non-secure page, request PARTID 0x123 was out of range.
    image.set(0x13b_10f8, 0x8201_0123);
    let interrupts = [0x1c28, 0x1c30, 0x1c38, 0x1c40];
    interrupts.iter().zip(1..).for_each(|(&offset, raised)| image.set(offset, raised));
    each_split(&Model::new(&image).unwrap(), |cmn| {
        let raised = |cmn: &mut Driver| interrupts.map(|it| cmn.uniform(NodeKind::Root, it));
        assert_eq!(cmn.take_mpam_error(Space::Secure), Ok(None));
        assert_eq!(raised(cmn), [0, 0, 3, 4]);
        let (home, code) = (NodeId(0x21), ErrorCode::RequestPartid);
        let status =
            ErrorStatus { home, code, partid_or_monitor: 0x123, pmg: 1, overwritten: true };
        assert_eq!(cmn.take_mpam_error(Space::NonSecure), Ok(Some(status)));
        assert_eq!(
            status.to_string(),
            "home 0x21: a request's PARTID was out of range: number 291, group 1 (and more)"
        );
        assert_eq!(raised(cmn), [0; 4]);
        cmn.take_writes();
        assert_eq!((cmn.take_mpam_error(Space::NonSecure), cmn.take_writes()), (Ok(None), vec![]));
    });
}

#[test]
fn error_codes_have_the_architectures_numbers() {
    use ErrorCode::*;
    let codes =
        [SelectedPartid, RequestPartid, MonitorFilter, RequestGroup, SelectedMonitor, Other(6)];
    assert_eq!([1, 2, 3, 4, 5, 6].map(ErrorCode::from_number), codes.map(Some));
    assert_eq!(ErrorCode::from_number(0), None);
}

#[test]
fn pages_are_of_no_use_where_requests_carry_no_partid() {
    let mut image = small(R3).image().unwrap();
    image.set(0x900, image.get(0x900) & !(1 << 49));
    let error = refusal(&Model::new(&image).unwrap(), &section(&[share(1, Some(1), None)]));
    assert_eq!(error, Error::NotBuilt { node: NodeId(0), setting: Setting::Mpam });
}

#[test]
fn each_space_has_its_own_highest_partid() {
    let mut design = small(R3);
    (design.parameters.partids, design.parameters.secure_partids) = (64, 4);
    let model = design.model().unwrap();
    let secure = |id| Partition { space: Space::Secure, ..share(id, Some(1), None) };
    apply_checked(&mut driver(model.clone()), &section(&[secure(3), share(63, Some(1), None)]));
    let error = refusal(&model, &section(&[secure(4)]));
    assert!(matches!(error, Error::OutOfRange { value: 4, max: 3, .. }), "{error}");
}

#[test]
fn what_a_page_does_not_claim_is_absent_whatever_its_other_registers_hold() {
    // MPAMF_IDR without portions and capacity, and then MPAMF_MSMON_IDR without occupancy.
    for (id, monitor_id) in [(0x0001_000f, 0x8001_0000), (0x4001_000f, 0x8000_0000)] {
        let mut cmn = discover(small(R1).image().unwrap());
        for page in cmn.mesh().all(MpamNonSecure) {
            cmn.bus().set(at(page, 0x1000), id);
            cmn.bus().set(at(page, 0x1080), monitor_id);
        }
        let it = cmn.mpam_features(Space::NonSecure).unwrap();
        assert_eq!((it.portions, it.capacity_bits, it.monitors), (0, 0, 0));
        assert_eq!(cmn.partition(Space::NonSecure, 1), Ok(share(1, None, None)));
        for (config, setting) in [
            (section(&[share(1, Some(1), None)]), Setting::Portions),
            (section(&[share(1, None, Some(50))]), Setting::MaxPercent),
            (Mpam { enforce_portions: Some(true), ..Mpam::KEEP }, Setting::EnforcePortions),
            (Mpam { enforce_capacity: Some(true), ..Mpam::KEEP }, Setting::EnforceCapacity),
        ] {
            assert_eq!(cmn.apply(&config), Err(Error::NotBuilt { node: NodeId(0x20), setting }));
        }
    }
}

#[test]
fn only_what_withholds_some_of_the_cache_is_a_limit() {
    let features = driver(small_model(R1)).mpam_features(Space::NonSecure).unwrap();
    let limits = |portions, percent| share(1, Some(portions), Some(percent)).limits(features);
    assert_eq!(limits(0xffff, 100), None);
    assert_eq!(limits(0x7fff, 100), Some(share(1, Some(0x7fff), None)));
    assert_eq!(limits(0xffff, 99), Some(share(1, None, Some(99))));
}
