//! What any guest can and cannot do: its arguments, its end, and the host's files.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::c_image::{ARM1136, EL3, Image, M7, MONITOR};
use crate::support::{ENTRY, Run};

#[test]
fn the_guest_gets_its_name_and_its_arguments_once() {
    for core in [MONITOR, M7] {
        let image = core.compile("echo.c", &[]);
        image.run("firmware.elf").exits(0).prints("\u{fffd}\nfirmware.elf\n");
        image.run("firmware.elf a,enable=off -- --trace").exits(0).prints(
            "note: the whole image runs, with `a,enable=off --trace` on its command line\n\
             \u{fffd}\nfirmware.elf a,enable=off --trace\n",
        );
    }
}

#[test]
fn an_entry_point_outside_the_image_is_refused() {
    let image = EL3.probe("read_root");
    let mut elf = fs::read(image.path("firmware.elf")).unwrap();
    elf[ENTRY..][..8].fill(0);
    fs::write(image.path("firmware.elf"), elf).unwrap();
    for machine in ["monitor", "el3"] {
        image.run(&format!("--machine {machine} firmware.elf")).exits(2).prints(
            "error: firmware.elf: its entry point, 0x0, is not in the image. Name the first \
             instruction `_start`, or give it to the linker with ENTRY or --entry\n",
        );
    }
}

#[test]
fn until_ends_the_run_with_the_line_that_has_the_text() {
    let on_uart = M7.compile("probe.c", &["-DHOW=never_exit", "-DUART=0x30000000"]);
    let on_uart = on_uart.with("m.toml", "like = 'cortex-m7'\nuart = 0x3000_0000");
    on_uart.run("--machine m.toml --until ready firmware.elf").exits(0).prints("ready: 1\n");
    for core in [MONITOR, M7, ARM1136] {
        core.probe("never_exit").run("--until ready firmware.elf").exits(0).prints("ready: 1\n");
    }
}

#[test]
fn until_fails_a_guest_that_never_prints_the_text() {
    let exited = M7.probe("read_root").run("--until ready firmware.elf");
    exited.exits(1).prints("root 01040002\nerror: the guest exited without printing \"ready\"\n");
    let hung = M7.probe("never_exit").run("--until steady --timeout 1 firmware.elf");
    hung.exits(1).prints(
        "\
ready: 1
and more
error: timed out: the guest still ran after 1s without printing \"steady\" (see --timeout)
    at <address> in never_exit (c/probe.c:<number>)
",
    );
}

#[test]
fn until_gives_a_profile_of_a_guest_that_never_exits() {
    let image = ARM1136.probe("never_exit");
    let output = image.command("branches --json --until ready firmware.elf").output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b"ready: 1\n"[..]));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["instructions"].as_u64().unwrap() > 10, "{report}");
}

/// What `files.c` prints, and the files that it leaves, with their sizes.
fn reach_for_the_host(image: Image, words: &str) -> (String, Vec<(&'static str, u64)>) {
    let image =
        ["read", "emptied", "removed", "renamed"].iter().fold(image, |it, name| it.with(name, "1"));
    let mut command = image.command(words);
    let output = command.arg("firmware.elf").env_remove("CMN700_HOST_FILES").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    // `branches` keeps standard output for its report.
    let printed = if words.starts_with("branches") { output.stderr } else { output.stdout };
    let names = ["created", "emptied", "moved", "ran", "read", "removed", "renamed"].into_iter();
    let files = names.filter_map(|name| Some((name, fs::metadata(image.path(name)).ok()?.len())));
    (String::from_utf8(printed).unwrap(), files.collect())
}

#[test]
fn a_guest_reaches_the_host_only_with_host_files() {
    let told = |result| {
        let ways = ["read", "empty", "create", "remove", "rename", "command"];
        ways.map(|way| format!("{way}: {result}\n")).concat()
    };
    let untouched = vec![("emptied", 1), ("read", 1), ("removed", 1), ("renamed", 1)];
    let changed = vec![("created", 0), ("emptied", 0), ("moved", 1), ("ran", 0), ("read", 1)];
    for (core, words) in [
        (MONITOR, "run"),
        (EL3, "run --machine el3"),
        (M7, "run"),
        (ARM1136, "run"),
        (ARM1136, "branches"),
    ] {
        let compile = || core.compile("files.c", &[]);
        let allowed = reach_for_the_host(compile(), &format!("{words} --host-files"));
        assert_eq!(allowed, (told("done"), changed.clone()), "{words}");
        if has_landlock() {
            assert_eq!(reach_for_the_host(compile(), words), (told("failed"), untouched.clone()));
        } else {
            let image = compile();
            let mut command = image.command(words);
            let refused = Run::of(command.arg("firmware.elf").env_remove("CMN700_HOST_FILES"));
            refused.exits(2).prints(
                "error: this kernel has no Landlock, so a guest could reach the host's files and \
                 run its commands. If you trust the image, give --host-files\n",
            );
        }
    }
}

fn has_landlock() -> bool {
    use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.handle_access(AccessFs::ReadFile).and_then(Ruleset::create).is_ok()
}

#[test]
fn a_qemu_in_which_the_plugin_fails_is_refused_with_its_version() {
    let script = "#!/bin/sh\n[ $1 = --version ] && echo 'QEMU emulator version 12.0.0' && exit\n\
        echo 'cmn700 plugin: it does not export qemu_get_cpu' >&2; exit 1";
    let image = M7.probe("read_root").with("qemu-system-arm", script);
    fs::set_permissions(image.path("qemu-system-arm"), fs::Permissions::from_mode(0o755)).unwrap();
    Run::of(image.command("run firmware.elf").env("PATH", image.path(""))).exits(2).prints(
        "error: cmn700's plugin does not work in QEMU emulator version 12.0.0: it does not export \
         qemu_get_cpu\nIt works in QEMU 7.2, 10.0 and 11.1. The machine `monitor` runs without the plugin \
         if you give --host-files and --no-stale-check.\n",
    );
}
