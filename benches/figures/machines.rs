//! Firmware on each machine: whole bring-ups, and the rate of its accesses beside the monitor's.

use crate::board::{Board, Shape, firmware};
use crate::c_image::{ARM1136, Core, EL3, M7, MONITOR};
use crate::c_toolchain::{AARCH64, ARM1136 as ARM11, CORTEX_M7, Processor};
use crate::meshes::{self, MESHES, design};
use crate::process::{cost, save, text};
use crate::support::{self, Build};
use crate::table::{self, at_least, at_most};

/// Each is a read and a write.
const ROUNDS: u32 = 1_000_000;

/// Each built-in machine, its processor, and the flags that fit an image to it.
static MACHINES: [(&str, &Processor, &str); 12] = [
    ("cortex-m7", &CORTEX_M7, "-DWINDOW=0x60000000"),
    (
        "rdn2-scp",
        &CORTEX_M7,
        "-DWINDOW=0x60000000 -Wl,--section-start=.vectors=0x800000,-Ttext=0x800100",
    ),
    ("monitor", &AARCH64, "-DWINDOW=0x140000000"),
    ("el3", &AARCH64, "-DWINDOW=0x140000000"),
    ("el1", &AARCH64, "-DWINDOW=0x140000000"),
    ("arm1136", &ARM11, "-DWINDOW=0x60000000"),
    ("arm1136-r2", &ARM11, "-DWINDOW=0x60000000"),
    ("arm1176", &ARM11, "-DWINDOW=0x60000000"),
    ("arm11-mpcore", &ARM11, "-DWINDOW=0x60000000"),
    ("arm11-ram", &ARM11, "-DWINDOW=0x60000000"),
    ("raspi0", &ARM11, "-DWINDOW=0x60000000"),
    ("kzm", &ARM11, "-DWINDOW=0xc0000000 -Wl,-Ttext=0x80008000"),
];

pub fn measure() {
    example();
    every_machine();
    access_rates();
}

fn example() {
    let example = Build { package: "cmn700-examples", feature: "cortex-m7", ..support::CORTEX_M7 };
    let time = cost(&["run", &text(&example.image("control"))], 0, 5).milliseconds;
    table::start("The example firmware on Cortex-M7, with QEMU's start", "Run | ms | Target");
    println!("| RD-N2 | {time:.0} | {} |", at_most(time, 500.0));
}

fn every_machine() {
    let by_mesh = MESHES.each_ref().map(|mesh| {
        let board = Board::new(design(mesh), Shape::OneChip);
        board.write_header();
        MACHINES.map(|(machine, processor, flags)| {
            let [plan, driver] =
                ["-DVARIANT=0", &format!("-DMEMORY={}", board.memory)].map(|how| {
                    let flags = Vec::from_iter(flags.split(' ').chain([how]));
                    let image = firmware(processor, "bring_up.elf", &flags);
                    let run = ["run", "--machine", machine, "--mesh", &board.mesh, &image];
                    cost(&run, 0, 3).milliseconds
                });
            format!("{plan:.0} / {driver:.0}")
        })
    });
    table::start(
        "A bring-up from C and its read-back, in ms with QEMU's start: by a plan / by the driver",
        &format!("Machine | {}", meshes::columns()),
    );
    for (row, (machine, ..)) in MACHINES.iter().enumerate() {
        println!("| `{machine}` | {} |", by_mesh.each_ref().map(|it| &*it[row]).join(" | "));
    }
}

fn access_rates() {
    table::start("Accesses a second", "Machine | Millions | Times the monitor's | Target");
    let monitor = rate(MONITOR, &[]);
    println!("| `monitor` | {monitor:.2} | | |");
    // The second chip exits at once, so that the first has a host's core to itself.
    let idle = M7.compile("hammer.c", &["-DROUNDS=0"]);
    let system = format!(
        "chip = [{{}}, {{ image = {:?} }}]\n\
         link = [{{ ends = [{{ chip = 0, gateway = 0 }}, {{ chip = 1, gateway = 0 }}] }}]",
        idle.path("firmware.elf")
    );
    let joined = ["--mesh", "rdn2-cfg2", "--system", &save("two-chips.toml", system)];
    for (core, options) in [(EL3, &[][..]), (M7, &[]), (ARM1136, &[]), (M7, &joined)] {
        let (rate, note) = (rate(core, options), if options.is_empty() { "" } else { ", joined" });
        let (machine, ratio) = (core.machine, rate / monitor);
        println!("| `{machine}`{note} | {rate:.2} | {ratio:.1} | {} |", at_least(ratio, 2.0));
    }
}

/// In millions a second, without the time of a run that makes none.
fn rate(core: Core, options: &[&str]) -> f64 {
    let [none, many] = [0, ROUNDS].map(|rounds| {
        let image = core.compile("hammer.c", &["-O2", &format!("-DROUNDS={rounds}")]);
        let path = text(&image.path("firmware.elf"));
        cost(&[&["run", "--machine", core.machine, &path], options].concat(), 0, 3).milliseconds
    });
    f64::from(2 * ROUNDS) / (many - none) / 1e3
}
