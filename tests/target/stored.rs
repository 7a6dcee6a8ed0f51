//! The machine and system files that each release read. A later release must open them unchanged.

use crate::c_image::M7;
use crate::support::{ROOT, Run};

#[test]
fn a_stored_system_runs_on_its_stored_machine() {
    let system = format!("{ROOT}/tests/stored/0.2/system.toml");
    let image = M7.probe("read_root");
    let mut run = image.command("run firmware.bin --system");
    let run = Run::of(run.arg(system)).sorted(|line| line.starts_with("chip "));
    run.exits(0).prints("chip 0: root 00000002\nchip 1: root 00000002\n");
}
