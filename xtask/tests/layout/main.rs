//! The driver's files import one way only, and none of them knows of the model.

mod imports;

use std::fs;
use std::path::Path;

use imports::Crate;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use proc_macro2::{TokenStream, TokenTree};

/// Each may import from itself and from those before it. A file belongs to the first that fits.
const LAYERS: [&str; 7] = [
    "hw/",
    "driver/error/",
    "driver/engine/",
    "driver/bringup/",
    "driver/tuning/",
    "driver/diagnostics/",
    "driver/",
];

/// The place of `file` in [`LAYERS`], which for one outside the driver is after them all.
fn layer(file: &str) -> usize {
    LAYERS.iter().position(|folder| file.starts_with(folder)).unwrap_or(LAYERS.len())
}

fn in_driver(file: &str) -> bool {
    layer(file) < LAYERS.len()
}

/// The features that `tokens` test for, with their quotes.
fn features(tokens: TokenStream) -> Vec<String> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let found = (0..tokens.len()).flat_map(|at| match &tokens[at..] {
        [TokenTree::Group(group), ..] => features(group.stream()),
        [TokenTree::Ident(key), _, TokenTree::Literal(name), ..] if key == "feature" => {
            vec![name.to_string()]
        }
        _ => Vec::new(),
    });
    found.collect()
}

/// What is wrong with the crate whose files `read` returns.
fn faults(read: &dyn Fn(&str) -> Option<String>) -> Vec<String> {
    let sources = Crate::parse(read);
    let imports = sources.imports().into_iter().filter(|(file, _)| in_driver(file));
    let (upwards, others): (Vec<_>, Vec<_>) =
        imports.partition(|(file, from)| layer(from) > layer(file));
    let mut faults: Vec<_> = upwards
        .iter()
        .map(|(file, from)| format!("{file} imports from {from}, above it"))
        .collect();
    for circle in tarjan_scc(&DiGraphMap::<_, ()>::from_edges(&others)) {
        let within =
            others.iter().filter(|(file, from)| circle.contains(file) && circle.contains(from));
        let steps: Vec<_> = within.map(|(file, from)| format!("{file} -> {from}")).collect();
        faults.extend((!steps.is_empty()).then(|| format!("a circle: {}", steps.join(", "))));
    }
    for file in sources.files().into_iter().filter(|file| in_driver(file)) {
        let tested = features(read(file).unwrap().parse().unwrap());
        let others = tested.into_iter().filter(|name| name != "\"defmt\"");
        faults.extend(others.map(|name| format!("{file} depends on the feature {name}")));
    }
    faults
}

#[test]
fn the_driver_keeps_to_its_layout() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src");
    let faults = faults(&|file| fs::read_to_string(src.join(file)).ok());
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The faults of a small crate with this text in its three files of `hw`.
fn faults_with([a, b, c]: [&str; 3]) -> Vec<String> {
    let files = [
        ("lib.rs", "mod hw; mod model; pub use model::Model;"),
        ("model.rs", "use crate::hw::A; pub struct Model;"),
        ("hw/mod.rs", "mod a; mod b; mod c; pub use a::A; pub use b::B as Renamed;"),
        ("hw/a.rs", &format!("pub struct A; {a}")),
        ("hw/b.rs", &format!("pub struct B; {b}")),
        ("hw/c.rs", &format!("pub struct C; {c}")),
    ];
    faults(&|wanted| {
        files.iter().find(|(file, _)| *file == wanted).map(|(_, text)| text.to_string())
    })
}

#[test]
fn a_circle_is_found_through_re_exports_paths_and_macros() {
    let (a, b) = ("use super::Renamed;", "use crate::hw; fn f(_: hw::c::C) {}");
    assert_eq!(faults_with([a, b, ""]), [""; 0]);
    assert_eq!(
        faults_with([a, b, "m!([$crate::hw::A]);"]),
        ["a circle: hw/a.rs -> hw/b.rs, hw/b.rs -> hw/c.rs, hw/c.rs -> hw/a.rs"]
    );
    assert_eq!(
        faults_with(["use super::*;", "", ""]),
        ["a circle: hw/a.rs -> hw/mod.rs, hw/mod.rs -> hw/a.rs"]
    );
}

#[test]
fn an_import_from_above_and_a_cfg_for_the_model_are_found() {
    let cfg = r#"#[cfg(any(feature = "defmt", feature = "model"))] fn f() {}"#;
    assert_eq!(
        faults_with(["fn f() { use crate::Model; }", cfg, ""]),
        ["hw/a.rs imports from model.rs, above it", "hw/b.rs depends on the feature \"model\""]
    );
}
