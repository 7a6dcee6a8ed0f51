//! `cmn700 check` on the dumps of several chips, and the system file.

use crate::support::Folder;
use crate::transcript::expect;

const BOARDS: [&str; 3] = [
    include_str!("../reference/rdn2-cfg2-chip0.toml"),
    include_str!("../reference/rdn2-cfg2-chip1.toml"),
    include_str!("../reference/rdn2-cfg2-chip2.toml"),
];

/// The first three chips of Arm's four, as `0.dump` to `2.dump`, after one edit to chip 1's file.
fn dumps(old: &str, new: &str) -> Folder {
    let mut folder = Folder::new();
    for (chip, board) in BOARDS.into_iter().enumerate() {
        folder = folder
            .with("board.toml", if chip == 1 { board.replace(old, new) } else { board.into() });
        folder.run(&format!("apply --mesh rdn2-cfg2 board.toml --output {chip}.dump")).exits(0);
    }
    folder
}

const LEFT_OUT: &str = "\
warning: chip 0 gateway 0x10: it has an SMP link to none of these chips
  effect: what lies behind it was not compared
  fix: give every chip of the system
  also at: chip 1 gateway 0x28, chip 2 gateway 0x20

";

#[test]
fn the_ends_are_found_by_their_ids_and_compared() {
    let good = dumps("", "").run("check 0.dump 1.dump 2.dump").exits(0);
    assert_eq!(good.stdout, format!("{LEFT_OUT}0 errors, 1 warning\n"));

    let folder = dumps("remote_haid = 11", "remote_haid = 43");
    assert_eq!(folder.run("check 1.dump").exits(0).stdout, "0 errors, 0 warnings\n");
    let wrong = "\
error: chip 1 gateway 0x10, joined to chip 2 gateway 0x10: it sends 0x800000000000..0xc00000000000 to home agent 43, but the far end's is 11
  effect: requests there reach no home agent
  fix: give each end the other's home agent ID

";
    let found = folder.run("check 0.dump 1.dump 2.dump").exits(1);
    assert_eq!(found.stdout, format!("{wrong}{LEFT_OUT}1 error, 1 warning\n"));
}

#[test]
fn what_several_chips_have_is_said_once() {
    let found = Folder::new().run("check rdn2-cfg2 rdn2-cfg1 rdn2-cfg2").exits(1).stdout;
    let expected = "\
error: chips 0, 1, 2: RN-SAM 0x4 rnsam_status: the mesh is not brought up: no RN-SAM has a region
  effect: every request goes to the default target, and there is no DRAM
  fix: apply an address map

1 error, 0 warnings
";
    assert_eq!(found, expected);
}

const TWO: &str = "[[chip]]\n[[chip]]\n";

fn link(near: (u8, u8), far: (u8, u8)) -> String {
    let end = |(chip, gateway)| format!("{{ chip = {chip}, gateway = {gateway} }}");
    format!("[[link]]\nends = [{}, {}]\n", end(near), end(far))
}

#[test]
fn a_system_file_says_which_gateways_are_wired_together() {
    let folder = dumps("", "")
        .with("right.toml", format!("{TWO}{}", link((0, 3), (1, 2))))
        .with("wrong.toml", format!("{TWO}{}", link((0, 3), (1, 0))));
    let check = |system| folder.run(&format!("check 0.dump 1.dump --system {system}"));
    expect("check-system", [check("right.toml").exits(0), check("wrong.toml").exits(1)]);
}

#[test]
fn a_faulty_system_file_is_refused_by_its_cause() {
    let cases = [
        ("[[chip]]".into(), "a system has 2 to 4 `[[chip]]` tables, not 1"),
        (TWO.repeat(3), "a system has 2 to 4 `[[chip]]` tables, not 6"),
        (TWO.repeat(2), "it has 4 chips, so it takes 4 dumps and not 2"),
        (
            format!("{TWO}id = 1"),
            "line 3: unknown field `id`, expected one of `mesh`, `instance`, `machine`, `image`, `arguments`, `constants`",
        ),
        (
            format!("chip_stride = 0x10_0000_0000_0000\n{TWO}"),
            "chip_stride: 0x10000000000000 puts chip 1 past the 52 bits of an address",
        ),
        (format!("{TWO}[[link]]\nends = []"), "`[[link]]` number 1: it needs 2 ends, not 0"),
        (TWO.to_owned() + &link((1, 0), (1, 1)), "`[[link]]` number 1: both ends are on chip 1"),
        (
            TWO.to_owned() + &link((0, 0), (2, 0)),
            "`[[link]]` number 1: there is no chip 2; they count from 0 to 1",
        ),
        (
            TWO.to_owned() + &link((0, 0), (1, 8)),
            "`[[link]]` number 1: chip 1 has no gateway with the logical ID 8; it has 0 (node 0x8), 1 (node 0x10), 2 (node 0x18), 3 (node 0x20), 4 (node 0x28)",
        ),
        (
            TWO.to_owned() + &link((0, 0), (1, 0)) + &link((0, 1), (1, 0)),
            "`[[link]]` number 2: gateway 0 of chip 1 is in an earlier link too",
        ),
    ];
    for (text, cause) in cases {
        let refused =
            Folder::new().with("s.toml", text).run("check rdn2-cfg2 rdn2-cfg2 --system s.toml");
        assert_eq!(refused.exits(2).stderr, format!("error: s.toml: {cause}\n"));
    }
}

#[test]
fn faulty_arguments_are_refused_by_their_cause() {
    let cases = [
        ("rdn2 rdn2 rdn2 rdn2 rdn2", "a system has at most 4 chips, but 5 meshes are given"),
        ("rdn2 rdn2 --system rdn3", "rdn3 is neither a file nor a built-in system (rdn2-cfg2)"),
        (
            "rdn2 rdn2 --harvested 0x48",
            "--harvested: there are 2 chips, so say whose node 0x48 is, as in 0/0x48",
        ),
        ("rdn2 rdn2 --harvested 2/0x48", "--harvested: there is no chip 2; the last is 1"),
    ];
    for (arguments, cause) in cases {
        let refused = Folder::new().run(&format!("check {arguments}")).exits(2);
        assert_eq!(refused.stderr, format!("error: {cause}\n"));
    }
}

#[test]
fn an_argument_that_the_system_file_overrides_on_every_chip_is_refused() {
    let system = "mesh = 'rdn2-cfg2'\nmachine = 'el3'\nchip = [{ image = 'a' }, { image = 'b' }]";
    let folder = Folder::new().with("s.toml", system);
    for (typed, argument, key) in [
        ("new.elf", "IMAGE", "image"),
        ("--mesh rdn2", "--mesh", "mesh"),
        ("--machine cortex-m7", "--machine", "machine"),
    ] {
        assert_eq!(
            folder.run(&format!("run --system s.toml {typed}")).exits(2).stderr,
            format!(
                "error: s.toml: it gives every chip its `{key}`, so {argument} would have no effect\n"
            )
        );
    }
}

#[test]
fn two_chips_that_both_take_themselves_for_the_first_are_an_error() {
    let board = format!("{}/tests/reference/rdn2-cfg2-chip0.toml", env!("CARGO_MANIFEST_DIR"));
    let folder = Folder::new();
    folder.run(&format!("apply --mesh rdn2-cfg2 {board} --output a.dump")).exits(0);
    crate::transcript::expect("chips-twins", [folder.run("check a.dump a.dump").exits(1)]);
}
