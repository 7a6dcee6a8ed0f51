//! `cmn700 check` and `diff`, and what `show` says of a configured mesh.

use crate::support::*;

const BOARD: &str = "
memory_targets = [0x20, 0x40]
dram = [{ base = 0, size = 0x4000_0000_0000 }]
subregion = [{ base = 0, size = 0x800_0000, target = 0x42 }]
io = [{ base = 0x1_4000_0000, size = 0x4000_0000, target = 0x44 }]
";

const TUNING: &str = "
dvm.filter = [{ vmid = 5, rnf = [0, 1, 2, 6], rnd = [1] }]
cbusy = { limits = [4, 16, 24], throttle = { mode = 'dynamic', step = 8 } }
mpam.partition = [{ id = 1, portions = 0xff }, { id = 2, max_percent = 50 }]
";

/// A folder with `up.dump`, and `tuned.dump` after it.
fn board() -> Folder {
    let folder = Folder::new().with("board.toml", BOARD).with("tuning.toml", TUNING);
    folder.run("apply --mesh rdn2-cfg1 board.toml --output up.dump").exits(0);
    folder.run("apply --mesh up.dump tuning.toml --output tuned.dump").exits(0);
    folder
}

#[test]
fn check_passes_a_correct_bring_up_and_is_brief_on_a_reset_mesh() {
    assert_eq!(board().run("check tuned.dump").exits(0).stdout, "0 errors, 0 warnings\n");
    let reset = Folder::new().run("check max12x12").exits(1).prints("not brought up");
    assert!(reset.stdout.lines().count() <= 10, "{}", reset.stdout);
}

#[test]
fn check_folds_identical_findings_and_puts_errors_first() {
    let folder = board();
    let off = folder.read("up.dump").replace("1c08 0x0000000000000138", "1c08 0x0000000000000000");
    let folder = folder.with("off.dump", &off);
    folder
        .run("check off.dump")
        .exits(0)
        .prints("also at: all 7 others of its kind\n\n0 errors, 1 warning\n");

    let reversed = off.replacen("0a18 0x0000000000181008", "0a18 0x0000000000081018", 3);
    let outcome = folder
        .with("bad.dump", reversed)
        .run("check bad.dump")
        .exits(1)
        .prints("1 error, 1 warning");
    let expected = "error: HN-F 0x28 por_hnf_cbusy_limit_ctl: the CBusy limits [24, 16, 8] fall from one level to the next
  effect: a busier queue can report a lower level
  fix: order them low, medium, high
  also at: 0x29, 0x30
";
    assert!(outcome.stdout.starts_with(expected), "{}", outcome.stdout);
}

#[test]
fn check_is_told_of_harvested_nodes() {
    let folder = board();
    folder
        .run("check up.dump --harvested 0x29,0x51")
        .exits(1)
        .prints("node 0x29, which is not a working HN-F");
    folder.run("check up.dump --harvested 0x44").exits(2).complains("0x44");
}

#[test]
fn a_damaged_capture_is_recognised() {
    let folder = board();
    let whole = folder.read("up.dump");
    let folder = folder
        .with("cut.dump", &whole[..whole.len() - 500])
        .with("lossy.dump", whole.replace("\nR 0x140000908", "\n"));
    folder.run("check cut.dump").exits(2).complains("cut.dump: the dump was cut short");
    folder.run("check lossy.dump").exits(2).complains("END counts");
}

#[test]
fn diff_names_fields_and_folds_nodes() {
    let folder = board();
    assert_eq!(folder.run("diff up.dump up.dump").exits(0).stdout, "");
    folder
        .run("diff up.dump tuned.dump")
        .exits(1)
        .prints("all 8 HN-F nodes:\n  por_hnf_cfg_ctl.adv_cbusy_mode_en: 0x0 -> 0x1\n")
        .prints("  por_hnf_cbusy_limit_ctl.cbusy_low_limit: 0x8 -> 0x4\n  por_hnf_cbusy_resp_ctl")
        .prints("  por_hnf_ns_mpamcfg_cpbm[1].cpbm: 0xffff -> 0xff\n")
        .prints("  por_hnf_ns_mpamcfg_cmax[2].cmax: 0x7f -> 0x40\n")
        .prints(
            "DN 0x44:\n  por_dn_vmf0_ctrl.valid: 0x0 -> 0x1\n  por_dn_vmf0_ctrl.vmid: 0x0 -> 0x5\n",
        );
    folder
        .run("diff rdn2-cfg1 up.dump")
        .exits(1)
        .prints("HN-F 0x30, 0x31, 0x50, 0x51:\n  por_hnf_sam_control.nodeid[0]: 0x0 -> 0x40\n")
        .prints("non_hash_mem_region_reg0.base_addr: 0x0 -> 0x140000000\n");
}

#[test]
fn an_hnd_is_called_that() {
    let folder = board();
    // An uncorrected error in its record.
    let logged = folder.read("up.dump") + "R 0x1423e3010 0x60000000\n";
    let folder = folder.with("logged.dump", logged);
    folder.run("check logged.dump").exits(1).prints("error: HN-D 0x44 por_hni_errstatus");
    folder.run("diff up.dump logged.dump").prints("HN-D 0x44:\n  por_hni_errstatus");
}

#[test]
fn diff_loses_nothing_that_it_cannot_name() {
    let folder = board();
    let odd = folder.read("up.dump") + "R 0x140000980 0x100\nR 0x140007000 0x5\n";
    folder
        .with("odd.dump", odd)
        .run("diff up.dump odd.dump")
        .exits(1)
        .prints("CFG 0x44:\n  por_cfgm_secure_access, other bits: 0x0 -> 0x100\n  register 0x7000: 0x0 -> 0x5\n");
    Folder::new()
        .run("diff rdn2-cfg1 hns-r3")
        .exits(1)
        .prints("revision: r1 -> r3\nsize: 3x3 -> 3x7\n")
        .prints("only in hns-r3");
    Folder::new().run("diff rdn2 absent.dump").exits(2).complains("absent.dump");
}

#[test]
fn show_decodes_the_map_and_the_tuning() {
    let folder = board();
    folder.run("show rdn2-cfg1").exits(0).prints("Address map: none, as after reset.");
    folder
        .run("show tuned.dump")
        .exits(0)
        .prints("  all 8 RN-SAM nodes:\n    0x0000140000000-0x000017fffffff     1 GiB  HN-D 0x44\n")
        .prints("0x0000000000000-0x03fffffffffff    64 TiB  hashed (CAL2) over 8 nodes:\n        0x28, 0x29, 0x48,")
        .prints("  all 8 HN-F nodes:\n    0x0000000000000-0x0000007ffffff   128 MiB  SBSX 0x42\n")
        .prints("filter 0: VMID 5 (mask 0xffff) goes to RN-F 0-2, 6; RN-D 1\n")
        .prints("    partition 1: portions = 0x00ff\n    partition 2: max_percent = 50\n")
        .prints("cbusy.limits = [4, 16, 24]")
        .prints(r#"cbusy.throttle = { mode = "dynamic", step = 8, window = 256,"#);
}

#[test]
fn a_picture_has_every_port_and_keeps_names_as_text() {
    let folder = board();
    let name = "<script>&\u{1}.dump";
    let dump = folder.read("up.dump");
    let folder = folder.with(name, dump);
    folder.run(&format!("show {name} --svg mesh.svg")).exits(0);
    let picture = folder.read("mesh.svg");
    assert!(picture.contains("&lt;script&gt;&amp;\u{fffd}.dump") && !picture.contains("<script"));
    let count = |text: &str| picture.matches(text).count();
    assert_eq!(
        [count("<circle"), count("HN-F\u{d7}2"), count("RN-D"), count("DN 0x44")],
        [9, 4, 3, 1]
    );
    folder.run("show rdn2 --svg absent/mesh.svg").exits(2).complains("there is no folder");
}

#[test]
fn check_show_and_route_give_one_verdict_on_a_link() {
    let board = "chips = 2
chip_stride = 0x400_0000_0000
memory_targets = [0x6c]
dram = [{ base = 0x8000_0000, size = 0x8000_0000 }]
gateway = [{ logical_id = 0, haid = 1, remote_chip = 1, remote_haid = 2, base = 0x400_0000_0000, size = 0x400_0000_0000 }]";
    let mut folder = Folder::new().with("board.toml", board);
    folder.run("apply --mesh rdn2-cfg2 board.toml --output up.dump").exits(0);
    folder.run("check up.dump").exits(0);
    folder.run("show up.dump").prints("link 0: SMP, up\n");
    folder.run("show up.dump --route 0x40000000000").exits(0).prints("over link 0 to home agent 2");

    // The last digit of link 0's control in the request agent, and in the home agent.
    let (request, home) = ("1c00 0x0000000000c1000", "1c00 0x00000000001d000");
    let cases = [
        (request, 'e', "link_en is clear in one agent or both"),
        (home, 'e', "link_en is clear in one agent or both"),
        (home, 'd', "link_req is clear in one agent or both"),
        (home, 'b', "link_up is clear in one agent or both"),
        (home, '7', "its home agent is outside the snoop domain"),
        (request, '7', "its request agent is outside the DVM domain"),
    ];
    let up = folder.read("up.dump");
    for (control, digit, cause) in cases {
        folder = folder
            .with("down.dump", up.replace(&format!("{control}f"), &format!("{control}{digit}")));
        folder.run("check down.dump").exits(1).prints(&format!("link 0 is down: {cause}\n"));
        folder.run("show down.dump").prints(&format!("link 0: SMP, down: {cause}\n"));
        let lost = format!("does not arrive: link 0 of gateway 0x8 is down: {cause}\n");
        folder.run("show down.dump --route 0x40000000000").exits(1).prints(&lost);
    }
}
