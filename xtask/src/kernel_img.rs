//! `cargo xtask kernel-img`: the ARM11 example, for a Raspberry Pi Zero or 1.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{self, ARM11};

pub fn build(sh: &Shell) -> Result<()> {
    setup::targets(sh)?;
    // A directory of its own, so that the raw image never replaces the ELF file of the same name.
    let directory = "target/pi-zero";
    let example = "--package cmn700-arm11-examples --bin arm11-predictors --features pi-zero";
    let example = example.split(' ');
    cmd!(
        sh,
        "cargo build --profile firmware --target {ARM11} --target-dir {directory} {example...}"
    )
    .run()?;
    sh.copy_file(format!("{directory}/{ARM11}/firmware/arm11-predictors"), "target/kernel.img")?;
    println!("{}", sh.current_dir().join("target/kernel.img").display());
    Ok(())
}
