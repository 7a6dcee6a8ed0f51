//! The driver's counters.

use crate::support::*;
use cmn700::bus::Window;
use cmn700::mesh::{Geometry, NodeKind, PortType};
use cmn700::model::design::{Design, Port};
use cmn700::model::{Model, Split, View};
use cmn700::pmu::{Channel, Event, Exit, Pmu, Unit, event};
use cmn700::regs::root::por_info_global;
use cmn700::{Bus, Error, Node, NodeId, Revision, Setting};

const REQUESTS: Event = event::hnf_pocq_reqs_recvd;

/// Eight events that take one local counter each, at most four of them on one crosspoint.
const EIGHT: [Event; 8] = [
    event::dn_dvmop_tlbi,
    event::dn_dvmop_bpi,
    event::dn_dvmop_pici,
    event::dn_dvmop_vici,
    event::hnf_cache_miss,
    event::hnf_sf_hit,
    event::rnid_rrt_alloc,
    event::rnid_wrt_alloc,
];

fn two_domains() -> Model {
    Design::new(Geometry::new(3, 1).unwrap(), Revision::R1)
        .with(0, 0, [Port::one(PortType::HN_D), Port::one(PortType::RN_F)])
        .with(2, 0, [Port::one(PortType::HN_T), Port::one(PortType::HN_F)])
        .model()
        .unwrap()
}

fn homes(model: &Model) -> Vec<Node> {
    model.mesh().homes().collect()
}

#[test]
fn an_event_is_summed_over_its_nodes_from_non_secure_state() {
    for name in ["rdn2-cfg1", "rdn2-r3", "hns-r3"] {
        let mut model = model(name);
        model.set_view(View::NonSecure);
        let homes = homes(&model);
        each_split(&model, |cmn| {
            let mut pmu = Pmu::claim(cmn).unwrap();
            cmn.model().count(homes[0], REQUESTS, 999);
            let requests = pmu.add(cmn, REQUESTS).unwrap();
            for &home in &homes {
                cmn.model().count(home, REQUESTS, 100_000);
                cmn.model().count(home, event::hnf_pocq_retry, 7);
            }
            assert_eq!(pmu.read(cmn, &requests), Ok(100_000 * homes.len() as u64));
            assert_eq!(cmn.model().report().findings().len(), 0);
        });
    }
}

#[test]
fn one_node_is_wired_as_the_hardware_expects() {
    // Home 0x29 is device 1 on port 0 of crosspoint 0x28, so its slot 0 is input 0x14.
    let model = model("rdn2-cfg1");
    let (home, xp) = (node(&model, NodeKind::HnF, 0x29), node(&model, NodeKind::Xp, 0x28));
    each_split(&model, |cmn| {
        let mut pmu = Pmu::claim(cmn).unwrap();
        let _first = pmu.add(cmn, event::dn_dvmsync).unwrap();
        let atomics =
            pmu.add_at(cmn, event::hnf_qos_pocq_occupancy_atomic, &[NodeId(0x29)]).unwrap();
        let image = cmn.model().image();
        assert_eq!(image.get(at(home, 0x2000)), 0x3_0000_000f);
        assert_eq!(image.get(at(xp, 0x2210)), 0x14_0001_0011);
        for other in homes(cmn.model()) {
            cmn.model().count(other, event::hnf_qos_pocq_occupancy_atomic, 5);
            cmn.model().count(other, event::hnf_qos_pocq_occupancy_read, 100);
        }
        assert_eq!(pmu.remove(cmn, atomics), Ok(5));
        assert_eq!(cmn.model().image().get(at(home, 0x2000)) as u32, 0);
    });
}

#[test]
fn two_homes_on_a_port_are_wired_as_linux_wires_them() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let _requests = Pmu::claim(cmn).unwrap().add(cmn, REQUESTS).unwrap();
    let xp = node(cmn.model(), NodeKind::Xp, 0x28);
    assert_eq!(cmn.model().read64(at(xp, 0x2210)), 0x1510_0000_0031);
}

#[test]
fn a_counter_that_is_used_again_starts_from_zero() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let (mut pmu, home) = (Pmu::claim(cmn).unwrap(), homes(cmn.model())[3]);
    for times in [70_000, 65_535, 3] {
        let counter = pmu.add(cmn, REQUESTS).unwrap();
        cmn.model().count(home, REQUESTS, times);
        assert_eq!(pmu.remove(cmn, counter), Ok(times));
        cmn.model().count(home, REQUESTS, 1 << 20);
    }
}

#[test]
fn every_counter_is_exact_across_overflows() {
    each_split(&model("rdn2"), |cmn| {
        let mut pmu = Pmu::claim(cmn).unwrap();
        let counters = EIGHT.map(|event| {
            let first = event.unit().nodes(cmn.mesh()).next().unwrap();
            (first, pmu.add_at(cmn, event, &[first.id()]).unwrap())
        });
        assert_eq!(pmu.handle_overflow(cmn), Ok(false));
        for (global, (node, counter)) in counters.iter().enumerate() {
            for _ in 0..5 {
                cmn.model().count(*node, counter.event(), (1 << 47) + 5);
                assert_eq!(cmn.raw(NodeKind::Dtc, 0x2118).iter().sum::<u64>(), 1 << global);
                assert_ne!(cmn.model().pmu_interrupts(), 0);
                assert_eq!(pmu.handle_overflow(cmn), Ok(true));
                assert_eq!(cmn.model().pmu_interrupts(), 0);
            }
        }
        for (_, counter) in &counters {
            assert_eq!(pmu.read(cmn, counter), Ok(703_687_441_776_665));
        }
    });
}

#[test]
fn each_counter_reads_its_own_half_of_a_pair() {
    let cmn = &mut driver(model("rdn2"));
    let mut pmu = Pmu::claim(cmn).unwrap();
    let counters = EIGHT.map(|event| {
        let first = event.unit().nodes(cmn.mesh()).next().unwrap();
        (first, pmu.add_at(cmn, event, &[first.id()]).unwrap())
    });
    for ((node, counter), wraps) in counters.iter().zip(1..) {
        cmn.model().count(*node, counter.event(), 0x1_0001 * wraps);
    }
    let counts = counters.each_ref().map(|(_, counter)| pmu.read(cmn, counter).unwrap());
    assert_eq!(counts, [1, 2, 3, 4, 5, 6, 7, 8].map(|wraps| 0x1_0001 * wraps));
}

#[test]
fn removing_a_counter_frees_its_place_and_leaves_its_neighbours() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let (dn, xp) = (node(cmn.model(), NodeKind::Dn, 0x44), node(cmn.model(), NodeKind::Xp, 0x40));
    let mut pmu = Pmu::claim(cmn).unwrap();
    let [tlbi, bpi, pici, vici] = [0, 1, 2, 3].map(|n| pmu.add(cmn, EIGHT[n]).unwrap());
    let full = Error::NoFreeCounter { kind: NodeKind::Xp, node: NodeId(0x40) };
    assert_eq!(pmu.add(cmn, event::dn_dvmsync), Err(full));

    cmn.model().count(dn, bpi.event(), 900);
    assert_eq!(pmu.remove(cmn, bpi), Ok(900));
    assert_eq!(cmn.model().read64(at(xp, 0x2210)) >> 4 & 0xf, 0b1101);
    assert_eq!(cmn.model().read64(at(dn, 0x2000)), 0x0403_0001);
    let syncs = pmu.add(cmn, event::dn_dvmsync).unwrap();
    for (counter, times) in [(tlbi, 70_001), (pici, 70_002), (vici, 70_003), (syncs, 70_004)] {
        cmn.model().count(dn, counter.event(), times);
        assert_eq!(pmu.remove(cmn, counter), Ok(times));
    }
}

#[test]
fn a_counter_that_was_removed_holds_no_filter() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let mut pmu = Pmu::claim(cmn).unwrap();
    let (reads, writes) = (event::hnf_qos_pocq_occupancy_read, event::hnf_qos_pocq_occupancy_write);
    let first = pmu.add_at(cmn, reads, &[NodeId(0x29)]).unwrap();
    pmu.remove(cmn, first).unwrap();
    let _moved = pmu.add_at(cmn, reads, &[NodeId(0x48)]).unwrap();
    assert!(pmu.add_at(cmn, writes, &[NodeId(0x29)]).is_ok());
}

#[test]
fn a_harvested_home_is_left_out_even_if_named() {
    let (dead, live) = (NodeId(0x29), NodeId(0x48));
    let cmn = &mut harvested(&model("rdn2-cfg1"), &[dead.0]);
    let (mut pmu, home) = (Pmu::claim(cmn).unwrap(), cmn.mesh().home(live).unwrap());
    assert_eq!(pmu.add_at(cmn, REQUESTS, &[dead]), Err(Error::NoEventSource(REQUESTS)));
    let requests = pmu.add_at(cmn, REQUESTS, &[dead, live]).unwrap();
    cmn.bus().count(home, REQUESTS, 7);
    assert_eq!(pmu.read(cmn, &requests), Ok(7));
    assert_clean(cmn.bus());
}

#[test]
fn only_the_first_controller_keeps_its_clock_running() {
    let cmn = &mut driver(two_domains());
    let pmu = Pmu::claim(cmn).unwrap();
    assert_eq!(cmn.raw(NodeKind::Dtc, 0xa00), [0x401, 0x1]);
    assert_eq!(cmn.raw(NodeKind::Dtc, 0x2100), [0x41, 0x41]);
    pmu.release(cmn).unwrap();
    assert_eq!((cmn.uniform(NodeKind::Dtc, 0xa00), cmn.uniform(NodeKind::Dtc, 0x2100)), (0x1, 0));
}

#[test]
fn a_counter_from_before_the_last_claim_is_refused() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let old = Pmu::claim(cmn).unwrap().add(cmn, REQUESTS).unwrap();
    let mut pmu = Pmu::claim(cmn).unwrap();
    assert_eq!(pmu.read(cmn, &old), Err(Error::NotCounting(REQUESTS)));
    let _new = pmu.add(cmn, event::dn_dvmsync).unwrap();
    assert_eq!(pmu.remove(cmn, old), Err(Error::NotCounting(REQUESTS)));
}

#[test]
fn a_counter_whose_writes_are_ignored_is_an_error_and_takes_no_place() {
    let mut cmn = discover(Watched { model: model("rdn2-cfg1"), watcher: Forgetful(true) });
    assert!(matches!(Pmu::claim(&mut cmn), Err(Error::WriteIgnored(_))));
    cmn.bus().watcher.0 = false;
    let mut pmu = Pmu::claim(&mut cmn).unwrap();
    cmn.bus().watcher.0 = true;
    for _ in 0..9 {
        let outcome = pmu.add(&mut cmn, event::dn_dvmsync);
        assert!(matches!(outcome, Err(Error::WriteIgnored(_))), "{outcome:?}");
    }
}

/// While it is on, a register is zero again after each write.
struct Forgetful(bool);

impl Watcher for Forgetful {
    fn written(&mut self, model: &mut Model, offset: u32) {
        if self.0 {
            model.write64(offset, 0);
        }
    }
}

#[test]
fn polling_is_exact_without_the_interrupt() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let (mut pmu, home) = (Pmu::claim(cmn).unwrap(), homes(cmn.model())[0]);
    let requests = pmu.add(cmn, REQUESTS).unwrap();
    for round in 1..=4 {
        cmn.model().count(home, REQUESTS, 0xfff0_0000_1234);
        cmn.model().advance_clock(0xff_0000_0001);
        assert_eq!(pmu.read(cmn, &requests), Ok(round * 0xfff0_0000_1234));
        assert_eq!(pmu.cycles(cmn), Ok(round * 0xff_0000_0001));
    }
}

#[test]
fn cycles_are_exact_across_overflows() {
    each_split(&model("hns-r3"), |cmn| {
        let mut pmu = Pmu::claim(cmn).unwrap();
        for _ in 0..6 {
            cmn.model().advance_clock((1 << 39) + 1);
            assert_eq!(pmu.handle_overflow(cmn), Ok(true));
        }
        assert_eq!(pmu.cycles(cmn), Ok(3_298_534_883_334));
    });
}

#[test]
fn an_event_only_in_the_second_domain_is_exact() {
    let model = two_domains();
    each_split(&model, |cmn| {
        let mut pmu = Pmu::claim(cmn).unwrap();
        let requests = pmu.add(cmn, REQUESTS).unwrap();
        cmn.model().count(homes(&model)[0], REQUESTS, 200_000);
        assert_eq!(cmn.raw(NodeKind::Dtc, 0x2000), [0x8000_0000_8000_0000, 0x8000_0000_8000_0003]);
        assert_eq!(pmu.read(cmn, &requests), Ok(200_000));
    });
}

#[test]
fn a_link_agents_event_is_selected_at_0x2008() {
    each_split(&model("rdn2-cfg2"), |cmn| {
        let mut pmu = Pmu::claim(cmn).unwrap();
        let agent = cmn.mesh().all(NodeKind::CcgLa).next().unwrap();
        let flits = pmu.add_at(cmn, event::ccla_tx_cxs, &[agent.id()]).unwrap();
        assert_eq!(cmn.raw(NodeKind::CcgLa, 0x2008)[0], 0x22);
        assert_eq!(cmn.uniform(NodeKind::CcgLa, 0x2000), 0);
        cmn.model().count(agent, event::ccla_tx_cxs, 66_000);
        assert_eq!(pmu.read(cmn, &flits), Ok(66_000));
    });
}

#[test]
fn a_pcie_homes_two_parts_have_a_selector_each() {
    let cmn = &mut driver(model("rdn2-cfg2"));
    let (mut pmu, home) = (Pmu::claim(cmn).unwrap(), cmn.mesh().all(NodeKind::HnP).next().unwrap());
    let _counters = [event::hni_rrt_rd_alloc, Event::numbered(Unit::HnP, 0x11)]
        .map(|event| pmu.add_at(cmn, event, &[home.id()]).unwrap());
    assert_eq!([0x2000, 0x2008].map(|it| cmn.model().read64(at(home, it))), [0x25, 0x1100]);
}

#[test]
fn claiming_clears_what_the_last_owner_left() {
    each_split(&model("rdn2-cfg1"), |cmn| {
        let dn = cmn.mesh().all(NodeKind::Dn).next().unwrap();
        let mut crashed = Pmu::claim(cmn).unwrap();
        let _lost = crashed.add(cmn, event::dn_dvmop_tlbi).unwrap();
        cmn.model().count(dn, event::dn_dvmop_tlbi, 1 << 47);
        assert_eq!(cmn.model().pmu_interrupts(), 1);

        let mut pmu = Pmu::claim(cmn).unwrap();
        assert_eq!(cmn.model().pmu_interrupts(), 0);
        // The HN-D's I/O home drives the same lines as its DVM node.
        let reads = pmu.add_at(cmn, event::hni_rrt_rd_alloc, &[dn.id()]).unwrap();
        cmn.model().count(dn, event::dn_dvmop_tlbi, 9);
        assert_eq!(pmu.read(cmn, &reads), Ok(0));

        pmu.release(cmn).unwrap();
        assert!(!cmn.model().is_counting());
    });
}

#[test]
fn each_pair_of_ports_can_have_its_own_monitor() {
    let mut model = model("rdn2-cfg1");
    model.poke(model.mesh().root(), por_info_global, por_info_global::mxp_multiple_dtm_en.val(1));
    each_split(&model, |cmn| {
        // The HN-D is on port 2, which is the second monitor's port 0.
        let (dn, xp) = (node(&model, NodeKind::Dn, 0x44), node(&model, NodeKind::Xp, 0x40));
        let mut pmu = Pmu::claim(cmn).unwrap();
        let syncs = pmu.add(cmn, event::dn_dvmsync).unwrap();
        cmn.model().count(dn, event::dn_dvmsync, 0x1_0007);
        let image = cmn.model().image();
        assert_eq!(
            [0x2210, 0x2410, 0x2420].map(|it| image.get(at(xp, it))),
            [0, 0x10_0000_0011, 7]
        );
        assert_eq!(pmu.read(cmn, &syncs), Ok(0x1_0007));
    });
}

#[test]
fn what_cannot_be_counted_is_refused_with_no_write() {
    let cmn = &mut driver(model("rdn2-cfg1"));
    let mut pmu = Pmu::claim(cmn).unwrap();
    let reads = event::hnf_qos_pocq_occupancy_read;
    let _held = pmu.add_at(cmn, reads, &[NodeId(0x28)]).unwrap();
    let _elsewhere = pmu.add_at(cmn, event::hnf_qos_pocq_occupancy_write, &[NodeId(0x29)]).unwrap();
    let _third = pmu.add_at(cmn, REQUESTS, &[NodeId(0x29)]).unwrap();
    cmn.take_writes();
    let unsupported = Error::Unsupported { setting: Setting::Event, revision: Revision::R1 };
    let refusals: [(_, &[_], _); 6] = [
        (event::hnf_excl_mon_ovfl, &[0x28], unsupported),
        (Event::numbered(Unit::Sbsx, 0x40), &[0x42], unsupported),
        (REQUESTS, &[0x28, 0x44], Error::NotBuilt { node: NodeId(0x44), setting: Setting::Event }),
        (event::ccla_rx_cxs, &[], Error::NoEventSource(event::ccla_rx_cxs)),
        (
            event::hnf_qos_pocq_occupancy_all,
            &[0x28],
            Error::FilterInUse { node: NodeId(0x28), held_by: reads },
        ),
        (
            event::hnf_sf_hit,
            &[0x28, 0x29],
            Error::NoFreeCounter { kind: NodeKind::Xp, node: NodeId(0x28) },
        ),
    ];
    for (event, ids, error) in refusals {
        let ids: Vec<_> = ids.iter().copied().map(NodeId).collect();
        assert_eq!(pmu.add_at(cmn, event, &ids), Err(error));
    }
    assert_eq!(cmn.take_writes(), []);

    for xp in [0x00, 0x08, 0x10, 0x20, 0x40] {
        let _ = pmu.add_at(cmn, Event::flits(Exit::East, Channel::Dat), &[NodeId(xp)]).unwrap();
    }
    let full = Error::NoFreeCounter { kind: NodeKind::Dtc, node: NodeId(0x44) };
    assert_eq!(pmu.add(cmn, event::dn_dvmsync), Err(full));
}

/// A mesh in which time passes, and requests arrive, at every read.
struct Busy {
    model: Model,
    home: Node,
    pace: u64,
    happened: u64,
}

impl Busy {
    fn tick(&mut self) {
        self.happened += self.pace * u64::from(self.model.is_counting());
        self.model.count(self.home, REQUESTS, self.pace);
        self.model.advance_clock(self.pace);
    }
}

impl Bus for Busy {
    fn window(&self) -> Window {
        self.model.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.tick();
        self.model.read32(offset)
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.tick();
        self.model.read64(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.model.write32(offset, value);
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.model.write64(offset, value);
    }

    fn barrier(&mut self) {}
}

#[test]
fn a_count_read_under_traffic_is_one_that_held_during_the_call() {
    for (pace, halves) in
        [97, 40_000, 0x300_0001].into_iter().flat_map(|pace| HALVES.map(|it| (pace, it)))
    {
        let model = model("rdn2-cfg1");
        let bus = Busy { home: homes(&model)[7], model, pace: 0, happened: 0 };
        let cmn = &mut discover(Split { bus, halves });
        let mut pmu = Pmu::claim(cmn).unwrap();
        let requests = pmu.add(cmn, REQUESTS).unwrap();
        cmn.bus().bus.pace = pace;
        for _ in 0..200 {
            let before = cmn.bus().bus.happened;
            let counts = [pmu.read(cmn, &requests).unwrap(), pmu.cycles(cmn).unwrap()];
            let span = before..=cmn.bus().bus.happened;
            assert!(counts.iter().all(|count| span.contains(count)), "{counts:?} outside {span:?}");
        }
    }
}

#[test]
fn claiming_turns_a_monitor_off_before_it_changes_it() {
    let mut model = small_model(Revision::R3);
    write_all(&mut model, NodeKind::Xp, 0x20, &[(0x2210, 0x11), (0x2100, 0b11)]);
    let mut hasty = model.clone();
    let cmn = &mut driver(model);
    Pmu::claim(cmn).unwrap();
    assert_eq!(cmn.raw(NodeKind::Xp, 0x2100), [0, 0b10, 0, 0]);
    assert_clean(cmn.model());
    write_all(&mut hasty, NodeKind::Xp, 0x20, &[(0x2210, 0)]);
    let rule =
        cmn700::model::Rule::Assumed("a monitor is set up only while its dtm_enable is clear");
    assert_eq!(broken_rules(&mut hasty), [rule]);
}
