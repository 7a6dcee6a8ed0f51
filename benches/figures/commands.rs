//! The time and memory of the command, as a whole process.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, iter};

use cmn700::model::files::{self, Dump};
use cmn700::model::{Design, Image};

use crate::accesses::bring_up;
use crate::support::{AARCH64, Build, Run, cmn700, run};
use crate::table::{self, at_most};

struct Cost {
    milliseconds: f64,
    mebibytes: f64,
}

/// The median time of five runs, and the peak resident size of the command or of its QEMU.
fn cost(arguments: &[&str]) -> Cost {
    let mut times = [(); 5].map(|()| {
        let start = Instant::now();
        let status = cmn700().args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).status();
        assert!(status.unwrap().success(), "cmn700 {arguments:?} failed");
        start.elapsed().as_secs_f64() * 1e3
    });
    times.sort_by(f64::total_cmp);
    let mut time = Command::new("time");
    let peak = Run::of(time.args(["-f", "peak: %M"]).arg(cmn700().get_program()).args(arguments));
    Cost { milliseconds: times[2], mebibytes: peak.number_after("peak: ") / 1024.0 }
}

fn text(path: &Path) -> String {
    path.to_str().unwrap().into()
}

fn save(name: &str, contents: impl ToString) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, contents.to_string()).unwrap();
    text(&path)
}

pub fn trap() {
    let times = run(AARCH64.image("trap_cost"), &[]);
    let empty = times.exits(0).number_after("empty trap: ");
    table::start("A trapped access", "Access | ns | Empty trap, ns | Ratio | Target");
    for access in ["read", "write"] {
        let time = times.number_after(&format!("register {access}: "));
        let ratio = time / empty;
        println!("| {access} | {time} | {empty} | {ratio:.2} | {} |", at_most(ratio, 1.5));
    }
}

pub fn by_mesh() {
    let example = text(&Build { package: "cmn700-examples", ..AARCH64 }.image("boot"));
    let seed = fastrand::u32(..);
    let built_in = |name: &str, python| (name.to_owned(), files::built_in(name).unwrap(), python);
    // With the milliseconds in which Arm's Python tools turn such a dump into a topology.
    let meshes = [
        built_in("rdn2-cfg1", None),
        built_in("rdn2", Some(200.0)),
        built_in("max12x12", Some(260.0)),
        (format!("seed {seed}"), Design::from_seed(seed.into()), None),
    ];
    table::start("Commands", "Mesh | Command | ms | MiB | Target, ms");
    for (name, design, python) in meshes {
        let model = bring_up(design);
        let dump = &save("mesh.dump", Dump(&model.image()));
        let mut commands = vec![
            ("show", vec!["show", dump], None),
            ("show --json", vec!["show", "--json", dump], python),
            ("check", vec!["check", dump], None),
        ];
        // The example needs MPAM, which a generated mesh may lack.
        if files::built_in(&name).is_some() {
            commands.push(("run", vec!["run", "--mesh", &name, &example], Some(1000.0)));
        }
        for (command, arguments, limit) in commands {
            let Cost { milliseconds, mebibytes } = cost(&arguments);
            let target = limit.map(|limit| at_most(milliseconds, limit)).unwrap_or_default();
            let size = model.mesh().geometry();
            println!(
                "| {name}, {size} | `{command}` | {milliseconds:.1} | {mebibytes:.0} | {target} |"
            );
        }
    }
}

pub fn growth() {
    table::start(
        "Ten times the input",
        "Command | ms | Ten times | MiB | Ten times | Larger ratio (linear is 10)",
    );
    let compare = |name: &str, command: &[&str], inputs: [String; 2]| {
        let [usual, large] = inputs.map(|input| cost(&[command, &[&input]].concat()));
        let ratio =
            (large.milliseconds / usual.milliseconds).max(large.mebibytes / usual.mebibytes);
        println!(
            "| {name} | {:.0} | {:.0} | {:.0} | {:.0} | {ratio:.1} |",
            usual.milliseconds, large.milliseconds, usual.mebibytes, large.mebibytes
        );
    };
    let model = bring_up(files::built_in("max12x12").unwrap());
    let dumps = [1, 10].map(|times| save(&format!("{times}.dump"), Dump(&padded(&model, times))));
    compare("`show`, a 12x12 dump", &["show"], dumps);

    let topologies = [1, 10].map(|times| {
        let mut topology: serde_json::Value = files::write_json(&model).parse().unwrap();
        topology["elements"] = iter::repeat_n(topology["elements"][0].take(), times).collect();
        save(&format!("{times}.json"), format!("{topology:#}"))
    });
    compare("`show`, a 12x12 topology", &["show", "--instance=0"], topologies);

    let simulate = ["simulate", "--mesh=rdn2", "--workload=stream", "--transactions"];
    compare("`simulate`, 200,000 transactions", &simulate, ["200000", "2000000"].map(Into::into));

    let sorting = Build { target: "armv6-none-eabi", feature: "sorting", ..AARCH64 };
    let programs = ["sort_once", "sort_ten_times"].map(|name| text(&sorting.image(name)));
    compare("`branches`, a sort", &["branches"], programs.clone());
    let instructions = Run::of(cmn700().args(["branches", "--json", &programs[1]]))
        .number_after("\"instructions\": ");
    println!("\nThe longer sort is {:.0} M instructions.", instructions / 1e6);
}

/// The registers of `model`, with values at unused offsets that make them `times` as many.
fn padded(model: &cmn700::model::Model, times: usize) -> Image {
    let mut image = model.image();
    let nodes: Vec<_> = model.mesh().nodes().iter().filter_map(|node| node.offset()).collect();
    let unused = (0xe000..).step_by(8).flat_map(|at| nodes.iter().map(move |node| node + at));
    unused.take((times - 1) * image.values().count()).for_each(|offset| image.set(offset, 1));
    image
}
