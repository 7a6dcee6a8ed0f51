//! Firmware over the plugin: whole bring-ups, and the rate of its accesses beside the monitor's.

use crate::c_image::{ARM1136, Core, EL3, M7, MONITOR};
use crate::process::{cost, save, text};
use crate::support::{Build, CORTEX_M7};
use crate::table::{self, at_least, at_most};

/// Each is a read and a write.
const ROUNDS: u32 = 1_000_000;

pub fn measure() {
    bring_ups();
    access_rates();
}

fn bring_ups() {
    let example = Build { package: "cmn700-examples", feature: "cortex-m7", ..CORTEX_M7 };
    let example = text(&example.image("control"));
    let joined = text(&Build { feature: "exits", ..CORTEX_M7 }.image("joined"));
    let mut system = String::from("mesh = 'rdn2-cfg2'\nchip_stride = 0x400_0000_0000\n");
    for chip in 0..4 {
        // The image's straps: two chips more than two, and its own number.
        system +=
            &format!("[[chip]]\nconstants = [{{ address = 0xc00_0000, value = 0x20{chip} }}]\n");
        for other in 0..chip {
            let end = |chip, gateway| format!("{{ chip = {chip}, gateway = {gateway} }}");
            system += &format!("[[link]]\nends = [{}, {}]\n", end(chip, other), end(other, chip));
        }
    }
    let system = save("four-chips.toml", system);
    table::start("Bring-ups on Cortex-M7, with QEMU's start", "Run | ms | Target");
    let runs: [(_, &[&str], _); 2] = [
        ("RD-N2", &["run", &example], 500.0),
        ("Four joined chips", &["run", "--system", &system, &joined], 2000.0),
    ];
    for (name, arguments, limit) in runs {
        let time = cost(arguments, 0, 5).milliseconds;
        println!("| {name} | {time:.0} | {} |", at_most(time, limit));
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
