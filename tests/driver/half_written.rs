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
    let io = [Io::new(GIB, MIB, HN_D), Io::new(4 * GIB, MIB, HN_I)];
    with_each_partial_call(true, &|cmn| cmn.apply(&AddressMap { io: Some(&io), ..KEEP }));
}

#[test]
fn io_that_was_being_added_or_resized() {
    with_each_partial_call(true, &|cmn| cmn.add_io(Io::new(4 * GIB, MIB, HN_I)));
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
fn a_map_that_other_software_left_stalled_needs_every_table_that_is_in_use() {
    let gic = Some(Some(Io::new(GIB, 0x1_0000, HN_I)));
    let whole = (AddressMap { gic, ..MAP }, config(0, 2).1);
    let mut good = applied(lean(), &whole);
    let last = [node(good.model(), NodeKind::RnSam, 0x40)];
    let torn = altered(good.model(), last, 0xf00, 0..=10, 0x24);
    let stalled = altered(&torn, last, 0x1100, 0..=1, 1);
    let half = |setting| Error::HalfProgrammed { node: NodeId(0x4), setting };
    assert_eq!(
        refusal(&stalled, &(AddressMap { dram: None, ..whole.0 }, whole.1)),
        half(Setting::Dram)
    );
    assert_eq!(
        refusal(&stalled, &(AddressMap { io: None, ..whole.0 }, whole.1)),
        half(Setting::Io)
    );
    assert_eq!(refusal(&stalled, &(MAP, whole.1)), half(Setting::Gic));
    assert_eq!(refusal(&stalled, &whole.0), half(Setting::Gateway));
    assert_same(applied(stalled, &whole).model(), &good.model().image());
}

#[test]
fn the_note_lies_in_the_first_maps_compare_mask_while_all_are_stalled() {
    let mut cmn = applied(lean(), &MAP);
    cmn.add_io(Io::new(GIB, MIB, HN_I)).unwrap();
    let first = at(node(cmn.model(), NodeKind::RnSam, 0x4), 0);
    let writes = cmn.take_writes();
    let own = |n: usize| (writes[n].offset.wrapping_sub(first), writes[n].value);
    let [stall, note, clear, release] = [0, 1, writes.len() - 2, writes.len() - 1].map(own);
    assert_eq!(
        [stall.0, stall.1 as u32 & 3, release.0, release.1 as u32 & 3],
        [0x1100, 1, 0x1100, 2]
    );
    assert_eq!([note, clear], [(0xe90, 0xf_ffff_8001_0000), (0xe90, 0xf_ffff_ffff_0000)]);

    // Bits that someone else has cleared are neither taken for a note nor written over.
    let masked = built_with(cmn.model(), NodeKind::RnSam, 0xe90, 30..=30, 0);
    assert_eq!(refusal(&masked, &MAP), Error::MaskedAddressBits { node: NodeId(0x4) });
}

#[test]
fn homes_that_were_being_restriped_are_not_put_to_use() {
    let start = applied(lean(), &MAP).model().clone();
    let restripe = AddressMap { memory: STRIPED.memory, ..KEEP };
    let mut model = start.clone();
    // The cut comes after the stall of both maps, the note, and the first home's control.
    // SAFETY: no traffic runs on the model.
    _ = boot(&mut Mortal { bus: &mut model, writes_left: 4 }, &|cmn| unsafe {
        cmn.remap(&restripe)
    });
    let half = Error::HalfProgrammed { node: NodeId(0x4), setting: Setting::Memory };
    assert_eq!(refusal(&model, &AddressMap { dram: MAP.dram, ..KEEP }), half);
    assert_eq!(refusal(&model, &cmn700::cbusy::CBusy::KEEP), half);
    assert_eq!(driver(model).set_power(cmn700::power::Power::FULL), Err(half));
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
fn a_removal_is_finished_by_repeating_it() {
    let mut whole = applied(lean(), &MAP);
    let start = whole.model().clone();
    let remove: Firmware = &|cmn| cmn.remove_io(0x1000_0000);
    whole.remove_io(0x1000_0000).unwrap();
    for writes_left in 0..whole.take_writes().len() {
        let mut model = start.clone();
        _ = boot(&mut Mortal { bus: &mut model, writes_left }, remove);
        boot(&mut model, remove).unwrap();
        assert_eq!(target(&mut model, 0x1000_0000), None);
        assert_live_and_alike(&model, "afterwards");
        assert_eq!(boot(&mut model, remove), Err(Error::NoSuchRange { base: 0x1000_0000 }));
    }
}
