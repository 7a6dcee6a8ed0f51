//! Builds this package again, for what the command embeds.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Built {
    /// Where the result lies.
    pub folder: PathBuf,
    /// Where the macros that it uses lie.
    pub host_dependencies: PathBuf,
}

/// Runs `cargo build` with the arguments in `selection`. All nested builds use one folder and one
/// profile, so that the procedural macros are compiled only once.
pub fn build(target: &str, selection: &[&str]) -> Built {
    // A debug build of the command is rebuilt often, so it gets the profile that builds fastest.
    let profile = if is_release() { "monitor" } else { "firmware" };
    let folder = out().join("nested");
    let mut cargo = Command::new(variable("CARGO"));
    cargo.arg("build").args(selection).args(["--target", target, "--profile", profile]);
    cargo.arg("--target-dir").arg(&folder);
    // What cargo says about the outer build must not reach this one.
    for (key, _) in env::vars_os() {
        let inherited =
            ["CARGO_FEATURE_", "CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE"];
        if inherited.iter().any(|prefix| key.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(key);
        }
    }
    assert!(cargo.status().expect("cargo runs").success(), "cannot build {selection:?}");
    Built {
        folder: folder.join(target).join(profile),
        host_dependencies: folder.join(profile).join("deps"),
    }
}

/// Builds again when a file in cargo's Makefile-style list changes.
pub fn watch_sources(list: &Path) {
    let list = fs::read_to_string(list).expect("cargo lists the sources").replace("\\ ", "\0");
    for source in list.split_whitespace().skip(1).chain(["Cargo.toml"]) {
        let source = PathBuf::from(source.replace('\0', " "));
        let source = source.strip_prefix(variable("CARGO_MANIFEST_DIR")).unwrap_or(&source);
        println!("cargo::rerun-if-changed={}", source.display());
    }
}

pub fn is_release() -> bool {
    variable("PROFILE") != "debug"
}

pub fn out() -> PathBuf {
    variable("OUT_DIR").into()
}

pub fn variable(key: &str) -> String {
    env::var(key).unwrap_or_else(|_| panic!("cargo sets {key}"))
}
