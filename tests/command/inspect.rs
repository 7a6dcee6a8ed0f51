//! `cmn700 check` and `diff`, and what `show` says of a configured mesh.

use crate::support::*;
use crate::transcript::expect;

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
    expect("check-reset", [Folder::new().run("check max12x12").exits(1)]);
}

#[test]
fn check_folds_identical_findings_and_puts_errors_first() {
    let folder = board();
    let off = folder.read("up.dump").replace("1c08 0x0000000000000138", "1c08 0x0000000000000000");
    let reversed = off.replacen("0a18 0x0000000000181008", "0a18 0x0000000000081018", 3);
    let folder = folder.with("off.dump", off).with("bad.dump", reversed);
    expect(
        "check-folded",
        [folder.run("check off.dump").exits(0), folder.run("check bad.dump").exits(1)],
    );
}

#[test]
fn check_is_told_of_harvested_nodes() {
    let folder = board();
    let check = |ids| folder.run(&format!("check up.dump --harvested {ids}"));
    expect("check-harvested", [check("0x29,0x51").exits(1), check("0x44").exits(2)]);
}

#[test]
fn a_damaged_capture_is_recognised() {
    let folder = board();
    let whole = folder.read("up.dump");
    let folder = folder
        .with("cut.dump", &whole[..whole.len() - 500])
        .with("lossy.dump", whole.replace("\nR 0x140000908", "\n"));
    expect(
        "check-damaged",
        ["check cut.dump", "check lossy.dump"].map(|it| folder.run(it).exits(2)),
    );
}

#[test]
fn diff_names_fields_and_folds_nodes() {
    let folder = board();
    assert_eq!(folder.run("diff up.dump up.dump").exits(0).stdout, "");
    let diffs = ["diff up.dump tuned.dump", "diff rdn2-cfg1 up.dump"];
    expect("diff-fields", diffs.map(|diff| folder.run(diff).exits(1)));
}

#[test]
fn an_hnd_is_called_that() {
    let folder = board();
    // An uncorrected error in its record.
    let logged = folder.read("up.dump") + "R 0x1423e3010 0x60000000\n";
    let folder = folder.with("logged.dump", logged);
    let commands = ["check logged.dump", "diff up.dump logged.dump"];
    expect("hn-d", commands.map(|command| folder.run(command).exits(1)));
}

#[test]
fn diff_loses_nothing_that_it_cannot_name() {
    let folder = board();
    let odd = folder.read("up.dump") + "R 0x140000980 0x100\nR 0x140007000 0x5\n";
    let mesh = |size, revision, port| {
        format!("size = '{size}'\nrevision = {revision}\ncrosspoints.'0,0' = ['HN-D', '{port}']")
    };
    let folder = folder
        .with("odd.dump", odd)
        .with("a.toml", mesh("2x1", 1, "SN-F"))
        .with("b.toml", mesh("2x2", 3, "SBSX"));
    let diff = |files| folder.run(&format!("diff {files}"));
    expect(
        "diff-unnamed",
        [
            diff("up.dump odd.dump").exits(1),
            diff("a.toml b.toml").exits(1),
            diff("rdn2 absent.dump").exits(2),
        ],
    );
}

#[test]
fn show_decodes_the_map_and_the_tuning() {
    let folder = board();
    expect("show-tuned", ["show rdn2-cfg1", "show tuned.dump"].map(|it| folder.run(it).exits(0)));
}

#[test]
fn a_picture_has_every_port_and_keeps_names_as_text() {
    let folder = board();
    let name = "<script>&\u{1}.dump";
    let dump = folder.read("up.dump");
    let folder = folder.with(name, dump);
    folder.run(&format!("show {name} --svg mesh.svg")).exits(0);
    expect("show-picture", [folder.read("mesh.svg")]);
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
    let verdicts = |folder: &Folder, dump: &str, status| {
        let route = format!("show {dump} --route 0x40000000000");
        [folder.run(&format!("check {dump}")).exits(status), folder.run(&route).exits(status)]
    };
    let (shown, mut outcomes) =
        (folder.run("show up.dump").stdout, Vec::from(verdicts(&folder, "up.dump", 0)));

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
        outcomes.extend(verdicts(&folder, "down.dump", 1));
        let expected = shown.replace("link 0: SMP, up\n", &format!("link 0: SMP, down: {cause}\n"));
        assert!(expected != shown);
        assert_eq!(folder.run("show down.dump").stdout, expected);
    }
    expect("link-verdicts", outcomes);
}
