//! Builds the EL2 monitor, which the command embeds.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const BINARY: &str = "cmn700-monitor";
const TARGET: &str = "aarch64-unknown-none-softfloat";
/// Names the sysroot, when the target is not installed in the toolchain.
const TARGET_FLAGS: &str = "CARGO_TARGET_AARCH64_UNKNOWN_NONE_SOFTFLOAT_RUSTFLAGS";

/// For the build of the monitor itself.
pub fn link() {
    println!("cargo::rerun-if-changed=linker");
    // Paths are relative, because cargo keeps them when the sources move.
    println!("cargo::rustc-link-arg-bin={BINARY}=-Llinker");
    println!("cargo::rustc-link-arg-bin={BINARY}=-Tmonitor.ld");
}

/// Leaves the image in `OUT_DIR/monitor.elf`. Without the target that file is empty: the rest of
/// the command works, and `cmn700 run` says what is missing.
pub fn build() {
    let out = PathBuf::from(variable("OUT_DIR"));
    println!("cargo::rerun-if-env-changed={TARGET_FLAGS}");
    let libraries = target_libraries();
    if !libraries.exists() {
        // Installing the target changes this list.
        let components = libraries.ancestors().nth(2).map(|rustlib| rustlib.join("components"));
        if let Some(components) = components.filter(|list| list.exists()) {
            println!("cargo::rerun-if-changed={}", components.display());
        }
        println!("cargo::warning=built without the monitor, which needs the target {TARGET}");
        return fs::write(out.join("monitor.elf"), []).expect("OUT_DIR is writable");
    }

    // A debug build of the command is rebuilt often, so it gets the monitor that builds fastest.
    let profile = if variable("PROFILE") == "debug" { "firmware" } else { "monitor" };
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["build", "--bin", BINARY, "--features", "monitor", "--target", TARGET]);
    cargo.args(["--profile", profile, "--target-dir"]).arg(out.join("monitor"));
    // What cargo says about the host's build must not reach this one.
    for (key, _) in env::vars_os() {
        let inherited =
            ["CARGO_FEATURE_", "CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE"];
        if inherited.iter().any(|prefix| key.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(key);
        }
    }
    assert!(cargo.status().expect("cargo runs").success(), "the monitor does not build");

    let image = out.join("monitor").join(TARGET).join(profile).join(BINARY);
    fs::copy(&image, out.join("monitor.elf")).expect("cargo built the image");
    watch_sources(&image.with_extension("d"));
}

fn target_libraries() -> PathBuf {
    let output = Command::new(variable("RUSTC"))
        .args(["--print", "target-libdir", "--target", TARGET])
        .args(env::var(TARGET_FLAGS).unwrap_or_default().split_whitespace())
        .output()
        .expect("rustc runs");
    String::from_utf8_lossy(&output.stdout).trim_end().into()
}

/// Builds again when a file in cargo's Makefile-style list changes.
fn watch_sources(list: &Path) {
    let list = fs::read_to_string(list).expect("cargo lists the sources").replace("\\ ", "\0");
    for source in list.split_whitespace().skip(1).chain(["Cargo.toml"]) {
        let source = PathBuf::from(source.replace('\0', " "));
        let source = source.strip_prefix(variable("CARGO_MANIFEST_DIR")).unwrap_or(&source);
        println!("cargo::rerun-if-changed={}", source.display());
    }
}

fn variable(key: &str) -> String {
    env::var(key).unwrap_or_else(|_| panic!("cargo sets {key}"))
}
