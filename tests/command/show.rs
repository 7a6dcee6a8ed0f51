//! `cmn700 show`, and the mesh argument that it shares.

use cmn700::link::{Gateway, Links};
use cmn700::model::files::{self, Dump};
use cmn700::sam::{AddressMap, Dram, Memory, Target};
use cmn700::{AddressRange, Cmn, Node};
use serde_json::Value;

use crate::support::Folder;
use crate::transcript::expect;

const MESH: &str = r#"size = "2x2"
revision = 3
[crosspoints]
"0,0" = ["HN-D", "RN-F x4"]
"1,1" = ["HN-F x2", "-", "SN-F"]
"#;

#[test]
fn every_form_of_a_mesh_is_drawn_alike() {
    let folder = Folder::new().with("a.toml", MESH).with("empty.toml", "");
    folder.run("apply --mesh a.toml empty.toml --output a.dump").exits(0);
    let json = folder.run("show a.dump --json").exits(0).stdout;
    let utf16: Vec<_> =
        format!("\u{feff}{MESH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder.with("A.JSON", json).with("wide.toml", utf16);
    let show = |name| folder.run(&format!("show {name}")).exits(0);
    for name in ["a.dump", "wide.toml"] {
        assert_eq!(show(name).stdout, show("a.toml").stdout);
    }
    expect("show", ["a.toml", "A.JSON"].map(show));
}

#[test]
fn the_nodes_are_listed_with_what_their_file_says() {
    let folder = Folder::new().with("a.dump", include_str!("real-addresses.dump"));
    let json = folder.run("show a.dump --json").exits(0).stdout;
    let folder = folder.with("a.json", json);
    expect(
        "show-nodes",
        ["show a.dump --nodes", "show a.json --nodes"].map(|it| folder.run(it).exits(0)),
    );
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
    let shown = Folder::new().run("show max12x12").exits(0);
    assert!(shown.stdout.lines().all(|line| line.chars().count() <= 144));
    expect("show-largest", [shown]);
}

#[test]
fn one_of_several_meshes_must_be_chosen() {
    let parse = |name| serde_json::from_str::<Value>(&Folder::new().run(name).stdout).unwrap();
    let (mut system, second) = (parse("show --json rdn2-cfg1"), parse("show --json hns-r3"));
    system["elements"].as_array_mut().unwrap().push(second["elements"][0].clone());
    let folder = Folder::new().with("two.json", system.to_string());
    let show = |(option, status)| folder.run(&format!("show two.json{option}")).exits(status);
    expect("show-instance", [("", 2), (" --instance 1", 0), (" --instance 2", 2)].map(show));
}

#[test]
fn an_unusable_mesh_is_named_with_its_cause() {
    let folder = Folder::new()
        .with("a.toml", "like = \"rdn2\"\nsise = \"6x6\"\n")
        .with("a.json", "{\n\"version\": 1,\n")
        .with("a.dump", "title\nR 0x0 0x2\nR 0x8 0xzz\n")
        .with("600.dump", "R 0x0 0x2\nR 0x8 0xb400000034\n")
        .with("a.bin", [0xff, 0, 0x80]);
    let names = ["a.toml", "a.json", "a.dump", "600.dump", "a.bin", "b.dump", "rdn3"];
    expect("show-unusable", names.map(|name| folder.run(&format!("show {name}")).exits(2)));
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
    expect("show-link-down", [folder.run("show a.dump --svg a.svg").exits(0)]);
    let picture = folder.read("a.svg");
    assert!(picture.lines().filter(|text| text.starts_with("link")).eq(["link 0: disabled, down"]));
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let folder = Folder::new();
    folder.run("show rdn2 --svg rdn2.svg").exits(0);
    assert!(folder.read("rdn2.svg") == include_str!("../../docs/rdn2.svg"), "draw it again");
}
