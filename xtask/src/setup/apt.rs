//! Installs missing programs from Debian's packages.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use super::debian::Apt;

/// Makes sure of each `(program, package that holds it)`.
pub fn require(sh: &Shell, programs: &[(&str, &str)]) -> Result<()> {
    let (missing, mut packages): (Vec<_>, Vec<_>) =
        programs.iter().copied().filter(|(program, _)| lacks(sh, program)).unzip();
    packages.dedup();
    if missing.is_empty() { Ok(()) } else { obtain(sh, &missing.join(", "), &packages) }
}

/// Installs the `packages` that hold what is `missing`. No package is ever removed or downgraded.
///
/// Root installs straight away, a user at a terminal is asked, and anyone else gets the command.
pub fn obtain(sh: &Shell, missing: &str, packages: &[&str]) -> Result<()> {
    obtain_as(sh, missing, packages, rustix::process::geteuid().is_root(), confirm)
}

fn lacks(sh: &Shell, program: &str) -> bool {
    which::which_in(program, sh.var_os("PATH"), sh.current_dir()).is_err()
}

fn obtain_as(
    sh: &Shell,
    missing: &str,
    packages: &[&str],
    root: bool,
    confirm: impl FnOnce(&str) -> Result<bool>,
) -> Result<()> {
    let command =
        format!("apt-get install --no-remove --no-install-recommends {}", packages.join(" "));
    if lacks(sh, "apt-get") {
        bail!("missing: {missing}. On Debian or Ubuntu, root would run:\n    {command}");
    }
    if !root && lacks(sh, "sudo") {
        bail!("missing: {missing}. There is no sudo here, so have root run:\n    {command}");
    }
    if !root
        && !confirm(&format!("Missing: {missing}. Update apt's lists and run `sudo {command}`?"))?
    {
        bail!("missing: {missing}. Install with:\n    sudo {command}");
    }
    install(sh, if root { "env" } else { "sudo" }, packages)
        .with_context(|| format!("cannot install {missing}. Have root run `{command}`"))
}

fn install(sh: &Shell, launcher: &str, packages: &[&str]) -> Result<()> {
    let apt = || {
        cmd!(sh, "{launcher} DEBIAN_FRONTEND=noninteractive apt-get -q")
            .args(["-o", "DPkg::Lock::Timeout=300"])
    };
    // One dead source fails the update, yet the install may not need it.
    apt().arg("update").ignore_status().run()?;
    // With `--yes`, apt also refuses to downgrade.
    let install = || apt().args(["install", "--yes", "--no-remove", "--no-install-recommends"]);
    if install().arg("--simulate").args(packages).quiet().output().is_ok() {
        return Ok(install().args(packages).run()?);
    }
    // A backported qemu-utils, for one, fits only the backported QEMU.
    eprintln!("The release's own packages do not fit those installed; trying its backports");
    let folder = sh.create_temp_dir()?;
    let (lists, backports) = Apt::with_backports(sh, folder.path())?;
    let install = install().arg("--config-file").arg(lists.configuration());
    Ok(install.args(["--target-release", &backports]).args(packages).run()?)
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Obtains `tool` where PATH has only `mocks`, which log their arguments and then run
    /// `script`. Returns the error, or the log.
    fn attempt(mocks: &[&str], root: bool, agrees: bool, script: &str) -> Result<String> {
        let sh = Shell::new()?;
        let folder = sh.create_temp_dir()?;
        sh.change_dir(folder.path());
        sh.write_file("log", "")?;
        for mock in mocks {
            sh.write_file(mock, format!("#!/bin/sh\necho {mock} \"$@\" >> log\n{script}\n"))?;
            cmd!(sh, "chmod +x {mock}").quiet().run()?;
        }
        sh.set_var("PATH", folder.path());
        Ok(match obtain_as(&sh, "tool", &["package"], root, |_| Ok(agrees)) {
            Ok(()) => sh.read_file("log")?,
            Err(error) => format!("{error}"),
        })
    }

    #[test]
    fn a_program_on_the_path_needs_no_apt() -> Result<()> {
        let sh = Shell::new()?;
        let folder = sh.create_temp_dir()?;
        sh.copy_file(which::which("sh")?, folder.path())?;
        sh.set_var("PATH", folder.path());
        require(&sh, &[("sh", "shell")])?;
        let error = require(&sh, &[("sh", "shell"), ("a", "both"), ("b", "both")]).unwrap_err();
        assert_eq!(
            error.to_string(),
            "missing: a, b. On Debian or Ubuntu, root would run:\n    \
             apt-get install --no-remove --no-install-recommends both"
        );
        Ok(())
    }

    #[test]
    fn what_would_displace_a_package_comes_from_backports_instead() -> Result<()> {
        let apt = r#"case "$*" in
            *--simulate*) exit 100 ;;
            *indextargets*) echo file:/mirror/ bookworm ;;
        esac"#;
        let log = attempt(&["apt-get", "apt-config", "env"], true, false, apt)?;
        let installs = log.lines().filter_map(|line| Some(line.split_once(" install ")?.1));
        let without_paths = |line: &str| {
            line.split(' ').filter(|word| !word.starts_with('/')).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            installs.map(without_paths).collect::<Vec<_>>(),
            [
                "--yes --no-remove --no-install-recommends --simulate package",
                "--yes --no-remove --no-install-recommends --config-file \
                 --target-release bookworm-backports package"
            ]
        );
        Ok(())
    }

    #[test]
    fn each_kind_of_user_gets_the_program_or_the_command() -> Result<()> {
        let all = &["apt-get", "sudo", "env"];
        let install = "apt-get install --no-remove --no-install-recommends package";
        for (outcome, launcher) in
            [(attempt(all, true, false, "")?, "env "), (attempt(all, false, true, "")?, "sudo ")]
        {
            assert!(outcome.lines().all(|line| line.starts_with(launcher)), "{outcome}");
            assert!(
                outcome.ends_with("install --yes --no-remove --no-install-recommends package\n"),
                "{outcome}"
            );
        }
        for (outcome, expected) in [
            (attempt(all, false, false, "")?, format!("Install with:\n    sudo {install}")),
            (attempt(all, false, true, "exit 1")?, format!("Have root run `{install}`")),
            (attempt(&["apt-get"], false, true, "")?, format!("have root run:\n    {install}")),
            (attempt(&[], true, true, "")?, format!("root would run:\n    {install}")),
        ] {
            assert!(outcome.ends_with(&expected), "{outcome}");
        }
        Ok(())
    }
}
