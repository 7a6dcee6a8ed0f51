//! What the library costs C firmware on a Cortex-M7.

use std::path::Path;

use crate::c_toolchain::CORTEX_M7;
use crate::process::text;
use crate::rom::{PLANS, ROM, sizes, sizes_of};
use crate::support::{ROOT, Run, cmn700, run};
use crate::table::{self, at_most};

pub fn measure() {
    let folder = tempfile::tempdir().unwrap();
    let image = &folder.path().join("image");
    let size = || sizes_of(image).iter().sum::<f64>();
    let rust_size = |build, name| sizes(build, name).iter().sum::<f64>();
    table::start(
        "Cortex-M7 images in C, in bytes",
        "Calls | From C | From Rust | Difference | Target",
    );

    let board = Path::new(ROOT).join("tests/reference/rdn2.toml");
    let mut compile = cmn700();
    compile.args(["plan", "--mesh", "rdn2"]).arg(board);
    Run::of(compile.arg("--output").arg(folder.path().join("board.h"))).exits(0);
    let source = format!("{ROOT}/benches/c/plan.c");
    CORTEX_M7.link(&[&source, "memory.c", "-I", &text(folder.path())], image);
    let (c, rust) = (size(), rust_size(PLANS, "plan-map"));
    let target = at_most(c - rust, 300.0);
    println!(
        "| `run_plan`, with rdn2's plan and the caller | {c} | {rust} | {} | {target} |",
        c - rust
    );

    for (calls, twin) in [
        ("run_plan", None),
        ("run_plan_with", None),
        ("run_plan_with verify_plan", None),
        ("run_plan_with_dram", None),
        ("discover", Some("discovery")),
        ("discover apply", Some("map")),
        ("discover apply_linked", Some("links")),
        ("discover apply_tuning dvm_kind cbusy_kind mpam_kind", Some("tuning")),
        ("discover remap_io", None),
        ("discover audit", Some("audit")),
        ("discover audit finding_message", None),
        ("discover dump", None),
        ("error_node error_value", None),
        ("error_message", None),
    ] {
        CORTEX_M7.link_calls(calls, image);
        let (calls, c) = (calls.replace(' ', "`, `"), size());
        match twin.map(|name| rust_size(ROM, name)) {
            Some(rust) => println!("| `{calls}` | {c} | {rust} | {} | |", c - rust),
            None => println!("| `{calls}` | {c} | | | |"),
        }
    }
    stack(image);
}

fn stack(image: &Path) {
    table::start("Stack of a C program, in bytes", "Program | Bytes");
    let painter = format!("{ROOT}/benches/c/stack.c");
    let small = format!("{ROOT}/capi/tests/c/small.toml");
    for (program, mesh) in [("striped.c", "rdn2"), ("tuned.c", &small), ("calls.c", &small)] {
        let sources = [program, "support.c", "memory.c", &painter, "-I.", "-Wl,--wrap=main"];
        CORTEX_M7.link(&sources, image);
        let printed = run(image, &["--mesh", mesh]);
        let (_, rest) = printed.exits(0).output.split_once("stack 0x").unwrap();
        let bytes = u32::from_str_radix(rest.lines().next().unwrap(), 16).unwrap();
        println!("| `{program}` | {bytes} |");
    }
}
