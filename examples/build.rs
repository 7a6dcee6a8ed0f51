//! Links each image with its board's script from `linker/`.

use std::env;

/// Also called by a build script that has more to do.
pub fn main() {
    println!("cargo::rerun-if-changed=../../linker");
    let script = match env::var("TARGET").as_deref() {
        Ok("aarch64-unknown-none-softfloat") => "aarch64.ld",
        Ok("thumbv7em-none-eabi") => "cortex-m7.ld",
        Ok("armv6-none-eabi") if env::var_os("CARGO_FEATURE_PI_ZERO").is_some() => "pi-zero.ld",
        Ok("armv6-none-eabi") => "arm11.ld",
        _ => return,
    };
    // The linker runs at the top of the workspace.
    println!("cargo::rustc-link-arg=-Llinker");
    println!("cargo::rustc-link-arg=-T{script}");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
}
