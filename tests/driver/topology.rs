//! Arm's codes and names for what is in a mesh, and looking things up in one.

use crate::support::*;
use cmn700::mesh::{DiscoveryError, Geometry, Location, Mesh, NodeKind, Part, PortType};
use cmn700::model::design::Port;
use cmn700::regs::{Readable, dn, hnf, node::node_info};
use cmn700::{Cmn, Error, NodeId, Revision::*};

#[test]
fn each_node_type_has_its_name() {
    for (types, name) in [
        (&[0x1][..], "DN"),
        (&[0x2], "CFG"),
        (&[0x3], "DTC"),
        (&[0x4], "HN-I"),
        (&[0x5], "HN-F"),
        (&[0x6], "XP"),
        (&[0x7], "SBSX"),
        (&[0x8, 0x201], "MPAM_S"),
        (&[0x9, 0x202], "MPAM_NS"),
        (&[0xa], "RN-I"),
        (&[0xd], "RN-D"),
        (&[0xf], "RN-SAM"),
        (&[0x10], "MTSX"),
        (&[0x11], "HN-P"),
        (&[0x100], "CXRA"),
        (&[0x101], "CXHA"),
        (&[0x102], "CXLA"),
        (&[0x103], "CCG-RA"),
        (&[0x104], "CCG-HA"),
        (&[0x105, 0x106], "CCLA"),
        (&[0x200], "HN-S"),
        (&[0, 0xb, 0x1000, 0xffff], "node"),
    ] {
        types.iter().for_each(|&code| assert_eq!(NodeKind::from_type(code).name(), name));
    }
}

#[test]
fn each_port_type_has_its_name() {
    let names: Vec<_> = (0..32).map(|code| PortType(code).name().unwrap_or("-")).collect();
    let expected = "- RN-I RN-D - RN-F RN-F RN-F RN-F HN-T HN-I HN-D HN-P SN-F SBSX HN-F SN-F \
        SN-F CXHA CXRA CXRH RN-F RN-F RN-F RN-F RN-F RN-F HN-S LCN MTSX HN-V CCG -";
    assert_eq!(names.join(" "), expected);
    let issues = [0x07, 0x04, 0x17, 0x14, 0x19, 0x0e].map(|code| PortType(code).rnf_chi_issue());
    assert_eq!(issues, [Some(0), Some(1), Some(2), Some(3), Some(4), None]);
}

#[test]
fn things_print_as_people_call_them() {
    let parts = [0x436, 0x43a, 0x43c, 0x123].map(|number| Part(number).to_string());
    let expected = "CMN-650 (part 0x436), CI-700 (part 0x43a), CMN-700 (part 0x43c), product that is not known (part 0x123)";
    assert_eq!(parts.join(", "), expected);
    let model = small_model(R3);
    let names = [(NodeKind::HnI, 0xc), (NodeKind::Dn, 0xc)]
        .map(|(kind, id)| node(&model, kind, id).to_string());
    assert_eq!(names, ["HN-V 0xc", "DN 0xc"]);
    assert_eq!(format!("{} {:?}", Geometry::new(3, 2).unwrap(), NodeId(0x2c)), "3x2 NodeId(0x2c)");
}

#[test]
fn a_side_has_one_to_twelve_crosspoints() {
    let sizes = [(1, 1), (12, 12), (0, 1), (1, 0), (13, 1), (1, 13)];
    assert_eq!(
        sizes.map(|(x, y)| Geometry::new(x, y).is_some()),
        [true, true, false, false, false, false]
    );
    // The root, and for each crosspoint itself, 32 children and 8 devices with no registers.
    assert_eq!(Mesh::MAX_NODES, 5905);
}

#[test]
fn an_id_off_the_mesh_lies_nowhere() {
    let model = small_model(R3);
    let mesh = model.mesh();
    assert_eq!(mesh.locate(NodeId(0x2d)), Some(Location { x: 1, y: 1, port: 2, device: 1 }));
    // Past the last port, the last row and the last column.
    assert_eq!([0x2e, 0x10, 0x40].map(|id| mesh.locate(NodeId(id))), [None; 3]);
    let crosspoints = [0x2e, 0x10, 0x40].map(|id| mesh.crosspoint(NodeId(id)).map(|xp| xp.id().0));
    assert_eq!(crosspoints, [Some(0x28), None, None]);
}

#[test]
fn a_harvested_node_is_listed_but_never_found() {
    let dead = [0x4, 0x20].map(NodeId);
    let mesh = harvested(&small_model(R3), &[0x4, 0x20]).mesh();
    let built = [NodeKind::RnF, NodeKind::HnF].map(|kind| {
        let node = *mesh.built(kind).iter().find(|node| node.is_harvested()).unwrap();
        assert_eq!(mesh.find_logical(kind, node.logical_id()), None);
        (node.id(), node.port_type(), node.offset(), node.ports())
    });
    assert_eq!(built, [(dead[0], PortType(0x19), None, 0), (dead[1], PortType(0x0e), None, 0)]);
    assert_eq!(mesh.find_logical(NodeKind::RnF, 1).map(|node| node.id()), Some(NodeId(0x5)));
    let xp = mesh.crosspoint(NodeId(0x28)).unwrap();
    assert_eq!((xp.port_type(), xp.ports(), xp.offset()), (PortType::EMPTY, 3, Some(0x142_0000)));
}

#[test]
fn any_device_of_a_port_of_four_can_be_harvested() {
    let homes = [(); 2].map(|()| Port::cal(PortType::HN_S, 4));
    let design = small(R3).with(1, 0, homes);
    for dead in (0x20..0x28).map(NodeId) {
        let mut cmn = harvested(&design.model().unwrap(), &[dead.0]);
        assert_eq!((cmn.mesh().homes().count(), cmn.mesh().home(dead)), (7, None));
        assert_clean(cmn.bus());
    }
}

#[test]
fn a_node_of_an_unknown_type_is_kept_wherever_its_id_lies() {
    let model = small_model(R3);
    let sbsx = node(&model, NodeKind::Sbsx, 0x2a);
    let discovered = |info| {
        let mut image = model.image();
        image.set(at(sbsx, 0), info);
        let mesh = Cmn::discover(image, storage()).map(|cmn| cmn.mesh());
        mesh.map(|mesh| mesh.all(NodeKind::Other).map(|node| node.id().0).collect::<Vec<_>>())
    };
    assert_eq!([0x2a_1000, 0x1000].map(discovered), [Ok(vec![0x2a]), Ok(vec![0])]);
    // Not so one that is blank, or a known one on a port that its crosspoint lacks.
    for (node_type, id) in [(0, 0x2a), (0x1000, 0xffff), (0x7, 0x2e)] {
        let bad = DiscoveryError::BadNode { offset: at(sbsx, 0), node_type, id: NodeId(id) };
        assert_eq!(discovered(u64::from(id) << 16 | u64::from(node_type)), Err(bad));
    }
}

#[test]
fn a_typed_register_must_exist_in_its_node_and_revision() {
    let mut cmn = driver(small_model(R1));
    let [home, dn, memory] = [(NodeKind::HnF, 0x21), (NodeKind::Dn, 0), (NodeKind::SnF, 0x24)]
        .map(|(kind, id)| node(cmn.model(), kind, id));
    assert_eq!(cmn.register(home, node_info).unwrap().get(), 0x1_0021_0005);
    assert_eq!(cmn.register(home, hnf::por_hnf_cbusy_limit_ctl).unwrap().get(), 0x18_1008);
    let missing = |error: Option<Error>| error.unwrap().to_string();
    let in_another_kind = missing(cmn.register(dn, hnf::por_hnf_cbusy_limit_ctl).err());
    assert_eq!(in_another_kind, "DN 0x0 register 0xa18 does not exist");
    let only_in_r3 = missing(cmn.register(dn, dn::por_dn_domain_rnd1).err());
    assert_eq!(only_in_r3, "DN 0x0 register 0x1030 does not exist");
    assert!(cmn.register(memory, node_info).is_err());
}
