//! The runner itself: failures are seen, bad input is named, and QEMU never stays behind.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::arm11::ARM11;
use crate::support::{AARCH64, CORTEX_M7, FAILED, PANICKED, ROOT, Run, cmn700, run};

#[test]
fn a_failed_assertion_fails_the_run() {
    for build in [AARCH64, CORTEX_M7] {
        run(build.image("panics"), &[]).exits(1).prints(&[PANICKED, FAILED].concat());
    }
}

#[test]
fn an_exception_reaches_the_images_own_vectors() {
    let undefined = "at <address>: ESR 0x2000000, FAR 0x0";
    for (build, machine, exception) in [
        (AARCH64, "monitor", undefined),
        (AARCH64, "el3", undefined),
        (CORTEX_M7, "cortex-m7", "3 at <address>"),
    ] {
        run(build.image("faults"), &["--machine", machine])
            .exits(1)
            .prints(&format!("ERROR panicked at 'unexpected exception {exception}'\n{FAILED}"));
    }
}

#[test]
fn defmt_prints_an_errors_whole_message() {
    run(CORTEX_M7.image("logs_errors"), &[]).exits(0).prints(
        "\
INFO io: 0x20000000..0x20001234 must start and end on multiples of 0x10000, at node 0x24
INFO HnF 0x24 register 0xa18 holds 0x0, not 0x181008
INFO timed out at gateway 2 (node 0x24), waiting for the answer to the link request
INFO the mesh needs storage for 300 nodes, and there is room for 256
",
    );
}

#[test]
fn a_hang_times_out_and_is_located() {
    for build in [AARCH64, CORTEX_M7, ARM11] {
        let hung = run(build.image("hangs"), &["--timeout=2"]);
        hung.exits(1).prints(
            "\
INFO spinning
error: timed out: the guest still ran after 2s (see --timeout)
    at <address> in hangs::spin_for_ever (tests/firmware/src/bin/hangs.rs:<number>)
",
        );
    }
}

#[test]
fn unusable_images_are_named() {
    let image = CORTEX_M7.image("panics");
    for (refused, why) in [
        (run("absent.elf", &[]), "absent.elf: No such file or directory (os error 2)"),
        (run(format!("{ROOT}/src"), &[]), "src: not a regular file"),
        (
            run(format!("{ROOT}/Cargo.toml"), &[]),
            "Cargo.toml: not an ELF file; a flat image needs --machine",
        ),
        (
            run(&image, &["--machine=el3"]),
            "<path>: built for Arm, which the machine el3 cannot run",
        ),
        (
            run(&image, &["--timeout=-1"]),
            "invalid value '-1' for '--timeout <SECONDS>': give a number of seconds that is 0 or \
             more\n\nFor more information, try '--help'.",
        ),
    ] {
        refused.exits(2).prints(&format!("error: {why}\n"));
    }
}

#[test]
fn cargos_test_arguments_are_taken_and_mistyped_options_are_not() {
    let image = CORTEX_M7.image("mmio");
    let after = |words: &str| Run::of(cmn700().arg("run").arg(&image).args(words.split(' ')));
    after("--nocapture --test-threads 1 --color=never -q --timeout 1e18").exits(0).prints("");
    after("--timeout=0").exits(0).prints("");
    after("halves --exact")
        .exits(0)
        .prints("note: the whole image runs, with `halves` on its command line\n");
    after("--list --format terse").exits(0).prints("mmio: test\n");
    after("--list --ignored").exits(0).prints("");
    after("--timout=5").exits(2).prints(
        "\
error: unexpected argument '--timout' found

  tip: a similar argument exists: '--timeout'

Usage: cmn700 run --timeout <SECONDS> <IMAGE> [ARG]...

For more information, try '--help'.
",
    );
}

#[test]
fn a_file_name_is_never_a_qemu_option() {
    let directory = tempfile::tempdir().unwrap();
    let image = directory.path().join("a b,addr=0,,.elf");
    fs::copy(AARCH64.image("panics"), &image).unwrap();
    run(image, &[]).exits(1).prints(&[PANICKED, FAILED].concat());
}

#[test]
fn missing_qemu_comes_with_the_command_that_installs_it() {
    let run = Run::of(cmn700().arg("run").arg(CORTEX_M7.image("panics")).env("PATH", "/absent"));
    run.exits(2).prints(
        "error: qemu-system-arm is not on PATH. On Debian or Ubuntu, install it with:\n    \
         sudo apt-get install --no-install-recommends qemu-system-arm\n",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn qemu_ends_with_the_command_however_that_ends() {
    use rustix::process::{Pid, Signal, kill_process};
    // With no signal, the time limit ends it.
    for signal in [Some(Signal::INT), Some(Signal::TERM), Some(Signal::KILL), None] {
        let image = CORTEX_M7.image("hangs");
        let mut command = cmn700()
            .args(["run", if signal.is_some() { "--timeout=60" } else { "--timeout=3" }])
            .arg(image)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        BufReader::new(command.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let id = command.id();
        let qemu = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
        // A zombie has no command line.
        let running =
            || fs::read(format!("/proc/{}/cmdline", qemu.trim())).is_ok_and(|c| !c.is_empty());
        assert!(running());
        signal.inspect(|&signal| kill_process(Pid::from_child(&command), signal).unwrap());
        command.wait().unwrap();
        eventually(|| (!running()).then_some(()));
    }
}

#[test]
fn a_debugger_gets_the_guest_before_it_starts() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let image = AARCH64.image("panics");
    let session = std::thread::spawn(move || run(image, &[&format!("--gdb={port}")]));
    let mut debugger = eventually(|| TcpStream::connect(("127.0.0.1", port)).ok());
    // "Continue" in gdb's remote protocol, which "W01" answers: the guest exited with 1.
    debugger.write_all(b"$c#63").unwrap();
    let mut answer = String::new();
    _ = debugger.read_to_string(&mut answer);
    assert!(answer.contains("$W01"), "{answer}");
    session.join().unwrap().exits(1).prints(&format!(
        "{PANICKED}Waiting for a debugger: target remote 127.0.0.1:{port}\n{FAILED}"
    ));
}

#[track_caller]
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut attempts = (0..1000).map(|_| sleep(Duration::from_millis(20)));
    attempts.find_map(|()| attempt()).expect("it never happened")
}
