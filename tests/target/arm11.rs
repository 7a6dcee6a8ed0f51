//! The ARM11 library by its real instructions, on each core that QEMU has.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use object::{Object, ObjectSection};

use crate::support::{AARCH64, Build, FAILED, PANICKED, qemu_release, run, start_at};

pub const ARM11: Build = Build { target: "armv6-none-eabi", feature: "arm11", ..AARCH64 };
pub const EXAMPLES: Build = Build { package: "cmn700-arm11-examples", ..ARM11 };
const PI_ZERO: Build = Build { feature: "pi-zero", ..EXAMPLES };

const MACHINES: [&str; 3] = ["--machine=arm1136", "--machine=arm1136-r2", "--machine=arm1176"];

/// What a run prints if a cache operation has an operand that only later QEMUs show.
pub fn hidden_operand_note() -> &'static str {
    let note = "note: this QEMU hides the address of some cache operations, so they were taken to \
                cover all new code. QEMU 10 and later show it\n";
    if qemu_release() < 9 { note } else { "" }
}

/// What `examples/arm11/predictors.rs` prints on its UART. Only an ARM1176 can turn folding off.
pub fn example_output(part: &str) -> String {
    let folding = "folding off               0          0            0\n";
    format!(
        "\
{part}: Predictors {{ enabled: true, return_stack: true, dynamic: true, static_rule: true, folding: true }}
Code written in User mode: 40 + 2 = 42
Code written in User mode: 40 + 60 = 100
Prediction inside without_prediction: false; after: true
Predictors           cycles   branches mispredicted
all on                    0          0            0
dynamic off               0          0            0
static off                0          0            0
return stack off          0          0            0
{}all off                   0          0            0
The counters stand still, as they do under QEMU: try `cmn700 branches`.
",
        if part == "Arm1176" { folding } else { "" }
    )
    .replace('\n', "\r\n")
}

#[test]
fn the_switches_flushes_and_counters_run() {
    for (machine, part) in MACHINES.into_iter().zip(["Arm1136", "Arm1136", "Arm1176"]) {
        // Whether QEMU 7.2 hides an operand here, and gets a note, is the compiler's choice.
        let ran = run(ARM11.image("arm11_switches"), &[machine, "--no-stale-check"]);
        ran.exits(0).prints(&format!("INFO part {part}\n"));
    }
}

#[test]
fn trapped_instructions_are_the_manuals_in_the_manuals_order() {
    for machine in MACHINES {
        run(ARM11.image("arm11_trapped"), &[machine]).exits(0).prints("");
    }
}

#[test]
fn the_swis_serve_every_caller_under_interrupts() {
    for machine in MACHINES {
        run(ARM11.image("arm11_swi"), &[machine]).exits(0).prints("");
    }
}

#[test]
fn failures_are_seen_on_the_machine_that_the_image_picks() {
    run(ARM11.image("panics"), &[]).exits(1).prints(&[PANICKED, FAILED].concat());
    run(ARM11.image("faults"), &[]).exits(1).prints(&format!(
        "ERROR panicked at examples/rt/src/arm11/exceptions.rs:<number>:<number>:\n\
         unexpected exception before <address>, with CPSR <address>\n{FAILED}"
    ));
}

#[test]
fn an_exception_with_no_handler_is_named_with_its_place() {
    let image = tempfile::NamedTempFile::new().unwrap();
    let paper = std::fs::read(ARM11.image("arm11_paper")).unwrap();
    for (program, machine, exception) in [
        ("makes_a_swi", "--machine=arm1136", "a SWI, such as imb() makes"),
        ("crashes", "--machine=arm11-ram", "an undefined instruction"),
        ("calls_null", "--machine=raspi0", "a jump to the reset vector"),
    ] {
        std::fs::write(&image, start_at(paper.clone(), program)).unwrap();
        let ended = run(image.path(), &[machine]);
        ended.exits(1).prints(&format!("error: the guest has no handler for {exception}\n    just before <address> in {program}\n"));
    }
}

#[test]
fn an_image_outside_the_boards_ram_is_refused() {
    let refused = run(ARM11.image("panics"), &["--machine=kzm"]);
    refused.exits(2).prints(
        "error: <path>: it loads at 0x8000..<address>, but the machine kzm has RAM at \
         0x80000000..0x90000000; the machine arm11-ram has RAM everywhere\n",
    );
}

#[test]
fn the_example_runs_new_code_from_user_mode() {
    let example = run(EXAMPLES.image("arm11-predictors"), &[]);
    example.exits(0).prints(&example_output("Arm1136"));
}

#[test]
fn sync_code_runs_on_aarch64() {
    run(AARCH64.image("sync_code"), &[]).exits(0).prints("");

    // The check for stale code would also accept `dc cvau`, which the errata rule out.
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
        assert_eq!(boot_pi_zero(loader), example_output("Arm1176") + "Halted with status 0.\r\n");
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
