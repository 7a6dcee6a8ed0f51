//! Mesh files as they really come, and outputs that name a file which must stay.

use cmn700::model::files::{Dump, built_in};

use crate::support::Folder;

fn dump() -> String {
    Dump(&built_in("rdn2-cfg1").unwrap().image().unwrap()).to_string()
}

/// The dump that `log` is read as, and the warnings.
fn read_back(log: &str) -> (String, String) {
    let folder = Folder::new().with("a.log", log);
    let warnings = folder.run("apply --mesh a.log /dev/null --output b.dump").exits(0).stderr;
    (folder.read("b.dump"), warnings)
}

pub fn logged(text: &str, before: &str, after: &str) -> String {
    text.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

#[test]
fn a_logger_changes_nothing() {
    let dump = dump();
    for (before, after) in [
        ("[  12.345678] ", ""),
        ("CPU 0x1: ", ""),
        ("#12 ", ""),
        ("00:01.234", ""),
        ("NOTICE:", "\r"),
        ("\x1b[32mINFO\x1b[0m cmn: \x1b[1m", "\x1b[0m"),
    ] {
        let log = logged(&format!("i2c R 0x50 0x1\n{dump}i2c R 0x50 0x2"), before, after);
        assert!(read_back(&log) == (dump.clone(), String::new()), "{before}");
    }
}

#[test]
fn other_messages_of_a_log_are_no_part_of_the_dump() {
    let ours = dump();
    // Arm's tools print no last line that would show where the dump ends.
    let arms: String = logged(&ours, "", "")
        .split_inclusive('\n')
        .filter(|it| it.starts_with(['R', 'C']))
        .collect();
    for message in [
        "Bank 0: 0x80000000 2 GiB",
        "Window 0x60000000",
        "harvested 0x28",
        "End 0x80000000",
        "R 0x50 0x1",
        "i2c R 0x50 0x1",
    ] {
        for dump in [&ours, &arms] {
            let log = format!("{message}\n{dump}{message}\n");
            assert!(read_back(&log) == (ours.clone(), String::new()), "{message}");
        }
    }
}

#[test]
fn a_plan_is_never_taken_for_text_nor_a_dump_named_as_one() {
    let folder = Folder::new().with("plan.bin", include_bytes!("../stored/0.2/board.plan"));
    assert_eq!(
        folder.run("apply --mesh rdn2 plan.bin").exits(2).stderr,
        "error: plan.bin: it is a compiled plan, which only `apply` and `show` take, in a file that ends in .plan\n"
    );
    assert_eq!(
        folder.run("apply --mesh rdn2 /dev/null --output a.plan").exits(2).stderr,
        "error: a.plan would not be read as a dump; end it in .dump\n"
    );
}

#[test]
fn of_two_maps_the_last_is_read() {
    let folder = Folder::new().with("a.log", include_str!("linux-map.txt").repeat(2));
    let shown = folder.run("show a.log").exits(0);
    assert_eq!(shown.stderr, "warning: a.log: it holds 2 maps, and the last is used\n");
}

#[test]
fn a_description_is_compared_with_a_real_part_only_in_what_it_holds() {
    // This register is not defined, and the other offsets stand for those of a real part.
    let design = built_in("rdn2-cfg1").unwrap();
    let [own, real] = [design.clone(), design.shuffled(1)].map(|design| {
        let mut image = design.image().unwrap();
        image.set(0x7000, 5);
        Dump(&image).to_string()
    });
    let folder = Folder::new().with("own.dump", own).with("real.dump", real);
    assert_eq!(
        folder.run("diff rdn2-cfg1 own.dump").exits(1).stdout,
        "CFG 0x44:\n  register 0x7000: 0x0 -> 0x5\n"
    );
    assert_eq!(folder.run("diff rdn2-cfg1 real.dump").exits(0).stdout, "");
}

#[test]
fn the_second_mesh_of_a_topology_can_be_compared_with_a_lone_one() {
    let topology = |mesh: &str| -> serde_json::Value {
        Folder::new().run(&format!("show {mesh} --json")).stdout.parse().unwrap()
    };
    let mut both = topology("rdn2");
    both["elements"].as_array_mut().unwrap().push(topology("rdn2-cfg1")["elements"][0].take());
    let folder = Folder::new().with("both.json", both.to_string());
    folder.run("diff both.json rdn2-cfg1 --instance 1").exits(0);
    folder.run("diff both.json rdn2-cfg1 --instance 0").exits(1);
}

#[test]
fn of_two_boots_the_last_is_read() {
    let last = dump();
    let first = last.replace("END", "R 0x140007000 0x0000000000000001\nEND");
    for first in [&first[..], &first[..first.len() - 20], &first[first.find("\nR").unwrap()..]] {
        let line = first.matches('\n').count() + 2;
        let note = format!(
            "warning: a.log: it holds several dumps, and the last is used, from line {line}\n"
        );
        assert!(read_back(&format!("{first}\n{last}")) == (last.clone(), note));
    }
}

#[test]
fn damage_is_refused_with_its_line() {
    let refusal = |name: &str, text: &str| {
        Folder::new().with(name, text).run(&format!("show {name}")).exits(2).stderr
    };
    let (dump, root) = (dump(), "R 0x140000000 0x0000000000440002\n");
    assert_eq!(
        refusal("a", &dump.replace(root, "R 0x140000000 0x000000000044000\n")),
        "error: a: line 3: the value 0x000000000044000 has fewer than a dump's 16 digits, so some were lost\n"
    );
    let values = dump.lines().count() - 3;
    assert_eq!(
        refusal("a", &dump.replace(root, "")),
        format!(
            "error: a: line {}: END counts {values:#x} values, but only {:#x} are here; take the dump again\n",
            values + 2,
            values - 1
        )
    );
    for json in ["{\"name\": 1}", "[1]"] {
        assert_eq!(
            refusal("a.json", json),
            "error: a.json: this JSON has no `elements`, so it is not Arm's topology. A mesh is a .toml \
             description, the .json of Arm's cmn_discover.py, a register dump, or Linux's \
             /sys/kernel/debug/arm-cmn/map\n"
        );
    }
}

#[test]
fn no_output_replaces_an_input_or_another_kind_of_file() {
    let files = [
        ("a.dump", dump()),
        ("empty.toml", String::new()),
        ("notes", "mine".into()),
        ("a.plan", "mine".into()),
        ("b.1.dump", dump()),
        ("two.toml", "chip = [{ mesh = 'b.1.dump' }, { mesh = 'a.dump' }]".into()),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let input = "it is an input of this command";
    let no_dump = "it exists, and is not a register dump as this command writes one";
    let no_picture = "it exists, and is not an SVG picture as this command writes one";
    for (command, output, cause) in [
        ("apply --mesh a.dump empty.toml --output", "./a.dump", input),
        ("apply --mesh a.dump empty.toml --output", "notes", no_dump),
        (
            "plan --mesh a.dump empty.toml --output",
            "a.plan",
            "it exists, and is not a plan as this command writes one",
        ),
        ("run image.elf --mesh a.dump --output", "./a.dump", input),
        ("run image.elf --output", "notes", no_dump),
        ("show a.dump --svg", "a.dump", input),
        ("show rdn2-cfg1 --svg", "a.dump", no_picture),
        ("simulate --mesh a.dump empty.toml --workload lock --plot", "empty.toml", input),
        ("simulate --mesh a.dump --workload lock --plot", "notes", no_picture),
    ] {
        let outcome = folder.run(&format!("{command} {output}")).exits(2);
        assert_eq!(outcome.stderr, format!("error: cannot write {output}: {cause}\n"));
    }
    // Chip 1's dump would replace the mesh of chip 0.
    let refused = folder.run("run image.elf --system two.toml --output b.dump").exits(2);
    assert_eq!(refused.stderr, format!("error: cannot write b.1.dump: {input}\n"));
    assert!(files.iter().all(|(name, text)| folder.read(name) == *text));
}
