//! `apply` and `simulate` refuse what firmware's `apply` refuses, and know which chip they are on.

use cmn700::model::files::read_dump;

use crate::support::{Folder, Outcome};
use crate::transcript::expect;

const MAP: &str = "memory_targets = [0x20, 0x40]\ndram = [{ base = 0, size = 0x400_0000_0000 }]\n";
const WINDOW: &str = "io = [{ base = 0x1_4000_0000, size = 0x4000_0000, target = 0x44 }]\n";
const SIMULATE: &str = "simulate --workload stream --transactions 100";

/// Checks that both commands refuse `c.toml` on `mesh` alike, and take it with `--remap`. Returns
/// the refusal.
#[track_caller]
fn takes_remap(folder: &Folder, mesh: &str) -> Outcome {
    let [refused, simulated] = ["apply --output out.dump", SIMULATE]
        .map(|command| folder.run(&format!("{command} --mesh {mesh} c.toml")).exits(1));
    assert_eq!((&refused.stdout, &refused.stderr), (&simulated.stdout, &simulated.stderr));
    assert!(!folder.0.path().join("out.dump").exists());
    assert_eq!(folder.run(&format!("apply --mesh {mesh} c.toml --remap")).exits(0).stderr, "");
    folder.run(&format!("{SIMULATE} --mesh {mesh} c.toml --remap")).exits(0);
    refused.given(folder.read("c.toml"))
}

#[test]
fn hiding_the_window_takes_remap() {
    let configs = [MAP.into(), WINDOW.replace("0x44", "0x0")];
    expect(
        "guard-window",
        configs.map(|it| takes_remap(&Folder::new().with("c.toml", it), "rdn2-cfg1")),
    );
    let folder = Folder::new().with("c.toml", format!("{MAP}{WINDOW}"));
    assert_eq!(folder.run("apply --mesh rdn2-cfg1 c.toml").exits(0).stderr, "");
}

#[test]
fn moving_memory_in_use_takes_remap() {
    let folder = Folder::new()
        .with("board.toml", format!("{MAP}{WINDOW}"))
        .with("c.toml", "memory_targets = [0x40, 0x20]");
    folder.run("apply --mesh rdn2-cfg1 board.toml --output live.dump").exits(0);
    expect("guard-memory", [takes_remap(&folder, "live.dump")]);
    assert_eq!(folder.run("apply --mesh live.dump board.toml").writes(), 0);
}

#[test]
fn remap_is_not_offered_where_it_would_refuse_too() {
    let folder = Folder::new().with("c.toml", MAP.replace("0x40]", "0x44]"));
    let run = |flag| folder.run(&format!("apply --mesh rdn2-cfg1 c.toml{flag}")).exits(1);
    expect("guard-and-fault", ["", " --remap"].map(run));
}

#[test]
fn a_later_chip_needs_a_stride() {
    let run = |keys: &str| {
        let folder = Folder::new().with("c.toml", format!("{keys}\n{MAP}{WINDOW}"));
        folder.run("apply --mesh rdn2-cfg1 c.toml").given(keys)
    };
    let faulty = ["chip = 1", "chip = 3\nchips = 4", "chip = 2\nchip_stride = 0x8_0000_0000_0000"];
    expect("guard-stride", faulty.map(|keys| run(keys).exits(1)));
    for keys in ["chip = 0", "chip = 1\nchip_stride = 0"] {
        assert_eq!(run(keys).exits(0).stderr, "");
    }
}

#[test]
fn a_later_chip_sees_its_window_among_its_own_addresses() {
    let chip = "chip = 2\nchip_stride = 0x400_0000_0000\n";
    let folder = Folder::new()
        .with("c.toml", format!("{chip}{MAP}"))
        .with("board.toml", format!("{chip}{MAP}{WINDOW}"))
        .with("tune.toml", "cbusy.limits = [1, 2, 3]");
    let refusal = takes_remap(&folder, "rdn2-cfg1");

    // The dump keeps the mesh's addresses, and remembers the window through later changes.
    folder.run("apply --mesh rdn2-cfg1 board.toml --output 1.dump").exits(0);
    assert_eq!(folder.run("apply --mesh 1.dump board.toml --output 2.dump").writes(), 0);
    let tuned = folder.run("apply --mesh 2.dump tune.toml --output a.dump").exits(0);
    let dump = read_dump(&folder.read("a.dump")).unwrap();
    assert_eq!((dump.base(), dump.system_address), (0x1_4000_0000, Some(0x801_4000_0000)));
    folder.run("apply --mesh rdn2-cfg1 c.toml --remap --output hidden.dump").exits(0);
    expect(
        "guard-later-chip",
        [refusal, tuned, folder.run("check a.dump").exits(0), folder.run("check hidden.dump")],
    );
}

#[test]
fn a_mesh_that_already_lies_in_the_later_chips_addresses_stays_there() {
    let folder = Folder::new()
        .with("m.toml", "like = 'rdn2-cfg1'\nbase = 0x401_4000_0000")
        .with("c.toml", format!("chip = 1\nchip_stride = 0x400_0000_0000\n{MAP}"));
    expect("guard-own-addresses", [takes_remap(&folder, "m.toml")]);
}

#[test]
fn the_default_map_of_simulate_keeps_clear_of_the_window_and_of_io() {
    let io = "io = [{ base = 0x3_4000_0000, size = 0x1_0000_0000, target = 0x0 }]";
    let folder = Folder::new()
        .with("m.toml", "like = 'rdn2-cfg1'\nbase = 0x2_4000_0000")
        .with("io.toml", io);
    for (arguments, name, range) in [
        ("rdn2-cfg1", "rdn2-cfg1", "0x200000000..0x300000000"),
        ("m.toml", "m.toml", "0x300000000..0x400000000"),
        ("m.toml io.toml", "io.toml", "0x500000000..0x600000000"),
    ] {
        assert_eq!(
            folder.run(&format!("{SIMULATE} --cold --mesh {arguments}")).exits(0).stderr,
            format!(
                "note: {name} maps no DRAM, so a default map is used: {range} (homes: 8, memory nodes: 2)\n"
            )
        );
    }
}
