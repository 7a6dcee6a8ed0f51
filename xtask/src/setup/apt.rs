//! Installs missing programs from Debian's packages.

use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

/// Makes sure of each `(program, package that holds it)`.
///
/// Root installs straight away, a user at a terminal is asked, and anyone else gets the command.
pub fn require(sh: &Shell, programs: &[(&str, &str)]) -> Result<()> {
    let (missing, mut packages): (Vec<_>, Vec<_>) =
        programs.iter().copied().filter(|(program, _)| which::which(program).is_err()).unzip();
    if missing.is_empty() {
        return Ok(());
    }
    packages.dedup();
    let missing = missing.join(", ");
    let command = format!("sudo apt-get install --no-install-recommends {}", packages.join(" "));
    if which::which("apt-get").is_err() {
        bail!("not on PATH: {missing}. On Debian or Ubuntu the command would be:\n    {command}");
    }
    let root = rustix::process::geteuid().is_root();
    if !root && !confirm(&format!("Not on PATH: {missing}. Run `{command}`?"))? {
        bail!("not on PATH: {missing}. Install with:\n    {command}");
    }
    let apt = || {
        let launcher = if root { "env" } else { "sudo" };
        cmd!(sh, "{launcher} DEBIAN_FRONTEND=noninteractive apt-get -q")
            .args(["-o", "DPkg::Lock::Timeout=300"])
    };
    // One dead source fails the update, yet the install may not need it.
    apt().arg("update").ignore_status().run()?;
    let install = || apt().args(["install", "--yes", "--no-install-recommends"]);
    let plan = install().arg("--simulate").args(&packages).read()?;
    install().args(&packages).run()?;

    // A backported qemu-utils, for one, has to make way for the release's own QEMU.
    let displaced: Vec<_> =
        plan.lines().filter_map(|line| line.strip_prefix("Remv ")?.split(' ').next()).collect();
    if !displaced.is_empty() {
        eprintln!("apt removed {}; putting back a version that fits", displaced.join(", "));
        install().arg("--no-remove").args(displaced).run()?;
    }
    Ok(())
}

fn confirm(question: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!("{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
