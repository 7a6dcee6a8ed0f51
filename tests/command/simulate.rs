//! `cmn700 simulate`.

use serde_json::Value;

use crate::support::*;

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
    simulate(&folder, "on.toml --workload stream --transactions 100")
        .exits(0)
        .complains("on.toml maps no DRAM, so a default map is used")
        .complains("homes: 8, memory nodes: 2")
        .prints("Memory queues")
        .prints("not calibrated");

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
    simulate(&folder, "map.toml --workload io.toml")
        .exits(1)
        .complains("an atomic reached an I/O home");
    simulate(&folder, "--workload vm.toml").exits(0);
    simulate(&folder, "filter.toml --workload vm.toml").exits(1).complains("stale");
    simulate(&folder, "on.toml bad.toml --workload stream").exits(1).complains("bad.toml");
}

#[test]
fn unusable_input_exits_with_2_and_names_the_cause() {
    let group = |line| format!("[[group]]\npattern = 'stream'\n{line}");
    for (file, arguments, cause) in [
        (group(""), "--workload steam", "stream, mixed, lock, shootdown"),
        (group(""), "--workload w.toml --timing memry=3", "unknown field `memry`"),
        (group(""), "--workload w.toml --timing hop=0", "--timing hop=0"),
        (group(""), "--workload w.toml --timing memory=70000", "expected u16"),
        (group(""), "--workload w.toml --transactions 0", "--transactions"),
        (group(""), "--workload w.toml --transactions 1 --plot no/p.svg", "cannot write no/p.svg"),
        (group("rnf = [8]"), "--workload w.toml", "group 1: no RN-F has logical ID 8"),
        (group("rnf = []"), "--workload w.toml", "group 1: it has no requester"),
        (group("size = 100"), "--workload w.toml", "whole lines"),
        (group("sise = 64"), "--workload w.toml", "unknown field `sise`"),
        (
            group("outstanding = 65535").repeat(3).replace("5[", "5\n["),
            "--workload w.toml",
            "in flight",
        ),
    ] {
        let outcome =
            simulate(&Folder::new().with("w.toml", file), arguments).exits(2).complains(cause);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn the_plot_has_a_line_for_each_configuration_and_keeps_names_as_text() {
    let folder = tuned().with("<a>&.toml", TUNING);
    simulate(
        &folder,
        "off.toml <a>&.toml --workload stream --transactions 20000 --cold --plot p.svg",
    )
    .exits(0);
    let svg = folder.read("p.svg");
    assert!(
        svg.contains("&lt;a&gt;&amp;.toml")
            && svg.contains("Throttle limit")
            && svg.ends_with("</svg>\n")
    );
    // One in the legend, and one each for latency, throughput, two queues and the throttle.
    assert_eq!(["#0072B2", "#D55E00"].map(|colour| svg.matches(colour).count()), [6, 6]);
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

#[test]
fn a_partition_shows_its_settled_effect() {
    let hits = |more: &str| {
        let command = "simulate --mesh m.toml shared.toml split.toml --workload w.toml --json";
        let text = neighbours().run(&format!("{command}{more}")).exits(0).stdout;
        let runs: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(
            [&runs[0]["groups"][0]["name"], &runs[0]["groups"][1]["name"]],
            ["victim", "group 2"]
        );
        [0, 1].map(|n| {
            let (run, victim) = (&runs[n], &runs[n]["groups"][0]);
            (
                run["settled"] == true,
                number(&run["transactions"]),
                number(&victim["hit_rate"]) > 0.9,
            )
        })
    };
    assert_eq!(hits(""), [(true, 30_000.0, false), (true, 30_000.0, true)]);
    assert_eq!(hits(" --cold"), [(false, 30_000.0, false); 2]);
}

#[test]
fn a_run_that_is_too_short_to_settle_says_so() {
    let outcome = simulate(&Folder::new(), "--workload shootdown --transactions 10").exits(0);
    assert_eq!(outcome.stderr, "warning: rdn2-cfg1 has not settled; give it more --transactions\n");
}

#[test]
fn a_shootdown_is_plotted_by_its_latency_rate_and_snoops() {
    let folder = Folder::new();
    simulate(&folder, "--workload shootdown --transactions 2000 --plot p.svg").exits(0);
    let svg = folder.read("p.svg");
    let titles: Vec<_> = svg.lines().filter_map(|it| it.strip_prefix("all groups: ")).collect();
    let expected =
        ["latency in cycles", "transactions per 1000 cycles", "snoops for each transaction"];
    assert_eq!(titles, expected);
    assert!(svg.lines().filter(|it| it.parse::<f64>().is_ok()).all(|tick| tick.len() < 7));
}
