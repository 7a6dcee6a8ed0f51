//! Tells the library which core it is built for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    declare_armv6();
}

/// Sets `cfg(armv6)` for bare-metal ARM11 targets, which no stable `cfg` tells from a Cortex-M.
fn declare_armv6() {
    println!("cargo::rustc-check-cfg=cfg(armv6)");
    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    if target.starts_with("armv6-none-") || target.starts_with("thumbv6-none-") {
        println!("cargo::rustc-cfg=armv6");
    }
}
