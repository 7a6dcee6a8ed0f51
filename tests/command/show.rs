//! `cmn700 show`, and the mesh argument that it shares.

use cmn700::link::{Gateway, Links};
use cmn700::model::files::{self, Dump};
use cmn700::sam::{AddressMap, Dram, Memory, Target};
use cmn700::{AddressRange, Cmn, Node};
use serde_json::Value;

use crate::support::Folder;

const MESH: &str = r#"size = "2x2"
revision = 3
[crosspoints]
"0,0" = ["HN-D", "RN-F x4"]
"1,1" = ["HN-F x2", "-", "SN-F"]
"#;

const DRAWING: &str = "\
CMN-700 r3, 2x2, at 0x140000000, with MPAM
2 HN-F, 1 HN-D, 1 DN, 1 DTC, 4 RN-F, 1 SN-F
2 homes, each with 1024 KiB of cache, 32 queue entries, 64 exclusive monitors

(0,1)──────(1,1)
│ .        │28 HN-F*2
│ .        │ .
│          │2c SN-F
(0,0)──────(1,0)
 00 HN-D     .
 04 RN-F*4   .
";

#[test]
fn every_form_of_a_mesh_is_drawn_alike() {
    let folder = Folder::new().with("a.toml", MESH).with("empty.toml", "");
    folder.run("apply --mesh a.toml empty.toml --output a.dump").exits(0);
    let json = folder.run("show a.dump --json").exits(0).stdout;
    let utf16: Vec<_> =
        format!("\u{feff}{MESH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder.with("A.JSON", json).with("wide.toml", utf16);
    for name in ["a.toml", "a.dump", "wide.toml"] {
        folder.run(&format!("show {name}")).exits(0).prints(DRAWING);
    }
    // A topology file says nothing of the homes' sizes, or of any register.
    let drawing =
        DRAWING.lines().filter(|line| !line.contains("homes")).map(|it| format!("{it}\n"));
    let shown = folder.run("show A.JSON").exits(0).stdout;
    let (first, last) = (
        drawing.collect::<String>(),
        "\n\nA topology file holds no registers, and so no sizes, address map or tuning.\n",
    );
    assert!(shown.starts_with(&first) && shown.ends_with(last), "{shown}");
}

#[test]
fn a_topology_file_is_not_judged_by_the_models_defaults() {
    let mesh = format!("{MESH}[parameters]\nexclusive_monitors = 2");
    let folder = Folder::new().with("few.toml", mesh);
    folder.run("check few.toml").exits(1).prints("1 error, 1 warning\n");
    let large = folder.run("show max12x12 --json").exits(0).stdout;
    let folder =
        folder.with("off.json", large.replace("\"mpam_enabled\": true", "\"mpam_enabled\": false"));
    let nothing = "error: off.json: a topology holds no registers, so there is nothing to check; take a dump\n";
    assert_eq!(folder.run("check off.json").exits(2).stderr, nothing);
    let shown = folder.run("show off.json").exits(0).stdout;
    assert_eq!(shown.lines().next(), Some("CMN-700 r1, 12x12, at 0x140000000"));
    let refused = folder.run("show off.json --route 0").exits(2).stderr;
    assert_eq!(refused, "error: a topology file holds no address map, so no route is known\n");
}

#[test]
fn the_nodes_are_listed_with_what_their_file_says() {
    let folder = Folder::new().with("a.dump", include_str!("real-addresses.dump"));
    let listed = folder.run("show a.dump --nodes").exits(0);
    let rows = |text: &str| -> Vec<String> {
        let chosen = text.lines().filter(|row| {
            row.starts_with("Kind")
                || row.contains(" 0x4c ")
                || row.contains(" 0x28 ")
                || row.starts_with("RN-F    0x2c")
        });
        chosen.map(String::from).collect()
    };
    assert_eq!((listed.stdout.lines().count(), &*listed.stderr), (27, ""));
    assert_eq!(
        rows(&listed.stdout),
        [
            "Kind    ID    Logical  X,Y  Port  Device  Address     Secure record  Non-secure record",
            "XP      0x28  4        1,1  -     -       0x61420000  0x61423000     0x61423100",
            "HN-S    0x28  3        1,1  0     0       0x614c0000  0x614c3000     0x614c3100",
            "RN-F    0x2c  3        1,1  1     0       -           -              -",
            "RN-I    0x4c  0        2,1  1     0       0x62510000  -              -",
            "RN-SAM  0x4c  -        2,1  1     0       0x62490000  -              -",
        ]
    );
    let json = folder.run("show a.dump --json").exits(0).stdout;
    let folder = folder.with("a.json", json);
    let entry = |file: &str, kind: &str, id: u16| {
        let list: Vec<Value> = serde_json::from_str(
            &folder.run(&format!("show {file} --nodes --json")).exits(0).stdout,
        )
        .unwrap();
        list.into_iter().find(|it| it["kind"] == kind && it["id"] == id).unwrap()
    };
    let home = serde_json::json!({
        "kind": "HN-S", "id": 0x28, "logical_id": 3, "x": 1, "y": 1, "port": 0, "device": 0, "harvested": false,
        "address": "0x614c0000", "secure_record": "0x614c3000", "non_secure_record": "0x614c3100",
    });
    assert_eq!(entry("a.dump", "HN-S", 0x28), home);
    // A topology file holds no address, and no logical ID of an RN-F.
    assert_eq!(
        [&entry("a.json", "HN-S", 0x28)["address"], &entry("a.json", "RN-F", 0x2c)["logical_id"]],
        [&Value::Null; 2]
    );
}

#[test]
fn the_picture_has_the_logical_ids() {
    let folder = Folder::new().with("a.toml", MESH);
    folder.run("show a.toml --svg a.svg").exits(0);
    let picture = folder.read("a.svg");
    let mut ids: Vec<_> =
        picture.split(['>', '<']).map(str::trim).filter(|text| text.starts_with('#')).collect();
    ids.sort();
    assert_eq!(ids, ["#0", "#0,1", "#0-3"]);
}

#[test]
fn a_request_can_start_at_the_older_kind_of_gateway() {
    let folder = Folder::new().with("a.toml", MESH.replace("\"-\"", "\"CXRH\""));
    let route = folder.run("show a.toml --route 0 --from 0x2a").exits(0).stdout;
    assert_eq!(
        route,
        "0x0 from CXRA 0x2a\n  RN-SAM 0x2a sends it to HN-D 0x0, by the default target\n"
    );
}

#[test]
fn the_largest_mesh_fits_a_wide_terminal() {
    let shown = Folder::new().run("show max12x12").exits(0).prints("│5de HN-T\n").stdout;
    assert!(shown.lines().all(|line| line.chars().count() <= 144));
}

#[test]
fn one_of_several_meshes_must_be_chosen() {
    let parse = |name| serde_json::from_str::<Value>(&Folder::new().run(name).stdout).unwrap();
    let (mut system, second) = (parse("show --json rdn2-cfg1"), parse("show --json hns-r3"));
    system["elements"].as_array_mut().unwrap().push(second["elements"][0].clone());
    let folder = Folder::new().with("two.json", system.to_string());
    folder.run("show two.json").exits(2).complains("holds 2 meshes; choose one with --instance");
    folder.run("show two.json --instance 1").exits(0).prints("r3, 3x7");
    folder.run("show two.json --instance 2").exits(2).complains("must be below 2");
}

#[test]
fn an_unusable_mesh_is_named_with_its_cause() {
    let folder = Folder::new()
        .with("a.toml", "like = \"rdn2\"\nsise = \"6x6\"\n")
        .with("a.json", "{\n\"version\": 1,\n")
        .with("a.dump", "title\nR 0x0 0x2\nR 0x8 0xzz\n")
        .with("600.dump", "R 0x0 0x2\nR 0x8 0xb400000034\n")
        .with("a.bin", [0xff, 0, 0x80]);
    for (name, expected) in [
        ("a.toml", "a.toml: line 2: unknown field `sise`"),
        ("a.json", "a.json: line 3: EOF while parsing"),
        ("a.dump", "a.dump: line 3: the value \"0xzz\""),
        ("600.dump", "600.dump: this is a CMN-600"),
        ("a.bin", "a.bin: no line has the form"),
        ("b.dump", "cannot read b.dump"),
        ("rdn3", "rdn3 is neither a file nor a built-in mesh (rdn2, "),
    ] {
        assert_eq!(folder.run(&format!("show {name}")).exits(2).complains(expected).stdout, "");
    }
}

#[test]
fn a_gateway_whose_link_never_started_is_shown_as_down() {
    let mut model = files::built_in("rdn2-cfg2").unwrap().model().unwrap();
    let gateway = Gateway::new(0, 1, AddressRange::new(1 << 42, 1 << 42));
    let gateways = &[Gateway { haid: 1, remote_haid: 2, ..gateway }];
    let map = AddressMap {
        dram: Some(&[Dram::new(0x8000_0000, 0x8000_0000)]),
        memory: Some(Memory::Spread(&[Target::new(0x6c)])),
        ..AddressMap::KEEP
    };
    let nodes = &mut [Node::EMPTY; 512];
    let mut cmn = Cmn::discover(&mut model, nodes).unwrap();
    cmn.apply(&(map, Links { chip: 0, chips: 2, gateways, polled: true })).unwrap();
    let folder = Folder::new().with("a.dump", Dump(&model.image()).to_string());
    let shown = folder.run("show a.dump --svg a.svg").exits(0);
    let shown = shown.prints("remote home agent 2\n    link 0: disabled, down\n").stdout;
    assert_eq!(shown.matches("link 0").count(), 1, "the other gateways are not in use");
    assert!(folder.read("a.svg").contains("link 0: disabled, down"));
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let folder = Folder::new();
    folder.run("show rdn2 --svg rdn2.svg").exits(0);
    assert!(folder.read("rdn2.svg") == include_str!("../../docs/rdn2.svg"), "draw it again");
}
