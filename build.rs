//! Tells the library which core it is built for, and builds what the command embeds.

#[path = "build/monitor.rs"]
mod monitor;
#[path = "build/nested.rs"]
mod nested;
#[path = "build/plugin.rs"]
mod plugin;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    declare_armv6();
    if std::env::var_os("CARGO_FEATURE_CLI").is_some() {
        build_embedded();
    }
    if std::env::var_os("CARGO_FEATURE_MONITOR").is_some() {
        monitor::link();
    }
}

fn build_embedded() {
    // Clippy has a build folder of its own, and makes no program that could use them.
    if std::env::var_os("CLIPPY_ARGS").is_some() {
        for name in ["monitor.elf", "plugin.so"] {
            std::fs::write(nested::out().join(name), []).expect("OUT_DIR is writable");
        }
    } else {
        monitor::build();
        plugin::build();
    }
}

/// Sets `cfg(armv6)` for bare-metal ARM11 targets, which no stable `cfg` tells from a Cortex-M.
fn declare_armv6() {
    println!("cargo::rustc-check-cfg=cfg(armv6)");
    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    if target.starts_with("armv6-none-") || target.starts_with("thumbv6-none-") {
        println!("cargo::rustc-cfg=armv6");
    }
}
