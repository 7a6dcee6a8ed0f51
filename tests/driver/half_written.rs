//! After a call that was cut off, another that names less must not put its leavings to use.

use crate::board::*;
use crate::interrupted::{Firmware, Mortal, boot, lean};
use crate::support::*;
use cmn700::decode::{self, Flow, RnSam};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind;
use cmn700::model::{Halves, Model, Recorder, Split};
use cmn700::sam::{AddressMap, Io, Memory, Target};
use cmn700::{Error, NodeId, Revision::R3, Setting};

const KEEP: AddressMap = AddressMap::KEEP;

/// Checks that every map is in use, and that all send each address to the same place.
#[track_caller]
fn assert_live_and_alike(model: &Model, when: &str) {
    let mut maps = model.mesh().all(NodeKind::RnSam).map(|node| {
        let read = model.reader(node);
        let sam = RnSam::new(&read);
        assert_eq!(sam.flow(), Flow::Mapped, "{when}");
        let nodes = |target| match target {
            decode::Target::Node(id) => vec![id],
            decode::Target::Ports(group) => sam.gateways(sam.port_group(group).unwrap()).collect(),
        };
        let mut regions: Vec<_> = sam.regions().map(|it| (it.range, nodes(it.target))).collect();
        regions.sort_by_key(|(range, _)| range.base);
        regions.dedup();
        let groups: Vec<_> = sam.groups().collect();
        (regions, groups, sam.gic(), read(0x1000))
    });
    let first = maps.next().unwrap();
    maps.for_each(|other| assert_eq!(other, first, "{when}"));
}

/// Cuts `change` off before each write to a map. Repeating it must then finish it. After a torn
/// write it may instead refuse with nothing written, and so may each of `others`.
fn cut_off(start: &Model, change: Firmware, others: &[Firmware]) {
    let maps: Vec<_> = start.mesh().all(NodeKind::RnSam).map(|sam| at(sam, 0)).collect();
    for halves in HALVES {
        let mut whole = Split { bus: Recorder::new(start.clone()), halves };
        boot(&mut whole, change).unwrap();
        let writes = whole.bus.writes.iter().enumerate();
        let cuts = writes.filter(|(_, write)| maps.contains(&(write.offset & !0xffff)));
        for (turn, (writes_left, _)) in cuts.enumerate() {
            let mut model = start.clone();
            _ = boot(&mut Split { bus: Mortal { bus: &mut model, writes_left }, halves }, change);
            for (n, call) in [change].iter().chain(others).enumerate() {
                // Torn writes are many, so there the calls take turns.
                if halves != Halves::Together && (turn + n) % 3 != 0 {
                    continue;
                }
                let when = format!("call {n}, after {writes_left} writes {halves:?}");
                let mut after = Recorder::new(model.clone());
                match boot(&mut after, call) {
                    Ok(()) => assert_live_and_alike(&after.bus, &when),
                    Err(error) => {
                        assert_eq!(after.writes, [], "{when}: {error}");
                        assert!(n > 0 || halves != Halves::Together, "{when}: {error}");
                    }
                }
            }
        }
    }
}

/// Runs [`cut_off`] on a live chip, whose link is up if `linked`, with each call that names little.
fn with_each_partial_call(linked: bool, change: Firmware) {
    let (mut model, links) = (built_with(&lean(), NodeKind::RnSam, 0x900, 32..=39, 6), links());
    boot(&mut model, &|cmn| cmn.apply(&(MAP, Links { polled: !linked, ..links }))).unwrap();
    let longer = [0, 1, 2].map(|n| Io::new(2 * GIB + n * MIB, MIB, HN_I));
    let others: [Firmware; 8] = [
        &|cmn| cmn.apply(&AddressMap { io: Some(&longer), ..KEEP }),
        &|cmn| cmn.apply(&AddressMap { io: MAP.io, ..KEEP }),
        &|cmn| cmn.apply(&(AddressMap { dram: MAP.dram, ..KEEP }, links)),
        &|cmn| cmn.apply(&links),
        &|cmn| cmn.add_io(Io::new(3 * GIB, MIB, HN_I)),
        &|cmn| cmn.poll_link_up(&links, 0).map(drop),
        // SAFETY: no traffic runs on the model.
        &|cmn| unsafe { cmn.link_down(&links, 0) },
        // SAFETY: as above.
        &|cmn| unsafe { cmn.suspend(&links) },
    ];
    cut_off(&model, change, &others);
}

/// One gateway, in a group of its own so that the tables of groups are written too.
fn links() -> Links<'static> {
    let links = config(0, 2).1;
    Links { gateways: vec![Gateway { aggregated: true, ..links.gateways[0] }].leak(), ..links }
}

#[test]
fn io_that_was_being_replaced() {
    let io = [Io::new(GIB, MIB, HN_D), Io::new(DRAM + GIB, MIB, HN_I)];
    with_each_partial_call(true, &|cmn| cmn.apply(&AddressMap { io: Some(&io), ..KEEP }));
}

#[test]
fn io_that_was_being_added_or_resized() {
    with_each_partial_call(true, &|cmn| cmn.add_io(Io::new(DRAM + GIB, MIB, HN_I)));
    with_each_partial_call(true, &|cmn| cmn.resize_io(0x1000_0000, MIB));
}

#[test]
fn a_gic_that_was_being_set() {
    let gic = Some(Some(Io::new(GIB, 0x1_0000, HN_I)));
    with_each_partial_call(true, &|cmn| cmn.apply(&AddressMap { gic, ..KEEP }));
}

#[test]
fn prefetch_targets_that_were_being_changed() {
    let memory = Some(Memory::Spread(const { &[Target::new(0x2c)] }));
    // SAFETY: no traffic runs on the model.
    with_each_partial_call(true, &|cmn| unsafe { cmn.remap(&AddressMap { memory, ..KEEP }) });
}

#[test]
fn a_remote_range_that_was_being_entered() {
    with_each_partial_call(false, &|cmn| cmn.poll_link_up(&links(), 0).map(drop));
}

#[test]
fn a_remote_range_that_was_being_withdrawn() {
    // SAFETY: no traffic runs on the model.
    with_each_partial_call(true, &|cmn| unsafe { cmn.poll_link_down(&links(), 0) }.map(drop));
}

#[test]
fn taking_one_link_down_finishes_entering_the_range_of_another() {
    let (map, links) = config(0, 3);
    let mut cmn = applied(board_model(R3), &map);
    cmn.apply(&Links { polled: true, ..links }).unwrap();
    _ = cmn.poll_link_up(&links, 0).unwrap();
    // SAFETY: no traffic runs on the model.
    let other_down: Firmware = &|cmn| unsafe { cmn.link_down(&links, 0) };
    cut_off(cmn.model(), &|cmn| cmn.poll_link_up(&links, 1).map(drop), &[other_down]);
}

#[test]
fn maps_in_use_may_differ_and_a_stalled_one_may_not() {
    let model = applied(lean(), &MAP).model().clone();
    let [first, last] = [0x4, 0x40].map(|id| node(&model, NodeKind::RnSam, id));
    let unlike = altered(&model, [last], 0xf00, 0..=10, 0x24);
    let io_only = AddressMap { io: MAP.io, ..KEEP };
    driver(unlike.clone()).apply(&io_only).unwrap();
    let error = refusal(&altered(&unlike, [first], 0x1100, 0..=1, 1), &io_only);
    assert_eq!(error, Error::HalfProgrammed { node: NodeId(0x40), setting: Setting::Dram });
}

#[test]
fn a_first_bring_up_that_had_begun_a_table() {
    let io_only = AddressMap { io: MAP.io, ..AddressMap::KEEP };
    let dram_only = AddressMap { io: None, ..MAP };
    let calls: [(Firmware, u32); 4] = [
        (&|cmn| cmn.apply(&io_only), 0xe00),
        (&|cmn| cmn.apply(&config(0, 2).1), 0xe00),
        (&|cmn| cmn.add_io(Io::new(GIB, MIB, HN_I)), 0xe00),
        (&|cmn| cmn.apply(&dram_only), 0xc00),
    ];
    let mut whole = Recorder::new(lean());
    boot(&mut whole, &|cmn| cmn.apply(&MAP)).unwrap();
    for (call, first_word) in calls {
        let writes_left =
            1 + whole.writes.iter().position(|it| it.offset & 0xffff == first_word).unwrap();
        let mut model = lean();
        _ = boot(&mut Mortal { bus: &mut model, writes_left }, &|cmn| cmn.apply(&MAP));
        let mut after = Recorder::new(model);
        assert!(matches!(boot(&mut after, call), Err(Error::HalfProgrammed { .. })));
        assert_eq!(after.writes, []);
    }
}

#[test]
fn a_removal_that_reached_only_the_first_map_is_not_taken_for_done() {
    let model = applied(lean(), &MAP).model().clone();
    let first = [node(&model, NodeKind::RnSam, 0x4)];
    let removed = altered(&model, first, 0xc00, 0..=0, 0);
    let mut cmn = driver(altered(&removed, first, 0x1100, 0..=1, 1));
    let half = Error::HalfProgrammed { node: NodeId(0x4), setting: Setting::Io };
    assert_eq!(cmn.remove_io(0x1000_0000), Err(half));
}

#[test]
fn each_build_of_map_is_judged() {
    let model = applied(board_model(R3), &MAP).model().clone();
    let sams =
        |ids: &[u16]| Vec::from_iter(ids.iter().map(|&id| node(&model, NodeKind::RnSam, id)));
    // The gateways' maps have fewer slots or more than the rest, and all are stalled.
    for slots in [8, 63] {
        let mixed = altered(&model, sams(&[0x4, 0x8]), 0x900, 32..=39, 32);
        let mixed = altered(&mixed, sams(&[0x40, 0x44, 0x48]), 0x900, 32..=39, slots);
        let stalled = altered(&mixed, sams(&[0x4, 0x8, 0x40, 0x44, 0x48]), 0x1100, 0..=1, 1);
        let torn = altered(&stalled, sams(&[0x48]), 0xf00, 0..=10, 0x24);
        let error = refusal(&torn, &AddressMap { io: MAP.io, ..KEEP });
        assert_eq!(error, Error::HalfProgrammed { node: NodeId(0x48), setting: Setting::Dram });
        // This releases no map.
        driver(torn).apply(&AddressMap { subregions: Some(&[]), ..KEEP }).unwrap();
    }
}

#[test]
fn a_removal_that_left_a_map_stalled_is_not_reported_as_done() {
    let mut cmn = applied(lean(), &MAP);
    cmn.remove_io(0x1000_0000).unwrap();
    assert_eq!(cmn.remove_io(0x1000_0000), Err(Error::NoSuchRange { base: 0x1000_0000 }));
    let last = node(cmn.model(), NodeKind::RnSam, 0x40);
    let again = driver(altered(cmn.model(), [last], 0x1100, 0..=1, 1)).remove_io(0x1000_0000);
    assert_eq!(again, Err(Error::HalfProgrammed { node: NodeId(0x40), setting: Setting::Io }));
}
