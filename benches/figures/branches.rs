//! `cmn700 branches`: what it finds in the examples, and how fast it and the check for stale code follow a
//! program.

use std::fs;

use crate::process::{Cost, cost, save, text};
use crate::support::{AARCH64, Build, Run, cmn700, start_at};
use crate::table;

pub const ARM11: Build = Build { target: "armv6-none-eabi", feature: "arm11", ..AARCH64 };

fn totals<const N: usize>(image: &str, keys: [&str; N]) -> [f64; N] {
    let report = Run::of(cmn700().args(["branches", "--json", image]));
    keys.map(|key| report.exits(0).number_after(&format!("\"{key}\": ")))
}

pub fn measure() {
    let examples = Build { package: "cmn700-arm11-examples", ..ARM11 };
    table::start("The ARM11 examples", "Image | Branches | Mispredicted | Lost cycles");
    for name in ["pixels-untuned", "pixels-moved", "pixels-unrolled"] {
        let [branches, mispredicted, lost] =
            totals(&text(&examples.image(name)), ["branches", "mispredicted", "lost_cycles"]);
        println!("| `{name}` | {branches} | {mispredicted} | {lost} |");
    }

    let long =
        |symbol| save(symbol, start_at(fs::read(ARM11.image("arm11_long")).unwrap(), symbol));
    let programs = [
        ("A sort, compiled from Rust", text(&ARM11.image("sort_ten_times"))),
        ("A loop of `subs` and `bne`", long("tight_loop")),
        ("Seven nested calls and nothing else", long("nested_calls")),
        ("Copying a word at a time", long("copying")),
        ("One loop of 2000 branches", long("loop_of_2000")),
        ("One loop of 8000", long("loop_of_8000")),
        ("One loop of 40,000", long("loop_of_40000")),
    ];
    let columns = "Program | Instructions | `run` | Target | `branches` | Target | MiB";
    table::start("Instructions, in millions and in millions a second", columns);
    for (name, image) in programs {
        let millions = totals(&image, ["instructions"])[0] / 1e6;
        let checked = cost(&["run", &image], 0, 3);
        let followed = cost(&["branches", &image], 0, 3);
        let rate = |cost: &Cost| millions / cost.milliseconds * 1e3;
        let (checked, rate, memory) = (rate(&checked), rate(&followed), followed.mebibytes);
        let [checked, rate] =
            [checked, rate].map(|it| format!("{it:.0} | {}", table::at_least(it, 50.0)));
        println!("| {name} | {millions:.0} | {checked} | {rate} | {memory:.0} |");
    }
}
