//! The model's counters, by raw offset and in the order and widths that Linux's `arm-cmn` uses.

use crate::support::*;
use cmn700::mesh::NodeKind;
use cmn700::model::{Model, View};
use cmn700::pmu::{Event, event};
use cmn700::{Bus, Node};

struct Bench {
    model: Model,
    home: Node,
    xp: u32,
    dtc: u32,
}

/// Slot 2 of home 0x29 (port 0, device 1) counts `number` into global counter 7.
fn bench(number: u32, filters: u32) -> Bench {
    let mut model = model("rdn2-cfg1");
    model.set_view(View::NonSecure);
    let home = node(&model, NodeKind::HnF, 0x29);
    let (xp, dtc) =
        (at(node(&model, NodeKind::Xp, 0x28), 0), at(node(&model, NodeKind::Dtc, 0x44), 0));
    model.write32(dtc + 0xa00, 1);
    model.write32(dtc + 0x2100, 0x40);
    model.write32(dtc + 0x2120, 0x1ff);
    model.write32(dtc + 0x2030, 0x1234);
    model.write32(dtc + 0x2034, 0x8000_0000);
    model.write64(xp + 0x2210, 0x0016_0000_0700_0041);
    model.write32(at(home, 0x2004), filters);
    model.write32(at(home, 0x2000), number << 16);
    model.write32(dtc + 0x2100, 0x41);
    Bench { model, home, xp, dtc }
}

#[test]
fn the_last_global_counter_overflows_and_interrupts() {
    let Bench { mut model, home, xp, dtc } = bench(5, 0);
    model.count(home, event::hnf_pocq_reqs_recvd, (1 << 47) - 1);
    assert_eq!(model.pmu_interrupts(), 0);
    model.count(home, event::hnf_pocq_reqs_recvd, 6);
    assert_eq!((model.read64(xp + 0x2220), model.read64(dtc + 0x2030)), (5 << 32, 0x1234));
    assert_eq!((model.read32(dtc + 0x2118), model.pmu_interrupts()), (0x80, 1));
    model.write32(dtc + 0x2120, 0x7f);
    assert_eq!(model.pmu_interrupts(), 1);
    model.write32(dtc + 0x2100, 0x01);
    assert_eq!(model.pmu_interrupts(), 0);
    model.write32(dtc + 0x2120, 0x80);
    assert_eq!((model.read32(dtc + 0x2118), model.read32(dtc + 0x2120)), (0, 0));
    assert_eq!(model.report().to_string(), "");
}

#[test]
fn the_cycle_counter_has_forty_bits() {
    let Bench { mut model, dtc, .. } = bench(5, 0);
    model.write64(dtc + 0x2040, 1 << 39);
    model.advance_clock((1 << 39) + 3);
    assert_eq!((model.read64(dtc + 0x2040), model.read32(dtc + 0x2118)), (3, 0x100));
    model.write32(dtc + 0x2100, 0x40);
    model.advance_clock(9);
    assert_eq!(model.read64(dtc + 0x2040), 3);
}

#[test]
fn each_link_of_the_chain_can_stop_the_count() {
    type Change = fn(&mut Bench);
    let changes: [(Change, u64, u32); 8] = [
        (|_| {}, 1, 0x8000_0001),
        (|it| it.model.write32(it.xp + 0x2210, 0x0700_0001), 1, 0x8000_0000),
        (|it| it.model.write32(it.xp + 0x2210, 0x0700_0040), 0, 0x8000_0000),
        (|it| it.model.write32(it.xp + 0x2214, 0x12_0000), 0, 0x8000_0000),
        (|it| it.model.write32(at(it.home, 0x2000), 0), 0, 0x8000_0000),
        (|it| it.model.write32(it.dtc + 0x2100, 0x40), 0, 0x8000_0000),
        (|it| it.model.write32(it.dtc + 0xa00, 0), 0, 0x8000_0000),
        (
            |it| {
                it.model.set_view(View::Secure);
                it.model.write64(it.dtc + 0x980, 4);
            },
            0,
            0x8000_0000,
        ),
    ];
    for (step, (change, local, global)) in changes.into_iter().enumerate() {
        let mut it = bench(5, 0);
        change(&mut it);
        it.model.count(it.home, event::hnf_pocq_reqs_recvd, 0x1_0001);
        let counts = (it.model.read64(it.xp + 0x2220) >> 32, it.model.read32(it.dtc + 0x2034));
        assert_eq!(counts, (local, global), "change {step}");
    }
}

#[test]
fn filters_choose_among_the_forms_of_an_event() {
    let emitted: [(Event, u64); 7] = [
        (event::hnf_qos_pocq_occupancy_read, 1),
        (event::hnf_qos_pocq_occupancy_write, 2),
        (event::hnf_pocq_class_retry_class0, 4),
        (event::hnf_pocq_class_retry_class1, 8),
        (event::hnf_sn_throttle_group0_read, 16),
        (event::hnf_sn_throttle_group1_read, 32),
        (event::hnf_sn_throttle_group1_write, 64),
    ];
    let selections = [
        (0xf, 0, 3),
        (0xf, 2, 2),
        (0x27, 0, 4),
        (0x27, 1 << 3, 8),
        (0x2a, 5 << 10, 48),
        (0x2a, 6 << 10, 64),
    ];
    for (number, filters, count) in selections {
        let Bench { mut model, home, xp, .. } = bench(number, filters);
        emitted.iter().for_each(|&(event, times)| model.count(home, event, times));
        assert_eq!(
            model.read64(xp + 0x2220) >> 32,
            count,
            "event {number:#x}, filters {filters:#x}"
        );
    }
}

#[test]
fn a_dump_of_a_counting_mesh_goes_on_counting_until_reset() {
    let Bench { model, home, xp, .. } = bench(5, 0);
    let mut model = Model::new(&model.image()).unwrap();
    model.count(home, event::hnf_pocq_reqs_recvd, 2);
    assert_eq!(model.read64(xp + 0x2220), 2 << 32);
    model.reset();
    assert_eq!((model.is_counting(), model.read64(xp + 0x2220)), (false, 0));
}

#[test]
fn an_idle_controllers_cycles_stop_unless_its_clock_gating_is_off() {
    let Bench { mut model, xp, dtc, .. } = bench(5, 0);
    let cycles_after = |model: &mut Model, offset, value| {
        model.write32(offset, value);
        model.advance_clock(10);
        model.read64(dtc + 0x2040)
    };
    assert_eq!(cycles_after(&mut model, xp + 0x2210, 0x41), 10);
    assert_eq!(cycles_after(&mut model, xp + 0x2210, 0x01), 10);
    assert_eq!(cycles_after(&mut model, dtc + 0xa00, 0x401), 20);
}
