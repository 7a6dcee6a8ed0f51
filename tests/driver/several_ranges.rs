//! Gateways with several ranges, and with ranges that are no power of two.

use crate::board::*;
use crate::support::*;
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{CcgRa, RnSam};
use cmn700::sam::Io;
use cmn700::{AddressRange, Error, NodeId, RangeProblem, Revision::*, Setting};

const PERIPHERALS: AddressRange = AddressRange::new(STRIDE, GIB);
/// 12 GiB, which is held as 8 and 4.
const MEMORY: AddressRange = AddressRange::new(STRIDE + DRAM, 12 * GIB);

fn to(logical_id: u16, range: AddressRange) -> Gateway {
    Gateway { haid: logical_id, remote_haid: 32 + logical_id, ..Gateway::new(logical_id, 1, range) }
}

fn links(gateways: &[Gateway]) -> Links<'_> {
    Links { chips: 2, gateways, ..Links::NONE }
}

fn ends(range: AddressRange) -> [u64; 4] {
    [range.base - 1, range.base, range.end() - 1, range.end()]
}

#[test]
fn each_is_routed_and_nothing_beside_it() {
    let gateways = [to(1, PERIPHERALS), to(1, MEMORY)];
    let mut cmn = applied(board_model(R1), &(MAP, links(&gateways)));
    let words = [0xc00, 0xc08, 0xc10, 0xc18].map(|at| cmn.raw(CcgRa, at)[1]);
    assert_eq!(words, [0x8210_0400_0000_000e, 0x8210_0480_0000_0011, 0x8210_0482_0000_0010, 0]);
    for range in [PERIPHERALS, MEMORY] {
        let targets = ends(range).map(|address| target(cmn.model(), address));
        assert_eq!(targets, [None, Some(GATEWAYS[1]), Some(GATEWAYS[1]), None]);
    }
    cmn.audit(&mut |finding| panic!("{finding}"));

    // SAFETY: no traffic runs on the model.
    unsafe { cmn.link_down(&links(&gateways), 1) }.unwrap();
    let addresses = [PERIPHERALS.base, MEMORY.base, MEMORY.end() - 1];
    assert_eq!(addresses.map(|address| target(cmn.model(), address)), [None; 3]);
}

#[test]
fn aggregated_gateways_share_them_all() {
    let shared = |id, range| Gateway { aggregated: true, ..to(id, range) };
    let gateways =
        [shared(0, PERIPHERALS), shared(0, MEMORY), shared(2, MEMORY), shared(2, PERIPHERALS)];
    let mut cmn = applied(board_model(R3), &(MAP, links(&gateways)));
    for base in [PERIPHERALS.base, MEMORY.base, MEMORY.end() - GIB] {
        let used = (0..16).map(|line| target(cmn.model(), base + 64 * line).unwrap());
        assert_eq!(std::collections::BTreeSet::from_iter(used), [GATEWAYS[0], GATEWAYS[2]].into());
    }
    for fewer in [&gateways[1..], &gateways[..3]] {
        assert_eq!(refusal(&board_model(R3), &links(fewer)), Error::UnlikeAggregate { gateway: 2 });
    }
}

#[test]
fn entries_of_one_gateway_differ_in_their_ranges_alone() {
    let (model, first) = (board_model(R3), to(1, PERIPHERALS));
    let twice = Error::Repeated { setting: Setting::GatewayId, value: 1 };
    for second in [first, Gateway { direct_link: true, ..to(1, MEMORY) }] {
        assert_eq!(refusal(&model, &links(&[first, second])), twice);
    }
    let inside = to(1, AddressRange::new(STRIDE + MIB, MIB));
    let overlap = Error::Overlap { setting: Setting::Gateway, first: STRIDE, second: STRIDE + MIB };
    assert_eq!(refusal(&model, &links(&[first, inside])), overlap);
}

#[test]
fn what_the_tables_cannot_hold_is_refused() {
    let model = board_model(R3);
    let seven_blocks = to(0, AddressRange::new(STRIDE, 127 * GIB));
    assert_eq!(
        refusal(&model, &links(&[seven_blocks])),
        too_high(0x40, Setting::GatewayBlocks, 7, 6)
    );
    let range = AddressRange::new(STRIDE, GIB + 0x1000);
    let (node, setting, problem) = (NodeId(0x40), Setting::Gateway, RangeProblem::OffGranule(16));
    assert_eq!(
        refusal(&model, &links(&[to(0, range)])),
        Error::BadRange { node, setting, range, problem }
    );
    let two_slots = built_with(&model, RnSam, 0x900, 32..=38, 2);
    let error = refusal(&two_slots, &(MAP, links(&[to(0, MEMORY)])));
    assert!(
        matches!(
            error,
            Error::OutOfRange { setting: Setting::NonHashedRanges, value: 3, max: 2, .. }
        ),
        "{error}"
    );
}

#[test]
fn io_ranges_leave_room_for_links_that_are_down() {
    let shared = |id| Gateway { aggregated: true, ..to(id, MEMORY) };
    let gateways = [shared(1), shared(2)];
    let links = links(&gateways);
    // One slot is the map's, two are for the blocks that both gateways share, and one is spare.
    let mut cmn = applied(built_with(&board_model(R3), RnSam, 0x900, 32..=38, 4), &(MAP, links));
    let running = cmn.running(&links).unwrap();
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.suspend(&links) }.unwrap();

    let reserved = |base| Error::ReservedForLink { gateway: 1, base };
    let io = [0, GIB, 2 * GIB].map(|base| Io::new(base, MIB, HN_I));
    let below = MEMORY.base - MIB;
    assert_eq!(cmn.add_io(Io::new(MEMORY.base, MIB, HN_I)), Err(reserved(MEMORY.base)));
    cmn.add_io(Io::new(below, MIB, HN_I)).unwrap();
    assert_eq!(cmn.resize_io(below, 2 * MIB), Err(reserved(MEMORY.base)));
    assert_eq!(cmn.add_io(io[0]), Err(reserved(MEMORY.base + 8 * GIB)));
    assert_eq!(refusal(cmn.model(), &with_io(&io)), reserved(MEMORY.base + 8 * GIB));

    // SAFETY: no traffic runs on the model.
    unsafe { cmn.resume(&links, &running) }.unwrap();
    assert!(target(cmn.model(), MEMORY.end() - 1).is_some());
}
