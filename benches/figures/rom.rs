//! What the driver costs a boot ROM: code, RAM and instructions.

use std::fs;
use std::path::Path;

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use regex_lite::Regex;

use crate::support::{AARCH64, Build, CORTEX_M7, run};
use crate::table::{self, at_most};

pub const ROM: Build =
    Build { package: "cmn700-rom", feature: "sizes", profile: "rom", ..CORTEX_M7 };
pub const PLANS: Build = Build { package: "cmn700-rom-plans", ..ROM };

pub fn code() {
    table::start("Cortex-M7 images, in bytes", "Image | Code | Constants | Together | Target");
    let images = [
        ("discovery", None),
        ("map", Some(15_000.0)),
        ("links", Some(21_000.0)),
        ("tuning", None),
        ("counters", None),
        ("audit", None),
        ("dump", None),
    ];
    for (name, limit) in images {
        let [code, constants] = sizes(ROM, name);
        let target = limit.map(|limit| at_most(code + constants, limit)).unwrap_or_default();
        println!("| `{name}` | {code} | {constants} | {} | {target} |", code + constants);
    }
    for (name, limit) in [("plan-map", 1954.0), ("plan-links", 3264.0)] {
        let [code, constants] = sizes(PLANS, name);
        let (both, target) = (code + constants, at_most(code + constants, limit));
        println!("| `{name}` | {code} | {constants} | {both} | {target} |");
    }
    let ([code, constants], without) = (sizes(ROM, "errors"), sizes(ROM, "links"));
    let (code, constants) = (code - without[0], constants - without[1]);
    let (both, target) = (code + constants, at_most(code + constants, 8000.0));
    println!("| Printing any `Error` adds | {code} | {constants} | {both} | {target} |");
}

/// The bytes of an image's code, and of its constants.
pub fn sizes(build: Build, name: &str) -> [f64; 2] {
    sizes_of(&build.image(name))
}

pub fn sizes_of(file: &Path) -> [f64; 2] {
    let bytes = fs::read(file).unwrap();
    let image = object::File::parse(&*bytes).unwrap();
    let constants = [SectionKind::ReadOnlyData, SectionKind::ReadOnlyString];
    [&[SectionKind::Text][..], &constants].map(|kinds| {
        image.sections().filter(|it| kinds.contains(&it.kind())).map(|it| it.size() as f64).sum()
    })
}

pub fn ram() {
    let build = Build { feature: "stack", profile: "rom", ..CORTEX_M7 };
    let measured = run(build.image("stack"), &[]);
    table::start("Cortex-M7 RAM, in bytes", "What | Bytes | Target");
    let figure = Regex::new(r"(a node|stack of .*): (\d+)").unwrap();
    for (_, [what, bytes]) in figure.captures_iter(&measured.exits(0).output).map(|it| it.extract())
    {
        let limit = if what == "a node" { 8.0 } else { 2048.0 };
        println!("| {what} | {bytes} | {} |", at_most(bytes.parse().unwrap(), limit));
    }
}

pub fn field_write() {
    // Fully optimised, so that each function is whole, and for a core whose instructions have one size.
    let build = Build { feature: "field", profile: "monitor", target: AARCH64.target, ..ROM };
    let bytes = fs::read(build.image("field")).unwrap();
    let image = object::File::parse(&*bytes).unwrap();
    let count = |name: &str| image.symbol_by_name(name).unwrap().size() as f64 / 4.0;
    table::start("One field write, in AArch64 instructions", "Through | Typed | Target: by hand");
    for (through, name) in [("a bare pointer", "pointer"), ("`Mmio`, which checks bounds", "mmio")]
    {
        let [typed, by_hand] = ["typed", "by_hand"].map(|how| count(&format!("{how}_{name}")));
        println!("| {through} | {typed} | {} |", at_most(typed, by_hand));
    }
}
