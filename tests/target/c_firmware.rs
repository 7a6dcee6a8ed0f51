//! Firmware in C: it has never heard of this crate, and sets no exception vectors.

use std::fs;
use std::process::Command;

use cmn700::NodeId;
use cmn700::model::files::{Dump, built_in};
use regex_lite::Regex;

use crate::c_image::{MONITOR, line_in};
use crate::support::{ROOT, Run, cmn700};

const WALKED: &str = "36 crosspoints, 32 homes\n";

/// Compiles `walk.c` as the manual does, with no linker script, and runs it with `options`.
fn walk(flags: &[&str], options: &[&str]) -> Run {
    let directory = tempfile::tempdir().unwrap();
    let image = directory.path().join("firmware.elf");
    let mut gcc = Command::new("aarch64-linux-gnu-gcc");
    gcc.current_dir(format!("{ROOT}/tests/firmware/c"))
        .args("-g -Wall -Werror -ffreestanding -nostdlib -static -mstrict-align".split(' '))
        .args(["start.S", "walk.c"])
        .args(flags);
    if !flags.iter().any(|flag| flag.contains("-Ttext")) {
        gcc.arg("-Wl,-Ttext-segment=0x40200000");
    }
    Run::of(gcc.arg("-o").arg(&image)).exits(0);
    Run::of(cmn700().arg("run").arg(image).args(options))
}

#[test]
fn walks_a_shuffled_mesh_and_is_caught_at_a_harvested_home() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.dump");
    let option = format!("--mesh={}", path.display());
    let complete = built_in("rdn2").unwrap().shuffled(1).model().unwrap();
    fs::write(&path, Dump(&complete.image()).to_string()).unwrap();
    walk(&["-O2"], &[&option]).exits(0).prints(WALKED);

    let part = complete.without(&[NodeId(0x49)]).unwrap();
    fs::write(&path, Dump(&part.image()).to_string()).unwrap();
    // The walk reads two registers of the home, and of each of its two MPAM pages.
    let hole = "\
violation: offset <address>: a hole: no node is at this address, or it is harvested
    at <address> in count (tests/firmware/c/walk.c:<number>)
    called from count (tests/firmware/c/walk.c:<number>)
  also at: 2 other offsets
";
    let expected = format!("36 crosspoints, 31 homes\n{hole}{hole}2 violations, 0 warnings\n");
    walk(&[], &[&option]).exits(1).prints(&expected);
}

#[test]
fn an_image_may_lie_anywhere_in_ram_and_nowhere_else() {
    for address in ["0x40000000", "0x40080000", "0x80000000"] {
        walk(&[&format!("-Wl,-Ttext={address}")], &[]).exits(0).prints(WALKED);
    }
    for address in ["0x400000", "0x20000000", "0xc0000000"] {
        walk(&[&format!("-Wl,-Ttext-segment={address}")], &[]).exits(2).prints(
            "error: <path>: it loads at <address>..<address>, but under the monitor RAM is at \
             0x40000000..0xc0000000. The machine el3 takes any address\n",
        );
    }
}

#[test]
fn a_broken_rule_is_reported_with_function_and_line() {
    let expected = format!(
        "\
{WALKED}violation: CFG 0x104 node_info <- 0x1234: the register is read-only
    at <address> in rename_root (tests/firmware/{})
    called from main (tests/firmware/c/walk.c:<number>)
1 violation, 0 warnings
",
        line_in("walk.c", "the broken rule")
    );
    for level in ["-O0", "-O2"] {
        walk(&[level, "-DBREAK_A_RULE"], &[]).exits(1).prints(&expected);
    }
}

/// Runs `function` of `misbehave.c` under the monitor.
fn misbehave(function: &str, flags: &[&str], words: &str) -> Run {
    MONITOR.compile("misbehave.c", &[&[&*format!("-DHOW={function}")], flags].concat()).run(words)
}

/// The lines that place an instruction in `function` of `misbehave.c`.
fn place(function: &str) -> String {
    format!(
        "    at <address> in {function} (c/misbehave.c:<number>)\n    \
         called from main (c/misbehave.c:<number>)\n"
    )
}

fn nothing_at(address: &str) -> String {
    format!(
        "the guest crashed: it accessed {address}, where there is nothing (the mesh is at \
         0x140000000..0x180000000)"
    )
}

#[test]
fn each_bad_end_is_explained() {
    for (function, message) in [
        (
            "undefined_instruction",
            "the guest crashed on an instruction that is undefined at EL1 (ESR 0x2000000)",
        ),
        ("stray_access", &nothing_at("0x200000000")),
        ("monitor_memory", &nothing_at("0xc0000000")),
        (
            "exclusive",
            "cannot emulate instruction <address> on 0x140000000: structure and cache operations \
             need RAM, and the window takes no exclusives or atomics either",
        ),
        (
            "absent_node",
            "cannot inject an event: no node of type 0x0 with logical ID 0 has counters",
        ),
        ("reset", "the guest reset the machine"),
    ] {
        let expected = format!("error: {message}\n{}", place(function));
        misbehave(function, &[], "firmware.elf").exits(1).prints(&expected);
    }
    misbehave("wild_jump", &[], "firmware.elf").exits(1).prints(
        "error: the guest crashed: it jumped to where there is no memory\n    at 0x140000000\n    \
         called from wild_jump (c/misbehave.c:<number>)\n",
    );
}

#[test]
fn the_caller_is_found_by_either_kind_of_unwind_table() {
    let expected = format!("error: {}\n{}", nothing_at("0x200000000"), place("late_stray_access"));
    for tables in ["-fasynchronous-unwind-tables", "-fno-asynchronous-unwind-tables"] {
        let flags = ["-fno-unwind-tables", tables];
        misbehave("late_stray_access", &flags, "firmware.elf").exits(1).prints(&expected);
    }
}

#[test]
fn an_endless_poll_names_the_register() {
    let mut hung = misbehave("endless_poll", &[], "--timeout=3 firmware.elf");
    // The core's own place is given only if the time runs out between two traps.
    let between_traps = Regex::new(r"\)\n    at .* in endless_poll .*\n  its").unwrap();
    hung.output = between_traps.replace(&hung.output, ")\n  its").into();
    hung.exits(1).prints(&format!(
        "error: timed out: the guest still ran after 3s (see --timeout)\n  \
         its last access to the mesh: CFG 0x104 node_info\n{}",
        place("endless_poll")
    ));
}
