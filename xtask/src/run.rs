//! `cargo xtask run`: boots the example firmware.

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::built_file;
use crate::c_library::{self, Processor};
use crate::setup::{self, AARCH64, ARM11, CORTEX_M7};

#[derive(Clone, Copy, ValueEnum)]
pub enum Board {
    /// Brings a mesh up and tunes it
    Aarch64,
    /// Switches an ARM11's branch predictors
    Arm1136,
    /// Brings a mesh up and tunes it from a control processor
    CortexM7,
    /// Brings a mesh up from C on a Cortex-M7: with a plan, and with the run-time driver
    C,
}

pub fn example(sh: &Shell, board: Board, options: &[String]) -> Result<()> {
    setup::machine(sh)?;
    let (target, image) = match board {
        Board::Aarch64 => (AARCH64, "-p cmn700-examples --features aarch64 --bin boot"),
        Board::Arm1136 => {
            (ARM11, "-p cmn700-arm11-examples --features arm11 --bin arm11-predictors")
        }
        Board::CortexM7 => (CORTEX_M7, "-p cmn700-examples --features cortex-m7 --bin control"),
        Board::C => return c_example(sh, options),
    };
    let image = image.split(' ');
    // The runner builds the command quietly, which on a fresh machine would look like a hang.
    cmd!(sh, "cargo build --features cli").run()?;
    Ok(cmd!(sh, "cargo run --profile firmware --target {target} {image...} -- {options...}")
        .run()?)
}

fn c_example(sh: &Shell, options: &[String]) -> Result<()> {
    setup::c_tools(sh)?;
    let cmn700 = &built_file(cmd!(sh, "cargo build --features cli"))?;
    let build = &cmn700.with_file_name("c-example");
    let library = &build.join("cmn700");
    c_library::build(sh, Processor::CortexM7, library)?;
    cmd!(sh, "cmake -S examples/c -B {build} -DCMN700={cmn700} -DCMN700_DIR={library}").run()?;
    cmd!(sh, "cmake --build {build}").run()?;
    for image in ["with-plan", "with-driver"] {
        cmd!(sh, "{cmn700} run {options...}").arg(build.join(image)).run()?;
    }
    Ok(())
}
