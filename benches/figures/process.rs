//! The time and memory of the command, as a whole process.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::support::{Run, cmn700};

pub struct Cost {
    pub milliseconds: f64,
    pub mebibytes: f64,
}

/// The median time of `runs` that exit with `status`, and the peak resident size of the command or
/// of its QEMU.
pub fn cost(arguments: &[&str], status: i32, runs: usize) -> Cost {
    let mut time = Command::new("time");
    let peak = Run::of(time.args(["-f", "peak: %M"]).arg(cmn700().get_program()).args(arguments));
    let mebibytes = peak.exits(status).number_after("peak: ") / 1024.0;
    let mut times = Vec::from_iter((0..runs).map(|_| {
        let start = Instant::now();
        let ended = cmn700().args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).status();
        assert_eq!(ended.unwrap().code(), Some(status), "cmn700 {arguments:?}");
        start.elapsed().as_secs_f64() * 1e3
    }));
    times.sort_by(f64::total_cmp);
    Cost { milliseconds: times[runs / 2], mebibytes }
}

pub fn text(path: &Path) -> String {
    path.to_str().unwrap().into()
}

/// Writes a scratch file, and gives its path.
pub fn save(name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, contents).unwrap();
    text(&path)
}
