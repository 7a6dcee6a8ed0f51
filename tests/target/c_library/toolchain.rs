//! Builds the C library, and C programs that link it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::support::{ROOT, Run};

pub struct Processor {
    /// As `cargo xtask c-library` takes it.
    pub name: &'static str,
    compiler: &'static str,
    flags: &'static str,
    library: OnceLock<PathBuf>,
}

pub static CORTEX_M7: Processor = Processor::new(
    "cortex-m7",
    "arm-none-eabi-gcc",
    "-mcpu=cortex-m7 -Wl,--section-start=.vectors=0,-Ttext=0x100,-e,run,-u,vectors",
);
pub static AARCH64: Processor = Processor::new(
    "aarch64",
    "aarch64-linux-gnu-gcc",
    "-mstrict-align -mgeneral-regs-only -static -Wl,-Ttext-segment=0x40200000",
);
/// An ARM11 leaves reset with SCTLR.U clear, so even the test's own accesses must be aligned.
pub static ARM1136: Processor =
    Processor::new("arm1136", "arm-none-eabi-gcc", "-mcpu=arm1136jf-s -mno-unaligned-access");

const STRICT: &str = "-std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wundef -Werror";

impl Processor {
    const fn new(name: &'static str, compiler: &'static str, flags: &'static str) -> Self {
        Self { name, compiler, flags, library: OnceLock::new() }
    }

    /// The folder that holds `libcmn700.a` and `cmn700.h`.
    pub fn library(&self) -> &Path {
        self.library.get_or_init(|| {
            let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c-library").join(self.name);
            let mut cargo = Command::new(env!("CARGO"));
            cargo.current_dir(ROOT).args(["xtask", "c-library", self.name, "--out"]).arg(&out);
            Run::of(&mut cargo).exits(0);
            out
        })
    }

    pub fn compiler(&self) -> Command {
        let mut gcc = Command::new(self.compiler);
        gcc.args(self.flags.split(' '));
        gcc
    }

    /// Makes an `image` of just these functions and kinds, which are named without their prefix.
    pub fn link_calls(&self, calls: &str, image: &Path) {
        let calls: Vec<_> = calls.split(' ').map(|name| format!("cmn700_{name}")).collect();
        let kept = format!("-Wl,-e,{},-u,{}", calls[0], calls.join(",-u,"));
        self.link(&["memory.c", &kept], image);
    }

    /// Makes `image` with no C library, from `arguments` whose files are in `capi/tests/c`.
    pub fn link(&self, arguments: &[&str], image: &Path) {
        let mut gcc = self.compiler();
        gcc.current_dir(sources()).args(STRICT.split(' '));
        gcc.args(["-Os", "-g", "-ffreestanding", "-nostdlib", "-ffunction-sections"]);
        gcc.args(["-fdata-sections", "-Wl,--gc-sections,--fatal-warnings"]).args(arguments);
        gcc.arg("-I").arg(self.library()).arg("-L").arg(self.library());
        Run::of(gcc.args(["-lcmn700", "-lgcc", "-o"]).arg(image)).exits(0);
    }
}

pub fn sources() -> PathBuf {
    Path::new(ROOT).join("capi/tests/c")
}
