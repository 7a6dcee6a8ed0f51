//! Builds firmware, and runs the command on it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use object::{Object, ObjectSymbol};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// One build of a firmware package.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Build {
    pub package: &'static str,
    pub target: &'static str,
    pub feature: &'static str,
    pub profile: &'static str,
}

pub const AARCH64: Build = Build {
    package: "cmn700-test-firmware",
    target: "aarch64-unknown-none-softfloat",
    feature: "aarch64",
    profile: "firmware",
};
pub const CORTEX_M7: Build =
    Build { target: "thumbv7em-none-eabi", feature: "cortex-m7", ..AARCH64 };

impl Build {
    /// The ELF file of the binary `name`. The first call makes all of this build's images.
    pub fn image(self, name: &str) -> PathBuf {
        static BUILT: LazyLock<Mutex<HashMap<Build, PathBuf>>> = LazyLock::new(Mutex::default);
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        built.entry(self).or_insert_with(|| self.make()).join(name)
    }

    /// Copies the images out, because the next build for this target may replace them.
    fn make(self) -> PathBuf {
        let Self { package, target, feature, profile } = self;
        let output = Command::new(env!("CARGO"))
            .current_dir(ROOT)
            .args(["build", "--quiet", "--profile", profile, "--target", target])
            .args(["--package", package, "--no-default-features", "--features", feature])
            .arg("--message-format=json-render-diagnostics")
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        assert!(output.status.success(), "cannot build {package}: run `cargo xtask test`");
        let images = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join([target, package, feature, profile].join("/"));
        _ = std::fs::remove_dir_all(&images);
        std::fs::create_dir_all(&images).unwrap();
        for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter() {
            let message: serde_json::Value = message.unwrap();
            if let Some(image) = message["executable"].as_str().map(Path::new) {
                std::fs::copy(image, images.join(image.file_name().unwrap())).unwrap();
            }
        }
        images
    }
}

/// The offset of the entry point in an ELF file's header.
pub const ENTRY: usize = 24;

/// A 32-bit ELF file, made to start at `symbol`.
pub fn start_at(mut elf: Vec<u8>, symbol: &str) -> Vec<u8> {
    let entry = object::File::parse(&*elf).unwrap().symbol_by_name(symbol).unwrap().address();
    elf[ENTRY..][..4].copy_from_slice(&(entry as u32).to_le_bytes());
    elf
}

pub fn cmn700() -> Command {
    Command::new(env!("CARGO_BIN_EXE_cmn700"))
}

/// The major version of the QEMU that the command runs.
#[allow(dead_code, reason = "the benchmarks do not use it")]
pub fn qemu_release() -> u32 {
    Run::of(Command::new("qemu-system-arm").arg("--version")).number_after("version ") as u32
}

/// `cmn700 run OPTIONS IMAGE`.
pub fn run(image: impl AsRef<OsStr>, options: &[&str]) -> Run {
    Run::of(cmn700().arg("run").args(options).arg(image))
}

/// A finished command. Its checks print all the output when they fail.
pub struct Run {
    status: Option<i32>,
    /// Standard output, then standard error.
    pub output: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Self { status: output.status.code(), output: text }
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}", self.output);
        self
    }

    /// The number that first follows `text`.
    #[track_caller]
    pub fn number_after(&self, text: &str) -> f64 {
        let Some((_, rest)) = self.output.split_once(text) else {
            panic!("no {text:?} in:\n{}", self.output)
        };
        rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
    }

    /// Compares all the output, as [`assert_printed`] does.
    #[track_caller]
    pub fn prints(&self, expected: &str) -> &Self {
        assert_printed(&self.output, expected);
        self
    }

    /// Sorts the lines that `is_unordered` picks, and puts them first. Several cores or chips print
    /// in any order.
    pub fn sorted(mut self, is_unordered: impl Fn(&str) -> bool) -> Self {
        let (mut lines, rest): (Vec<_>, Vec<_>) =
            self.output.split_inclusive('\n').partition(|line| is_unordered(line));
        lines.sort();
        self.output = lines.concat() + &rest.concat();
        self
    }
}

/// Compares all of `output`. `expected` may hold the [`PLACEHOLDERS`], and leaves the repository's
/// folder out of its paths.
#[track_caller]
pub fn assert_printed(output: &str, expected: &str) {
    let output = output.replace(&format!("{ROOT}/"), "");
    let escaped = regex_lite::escape(expected);
    let pattern = PLACEHOLDERS.iter().fold(escaped, |text, (name, is)| text.replace(name, is));
    let matches = regex_lite::Regex::new(&format!("^{pattern}$")).unwrap().is_match(&output);
    assert!(matches, "expected:\n{expected}\nbut it printed:\n{output}");
}

/// What stands in an expected output for the things that a compiler or the host chooses.
const PLACEHOLDERS: [(&str, &str); 4] = [
    ("<address>", "0x[0-9a-f]+"),
    ("<number>", "[0-9]+"),
    ("<path>", "[^ :\n]+"),
    // The lines that place an instruction of optimised Rust, down to its outermost function.
    ("<frames>", "    at 0x[0-9a-f]+ in .*(\n    inlined into .*)*"),
];

/// The end of every run whose guest exits with 1.
pub const FAILED: &str = "error: the guest exited with status 1\n";

/// What the image `panics` prints.
pub const PANICKED: &str =
    "ERROR panicked at 'assertion failed: `(left == right)`'\n left: `42`\nright: `41`\n";
