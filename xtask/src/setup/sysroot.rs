//! Finds or obtains `core` and `alloc` for a target, leaving the toolchain as it is.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{ARM11, cache};

const LIBRARY_SOURCE: &str = "lib/rustlib/src/rust/library";

pub struct Toolchain<'a> {
    sh: &'a Shell,
    sysroot: PathBuf,
    release: String,
    /// Names the compiler in the cache: libraries fit only the build that compiled them.
    id: String,
}

impl<'a> Toolchain<'a> {
    pub fn current(sh: &'a Shell) -> Result<Self> {
        let version = cmd!(sh, "rustc -vV").read()?;
        let field = |key| {
            let value = version.lines().find_map(|line| line.strip_prefix(key));
            value.with_context(|| format!("`rustc -vV` printed no `{key}`"))
        };
        let release = field("release: ")?.to_owned();
        let id = format!("{release}-{:.9}", field("commit-hash: ")?);
        Ok(Self { sh, sysroot: cmd!(sh, "rustc --print sysroot").read()?.into(), release, id })
    }

    /// The sysroot to pass for `target`, or `None` if the toolchain has the target installed.
    pub fn sysroot_for(&self, target: &str) -> Result<Option<PathBuf>> {
        let libraries = Path::new("lib/rustlib").join(target).join("lib");
        if self.sysroot.join(&libraries).exists() {
            return Ok(None);
        }
        let sysroot = cache::entry(&format!("{target}-{}", self.id), |sysroot, scratch| {
            eprintln!("Obtaining core and alloc for {target}");
            let destination = self.sh.create_dir(sysroot.join(&libraries))?;
            // Nobody ships ARMv6 ready built.
            if target != ARM11 {
                match self.download(&format!("rust-std-{target}"), scratch) {
                    Ok(toolchain) => {
                        return Ok(fs::rename(toolchain.join(libraries), destination)?);
                    }
                    Err(error) => eprintln!("rustup cannot supply it ({error}); building it"),
                }
            }
            self.build(target, &destination, scratch)
        });
        sysroot.map(Some).with_context(|| format!("cannot obtain core and alloc for {target}"))
    }

    /// Has rustup add `component` to a stand-in that holds only the toolchain's manifests.
    fn download(&self, component: &str, scratch: &Path) -> Result<PathBuf> {
        let name = self.sysroot.file_name().context("the toolchain has no name")?;
        let stand_in = scratch.join("toolchains").join(name);
        let manifests = self.sh.create_dir(stand_in.join("lib/rustlib"))?;
        for file in self.sh.read_dir(self.sysroot.join("lib/rustlib"))? {
            if file.is_file() {
                self.sh.copy_file(file, &manifests)?;
            }
        }
        cmd!(self.sh, "rustup component add --toolchain {name} {component}")
            .env("RUSTUP_HOME", scratch)
            .env("RUST_BACKTRACE", "0")
            .run()?;
        Ok(stand_in)
    }

    /// The standard library's source: the toolchain's own, else rustup's, else conda-forge's.
    fn source(&self) -> Result<PathBuf> {
        let own = self.sysroot.join(LIBRARY_SOURCE);
        if own.exists() {
            return Ok(own);
        }
        let source = cache::entry(&format!("rust-src-{}", self.id), |source, scratch| {
            let prefix = self.download("rust-src", scratch).or_else(|error| {
                eprintln!("rustup cannot supply rust-src ({error}); trying conda-forge");
                let (prefix, release) = (scratch.join("conda"), &self.release);
                cmd!(self.sh, "micromamba create --yes --no-deps --prefix {prefix}")
                    .args(["--channel", "conda-forge", &format!("rust-src={release}")])
                    .run()
                    .map(|()| prefix)
            })?;
            Ok(fs::rename(prefix.join(LIBRARY_SOURCE), source)?)
        });
        source.context("no rust-src: add it to the toolchain, or install rustup or micromamba")
    }

    fn build(&self, target: &str, destination: &Path, scratch: &Path) -> Result<()> {
        let source = self.source()?;
        let sh = self.sh;
        let _dir = sh.push_dir(scratch);
        sh.write_file("src/lib.rs", "#![no_std]")?;
        sh.write_file(
            "Cargo.toml",
            "package = { name = 'sysroot', edition = '2024' }\n[workspace]",
        )?;
        cmd!(sh, "cargo build --release -Zbuild-std=core,alloc --target {target} --target-dir out")
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", source)
            // Link-time optimisation needs the bitcode.
            .env("CARGO_ENCODED_RUSTFLAGS", "-Cembed-bitcode=yes")
            .run()?;
        for file in sh.read_dir(format!("out/{target}/release/deps"))? {
            if file.extension().is_some_and(|extension| extension == "rlib") {
                sh.copy_file(file, destination)?;
            }
        }
        Ok(())
    }
}
