//! The meshes that the figures are taken on.

use std::sync::LazyLock;

use cmn700::model::Design;
use cmn700::model::files::{self, Dump};

use crate::process::save;

/// The seed of the generated meshes. It is new to each run, so that nothing is tuned to them,
/// unless `BENCH_SEED` gives it.
pub static SEED: LazyLock<u64> = LazyLock::new(|| {
    std::env::var("BENCH_SEED").map_or(fastrand::u32(..).into(), |seed| seed.parse().unwrap())
});

/// The smallest built-in mesh, one with gateways, the largest, and a generated one.
pub static MESHES: LazyLock<[String; 4]> =
    LazyLock::new(|| ["rdn2-cfg1", "rdn2-cfg2", "max12x12", &SEED.to_string()].map(Into::into));

/// A built-in mesh, or the one generated from a seed.
pub fn design(name_or_seed: &str) -> Design {
    let generated = || Design::from_seed(name_or_seed.parse().unwrap());
    files::built_in(name_or_seed).unwrap_or_else(generated)
}

/// A heading for each, separated as a table's columns are.
pub fn columns() -> String {
    let heading = |mesh: &String| match (design(mesh).geometry, mesh.parse::<u32>()) {
        (size, Ok(seed)) => format!("Seed {seed}, {size}"),
        (size, Err(_)) => size.to_string(),
    };
    MESHES.each_ref().map(heading).join(" | ")
}

/// The path of a dump of `mesh`, just out of reset.
pub fn dump(mesh: &str) -> String {
    save(&format!("{mesh}.dump"), Dump(&design(mesh).image().unwrap()).to_string())
}
