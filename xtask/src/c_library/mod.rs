//! `cargo xtask c-library`: `libcmn700.a` and `cmn700.h`.

mod for_gnu_ld;

use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::built_file;
use crate::setup::{self, AARCH64, ARM11, CORTEX_M7};

/// No library uses a floating-point register, so each links with soft-float and hard-float code.
#[derive(Clone, Copy, ValueEnum)]
pub enum Processor {
    /// Also as thumbv7em-none-eabi or thumbv7em-none-eabihf
    #[value(aliases = [CORTEX_M7, "thumbv7em-none-eabihf"])]
    CortexM7,
    /// Also as aarch64-unknown-none-softfloat or aarch64-unknown-none
    #[value(aliases = [AARCH64, "aarch64-unknown-none"])]
    Aarch64,
    /// Also as arm1176, armv6-none-eabi or armv6-none-eabihf
    #[value(aliases = ["arm1176", ARM11, "armv6-none-eabihf"])]
    Arm1136,
}

/// Writes both files into `out`.
pub fn build(sh: &Shell, processor: Processor, out: &Path) -> Result<()> {
    let (target, features) = match processor {
        Processor::CortexM7 => (CORTEX_M7, ""),
        Processor::Aarch64 => (AARCH64, ""),
        Processor::Arm1136 => (ARM11, "arm11"),
    };
    let out = sh.create_dir(out)?;
    setup::apt::require(sh, &[("ar", "binutils")])?;
    setup::target(sh, target)?;
    let scratch = sh.create_temp_dir()?;
    let archive = scratch.path().join("libcmn700.a");
    for (name, part) in [("cmn700.o", ""), ("cmn700_rom.o", "rom")] {
        let file = scratch.path().join(name);
        sh.write_file(&file, object(sh, target, &format!("{features},{part}"))?)?;
        cmd!(sh, "ar rcsD {archive} {file}").quiet().run()?;
    }

    for (name, source) in [("libcmn700.a", &*archive), ("cmn700.h", Path::new(HEADER))] {
        // A file that has not changed keeps its date, so that `make` has nothing to do.
        let (path, new) = (out.join(name), sh.read_binary_file(source)?);
        if sh.read_binary_file(&path).ok().is_none_or(|old| old != new) {
            sh.write_file(path, new)?;
        }
    }
    eprintln!("libcmn700.a and cmn700.h are in {}", out.display());
    Ok(())
}

fn object(sh: &Shell, target: &str, features: &str) -> Result<Vec<u8>> {
    let cargo = cmd!(sh, "cargo rustc --package cmn700-capi --crate-type staticlib --profile rom");
    let built = built_file(cargo.args(["--target", target, "--features", features]))?;
    // Link-time optimisation has put all of the crate in one object. The archive's others are
    // Rust's own `memcpy`, division and so on, which would displace the firmware's.
    let members = cmd!(sh, "ar t {built}").read()?;
    let own = members.lines().find(|name| name.starts_with("cmn700_capi"));
    let own = own.context("the library lacks its own object")?;
    for_gnu_ld::adapt(&cmd!(sh, "ar p {built} {own}").output()?.stdout)
}

/// A test of `capi` keeps it current.
const HEADER: &str = "capi/include/cmn700.h";
