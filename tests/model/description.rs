//! Meshes described in TOML.

use crate::support::*;
use crate::transcript::expect;
use cmn700::Revision::*;
use cmn700::mesh::{NodeKind, PortType};
use cmn700::model::design::{Port, RegionFormat};
use cmn700::model::files::{BUILT_IN, read_toml};

const SMALL: &str = r#"size = "2x2"
revision = 1

[crosspoints]
"0,0" = ["HN-D", "RN-F x2"]
"0,1" = ["RN-D", "HN-V"]
"1,0" = ["HN-F x2", "SN-F"]
"1,1" = ["CCG", "SBSX", "RN-I"]
"#;

#[test]
fn it_gives_the_design_that_code_would() {
    let typed = SMALL.replace("HN-F x2", "hn-f  X2").replace("1,1", "1, 1");
    for text in [SMALL.to_owned(), format!("\u{feff}{}", SMALL.replace('\n', "\r\n")), typed] {
        assert_eq!(read_toml(&text), Ok(small(R1)));
    }
}

#[test]
fn every_key_has_its_effect() {
    let text = r#"
        like = "rdn2-cfg1"
        revision = 3
        base = 0x5000_0000
        mpam = false
        rn_sam = "size"
        hn_sam = "range"
        parameters = { queue_depth = 48, exclusive_monitors = 9 }
        crosspoints."2,2" = [{ type = "RN-F x2", logical_ids = [41, 40], external = true }, "-"]
        dtc."2,2" = 0
    "#;
    let ports = [Port::cal(PortType::RN_F, 2).numbered([41, 40]).external(), Port::EMPTY];
    let mut expected = design("rdn2-cfg1").in_revision(R3).with(2, 2, ports);
    (expected.base, expected.mpam) = (0x5000_0000, false);
    (expected.rn_sam, expected.hn_sam) = (RegionFormat::Size, RegionFormat::Range);
    (expected.parameters.queue_depth, expected.parameters.exclusive_monitors) = (48, Some(9));
    expected.crosspoints.get_mut(&(2, 2)).unwrap().dtc = Some(0);
    assert_eq!(read_toml(text), Ok(expected));
}

#[test]
fn a_fault_has_its_line_and_cause() {
    let edits = [
        ("2x2", "13x2"),
        ("= 1", "= 4"),
        ("revision = 1", ""),
        ("revision", "like = \"n2\"\nrevision"),
        ("\n\n", "\nbase = 1\n"),
        ("\n\n", "\nwidth = 1\n"),
        ("\n\n", "\n[parameters]\npartids = 3\n"),
        ("\n\n", "\n[dtc]\n\"1,0\" = 1\n"),
        ("\n\n", "\nharvested = [\n0x7ff]\n"),
        ("HN-V", "HNV"),
        ("HN-F x2", "HN-F x5"),
        ("1,1", "2,1"),
        ("1,1", "1;1"),
        ("1,1", "1, 0"),
        ("\"RN-I\"]", "{ type = \"RN-I\", id = 1 }]"),
        ("\"RN-I\"]", "\"RN-I\""),
    ];
    let fault = |(from, to)| {
        format!("{from:?} -> {to:?}\n  {}", read_toml(&SMALL.replace(from, to)).unwrap_err())
    };
    expect("description-faults", edits.map(fault));
}

#[test]
fn the_built_in_meshes_are_as_documented() {
    let found = BUILT_IN.map(|(name, _)| {
        let model = model(name);
        let mesh = model.mesh();
        let [rnfs, gateways] = [NodeKind::RnF, NodeKind::CcgRa].map(|kind| mesh.all(kind).count());
        let homes = mesh.homes().count();
        format!("{name} {} {} {homes} {rnfs} {gateways}", mesh.geometry(), mesh.revision())
    });
    let expected = [
        "rdn2 6x6 r1 32 16 0",
        "rdn2-r3 6x6 r3 32 16 0",
        "rdn2-cfg1 3x3 r1 8 8 0",
        "rdn2-cfg2 6x6 r1 32 4 5",
        "hns-r3 3x7 r3 1 8 0",
        "server-r3 10x6 r3 64 64 4",
        "max12x12 12x12 r1 128 256 32",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_server_has_the_shapes_of_a_real_one() {
    use NodeKind::*;
    let model = model("server-r3");
    let on_port = |first: u16| {
        let nodes =
            model.mesh().nodes().iter().filter(|it| it.id().0 & !1 == first && it.kind() != Xp);
        nodes.map(|it| (it.kind(), it.id().0)).collect::<Vec<_>>()
    };
    let gateway =
        [(RnI, 0x81), (RnSam, 0x80), (RnSam, 0x81), (CcgRa, 0x80), (CcgHa, 0x80), (CcgLa, 0x80)];
    assert_eq!(on_port(0x80), gateway);
    assert_eq!(on_port(0x4a8), [(HnI, 0x4a8), (Dn, 0x4a8), (Dtc, 0x4a8)]);
    let homes = [HnS, MpamSecure, MpamNonSecure].map(|kind| [(kind, 0x88), (kind, 0x89)]);
    assert_eq!(on_port(0x88), homes.concat());
    // The root says that there is no MPAM.
    assert_eq!(model.image().get(0x900) >> 49 & 1, 0);
}

#[test]
fn only_the_devices_that_can_have_an_extra_part_get_one() {
    for port in ["HN-I\", with = \"DN", "CCG x2\", with = \"RN-I", "-\", with = \"DN"] {
        let text = format!("like = \"rdn2\"\n[crosspoints]\n\"5,5\" = [{{ type = \"{port}\" }}]");
        assert_eq!(
            read_toml(&text).unwrap_err().to_string(),
            "line 3: port 0 of crosspoint (5,5) cannot have that part: only a single CCG has an RN-I, and only a single HN-T a DN"
        );
    }
}
