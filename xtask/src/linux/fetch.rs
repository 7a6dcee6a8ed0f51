//! Makes a kernel and a RAM disk from Debian's arm64 packages. Nothing is installed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::setup::{apt, cache};

/// Linux 6.12: older drivers know no HN-S, and lose counts outside the first DTC domain.
const SUITE: &str = "trixie";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// The directory that holds `kernel`, and `initrd` with busybox, perf and the `arm-cmn` module.
pub fn system(sh: &Shell) -> Result<PathBuf> {
    apt::require(sh, &[("cpio", "cpio"), ("readelf", "binutils"), ("xz", "xz-utils")])?;
    cache::entry(&format!("linux-{SUITE}"), |result, scratch| {
        eprintln!("Fetching Debian's arm64 kernel, busybox and perf");
        let _dir = sh.push_dir(scratch);
        for package in download(sh, scratch)? {
            cmd!(sh, "dpkg-deb --extract {package} unpacked").quiet().run()?;
        }
        sh.copy_file(find(sh, "*/boot/vmlinuz-*")?, result.join("kernel"))?;

        let module = find(sh, "*/arm-cmn.ko*")?;
        sh.write_file("root/arm-cmn.ko", cmd!(sh, "xz -dcf {module}").output()?.stdout)?;
        for program in ["busybox", "perf"] {
            add_with_libraries(sh, &find(sh, &format!("*/bin/{program}"))?, "root/bin")?;
        }
        Ok(sh.write_file(result.join("initrd"), archive(sh, Path::new("root"))?)?)
    })
}

/// The files under `directory`, in the kernel's RAM disk format. Archives can be concatenated.
pub fn archive(sh: &Shell, directory: &Path) -> Result<Vec<u8>> {
    let _dir = sh.push_dir(directory);
    let names = cmd!(sh, "find .").read()?;
    Ok(cmd!(sh, "cpio --create --format=newc --owner=0:0").stdin(names).output()?.stdout)
}

/// Runs an apt whose whole state lies in `scratch`. Returns the packages that it fetched.
fn download(sh: &Shell, scratch: &Path) -> Result<Vec<PathBuf>> {
    let source = format!("deb [signed-by={KEYRING}] http://deb.debian.org/debian {SUITE} main\n");
    sh.write_file("sources.list", source)?;
    sh.write_file("status", "")?;
    sh.create_dir("lists/partial")?;
    sh.create_dir("archives/partial")?;
    let dir = scratch.display();
    let options = &[
        format!("-oDir::State={dir}"),
        format!("-oDir::State::status={dir}/status"),
        format!("-oDir::Cache={dir}"),
        format!("-oDir::Etc::SourceList={dir}/sources.list"),
        "-oDir::Etc::SourceParts=/dev/null".into(),
        "-oAPT::Architecture=arm64".into(),
        "-oAPT::Architectures=arm64".into(),
        "-oAPT::Sandbox::User=root".into(),
    ];
    cmd!(sh, "apt-get -q {options...} update --error-on=any").quiet().run()?;
    // The kernel's own package changes its name with every update.
    let depends = cmd!(sh, "apt-cache {options...} depends linux-image-arm64").read()?;
    let kernel = depends.split_whitespace().skip(1).find(|word| word.starts_with("linux-image-"));
    let kernel = kernel.context("linux-image-arm64 depends on no kernel")?;
    cmd!(sh, "apt-get -qq {options...} install --download-only --no-install-recommends linux-perf")
        .quiet()
        .run()?;
    let _dir = sh.push_dir("archives");
    cmd!(sh, "apt-get -q {options...} download {kernel} busybox-static").quiet().run()?;
    let mut files = sh.read_dir(".")?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "deb"));
    Ok(files)
}

fn find(sh: &Shell, pattern: &str) -> Result<PathBuf> {
    let found = cmd!(sh, "find unpacked -path {pattern} -print -quit").read()?;
    (!found.is_empty()).then(|| found.into()).with_context(|| format!("no package has {pattern}"))
}

fn add_with_libraries(sh: &Shell, file: &Path, directory: &str) -> Result<()> {
    sh.copy_file(file, sh.create_dir(directory)?)?;
    let dynamic = cmd!(sh, "readelf --dynamic {file}").read()?;
    let needed = dynamic.lines().filter(|line| line.contains("(NEEDED)"));
    for library in needed.filter_map(|line| line.split(['[', ']']).nth(1)) {
        if !sh.path_exists(format!("root/lib/{library}")) {
            let library = find(sh, &format!("*/aarch64-linux-gnu/{library}"))?;
            add_with_libraries(sh, &library, "root/lib")?;
        }
    }
    Ok(())
}
