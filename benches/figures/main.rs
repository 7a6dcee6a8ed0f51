//! Measures every figure, and prints each beside its baseline or target.

mod accesses;
mod board;
mod branches;
#[path = "../../tests/target/c_image.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod c_image;
mod c_library;
#[path = "../../tests/target/c_library/toolchain.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod c_toolchain;
mod commands;
mod features;
mod machines;
mod meshes;
mod plans;
mod process;
#[path = "../../examples/mesh/rdn2.rs"]
#[expect(dead_code, reason = "only the map is used")]
mod rdn2;
mod rom;
#[path = "../../tests/target/support.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support;
mod systems;
mod table;
#[path = "../../tests/firmware/src/features.rs"]
mod tour;
mod traffic;

const PARTS: [(&str, fn()); 14] = [
    ("accesses", accesses::measure),
    ("code", rom::code),
    ("plans", plans::measure),
    ("c", c_library::measure),
    ("ram", rom::ram),
    ("field", rom::field_write),
    ("features", features::measure),
    ("trap", features::trap),
    ("machines", machines::measure),
    ("systems", systems::measure),
    ("commands", commands::by_mesh),
    ("growth", commands::growth),
    ("traffic", traffic::measure),
    ("branches", branches::measure),
];

fn main() {
    // Cargo adds `--bench`.
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("error: {unknown} is none of {}", names.join(", "));
        std::process::exit(2);
    }
    for (name, measure) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure();
        }
    }
}
