//! Files that hold no registers: Arm's JSON and Linux's map. What they lack is never an answer.

use cmn700::model::files::read_dump;
use serde_json::{Value, json};

use crate::logs::logged;
use crate::support::Folder;
use crate::transcript::expect;

/// What Debian's kernel drew of `rdn2`.
const LINUX_MAP: &str = include_str!("linux-map.txt");

/// Port 1 is at 0x2 and 0x22, but Linux's map cannot show that for the second crosspoint.
const SMALL: &str = r#"size = "2x1"
revision = 1
crosspoints."0,0" = ["HN-D", "RN-F x2", "SN-F"]
crosspoints."1,0" = ["HN-F x2", { type = "CCG", with = "RN-I", logical_ids = [3] }, "-"]
"#;

const SMALL_MAP: &str = "     X    0        1    
Y P D+--------+--------+
0    | XP #0  | XP #1  |
     | DTC 0  | DTC 0  |
     |........|........|
  0  |  HN-D  |  HN-F  |
    0|   #0   |   #0   |
    1|        |   #1   |
  1  |RN-F_E_E|  CCG   |
    0|        |   #3   |
    1|        |   #0   |
  2  | SN-F_E |        |
    0|        |        |
    1|        |        |
-----+--------+--------+
";

fn topology(folder: &Folder, mesh: &str) -> Value {
    folder.run(&format!("show {mesh} --json")).exits(0).stdout.parse().unwrap()
}

#[test]
fn linuxs_map_agrees_with_the_mesh_that_it_was_drawn_of() {
    for text in [
        LINUX_MAP.into(),
        logged(LINUX_MAP, "[ 1.5] ", "\r"),
        format!("i2c R 0x50 0x2\n{LINUX_MAP}"),
    ] {
        assert_eq!(Folder::new().with("map", text).run("diff map rdn2").exits(0).stdout, "");
    }
}

#[test]
fn linuxs_map_shows_only_what_it_says() {
    let other = SMALL.replace("SN-F", "SBSX").replace("[3]", "[2]");
    let folder =
        Folder::new().with("map", SMALL_MAP).with("m.toml", SMALL).with("other.toml", other);
    let commands = [
        ("show map --svg map.svg", 0),
        ("show map --nodes", 0),
        ("show map --json", 0),
        ("diff map m.toml", 0),
        ("diff map other.toml", 1),
    ];
    expect("linux-map", commands.map(|(command, status)| folder.run(command).exits(status)));
    expect("linux-map-picture", [folder.read("map.svg")]);
}

#[test]
fn linuxs_map_is_refused_where_the_answer_needs_more() {
    let cut = &LINUX_MAP[..LINUX_MAP.find("0    | XP").unwrap()];
    let folder = Folder::new().with("map", SMALL_MAP).with("c.toml", "").with("cut", cut);
    let commands = [
        "show map --offsets",
        "show map --route 0",
        "check map",
        "apply --mesh map c.toml",
        "plan --mesh map c.toml --output a.plan",
        "simulate --mesh map --workload lock",
        "run --mesh map image.elf",
        "show cut",
    ];
    expect("linux-map-refused", commands.map(|command| folder.run(command).exits(2)));
}

#[test]
fn json_that_says_little_is_not_made_to_say_more() {
    let sparse = json!({ "elements": [{
        "product": "CMN", "version": "CMN-700", "revision": 1,
        "config": { "X": 1, "Y": 1, "xps": [
            { "X": 0, "Y": 0, "ports": [{ "port": 0, "type": 10 }, { "port": 1, "type": 14 }] },
        ] },
    }] });
    let mesh = "size = '1x1'\nrevision = 1\nbase = 0x5000_0000\nmpam = false\nparameters.cache_kib = 512\n\
        crosspoints.'0,0' = ['HN-D', { type = 'HN-F', logical_ids = [1] }]";
    let folder = Folder::new().with("a.json", sparse.to_string()).with("m.toml", mesh);
    let commands = [
        ("show a.json", 0),
        ("show a.json --nodes", 0),
        ("show a.json --json", 0),
        ("diff a.json m.toml", 0),
        ("apply --mesh a.json /dev/null", 0),
        ("check a.json", 2),
        ("show a.json --route 0", 2),
        ("show a.json --offsets", 2),
    ];
    expect("json-sparse", commands.map(|(command, status)| folder.run(command).exits(status)));
}

#[test]
fn a_topology_differs_in_its_nodes_and_not_in_the_models_defaults() {
    let folder = Folder::new().with("m.toml", SMALL);
    let mut system = topology(&folder, "m.toml");
    system["elements"][0]["config"]["mpam_enabled"] = json!(false);
    let other = format!(
        "harvested = [0x21]\nparameters.queue_depth = 64\n{}",
        SMALL.replace("RN-F x2", "RN-F")
    );
    let folder = folder.with("a.json", system.to_string()).with("other.toml", other);
    expect("diff-topology", [folder.run("diff a.json other.toml").exits(1)]);
}

#[test]
fn harvested_nodes_stay_off_in_json() {
    let folder = Folder::new().with("m.toml", "like = 'rdn2-cfg1'\nharvested = [0x28, 0x2c]");
    folder.run("apply --mesh m.toml /dev/null --output m.dump").exits(0);
    for mesh in ["m.toml", "m.dump"] {
        let again = Folder::new().with("m.json", topology(&folder, mesh).to_string());
        expect("json-harvested", [again.run("show m.json").exits(0)]);
        again.run("apply --mesh m.json /dev/null --output again.dump").exits(0);
        let image = read_dump(&again.read("again.dump")).unwrap();
        // HN-F 0x28 has the page at 0x14c_0000, and HN-F 0x29 that at 0x17d_0000.
        assert_eq!([0x14c_0000, 0x17d_0000].map(|page| image.get(page) != 0), [false, true]);
    }
}
