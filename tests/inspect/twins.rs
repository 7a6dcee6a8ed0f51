//! The audit examines one of many like maps, and must still miss nothing in the others.

use crate::fixture::*;
use crate::support::*;
use cmn700::Revision::R3;
use cmn700::mesh::NodeKind::RnSam;
use cmn700::model::Recorder;
use cmn700::sam::{AddressMap, Dram, Io, Memory, Target};
use std::collections::BTreeSet;

#[derive(Default)]
struct Reached(BTreeSet<u32>);

impl Watcher for Reached {
    fn reading64(&mut self, offset: u32) {
        self.0.insert(offset);
    }
}

#[test]
fn the_largest_mesh_takes_under_two_accesses_for_each_register_that_matters() {
    let model = model("max12x12");
    let memory = model.mesh().all(cmn700::mesh::NodeKind::SnF).next().unwrap().id();
    let map = AddressMap {
        dram: Some(&[Dram::new(0, 1 << 42)]),
        io: Some(&[Io::new(model.base(), 1 << 30, model.mesh().root().id())]),
        memory: Some(Memory::Spread(&[Target::new(memory.0)])),
        ..AddressMap::KEEP
    };
    let model = configured(model, &map);
    let mut cmn = discover(Recorder::new(Watched { model, watcher: Reached::default() }));
    cmn.audit(&mut |_| {});
    let Recorder { bus, reads, writes } = cmn.into_bus();
    let (accesses, registers) = (reads as usize + writes.len(), bus.watcher.0.len());
    assert!(registers > 50_000 && accesses < 2 * registers, "{accesses} for {registers}");
}

#[test]
fn a_fault_that_changes_no_route_is_found_in_whichever_map_has_it() {
    let good = one_chip(R3);
    for sam in good.mesh().all(RnSam).map(|sam| sam.id()) {
        spoil(&good).bits((RnSam, sam.0), 0xc08, 0xc0, 0).finds(&[&format!(
            "warning: RN-SAM {sam} non_hash_mem_region_reg1: the secure field of this region is 0, and not 2 as after reset"
        )]);
    }
}

#[test]
fn maps_that_all_differ_in_what_does_not_matter_have_no_finding() {
    // Slot 10 is not valid, so its base is read with the rest of its word and then ignored.
    let good = three_chips(R3);
    let sams = (1..).zip(good.mesh().all(RnSam));
    let spoilt =
        sams.fold(spoil(&good), |it, (n, sam)| it.set((RnSam, sam.id().0), 0xc50, n << 32));
    spoilt.finds(&[]);
}
