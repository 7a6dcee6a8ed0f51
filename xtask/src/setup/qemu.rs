//! `cargo xtask qemu`: the QEMU of another Debian suite, unpacked into the cache.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::cache;
use super::debian::Apt;

pub const PROGRAMS: [&str; 2] = ["qemu-system-aarch64", "qemu-system-arm"];
pub const PACKAGE: &str = "qemu-system-arm";

/// Returns a folder to put first in PATH.
pub fn unpacked(sh: &Shell, suite: &str) -> Result<PathBuf> {
    let is_name = suite.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    ensure!(is_name, "{suite:?} is not the name of a Debian suite, such as trixie-backports");
    let entry = cache::entry(&format!("qemu-{suite}"), |result, scratch| {
        eprintln!("Fetching the QEMU of {suite}");
        let architecture = cmd!(sh, "dpkg --print-architecture").read()?;
        // Backports hold only what differs from their release.
        let suites: Vec<_> = suite.strip_suffix("-backports").into_iter().chain([suite]).collect();
        let apt = Apt::bare(sh, scratch, &suites, &architecture)?;
        apt.download_with_dependencies(&["--target-release", suite, PACKAGE])?;
        apt.unpack(&result.join("root"))?;

        let _dir = sh.push_dir(result);
        let loader = cmd!(sh, "find root -name ld-linux-*.so.* -type f -print -quit").read()?;
        let (libraries, _) = loader.rsplit_once('/').context("no package has a dynamic loader")?;
        let platform = libraries.rsplit('/').next().unwrap_or_default();
        // The suite's own loader and libraries let it run where the machine's are older.
        let launcher = format!(
            r#"#!/bin/sh
top=${{0%/*}}/..
exec "$top/{loader}" --library-path "$top/root/lib/{platform}:$top/root/usr/lib/{platform}" \
    "$top/root/usr/bin/${{0##*/}}" -L "$top/root/usr/share/qemu" "$@"
"#
        );
        for program in PROGRAMS.map(|program| result.join("bin").join(program)) {
            sh.write_file(&program, &launcher)?;
            fs::set_permissions(&program, fs::Permissions::from_mode(0o755))?;
            cmd!(sh, "{program} --version").quiet().ignore_stdout().run()?;
        }
        Ok(())
    });
    Ok(entry.with_context(|| format!("cannot obtain the QEMU of {suite}"))?.join("bin"))
}
