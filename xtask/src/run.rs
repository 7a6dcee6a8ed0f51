//! `cargo xtask run`: boots the example firmware.

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::setup::{self, AARCH64, ARM11, CORTEX_M7};

#[derive(Clone, Copy, ValueEnum)]
pub enum Board {
    /// Tunes a mesh through loads and stores, with the model behind the window
    Aarch64,
    /// Switches an ARM11's branch predictors
    Arm1136,
    /// Tunes a mesh from a control processor, with the model linked in
    CortexM7,
}

pub fn example(sh: &Shell, board: Board, options: &[String]) -> Result<()> {
    setup::machine(sh)?;
    let (target, image) = match board {
        Board::Aarch64 => (AARCH64, "-p cmn700-examples --features aarch64 --bin boot"),
        Board::Arm1136 => {
            (ARM11, "-p cmn700-arm11-examples --features arm11 --bin arm11-predictors")
        }
        Board::CortexM7 => (CORTEX_M7, "-p cmn700-examples --features cortex-m7 --bin control"),
    };
    let image = image.split(' ');
    // The runner builds the command quietly, which on a fresh machine would look like a hang.
    cmd!(sh, "cargo build --features cli").run()?;
    Ok(cmd!(sh, "cargo run --profile firmware --target {target} {image...} -- {options...}")
        .run()?)
}
