//! Makes a fresh machine able to build and boot the firmware.

pub mod apt;
pub mod cache;
pub mod debian;
pub mod qemu;
mod sysroot;

use std::path::Path;

use anyhow::Result;
use landlock::{ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
use xshell::{Shell, cmd};

pub const AARCH64: &str = "aarch64-unknown-none-softfloat";
pub const ARM11: &str = "armv6-none-eabi";
pub const CORTEX_M7: &str = "thumbv7em-none-eabi";

/// Provides the targets and QEMU.
pub fn machine(sh: &Shell) -> Result<()> {
    apt::require(sh, &qemu::PROGRAMS.map(|program| (program, qemu::PACKAGE)))?;
    if !kernel_confines_guests() {
        // The tasks boot this repository's own images, and Debian's kernel.
        eprintln!("This kernel has no Landlock, so these guests run with --host-files");
        sh.set_var("CMN700_HOST_FILES", "true");
    }
    targets(sh)
}

fn kernel_confines_guests() -> bool {
    let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    rules.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
}

/// Provides what builds C firmware for a 32-bit Arm.
pub fn c_tools(sh: &Shell) -> Result<()> {
    apt::require(
        sh,
        &[("arm-none-eabi-gcc", "gcc-arm-none-eabi"), ("cmake", "cmake"), ("make", "make")],
    )?;
    // The compiler gives a whole path only for a file that it has.
    let specs = cmd!(sh, "arm-none-eabi-gcc -print-file-name=nano.specs").read()?;
    if Path::new(&specs).is_absolute() {
        return Ok(());
    }
    apt::obtain(sh, "newlib", &["libnewlib-arm-none-eabi"])
}

/// Lets every cargo started from `sh`, nested ones too, build for the bare-metal targets.
pub fn targets(sh: &Shell) -> Result<()> {
    [AARCH64, CORTEX_M7, ARM11].into_iter().try_for_each(|name| target(sh, name))
}

/// The same for one of them.
pub fn target(sh: &Shell, target: &str) -> Result<()> {
    let Some(sysroot) = sysroot::Toolchain::current(sh)?.sysroot_for(target)? else {
        return Ok(());
    };
    let flag = format!("--sysroot={}", sysroot.display());
    for tool in ["RUSTFLAGS", "RUSTDOCFLAGS"] {
        let key = format!("CARGO_TARGET_{}_{tool}", target.to_uppercase().replace('-', "_"));
        let flags = sh.var(&key).unwrap_or_default();
        if !flags.contains("--sysroot") {
            sh.set_var(key, format!("{flags} {flag}").trim_start());
        }
    }
    Ok(())
}
