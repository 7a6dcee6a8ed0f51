//! A bring-up that fails at any wait, or stops after any write, is completed by applying again.

use crate::board::*;
use crate::live_map::{WHOLE, crowded};
use crate::support::*;
use cmn700::bus::Window;
use cmn700::link::{Gateway, Links};
use cmn700::mesh::{NodeKind, PortType};
use cmn700::model::design::Port;
use cmn700::model::{Design, Halves, Handshake, Model, Recorder, Split};
use cmn700::sam::{AddressMap, Dram, Io};
use cmn700::{AddressRange, Bus, Cmn, Error, Node, NodeId, Revision::*, Step, Timeout};

/// A processor that dies after some writes: none of its later ones reaches the mesh.
pub struct Mortal<B> {
    pub bus: B,
    pub writes_left: usize,
}

impl<B> Mortal<B> {
    fn write(&mut self, write: impl FnOnce(&mut B)) {
        if let Some(left) = self.writes_left.checked_sub(1) {
            self.writes_left = left;
            write(&mut self.bus);
        }
    }
}

impl<B: Bus> Bus for Mortal<B> {
    fn window(&self) -> Window {
        self.bus.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.bus.read32(offset)
    }

    fn write32(&mut self, offset: u32, value: u32) {
        self.write(|bus| bus.write32(offset, value));
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.bus.read64(offset)
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.write(|bus| bus.write64(offset, value));
    }

    fn barrier(&mut self) {}
}

pub type Firmware<'a> = &'a dyn Fn(&mut Cmn<&mut dyn Bus>) -> Result<(), Error>;

pub fn boot(bus: &mut dyn Bus, firmware: Firmware) -> Result<(), Error> {
    let mut nodes = [Node::EMPTY; 64];
    let mut cmn = Cmn::discover(bus, &mut nodes)?;
    cmn.set_timeout(Timeout::polls(3));
    firmware(&mut cmn)
}

/// Cuts `first` off after each write in turn. Each time, `second` must leave the registers as it
/// does after the whole of `first`, and neither may break a rule.
fn cut_off(start: &Model, halves: Halves, first: Firmware, second: Firmware) {
    let mut whole = Split { bus: Recorder::new(start.clone()), halves };
    boot(&mut whole, first).unwrap();
    let writes = whole.bus.writes.clone();
    boot(&mut whole, second).unwrap();
    let expected = whole.bus.bus.image();
    assert!(writes.len() > 10);
    for (writes_left, next) in writes.iter().enumerate() {
        println!("cut off before write {writes_left}, to {}", start.describe(next.offset));
        let mut model = start.clone();
        _ = boot(&mut Split { bus: Mortal { bus: &mut model, writes_left }, halves }, first);
        boot(&mut model, second).unwrap();
        assert_same(&model, &expected);
        assert_clean(&model);
    }
}

/// The board with two maps and one gateway, which keeps hundreds of boots quick.
pub fn lean_design() -> Design {
    board(R3)
        .with(0, 1, [Port::EMPTY, Port::one(PortType::HN_I)])
        .with(2, 0, [Port::one(PortType::CCG), Port::EMPTY])
        .with(2, 1, [Port::EMPTY, Port::EMPTY])
}

pub fn lean() -> Model {
    lean_design().model().unwrap()
}

fn remap(cmn: &mut Cmn<&mut dyn Bus>, map: AddressMap, links: Links) -> Result<(), Error> {
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(&(map, links)) }
}

#[test]
fn a_bring_up_cut_off_after_any_write_is_completed() {
    let config = config(0, 2);
    for halves in HALVES {
        cut_off(&lean(), halves, &|cmn| cmn.apply(&config), &|cmn| cmn.apply(&config));
    }
}

#[test]
fn a_bring_up_cut_off_after_any_write_leaves_nothing_to_another_map() {
    let (old, links) = (crowded(), config(0, 2).1);
    let range = AddressRange::new(2 * STRIDE, GIB);
    let moved =
        Links { gateways: &[Gateway { range, remote_haid: 9, ..links.gateways[0] }], ..links };
    for halves in [Halves::Together, Halves::HighFirst] {
        cut_off(&lean(), halves, &|cmn| cmn.apply(&(old, links)), &|cmn| remap(cmn, WHOLE, moved));
    }
}

#[test]
fn a_remap_cut_off_after_any_write_is_completed() {
    let mut model = lean();
    boot(&mut model, &|cmn| cmn.apply(&(crowded(), config(0, 2).1))).unwrap();
    let again: Firmware = &|cmn| remap(cmn, WHOLE, Links::NONE);
    for halves in [Halves::Together, Halves::LowFirst] {
        cut_off(&model, halves, again, again);
    }
}

#[test]
fn a_change_of_io_cut_off_after_any_write_keeps_the_remote_range() {
    let (mut model, (map, links)) = (lean(), config(0, 2));
    boot(&mut model, &|cmn| cmn.apply(&(map, links))).unwrap();
    let io = [0, 1, 2].map(|n| Io::new(GIB + n * MIB, MIB, HN_I));
    let longer = (AddressMap { io: Some(&io), ..map }, links);
    for halves in HALVES {
        cut_off(&model, halves, &|cmn| cmn.apply(&longer), &|cmn| cmn.apply(&longer));
    }
}

#[test]
fn a_polled_link_keeps_its_range_when_moving_that_is_cut_off() {
    let (mut model, (map, links)) = (lean(), config(0, 2));
    boot(&mut model, &|cmn| cmn.apply(&(map, links))).unwrap();
    let io = [0, 1, 2].map(|n| Io::new(GIB + n * MIB, MIB, HN_I));
    let longer = (AddressMap { io: Some(&io), ..map }, Links { polled: true, ..links });
    cut_off(&model, Halves::Together, &|cmn| cmn.apply(&longer), &|cmn| cmn.apply(&longer));
}

#[test]
fn links_alone_cut_off_after_any_write_are_completed() {
    let firmware: Firmware = &|cmn| cmn.apply(&config(0, 2).1);
    cut_off(&lean(), Halves::Together, firmware, firmware);
}

#[test]
fn an_external_map_that_only_the_first_is_built_like_holds_nothing_up() {
    let ports = [Port::one(PortType::RN_D).external(), Port::one(PortType::HN_I)];
    let (model, late) = (lean_design().with(0, 1, ports).model().unwrap(), NodeId(0x8));
    let mut model = altered(&model, [node(&model, NodeKind::RnSam, 0x40)], 0x900, 32..=39, 8);
    model.set_power(late, true);
    boot(&mut model, &|cmn| cmn.external_powered_up(late).and_then(|()| cmn.apply(&MAP))).unwrap();
    let second = Dram::new(256 * GIB, GIB);
    let dram = [
        MAP.dram.unwrap()[0],
        Dram { secondary: Some(AddressRange::new(258 * GIB, GIB)), ..second },
    ];
    let add_group: Firmware = &|cmn| {
        cmn.external_powered_up(late)?;
        cmn.apply(&AddressMap { dram: Some(&dram), ..AddressMap::KEEP })
    };
    cut_off(&model, Halves::Together, add_group, add_group);
}

#[test]
fn a_table_cut_off_on_its_own_leaves_nothing_either() {
    let (old, links) = (crowded(), config(0, 2).1);
    let keep = AddressMap { memory: MAP.memory, ..AddressMap::KEEP };
    let second: Firmware = &|cmn| remap(cmn, WHOLE, links);
    for map in [AddressMap { dram: old.dram, ..keep }, AddressMap { gic: old.gic, ..keep }, keep] {
        cut_off(&lean(), Halves::LowFirst, &|cmn| cmn.apply(&(map, links)), second);
    }
}

#[test]
fn a_change_at_run_time_cut_off_after_any_write_is_undone() {
    let (mut model, config) = (lean(), config(0, 2));
    boot(&mut model, &|cmn| cmn.apply(&config)).unwrap();
    let changes: Firmware = &|cmn| {
        cmn.add_io(Io::new(GIB, MIB, HN_I))?;
        cmn.resize_io(0x1000_0000, MIB)?;
        cmn.remove_io(0x1000_0000)?;
        // SAFETY: no traffic runs on the model.
        unsafe { cmn.suspend(&config.1) }
    };
    for halves in [Halves::LowFirst, Halves::HighFirst] {
        cut_off(&model, halves, changes, &|cmn| cmn.apply(&config));
    }
}

#[test]
fn a_chip_cut_off_after_any_write_joins_its_neighbour_later() {
    let configs = configs(2);
    let start = system(&board(R3), 2);
    assert!(boot(&mut start.bus(1), &|cmn| cmn.apply(&configs[1])).is_err(), "it waits alone");
    assert!(went_ahead(&start, 1));
    for writes_left in 0.. {
        let system = start.clone();
        let mut bus = Mortal { bus: system.bus(0), writes_left };
        _ = boot(&mut bus, &|cmn| cmn.apply(&configs[0]));
        bring_up(&mut drivers(&system), &configs);
        assert_connected(&system);
        (0..2).for_each(|chip| assert_clean(&system.chip(chip)));
        if bus.writes_left > 0 {
            break;
        }
    }
}

#[test]
fn every_wait_of_three_chips_can_fail() {
    let (configs, start) = (configs(3), system(&board(R1), 3));
    let homes = [0x20, 0x21, 0x24, 0x25]
        .map(NodeId)
        .map(|node| (node, Handshake::Power, Error::TimedOut { node, step: Step::Power }));
    let steps = [
        (Handshake::DirectLink, Step::DirectLink),
        (Handshake::LinkUp, Step::LinkRequest),
        (Handshake::SnoopDomain, Step::EnterSnoopDomain),
        (Handshake::DvmDomain, Step::EnterDvmDomain),
    ];
    let links = (0..2).zip(GATEWAYS).flat_map(|(gateway, node)| {
        steps.map(|(jam, step)| (node, jam, Error::LinkTimedOut { gateway, node, step }))
    });
    for (device, handshake, error) in homes.into_iter().chain(links) {
        let system = start.clone();
        let mut drivers = drivers(&system);
        system.chip(1).jam(device, handshake);
        // The chips take turns here, so each needs a few to get as far as it can.
        let mut round = || [0, 1, 2].map(|chip| drivers[chip].apply(&configs[chip]));
        assert_eq!([(); 3].map(|()| round())[2][1], Err(error));
        (0..3).for_each(|chip| _ = went_ahead(&system, chip));
        system.chip(1).repair();
        bring_up(&mut drivers, &configs);
        assert_connected(&system);
        (0..3).for_each(|chip| assert_clean(&system.chip(chip)));
    }
}

#[test]
fn aggregated_links_cut_off_after_any_write_are_completed() {
    let model = board(R3).with(0, 1, [Port::EMPTY, Port::one(PortType::HN_I)]).model().unwrap();
    let (map, links) = config(0, 2);
    let gateways = [0, 1].map(|n| Gateway {
        logical_id: n,
        haid: n,
        remote_haid: 4 + n,
        aggregated: true,
        ..links.gateways[0]
    });
    let firmware: Firmware = &|cmn| cmn.apply(&(map, Links { gateways: &gateways, ..links }));
    cut_off(&model, Halves::Together, firmware, firmware);
}

#[test]
fn a_map_with_no_links_cut_off_after_any_write_is_completed() {
    let firmware: Firmware = &|cmn| cmn.apply(&MAP);
    cut_off(&lean(), Halves::Together, firmware, firmware);
}

#[test]
fn a_map_that_was_being_emptied_is_not_taken_for_a_fresh_one() {
    let mut model = lean();
    boot(&mut model, &|cmn| cmn.apply(&crowded())).unwrap();
    let empty = AddressMap { dram: Some(&[]), io: Some(&[]), ..WHOLE };
    let emptied: Firmware = &|cmn| remap(cmn, empty, Links::NONE);
    // With one map, no other shows that the mesh has been in use.
    let gateway = node(&model, NodeKind::RnSam, 0x40);
    let model = altered(&model, [gateway], 0, 0..=15, 0x1000);
    cut_off(&model, Halves::Together, emptied, &|cmn| remap(cmn, WHOLE, Links::NONE));
}

#[test]
fn a_write_that_is_ignored_is_the_last() {
    let range = AddressRange::new(DRAM, 64);
    let calls: [(Firmware, &str); 2] = [
        (&|cmn| cmn.apply(&config(0, 2)), "por_hnf_ppu_pwpr"),
        (&|cmn| cmn.flush(range, cmn700::power::Flush::Clean), "por_hnf_abf_lo_addr"),
    ];
    for (call, register) in calls {
        let mut deaf = Recorder::new(Mortal { bus: board_model(R1), writes_left: 0 });
        let message = boot(&mut deaf, call).unwrap_err().with_names().to_string();
        assert_eq!(message, format!("a write to HN-F 0x20 {register} did not take effect"));
        assert_eq!(deaf.writes.len(), 1);
    }
}
