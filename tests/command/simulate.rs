//! `cmn700 simulate`.

use serde_json::Value;

use crate::support::*;
use crate::transcript::expect;

const TUNING: &str = r#"
[cbusy]
limits = [8, 16, 24]
write_limits = [4, 8, 12]
source = "memory"
per_partition = true
throttle = { mode = "dynamic", step = 8, window = 128 }
"#;

const MAP: &str = "
dram = [{ base = 0x10_0000_0000, size = 0x10_0000_0000 }]
io = [{ base = 0x10_0000_0000, size = 0x400_0000, target = 0x0 }]
memory_targets = [0x20]
";

fn tuned() -> Folder {
    let off = TUNING.replace(r#""dynamic", step = 8, window = 128"#, r#""off""#);
    Folder::new().with("on.toml", TUNING).with("off.toml", off).with("map.toml", MAP)
}

fn simulate(folder: &Folder, arguments: &str) -> Outcome {
    folder.run(&format!("simulate --mesh rdn2-cfg1 {arguments}"))
}

fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&simulate(folder, &format!("{arguments} --cold --json")).exits(0).stdout)
        .unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Every text of a plot, and then how many shapes have each run's colour.
fn outline(svg: &str) -> String {
    let texts = Vec::from_iter(svg.lines().filter(|line| !line.starts_with('<')));
    let shapes = ["#0072B2", "#D55E00"].map(|colour| svg.matches(colour).count());
    format!("{}\n{shapes:?}", texts.join(" | "))
}

#[test]
fn throttling_cuts_the_retries_of_a_stream() {
    let both = json(&tuned(), "off.toml on.toml --workload stream --transactions 20000");
    assert_eq!([&both[0]["config"], &both[1]["config"]], ["off.toml", "on.toml"]);
    let [off, on] = [0, 1].map(|run| number(&both[run]["memory_retries"]));
    assert!(off > 18_000.0 && on < off / 2.0, "{off} {on}");
}

#[test]
fn a_default_map_is_announced_and_a_given_one_is_used() {
    let folder = tuned();
    expect(
        "simulate-default-map",
        [simulate(&folder, "on.toml --workload stream --transactions 100").exits(0)],
    );

    folder.run("apply --mesh rdn2-cfg1 map.toml --output up.dump").exits(0);
    for arguments in ["rdn2-cfg1 map.toml", "up.dump"] {
        let outcome = folder.run(&format!(
            "simulate --mesh {arguments} --workload stream --transactions 900 --cold --json"
        ));
        let Outcome { stdout, stderr, .. } = outcome.exits(0);
        let run: Value = serde_json::from_str(&stdout).unwrap();
        assert_eq!((stderr.as_str(), &run["default_map"]), ("", &Value::Bool(false)));
        assert_eq!([&run["memory"]["nodes"], &run["memory"]["requests"]], [1, 900]);
    }
}

#[test]
fn each_built_in_workload_shows_its_own_mechanism() {
    for (workload, figure) in
        [("mixed", "cache_hits"), ("lock", "exclusive_failures"), ("shootdown", "snoops")]
    {
        let run = json(&Folder::new(), &format!("--workload {workload} --transactions 4000"));
        assert!(number(&run[figure]) > 0.0 && number(&run["transactions"]) >= 4000.0, "{workload}");
    }
}

#[test]
fn the_seed_and_the_timing_decide_the_run() {
    let run = |more| json(&Folder::new(), &format!("--workload mixed --transactions 2000 {more}"));
    assert_eq!(run("--seed 7"), run("--seed 7"));
    assert_ne!(run("--seed 7")["mean_latency"], run("--seed 8")["mean_latency"]);
    let slow = run("--timing memory=5000 --timing memory_queue=9");
    assert!(number(&slow["mean_latency"]) > 4000.0);
    assert_eq!([&slow["memory"]["depth"], &slow["timing"]["lookup"]], [9, 12]);
}

#[test]
fn a_file_gives_the_groups_and_the_timing() {
    let text = "transactions = 500\n[timing]\nlookup = 50\nsnoop = 7\n\
        [[group]]\npattern = 'atomic'\nrni = [0]\nsize = 64\n\
        [[group]]\npattern = 'stream'\nrnf = [1, 2]\noffset = 0x1000\ncaching = 'none'\n";
    let folder = Folder::new()
        .with("w.toml", text)
        .with("dos.toml", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let run = json(&folder, "--workload w.toml --timing snoop=8");
    assert_eq!(
        [&run["transactions"], &run["timing"]["lookup"], &run["timing"]["snoop"]],
        [500, 50, 8]
    );
    assert!(number(&run["atomic_buffer_stalls"]) > 0.0);
    assert_eq!(run["groups"][1]["cache_hits"], 0);
    assert_eq!(json(&folder, "--workload dos.toml")["cycles"], run["cycles"]);
}

#[test]
fn a_violation_or_a_refusal_exits_with_1() {
    let folder = tuned()
        .with("io.toml", "transactions = 9\n[[group]]\npattern = 'atomic'\nbase = 0x10_0000_0000")
        .with("vm.toml", "transactions = 99\n[[group]]\npattern = 'shootdown'\nvmid = 5")
        .with("filter.toml", "[[dvm.filter]]\nvmid = 5\nrnf = [0, 1]")
        .with("bad.toml", "[cbusy]\nlimits = [8, 16, 99]");
    let runs = [
        ("map.toml --workload io.toml", 1),
        ("--workload vm.toml", 0),
        ("filter.toml --workload vm.toml", 1),
        ("on.toml bad.toml --workload stream", 1),
    ];
    expect(
        "simulate-failed",
        runs.map(|(it, status)| simulate(&folder, &format!("{it} --cold")).exits(status)),
    );
}

#[test]
fn unusable_input_exits_with_2_and_names_the_cause() {
    let group = |line| format!("[[group]]\npattern = 'stream'\n{line}\n");
    let run = |file: &str, arguments: &str| {
        simulate(&Folder::new().with("w.toml", file), &format!("--workload {arguments}")).exits(2)
    };
    let arguments = [
        "steam",
        "w.toml --timing memry=3",
        "w.toml --timing hop=0",
        "w.toml --timing memory=70000",
        "w.toml --transactions 0",
    ];
    let files = ["rnf = [8]", "rnf = []", "size = 100", "sise = 64"]
        .map(group)
        .into_iter()
        .chain([group("outstanding = 65535").repeat(3)]);
    let by_arguments = arguments.into_iter().map(|arguments| run(&group(""), arguments));
    expect(
        "simulate-unusable",
        by_arguments.chain(files.map(|file| run(&file, "w.toml").given(file))),
    );
}

#[test]
fn the_plot_has_a_colour_for_each_configuration_and_keeps_names_as_text() {
    let folder = tuned().with("<a>&.toml", TUNING);
    simulate(
        &folder,
        "off.toml <a>&.toml --workload stream --transactions 20000 --cold --plot p.svg",
    )
    .exits(0);
    expect("plot-stream", [outline(&folder.read("p.svg"))]);
}

/// A slow group with a working set of half the cache, and a fast one that streams.
fn neighbours() -> Folder {
    let workload = "transactions = 30_000\n\
        [[group]]\nname = 'victim'\npattern = 'random'\nrnf = [0]\nsize = 0x8_0000\n\
        outstanding = 4\npartid = 1\n\
        [[group]]\npattern = 'stream'\nrnf = [1, 2, 3]\noffset = 0x100_0000\n\
        size = 0x1000_0000\noutstanding = 64\npartid = 2\n";
    let split = "mpam.partition = [{ id = 1, portions = 0x0fff }, { id = 2, portions = 0xf000 }]";
    let mesh = "like = 'rdn2-cfg1'\nparameters = { cache_kib = 128, queue_depth = 8 }";
    let folder = Folder::new().with("w.toml", workload).with("split.toml", split);
    folder.with("shared.toml", "").with("m.toml", mesh)
}

const NEIGHBOURS: &str = "simulate --mesh m.toml shared.toml split.toml --workload w.toml";

#[test]
fn a_partition_shows_its_settled_effect() {
    let folder = neighbours();
    expect(
        "simulate-partition",
        [NEIGHBOURS.into(), format!("{NEIGHBOURS} --cold")].map(|it| folder.run(&it).exits(0)),
    );
}

#[test]
fn the_default_length_gives_the_figures_of_a_long_run() {
    let runs = |more: &str| -> Value {
        neighbours().run(&format!("{NEIGHBOURS} --json{more}")).exits(0).stdout.parse().unwrap()
    };
    let (default, long) = (runs(""), runs(" --transactions 400000"));
    for (run, group) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        assert_eq!(default[run]["settled"], true);
        for figure in ["throughput", "mean_latency", "p99_latency", "hit_rate"] {
            let [ours, truth] =
                [&default, &long].map(|it| number(&it[run]["groups"][group][figure]));
            let slack = if figure == "hit_rate" { 0.005 } else { 0.0 };
            assert!(
                (ours - truth).abs() <= 0.1 * truth + slack,
                "{run} {group} {figure}: {ours}, not {truth}"
            );
        }
    }
}

#[test]
fn a_noisy_run_goes_on_until_it_is_precise_unless_its_length_is_given() {
    let folder = neighbours();
    let run = |more: &str| {
        let text = folder
            .run(&format!("simulate --mesh m.toml --workload w.toml --json{more}"))
            .exits(0)
            .stdout;
        let run: Value = text.parse().unwrap();
        (
            run["settled"] == true,
            number(&run["groups"][0]["margins"]["means"]) <= 0.1,
            number(&run["transactions"]) > 30_000.0,
        )
    };
    assert_eq!(
        [run(""), run(" --transactions 30000")],
        [(true, true, true), (false, false, false)]
    );
}

#[test]
fn a_shootdown_is_plotted_by_each_machines_rate_latency_and_snoops() {
    let folder = Folder::new()
        .with("all.toml", "")
        .with("filter.toml", "dvm.filter = [{ vmid = 1, rnf = [0, 1] }]");
    simulate(&folder, "all.toml filter.toml --workload shootdown --transactions 2000 --plot p.svg")
        .exits(0);
    expect("plot-shootdown", [outline(&folder.read("p.svg"))]);
}
