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
    for (before, after) in
        [("[  12.345678] ", ""), ("NOTICE:", "\r"), ("\x1b[32mINFO\x1b[0m cmn: \x1b[1m", "\x1b[0m")]
    {
        let log = logged(&format!("i2c R 0x50 0x1\n{dump}i2c R 0x50 0x2"), before, after);
        assert!(read_back(&log) == (dump.clone(), String::new()), "{before}");
    }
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
