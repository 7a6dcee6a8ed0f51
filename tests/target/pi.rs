//! Firmware as it is written for a Raspberry Pi: flat, with no semihosting, and with no end.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use crate::branches::json_run;
use crate::c_image::{ARM1176, Image};
use crate::support::{Run, assert_printed};

fn pi(function: &str) -> Image {
    let image = ARM1176.compile("pi.c", &["-O1", &format!("-DHOW={function}")]);
    fs::copy(image.path("firmware.bin"), image.path("kernel.img")).unwrap();
    image
}

fn branches(image: &Image, words: &str) -> (i32, Value, String) {
    json_run(&mut image.command(&format!("branches --json {words}")))
}

#[test]
fn a_kernel_img_and_its_elf_file_print_on_the_mini_uart_and_park() {
    let image = pi("greet_and_park");
    for (words, symbol) in [
        ("kernel.img", Value::Null),
        ("firmware.bin --symbols firmware.elf", json!("main")),
        ("firmware.elf", json!("main")),
    ] {
        let (status, report, printed) = branches(&image, words);
        assert_eq!((status, &printed[..]), (0, "Hello.\n"));
        assert_eq!(
            (&report["ended_by"], &report["parked_at"]["symbol"]),
            (&json!("parked"), &symbol)
        );
    }
    image.run("--until Hello kernel.img").exits(0).prints("Hello.\n");

    let (status, _, printed) = branches(&image, "kernel.img --until Bye");
    let expected = "Hello.\nerror: the guest parked without printing \"Bye\"\n";
    assert_eq!((status, &printed[..]), (1, expected));
}

#[test]
fn the_symbols_of_another_program_are_refused() {
    let (image, other) = (pi("greet_and_park"), pi("use_vfp"));
    fs::copy(other.path("firmware.elf"), image.path("other.elf")).unwrap();
    Run::of(&mut image.command("branches kernel.img --symbols other.elf"))
        .exits(2)
        .prints("error: --symbols: the code in other.elf is not that of kernel.img\n");
}

#[test]
fn a_program_with_no_end_is_reported_at_each_kind_of_limit() {
    let image = pi("greet_and_work");
    let timed_out =
        "Hello.\nerror: timed out: the guest still ran after 1s (see --timeout)\n<frames>\n";
    for (words, status, ending, expected) in [
        ("--until Hello", 0, "text", "Hello.\n"),
        ("--stop-at board::step", 0, "address", "Hello.\n"),
        ("--stop-at 0x8004", 0, "address", "Hello.\n"),
        ("--instructions 54321", 0, "instructions", "Hello.\n"),
        ("--timeout 1", 1, "timeout", timed_out),
    ] {
        let (exited, report, printed) = branches(&image, &format!("firmware.elf {words}"));
        assert_eq!((exited, &report["ended_by"]), (status, &json!(ending)), "{words}");
        // The guest runs on for a moment after the profile has ended, so one that is stopped before
        // its greeting may print any part of that.
        let length = if words == "--stop-at 0x8004" { printed.len() } else { expected.len() };
        assert_printed(&printed, &expected[..length.min(expected.len())]);
        match words {
            "--stop-at 0x8004" => assert_eq!(report["instructions"], 1),
            "--instructions 54321" => {
                assert_eq!(report["instructions"], 54321);
                assert_eq!(report["worst_branches"][0]["symbol"], "board::step(int)");
            }
            _ => {}
        }
    }
    Run::of(&mut image.command("branches firmware.elf --stop-at stop"))
        .exits(2)
        .prints("error: --stop-at: `stop` is neither a symbol of the image nor a 32-bit address\n");
}

#[test]
fn ctrl_c_gives_the_report() {
    let image = pi("greet_and_work");
    let mut command = image.command("branches --json kernel.img");
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stderr, mut printed) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut printed).unwrap();
    // As a terminal does.
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["ended_by"]), (Some(0), &json!("ctrl_c")));
    stderr.read_to_string(&mut printed).unwrap();
    assert_eq!(printed, "Hello.\n");
}

/// What a run prints for an undefined instruction in `function`.
fn undefined_in(function: &str, cause: &str) -> String {
    format!(
        "\
error: the guest has no handler for an undefined instruction
    just before <address> in {function} (c/pi.c:<number>)
    inlined into main (c/pi.c:<number>)
  {cause}
"
    )
}

#[test]
fn an_image_that_writes_vbar_gets_a_core_that_has_it() {
    let image = pi("move_vectors");
    image.run("firmware.elf").exits(0).prints("!");
    let (status, _, printed) = branches(&image, "firmware.elf");
    assert_eq!((status, &printed[..]), (0, "!"));
    image.run("--machine arm1176 firmware.elf").exits(1).prints(&undefined_in(
        "move_vectors",
        "That is a write to VBAR, which only a privileged ARM1176 has, and only on the machines \
         arm11-ram and raspi0",
    ));
}

#[test]
fn floating_point_with_vfp_off_is_explained() {
    pi("use_vfp").run("firmware.elf").exits(1).prints(&undefined_in(
        "use_vfp",
        "That is a floating-point instruction, and VFP is off at reset. Allow cp10 and cp11 in \
         CPACR and set FPEXC.EN before the first one, or build with -mfloat-abi=soft",
    ));
}
