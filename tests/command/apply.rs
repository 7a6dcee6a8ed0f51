//! `cmn700 apply`, and the tuning keys of a configuration.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, Outcome};
use crate::transcript::expect;

const MESH: &str = r#"size = "2x1"
revision = 3
[crosspoints]
"0,0" = ["HN-D", "RN-F x2", "RN-D"]
"1,0" = ["HN-F x2", "CCG", "SBSX"]
"#;

fn folder(config: &str) -> Folder {
    Folder::new().with("m.toml", MESH).with("c.toml", config)
}

fn apply(config: &str) -> Outcome {
    folder(config).run("apply --mesh m.toml c.toml").given(config)
}

#[test]
fn each_key_reaches_its_register() {
    let configs = [
        "dvm.early_completion = false",
        "dvm.gateway_early_completion = false",
        "dvm.broadcast_inner = false",
        "dvm = { broadcast_outer = false, scope = 'chip' }",
        "dvm.local_on_filter_miss = true",
        "dvm.rnd_icache_filter = true",
        "dvm.open_filters = true",
        "dvm.filter = [{ vmid = 5, rnf = [0, 1] }]",
        "dvm.filter = [{ vmid = 5, rnd = [0] }]",
        "dvm.filter = [{ vmid = 4, mask = 0xfc, rnd = [0] }]",
        "dvm.filter = [{ vmid = 5, gateways = [0] }]",
        "cbusy.limits = [1, 2, 3]",
        "cbusy.write_limits = [4, 8, 12]",
        "cbusy.source = 'memory'",
        "cbusy.source = 'highest'",
        "cbusy.per_partition = true",
        "cbusy.multi_source = 'exclude_rni'",
        "cbusy.multi_source.watermark = 16",
        "cbusy.throttle.mode = 'off'",
        "cbusy.throttle = { mode = 'dynamic', step = 8 }",
        "cbusy.throttle = { mode = 'static', limits = [16, 8, 4] }",
        "cbusy.throttle.window = 128",
        "cbusy.throttle.thresholds = [3, 2, 1]",
        "cbusy.sbsx_limits = [1, 2, 3]",
        "cbusy.gateway_limits = [1, 2, 3]",
        "mpam.partition = [{ id = 1, portions = 0xff }]",
        "mpam.partition = [{ id = 1, max_percent = 50, secure = true }]",
        "mpam.enforce_portions = true",
        "mpam.enforce_capacity = true",
    ];
    expect("apply-keys", configs.map(|config| apply(config).exits(0)));
}

#[test]
fn what_is_already_so_is_not_written() {
    let reset =
        "cbusy = { homes = 'all', write_limits = 'shared', source = 'home', multi_source = 'all' }";
    for config in ["", "\u{feff}[dvm]\r\nfilter = []\r\n[cbusy]\r\n[mpam]\r\n", reset] {
        assert_eq!(apply(config).writes(), 0);
    }
}

#[test]
fn several_sections_choose_their_homes_and_json_counts_discovery() {
    let config = "[[cbusy]]\nhomes = [0x21]\nlimits = [1, 2, 3]\n\
        [[cbusy]]\nhomes = { from = [1, 0], to = [1, 0] }\nper_partition = true";
    let run = |config| {
        let outcome = folder(config).run("apply --mesh m.toml c.toml --json").exits(0);
        serde_json::from_str::<Value>(&outcome.stdout).unwrap()
    };
    let (idle, result) = (run(""), run(config));
    // Each of the 20 nodes with registers must at least be identified.
    assert!(idle["reads"].as_u64() > Some(20) && result["reads"].as_u64() > idle["reads"].as_u64());
    assert_eq!([&idle["writes"], &result["writes"]], [0, 3]);
    expect("apply-json", [folder(config).run("apply --mesh m.toml c.toml --json")]);
}

#[test]
fn a_refused_value_exits_1_and_leaves_the_output_alone() {
    let configs = [
        "cbusy.limits = [8, 16, 33]",
        "cbusy.limits = [8, 16, 280]",
        "cbusy.limits = [-1, 16, 24]",
        "cbusy.throttle = { mode = 'dynamic', step = 260 }",
        "dvm.filter = [{ vmid = 0x10005, rnf = [0] }]",
        "dvm.filter = [{ vmid = 5, rnf = [0x10000] }]",
        "dvm.filter = [{ vmid = 5 }]",
        "mpam.partition = [{ id = 1, portions = 0x100ff }]",
        "mpam.partition = [{ id = 1, max_percent = 306 }]",
    ];
    let refusals = configs.map(|config| {
        let folder = folder(config).with("out.dump", "CMNDUMP");
        let outcome = folder.run("apply --mesh m.toml c.toml --output out.dump").exits(1);
        assert_eq!(folder.read("out.dump"), "CMNDUMP");
        outcome.given(config)
    });
    expect("apply-refused", refusals);
}

#[test]
fn an_unusable_file_exits_2_with_its_line() {
    let lines = [
        "limit = [1, 2, 3]",
        "[dvn]",
        "limits = [1, 2, 3, 4]",
        "write_limits = [1, 2]",
        "limits = [1, 2, 3.5]",
        "per_partition = 1",
        "source = 'sn'",
        "homes = { from = [0, 0], too = [1, 1] }",
        "throttle = { mode = 'off', step = 4 }",
        "throttle = { limits = [3, 2, 1] }",
        "limits = ",
        "source =\u{a0}'home'",
    ];
    expect(
        "apply-unusable",
        lines.map(|line| apply(&format!("# Tuning\n[cbusy]\n{line}\n")).exits(2)),
    );
}

#[test]
fn a_dump_carries_the_state_on_until_it_is_reset() {
    let folder = folder("cbusy.limits = [1, 2, 3]");
    let steps = ["m.toml c.toml --output a.dump", "a.dump c.toml", "a.dump --reset c.toml"];
    assert_eq!(steps.map(|it| folder.run(&format!("apply --mesh {it}")).writes()), [2, 0, 2]);
    let refused = folder.run("apply --mesh a.dump c.toml --output no/b").exits(2);
    let absent = folder.0.path().canonicalize().unwrap().join("no");
    assert_eq!(
        refused.stderr,
        format!("error: cannot write no/b: there is no folder {}\n", absent.display())
    );
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3, "a draft was left behind");
}

#[test]
fn a_dump_remembers_which_nodes_are_harvested() {
    let folder = folder("cbusy.limits = [1, 2, 3]").with("fuses.toml", "harvested = [0x21]");
    folder.run("apply --mesh m.toml fuses.toml --output part.dump").exits(0);
    expect("apply-harvested", [folder.run("apply --mesh part.dump c.toml").exits(0)]);
}

#[test]
fn a_dump_is_not_written_under_another_formats_name() {
    let mesh = "like = \"rdn2-cfg1\"";
    let folder = Folder::new().with("mesh.toml", mesh).with("empty.toml", "");
    for name in ["mesh.toml", "new.JSON"] {
        let command = format!("apply --mesh mesh.toml empty.toml --output {name}");
        let refusal = format!("error: {name} would not be read as a dump; end it in .dump\n");
        assert_eq!(folder.run(&command).exits(2).stderr, refusal);
    }
    assert_eq!(folder.read("mesh.toml"), mesh);
}

#[test]
fn a_mesh_and_a_configuration_in_each_others_place_are_recognised() {
    let folder = folder("cbusy.limits = [1, 2, 3]").with("empty.toml", "");
    let commands = [
        "apply --mesh c.toml m.toml",
        "apply --mesh c.toml rdn2",
        "simulate --mesh c.toml rdn2 --workload lock",
        "apply --mesh rdn2 m.toml",
        "show empty.toml",
    ];
    expect("apply-swapped", commands.map(|command| folder.run(command).exits(2)));
}

#[test]
fn the_manuals_board_file_is_whole() {
    let (_, rest) = include_str!("../../docs/bring-up.md").split_once("```toml\n").unwrap();
    let folder = Folder::new().with("board.toml", rest.split_once("```").unwrap().0);
    let applied = folder.run("apply --mesh rdn2-cfg2 board.toml --output board.dump");
    assert_eq!(applied.exits(0).stderr, "");
    let views = ["check board.dump", "show board.dump --route 0x8000_0000", "show board.dump"];
    expect("apply-manual", views.map(|view| folder.run(view).exits(0)));
}
