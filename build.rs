//! Tells the library which core it is built for. With the feature `cli`, it also builds the
//! monitor and the QEMU plugin, which the command embeds.

#[cfg(feature = "cli")]
#[path = "build/embedded.rs"]
mod embedded;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    declare_armv6();
    #[cfg(feature = "cli")]
    embedded::build();
    #[cfg(feature = "monitor")]
    link_monitor();
}

/// Sets `cfg(armv6)` for bare-metal ARM11 targets, which no stable `cfg` tells from a Cortex-M.
fn declare_armv6() {
    println!("cargo::rustc-check-cfg=cfg(armv6)");
    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    if target.starts_with("armv6-none-") || target.starts_with("thumbv6-none-") {
        println!("cargo::rustc-cfg=armv6");
    }
}

/// Gives the monitor its linker script. The paths are relative, because cargo keeps them when the
/// sources move.
#[cfg(feature = "monitor")]
fn link_monitor() {
    println!("cargo::rerun-if-changed=linker");
    println!("cargo::rustc-link-arg-bin=cmn700-monitor=-Llinker");
    println!("cargo::rustc-link-arg-bin=cmn700-monitor=-Tmonitor.ld");
}
