//! What the driver costs a boot ROM: code, RAM and instructions.

use std::fs;

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};

use crate::support::{AARCH64, Build, CORTEX_M7, run};
use crate::table::{self, at_most};

const ROM: Build = Build { package: "cmn700-rom", feature: "sizes", profile: "rom", ..CORTEX_M7 };

pub fn code() {
    table::start("Cortex-M7 code, in bytes", "Image | Code | Constants | Target: Arm's code");
    let images = [
        ("discovery", None),
        ("map", Some(3908.0)),
        ("const-map", None),
        ("links", Some(6528.0)),
        ("tuning", None),
        ("counters", None),
        ("audit", None),
        ("dump", None),
    ];
    for (name, arms) in images {
        let bytes = fs::read(ROM.image(name)).unwrap();
        let image = object::File::parse(&*bytes).unwrap();
        let [code, constants] = [SectionKind::Text, SectionKind::ReadOnlyData].map(|kind| {
            image.sections().filter(|it| it.kind() == kind).map(|it| it.size()).sum::<u64>()
        });
        let target = arms.map(|arms| at_most(code as f64, arms)).unwrap_or_default();
        println!("| `{name}` | {code} | {constants} | {target} |");
    }
}

pub fn ram() {
    let build = Build { feature: "stack", profile: "rom", ..CORTEX_M7 };
    let [several, one, after] =
        ["stack", "stack_one_type", "stack_after_bring_up"].map(|name| run(build.image(name), &[]));
    table::start("Cortex-M7 RAM, in bytes", "What | Bytes | Target");
    for (image, what, note, limit) in [
        (&several, "a node", "", 8.0),
        (&several, "stack of discovery", "", 1024.0),
        (&several, "stack with a map", "", 1024.0),
        (&one, "stack with a map and links", "", 1024.0),
        (&several, "stack with a map and links", ", beside a map alone", 1024.0),
        (&after, "stack of tuning", "", 1024.0),
        (&after, "stack of the counters", "", 1024.0),
        (&after, "stack of an audit", "", 1024.0),
        (&after, "stack of a dump", "", 1024.0),
    ] {
        let bytes = image.exits(0).number_after(&format!("{what}: "));
        println!("| {what}{note} | {bytes} | {} |", at_most(bytes, limit));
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
