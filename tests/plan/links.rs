//! Links that are slow or that fail, and chips that run side by side.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cmn700::Revision::R3;
use cmn700::bus::Window;
use cmn700::cxl::{Cxl, CxlRange};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{CcgHa, CcgRa, RnSam};
use cmn700::model::{Handshake, Model, Recorder, Severity};
use cmn700::plan::Cause;
use cmn700::{AddressRange, Bus, NodeId, Timeout};

use crate::board::*;
use crate::fixture::*;
use crate::support::{altered, assert_clean, at, built_with, node};

/// Counts the looks at a link's status that are made while some requester is stalled.
struct Patient {
    model: Model,
    looks_while_stalled: u32,
}

impl Bus for Patient {
    fn window(&self) -> Window {
        self.model.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.model.read32(offset)
    }

    fn read64(&mut self, offset: u32) -> u64 {
        let is_stalled = |sam| self.model.reader(sam)(0x1100) & 3 != 2;
        let is_link_status = self.model.describe(offset).to_string().contains("link0_status");
        self.looks_while_stalled +=
            u32::from(is_link_status && self.model.mesh().all(RnSam).any(is_stalled));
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
fn one_that_fails_stops_no_other_and_holds_no_requester() {
    let (reset, config) = (board_model(R3), config(0, 4));
    let plan = &compile(&reset, &config).with_timeout(Timeout::polls(200));
    for handshake in
        [Handshake::DirectLink, Handshake::LinkUp, Handshake::SnoopDomain, Handshake::DvmDomain]
    {
        let mut model = reset.clone();
        model.jam(GATEWAYS[1], handshake);
        let bus = &mut Patient { model, looks_while_stalled: 0 };
        // The second run is a warm retry.
        for _ in 0..2 {
            let error = run(plan, bus).unwrap_err();
            assert_eq!(
                (error.cause, error.site.node),
                (Cause::TimedOut, GATEWAYS[1]),
                "{handshake:?}"
            );
            let targets = [1, 2, 3].map(|chip| target(&mut bus.model, chip * STRIDE));
            assert_eq!(targets, [Some(GATEWAYS[0]), None, Some(GATEWAYS[2])]);
            assert_eq!(memory(&mut bus.model, DRAM), NodeId(0x28));
        }
        // A stall has one look at each link, to see whether its range goes in or out. A wait has 200.
        assert!(bus.looks_while_stalled <= 24, "{}", bus.looks_while_stalled);
        bus.model.repair();
        assert_same(&after(plan, bus.model.clone()), &by_driver(&config, reset.clone()).image());
        assert_clean(&bus.model);
    }
}

#[test]
fn a_range_waits_for_its_whole_bundle_and_a_link_for_the_one_with_the_snoops() {
    let to_chip_1 = |logical_id, base, aggregated| Gateway {
        haid: logical_id,
        remote_haid: 8 + logical_id,
        aggregated,
        ..Gateway::new(logical_id, 1, AddressRange::new(base, STRIDE / 2))
    };
    let gateways = &[
        to_chip_1(2, 3 * STRIDE / 2, false),
        to_chip_1(0, STRIDE, true),
        to_chip_1(1, STRIDE, true),
    ];
    let (mut model, links) =
        (board_model(R3), Links { chip: 0, chips: 2, gateways, polled: false });
    let plan = &compile(&model, &(MAP, links));
    model.jam(GATEWAYS[1], Handshake::LinkUp);
    assert_eq!(run(plan, &mut model).unwrap_err().site.node, GATEWAYS[1]);
    assert_eq!([STRIDE, 3 * STRIDE / 2].map(|it| target(&mut model, it)), [None, None]);
    let agent = crate::support::node(&model, cmn700::mesh::NodeKind::CcgRa, GATEWAYS[2].0);
    assert_eq!(model.reader(agent)(0x1c00) & 1, 0, "the third link was enabled");
}

#[test]
fn slow_hardware_is_awaited() {
    let (mut model, config) = (board_model(R3), config(0, 3));
    let (plan, whole) = (compile(&model, &config), by_driver(&config, model.clone()).image());
    model.set_delay(500);
    assert_eq!(run(&plan, &mut model.clone()).unwrap_err().cause, Cause::TimedOut);
    let model = after(&plan.with_timeout(Timeout::DEFAULT), model);
    assert_same(&model, &whole);
    assert_clean(&model);
}

#[test]
fn a_wait_ends_by_the_callers_clock() {
    static NOW: AtomicU64 = AtomicU64::new(u64::MAX - 3);
    let mut model = board_model(R3);
    let plan = compile(&model, &MAP).with_timeout(Timeout::clock(|| NOW.fetch_add(1, Relaxed), 10));
    model.jam(NodeId(0x24), Handshake::Power);
    let error = run(&plan, &mut model).unwrap_err();
    assert_eq!(
        (error.cause, error.site.node, NOW.load(Relaxed)),
        (Cause::TimedOut, NodeId(0x24), 8)
    );
}

#[test]
fn joined_chips_come_up_in_any_order() {
    let system = system(&board(R3), 3);
    let plans = [0, 1, 2].map(|chip| compile(&system.chip(chip.into()), &config(chip, 3)));
    let round = || [2, 0, 1].map(|chip| run(&plans[chip], &mut system.bus(chip)).is_ok());
    assert!((0..8).any(|_| round() == [true; 3]));
    assert_connected(&system);
    (0..3).for_each(|chip| assert_eq!(system.chip(chip).report().count(Severity::Violation), 0));
}

#[test]
fn a_link_that_went_down_loses_its_range_until_it_is_up_again() {
    let (reset, config) = (board_model(R3), config(0, 3));
    let plan = &compile(&reset, &config);
    let whole = after(plan, reset.clone());
    // The second gateway's link is as reset left it, under a map that still leads there.
    let mut image = whole.image();
    for kind in [CcgRa, CcgHa] {
        for offset in [0x1c00, 0x1c08].map(|offset| at(node(&whole, kind, 0x44), offset)) {
            image.set(offset, reset.image().get(offset) | image.get(offset) & 0x1_0000);
        }
    }
    let fallen = Model::new(&image).unwrap();
    assert_same(&after(plan, fallen.clone()), &whole.image());

    let mut dead = fallen;
    dead.jam(GATEWAYS[1], Handshake::LinkUp);
    assert_eq!(run(plan, &mut dead).unwrap_err().cause, Cause::TimedOut);
    assert_eq!([1, 2].map(|chip| target(&mut dead, chip * STRIDE)), [Some(GATEWAYS[0]), None]);
}

#[test]
fn a_long_wait_takes_about_one_read_for_each_poll() {
    let reset = board_model(R3);
    let plan = &compile(&reset, &config(0, 4)).with_timeout(Timeout::polls(20_000));
    for (node, handshake) in [(GATEWAYS[1], Handshake::DvmDomain), (NodeId(0x25), Handshake::Power)]
    {
        let bus = &mut Recorder::new(reset.clone());
        bus.bus.jam(node, handshake);
        let error = run(plan, bus).unwrap_err();
        assert_eq!((error.cause, error.site.node), (Cause::TimedOut, node));
        assert!((20_000..40_000).contains(&bus.reads), "{handshake:?}: {} reads", bus.reads);
    }
}

#[test]
fn a_slow_link_comes_up_while_a_dead_one_is_watched() {
    let mut model = board_model(R3);
    let plan = &compile(&model, &config(0, 3)).with_timeout(Timeout::polls(100_000));
    model.set_delay(5000);
    model.jam(GATEWAYS[1], Handshake::DirectLink);
    assert_eq!(run(plan, &mut model).unwrap_err().site.node, GATEWAYS[1]);
    assert_eq!([1, 2].map(|chip| target(&mut model, chip * STRIDE)), [Some(GATEWAYS[0]), None]);
}

#[test]
fn it_does_not_cut_off_cxl_memory_that_other_firmware_set_up() {
    let ranges = [CxlRange::new(DRAM, GIB, &[1]), CxlRange::new(DRAM + GIB, GIB, &[2])];
    let live = by_driver(&(MAP, Cxl::new(&ranges)), board_model(R3));
    let with_regions = |count| {
        let mut design = board(R3);
        design.parameters.cxl_regions = Some(count);
        design.model().unwrap()
    };
    // That firmware does not set `cxsa_mode_en`.
    let without_mode = built_with(&live, CcgRa, 0xa00, 9..=9, 0);
    let in_last_home = [0x5400, 0x5408].into_iter().fold(without_mode.clone(), |model, region| {
        altered(&model, live.mesh().homes().take(3), region, 63..=63, 0)
    });
    for regions in [0, 2] {
        let plan = &compile(&with_regions(regions), &config(0, 2));
        assert_eq!(refusal(plan, &without_mode).0, Cause::WouldRemap, "{regions} regions");
        assert_eq!(refusal(plan, &in_last_home).0, Cause::WouldRemap, "{regions} regions");
    }

    // A plan with CXL memory of its own knows the first range, and not the second.
    let without_mode = altered(&live, [node(&live, CcgRa, GATEWAYS[2].0)], 0xa00, 9..=9, 0);
    for (regions, cause) in [(1, Cause::OtherBuild), (2, Cause::WouldRemap)] {
        let plan = &compile(&with_regions(regions), &(config(0, 2), Cxl::new(&ranges[..1])));
        assert_eq!(refusal(plan, &without_mode).0, cause, "{regions} regions");
    }
}
