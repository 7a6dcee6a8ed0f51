//! `apply` and `simulate` refuse what firmware's `apply` refuses, and know which chip they are on.

use crate::support::Folder;

const MAP: &str = "memory_targets = [0x20, 0x40]\ndram = [{ base = 0, size = 0x400_0000_0000 }]\n";
const WINDOW: &str = "io = [{ base = 0x1_4000_0000, size = 0x4000_0000, target = 0x44 }]\n";
const SIMULATE: &str = "simulate --workload stream --transactions 100";

/// Checks that both commands refuse `c.toml` on `mesh` for this `cause`, and take it with `--remap`.
#[track_caller]
fn takes_remap(folder: &Folder, mesh: &str, cause: &str) {
    for command in ["apply --output out.dump", SIMULATE] {
        let refused = folder.run(&format!("{command} --mesh {mesh} c.toml")).exits(1);
        let refused = refused.complains(cause).complains("`--remap` applies it");
        assert!(refused.stdout.is_empty() && !folder.0.path().join("out.dump").exists());
        assert!(!refused.stderr.contains("Mmio") && !refused.stderr.contains("`remap`"));
    }
    assert_eq!(folder.run(&format!("apply --mesh {mesh} c.toml --remap")).exits(0).stderr, "");
    folder.run(&format!("{SIMULATE} --mesh {mesh} c.toml --remap")).exits(0);
}

#[test]
fn hiding_the_window_takes_remap() {
    let folder = Folder::new().with("c.toml", MAP);
    takes_remap(&folder, "rdn2-cfg1", "c.toml: dram would take the mesh's own window, 0x140000000");
    let folder = folder.with("c.toml", WINDOW.replace("0x44", "0x0"));
    takes_remap(&folder, "rdn2-cfg1", "c.toml: io would take the mesh's own window");
    let folder = folder.with("c.toml", format!("{MAP}{WINDOW}"));
    assert_eq!(folder.run("apply --mesh rdn2-cfg1 c.toml").exits(0).stderr, "");
}

#[test]
fn moving_memory_in_use_takes_remap() {
    let folder = Folder::new()
        .with("board.toml", format!("{MAP}{WINDOW}"))
        .with("c.toml", "memory_targets = [0x40, 0x20]");
    folder.run("apply --mesh rdn2-cfg1 board.toml --output live.dump").exits(0);
    takes_remap(&folder, "live.dump", "c.toml: memory_targets would change memory");
    folder.run("apply --mesh live.dump board.toml").exits(0).prints(" 0 writes");
}

#[test]
fn remap_is_not_offered_where_it_would_refuse_too() {
    let folder = Folder::new().with("c.toml", MAP.replace("0x40]", "0x44]"));
    for flag in ["", " --remap"] {
        let refused = folder.run(&format!("apply --mesh rdn2-cfg1 c.toml{flag}")).exits(1);
        assert!(!refused.complains("0x44 is not a memory node").stderr.contains("--remap"));
    }
}

#[test]
fn a_later_chip_needs_a_stride() {
    let run = |keys: &str| {
        let folder = Folder::new().with("c.toml", format!("{keys}\n{MAP}{WINDOW}"));
        folder.run("apply --mesh rdn2-cfg1 c.toml")
    };
    run("chip = 1").exits(1).complains("c.toml: chip: 1 needs `chip_stride`");
    run("chip = 3\nchips = 4").exits(1).complains("chip: 3 needs `chip_stride`");
    run("chip = 2\nchip_stride = 0x8_0000_0000_0000").exits(1).complains("past the 52 bits");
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
    takes_remap(&folder, "rdn2-cfg1", "own window, 0x80140000000..");

    // The dump keeps the mesh's addresses, and remembers the window through later changes.
    folder.run("apply --mesh rdn2-cfg1 board.toml --output 1.dump").exits(0);
    folder.run("apply --mesh 1.dump board.toml --output 2.dump").exits(0).prints(" 0 writes");
    folder.run("apply --mesh 2.dump tune.toml --output a.dump").exits(0).prints("0x14");
    let dump = folder.read("a.dump");
    assert!(dump.contains("\nWINDOW 0x80140000000\n") && dump.contains("\nR 0x140000000 "));
    folder.run("check a.dump").exits(0).prints("0 errors, 0 warnings");
    folder.run("apply --mesh rdn2-cfg1 c.toml --remap --output hidden.dump").exits(0);
    folder.run("check hidden.dump").prints("own registers");
}

#[test]
fn a_mesh_that_already_lies_in_the_later_chips_addresses_stays_there() {
    let folder = Folder::new()
        .with("m.toml", "like = 'rdn2-cfg1'\nbase = 0x401_4000_0000")
        .with("c.toml", format!("chip = 1\nchip_stride = 0x400_0000_0000\n{MAP}"));
    takes_remap(&folder, "m.toml", "own window, 0x40140000000..");
}

#[test]
fn the_default_map_of_simulate_keeps_clear_of_the_window_and_of_io() {
    let io = "io = [{ base = 0x3_4000_0000, size = 0x1_0000_0000, target = 0x0 }]";
    let folder = Folder::new()
        .with("m.toml", "like = 'rdn2-cfg1'\nbase = 0x2_4000_0000")
        .with("io.toml", io);
    let used = |arguments| folder.run(&format!("{SIMULATE} --mesh {arguments}")).exits(0);
    used("rdn2-cfg1").complains("default map is used: 0x200000000..0x300000000");
    used("m.toml").complains("default map is used: 0x300000000..0x400000000");
    used("m.toml io.toml").complains("default map is used: 0x500000000..0x600000000");
}
