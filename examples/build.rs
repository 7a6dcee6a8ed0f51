//! Links each image with its board's script from `linker/`.

use std::env;

fn main() {
    let package = env::current_dir().expect("cargo starts this in the package");
    let linker = package.ancestors().map(|dir| dir.join("linker")).find(|dir| dir.exists());
    let linker = linker.expect("the package lies inside the repository");
    println!("cargo::rerun-if-changed={}", linker.display());
    let script = match env::var("TARGET").as_deref() {
        Ok("aarch64-unknown-none-softfloat") => "aarch64.ld",
        Ok("thumbv7em-none-eabi") => "cortex-m7.ld",
        Ok("armv6-none-eabi") if env::var_os("CARGO_FEATURE_PI_ZERO").is_some() => "pi-zero.ld",
        Ok("armv6-none-eabi") => "arm11.ld",
        _ => return,
    };
    println!("cargo::rustc-link-search={}", linker.display());
    println!("cargo::rustc-link-arg=-T{script}");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
}
