//! A plan on a mesh that is already in use.

use cmn700::Revision::{R1, R3};
use cmn700::mesh::NodeKind::RnSam;
use cmn700::model::Recorder;
use cmn700::plan::{Cause, Variant};
use cmn700::sam::{AddressMap, Dram, Io};
use cmn700::{Bus, NodeId};

use crate::board::*;
use crate::fixture::*;
use crate::support::{at, discover, node};

const LATE_IO: Io = Io::new(0x4000_0000, 256 * MIB, HN_I);

#[test]
fn with_nothing_to_change_it_writes_nothing() {
    for revision in [R1, R3] {
        let (reset, config) = (board_model(revision), config(0, 4));
        let plan = &compile(&reset, &config);
        for live in [after(plan, reset.clone()), by_driver(&config, reset)] {
            let bus = &mut Recorder::new(live);
            assert_eq!((run(plan, bus), &*bus.writes), (Ok(()), &[][..]));
        }
    }
}

#[test]
fn it_replaces_the_io_ranges_outside_dram() {
    let (reset, config) = (board_model(R3), config(0, 2));
    let (plan, wanted) = (&compile(&reset, &config), by_driver(&config, reset.clone()).image());
    let mut added = after(plan, reset.clone());
    discover(&mut added).add_io(LATE_IO).unwrap();
    let mut removed = after(plan, reset.clone());
    discover(&mut removed).remove_io(0x1000_0000).unwrap();
    // The second of these has the slot that the link's range will take.
    let others = by_driver(&with_io(&[LATE_IO, Io::new(0x6000_0000, 64 * MIB, HN_D)]), reset);
    for live in [added, removed, others] {
        assert_eq!(verify(plan, &mut live.clone()).unwrap_err().cause, Cause::Mismatch);
        assert_same(&after(plan, live), &wanted);
    }
}

#[test]
fn a_plan_without_links_leaves_those_that_are_up() {
    let reset = board_model(R3);
    let plan = &compile(&reset, &MAP);
    let mut linked = by_driver(&config(0, 3).1, after(plan, reset));
    assert_same(&after(plan, linked.clone()), &linked.image());
    // It could remove this range only by sweeping theirs away too.
    discover(&mut linked).add_io(LATE_IO).unwrap();
    assert_eq!(refusal(plan, &linked), (Cause::WouldRemap, 0x4));
}

#[test]
fn one_for_a_live_mesh_rests_on_its_map() {
    let (reset, links) = (board_model(R3), config(0, 2).1);
    let mut live = by_driver(&MAP, reset.clone());
    let plan = &compile(&live, &links);
    assert_same(&after(plan, live.clone()), &by_driver(&config(0, 2), reset.clone()).image());
    assert_eq!(refusal(plan, &reset), (Cause::OtherBuild, 0x4));
    // The first of these takes the link's slot, and the second the one after.
    discover(&mut live).add_io(Io::new(STRIDE, 256 * MIB, HN_I)).unwrap();
    assert_eq!(refusal(plan, &live), (Cause::WouldRemap, 0x4));
    discover(&mut live).add_io(LATE_IO).unwrap();
    discover(&mut live).remove_io(STRIDE).unwrap();
    assert_eq!(refusal(plan, &live), (Cause::OtherBuild, 0x4));
}

#[test]
fn more_dram_in_a_live_map_is_left_to_the_driver() {
    let live = by_driver(&MAP, board_model(R3));
    let more = [MAP.dram.unwrap()[0], Dram::new(2 * DRAM, GIB)];
    let error =
        try_compile(Variant::on(&live), &AddressMap { dram: Some(&more), ..MAP }).unwrap_err();
    assert_eq!(
        error.to_string(),
        "on this mesh a plan would be refused: the plan would change memory or a link that is in \
         use. Compile it for a mesh as reset leaves it, or make this change with the run-time driver"
    );
}

#[test]
fn verify_notices_every_register_that_the_plan_wrote() {
    let reset = board_model(R3);
    let plan = &compile(&reset, &config(0, 2));
    let whole = after(plan, reset.clone()).image();
    let changed = whole.values().filter(|&(offset, value)| reset.image().get(offset) != value);
    let changed = Vec::from_iter(changed.map(|(offset, _)| offset));
    assert!(changed.len() > 60, "{}", changed.len());
    for offset in changed {
        let mut lost = whole.clone();
        lost.set(offset, reset.image().get(offset));
        let site = reset.describe(offset);
        let error = verify(plan, &mut lost).expect_err(&site.to_string());
        assert_eq!(
            (error.cause, error.site.node),
            (Cause::Mismatch, site.node.unwrap().id()),
            "{site}"
        );
    }
}

#[test]
fn an_error_names_the_node_and_the_step() {
    let plan = &compile(&board_model(R3), &MAP);
    let mut model = after(plan, board_model(R3));
    model.write64(at(node(&model, RnSam, 0x44), 0x1100), 1);
    let error = verify(plan, &mut model).unwrap_err();
    assert_eq!(error.site.node, NodeId(0x44));
    assert_eq!(
        error.to_string(),
        "a register is not as the plan leaves it, at node 0x44 in step 23.2"
    );
}
