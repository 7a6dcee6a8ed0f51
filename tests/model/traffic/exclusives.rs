use cmn700::pmu::{Pmu, event};
use cmn700::regs::{ReadWriteable, hni::por_hni_cfg_ctl};

use super::*;

/// Through a home's monitors, through its snoop filter, and through an I/O home's monitors.
const ROUTES: [(u64, Caching); 3] =
    [(DRAM, Caching::None), (DRAM + 4096, Caching::Private), (DEVICE, Caching::None)];

fn load(cmn: &mut Driver, request: &Request) -> bool {
    send(cmn, request, Op::LoadExclusive).exclusive_ok
}

fn store(cmn: &mut Driver, request: &Request, value: u128) -> bool {
    send(cmn, request, Op::StoreExclusive(value)).exclusive_ok
}

#[test]
fn of_two_rivals_the_first_to_store_wins() {
    let cmn = &mut chip();
    for (address, caching) in ROUTES {
        let first = core(cmn, 0, address, caching);
        for rival in [core(cmn, 1, address, caching), Request { lpid: 1, ..first }] {
            assert!(load(cmn, &first) && load(cmn, &rival));
            assert_eq!([store(cmn, &rival, 5), store(cmn, &first, 6)], [true, false]);
            assert!(!store(cmn, &rival, 7), "a watch serves one store");
            assert_eq!(send(cmn, &first, Op::Read).value, 5);
        }
    }
    let statistics = cmn.model().statistics();
    assert_eq!((statistics.exclusives, statistics.exclusive_failures), (30, 12));
    assert_clean(cmn.model());
}

#[test]
fn a_write_to_the_line_ends_a_watch_and_nothing_else_does() {
    let cmn = &mut chip();
    for (address, caching) in ROUTES {
        let watcher = core(cmn, 0, address, caching);
        for (offset, op, stands) in
            [(0, Op::Read, true), (64, Op::Write(1), true), (56, Op::Write(1), false)]
        {
            let other = core(cmn, 1, address + offset, caching);
            load(cmn, &watcher);
            send(cmn, &other, op);
            assert_eq!(store(cmn, &watcher, 1), stands, "{op:?} at {offset}, {caching:?}");
        }
    }
}

#[test]
fn a_monitored_pair_must_agree_in_address_size_and_processor() {
    let cmn = &mut chip();
    let request = core(cmn, 0, DRAM, Caching::None);
    for other in [
        Request { address: DRAM + 8, ..request },
        Request { bytes: 4, ..request },
        Request { lpid: 1, ..request },
    ] {
        load(cmn, &request);
        assert!(!store(cmn, &other, 1), "{other:?}");
    }
}

#[test]
fn monitors_run_out_at_the_count_that_the_node_reports() {
    let mut design = small(Revision::R3);
    design.parameters.exclusive_monitors = Some(5);
    design.parameters.io_exclusive_monitors = 3;
    let cmn = &mut bring_up(&design, NodeKind::SnF);
    let mut pmu = Pmu::claim(cmn).unwrap();
    let overflows = pmu.add(cmn, event::hnf_excl_mon_ovfl).unwrap();
    for ((address, caching), capacity) in ROUTES.into_iter().zip([5, 8, 3]) {
        let cores: Vec<_> = (0..8).map(|number| core(cmn, number, address, caching)).collect();
        let watched = cores.iter().filter(|request| load(cmn, request)).count();
        assert_eq!(watched, capacity);
        let overflow = (capacity < 8).then_some(Rule::Traffic(Hazard::MonitorOverflow));
        assert_eq!(broken_rules(cmn.model()).pop(), overflow);
        assert_eq!(store(cmn, &cores[7], 1), capacity == 8);
        store(cmn, &cores[0], 1);
        assert!(load(cmn, &cores[7]), "a store frees the monitors");
    }
    assert_eq!(cmn.model().statistics().monitor_overflows, 8);
    assert_eq!(pmu.read(cmn, &overflows).unwrap(), 3);
}

#[test]
fn a_snoopable_watch_ends_with_the_copy() {
    let mut design = small(Revision::R1);
    (design.parameters.snoop_filter_way_kib, design.parameters.snoop_filter_ways) = (32, 1);
    let cmn = &mut bring_up(&design, NodeKind::SnF);
    let (watcher, other) =
        (core(cmn, 0, DRAM, Caching::Private), core(cmn, 1, DRAM, Caching::Private));
    load(cmn, &watcher);
    send(cmn, &watcher, Op::Evict);
    assert!(!store(cmn, &watcher, 1));

    send(cmn, &watcher, Op::Write(9));
    load(cmn, &watcher);
    for line in 1..8192 {
        send(cmn, &Request { address: DRAM + line * LINE, ..other }, Op::Read);
    }
    assert!(!store(cmn, &watcher, 1), "the snoop filter has evicted the line");
    assert_eq!(send(cmn, &other, Op::Read).value, 9);
}

#[test]
fn an_io_requester_has_only_non_cacheable_exclusives() {
    let cmn = &mut chip();
    let cached = Request::new(ids(cmn, NodeKind::RnD)[0], DRAM);
    let refusal = Err(TrafficError::Refused(Hazard::SnoopableExclusive));
    assert_eq!(cmn.model().transact(&cached, Op::LoadExclusive), refusal);
    let uncached = Request { caching: Caching::None, ..cached };
    assert!(load(cmn, &uncached) && store(cmn, &uncached, 1));
}

#[test]
fn a_pcie_home_rejects_exclusives_unless_told_not_to() {
    let cmn = &mut chip();
    let request = core(cmn, 0, PCIE, Caching::None);
    let refusal = Err(TrafficError::Refused(Hazard::ExclusiveToPcie));
    assert_eq!(cmn.model().transact(&request, Op::LoadExclusive), refusal);
    let home = cmn.mesh().all(NodeKind::HnP).next().unwrap();
    cmn.register(home, por_hni_cfg_ctl)
        .unwrap()
        .modify(por_hni_cfg_ctl::disable_hnp_excl_err.val(1));
    assert!(cmn.model().transact(&request, Op::LoadExclusive).is_ok());
}
