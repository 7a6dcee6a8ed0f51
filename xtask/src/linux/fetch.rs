//! Makes a kernel and a RAM disk from Debian's arm64 packages. Nothing is installed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::setup::debian::Apt;
use crate::setup::{apt, cache};

/// Linux 6.12: older drivers know no HN-S, and lose counts outside the first DTC domain.
const SUITE: &str = "trixie";

/// The directory that holds `kernel`, and `initrd` with busybox, perf and the `arm-cmn` module.
pub fn system(sh: &Shell) -> Result<PathBuf> {
    apt::require(sh, &[("cpio", "cpio"), ("readelf", "binutils"), ("xz", "xz-utils")])?;
    cache::entry(&format!("linux-{SUITE}"), |result, scratch| {
        eprintln!("Fetching Debian's arm64 kernel, busybox and perf");
        let _dir = sh.push_dir(scratch);
        download(sh, scratch)?.unpack(Path::new("unpacked"))?;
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

/// Fetches the packages, with an apt whose whole state lies in `scratch`.
fn download<'a>(sh: &'a Shell, scratch: &Path) -> Result<Apt<'a>> {
    let apt = Apt::bare(sh, scratch, &[SUITE], "arm64")?;
    // The kernel's own package changes its name with every update.
    let configuration = apt.configuration();
    let depends = cmd!(sh, "apt-cache -c {configuration} depends linux-image-arm64").read()?;
    let kernel = depends.split_whitespace().skip(1).find(|word| word.starts_with("linux-image-"));
    let kernel = kernel.context("linux-image-arm64 depends on no kernel")?;
    apt.download_with_dependencies(&["linux-perf"])?;
    apt.download(&[kernel, "busybox-static"])?;
    Ok(apt)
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
