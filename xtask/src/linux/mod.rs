//! `cargo xtask linux`: Debian's stock kernel and perf as clients of the model.

mod fetch;

use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::setup;

/// The node types of homes.
const HN_F: u64 = 5;
const HN_S: u64 = 0x200;

pub fn check(sh: &Shell, mesh: &str) -> Result<()> {
    setup::machine(sh)?;
    let system = fetch::system(sh)?;
    let scratch = sh.create_temp_dir()?;
    let initrd = with_init(sh, &system, scratch.path())?;
    cmd!(sh, "cargo build --features cli").run()?;

    // A mesh file is named from where the user stands.
    sh.change_dir(std::env::current_dir()?);
    let cmn700 = || cmd!(sh, "cargo run --quiet --package cmn700 --features cli --");
    let topology = serde_json::from_str(&cmn700().args(["show", "--json", mesh]).read()?)?;
    let (home_type, last_home) = last_home(&topology).context("the mesh has no home")?;
    let event = if home_type == HN_F { "hnf_pocq_reqs_recvd" } else { "hns_pocq_reqs_recvd_all" };
    let variables = format!("home_type={home_type} home_event={event} last_home={last_home}");

    eprintln!("Booting Linux on {mesh}");
    let boot = cmn700()
        .args(["run", "--mesh", mesh, "--cores=2", &format!("--append=quiet {variables}")])
        .args([Path::new("--kernel"), &system.join("kernel"), Path::new("--initrd"), &initrd])
        .ignore_status()
        .output()?;
    let console = &String::from_utf8_lossy(&boot.stdout).replace('\r', "");
    print!("{console}");
    eprint!("{}", String::from_utf8_lossy(&boot.stderr));
    ensure!(boot.status.success(), "the boot failed or broke a rule");

    let log = scratch.path().join("console.log");
    sh.write_file(&log, console)?;
    let compare = cmn700().arg("diff").arg(&log).arg(mesh).quiet();
    compare.run().context("the kernel's map differs from the mesh")?;
    expect(console, "cores", 2..=2)?;
    // At least the 0.1 s of sleep at 2 GHz, and less than the run's time limit.
    expect(console, "cycles", 200_000_000..600_000_000_000)?;
    expect(console, "requests", 270_003..=270_003)?;
    // Three times 2^47 + 5 is more than the counters hold: only the interrupt keeps it exact.
    expect(console, "overflowed", 422_212_465_065_999..=422_212_465_065_999)?;
    expect(console, "interrupts", 3..=3)?;
    // At least one for each of a hundred processes.
    expect(console, "invalidations", 100..100_000)?;
    println!("Linux's map agrees with the mesh, and perf's counts are right");
    Ok(())
}

/// The node type and logical ID of the last home in a topology of Arm's JSON format.
fn last_home(topology: &Value) -> Option<(u64, u64)> {
    let xps = topology["elements"][0]["config"]["xps"].as_array()?;
    let ports = xps.iter().filter_map(|xp| xp["ports"].as_array()).flatten();
    let nodes = ports.filter_map(|port| port["devices"].as_array()).flatten();
    let nodes = nodes.filter_map(|node| node["type"].as_u64().zip(node["logical_id"].as_u64()));
    nodes.filter(|(kind, _)| [HN_F, HN_S].contains(kind)).max()
}

/// Debian's RAM disk, with our init script added.
fn with_init(sh: &Shell, system: &Path, scratch: &Path) -> Result<PathBuf> {
    let (overlay, initrd) = (scratch.join("overlay"), scratch.join("initrd"));
    sh.write_file(overlay.join("init"), include_str!("init.sh"))?;
    cmd!(sh, "chmod +x {overlay}/init").quiet().run()?;
    let archives = [sh.read_binary_file(system.join("initrd"))?, fetch::archive(sh, &overlay)?];
    sh.write_file(&initrd, archives.concat())?;
    Ok(initrd)
}

/// Checks the number on the console's line `label: number`.
fn expect(
    console: &str,
    label: &str,
    range: impl RangeBounds<u64> + std::fmt::Debug,
) -> Result<()> {
    let text = console.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": "));
    let number = text.and_then(|text| text.parse().ok());
    ensure!(number.is_some_and(|n| range.contains(&n)), "{label} is {text:?}, not in {range:?}");
    Ok(())
}
