//! Changing a mesh that is running.

use crate::board::*;
use crate::support::*;
use cmn700::mesh::NodeKind;
use cmn700::mesh::NodeKind::{CcgRa, HnF, RnSam, Xp};
use cmn700::model::Handshake;
use cmn700::power::{Cache, Flush, Power};
use cmn700::sam::{AddressMap, Dram, Io, Subregion};
use cmn700::{AddressRange, Disruption, Error, Homes, NodeId, Revision::*, Setting, Step, Timeout};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LIVE: u64 = 0x1000_0000_0000_0002;

/// A map that uses more of every table than [`MAP`] does.
pub fn crowded() -> AddressMap<'static> {
    let io = (0..26).map(|n| Io::new(0x4000_0000 + n * MIB, MIB, HN_I)).collect::<Vec<_>>().leak();
    const GROUPS: [Dram; 2] = [
        Dram { secondary: Some(AddressRange::new(2 * DRAM, GIB)), ..Dram::new(DRAM, GIB) },
        Dram {
            homes: Homes::List(&[NodeId(0x20), NodeId(0x21), NodeId(0x24)]),
            ..Dram::new(3 * DRAM, GIB)
        },
    ];
    const SUBREGIONS: [Subregion; 1] = [Subregion::new(DRAM, GIB, SBSX)];
    let gic = Some(Some(Io::new(0x3000_0000, 0x1_0000, HN_I)));
    AddressMap { io: Some(io), dram: Some(&GROUPS), subregions: Some(&SUBREGIONS), gic, ..MAP }
}

/// [`MAP`], naming every table.
pub const WHOLE: AddressMap = AddressMap { gic: Some(None), subregions: Some(&[]), ..MAP };

#[test]
fn a_named_table_leaves_nothing_of_the_old_one_after_a_warm_restart() {
    for revision in [R1, R3] {
        let (mut fresh, mut before) =
            (driver(board_model(revision)), driver(board_model(revision)));
        fresh.apply(&WHOLE).unwrap();
        before.apply(&crowded()).unwrap();
        let expected = fresh.model().image();
        each_split(before.model(), |cmn| {
            assert_eq!(cmn.apply(&WHOLE), Err(Error::WouldRemap(Disruption::Dram { base: DRAM })));
            assert_eq!(cmn.take_writes(), []);
            // SAFETY: no traffic runs on the model.
            unsafe { cmn.remap(&WHOLE) }.unwrap();
            assert_same(cmn.model(), &expected);
        });
    }
}

#[test]
fn an_absent_table_stays_and_an_unchanged_one_is_not_stalled() {
    let mut cmn = driver(board_model(R3));
    let config = (crowded(), config(0, 4).1);
    cmn.apply(&config).unwrap();
    let mut cmn = driver(cmn.model().clone());
    cmn.apply(&config).unwrap();
    let stalls = cmn.take_writes().into_iter().filter(|write| write.offset as u16 == 0x1100);
    assert_eq!(stalls.count(), 0);
    cmn.apply(&AddressMap { io: MAP.io, ..AddressMap::KEEP }).unwrap();
    cmn.verify(&(AddressMap { io: MAP.io, ..crowded() }, config.1)).unwrap();
    assert_eq!(target(cmn.model(), 0x4190_0000), None);
    assert_eq!(target(cmn.model(), 3 * STRIDE), Some(GATEWAYS[2]));
    assert_eq!(memory(cmn.model(), DRAM), SBSX);
    cmn.apply(&AddressMap { io: Some(&[]), ..AddressMap::KEEP }).unwrap();
    cmn.apply(&config).unwrap();
    assert_eq!(target(cmn.model(), STRIDE), Some(GATEWAYS[0]));
    assert_clean(cmn.model());
}

#[test]
fn ranges_are_added_resized_and_removed() {
    each_split(&board_model(R3), |cmn| {
        let edges = |cmn: &mut Driver| [0, MIB, 2 * MIB].map(|n| target(cmn.model(), GIB + n));
        cmn.apply(&MAP).unwrap();
        cmn.add_io(Io::new(GIB, MIB, HN_I)).unwrap();
        assert_eq!(edges(cmn), [Some(HN_I), None, None]);
        cmn.resize_io(GIB, 2 * MIB).unwrap();
        assert_eq!(edges(cmn), [Some(HN_I), Some(HN_I), None]);
        cmn.remove_io(0x1000_0000).unwrap();
        assert_eq!(target(cmn.model(), 0x1000_0000), None);
        cmn.remove_io(GIB).unwrap();
        assert_eq!(edges(cmn), [None; 3]);
        assert_eq!(cmn.uniform(RnSam, 0x1100), LIVE);
    });
}

#[test]
fn remap_io_resizes_a_range_but_never_takes_it_from_its_home() {
    let mut cmn = driver(board_model(R3));
    cmn.apply(&MAP).unwrap();
    let base = 0x1000_0000;
    // SAFETY: no traffic runs on the model.
    let [other, same] = [HN_D, HN_I].map(|home| unsafe { cmn.remap_io(Io::new(base, MIB, home)) });
    let taken = Error::Overlap { setting: Setting::Io, first: base, second: base };
    assert_eq!((other, same), (Err(taken), Ok(())));
    assert_eq!([base, base + MIB].map(|at| target(cmn.model(), at)), [Some(HN_I), None]);
}

#[test]
fn the_ranges_in_force_rebuild_the_map_after_a_reset() {
    let mut cmn = driver(board_model(R3));
    cmn.apply(&config(0, 2)).unwrap();
    cmn.add_io(Io::new(GIB, MIB, HN_D)).unwrap();
    cmn.resize_io(GIB, 3 * MIB).unwrap();
    let mut saved = Vec::new();
    cmn.io_ranges(|io| saved.push(io)).unwrap();
    // The remote range is not among them.
    assert_eq!(saved, [Io::new(0x1000_0000, 256 * MIB, HN_I), Io::new(GIB, 3 * MIB, HN_D)]);
    cmn.model().reset();
    cmn.apply(&AddressMap { io: Some(&saved), ..MAP }).unwrap();
    assert_eq!(target(cmn.model(), GIB + 2 * MIB), Some(HN_D));
}

#[test]
fn a_refused_change_leaves_nothing_stalled() {
    let mut cmn = driver(board_model(R3));
    cmn.apply(&config(0, 2)).unwrap();
    cmn.add_io(Io::new(0, MIB, HN_I)).unwrap();
    cmn.take_writes();
    let overlaps = |result| matches!(result, Err(Error::Overlap { .. }));
    assert!(overlaps(cmn.add_io(Io::new(0x1800_0000, MIB, HN_I))));
    assert!(overlaps(cmn.add_io(Io::new(STRIDE, MIB, HN_I))));
    assert!(overlaps(cmn.resize_io(0, GIB)));
    assert!(matches!(cmn.add_io(Io::new(GIB, 1, HN_I)), Err(Error::BadRange { .. })));
    assert!(matches!(cmn.add_io(Io::new(GIB, MIB, SBSX)), Err(Error::NotAnIoHome { .. })));
    assert_eq!(cmn.remove_io(STRIDE), Err(Error::NoSuchRange { base: STRIDE }));
    assert_eq!(cmn.take_writes(), []);
    (0..61).for_each(|n| cmn.add_io(Io::new(GIB + n * MIB, MIB, HN_I)).unwrap());
    assert!(matches!(cmn.add_io(Io::new(2 * GIB, MIB, HN_I)), Err(Error::OutOfRange { .. })));
    assert_eq!(cmn.uniform(RnSam, 0x1100), LIVE);
}

#[test]
fn a_flush_covers_its_range_and_waits_for_every_home() {
    each_split(&board_model(R3), |cmn| {
        cmn.apply(&MAP).unwrap();
        cmn.set_timeout(Timeout::polls(20));
        cmn.model().set_delay(10);
        let range = AddressRange::new(DRAM, 0x1000);
        cmn.flush(range, Flush::Clean).unwrap();
        let registers = [0xf50, 0xf58, 0xf68].map(|at| cmn.uniform(HnF, at));
        assert_eq!(registers, [DRAM, DRAM + 0xfff, 1]);
        cmn.model().jam(NodeId(0x25), Handshake::Flush);
        let timeout = Error::TimedOut { node: NodeId(0x25), step: Step::Flush };
        assert_eq!(cmn.flush(range, Flush::Clean), Err(timeout));
    });
}

#[test]
fn the_callers_clock_bounds_a_wait() {
    // It wraps during the wait.
    static NOW: AtomicU64 = AtomicU64::new(u64::MAX - 25);
    let mut cmn = driver(board_model(R3));
    cmn.apply(&MAP).unwrap();
    cmn.model().jam(RNF, Handshake::Coherency);
    cmn.set_timeout(Timeout::clock(|| NOW.fetch_add(10, Relaxed), 1000));
    // SAFETY: no traffic runs on the model.
    let result = unsafe { cmn.enter_coherency(RNF) };
    assert_eq!(result, Err(Error::TimedOut { node: RNF, step: Step::EnterCoherency }));
    assert!((975..1025).contains(&NOW.load(Relaxed)), "{NOW:?}");
}

#[test]
fn one_rnf_of_a_port_leaves_coherency_alone() {
    each_split(&board_model(R3), |cmn| {
        cmn.apply(&MAP).unwrap();
        cmn.model().set_delay(5);
        // SAFETY: no traffic runs on the model.
        unsafe {
            [NodeId(0x4), RNF].into_iter().for_each(|rnf| cmn.enter_coherency(rnf).unwrap());
            assert_eq!(cmn.raw(Xp, 0x1c18)[0], 0b11);
            cmn.leave_coherency(RNF).unwrap();
            assert_eq!(cmn.raw(Xp, 0x1c18)[0], 0b01);
            assert!(matches!(cmn.leave_coherency(HN_I), Err(Error::NoSuchNode { .. })));
        }
    });
}

/// A mesh with a link up, an RN-F in coherency, and changes made at run time.
fn running(cmn: &mut Driver) {
    cmn.set_timeout(Timeout::polls(20));
    cmn.apply(&config(0, 2)).unwrap();
    cmn.add_io(Io::new(GIB, MIB, HN_I)).unwrap();
    cmn.set_power(Power { cache: Cache::Half, dynamic_retention: false }).unwrap();
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.enter_coherency(RNF) }.unwrap();
}

fn assert_running(cmn: &mut Driver) {
    assert_eq!(cmn.uniform(HnF, 0x1c08), 0x28);
    assert_eq!((cmn.raw(Xp, 0x1c18)[0], cmn.raw(CcgRa, 0x1c08)[0]), (0b10, 0b101));
    assert_eq!([GIB, STRIDE].map(|at| target(cmn.model(), at)), [Some(HN_I), Some(GATEWAYS[0])]);
}

#[test]
fn suspend_and_resume_keep_changes_made_at_run_time() {
    let links = config(0, 2).1;
    each_split(&board_model(R3), |cmn| {
        cmn.model().set_delay(5);
        running(cmn);
        let state = cmn.running(&links).unwrap();
        // SAFETY: no traffic runs on the model.
        unsafe { cmn.suspend(&links) }.unwrap();
        assert_eq!(cmn.uniform(HnF, 0x1c08), 0);
        assert_eq!((cmn.raw(Xp, 0x1c18)[0], cmn.raw(CcgRa, 0x1c08)[0]), (0, 0b010));
        assert_eq!(target(cmn.model(), STRIDE), None);
        // SAFETY: as above.
        unsafe { cmn.resume(&links, &state) }.unwrap();
        assert_running(cmn);
    });
}

#[test]
fn a_suspend_that_fails_at_any_wait_can_be_undone() {
    let links = config(0, 2).1;
    let at_gateway = |step| Error::LinkTimedOut { gateway: 0, node: GATEWAYS[0], step };
    let home = NodeId(0x24);
    for (device, handshake, error) in [
        (RNF, Handshake::Coherency, Error::TimedOut { node: RNF, step: Step::LeaveCoherency }),
        (GATEWAYS[0], Handshake::DvmDomain, at_gateway(Step::LeaveDvmDomain)),
        (GATEWAYS[0], Handshake::SnoopDomain, at_gateway(Step::LeaveSnoopDomain)),
        (GATEWAYS[0], Handshake::LinkDown, at_gateway(Step::LinkDown)),
        (home, Handshake::Power, Error::TimedOut { node: home, step: Step::Power }),
    ] {
        let mut cmn = driver(board_model(R3));
        running(&mut cmn);
        let state = cmn.running(&links).unwrap();
        cmn.model().jam(device, handshake);
        // SAFETY: no traffic runs on the model.
        assert_eq!(unsafe { cmn.suspend(&links) }, Err(error));
        assert!(cmn.raw(HnF, 0x1c08).iter().all(|status| status & 0xf == 8), "a home went off");
        cmn.model().repair();
        // SAFETY: as above.
        unsafe { cmn.resume(&links, &state) }.unwrap();
        assert_running(&mut cmn);
        assert_clean(cmn.model());
    }
}

#[test]
fn no_range_may_cover_a_whole_dram_range() {
    use cmn700::link::{Gateway, Links};
    let over_dram = |size| {
        let gateway =
            Gateway { range: cmn700::AddressRange::new(DRAM, size), ..config(0, 2).1.gateways[0] };
        Links { gateways: vec![gateway].leak(), ..config(0, 2).1 }
    };
    let io = [Io::new(DRAM - GIB, 5 * GIB, HN_I)];
    let io_alone = AddressMap { io: Some(&io), ..AddressMap::KEEP };
    let hidden = |under| Error::DramHidden { dram: DRAM, under };
    let mut cmn = driver(board_model(R3));
    assert_eq!(refusal(cmn.model(), &(MAP, over_dram(4 * GIB))), hidden(DRAM));
    assert_eq!(refusal(cmn.model(), &AddressMap { io: Some(&io), ..MAP }), hidden(DRAM - GIB));

    let mut io_first = driver(board_model(R3));
    io_first.apply(&io_alone).unwrap();
    assert_eq!(refusal(io_first.model(), &AddressMap { io: None, ..MAP }), hidden(DRAM - GIB));

    cmn.apply(&MAP).unwrap();
    assert_eq!(refusal(cmn.model(), &over_dram(4 * GIB)), hidden(DRAM));
    assert_eq!(refusal(cmn.model(), &io_alone), hidden(DRAM - GIB));
    assert_eq!(cmn.add_io(io[0]), Err(hidden(DRAM - GIB)));
    applied(board_model(R3), &(MAP, over_dram(2 * GIB)));
}

#[test]
fn io_ranges_take_the_slots_around_the_remote_ones() {
    let io = [0, 1, 2].map(|n| Io::new((n + 1) * GIB, MIB, HN_I));
    let (io_alone, links) = (AddressMap { io: Some(&io), ..AddressMap::KEEP }, config(0, 2).1);
    let mut cmn = applied(board_model(R1), &(MAP, links));
    let words = |cmn: &mut Driver| [0xc00, 0xc08, 0xc10, 0xc18].map(|at| cmn.uniform(RnSam, at));
    apply_checked(&mut cmn, &io_alone);
    assert_eq!(words(&mut cmn), [GIB | 5, STRIDE | 9, (2 * GIB) | 5, (3 * GIB) | 5]);
    // With the links named too, new I/O ranges get the slots that they would from reset.
    let mut cmn = applied(board_model(R1), &(MAP, links));
    apply_checked(&mut cmn, &(io_alone, links));
    assert_eq!(words(&mut cmn), [GIB | 5, (2 * GIB) | 5, (3 * GIB) | 5, STRIDE | 9]);
}

#[test]
fn links_that_came_up_in_any_order_are_unchanged_at_a_warm_restart() {
    let (map, links) = config(0, 4);
    let mut cmn = applied(board_model(R1), &(map, cmn700::link::Links { polled: true, ..links }));
    for gateway in [2, 0, 1] {
        assert!(
            (0..3).any(|_| cmn.poll_link_up(&links, gateway) == Ok(cmn700::link::LinkState::Done))
        );
    }
    cmn.take_writes();
    cmn.apply(&(map, links)).unwrap();
    assert_eq!(cmn.take_writes(), []);
}

#[test]
fn modes_that_other_firmware_left_in_the_groups_are_cleared() {
    let dram = [over(DRAM, &[0x20]), over(2 * DRAM, &[0x21]), over(3 * DRAM, &[0x24])];
    let (map, mut model) = (with_dram(&dram), board_model(R1));
    // One target with no hash, a hash by AXI ID over HN-Ps, and CAL devices by the low bits.
    let left =
        [(0xe00, 0x15), (0xe08, 0b11), (0xe10, 0b11), (0x3400, 0x100_0001), (0x1120, 0b1011)];
    write_all(&mut model, RnSam, 0x8, &left);
    let expected = applied(board_model(R1), &map).model().image();
    assert_same(applied(model, &map).model(), &expected);
}

#[test]
fn a_range_changes_where_the_maps_have_both_formats() {
    let model = board_model(R3);
    let by_size = altered(&model, [node(&model, NodeKind::RnSam, 0x40)], 0x900, 31..=31, 0);
    let mut cmn = applied(by_size, &AddressMap { io: Some(&[]), ..MAP });
    cmn.add_io(Io::new(GIB, 256 * MIB, HN_I)).unwrap();
    cmn.resize_io(GIB, 512 * MIB).unwrap();
    assert_eq!(target(cmn.model(), GIB + 300 * MIB), Some(HN_I));
    cmn.remove_io(GIB).unwrap();
    assert_eq!(target(cmn.model(), GIB), None);
}
