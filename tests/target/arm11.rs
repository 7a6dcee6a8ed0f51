//! The ARM11 library by its real instructions, on each core that QEMU has.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use object::{Object, ObjectSection};

use crate::support::{AARCH64, Build, run, start_at};

pub const ARM11: Build = Build { target: "armv6-none-eabi", feature: "arm11", ..AARCH64 };
pub const EXAMPLES: Build = Build { package: "cmn700-arm11-examples", ..ARM11 };
const PI_ZERO: Build = Build { feature: "pi-zero", ..EXAMPLES };

const MACHINES: [&str; 3] = ["--machine=arm1136", "--machine=arm1136-r2", "--machine=arm1176"];

#[test]
fn the_switches_flushes_and_counters_run() {
    for (machine, part) in MACHINES.into_iter().zip(["Arm1136", "Arm1136", "Arm1176"]) {
        run(ARM11.image("arm11_switches"), &[machine]).exits(0).says(part);
    }
}

#[test]
fn trapped_instructions_are_the_manuals_in_the_manuals_order() {
    for machine in MACHINES {
        run(ARM11.image("arm11_trapped"), &[machine]).exits(0);
    }
}

#[test]
fn the_swis_serve_every_caller_under_interrupts() {
    for machine in MACHINES {
        run(ARM11.image("arm11_swi"), &[machine]).exits(0);
    }
}

#[test]
fn failures_are_seen_on_the_machine_that_the_image_picks() {
    run(ARM11.image("panics"), &[]).exits(1).says("42");
    run(ARM11.image("faults"), &[]).exits(1).says("unexpected exception");
}

#[test]
fn an_exception_with_no_handler_is_named_with_its_place() {
    let image = tempfile::NamedTempFile::new().unwrap();
    let paper = std::fs::read(ARM11.image("arm11_paper")).unwrap();
    for (program, machine, exception) in [
        ("makes_a_swi", "--machine=arm1136", "a SWI"),
        ("crashes", "--machine=arm11-ram", "an undefined instruction"),
        ("calls_null", "--machine=raspi0", "a jump to the reset vector"),
    ] {
        std::fs::write(&image, start_at(paper.clone(), program)).unwrap();
        let ended = run(image.path(), &[machine]);
        ended.exits(1).says(&format!("no handler for {exception}")).says(&format!(" in {program}"));
    }
    run(ARM11.image("hangs"), &["--timeout=2"]).exits(1).says("timed out").says("spin_for_ever");
}

#[test]
fn an_image_outside_the_boards_ram_is_refused() {
    let refused = run(ARM11.image("panics"), &["--machine=kzm"]);
    refused.exits(2).says("loads at 0x8000..").says("kzm has RAM at 0x80000000..0x90000000");
}

#[test]
fn the_example_runs_new_code_from_user_mode() {
    let example = run(EXAMPLES.image("arm11-predictors"), &[]);
    example.exits(0).says("Arm1136").says("40 + 2 = 42").says("40 + 60 = 100").says("all off");
}

#[test]
fn sync_code_runs_on_aarch64() {
    run(AARCH64.image("sync_code"), &[]).exits(0);

    // QEMU would run the new code without them, so look at the system instructions themselves.
    let code = code_of(&AARCH64.image("sync_code"));
    let system = code.iter().filter(|&word| word >> 24 == 0xd5).map(|word| word & !0x1f);
    let steps: Vec<_> = system.skip_while(|&word| word != 0xd53b_0020).take(6).collect();
    // mrs ctr_el0, dc civac, dsb ish, ic ivau, dsb ish and isb, each without its register.
    assert_eq!(
        steps,
        [0xd53b_0020, 0xd50b_7e20, 0xd503_3b80, 0xd50b_7520, 0xd503_3b80, 0xd503_3fc0]
    );
}

#[test]
fn the_kernel_img_prints_on_a_pi_zeros_uart() {
    // The first loads it at 0x8000, as the Pi's firmware does, and the second at 0x10000.
    for loader in ["-bios", "-kernel"] {
        let printed = boot_pi_zero(loader);
        for text in ["Arm1176", "40 + 60 = 100", "folding off", "Halted with status 0."] {
            assert!(printed.contains(text), "no {text:?} in:\n{printed}");
        }
    }
}

/// What the raw image prints until it halts. As on a board, there is no semihosting.
fn boot_pi_zero(loader: &str) -> String {
    let mut qemu = Command::new("timeout")
        .args("30 qemu-system-arm -M raspi0 -nodefaults -nic none -display none".split(' '))
        .args(["-serial", "stdio", loader])
        .arg(PI_ZERO.image("arm11-predictors"))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut printed = String::new();
    let mut uart = BufReader::new(qemu.stdout.take().unwrap());
    while !printed.contains("Halted") && uart.read_line(&mut printed).unwrap() > 0 {}
    // `timeout` passes the signal on.
    let timeout = rustix::process::Pid::from_child(&qemu);
    rustix::process::kill_process(timeout, rustix::process::Signal::TERM).unwrap();
    qemu.wait().unwrap();
    printed
}

fn code_of(image: &Path) -> Vec<u32> {
    let bytes = std::fs::read(image).unwrap();
    let elf = object::File::parse(&*bytes).unwrap();
    let text = elf.section_by_name(".text").unwrap().data().unwrap();
    text.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn the_images_hold_the_armv6_encodings_and_no_armv7_ones() {
    let images = ["arm11_switches", "arm11_swi", "arm11_trapped"].map(|name| ARM11.image(name));
    let code = images.map(|image| code_of(&image)).concat();
    // Without its condition and register.
    let operations: Vec<_> = code.iter().map(|word| word & 0x0fff_0fff).collect();

    assert!(code.contains(&0xeff0_0000) && code.contains(&0xeff0_0001));
    // DSB then prefetch flush, which no trap shows; and the three free barriers, called in a row.
    let completion = |near: &[u32]| near[0] == 0x0e07_0f9a && near.contains(&0x0e07_0f95);
    assert!(operations.windows(3).any(completion));
    let in_c7: Vec<_> = operations.iter().copied().filter(|word| word >> 8 == 0x0e_070f).collect();
    assert!(in_c7.windows(3).any(|near| near == [0x0e07_0f9a, 0x0e07_0fba, 0x0e07_0f95]));

    let masked = code.iter().position(|&word| word == 0xf10c_01c0).expect("cpsid aif");
    assert_eq!(operations[masked + 1..masked + 5], [0x0e07_0f15; 4]);
    assert_eq!(code[masked + 5] & !0xf, 0xe123_f000, "msr cpsr_xc");
    assert_eq!(code[masked + 6..masked + 17], [0xe1a0_0000; 11]);

    // DSB, DMB and ISB; the clean by c11, which an ARM11 ignores; and the counters in c9.
    for (mask, armv7) in
        [(0xffff_ffc0, 0xf57f_f040), (0x0fff_0f1f, 0x0e07_0f1b), (0x0fef_0f1c, 0x0e09_0f1c)]
    {
        assert_eq!(code.iter().find(|&word| word & mask == armv7), None);
    }
}
