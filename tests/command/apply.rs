//! `cmn700 apply`, and the tuning keys of a configuration.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, Outcome};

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
    folder(config).run("apply --mesh m.toml c.toml")
}

#[test]
fn each_key_reaches_its_register() {
    for (config, expected) in [
        ("dvm.early_completion = false", "0x1403e0a00 DN 0x0 por_dn_cfg_ctl <- 0xc50"),
        ("dvm.gateway_early_completion = false", "por_ccg_ra_aux_ctl <- 0x143cc2846"),
        ("dvm.broadcast_inner = false", "por_dn_cfg_ctl <- 0x810"),
        ("dvm = { broadcast_outer = false, scope = 'chip' }", "por_dn_cfg_ctl <- 0x410"),
        ("dvm.local_on_filter_miss = true", "por_dn_cfg_ctl <- 0x1c10"),
        ("dvm.rnd_icache_filter = true", "por_dn_aux_ctl <- 0x4"),
        ("dvm.open_filters = true", "por_dn_secure_register_groups_override <- 0x1"),
        ("dvm.filter = [{ vmid = 5, rnf = [0, 1] }]", "por_dn_vmf0_rnf0 <- 0x3"),
        ("dvm.filter = [{ vmid = 5, rnd = [0] }]", "por_dn_vmf0_ctrl <- 0xffff0000000b"),
        ("dvm.filter = [{ vmid = 4, mask = 0xfc, rnd = [0] }]", "por_dn_vmf0_ctrl <- 0xfc00000009"),
        ("dvm.filter = [{ vmid = 5, gateways = [0] }]", "por_dn_vmf0_cxra <- 0x1"),
        ("cbusy.limits = [1, 2, 3]", "HN-F 0x21 cmn_hns_cbusy_limit_ctl <- 0x30201"),
        ("cbusy.write_limits = [4, 8, 12]", "cbusy_write_limit_ctl <- 0xc0804"),
        ("cbusy.source = 'memory'", "cbusy_resp_ctl <- 0xc0200400040021"),
        ("cbusy.source = 'highest'", "cbusy_resp_ctl <- 0xc0200400040030"),
        ("cbusy.per_partition = true", "cbusy_mode_ctl <- 0x1801"),
        ("cbusy.multi_source = 'exclude_rni'", "cbusy_limit_ctl <- 0x8000000000181008"),
        ("cbusy.multi_source.watermark = 16", "cbusy_mode_ctl <- 0x1008"),
        ("cbusy.throttle.mode = 'off'", "cbusy_resp_ctl <- 0xc0200400040020"),
        ("cbusy.throttle = { mode = 'dynamic', step = 8 }", "resp_ctl <- 0xc0200400080000"),
        ("cbusy.throttle = { mode = 'static', limits = [16, 8, 4] }", "ctl <- 0x80100200040080"),
        ("cbusy.throttle.window = 128", "cbusy_sn_ctl <- 0x80001000200040"),
        ("cbusy.throttle.thresholds = [3, 2, 1]", "cbusy_sn_ctl <- 0x100000100020003"),
        ("cbusy.sbsx_limits = [1, 2, 3]", "por_sbsx_cbusy_limit_ctl <- 0x30201"),
        ("cbusy.gateway_limits = [1, 2, 3]", "por_ccg_ra_cbusy_limit_ctl <- 0x30201"),
        ("mpam.partition = [{ id = 1, portions = 0xff }]", "ns_mpamcfg_cpbm <- 0xff"),
        (
            "mpam.partition = [{ id = 1, max_percent = 50, secure = true }]",
            "_s_mpamcfg_cmax <- 0x8000",
        ),
        ("mpam.enforce_portions = true", "cmn_hns_cfg_ctl <- 0xc00500020080"),
        ("mpam.enforce_capacity = true", "cmn_hns_cfg_ctl <- 0xc00500040080"),
    ] {
        assert_eq!(apply(config).exits(0).prints(&format!("{expected}\n")).stderr, "");
    }
}

#[test]
fn what_is_already_so_is_not_written() {
    let reset =
        "cbusy = { homes = 'all', write_limits = 'shared', source = 'home', multi_source = 'all' }";
    for config in ["", "\u{feff}[dvm]\r\nfilter = []\r\n[cbusy]\r\n[mpam]\r\n", reset] {
        apply(config).exits(0).prints(" reads, 0 writes\n");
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
    let first = json!({
        "address": "0x1413d0a18", "node": 0x21, "kind": "HN-F", "bytes": 8,
        "register": "cmn_hns_cbusy_limit_ctl", "value": "0x30201",
    });
    assert_eq!(result["written"][0], first);
}

#[test]
fn a_refused_value_exits_1_and_leaves_the_output_alone() {
    for (config, expected) in [
        ("cbusy.limits = [8, 16, 33]", "cbusy.limits: 33 is outside 0 to 32, at node 0x20"),
        ("cbusy.limits = [8, 16, 280]", "cbusy.limits: 280 is too big"),
        ("cbusy.limits = [-1, 16, 24]", "cbusy.limits: -1 is negative"),
        ("cbusy.throttle = { mode = 'dynamic', step = 260 }", "step: 260 is too big"),
        ("dvm.filter = [{ vmid = 0x10005, rnf = [0] }]", "dvm.filter.vmid: 65541 is too big"),
        ("dvm.filter = [{ vmid = 5, rnf = [0x10000] }]", "dvm.filter.rnf: 65536 is too big"),
        ("dvm.filter = [{ vmid = 5 }]", "would have no target"),
        ("mpam.partition = [{ id = 1, portions = 0x100ff }]", "portions: 65791 is too big"),
        ("mpam.partition = [{ id = 1, max_percent = 306 }]", "max_percent: 306 is too big"),
    ] {
        let folder = folder(config).with("out.dump", "CMNDUMP");
        let outcome = folder.run("apply --mesh m.toml c.toml --output out.dump").exits(1);
        assert_eq!(outcome.complains("c.toml: ").complains(expected).stdout, "");
        assert_eq!(folder.read("out.dump"), "CMNDUMP");
    }
}

#[test]
fn an_unusable_file_exits_2_with_its_line() {
    for (line, expected) in [
        ("limit = [1, 2, 3]", "unknown field `limit`"),
        ("[dvn]", "unknown field `dvn`"),
        ("limits = [1, 2, 3, 4]", "expected 3 numbers, not 4"),
        ("write_limits = [1, 2]", "expected 3 numbers, not 2"),
        ("limits = [1, 2, 3.5]", "invalid type: floating point"),
        ("per_partition = 1", "invalid type: integer"),
        ("source = 'sn'", "unknown variant `sn`"),
        ("homes = { from = [0, 0], too = [1, 1] }", "unknown field `too`"),
        ("throttle = { mode = 'off', step = 4 }", "the throttle's `step` needs mode"),
        ("throttle = { limits = [3, 2, 1] }", "the throttle's `limits` need mode"),
        ("limits = ", "string values must be quoted"),
        ("source =\u{a0}'home'", "missing opening quote, expected `'`; the line has U+00A0"),
    ] {
        let outcome = apply(&format!("# Tuning\n[cbusy]\n{line}\n")).exits(2);
        outcome.complains(&format!("c.toml: line 3: {expected}"));
    }
}

#[test]
fn a_dump_carries_the_state_on_until_it_is_reset() {
    let folder = folder("cbusy.limits = [1, 2, 3]");
    folder.run("apply --mesh m.toml c.toml --output a.dump").exits(0).prints(" 2 writes\n");
    folder.run("apply --mesh a.dump c.toml").exits(0).prints(" 0 writes\n");
    folder.run("apply --mesh a.dump --reset c.toml").exits(0).prints(" 2 writes\n");
    folder.run("apply --mesh a.dump c.toml --output no/b").exits(2).complains("cannot write no/b");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3, "a draft was left behind");
}

#[test]
fn a_dump_remembers_which_nodes_are_harvested() {
    let folder = Folder::new()
        .with("fuses.toml", "harvested = [0x49]")
        .with("limits.toml", "cbusy.limits = [1, 2, 3]");
    folder.run("apply --mesh rdn2 fuses.toml --output part.dump").exits(0);
    let tuned = folder.run("apply --mesh part.dump limits.toml").exits(0).prints("31 writes");
    assert!(tuned.stdout.contains("HN-F 0x48 ") && !tuned.stdout.contains("HN-F 0x49 "));
}

#[test]
fn a_dump_is_not_written_under_another_formats_name() {
    let mesh = "like = \"rdn2-cfg1\"";
    let folder = Folder::new().with("mesh.toml", mesh).with("empty.toml", "");
    for name in ["mesh.toml", "new.JSON"] {
        let command = format!("apply --mesh mesh.toml empty.toml --output {name}");
        folder.run(&command).exits(2).complains("would not be read as a dump");
    }
    assert_eq!(folder.read("mesh.toml"), mesh);
}

#[test]
fn a_mesh_and_a_configuration_in_each_others_place_are_recognised() {
    let folder = folder("cbusy.limits = [1, 2, 3]").with("empty.toml", "");
    for (arguments, expected) in [
        ("apply --mesh c.toml m.toml", "c.toml: it looks like a configuration"),
        ("apply --mesh c.toml rdn2", "c.toml: it looks like a configuration"),
        ("simulate --mesh c.toml rdn2 --workload lock", "c.toml: it looks like a configuration"),
        ("apply --mesh rdn2 m.toml", "m.toml: it looks like a mesh"),
        ("show empty.toml", "a mesh needs `size`"),
    ] {
        folder.run(arguments).exits(2).complains(expected);
    }
}

#[test]
fn the_manuals_board_file_is_whole() {
    let (_, rest) = include_str!("../../docs/bring-up.md").split_once("```toml\n").unwrap();
    let folder = Folder::new().with("board.toml", rest.split_once("```").unwrap().0);
    let applied = folder.run("apply --mesh rdn2-cfg2 board.toml --output board.dump");
    assert_eq!(applied.exits(0).stderr, "");
    folder.run("check board.dump").exits(0).prints("0 errors, 0 warnings");
    folder.run("show board.dump --route 0x8000_0000").exits(0).prints("sends a miss to SN-F");
    folder.run("show board.dump").prints("link 0: SMP, up");
}
