//! `cmn700 plan`, and `apply` and `show` on a plan.

use std::fs;

use crate::support::Folder;

const BOARD: &str = "\
memory_targets = [0x20, 0x40]
dram = [{ base = 0x80_0000_0000, size = 0x1_0000_0000 }]
io = [{ base = 0x1000_0000, size = 0x1000_0000, target = 0x44 }]
";

fn compiled(boards: &[&str]) -> Folder {
    let files = Vec::from_iter((0..boards.len()).map(|n| format!("{n}.toml")));
    let folder =
        files.iter().zip(boards).fold(Folder::new(), |it, (name, text)| it.with(name, text));
    folder.run(&format!("plan --mesh rdn2-cfg1 {} --output a.plan", files.join(" "))).exits(0);
    folder
}

fn bytes(folder: &Folder) -> Vec<u8> {
    fs::read(folder.0.path().join("a.plan")).unwrap()
}

#[track_caller]
fn fails(folder: &Folder, arguments: &str, status: i32, message: &str) {
    let run = folder.run(arguments).exits(status);
    assert_eq!((&*run.stdout, run.stderr), ("", format!("error: {message}\n")));
}

#[test]
fn each_variant_leaves_the_dump_that_its_file_does() {
    let second_chip = format!("chip = 1\nchip_stride = 0x100_0000_0000\n{BOARD}");
    let striped =
        BOARD.replace("memory_targets = [0x20, 0x40]", "stripe = { targets = [0x20, 0x40] }");
    let harvested = format!("harvested = [0x28]\n{striped}");
    let folder = compiled(&[BOARD, &second_chip, &harvested, "[cbusy]\nlimits = [4, 8, 12]"]);
    for variant in 0..4 {
        folder.run(&format!("apply --mesh rdn2-cfg1 {variant}.toml --output file.dump")).exits(0);
        let run = folder
            .run(&format!("apply --mesh rdn2-cfg1 a.plan --variant {variant} --output plan.dump"));
        assert_eq!(run.exits(0).stderr, "");
        assert!(folder.read("file.dump") == folder.read("plan.dump"), "variant {variant}");
    }
    let run = folder.run("plan --mesh rdn2-cfg1 2.toml --output b.plan").exits(0);
    assert_eq!(
        run.stderr,
        "warning: silicon will refuse this plan, because it finds harvested or external nodes by \
         the model's own offsets; for silicon, compile it from a dump\n"
    );
}

#[test]
fn show_lists_the_steps_by_name() {
    let folder = compiled(&[
        "power = { cache = \"half\" }\n[cbusy]\nhomes = [0x28, 0x48]\nlimits = [4, 8, 12]",
    ]);
    assert_eq!(folder.run("show a.plan").exits(0).stdout, include_str!("plan_listing.txt"));
}

#[test]
fn the_sources_hold_the_same_bytes() {
    let folder = compiled(&[BOARD]);
    let bytes = bytes(&folder);
    let rows =
        bytes.chunks(16).map(|row| Vec::from_iter(row.iter().map(|it| format!("{it:#04x},"))));
    let rows = String::from_iter(rows.map(|row| format!("    {}\n", row.join(" "))));
    let origin = "A plan that cmn700 compiled. Do not edit it: its checksum would fail.";

    let run = folder.run("plan --mesh rdn2-cfg1 0.toml --output a.rs").exits(0);
    assert_eq!(
        run.stdout,
        format!("1 variant in {} bytes, with storage for 53 nodes\n", bytes.len())
    );
    assert_eq!(
        folder.read("a.rs"),
        format!(
            "// {origin}\n\n/// The bytes for `cmn700::plan::Plan::new`.\n#[rustfmt::skip]\n\
             pub const PLAN: &[u8] = &[\n{rows}];\n\n\
             /// How many entries the storage needs.\npub const PLAN_NODES: usize = 53;\n"
        )
    );
    // Nothing of the file's name may act as code.
    folder.run("plan --mesh rdn2-cfg1 0.toml --output 2*é;#X.h").exits(0);
    assert_eq!(
        folder.read("2*é;#X.h"),
        format!(
            "/* {origin} */\n\n#ifndef BOARD_2____X_PLAN_H\n#define BOARD_2____X_PLAN_H\n\n\
             #include <stdint.h>\n\n/* How many entries the storage needs. */\n\
             #define BOARD_2____X_PLAN_NODES 53\n\n\
             static const uint8_t board_2____x_plan[] = {{\n{rows}}};\n\n#endif\n"
        )
    );
}

#[test]
fn a_refused_board_leaves_the_old_plan() {
    let folder = compiled(&[BOARD])
        .with("bad.toml", BOARD.replace("0x44", "0x20"))
        .with("typo.toml", "power = { rate = 1 }");
    let before = bytes(&folder);
    let plan = |rest: &str| format!("plan --mesh rdn2-cfg1 0.toml {rest}");
    let message = "bad.toml: io: node 0x20 is not an HN-I, HN-P, HN-D, HN-T or HN-V of this mesh";
    fails(&folder, &plan("bad.toml --output a.plan"), 1, message);
    // Variants are compiled side by side, yet the first bad one is always the one that is named.
    fs::copy(folder.0.path().join("bad.toml"), folder.0.path().join("later.toml")).unwrap();
    fails(&folder, &plan("bad.toml later.toml 0.toml --output a.plan"), 1, message);
    let message =
        "typo.toml: line 1: unknown field `rate`, expected `cache` or `dynamic_retention`";
    fails(&folder, &plan("typo.toml --output a.plan"), 2, message);
    fails(&folder, &plan("--output 0.toml"), 2, "0.toml must end in .plan, .rs or .h");
    assert_eq!((bytes(&folder), &*folder.read("0.toml")), (before, BOARD));
}

#[test]
fn only_a_source_file_that_holds_a_plan_is_replaced() {
    let folder = compiled(&[BOARD, "[cbusy]\nlimits = [4, 8, 12]"]);
    let folder = folder.with("own.h", "#define BOARD 1\n").with("own.rs", "mod board;\n");
    for (name, text) in [("own.h", "#define BOARD 1\n"), ("own.rs", "mod board;\n")] {
        let plan = |board| format!("plan --mesh rdn2-cfg1 {board}.toml --output {name}");
        let message = format!("{name} exists and holds no plan; choose another name, or delete it");
        fails(&folder, &plan(0), 2, &message);
        assert_eq!(folder.read(name), text);

        fs::remove_file(folder.0.path().join(name)).unwrap();
        folder.run(&plan(0)).exits(0);
        let first = folder.read(name);
        folder.run(&plan(1)).exits(0);
        assert_ne!(folder.read(name), first);
    }
}

#[test]
fn apply_says_why_a_plan_is_refused() {
    let folder = compiled(&[BOARD]);
    let (mut damaged, mut later) = (bytes(&folder), bytes(&folder));
    (damaged[100], later[3]) = (!damaged[100], 2);
    let folder = folder.with("damaged.plan", damaged).with("later.plan", later);
    let folder = folder.with("other.toml", BOARD.replace("[0x20, 0x40]", "[0x40, 0x20]"));
    folder.run("apply --mesh rdn2-cfg1 other.toml --output live.dump").exits(0);
    let apply = |rest: &str| format!("apply --mesh rdn2-cfg1 {rest}");
    for (arguments, status, message) in [
        (apply("damaged.plan"), 2, "damaged.plan: the plan is damaged, or is no plan"),
        ("show damaged.plan".into(), 2, "damaged.plan: the plan is damaged, or is no plan"),
        (
            apply("later.plan"),
            2,
            "later.plan: the plan has another format version; compile it again",
        ),
        (
            apply("a.plan --variant 1"),
            2,
            "a.plan: --variant must be below 1, the plan's number of variants",
        ),
        (
            apply("a.plan --dram-size 0x1000"),
            2,
            "a.plan: the plan has a fixed DRAM size, so it takes no --dram-size",
        ),
        (apply("a.plan --remap"), 2, "a plan never moves what is in use, so it takes no --remap"),
        (apply("0.toml --variant 0"), 2, "--variant and --dram-size go with a .plan file"),
        (
            "apply --mesh rdn2 a.plan".into(),
            1,
            "a.plan: the mesh has other nodes or ports than the plan was compiled for",
        ),
        (
            "apply --mesh live.dump a.plan".into(),
            1,
            "a.plan: the plan would change memory or a link that is in use, at node 0x28 in step 20.2: put por_hnf_sam_control nodeid[0]=0x20",
        ),
    ] {
        fails(&folder, &arguments, status, message);
    }
}

#[test]
fn a_dram_size_from_the_command_line() {
    let sized = BOARD.replace(
        "0x1_0000_0000 }",
        "0x1_0000_0000, min_size = 0x4000_0000, size_step = 0x4000_0000 }",
    );
    let folder =
        compiled(&[&sized]).with("three.toml", BOARD.replace("0x1_0000_0000", "0xc000_0000"));
    folder.run("apply --mesh rdn2-cfg1 three.toml --output file.dump").exits(0);
    folder.run("apply --mesh rdn2-cfg1 a.plan --dram-size 0xc000_0000 --output plan.dump").exits(0);
    assert!(folder.read("file.dump") == folder.read("plan.dump"));
    let message = "a.plan: the plan needs a --dram-size from 0x40000000 to 0x100000000, in steps of 0x40000000";
    fails(&folder, "apply --mesh rdn2-cfg1 a.plan", 2, message);
    let message = "a.plan: the plan was checked for DRAM sizes from 0x40000000 to 0x100000000, in \
                   steps of 0x40000000, and 0x50000000 is none of those";
    fails(&folder, "apply --mesh rdn2-cfg1 a.plan --dram-size 0x5000_0000", 1, message);
}
