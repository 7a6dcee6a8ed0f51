//! `cargo xtask outside`: uses the committed crate as a stranger would, with no checkout at hand.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::root;
use crate::setup::{self, ARM11};

/// The page that a newcomer follows.
const GUIDE: &str = include_str!("../../docs/testing.md");
/// How the guide depends on the crate.
const GUIDE_SOURCE: &str = r#"path = "../cmn700""#;

pub fn check(sh: &Shell) -> Result<()> {
    setup::machine(sh)?;
    let root = root();
    // Kept between runs, so that the dependencies compile once.
    let builds = &root.join("target/outside");
    sh.set_var("CARGO_TARGET_DIR", builds);
    let example = "-p cmn700-arm11-examples --features arm11 --bin pixels-unrolled".split(' ');
    cmd!(sh, "cargo build --profile firmware --target {ARM11} {example...}").run()?;
    let arm11_image = &builds.join(ARM11).join("firmware/pixels-unrolled");

    let scratch = sh.create_temp_dir()?;
    let scratch = scratch.path();
    sh.change_dir(scratch);
    cmd!(sh, "git clone --quiet {root} checkout").run()?;
    sh.remove_path(builds.join("package"))?;
    cmd!(sh, "cargo package --locked --no-verify --manifest-path checkout/Cargo.toml").run()?;
    let mut archives = sh.read_dir(builds.join("package"))?.into_iter();
    let archive = archives.find(|file| file.extension().is_some_and(|kind| kind == "crate"));
    let archive = &archive.context("cargo made no archive")?;
    let unpack = || {
        sh.create_dir("cmn700")?;
        // `--touch`: the archive's dates are fixed, and cargo would take new sources for old.
        cmd!(sh, "tar --extract --touch --file {archive} -C cmn700 --strip-components=1").run()
    };

    unpack()?;
    cmd!(sh, "cargo install --path cmn700 --features cli --root from-archive").run()?;
    let url = format!("file://{}/checkout", scratch.display());
    cmd!(sh, "cargo install --git {url} cmn700 --features cli --root from-git").run()?;

    // The guide's crate needs sources of its own, but never those that its command was built from.
    sh.remove_path("cmn700")?;
    follow_guide(sh, "from-archive", &format!("git = {url:?}"), arm11_image)?;
    sh.remove_path("checkout")?;
    unpack()?;
    follow_guide(sh, "from-git", GUIDE_SOURCE, arm11_image)?;
    println!("The crate installs and works from its archive and from git");
    Ok(())
}

/// Makes the guide's crate and runs its commands, with the `cmn700` that is under `installed`.
fn follow_guide(sh: &Shell, installed: &str, source: &str, arm11_image: &Path) -> Result<()> {
    let bin = sh.current_dir().join(installed).join("bin");
    let _path = sh.push_env("PATH", format!("{}:{}", bin.display(), sh.var("PATH")?));
    let _dir = sh.push_dir(sh.create_dir(format!("board-{installed}"))?);
    let section = GUIDE.split("\n## ").find(|section| section.starts_with("Your own crate"));
    let mut commands = 0;
    for block in section.context("the guide has no such section")?.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').context("an empty code block")?;
        if language == "sh" {
            cmd!(sh, "sh -ec {text}").run()?;
            commands += 1;
        } else {
            // A file's first line is a comment that names it.
            let name = text.split_whitespace().nth(1).context("a file without a name")?;
            sh.write_file(name, text.replace(GUIDE_SOURCE, source))?;
        }
    }
    ensure!(commands > 0, "the guide runs nothing");
    let profile = cmd!(sh, "{bin}/cmn700 branches --json {arm11_image}").read()?;
    ensure!(profile.contains("mispredicted"), "the profiler printed: {profile}");
    Ok(())
}
