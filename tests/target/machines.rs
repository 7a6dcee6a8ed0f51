//! The mesh behind the window of every machine, and machine files.

use std::fs;

use crate::c_image::{ARM1136, ARM1176, Core, EL3, Image, M7, MONITOR, line};

const CORES: [Core; 4] = [EL3, M7, ARM1136, ARM1176];
/// The low word of the root's `node_info` on rdn2: node 0x104, of type 2.
const ROOT: &str = "root 01040002\n";

/// The same core on a machine file, with RAM and a window where no board has them.
fn moved(core: Core) -> (Core, String) {
    let file = format!(
        "cpu = '{}'\nram = [{{ base = 0x1230_0000, size = 0x2_0000 }}]\nload = 0x1230_0000\n\
         window = 0x9000_0000\n",
        core.cpu
    );
    let mut core = core;
    (core.base, core.window) = (0x1230_0000, 0x9000_0000);
    (core, file)
}

#[test]
fn every_board_has_the_mesh_for_elf_and_flat_images() {
    let on = |mut core: Core, machine, base, window| {
        (core.machine, core.base, core.window) = (machine, base, window);
        core
    };
    let others = [
        on(EL3, "el3", 0, 0x1_4000_0000),
        on(EL3, "el1", 0x4020_0000, 0x1_4000_0000),
        on(ARM1136, "kzm", 0x8000_8000, 0xc000_0000),
        on(ARM1176, "raspi0", 0x8000, 0x6000_0000),
        on(ARM1176, "arm11-ram", 0x8000, 0x6000_0000),
        on(M7, "rdn2-scp", 0x80_0000, 0x6000_0000),
    ];
    for core in [MONITOR, M7, ARM1136, ARM1176].into_iter().chain(others) {
        let image = core.probe("read_root");
        for file in ["firmware.elf", "firmware.bin"] {
            let words = format!("--machine {} --mesh rdn2-cfg1 {file}", core.machine);
            image.run(&words).exits(0).prints("root 00440002\n");
        }
    }
}

#[test]
fn an_elf_file_gets_ram_wherever_it_is_linked() {
    for (mut core, base) in [(M7, 0x0800_0000), (EL3, 0x0400_0000), (EL3, 0x80_0000_0000)] {
        core.base = base;
        let image = core.probe("read_root");
        image.run(&format!("--machine {} firmware.elf", core.machine)).exits(0).prints(ROOT);
    }
}

#[test]
fn a_finding_names_its_function_line_and_caller() {
    let expected = format!(
        "violation: CFG 0x104 node_info <- 0x1234: the register is read-only\n    \
         at <address> in put ({})\n    called from break_a_rule ({})\n1 violation, 0 warnings\n",
        line("the store"),
        line("the call")
    );
    for core in CORES.into_iter().chain([MONITOR]) {
        let image = core.probe("break_a_rule");
        image.run(&format!("--machine {} firmware.elf", core.machine)).exits(1).prints(&expected);
    }
}

#[test]
fn each_access_at_and_below_el3_has_its_own_security_state() {
    let run = EL3.compile("states.c", &[]).run("--machine el3 --cores 4 firmware.elf");
    // The two lower states share an instruction, and so a finding.
    run.exits(1).prints(
        "\
EL3 00000002
EL3 with the MMU on 00000002
EL3 by a Non-secure page 00000000
Secure EL1 00000002
Non-secure EL2 00000000
Non-secure EL1 00000000
violation: CFG 0x104 por_cfgm_secure_access: Non-secure access denied; it reads 0 and writes nothing
    at <address> in main (c/states.c:<number>)
    called from _start (c/start.S:<number>)
violation: CFG 0x104 por_cfgm_secure_access: Non-secure access denied; it reads 0 and writes nothing
    at <address> in look (c/states.c:<number>)
    called from non_secure_el2 (c/states.c:<number>)
2 violations, 0 warnings
",
    );
}

#[test]
fn the_trace_and_the_guest_print_whole_lines() {
    for core in [MONITOR, EL3, M7, ARM1136] {
        let image = core.probe("print_around_an_access");
        let run = image.run(&format!("--machine {} --trace firmware.elf", core.machine));
        let mut lines: Vec<_> = run.exits(0).output.lines().collect();
        // They come by two ways, in either order.
        lines.sort();
        let access = format!(
            "W32 {:#x} 0x0000000000000001 CFG 0x104 por_cfgm_secure_access configure_secure_access=0x1",
            core.window + 0x980
        );
        assert_eq!(lines, [&access, "one line"]);
    }
}

#[test]
fn the_trace_decodes_a_read() {
    let traced = MONITOR.probe("read_root").run("--trace firmware.elf").sorted(|_| true);
    traced.exits(0).prints(&format!(
        "R32 0x140000000 0x0000000001040002 CFG 0x104 node_info node_type=0x2 node_id=0x104\n{ROOT}"
    ));
}

#[test]
fn every_core_leaves_a_dump_and_can_be_non_secure() {
    for core in CORES {
        let image = core.probe("print_around_an_access");
        let dump = |option| {
            let words =
                format!("--machine {} {option} --output after.dump firmware.elf", core.machine);
            let run = image.run(&words);
            let dump = fs::read_to_string(image.path("after.dump")).unwrap();
            (run, cmn700::model::files::read_dump(&dump).unwrap().get(0x980))
        };
        let ((secure, written), (denied, kept)) = (dump("--reset"), dump("--non-secure"));
        secure.exits(0).prints("one line\n");
        denied.exits(1).prints("\
one line
violation: CFG 0x104 por_cfgm_secure_access <- 0x1: Non-secure access denied; it reads 0 and writes nothing
    at <address> in print_around_an_access (c/probe.c:<number>)
    called from main (c/probe.c:<number>)
1 violation, 0 warnings
");
        assert_eq!([written, kept], [1, 0]);
    }
}

#[test]
fn a_machine_file_gives_every_core_its_devices() {
    let devices = "uart = 0x2000_0000
        storage = [{ base = 0x3000_0000, size = 0x1000 }, { base = 0x9000_0000, size = 4 }]
        constants = [{ address = 0x3000_0200, value = 8 }, { address = 0x3000_0208, value = 0x5_0000_0006 }]
        chip_id = { address = 0x3000_0300, several = 0x100 }
        counters = [0x3000_0400]
        window_switch = { address = 0x3000_0500, mask = 2 }";
    let expected = "storage 00000000\nstorage 1234ab78\nconstant 00000008\nwide constant 00000005\n\
        chip 00000000\ncounter 00000064\ncounter 000000c8\nits high word 00000000\n\
        root 01040002\nroot 00000000\nroot 01040002\n";
    for (core, file) in CORES.map(moved) {
        let flags = ["-DHOW=use_devices", "-DDEVICES=0x30000000", "-DUART=0x20000000"];
        let image = core.compile("probe.c", &flags).with("m.toml", &(file + devices));
        for file in ["firmware.elf", "firmware.bin"] {
            image.run(&format!("--machine m.toml {file}")).exits(0).prints(expected);
        }
    }
}

#[test]
fn an_access_to_nothing_gives_its_address_its_place_and_the_key() {
    let cases = [
        ("read_nothing", "read", "at", "the read", "`ram`, `storage`, `constants` or `counters`"),
        ("write_nothing", "wrote", "at", "the write", "`ram`, `storage` or `uart`"),
        (
            "jump_to_nothing",
            "jumped or took an exception to",
            "at or just before",
            "the jump",
            "`ram`",
        ),
    ];
    for (core, file) in [EL3, M7, ARM1136].map(moved) {
        for (function, verb, at, comment, keys) in cases {
            let run =
                core.probe(function).with("m.toml", &file).run("--machine m.toml firmware.elf");
            let caller = format!("    called from main ({})\n", line("the probe"));
            let caller = if at == "at" { &caller } else { "" };
            run.exits(1).prints(&format!(
                "error: the guest {verb} 0x1f000000, where there is nothing (the mesh is at \
                 0x90000000..0xd0000000)\n    {at} <address> in {function} ({})\n{caller}  \
                 If the hardware has something there, add it to {keys} in m.toml\n",
                line(comment)
            ));
        }
    }
}

#[test]
fn the_meshs_registers_are_not_run_as_code() {
    for core in [EL3, M7, ARM1136] {
        let run =
            core.probe("jump_to_the_mesh").run(&format!("--machine {} firmware.elf", core.machine));
        run.exits(1).prints(&format!(
            "error: the guest jumped into the mesh's registers\n    at <address> in jump_to_the_mesh ({})\n",
            line("the jump to the mesh")
        ));
    }
}

#[test]
fn ram_and_load_have_defaults() {
    let mut in_sram = M7;
    in_sram.base = 0x2000_0000;
    for (core, keys, file) in [
        (M7, "window = 0x6000_0000", "firmware.bin"),
        (EL3, "", "firmware.elf"),
        (EL3, "ram = [{ base = 0x4020_0000, size = 0x1_0000 }]", "firmware.bin"),
        (in_sram, "window = 0x6000_0000\nram = [{ base = 0, size = 0x100 }]", "firmware.elf"),
    ] {
        let image =
            core.probe("read_root").with("m.toml", &format!("cpu = '{}'\n{keys}", core.cpu));
        image.run(&format!("--machine m.toml {file}")).exits(0).prints(ROOT);
    }
}

#[test]
fn an_image_outside_a_files_ram_is_refused() {
    let file = "cpu = 'arm1136'\nram = [{ base = 0, size = 0x8004 }]";
    let run = ARM1136.probe("read_root").with("m.toml", file).run("--machine m.toml firmware.elf");
    run.exits(2).prints(
        "error: firmware.elf: it loads at 0x8000..<address>, but the machine m.toml has RAM at \
         0x0..0x8004; add to `ram` in m.toml\n",
    );
}

#[test]
fn a_built_in_machine_is_added_to_by_a_file() {
    let file = "like = 'cortex-m7'\nconstants = [{ address = 0x1f00_0000, value = 1 }]";
    let image = M7.probe("read_nothing").with("m.toml", file);
    image.run("firmware.elf").exits(1).prints("\
error: the guest read 0x1f000000, where there is nothing (the mesh is at 0x60000000..0xa0000000)
    at <address> in read_nothing (c/probe.c:<number>)
    called from main (c/probe.c:<number>)
  If the hardware has something there, add it to `ram`, `storage`, `constants` or `counters` in a machine file with `like = \"cortex-m7\"`
");
    image.run("--machine m.toml firmware.elf").exits(0).prints("");
}

#[test]
fn an_exception_with_no_handler_is_traced_to_its_instruction() {
    let place = format!("<address> in undefined ({})", line("the undefined instruction"));
    M7.probe("undefined").run("firmware.elf").exits(1).prints(&format!(
        "error: the guest locked up, on a fault in a fault's handler or with no handler\n    at <address>\n  \
         just before that, the guest was\n    at {place}\n"
    ));
    EL3.probe("undefined").run("--machine el3 firmware.elf").exits(1).prints(&format!(
        "error: the guest jumped or took an exception to 0x200, where there is nothing (the mesh is \
         at 0x140000000..0x180000000)\n    at or just before {place}\n  If the hardware has \
         something there, add it to `ram` in a machine file with `like = \"el3\"`\n"
    ));
}

#[test]
fn a_bad_machine_file_is_refused_by_its_cause() {
    const RAM: &str = "cpu = 'cortex-m7'\nram = [{ base = 0, size = 0x1_0000 }]\n";
    let image = M7.probe("read_root");
    let too_many = format!("{RAM}counters = {:?}", [8; 257]);
    for (file, cause) in [
        ("", "m.toml: it needs `cpu` (cortex-m7, aarch64, arm1136 or arm1176) or `like`"),
        ("cpu = 'aarch64'\nlike = 'el3'", "m.toml: give `cpu` or `like`, but not both"),
        ("like = 'monitor'", "m.toml: like: the monitor takes no additions"),
        (&format!("{RAM}uart = 0x1234"), "m.toml: uart: 0x1234 is not a multiple of 0x1000"),
        (
            &format!("{RAM}storage = [{{ base = 4, size = 0 }}]"),
            "m.toml: storage: the range at 0x4 is empty",
        ),
        (
            &format!("{RAM}counters = [0xffff_fffc]"),
            "m.toml: counters: 0x8 bytes at 0xfffffffc do not fit in the core's 32-bit addresses",
        ),
        (
            &format!(
                "{RAM}constants = [{{ address = 4, value = 1 }}, {{ address = 4, value = 2 }}]"
            ),
            "m.toml: constants: 0x4 is given twice",
        ),
        (&too_many, "m.toml: counters: it has more than the limit of 256"),
        (
            &format!("{RAM}load = 0x8000"),
            "firmware.bin: it does not start with a Cortex-M's vector table, whose second word is an odd address in the image. A flat image may need another `load` in the machine file",
        ),
        (
            "cpu = 'aarch64'\nram = [{ base = 0, size = 0x20_0000_0000 }]",
            "firmware.bin: with it, the machine m.toml has more RAM than the limit of 64 GiB",
        ),
        (
            "cpu = 'cortex-m7'\nconstants = 1",
            "m.toml: line 2: invalid type: integer `1`, expected a sequence",
        ),
    ] {
        fs::write(image.path("m.toml"), file).unwrap();
        image.run("--machine m.toml firmware.bin").exits(2).prints(&format!("error: {cause}\n"));
    }
}

#[test]
fn a_window_that_the_core_cannot_use_is_refused() {
    let image = M7
        .probe("read_root")
        .with("m.toml", "cpu = 'cortex-m7'\nram = [{ base = 0, size = 0x1_0000 }]");
    let fix = "; move it with `window` in m.toml\n";
    let run = |image: &Image| image.run("--machine m.toml firmware.elf");
    run(&image).exits(2).prints(&format!(
        "error: the mesh at 0x140000000..0x14b800000 lies beyond the core's 32-bit addresses{fix}"
    ));
    let image = image.with("m.toml", "like = 'cortex-m7'\nwindow = 0");
    run(&image).exits(2).prints(&format!(
        "error: the mesh at 0x0..0xb800000 overlaps the guest's memory at 0x0..<address>{fix}"
    ));
}
