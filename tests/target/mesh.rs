//! The driver on each processor, and the monitor under it.

use std::fs;

use cmn700::NodeId;
use cmn700::model::files::read_dump;
use cmn700::model::{Destination, Model};
use object::{Object, ObjectSymbol};
use tempfile::TempDir;

use crate::arm11::ARM11;
use crate::support::{AARCH64, Build, CORTEX_M7, Run, cmn700, run};

const LINKS_THE_MODEL: Build = Build { feature: "stack", ..CORTEX_M7 };
const EXAMPLE: Build = Build { package: "cmn700-examples", ..AARCH64 };
const M7_EXAMPLE: Build = Build { package: "cmn700-examples", feature: "cortex-m7", ..CORTEX_M7 };

#[test]
fn the_examples_tune_the_mesh() {
    let (boot, control) = (EXAMPLE.image("boot"), M7_EXAMPLE.image("control"));
    for (image, machine) in [(&boot, "monitor"), (&boot, "el3"), (&control, "cortex-m7")] {
        let example = run(image, &["--machine", machine]);
        example.exits(0).says("6x6 mesh, 32 homes").says("[8, 16, 24]").says("read back");
        example
            .says("address map: RD-N2")
            .never_says("warning")
            .never_says("not modelled")
            .never_says("note");
    }
}

#[test]
fn the_example_shares_the_driver_between_cores() {
    run(EXAMPLE.image("boot"), &["--cores=3"]).exits(0).says("core 2 joined").never_says("core 3");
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
    unbacked.exits(1).says("ESR 0x96000010").says("FAR 0x1400000").never_says("mesh");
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
    run(LINKS_THE_MODEL.image("stack"), &[]).exits(0);
}

#[test]
fn mmio_puts_each_half_in_its_place() {
    for build in [AARCH64, CORTEX_M7] {
        run(build.image("mmio"), &[]).exits(0);
    }
}

#[test]
fn the_example_leaves_a_map_that_routes() {
    let directory = tempfile::tempdir().unwrap();
    let dump = directory.path().join("booted.dump").display().to_string();
    run(EXAMPLE.image("boot"), &["--output", &dump]).exits(0).says("address map: RD-N2");
    let mut model = Model::new(&read_dump(&fs::read_to_string(dump).unwrap()).unwrap()).unwrap();
    let mut end = |address| match model.route(NodeId(0x4c), address).unwrap().destination {
        Destination::Memory { memory: node, .. } | Destination::Io(node) => node.id(),
        other => panic!("{other:?}"),
    };
    assert_eq!([end(0x1000), end(0x7800_0000)], [NodeId(0xc4), NodeId(0x16a)]);
}

#[test]
fn the_example_tunes_other_meshes_too() {
    for (mesh, size) in [("max12x12", "12x12"), ("hns-r3", "3x7"), ("rdn2-cfg2", "6x6")] {
        run(EXAMPLE.image("boot"), &["--mesh", mesh]).exits(0).says(size).says("left as it was");
    }
}

#[test]
fn a_non_secure_caller_is_refused() {
    run(EXAMPLE.image("boot"), &["--non-secure"]).exits(1).says("Secure").never_says("read back");
}

#[test]
fn every_form_of_load_and_store_is_emulated() {
    run(AARCH64.image("access_forms"), &[]).exits(0).says("34 forms agree");
}

#[test]
fn four_cores_share_the_model() {
    run(AARCH64.image("four_cores"), &["--cores=4"]).exits(0);
    run(AARCH64.image("four_cores"), &["--cores=2"]).exits(1).says("no core 2");
}

#[test]
fn the_trace_decodes_each_access() {
    let traced = run(EXAMPLE.image("boot"), &["--trace"]);
    traced.exits(0).says("R64 0x140000000 ").says("node_type=0x2");
    traced.says("0x0000ffff0000000b DN 0x104 por_dn_vmf0_ctrl valid=0x1 vmid=0x5 mask=0xffff");
}

#[test]
fn the_dump_holds_what_the_guest_wrote_and_loads_again() {
    let directory = tempfile::tempdir().unwrap();
    let dump = directory.path().join("after.dump").display().to_string();
    run(AARCH64.image("tune"), &["--output", &dump]).exits(0).never_says("R64");
    let text = fs::read_to_string(&dump).unwrap();
    assert_eq!(text.lines().filter(|line| line.ends_with("0e0904")).count(), 32);

    // The image expects a mesh from reset.
    run(AARCH64.image("tune"), &["--mesh", &dump]).exits(1).says("assertion failed");
    run(AARCH64.image("tune"), &["--mesh", &dump, "--reset"]).exits(0);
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
    let dump = folder.path().join("after.dump").display().to_string();
    // 0x4c is the first RN-F, so the core has to be another.
    let options = [&harvested(&folder, "0x49, 0x4c"), "--output", &dump];
    run(AARCH64.image("harvested"), &options).exits(0).says("counted 100 requests");
    Run::of(cmn700().args(["show", &dump])).says("Harvested: HN-F 0x49");
    Run::of(cmn700().args(["check", &dump])).exits(0).says("0 errors");
}

#[test]
fn counting_tells_once_of_hashed_memory_that_the_board_hides() {
    let folder = tempfile::tempdir().unwrap();
    let counted = run(AARCH64.image("harvested"), &[&harvested(&folder, "0x49, 0x4c")]);
    counted.exits(0).says("the counters miss all accesses to 0x80000000..0xc0000000");
    assert_eq!(counted.output.matches("note:").count(), 1);
}

#[test]
fn a_violation_inside_the_driver_is_traced_to_its_caller() {
    let source = include_str!("../firmware/src/bin/harvested.rs");
    let line = 1 + source.lines().position(|line| line.contains("discover_with")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let unaware = run(AARCH64.image("harvested"), &[&harvested(&folder, "0x48, 0x49, 0x4c")]);
    unaware
        .exits(1)
        .says("1 violation")
        .says("called from ")
        .says(&format!("harvested.rs:{line})"));
}

#[test]
fn unusable_requests_are_refused() {
    let boot = EXAMPLE.image("boot");
    run(&boot, &["--mesh=absent.dump"]).exits(2).says("absent.dump");
    run(&boot, &["--output=absent/after.dump"])
        .exits(2)
        .says("absent/after.dump")
        .never_says("homes");
    run(&boot, &["--cores=9"]).exits(2).says("--cores");
    run(&boot, &["--initrd=initrd"]).exits(2).says("--initrd");
    run(M7_EXAMPLE.image("control"), &["--cores=2"]).exits(2).says("cortex-m7 has one core");
    let not_a_kernel = Run::of(cmn700().args(["run", "--kernel"]).arg(&boot));
    not_a_kernel.exits(2).says("not an uncompressed arm64 kernel");
}
