//! `cargo xtask outside`: uses the committed crate as a stranger would, with no checkout at hand.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{PushEnv, Shell, cmd};

use crate::root;
use crate::setup::{self, ARM11};

/// The pages that a newcomer follows, each under a name for its crate.
const GUIDES: [(&str, &str); 2] =
    [("mesh", include_str!("../../docs/rust.md")), ("arm11", include_str!("../../docs/arm11.md"))];
/// The one that needs a checkout, and makes no crate.
const C_GUIDE: &str = include_str!("../../docs/c.md");
/// How a guide depends on the crate.
const GUIDE_SOURCE: &str = r#"path = "../cmn700""#;

pub fn check(sh: &Shell) -> Result<()> {
    setup::machine(sh)?;
    setup::c_tools(sh)?;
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

    // A guide's crate needs sources of its own, but never those that its command was built from.
    sh.remove_path("cmn700")?;
    try_command(sh, "from-archive", &format!("git = {url:?}"), arm11_image)?;
    cmd!(sh, "mv checkout cmn700").quiet().run()?;
    try_c_library(sh, "from-archive")?;
    sh.remove_path("cmn700")?;
    unpack()?;
    try_command(sh, "from-git", GUIDE_SOURCE, arm11_image)?;
    println!("The crate installs and works from its archive and from git");
    Ok(())
}

/// Follows each guide, and profiles an image, with the `cmn700` that is under `installed`.
fn try_command(sh: &Shell, installed: &str, source: &str, arm11_image: &Path) -> Result<()> {
    let _path = first_in_path(sh, installed)?;
    for (name, guide) in GUIDES {
        let _dir = sh.push_dir(sh.create_dir(format!("{name}-{installed}"))?);
        follow(sh, guide, source).with_context(|| format!("in the {name} guide"))?;
    }
    let cmn700 = sh.current_dir().join(installed).join("bin/cmn700");
    let profile = cmd!(sh, "{cmn700} branches --json {arm11_image}").read()?;
    ensure!(profile.contains("mispredicted"), "the profiler printed: {profile}");
    Ok(())
}

fn try_c_library(sh: &Shell, installed: &str) -> Result<()> {
    let _path = first_in_path(sh, installed)?;
    let _dir = sh.push_dir(sh.create_dir("c")?);
    follow(sh, C_GUIDE, GUIDE_SOURCE).context("in the C guide")
}

fn first_in_path<'a>(sh: &'a Shell, installed: &str) -> Result<PushEnv<'a>> {
    let bin = sh.current_dir().join(installed).join("bin");
    Ok(sh.push_env("PATH", format!("{}:{}", bin.display(), sh.var("PATH")?)))
}

/// Makes the guide's project, runs its commands, and looks for the output that it shows.
fn follow(sh: &Shell, guide: &str, source: &str) -> Result<()> {
    let section = guide.split("\n## ").find(|section| section.starts_with("Your own "));
    let mut printed = None;
    for block in section.context("it has no such section")?.split("```").skip(1).step_by(2) {
        match block.split_once('\n').context("an empty code block")? {
            ("sh", script) => {
                let output = cmd!(sh, "sh -ec {script}").ignore_status().output()?;
                let text =
                    String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
                ensure!(output.status.success(), "{script}failed:\n{text}");
                printed = Some(text);
            }
            ("text", shown) => {
                let printed = printed.as_deref().unwrap_or_default();
                ensure!(printed.contains(shown), "no {shown:?} in:\n{printed}");
            }
            (_, text) => {
                // A file's first line is a comment that names it.
                let name = text.split_whitespace().nth(1).context("a file without a name")?;
                sh.write_file(name, text.replace(GUIDE_SOURCE, source))?;
            }
        }
    }
    printed.map(drop).context("it runs nothing")
}
