//! Compiles the QEMU plugin that `cmn700 branches` embeds.

use std::env;
use std::path::Path;
use std::process::Command;

const SOURCES: &str = "src/bin/cmn700/branches";

/// It needs only `std`, so one call of the compiler does. It is optimised in every profile.
pub fn build() {
    println!("cargo::rerun-if-changed={SOURCES}/plugin");
    println!("cargo::rerun-if-changed={SOURCES}/wire.rs");
    let variable = |name| env::var_os(name).expect("cargo sets it");
    let status = Command::new(variable("RUSTC"))
        .arg(Path::new(SOURCES).join("plugin/lib.rs"))
        .args(["--edition=2024", "--crate-type=cdylib", "--crate-name=branches"])
        .args(["-Copt-level=3", "-Cpanic=abort", "-Cstrip=symbols", "--target"])
        .arg(variable("TARGET"))
        .arg("-o")
        .arg(Path::new(&variable("OUT_DIR")).join("branches.so"))
        .status();
    assert!(status.is_ok_and(|status| status.success()), "cannot build the QEMU plugin");
}
