//! Parts on which some homes or processors are fused off. Touching one would hang.

use crate::support::*;
use cmn700::cbusy::{CBusy, Limits};
use cmn700::mesh::{DiscoveryError, NodeKind};
use cmn700::model::{Model, Severity};
use cmn700::mpam::{Mpam, Partition};
use cmn700::{Cmn, Error, Homes, NodeId, Revision::R3};

fn harvested(dead: &[u16], unpowered: &[u16]) -> Cmn<'static, Model> {
    let mut model = small_model(R3);
    unpowered.iter().for_each(|&id| model.set_power(NodeId(id), false));
    let dead: Vec<_> = dead.iter().copied().map(NodeId).collect();
    Cmn::discover_harvested(model, storage(), &dead).unwrap()
}

#[test]
fn plain_discovery_touches_a_dead_home() {
    let mut model = small_model(R3);
    model.set_power(NodeId(0x20), false);
    assert!(Cmn::discover(&mut model, storage()).is_err());
    assert_eq!(model.report().count(Severity::Violation), 1);
}

#[test]
fn a_harvested_home_is_never_accessed() {
    let mut cmn = harvested(&[0x20], &[0x20]);
    let mesh = cmn.mesh();
    assert_eq!(mesh.homes().map(|home| home.id().0).collect::<Vec<_>>(), [0x21]);
    assert_eq!(mesh.built_homes().len(), 2);
    let cbusy = CBusy { limits: Some(Limits([1, 2, 3])), ..CBusy::KEEP };
    let partitions = [Partition { portions: Some(1), ..Partition::new(1) }];
    cmn.apply(&(cbusy, Mpam { partitions: &partitions, ..Mpam::KEEP })).unwrap();
    let dead = *mesh.built_homes().iter().find(|home| home.is_harvested()).unwrap();
    assert_eq!(cmn.capacities(dead).queue_depth, None);
    assert!(cmn.cbusy(dead).is_err());
    let only_dead = CBusy { homes: Homes::List(&[NodeId(0x20)]), ..cbusy };
    assert_eq!(cmn.apply(&only_dead), Err(Error::NoHomes));
    assert_clean(cmn.bus());
    let image = cmn.bus().image();
    assert_eq!([0x110_0a18, 0x114_0a18].map(|at| image.get(at)), [0x18_1008, 0x03_0201]);
}

#[test]
fn a_shared_rn_sam_lives_as_long_as_one_of_its_rnfs() {
    let one = harvested(&[0x4], &[]);
    assert!(one.mesh().find(NodeKind::RnSam, NodeId(4)).is_some());
    let mut both = harvested(&[0x4, 0x5], &[0x4]);
    assert_eq!(both.mesh().find(NodeKind::RnSam, NodeId(4)), None);
    assert_clean(both.bus());
}

#[test]
fn only_homes_and_rnfs_can_be_harvested() {
    for id in [0x0, 0x8, 0x22, 0x24, 0x7ff].map(NodeId) {
        let error = Cmn::discover_harvested(small_model(R3), storage(), &[id]).err();
        assert_eq!(error, Some(DiscoveryError::NotHarvestable(id)));
    }
}

#[test]
fn pointers_that_do_not_spell_ids_are_refused() {
    let mut image = small(R3).image().unwrap();
    image.set(0x800_0000, image.get(0x10_0000));
    image.set(0x2_0100, 0x800_0000);
    assert!(Cmn::discover(&mut image, storage()).is_ok());
    let error = Cmn::discover_harvested(image, storage(), &[NodeId(0x20)]).err();
    assert_eq!(error, Some(DiscoveryError::OpaquePointer(NodeId(0))));
}
