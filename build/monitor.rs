//! Builds the EL2 monitor, which the command embeds.

use std::env;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::nested::{self, variable};

const BINARY: &str = "cmn700-monitor";
const TARGET: &str = "aarch64-unknown-none-softfloat";
/// Names the sysroot, when the target is not installed in the toolchain.
const TARGET_FLAGS: &str = "CARGO_TARGET_AARCH64_UNKNOWN_NONE_SOFTFLOAT_RUSTFLAGS";

/// Leaves the image in `OUT_DIR/monitor.elf`. If the target is not installed, that file is empty:
/// the rest of the command works, and `cmn700 run` says what is missing.
pub fn build() {
    let out = nested::out();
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

    let built = nested::build(TARGET, &["--bin", BINARY, "--features", "monitor"]);
    let image = built.folder.join(BINARY);
    fs::copy(&image, out.join("monitor.elf")).expect("cargo built the image");
    nested::watch_sources(&image.with_extension("d"));
}

fn target_libraries() -> PathBuf {
    let output = Command::new(variable("RUSTC"))
        .args(["--print", "target-libdir", "--target", TARGET])
        .args(env::var(TARGET_FLAGS).unwrap_or_default().split_whitespace())
        .output()
        .expect("rustc runs");
    String::from_utf8_lossy(&output.stdout).trim_end().into()
}
