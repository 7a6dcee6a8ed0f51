//! The C library, called from the programs in `capi/tests/c` on each processor.

mod compiling;
mod linking;
mod toolchain;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use cmn700::model::files::read_dump;
use regex_lite::Regex;

use crate::support::{ROOT, Run, cmn700};
use toolchain::{AARCH64, ARM1136, CORTEX_M7, Processor, sources};

static ALL: [&Processor; 3] = [&CORTEX_M7, &AARCH64, &ARM1136];

/// Runs the command in the programs' folder. It must succeed; its standard output is returned.
fn command(arguments: &[&dyn AsRef<OsStr>]) -> String {
    let output = cmn700().current_dir(sources()).args(arguments).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// Runs the program `name` over `mesh`. Returns what it printed, and the dump that it left.
fn run(processor: &Processor, name: &str, mesh: &str, options: &[&str]) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let (image, dump) = (folder.path().join("test.elf"), folder.path().join("after.dump"));
    let (source, include) = (format!("{name}.c"), format!("-I{}", folder.path().display()));
    if name == "plan" {
        let header = folder.path().join("board.h");
        command(&[
            &"plan",
            &"--mesh",
            &mesh,
            &"one_node.toml",
            &"two_nodes.toml",
            &"--output",
            &header,
        ]);
    }
    processor.link(&["support.c", "memory.c", &source, &include], &image);
    let mut arguments: Vec<&dyn AsRef<OsStr>> =
        vec![&"run", &image, &"--mesh", &mesh, &"--output", &dump];
    arguments.extend(options.iter().map(|option| option as &dyn AsRef<OsStr>));
    (command(&arguments), fs::read_to_string(&dump).unwrap())
}

/// The dump that `cmn700 apply` leaves.
fn applied(configuration: &Path, mesh: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("applied.dump");
    command(&[&"apply", &configuration, &"--mesh", &mesh, &"--output", &dump]);
    fs::read_to_string(dump).unwrap()
}

#[track_caller]
fn assert_same_lines(found: &str, expected: &str, processor: &Processor) {
    let differing = found.lines().zip(expected.lines()).find(|(found, expected)| found != expected);
    assert_eq!(differing, None, "on {}", processor.name);
    assert_eq!(found, expected, "on {}", processor.name);
}

/// The program `name` must leave the registers that the configuration file of that name does.
fn acts_as_its_file(name: &str, mesh: &str) {
    let expected = applied(Path::new(&format!("{name}.toml")), mesh);
    // Only `apply` knows which chip this is, and so where the requesters see its window.
    let expected = Regex::new("WINDOW .*\n").unwrap().replace(&expected, "");
    for processor in ALL {
        assert_same_lines(&run(processor, name, mesh, &[]).1, &expected, processor);
    }
}

/// The program `name` must print the text file of that name. Returns the dump that it left.
fn prints_its_text(processor: &Processor, name: &str, options: &[&str]) -> String {
    let (printed, dump) = run(processor, name, "small.toml", options);
    let expected = fs::read_to_string(sources().join(format!("{name}.txt"))).unwrap();
    let printed = printed.split("\nThe audit of the registers").next().unwrap();
    assert_same_lines(printed, &expected, processor);
    dump
}

#[test]
fn an_address_map_means_what_it_does_in_a_file() {
    acts_as_its_file("striped", "rdn2");
}

#[test]
fn so_do_links_on_a_harvested_chip() {
    let folder = tempfile::tempdir().unwrap();
    let (fuses, part) = (folder.path().join("fuses.toml"), folder.path().join("part.dump"));
    fs::write(&fuses, "harvested = [0x48, 0x49]").unwrap();
    fs::write(&part, applied(&fuses, "small.toml")).unwrap();
    acts_as_its_file("linked", part.to_str().unwrap());
}

#[test]
fn so_does_tuning() {
    acts_as_its_file("tuned", "small.toml");
}

#[test]
fn each_call_of_a_running_system_reaches_the_driver() {
    ALL.iter().for_each(|processor| _ = prints_its_text(processor, "calls", &[]));
}

#[test]
fn a_zero_that_is_set_is_no_field_that_is_left_out() {
    ALL.iter().for_each(|processor| _ = prints_its_text(processor, "zeros", &[]));
}

#[test]
fn a_wait_ends_by_polls_or_by_the_callers_clock() {
    ALL.iter().for_each(|processor| _ = prints_its_text(processor, "timeouts", &["--delay=1000"]));
}

#[test]
fn each_misuse_is_an_error_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let nothing = folder.path().join("nothing.toml");
    fs::write(&nothing, "[dvm]").unwrap();
    let untouched = applied(&nothing, "small.toml");
    for processor in ALL {
        assert_same_lines(&prints_its_text(processor, "misuse", &[]), &untouched, processor);
    }
}

#[test]
fn a_plan_runs_and_verifies_by_its_options() {
    let expected = applied(Path::new("two_nodes.toml"), "small.toml");
    for processor in ALL {
        assert_same_lines(&prints_its_text(processor, "plan", &[]), &expected, processor);
    }
}

#[test]
fn the_example_brings_rdn2_up_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    let mut cmake = Command::new("cmake");
    cmake.arg("-S").arg(Path::new(ROOT).join("examples/c")).arg("-B").arg(folder.path());
    cmake.arg(format!("-DCMN700_DIR={}", CORTEX_M7.library().display()));
    Run::of(cmake.arg(concat!("-DCMN700=", env!("CARGO_BIN_EXE_cmn700")))).exits(0);
    Run::of(Command::new("cmake").arg("--build").arg(folder.path())).exits(0);

    let expected = applied(&Path::new(ROOT).join("tests/reference/rdn2.toml"), "rdn2");
    for (image, text) in [
        ("with-plan", "A plan has brought the mesh up\n"),
        ("with-driver", "The driver has brought up a 6x6 mesh with 32 homes\n"),
    ] {
        let (image, dump) = (folder.path().join(image), folder.path().join("after.dump"));
        assert_eq!(command(&[&"run", &image, &"--output", &dump]), text);
        assert_same_lines(&fs::read_to_string(dump).unwrap(), &expected, &CORTEX_M7);
    }
}

#[test]
fn the_manuals_run_time_driver_brings_a_mesh_up() {
    let (_, section) =
        include_str!("../../../docs/c.md").split_once("## The run-time driver").unwrap();
    let code = section.split("```").nth(1).unwrap().strip_prefix('c').unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (source, image) = (folder.path().join("main.c"), folder.path().join("image"));
    let main = "int main(void) { return bring_up(NULL); }\n";
    fs::write(&source, ["#include <cmn700.h>", code, main].concat()).unwrap();
    CORTEX_M7.link(&["support.c", "memory.c", source.to_str().unwrap()], &image);
    assert_eq!(command(&[&"run", &image]), "");
}

#[test]
fn a_dump_in_the_log_holds_the_registers() {
    for processor in ALL {
        let (log, dump) = run(processor, "dump", "rdn2", &[]);
        assert!(read_dump(&log).unwrap() == read_dump(&dump).unwrap(), "on {}", processor.name);
    }
}

#[test]
fn written_code_runs() {
    for processor in [&AARCH64, &ARM1136] {
        prints_its_text(processor, "sync_code", &[]);
    }
}

#[test]
fn an_arm11_switches_its_predictors_and_serves_imbs() {
    prints_its_text(&ARM1136, "arm11", &[]);
}
