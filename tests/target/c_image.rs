//! Compiles the C programs of `tests/firmware/c` for any core.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{ROOT, Run, cmn700};

#[derive(Clone, Copy, PartialEq)]
pub struct Core {
    /// As a machine file names it.
    pub cpu: &'static str,
    /// Its built-in machine, where that has RAM, and where it has the window.
    pub machine: &'static str,
    pub base: u64,
    pub window: u64,
    tools: &'static str,
    flags: &'static str,
}

pub const EL3: Core = Core {
    cpu: "aarch64",
    machine: "el3",
    base: 0x4020_0000,
    window: 0x1_4000_0000,
    tools: "aarch64-linux-gnu",
    flags: "-mstrict-align -fno-pie -DUNDEFINED=\"0\"",
};
pub const MONITOR: Core = Core { machine: "monitor", ..EL3 };
pub const M7: Core = Core {
    cpu: "cortex-m7",
    machine: "cortex-m7",
    base: 0,
    window: 0x6000_0000,
    tools: "arm-none-eabi",
    flags: "-mcpu=cortex-m7 -DUNDEFINED=\"0xde00\"",
};
pub const ARM1136: Core = Core {
    cpu: "arm1136",
    machine: "arm1136",
    base: 0x8000,
    flags: "-mcpu=arm1136j-s -DUNDEFINED=\"0xe7f000f0\"",
    ..M7
};
pub const ARM1176: Core = Core { cpu: "arm1176", machine: "arm1176", ..ARM1136 };

/// A folder with `firmware.elf` and the same as `firmware.bin`, in which the command runs.
pub struct Image(TempDir);

impl Core {
    pub fn compile(self, file: &str, flags: &[&str]) -> Image {
        let image = Image(tempfile::tempdir().unwrap());
        let (sources, tool) =
            (format!("{ROOT}/tests/firmware/c"), |it| format!("{}-{it}", self.tools));
        let mut gcc = Command::new(tool("gcc"));
        gcc.current_dir(&sources)
            .args("-g -Wall -Werror -Wno-main -ffreestanding -nostdlib -static".split(' '))
            .args("-Timage.ld -Wl,--build-id=none,--no-warn-rwx-segments".split(' '))
            .arg(format!("-fdebug-prefix-map={sources}=c"))
            .arg(format!("-Wl,--defsym=BASE={:#x}", self.base))
            .arg(format!("-DWINDOW={:#x}", self.window))
            .args(self.flags.split(' ').chain(flags.iter().copied()))
            .args(["start.S", file, "-lgcc", "-o"]);
        Run::of(gcc.arg(image.path("firmware.elf"))).exits(0);
        let mut objcopy = Command::new(tool("objcopy"));
        Run::of(objcopy.current_dir(&image.0).args(["-Obinary", "firmware.elf", "firmware.bin"]))
            .exits(0);
        image
    }

    /// `probe.c`, which calls `function`.
    pub fn probe(self, function: &str) -> Image {
        self.compile("probe.c", &[&format!("-DHOW={function}")])
    }
}

impl Image {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, contents: &str) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// `cmn700` with these words.
    pub fn command(&self, words: &str) -> Command {
        let mut command = cmn700();
        command.current_dir(&self.0).args(words.split(' '));
        command
    }

    /// `cmn700 run` with these words.
    pub fn run(&self, words: &str) -> Run {
        Run::of(&mut self.command(&format!("run {words}")))
    }
}

/// `c/FILE:LINE`, for the line of that C file that ends with `comment`.
pub fn line_in(file: &str, comment: &str) -> String {
    let source = fs::read_to_string(format!("{ROOT}/tests/firmware/c/{file}")).unwrap();
    let index = source.lines().position(|line| line.ends_with(&format!("/* {comment} */")));
    format!("c/{file}:{}", index.unwrap() + 1)
}

/// [`line_in`] for `probe.c`.
pub fn line(comment: &str) -> String {
    line_in("probe.c", comment)
}
