//! After a call that was cut off, another that names less must not put its leavings to use.

use crate::board::*;
use crate::interrupted::{Firmware, Mortal, boot, lean, lean_design};
use crate::support::*;
use cmn700::decode::{self, Flow, RnSam};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind;
use cmn700::model::design::Port;
use cmn700::model::{Handshake, Model, Recorder};
use cmn700::sam::{AddressMap, Io};
use cmn700::{Error, NodeId, Setting};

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

#[test]
fn a_lone_map_that_was_left_stalled_is_not_taken_for_a_fresh_one() {
    let design = lean_design().with(2, 0, [Port::EMPTY, Port::EMPTY]);
    let io = [0, 1].map(|n| Io::new(GIB + n * MIB, MIB, HN_I));
    let mut cmn = applied(design.model().unwrap(), &AddressMap { io: Some(&io), ..KEEP });
    cmn.remove_io(GIB).unwrap();
    let stalled = built_with(cmn.model(), NodeKind::RnSam, 0x1100, 0..=1, 1);
    let half = Error::HalfProgrammed { node: NodeId(0x4), setting: Setting::AddressMap };
    assert_eq!(refusal(&stalled, &KEEP), half);
    let mut cmn = applied(stalled, &AddressMap { subregions: Some(&[]), ..KEEP });
    assert_eq!(cmn.uniform(NodeKind::RnSam, 0x1100) & 3, 2);
}

#[test]
fn a_link_that_was_begun_with_another_table_is_not_polled_on() {
    let (map, links) = config(0, 2);
    let mut model = lean();
    model.jam(GATEWAYS[0], Handshake::LinkUp);
    assert!(boot(&mut model, &|cmn| cmn.apply(&(map, links))).is_err());
    model.repair();
    let other = Links { gateways: &[Gateway { remote_haid: 9, ..links.gateways[0] }], ..links };
    let mut cmn = driver(model);
    assert_eq!(cmn.poll_link_up(&other, 0), Err(Error::GatewayNotApplied { gateway: 0 }));
    assert_eq!(cmn.take_writes(), []);
}
