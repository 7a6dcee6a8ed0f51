//! `cargo xtask mutants`: changes the code in many small ways, and lists the changes that no test notices.

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::setup::cache;

/// Another version makes other mutants, so that a shard would not repeat.
const VERSION: &str = "27.1.0";

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    /// The driver's engine, its bring-up, and the rules that it checks
    Core,
    /// The executor of plans
    Executor,
}

impl Part {
    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Core => &[
                "src/driver/{apply,config}.rs",
                "src/driver/{engine,bringup}/**",
                "src/hw/rules/**",
            ],
            Self::Executor => &["src/plan/*.rs"],
        }
    }

    /// The host tests that should notice a change to those files.
    fn tests(self) -> &'static [&'static str] {
        match self {
            Self::Core => &["driver", "dvm", "inspect", "plan", "properties"],
            Self::Executor => &["plan", "properties"],
        }
    }
}

/// Runs cargo-mutants over one `shard` of `part`, with any further `options` of that tool.
pub fn run(sh: &Shell, part: Part, shard: &str, options: &[String]) -> Result<()> {
    let installed = cache::entry(&format!("cargo-mutants-{VERSION}"), |result, scratch| {
        let install = cmd!(sh, "cargo install --locked cargo-mutants@{VERSION} --root {result}");
        Ok(install.arg("--target-dir").arg(scratch).run()?)
    })?;
    let tool = installed.join("bin/cargo-mutants");
    let files = part.files().iter().map(|glob| format!("--file={glob}"));
    let tests = part.tests().iter().map(|name| format!("--cargo-arg=--test={name}"));
    let fixed = "--features=plan-compiler --profile=mutants --sharding=round-robin --output=target";
    let fixed = fixed.split(' ');
    Ok(cmd!(sh, "{tool} mutants {fixed...} --shard={shard} {files...} {tests...} {options...}")
        .run()?)
}
