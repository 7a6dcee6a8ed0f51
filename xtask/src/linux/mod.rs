//! `cargo xtask linux`: Debian's stock kernel and perf as clients of the model.

mod fetch;
mod map;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::setup;

pub fn check(sh: &Shell, mesh: &str) -> Result<()> {
    setup::machine(sh)?;
    let system = fetch::system(sh)?;
    let scratch = sh.create_temp_dir()?;
    let (overlay, initrd) = (scratch.path().join("overlay"), scratch.path().join("initrd"));
    sh.write_file(overlay.join("init"), include_str!("init.sh"))?;
    cmd!(sh, "chmod +x {overlay}/init").quiet().run()?;
    let archives = [sh.read_binary_file(system.join("initrd"))?, fetch::archive(sh, &overlay)?];
    sh.write_file(&initrd, archives.concat())?;

    cmd!(sh, "cargo build --features cli").run()?;
    // A mesh file is named from where the user stands.
    sh.change_dir(std::env::current_dir()?);
    let cmn700 = || cmd!(sh, "cargo run --quiet --package cmn700 --features cli --");
    let boot = cmn700().args(["run", "--mesh", mesh, "--cores=2", "--append=quiet"]);
    let boot = boot.arg("--kernel").arg(system.join("kernel")).arg("--initrd").arg(initrd);
    let boot = boot.ignore_status().output()?;
    let console = String::from_utf8_lossy(&boot.stdout).replace('\r', "");
    print!("{console}");
    eprint!("{}", String::from_utf8_lossy(&boot.stderr));
    ensure!(boot.status.success(), "the boot failed or broke a rule");

    ensure!(console.contains("cores: 2\n"), "the second core did not start");
    let topology = serde_json::from_str(&cmn700().args(["show", "--json", mesh]).read()?)?;
    println!("The kernel's map matches the mesh in {} facts", map::compare(&console, &topology)?);
    Ok(())
}
