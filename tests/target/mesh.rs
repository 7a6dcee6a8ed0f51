//! The driver on each processor, and the monitor under it.

use std::fs;
use std::path::Path;

use cmn700::NodeId;
use cmn700::model::files::read_dump;
use cmn700::model::{Destination, Model};
use object::{Object, ObjectSymbol};
use tempfile::TempDir;

use crate::arm11::ARM11;
use crate::c_image::MONITOR;
use crate::support::{AARCH64, Build, CORTEX_M7, FAILED, Run, cmn700, run};

const LINKS_THE_MODEL: Build = Build { feature: "stack", ..CORTEX_M7 };
const EXAMPLE: Build = Build { package: "cmn700-examples", ..AARCH64 };
const M7_EXAMPLE: Build = Build { package: "cmn700-examples", ..CORTEX_M7 };

/// What the examples print on a mesh of this description, with this to say of its address map.
fn example_output(mesh: &str, map: &str) -> String {
    format!(
        "\
INFO CMN-700 {mesh}
INFO address map: {map}
INFO DVM early completion: Some(true)
INFO CBusy: Some(Limits([8, 16, 24])), Some(Dynamic {{ step: Some(4) }})
INFO MPAM: Partition {{ space: NonSecure, id: 1, portions: Some(255), max_percent: Some(50) }}
INFO configuration applied and read back
"
    )
}

fn example_on_rdn2() -> String {
    example_output("R1: 6x6 mesh, 32 homes", "RD-N2")
}

/// Runs `image`, and loads the dump that it leaves.
pub fn run_and_dump(image: impl AsRef<Path>, options: &[&str]) -> (Run, Model) {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("after.dump").display().to_string();
    let ran = run(image.as_ref(), &[options, &["--output", &dump]].concat());
    (ran, Model::new(&read_dump(&fs::read_to_string(dump).unwrap()).unwrap()).unwrap())
}

#[test]
fn the_examples_tune_the_mesh() {
    let (boot, control) = (EXAMPLE.image("boot"), M7_EXAMPLE.image("control"));
    for (image, machine) in [(&boot, "monitor"), (&boot, "el3"), (&control, "cortex-m7")] {
        run(image, &["--machine", machine]).exits(0).prints(&example_on_rdn2());
    }
}

#[test]
fn the_example_shares_the_driver_between_cores() {
    let joined = [1, 2].map(|core| format!("INFO core {core} joined the filter of VMID 5\n"));
    run(EXAMPLE.image("boot"), &["--cores=3"])
        .exits(0)
        .prints(&(example_on_rdn2() + &joined.concat()));
}

#[test]
fn no_example_links_the_model() {
    let model_symbols = |image| {
        let bytes = fs::read(image).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let names = file.symbols().map(|symbol| symbol.name().unwrap());
        names.filter(|name| name.contains("cmn700") && name.contains("model")).count()
    };
    assert_eq!(model_symbols(EXAMPLE.image("boot")), 0);
    assert_eq!(model_symbols(M7_EXAMPLE.image("control")), 0);
    assert_ne!(model_symbols(LINKS_THE_MODEL.image("stack")), 0);
}

#[test]
fn with_the_window_unbacked_the_example_aborts_on_it() {
    // A data abort at EL1 (class 0x25) that is external (status 0x10).
    let unbacked = run(EXAMPLE.image("boot"), &["--machine=el1"]);
    unbacked.exits(1).prints(&format!("ERROR panicked at 'unexpected exception at <address>: ESR 0x96000010, FAR 0x140000000'\n{FAILED}"));
}

#[test]
fn both_revisions_are_tuned_from_every_core() {
    let cores =
        [(AARCH64, "monitor"), (AARCH64, "el3"), (CORTEX_M7, "cortex-m7"), (ARM11, "arm1136")];
    for (build, machine) in cores {
        for (mesh, revision) in [("rdn2", "R1"), ("rdn2-r3", "R3")] {
            let tuned = run(build.image("tune"), &["--machine", machine, "--mesh", mesh]);
            tuned.exits(0).prints(&format!("INFO {revision} passed\n"));
        }
    }
}

#[test]
fn an_image_that_links_the_model_keeps_its_heap() {
    // Its heap lies where the window would, and it fails if it cannot build its models there.
    let measured = "discovery, a map, a map and links, `remap`, `add_io`, `resize_io`, `remove_io`, \
        `remap_io`, `link_down`, `poll_link_up`, `suspend` and `resume`, `poll_link_down`, \
        `external_powered_up`, `set_power`, `flush`, tuning, DVM domains, the counters, \
        the error records, an audit, a dump";
    let depths = measured.split(", ").map(|call| format!("INFO stack of {call}: <number>\n"));
    run(LINKS_THE_MODEL.image("stack"), &["--timeout=120"])
        .exits(0)
        .prints(&format!("INFO a node: <number>\n{}", String::from_iter(depths)));
}

#[test]
fn an_aarch64_image_that_links_the_model_starts_at_el3() {
    let named_as_the_model = "-Wl,--defsym=_ZN6cmn7005model5Model3newE=main";
    let image = MONITOR.compile("probe.c", &["-DHOW=show_level", named_as_the_model]);
    image.run("firmware.elf").exits(0).prints("EL 00000003\n");
}

#[test]
fn mmio_puts_each_half_in_its_place() {
    for build in [AARCH64, CORTEX_M7] {
        run(build.image("mmio"), &[]).exits(0).prints("");
    }
}

#[test]
fn the_example_leaves_a_map_that_routes() {
    let (booted, mut model) = run_and_dump(EXAMPLE.image("boot"), &[]);
    booted.exits(0).prints(&example_on_rdn2());
    let mut end = |address| match model.route(NodeId(0x4c), address).unwrap().destination {
        Destination::Memory { memory: node, .. } | Destination::Io(node) => node.id(),
        other => panic!("{other:?}"),
    };
    assert_eq!([end(0x1000), end(0x7800_0000)], [NodeId(0xc4), NodeId(0x16a)]);
}

#[test]
fn the_example_tunes_other_meshes_too() {
    for (mesh, found) in [
        ("max12x12", "R1: 12x12 mesh, 128 homes"),
        ("hns-r3", "R3: 3x7 mesh, 1 home"),
        ("rdn2-cfg2", "R1: 6x6 mesh, 32 homes"),
    ] {
        let expected = example_output(found, "left as it was");
        run(EXAMPLE.image("boot"), &["--mesh", mesh]).exits(0).prints(&expected);
    }
}

#[test]
fn a_non_secure_caller_is_refused() {
    let denied = |access| {
        format!(
            "violation: {access}: Non-secure access denied; it reads 0 and writes nothing\n\
             <frames>\n    called from boot::board::bring_up (examples/mesh/board.rs:<number>)\n"
        )
    };
    let accesses = [
        "HN-F 0x48 por_hnf_cbusy_limit_ctl",
        "DN 0x104 por_dn_aux_ctl",
        "DN 0x104 por_dn_aux_ctl <- 0x2",
    ];
    run(EXAMPLE.image("boot"), &["--non-secure"]).exits(1).prints(&format!(
        "\
INFO CMN-700 R1: 6x6 mesh, 32 homes
ERROR DN 0x104 register 0xa08 is Secure and this caller cannot reach it, so writes would be ignored
{}3 violations, 0 warnings
{FAILED}",
        accesses.map(denied).concat()
    ));
}

/// The report's line for the `n`th register of the root that the images use as scratch space.
fn scratch_register(n: u64, written: &str) -> String {
    let offset = 0x7000 + 8 * n;
    format!("not modelled: CFG 0x104 register {offset:#x}{written}: kept as plain storage\n")
}

#[test]
fn every_form_of_load_and_store_is_emulated() {
    let written = |n| scratch_register(n, &format!(" <- {:#x}", 0x8182_8384_9192_9394 + n));
    let expected = format!("INFO 34 forms agree\n{}", String::from_iter((0..8).map(written)));
    run(AARCH64.image("access_forms"), &[]).exits(0).prints(&expected);
}

#[test]
fn four_cores_share_the_model() {
    let image = AARCH64.image("four_cores");
    let expected = String::from_iter((0..4).map(|core| scratch_register(core, "")));
    run(&image, &["--cores=4"]).sorted(|_| true).exits(0).prints(&expected);
    run(&image, &["--cores=2"])
        .exits(1)
        .prints(&format!("ERROR panicked at 'no core 2'\n{FAILED}"));
}

#[test]
fn the_dump_holds_what_the_guest_wrote_and_loads_again() {
    let directory = tempfile::tempdir().unwrap();
    let dump = directory.path().join("after.dump").display().to_string();
    run(AARCH64.image("tune"), &["--output", &dump]).exits(0).prints("INFO R1 passed\n");
    let model = Model::new(&read_dump(&fs::read_to_string(&dump).unwrap()).unwrap()).unwrap();
    let limits = model.mesh().homes().map(|home| model.reader(home)(0xa18));
    assert_eq!(Vec::from_iter(limits), [0x0e_0904; 32]);

    // The image expects the DN's first filter to be as from reset, and finds its own.
    run(AARCH64.image("tune"), &["--mesh", &dump]).exits(1).prints(&format!(
        "ERROR panicked at 'assertion failed: `(left == right)`'\n left: `{}`\nright: `{}`\n{FAILED}",
        0xffff_0000_000b_u64, 0xffff_0000_0000_u64
    ));
    run(AARCH64.image("tune"), &["--mesh", &dump, "--reset"]).exits(0).prints("INFO R1 passed\n");
}

/// Writes a description of RD-N2 without the nodes `ids`, and returns the option that names it.
fn harvested(folder: &TempDir, ids: &str) -> String {
    let path = folder.path().join("part.toml");
    fs::write(&path, format!("like = 'rdn2'\nharvested = [{ids}]")).unwrap();
    format!("--mesh={}", path.display())
}

#[test]
fn a_harvested_part_is_run_and_dumped_as_one() {
    let folder = tempfile::tempdir().unwrap();
    // 0x4c is the first RN-F, so the core has to be another.
    let mesh = harvested(&folder, "0x49, 0x4c");
    let (counted, model) = run_and_dump(AARCH64.image("harvested"), &[&mesh]);
    counted.exits(0).prints(
        "counted 100 requests\n\
         note: the counters miss all accesses to 0x80000000..0xc0000000. The mesh hashes those \
         addresses, but QEMU's board serves everything below 0xc0000000 itself\n",
    );
    assert_eq!(model.image().harvested, [NodeId(0x49), NodeId(0x4c)]);
}

#[test]
fn a_violation_inside_the_driver_is_traced_to_its_caller() {
    let source = include_str!("../firmware/src/bin/harvested.rs");
    let line = 1 + source.lines().position(|line| line.contains("discover_with")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let unaware = run(AARCH64.image("harvested"), &[&harvested(&folder, "0x48, 0x49, 0x4c")]);
    unaware.exits(1).prints(&format!(
        "\
ERROR the node at offset 0x24c0000 has type 0x0 and ID 0x0, which do not fit its parent
violation: offset 0x24c0000: a hole: no node is at this address, or it is harvested
<frames>
    called from harvested::count (tests/firmware/src/bin/harvested.rs:{line})
1 violation, 0 warnings
{FAILED}"
    ));
}

#[test]
fn unusable_requests_are_refused() {
    const HELP: &str = "\nFor more information, try '--help'.";
    let boot = EXAMPLE.image("boot");
    for (refused, why) in [
        (
            run(&boot, &["--mesh=absent.dump"]),
            "cannot read absent.dump: No such file or directory (os error 2)",
        ),
        (
            run(&boot, &["--output=absent/after.dump"]),
            "cannot write absent/after.dump: there is no folder absent",
        ),
        (
            run(&boot, &["--cores=9"]),
            &format!("invalid value '9' for '--cores <N>': 9 is not in 1..=8\n{HELP}"),
        ),
        (
            run(&boot, &["--initrd=initrd"]),
            &format!(
                "the argument '--initrd <FILE>' cannot be used with '[IMAGE]'\n\n\
                 Usage: cmn700 run --kernel <FILE> --initrd <FILE> [IMAGE] [ARG]...\n{HELP}"
            ),
        ),
        (
            run(M7_EXAMPLE.image("control"), &["--cores=2"]),
            "--cores: the machine cortex-m7 has one core",
        ),
        (
            Run::of(cmn700().args(["run", "--kernel"]).arg(&boot)),
            "<path>: not an uncompressed arm64 kernel image",
        ),
    ] {
        refused.exits(2).prints(&format!("error: {why}\n"));
    }
}
