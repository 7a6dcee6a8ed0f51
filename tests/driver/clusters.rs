//! Homes that cluster their RN-Fs. Slot k of cluster N is at 0x3c00 + 32 N + 4 k.

use crate::board::*;
use crate::support::*;
use cmn700::audit::Problem;
use cmn700::mesh::NodeKind::{HnF, Xp};
use cmn700::mesh::PortType as Type;
use cmn700::model::design::Port;
use cmn700::model::{Design, Model};
use cmn700::{Error, NodeId, Revision::*, Setting};

/// The board with five RN-Fs: 0x4, 0x5, 0x4a, 0x4c and 0x4e.
fn design(cluster_size: u16) -> Design {
    let mut design =
        board(R3).with(2, 1, [Type::CCG, Type::RN_F, Type::RN_F, Type::RN_F].map(Port::one));
    design.parameters.rnf_cluster_size = Some(cluster_size);
    design
}

fn clustered(size: u16) -> Model {
    design(size).model().unwrap()
}

const FIRST_HOME: NodeId = NodeId(0x20);

#[test]
fn remote_rnfs_take_the_slots_after_the_local_ones() {
    const FAR: u64 = 0x8341_0040;
    let (first, second, shared) =
        (0x8340_0005_8340_0004, 0x8340_004c_8340_004a, FAR << 32 | 0x8340_004e);
    let both = FAR << 32 | FAR;
    for (size, offsets) in [
        (2, [0x3c00, 0x3c20, 0x3c40, 0x3c60, 0x3c80, 0x3ca0]),
        (4, [0x3c00, 0x3c08, 0x3c20, 0x3c28, 0x3c40, 0x3c48]),
    ] {
        let mut cmn = applied(clustered(size), &config(0, 2));
        assert_eq!(offsets.map(|at| cmn.uniform(HnF, at)), [first, second, shared, both, both, 0]);

        // A table that names no other chip clears the remote entries, and keeps the local ones.
        // SAFETY: no traffic runs on the model.
        unsafe { cmn.remap(&cmn700::link::Links::NONE) }.unwrap();
        let local = [first, second, 0x8340_004e, 0, 0, 0];
        assert_eq!(offsets.map(|at| cmn.uniform(HnF, at)), local);
        cmn.model().reset();
        assert_eq!(offsets.map(|at| cmn.uniform(HnF, at)), local);
    }
}

#[test]
fn four_chips_snoop_each_other() {
    let system = system(&design(4), 4);
    let mut drivers = drivers(&system);
    bring_up(&mut drivers, &configs(4));
    assert_connected(&system);
    assert_eq!(system.audit(), []);
    drivers.iter_mut().for_each(|cmn| _ = cmn.audit(&mut |finding| panic!("{finding}")));
}

#[test]
fn a_part_whose_local_entries_lie_elsewhere_is_refused() {
    let (model, config) = (clustered(2), config(0, 2));
    let unknown = Error::UnknownRnfTable { home: FIRST_HOME };
    // RN-F 3 is in turn another node, remote, and not valid.
    for (bits, value) in [(32..=42, 0x4a), (48..=48, 1), (63..=63, 0)] {
        assert_eq!(refusal(&built_with(&model, HnF, 0x3c20, bits, value), &config), unknown);
    }
    // The build says clusters of another size than its entries show, or clustering is off.
    for size in [3, 4, 15] {
        assert_eq!(refusal(&built_with(&model, HnF, 0x908, 0..=3, size), &config), unknown);
    }
    assert_eq!(refusal(&built_with(&model, HnF, 0xa00, 32..=32, 0), &config), unknown);
    // Five RN-Fs in one cluster of eight do not show where the next cluster starts.
    assert_eq!(refusal(&clustered(8), &config), unknown);
}

#[test]
fn what_does_not_fit_or_is_renumbered_is_refused() {
    let (model, config) = (clustered(2), config(0, 2));
    let narrow = built_with(&model, HnF, 0x908, 8..=15, 4);
    assert_eq!(refusal(&narrow, &config), too_high(FIRST_HOME.0, Setting::RnfClusters, 5, 4));
    let renumbered = altered(&model, [node(&model, Xp, 0x48)], 0xa50, 63..=63, 1);
    assert_eq!(refusal(&renumbered, &config), Error::RenumberedRnf { id: NodeId(0x4c) });
}

/// What the audit finds, as each node's ID, the register's offset and the problem.
fn audit(model: Model) -> Vec<(u16, u16, Problem)> {
    let mut found = Vec::new();
    discover(model)
        .audit(&mut |it| found.push((it.register.node.0, it.register.offset, it.problem)));
    found
}

fn first_of_two_chips() -> Model {
    applied(clustered(2), &config(0, 2)).model().clone()
}

#[test]
fn the_audit_reads_the_clusters() {
    let model = first_of_two_chips();
    let lost = altered(&model, [node(&model, HnF, 0x24)], 0x3c60, 63..=63, 0);
    assert_eq!(audit(lost), [(0x24, 0x3c60, Problem::NotSnooped { logical_id: 7 })]);
    // One cluster of a lone chip leaves nothing in doubt.
    assert_eq!(audit(clustered(8)), [(0x4, 0x1100, Problem::NotBroughtUp)]);
}

#[test]
fn the_audit_warns_of_a_home_whose_clustering_is_off() {
    let model = first_of_two_chips();
    let off = altered(&model, [node(&model, HnF, 0x24)], 0xa00, 32..=32, 0);
    assert_eq!(audit(off), [(0x24, 0xa00, Problem::UnknownSnoopLayout)]);
}

#[test]
fn the_audit_counts_and_compares_entries_whose_slots_are_unconfirmed() {
    // RN-Fs 0 and 1 have each other's slots in every home.
    let model = built_with(&first_of_two_chips(), HnF, 0x3c00, 0..=63, 0x8340_0004_8340_0005);
    let unconfirmed = (0x20, 0x3c00, Problem::UnconfirmedClusters);
    assert_eq!(audit(model.clone()), [unconfirmed]);
    let home = [node(&model, HnF, 0x24)];
    let too_few = (0x24, 0x3c00, Problem::FewRemoteEntries { entries: 4, rnfs: 5 });
    assert_eq!(audit(altered(&model, home, 0x3c60, 63..=63, 0)), [unconfirmed, too_few]);
    let differs = (0x24, 0x3c20, Problem::SnoopsDiffer { logical_id: 2, other: FIRST_HOME });
    assert_eq!(audit(altered(&model, home, 0x3c20, 0..=10, 0x4e)), [unconfirmed, differs]);
}
