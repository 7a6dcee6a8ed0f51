//! Each command on each mesh, and at ten times the input.

use std::iter;

use cmn700::mesh::NodeKind;
use cmn700::model::files::{self, Dump};
use cmn700::model::{Image, Model};

use crate::accesses::bring_up;
use crate::branches::ARM11;
use crate::meshes::design;
use crate::meshes::{self, MESHES};
use crate::process::{Cost, cost, save, text};
use crate::support::{AARCH64, Build};
use crate::table::{self, at_most};
use crate::tour::DRAM;

/// Each command line, and its exit status. The words in capitals stand for files.
const COMMANDS: [(&str, i32); 12] = [
    ("apply --mesh RESET CONFIG --output NEW_DUMP", 0),
    ("show DUMP", 0),
    ("show DUMP --json", 0),
    ("show DUMP --svg PICTURE", 0),
    ("show DUMP --route 0x1000000000", 0),
    ("check DUMP", 0),
    ("diff RESET DUMP", 1),
    ("simulate --mesh DUMP --cold --transactions 200000 --workload stream --plot PICTURE", 0),
    ("simulate --mesh DUMP --cold --transactions 200000 --workload mixed", 0),
    ("simulate --mesh DUMP --cold --transactions 200000 --workload lock", 0),
    ("simulate --mesh DUMP --cold --transactions 200000 --workload shootdown", 0),
    ("run --mesh RESET EXAMPLE", 0),
];

pub fn by_mesh() {
    let example = text(&Build { package: "cmn700-examples", ..AARCH64 }.image("boot"));
    let costs = MESHES.each_ref().map(|mesh| {
        let (model, has_mpam) = (bring_up(design(mesh)), design(mesh).mpam);
        let memory = model.mesh().built(NodeKind::SnF)[0].id();
        let config = format!(
            "memory_targets = [{memory}]\ndram = [{{ base = {DRAM}, size = {DRAM} }}]\n\
             cbusy.limits = [4, 8, 12]"
        );
        let files = [
            ("RESET", meshes::dump(mesh)),
            ("DUMP", save("after.dump", Dump(&model.image()).to_string())),
            ("CONFIG", save("config.toml", config)),
            ("NEW_DUMP", save("output", "")),
            ("PICTURE", save("picture", "")),
            ("EXAMPLE", example.clone()),
        ];
        let path =
            |word| files.iter().find(|(name, _)| *name == word).map_or(word, |it| it.1.as_str());
        COMMANDS.map(|(line, status)| {
            // The example needs MPAM, which a generated mesh may lack.
            let runs = has_mpam || !line.contains("EXAMPLE");
            runs.then(|| cost(&Vec::from_iter(line.split(' ').map(path)), status, 5))
        })
    });
    let columns = format!("Command | {} | Most MiB | Target, ms", meshes::columns());
    table::start("Commands, in milliseconds", &columns);
    for (row, (line, _)) in COMMANDS.into_iter().enumerate() {
        let costs = costs.each_ref().map(|costs| costs[row].as_ref());
        let most =
            |figure: fn(&Cost) -> f64| costs.into_iter().flatten().map(figure).fold(0.0, f64::max);
        let limit = match line {
            // A tenth of what Arm's Python tools take to turn a 12x12 dump into a topology.
            "show DUMP --json" => Some(26.0),
            _ => line.starts_with("run").then_some(1000.0),
        };
        let target = limit.map(|limit| at_most(most(|it| it.milliseconds), limit));
        let times =
            costs.map(|it| it.map_or(String::new(), |it| format!("{:.1}", it.milliseconds)));
        let (times, memory) = (times.join(" | "), most(|it| it.mebibytes));
        println!("| `{line}` | {times} | {memory:.0} | {} |", target.unwrap_or_default());
    }
}

pub fn growth() {
    table::start(
        "Ten times the input",
        "Command | ms | Ten times | MiB | Ten times | Larger ratio (linear is 10)",
    );
    let compare = |name: &str, command: &[&str], inputs: [String; 2]| {
        let [usual, large] = inputs.map(|input| cost(&[command, &[&input]].concat(), 0, 5));
        let ratio =
            (large.milliseconds / usual.milliseconds).max(large.mebibytes / usual.mebibytes);
        println!(
            "| {name} | {:.0} | {:.0} | {:.0} | {:.0} | {ratio:.1} |",
            usual.milliseconds, large.milliseconds, usual.mebibytes, large.mebibytes
        );
    };
    let model = bring_up(design("max12x12"));
    let dumps = [1, 10]
        .map(|times| save(&format!("{times}.dump"), Dump(&padded(&model, times)).to_string()));
    compare("`show`, a 12x12 dump", &["show"], dumps.clone());
    compare("`check`, the same", &["check"], dumps.clone());
    compare("`apply`, the same", &["apply", &save("nothing.toml", String::new()), "--mesh"], dumps);

    let topologies = [1, 10].map(|times| {
        let mut topology: serde_json::Value = files::write_json(&model).parse().unwrap();
        topology["elements"] = iter::repeat_n(topology["elements"][0].take(), times).collect();
        save(&format!("{times}.json"), format!("{topology:#}"))
    });
    compare("`show`, a 12x12 topology", &["show", "--instance=0"], topologies);

    let simulate = ["simulate", "--mesh=rdn2", "--workload=stream", "--cold", "--transactions"];
    compare("`simulate`, 200,000 transactions", &simulate, ["200000", "2000000"].map(Into::into));

    let programs = ["sort_once", "sort_ten_times"].map(|name| text(&ARM11.image(name)));
    compare("`branches`, a sort", &["branches"], programs);
}

/// The registers of `model`, with values at unused offsets that make them `times` as many.
fn padded(model: &Model, times: usize) -> Image {
    let mut image = model.image();
    let nodes: Vec<_> = model.mesh().nodes().iter().filter_map(|node| node.offset()).collect();
    let unused = (0xe000..).step_by(8).flat_map(|at| nodes.iter().map(move |node| node + at));
    unused.take((times - 1) * image.values().count()).for_each(|offset| image.set(offset, 1));
    image
}
