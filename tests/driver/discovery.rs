//! Discovery of sound meshes, among them each kind that has misled other software.

use crate::support::*;
use cmn700::mesh::{DiscoveryError, Geometry, Location, NodeKind, PortType as Type};
use cmn700::model::design::Port;
use cmn700::model::{Design, Model, Recorder};
use cmn700::{Bus, Cmn, Node, NodeId, Revision, Revision::*};

fn sized(width: u8, height: u8) -> Design {
    Design::new(Geometry::new(width, height).unwrap(), R1).with(0, 0, [Port::one(Type::HN_D)])
}

fn ids(cmn: &Cmn<impl Bus>, kind: NodeKind) -> Vec<u16> {
    cmn.mesh().all(kind).map(|node| node.id().0).collect()
}

#[test]
fn finds_the_rdn2_mesh() {
    each_split(&model("rdn2"), |cmn| {
        let mesh = cmn.mesh();
        assert_eq!(mesh.geometry(), Geometry::new(6, 6).unwrap());
        assert_eq!((mesh.root().id(), mesh.homes().count()), (NodeId(0x104), 32));
        assert_eq!(ids(cmn, NodeKind::HnF)[..4], [0x48, 0x49, 0x88, 0x89]);
        assert_eq!(ids(cmn, NodeKind::SnF), [0x40, 0x6c, 0x80, 0xac, 0xc0, 0xea, 0x100, 0x12a]);
        assert_eq!(ids(cmn, NodeKind::Dn), [0x104]);
        assert_eq!(cmn.take_writes(), []);
    });
}

#[test]
fn takes_a_third_of_the_reference_firmwares_reads() {
    for (name, reference) in
        [("rdn2-cfg1", 537), ("rdn2", 1848), ("rdn2-cfg2", 2016), ("max12x12", 9772)]
    {
        let reads = discover(Recorder::new(model(name))).bus().reads;
        assert!(reads <= reference / 3, "{name}: {reads} reads");
    }
}

#[test]
fn reads_the_revision() {
    for (id, revision) in [(0x0b, R0), (0x1b, R1), (0x2b, R2), (0x3b, R3)] {
        let mut image = small(R1).image().unwrap();
        image.set(0x10, id);
        assert_eq!(discover(image).mesh().revision(), revision);
    }
}

#[test]
fn the_longer_side_decides_the_bits_of_each_coordinate() {
    for (width, height, id) in [
        (9, 2, 0x408),
        (2, 9, 0xc0),
        (2, 2, 0x28),
        (2, 1, 0x20),
        (1, 2, 0x8),
        (4, 4, 0x78),
        (5, 1, 0x100),
        (8, 8, 0x1f8),
        (1, 12, 0x58),
        (12, 1, 0x580),
    ] {
        let (x, y) = (width - 1, height - 1);
        let design = sized(width, height).with(x, y, [Port::one(Type::HN_F)]);
        let cmn = discover(design.model().unwrap());
        assert_eq!(cmn.mesh().geometry(), Geometry::new(width, height).unwrap());
        assert_eq!(ids(&cmn, NodeKind::HnF), [id]);
        assert_eq!(cmn.mesh().locate(NodeId(id)), Some(Location { x, y, port: 0, device: 0 }));
    }
}

#[test]
fn a_lone_crosspoint_has_up_to_six_ports() {
    let kinds = [Type::HN_D, Type::HN_F, Type::RN_F, Type::SN_F, Type::RN_I, Type::SBSX];
    let four =
        discover(sized(1, 1).with(0, 0, kinds.map(Port::one).into_iter().take(4)).model().unwrap());
    assert_eq!((ids(&four, NodeKind::HnF), ids(&four, NodeKind::SnF)), (vec![2], vec![6]));
    let six = discover(sized(1, 1).with(0, 0, kinds.map(Port::one)).model().unwrap());
    assert_eq!((ids(&six, NodeKind::HnF), ids(&six, NodeKind::Sbsx)), (vec![4], vec![0x14]));
    assert_eq!(six.mesh().locate(NodeId(0x14)), Some(Location { x: 0, y: 0, port: 5, device: 0 }));
}

#[test]
fn each_crosspoint_splits_port_and_device_its_own_way() {
    let pair = Port::cal(Type::RN_F, 2);
    let design = sized(2, 1).with(0, 0, [Port::one(Type::HN_D), pair.clone()]).with(
        1,
        0,
        [Port::EMPTY, pair.clone(), Port::EMPTY, pair],
    );
    let cmn = discover(design.model().unwrap());
    assert_eq!(ids(&cmn, NodeKind::RnF), [0x4, 0x5, 0x22, 0x23, 0x26, 0x27]);
    assert_eq!(cmn.mesh().locate(NodeId(0x5)), Some(Location { x: 0, y: 0, port: 1, device: 1 }));
    assert_eq!(cmn.mesh().locate(NodeId(0x25)), Some(Location { x: 1, y: 0, port: 2, device: 1 }));
}

#[test]
fn an_empty_port_does_not_hide_the_next() {
    let ports = [Port::one(Type::SN_F), Port::EMPTY, Port::one(Type::SN_F)];
    let cmn = discover(sized(2, 1).with(1, 0, ports).model().unwrap());
    assert_eq!(ids(&cmn, NodeKind::SnF), [0x20, 0x24]);
}

#[test]
fn pointers_have_thirty_bits() {
    let cmn = discover(sized(12, 1).with(11, 0, [Port::one(Type::HN_I)]).model().unwrap());
    let far = cmn.mesh().find(NodeKind::HnI, NodeId(0x580)).unwrap();
    assert_eq!(far.offset(), Some(0x2c3f_0000));
}

#[test]
fn an_external_child_is_recorded_and_never_read() {
    let design = sized(2, 1).with(1, 0, [Port::EMPTY, Port::one(Type::RN_F).external()]);
    assert_eq!(design.image().unwrap().get(0x102_0100), 0x811a_0000);
    each_split(&design.model().unwrap(), |cmn| {
        assert_eq!(ids(cmn, NodeKind::External), [0x24]);
        assert_eq!(ids(cmn, NodeKind::RnF), [0x24]);
        assert!(ids(cmn, NodeKind::RnSam).is_empty());
    });
}

#[test]
fn null_pointers_within_the_count_are_passed_over() {
    let mut image = sized(2, 1).with(1, 0, [Port::one(Type::RN_I)]).image().unwrap();
    image.set(0x102_0080, 0x100_0008);
    image.set(0x102_0138, image.get(0x102_0108));
    image.set(0x102_0108, 0);
    let cmn = discover(image);
    assert_eq!((ids(&cmn, NodeKind::RnI), ids(&cmn, NodeKind::RnSam)), (vec![0x20], vec![0x20]));
}

#[test]
fn a_pointer_past_the_count_is_never_followed() {
    let mut image = sized(2, 1).with(1, 0, [Port::one(Type::HN_I)]).image().unwrap();
    image.set(0x102_0108, 0x300_0000);
    image.set(0x110, 0x300_0000);
    each_split(&Model::new(&image).unwrap(), |cmn| assert_eq!(ids(cmn, NodeKind::HnI), [0, 0x20]));
}

#[test]
fn every_rnf_behind_a_cal_is_counted() {
    let ports = [Port::cal(Type::RN_F, 4).numbered([9, 8, 7, 6]), Port::cal(Type::RN_F, 2)];
    let design = sized(2, 1).with(1, 0, ports);
    assert_eq!(design.image().unwrap().get(0x102_0048), 0x0006_0007_0008_0009);
    let cmn = discover(design.model().unwrap());
    let found: Vec<_> = cmn.mesh().all(NodeKind::RnF).map(|n| (n.logical_id(), n.id().0)).collect();
    assert_eq!(found, [(0, 0x24), (1, 0x25), (6, 0x23), (7, 0x22), (8, 0x21), (9, 0x20)]);
    assert_eq!(ids(&cmn, NodeKind::RnSam), [0x20, 0x24]);
}

#[test]
fn rnfs_and_snfs_of_every_chi_issue_are_found() {
    let rnfs = [0x4, 0x5, 0x6, 0x7, 0x14, 0x15, 0x16, 0x17, 0x18, 0x19].map(|c| (c, NodeKind::RnF));
    for (code, kind) in rnfs.into_iter().chain([0xc, 0xf, 0x10].map(|c| (c, NodeKind::SnF))) {
        let design = sized(2, 1).with(1, 0, [Port::one(Type(code))]);
        assert_eq!(ids(&discover(design.model().unwrap()), kind), [0x20], "type {code:#x}");
    }
}

#[test]
fn hn_s_nodes_are_homes() {
    let model = model("hns-r3");
    assert_eq!(model.image().get(0x18c_0000), 0x30_0200);
    let cmn = discover(model);
    let homes: Vec<_> = cmn.mesh().homes().map(|home| (home.kind(), home.id().0)).collect();
    assert_eq!(homes, [(NodeKind::HnS, 0x30)]);
    assert_eq!(ids(&cmn, NodeKind::MpamNonSecure), [0x30]);
}

#[test]
fn finds_144_crosspoints_and_256_rn_sams() {
    let mut design = sized(12, 12);
    for n in 1..=128 {
        design = design.with(n % 12, n / 12, [Type::RN_F; 2].map(Port::one));
    }
    let cmn = discover(design.model().unwrap());
    let count = |kind| ids(&cmn, kind).len();
    assert_eq!([NodeKind::Xp, NodeKind::RnF, NodeKind::RnSam].map(count), [144, 256, 256]);
}

#[test]
fn another_part_is_refused_by_name_before_any_child_is_read() {
    for (id, name) in
        [(0xb4_0000_003e, "CMN S3 (part 0x43e)"), (0xb4_0000_0034, "CMN-600 (part 0x434)")]
    {
        let mut bus = Recorder::new(small(R1).image().unwrap());
        bus.bus.set(0x8, id);
        let error = Cmn::discover(&mut bus, storage()).unwrap_err();
        assert_eq!(error.to_string(), format!("this is a {name}, not a CMN-700"));
        assert_eq!(bus.reads, 2);
    }
}

#[test]
fn storage_that_is_too_small_says_how_much_is_needed() {
    // The root, 4 XPs, 3 in the HN-D, 2 in the HN-V, 6 for the homes, 4 in the gateway,
    // 3 for the RN-Fs, 2 each for the RN-D and the RN-I, an SN-F and an SBSX.
    let needed = 29;
    for given in [0, 1, needed - 1] {
        let mut storage = vec![Node::EMPTY; given.into()];
        let error = Cmn::discover(small_model(Revision::R1), &mut storage).err();
        assert_eq!(error, Some(DiscoveryError::StorageTooSmall { needed, given }));
    }
    let mut storage = vec![Node::EMPTY; needed.into()];
    assert_eq!(Cmn::discover(small_model(R1), &mut storage).unwrap().mesh().nodes().len(), 29);
}
