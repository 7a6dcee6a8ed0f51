//! `cargo xtask test`: every host and on-target test, and one total.

use std::io::{BufRead, BufReader};
use std::process::{self, Command, Stdio};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::setup;

/// Arguments of `cargo test`, one run each. The same features throughout keep it to one build.
const SUITES: &[&str] = &[
    "--package cmn700 --features cli",
    "--package cmn700 --features cli --test target",
    "--package xtask --package check-regs --package cmn700-capi",
];

/// Runs the tests whose names contain one of `filters`, or all.
pub fn all(sh: &Shell, filters: &[String]) -> Result<()> {
    setup::machine(sh)?;
    setup::c_tools(sh)?;
    setup::apt::require(sh, &[("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu")])?;
    let (mut passed, mut failed) = (0, 0);
    for suite in SUITES {
        let suite = suite.split(' ');
        let cargo = cmd!(sh, "cargo test --no-fail-fast {suite...} -- {filters...}");
        let mut cargo = Command::from(cargo).stdout(Stdio::piped()).spawn()?;
        let mut failed_here = 0;
        for line in BufReader::new(cargo.stdout.take().context("no pipe")?).lines() {
            let line = line?;
            println!("{line}");
            if let Some(counts) = counts(&line) {
                passed += counts.0;
                failed_here += counts.1;
            }
        }
        // A suite that does not build, or that crashes, prints no result and still has to count.
        failed += failed_here.max(u32::from(!cargo.wait()?.success()));
    }
    println!("{passed} passed, {failed} failed");
    if failed > 0 || passed == 0 {
        // Not an `Err`, so that the total stays the last line.
        process::exit(1);
    }
    Ok(())
}

/// How many passed and failed, if `line` is a test binary's summary.
fn counts(line: &str) -> Option<(u32, u32)> {
    let words: Vec<_> = line.strip_prefix("test result: ")?.split(' ').collect();
    let [_, passed, "passed;", failed, "failed;", ..] = words[..] else { return None };
    passed.parse().ok().zip(failed.parse().ok())
}

#[test]
fn summaries_are_counted() {
    assert_eq!(counts("test result: FAILED. 12 passed; 3 failed; 0 ignored"), Some((12, 3)));
    assert_eq!(counts("test result ... ok"), None);
}
