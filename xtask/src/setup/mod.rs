//! Makes a fresh machine able to build and boot the firmware.

pub mod apt;
pub mod cache;
pub mod debian;
pub mod qemu;
mod sysroot;

use anyhow::Result;
use xshell::Shell;

pub const AARCH64: &str = "aarch64-unknown-none-softfloat";
pub const ARM11: &str = "armv6-none-eabi";
pub const CORTEX_M7: &str = "thumbv7em-none-eabi";

/// Provides the targets and QEMU.
pub fn machine(sh: &Shell) -> Result<()> {
    apt::require(sh, &qemu::PROGRAMS.map(|program| (program, qemu::PACKAGE)))?;
    targets(sh)
}

/// Lets every cargo started from `sh`, nested ones too, build for the bare-metal targets.
pub fn targets(sh: &Shell) -> Result<()> {
    let toolchain = sysroot::Toolchain::current(sh)?;
    for target in [AARCH64, CORTEX_M7, ARM11] {
        let Some(sysroot) = toolchain.sysroot_for(target)? else { continue };
        let flag = format!("--sysroot={}", sysroot.display());
        for tool in ["RUSTFLAGS", "RUSTDOCFLAGS"] {
            let key = format!("CARGO_TARGET_{}_{tool}", target.to_uppercase().replace('-', "_"));
            let flags = sh.var(&key).unwrap_or_default();
            if !flags.contains("--sysroot") {
                sh.set_var(key, format!("{flags} {flag}").trim_start());
            }
        }
    }
    Ok(())
}
