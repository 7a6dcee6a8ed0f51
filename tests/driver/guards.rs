//! What `apply` refuses and `remap` allows, and changes of I/O that would leave the maps unlike.

use crate::board::*;
use crate::support::*;
use cmn700::dvm::{Dvm, Scope};
use cmn700::link::{Gateway, Links};
use cmn700::mesh::NodeKind::{CcgRa, RnSam};
use cmn700::sam::{AddressMap, Dram, Io};
use cmn700::{AddressRange, Config, Disruption, Error, NodeId, Revision::*, Setting};

/// From the board's root to the end of its last node.
const WINDOW: AddressRange = AddressRange::new(0x1_4000_0000, 0x280_0000);
const GRANULE: u64 = 0x1_0000;
const KEEP: AddressMap = AddressMap::KEEP;

fn hidden(setting: Setting) -> Error {
    Error::WouldHideWindow { setting, window: WINDOW, root: HN_D }
}

/// Checks that `config` gets `error` from `apply` alone, and returns the mesh after `remap`.
#[track_caller]
fn takes_a_remap(cmn: &mut Driver, config: &impl Config, error: Error) -> Driver {
    assert_eq!(refusal(cmn.model(), config), error);
    let mut cmn = driver(cmn.model().clone());
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap(config) }.unwrap();
    cmn.verify(config).unwrap();
    assert_clean(cmn.model());
    cmn
}

#[test]
fn dram_may_touch_the_window_but_not_enter_it() {
    let last_node = board_model(R3).mesh().nodes().iter().filter_map(|node| node.offset()).max();
    assert_eq!(last_node, Some(0x27f_0000));
    let (below, above) = (Dram::new(GIB, WINDOW.base - GIB), Dram::new(WINDOW.end(), GIB));
    applied(board_model(R3), &with_dram(&[below, above]));
    let last = AddressRange::new(WINDOW.end() - GRANULE, GRANULE);
    for second in [Dram::new(WINDOW.base, GRANULE), Dram { secondary: Some(last), ..above }] {
        let fresh = &mut driver(board_model(R3));
        takes_a_remap(fresh, &with_dram(&[below, second]), hidden(Setting::Dram));
    }
}

#[test]
fn io_ranges_must_carry_the_whole_window_between_them() {
    let second = Dram { secondary: Some(AddressRange::new(0, DRAM)), ..Dram::new(2 * DRAM, GIB) };
    let dram = [Dram::new(DRAM, GIB), second];
    let parts = |gap| {
        [Io::new(WINDOW.base, MIB - gap, HN_D), Io::new(WINDOW.base + MIB, WINDOW.size - MIB, HN_D)]
    };
    let (whole, holed) = (parts(0), parts(GRANULE));
    // Whichever of the two tables is in the registers already.
    let mut cmn = applied(board_model(R3), &AddressMap { io: Some(&holed), ..KEEP });
    let dram_only = AddressMap { io: None, ..with_dram(&dram) };
    assert_eq!(refusal(cmn.model(), &dram_only), hidden(Setting::Dram));
    cmn.resize_io(WINDOW.base, MIB).unwrap();
    apply_checked(&mut cmn, &dram_only);
    apply_checked(&mut cmn, &AddressMap { io: Some(&whole), ..KEEP });
    takes_a_remap(&mut cmn, &AddressMap { io: Some(&holed), ..KEEP }, hidden(Setting::Dram));
}

#[test]
fn no_other_node_may_have_any_of_the_window() {
    let mut cmn = applied(board_model(R3), &MAP);
    let io = Io::new(WINDOW.end() - GRANULE, GRANULE, HN_I);
    takes_a_remap(&mut cmn, &with_io(&[io]), hidden(Setting::Io));
    takes_a_remap(&mut cmn, &AddressMap { gic: Some(Some(io)), ..KEEP }, hidden(Setting::Gic));
    assert_eq!(cmn.add_io(io), Err(hidden(Setting::Io)));
    let links = config(0, 2).1;
    let gateways = [Gateway { range: io.range, ..links.gateways[0] }];
    takes_a_remap(&mut cmn, &Links { gateways: &gateways, ..links }, hidden(Setting::Gateway));
    cmn.add_io(Io::new(WINDOW.end(), GRANULE, HN_I)).unwrap();
}

#[test]
fn groups_may_be_added_after_live_ones_which_stay_as_they_are() {
    let groups =
        [over(DRAM, &[0x20, 0x24]), over(2 * DRAM, &[0x21, 0x25]), over(3 * DRAM, &[0x20])];
    let mut cmn = applied(board_model(R1), &with_dram(&groups[..2]));
    let [first, second, _] = groups;
    for (changed, base) in [
        (&[first][..], 2 * DRAM),
        (&[second, first], DRAM),
        (&[first, over(2 * DRAM, &[0x21, 0x24])], 2 * DRAM),
        (&[first, Dram { range: AddressRange::new(2 * DRAM, GIB / 2), ..second }], 2 * DRAM),
    ] {
        let map = AddressMap { dram: Some(changed), ..KEEP };
        takes_a_remap(&mut cmn, &map, Error::WouldRemap(Disruption::Dram { base }));
    }
    apply_checked(&mut cmn, &with_dram(&groups));
    assert_eq!(target(cmn.model(), 3 * DRAM), Some(NodeId(0x20)));
    assert_clean(cmn.model());
}

#[test]
fn a_link_that_is_up_stays_as_it_is() {
    let (map, links) = config(0, 3);
    let [first, second] = links.gateways.try_into().unwrap();
    let (links, second) = (Links { chips: 2, ..links }, Gateway { smp: false, ..second });
    let mut cmn = applied(board_model(R3), &(map, Links { gateways: &[first], ..links }));
    for changed in [
        &[][..],
        &[Gateway { haid: 9, ..first }],
        &[Gateway { remote_haid: 9, ..first }],
        &[Gateway { range: AddressRange::new(STRIDE, GIB), ..first }],
        &[Gateway { smp: false, ..first }],
        &[Gateway { direct_link: false, ..first }],
        &[Gateway { aggregated: true, ..first }],
    ] {
        let changed = Links { gateways: changed, ..links };
        takes_a_remap(&mut cmn, &changed, Error::WouldRemap(Disruption::Link { gateway: 0 }));
    }
    // Another may join it, and it is not touched.
    apply_checked(&mut cmn, &Links { gateways: &[first, second], ..links });
    let page = at(node(cmn.model(), CcgRa, GATEWAYS[0].0), 0);
    assert!(cmn.take_writes().iter().all(|write| write.offset & !0xffff != page));
    assert_eq!(target(cmn.model(), 2 * STRIDE), Some(GATEWAYS[1]));
}

#[test]
fn io_and_remote_ranges_share_their_table_whichever_is_named() {
    let model = built_with(&board_model(R3), RnSam, 0x900, 32..=39, 3);
    let io = [0, 1, 2].map(|n| Io::new(n * GIB, MIB, HN_I));
    let (one, two) = (config(0, 2).1, config(0, 3).1);
    let full = too_high(0x4, Setting::NonHashedRanges, 4, 3);
    assert_eq!(refusal(&model, &(with_io(&io), one)), full);
    let mut cmn = applied(model.clone(), &with_io(&io[..2]));
    assert_eq!(refusal(cmn.model(), &two), full);
    apply_checked(&mut cmn, &one);
    assert_eq!(refusal(cmn.model(), &with_io(&io)), full);
    apply_checked(&mut cmn, &with_io(&io[1..]));

    let inside = [io[0], Io::new(STRIDE + GIB, MIB, HN_I)];
    let overlaps =
        |error| matches!(error, Error::Overlap { setting: Setting::NonHashedRanges, .. });
    assert!(overlaps(refusal(&model, &(with_io(&inside), one))));
    assert!(overlaps(refusal(cmn.model(), &with_io(&inside))));
    assert!(overlaps(refusal(applied(model, &with_io(&inside)).model(), &one)));
}

#[test]
fn a_slot_that_another_map_uses_for_something_else_is_left_alone() {
    let model = applied(board_model(R1), &MAP).model().clone();
    let other = node(&model, RnSam, 0x44);
    let mut cmn = driver(altered(&model, [other], 0xc08, 0..=63, 0x8000_0005));
    let setting = Setting::NonHashedRanges;
    let expected = Err(Error::NodesDisagree { setting, first: NodeId(4), other: other.id() });
    assert_eq!(cmn.add_io(Io::new(GIB, MIB, HN_I)), expected);
    assert_eq!(cmn.apply(&config(0, 2).1), expected);
    assert_eq!(cmn.take_writes(), []);
    apply_checked(&mut cmn, &config(0, 2));
    assert_eq!(cmn.uniform(RnSam, 0xc08), STRIDE | 9);
}

#[test]
fn a_remote_range_is_withdrawn_from_whichever_slot_a_map_has_it_in() {
    let model = applied(board_model(R1), &config(0, 2)).model().clone();
    let other = [node(&model, RnSam, 0x44)];
    let moved =
        altered(&altered(&model, other, 0xc08, 0..=63, 0), other, 0xc28, 0..=63, STRIDE | 9);
    let mut cmn = driver(moved);
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.link_down(&config(0, 2).1, 0) }.unwrap();
    assert_eq!([0xc08, 0xc28].map(|at| cmn.uniform(RnSam, at)), [0, 0]);
}

#[test]
fn adding_a_range_twice_takes_one_slot() {
    let (mut cmn, io) = (applied(board_model(R1), &MAP), Io::new(GIB, MIB, HN_I));
    cmn.add_io(io).unwrap();
    cmn.take_writes();
    cmn.add_io(io).unwrap();
    assert_eq!(cmn.take_writes(), []);
    let other_target = cmn.add_io(Io { target: HN_D, ..io });
    assert_eq!(other_target, Err(Error::Overlap { setting: Setting::Io, first: GIB, second: GIB }));
}

#[test]
fn a_gateway_that_was_given_the_window_does_not_bar_changes_at_run_time() {
    let links = config(0, 2).1;
    let gateways = [Gateway { range: AddressRange::new(WINDOW.base, GIB), ..links.gateways[0] }];
    let links = Links { gateways: &gateways, ..links };
    let mut cmn = takes_a_remap(&mut driver(board_model(R3)), &links, hidden(Setting::Gateway));
    cmn.add_io(Io::new(GIB, MIB, HN_I)).unwrap();
    takes_a_remap(&mut cmn, &MAP, hidden(Setting::Gateway));
}

#[test]
fn a_hole_may_take_all_but_a_granule_of_any_hashed_range_in_force() {
    // Each range has a size of its own, and the last group's registers are in the second bank.
    let range = |n: u64| AddressRange::new(DRAM + n * GIB, (n + 1) * MIB);
    let group = |n: u64| Dram {
        range: range(2 * n),
        secondary: Some(range(2 * n + 1)),
        ..over(0, &[0x20])
    };
    let dram: Vec<_> = (0..32).map(group).collect();
    let mut cmn = applied(board_model(R1), &with_dram(&dram));
    for AddressRange { base, size } in [0, 1, 2, 3, 4, 7, 62, 63].map(range) {
        let hidden = Error::DramHidden { dram: base, under: base };
        // SAFETY: no traffic runs on the model.
        let mut take = |size| unsafe { cmn.remap_io(Io::new(base, size, HN_I)) };
        assert_eq!(take(size), Err(hidden));
        take(size - GRANULE).unwrap();
    }
}

#[test]
fn the_last_slot_of_a_full_table_counts_too() {
    let io: Vec<_> = (1..=64).map(|n| Io::new(n * DRAM, GIB, HN_I)).collect();
    let mut cmn = applied(board_model(R1), &AddressMap { io: Some(&io), ..KEEP });
    let dram = [Dram::new(64 * DRAM, GIB)];
    let error = refusal(cmn.model(), &AddressMap { io: None, ..with_dram(&dram) });
    assert_eq!(error, Error::DramHidden { dram: 64 * DRAM, under: 64 * DRAM });
}

#[test]
fn a_coherent_link_needs_the_broadcast_unless_the_scope_is_declared() {
    let local = Dvm { broadcast_outer: Some(false), ..Dvm::KEEP };
    let chip = Dvm { scope: Some(Scope::Chip), ..Dvm::KEEP };
    let (mut cmn, links) = (applied(board_model(R3), &(&MAP, &local)), config(0, 2).1);
    let device = [Gateway { smp: false, ..links.gateways[0] }];
    applied(cmn.model().clone(), &Links { gateways: &device, ..links });
    // A declaration in a configuration that is refused does not count.
    cmn.apply(&(chip, Links { chip: 2, ..links })).unwrap_err();
    let refused = Error::WouldLoseCoherency { setting: Setting::BroadcastOuter };
    assert_eq!(cmn.apply(&links), Err(refused));
    apply_checked(&mut cmn, &(chip, links));
}

#[test]
fn no_safe_call_takes_an_address_from_dram_in_use() {
    let hole = Io::new(DRAM + GIB, 2 * MIB, HN_I);
    let mut cmn = applied(board_model(R3), &with_io(&[hole, Io::new(DRAM - MIB, MIB, HN_I)]));
    let would_remap =
        |base| Err(Error::WouldRemap(Disruption::Covered { setting: Setting::Io, base }));
    assert_eq!(cmn.add_io(Io::new(DRAM, GIB, HN_I)), would_remap(DRAM));
    assert_eq!(
        cmn.add_io(Io::new(DRAM + 4 * GIB - GRANULE, MIB, HN_I)),
        would_remap(DRAM + 4 * GIB - GRANULE)
    );
    assert_eq!(cmn.resize_io(DRAM - MIB, MIB + GRANULE), would_remap(DRAM - MIB));
    assert_eq!(cmn.resize_io(DRAM + GIB, 2 * MIB + GRANULE), would_remap(DRAM + GIB));
    assert_eq!(cmn.take_writes(), []);

    let inside = Io::new(DRAM + 2 * GIB, GRANULE, HN_I);
    takes_a_remap(
        &mut cmn,
        &with_io(&[hole, inside]),
        Error::WouldRemap(Disruption::Covered { setting: Setting::Io, base: inside.range.base }),
    );
    let gic = AddressMap { gic: Some(Some(inside)), ..KEEP };
    takes_a_remap(
        &mut cmn,
        &gic,
        Error::WouldRemap(Disruption::Covered { setting: Setting::Gic, base: inside.range.base }),
    );
    let links = config(0, 2).1;
    let gateways = [Gateway { range: inside.range, ..links.gateways[0] }];
    let over_dram = Links { gateways: &gateways, ..links };
    takes_a_remap(
        &mut cmn,
        &over_dram,
        Error::WouldRemap(Disruption::Covered {
            setting: Setting::Gateway,
            base: inside.range.base,
        }),
    );

    // What is a hole already may be shared out anew, or given back.
    let halves = [Io::new(DRAM + GIB, MIB, HN_D), Io::new(DRAM + GIB + MIB, MIB, HN_I)];
    apply_checked(&mut cmn, &with_io(&halves));
    cmn.resize_io(DRAM + GIB, GRANULE).unwrap();
    // SAFETY: no traffic runs on the model.
    unsafe { cmn.remap_io(inside) }.unwrap();
    assert_eq!(target(cmn.model(), inside.range.base), Some(HN_I));
}

#[test]
fn a_remote_range_inside_dram_stays_set_aside_while_its_link_is_down() {
    let links = config(0, 2).1;
    let gateways = [Gateway { range: AddressRange::new(DRAM, GIB), ..links.gateways[0] }];
    let links = Links { gateways: &gateways, ..links };
    let mut cmn = applied(board_model(R3), &(MAP, Links { polled: true, ..links }));
    let more_io = [MAP.io.unwrap()[0], Io::new(GIB, MIB, HN_I)];
    apply_checked(&mut cmn, &(with_io(&more_io), links));
    assert_eq!(target(cmn.model(), DRAM), Some(GATEWAYS[0]));
}

#[test]
fn ranges_may_not_hide_dram_between_them_either() {
    let io = [0, 1].map(|half| Io::new(DRAM + half * 2 * GIB, 2 * GIB, HN_I));
    let hidden = Error::DramHidden { dram: DRAM, under: DRAM };
    assert_eq!(refusal(&board_model(R1), &with_io(&io)), hidden);
    let mut cmn = applied(board_model(R1), &with_io(&io[..1]));
    // SAFETY: no traffic runs on the model.
    assert_eq!(unsafe { cmn.remap_io(io[1]) }, Err(hidden));
}

#[test]
fn a_window_that_seems_to_lie_on_another_chip_points_to_its_system_address() {
    let message = refusal(&board_model(R3), &config(1, 2)).to_string();
    assert_eq!(
        message,
        "gateway would take the mesh's own window, 0x140000000..0x142800000, from node 0x0; map the \
         window to that node with an I/O range, and keep other ranges off it. If requesters see the \
         window elsewhere, say so with `Mmio::with_system_address`"
    );
}
