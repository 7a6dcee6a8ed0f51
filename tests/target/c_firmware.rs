//! Firmware in C: it has never heard of this crate, and sets no exception vectors.

use std::fs;
use std::process::Command;

use cmn700::NodeId;
use cmn700::model::files::{Dump, built_in};

use crate::support::{ROOT, Run, cmn700};

/// Compiles `file` with `flags`, and runs it with `options`.
fn run_c(file: &str, flags: &[&str], options: &[&str]) -> Run {
    let directory = tempfile::tempdir().unwrap();
    let image = directory.path().join("firmware.elf");
    let mut gcc = Command::new("aarch64-linux-gnu-gcc");
    gcc.current_dir(format!("{ROOT}/tests/firmware/c"))
        .args("-g -Wall -Werror -ffreestanding -nostdlib -static -mstrict-align".split(' '))
        .args(["start.S", file])
        .args(flags);
    if !flags.iter().any(|flag| flag.contains("-Ttext")) {
        gcc.arg("-Wl,-Ttext-segment=0x40200000");
    }
    Run::of(gcc.arg("-o").arg(&image)).exits(0);
    Run::of(cmn700().arg("run").arg(image).args(options))
}

#[test]
fn walks_the_mesh() {
    for level in ["-O0", "-O2"] {
        let walk = run_c("walk.c", &[level], &[]);
        walk.exits(0).says("36 crosspoints, 32 homes").never_says("violation");
    }
}

#[test]
fn walks_a_shuffled_mesh_and_is_caught_at_a_harvested_home() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.dump");
    let option = format!("--mesh={}", path.display());
    let complete = built_in("rdn2").unwrap().shuffled(1).model().unwrap();
    fs::write(&path, Dump(&complete.image()).to_string()).unwrap();
    run_c("walk.c", &[], &[&option]).exits(0).says("36 crosspoints, 32 homes");
    let part = complete.without(&[NodeId(0x49)]).unwrap();
    fs::write(&path, Dump(&part.image()).to_string()).unwrap();
    run_c("walk.c", &[], &[&option]).exits(1).says("31 homes").says("or it is harvested");
}

#[test]
fn an_image_may_lie_anywhere_in_ram_and_nowhere_else() {
    for address in ["0x40000000", "0x40080000", "0x80000000"] {
        run_c("walk.c", &[&format!("-Wl,-Ttext={address}")], &[]).exits(0).says("36 crosspoints");
    }
    for address in ["0x400000", "0x20000000", "0xc0000000"] {
        let outside = run_c("walk.c", &[&format!("-Wl,-Ttext-segment={address}")], &[]);
        outside.exits(2).says("RAM is at 0x40000000..0xc0000000");
    }
}

#[test]
fn a_broken_rule_is_reported_with_function_and_line() {
    let source = include_str!("../firmware/c/walk.c");
    let line = 1 + source.lines().position(|line| line.contains("the broken rule")).unwrap();
    for level in ["-O0", "-O2"] {
        let walk = run_c("walk.c", &[level, "-DBREAK_A_RULE"], &[]);
        walk.exits(1).says("violation").says("0x1234").says("1 violation");
        walk.says("in rename_root (").says(&format!("walk.c:{line})"));
    }
    run_c("walk.c", &["-O2", "-DBREAK_A_RULE"], &[]).says("called from main (");
}

#[test]
fn each_bad_end_is_explained() {
    for (how, message) in [
        ("undefined_instruction", "crashed on an instruction that is undefined"),
        ("stray_access", "accessed 0x200000000, where there is nothing"),
        ("monitor_memory", "accessed 0xc0000000, where there is nothing"),
        ("wild_jump", "jumped to where there is no memory"),
        ("exclusive", "cannot emulate instruction 0xc85f7c"),
        ("absent_node", "cannot inject an event: no node of type 0x0"),
        ("reset", "reset the machine"),
    ] {
        let ended = run_c("misbehave.c", &[&format!("-DHOW={how}")], &[]);
        ended.exits(1).says(message).says(&format!(" {how} ("));
    }
}

#[test]
fn the_caller_is_found_by_either_kind_of_unwind_table() {
    for tables in ["-fasynchronous-unwind-tables", "-fno-asynchronous-unwind-tables"] {
        let flags = ["-DHOW=late_stray_access", "-fno-unwind-tables", tables];
        run_c("misbehave.c", &flags, &[]).exits(1).says("called from main (");
    }
}

#[test]
fn an_endless_poll_names_the_register() {
    let hung = run_c("misbehave.c", &["-DHOW=endless_poll"], &["--timeout=3"]);
    hung.exits(1).says("timed out").says("node_info").says("in endless_poll (");
}
