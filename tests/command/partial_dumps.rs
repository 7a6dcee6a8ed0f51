//! Dumps that lack nodes or registers, as Arm's tools print them from a real part.

use cmn700::model::files::built_in;

use crate::support::Folder;
use crate::transcript::expect;

/// The pages of HN-F 0x28 and its two MPAM nodes, of RN-F 0x2c's RN-SAM, and of RN-D 0x4.
const HOME: [u32; 3] = [0x14c, 0x17f, 0x17e];
const RN_SAM: u32 = 0x15a;
const RN_D: u32 = 0x3c;

/// A folder with `a.dump` of `rdn2-cfg1`. For each offset, `lost` gives what replaces its line.
fn dump(lost: impl Fn(u32) -> Option<Loss>) -> Folder {
    let image = built_in("rdn2-cfg1").unwrap().image().unwrap();
    let lines = image.values().map(|(offset, value)| {
        let address = image.base() + u64::from(offset);
        match lost(offset) {
            None => format!("R {address:#x} {value:#018x}\n"),
            Some(Loss::Error) => format!("R {address:#x} ERROR\n"),
            Some(Loss::Absent) => String::new(),
        }
    });
    Folder::new()
        .with("a.dump", lines.collect::<String>())
        .with("c.toml", "cbusy.limits = [1, 2, 3]")
}

/// The `R` lines of a dump.
fn registers(folder: &Folder, name: &str) -> Vec<String> {
    folder.read(name).lines().filter(|line| line.starts_with("R ")).map(String::from).collect()
}

#[derive(Clone, Copy)]
enum Loss {
    Absent,
    Error,
}

#[test]
fn a_home_without_registers_is_harvested() {
    for (pages, loss) in
        [(&HOME[..], Loss::Absent), (&HOME, Loss::Error), (&HOME[..1], Loss::Absent)]
    {
        let folder = dump(|offset| pages.contains(&(offset >> 16)).then_some(loss));
        // What was only assumed stays so in a dump that is written.
        let commands = [
            "show a.dump",
            "diff rdn2-cfg1 a.dump",
            "apply --mesh a.dump c.toml --output b.dump",
            "diff rdn2-cfg1 b.dump",
        ];
        expect("partial-home", commands.map(|command| folder.run(command)));

        let folder = folder.with("fuses.toml", "harvested = [0x28]");
        folder.run("apply --mesh a.dump fuses.toml --output b.dump").exits(0);
        assert_eq!(folder.run("check b.dump").stderr, "");
    }
}

#[test]
fn an_address_map_without_registers_has_no_power() {
    let folder = dump(|offset| (offset >> 16 == RN_SAM).then_some(Loss::Absent));
    let json = folder.run("show a.dump --json").exits(0).stdout;
    let folder = folder.with("a.json", json);
    let commands = ["show a.dump", "show a.json", "apply --mesh a.dump /dev/null --output b.dump"];
    expect("partial-map", commands.map(|command| folder.run(command).exits(0)));
    assert_eq!(registers(&folder, "b.dump"), registers(&folder, "a.dump"));
}

#[test]
fn other_gaps_are_refused_with_what_to_do() {
    let absent = |lost: fn(u32) -> bool| dump(|offset| lost(offset).then_some(Loss::Absent));
    let refusal = |what, lost| absent(lost).run("show a.dump").exits(2).given(what);
    expect(
        "partial-refused",
        [
            refusal("no RN-D", |offset| offset >> 16 == RN_D),
            refusal("a home without its first line", |offset| offset == HOME[0] << 16),
            refusal("a home without an MPAM page", |offset| offset >> 16 == HOME[1]),
            refusal("only the first crosspoints", |offset| offset >= 0x200_0000),
        ],
    );
    absent(|offset| offset >> 16 == RN_D || offset == 0x2_0118).run("show a.dump").exits(0);
}

#[test]
fn an_unreadable_register_is_neither_judged_nor_written_as_zero() {
    let cbusy_limits = HOME[0] << 16 | 0xa18;
    let folder = dump(|offset| (offset == cbusy_limits).then_some(Loss::Error));
    let commands = [
        "diff rdn2-cfg1 a.dump",
        "apply --mesh a.dump /dev/null --output b.dump",
        "apply --mesh a.dump --reset /dev/null",
    ];
    expect("partial-error", commands.map(|command| folder.run(command).exits(0)));
    assert!(registers(&folder, "b.dump").contains(&"R 0x1414c0a18 ERROR".into()));

    // With a value, this line of a running mesh is a fault. Without one, it is not judged.
    let board = format!("{}/tests/reference/rdn2-cfg1.toml", env!("CARGO_MANIFEST_DIR"));
    folder.run(&format!("apply --mesh rdn2-cfg1 {board} --output up.dump")).exits(0);
    let up = folder.read("up.dump");
    let region = up.lines().find(|line| line.starts_with("R 0x1415a0e00 ")).unwrap();
    for (value, status) in [("0x0000000000000000", 1), ("ERROR", 0)] {
        let changed = up.replace(region, &format!("R 0x1415a0e00 {value}"));
        Folder::new().with("a.dump", changed).run("check a.dump").exits(status);
    }

    // Nothing rests on a register that the crate does not define, so that may stay unknown.
    let whole = dump(|_| None).read("a.dump");
    let folder = Folder::new()
        .with("a.dump", format!("{whole}R 0x140007000 ERROR\n"))
        .with("known.dump", format!("{whole}R 0x140007000 0x5\n"));
    assert_eq!(folder.run("apply --mesh a.dump /dev/null --output b.dump").exits(0).stderr, "");
    assert_eq!(registers(&folder, "b.dump"), registers(&folder, "a.dump"));
    folder.run("diff known.dump b.dump").exits(0);
}

#[test]
fn nothing_is_shown_that_rests_on_an_unreadable_register() {
    let board = format!("{}/tests/reference/rdn2-cfg1.toml", env!("CARGO_MANIFEST_DIR"));
    let folder = Folder::new();
    folder.run(&format!("apply --mesh rdn2-cfg1 {board} --output up.dump")).exits(0);
    // These are a hashed range of RN-F 0x2c, and the CBusy limits of HN-F 0x28.
    let lost = ["R 0x1415a0e00", "R 0x1414c0a18"];
    let up = folder.read("up.dump");
    let lines = up.lines().map(|line| match lost.iter().find(|&it| line.starts_with(it)) {
        Some(register) => format!("{register} ERROR\n"),
        None => format!("{line}\n"),
    });
    let folder = folder.with("a.dump", lines.collect::<String>());
    let commands = [
        ("show a.dump", 0),
        ("show a.dump --route 0x140000000 --from 0x2c", 2),
        ("show a.dump --route 0x140000000 --from 0x4", 0),
        ("show a.dump --route 0x80000000 --from 0x4", 0),
    ];
    let mut runs = Vec::from(commands.map(|(command, status)| folder.run(command).exits(status)));
    let route = |line: u64| folder.run(&format!("show a.dump --route {:#x} --from 0x4", line << 6));
    runs.extend((0x200_0000..0x200_0008).map(route).find(|run| run.stdout.is_empty()));
    expect("partial-shown", runs);
}

#[test]
fn errors_for_secure_registers_hide_no_finding_of_a_non_secure_dump() {
    let model = built_in("rdn2-cfg1").unwrap().model().unwrap();
    let is_secure = |offset| model.describe(offset).register.is_some_and(|it| it.is_secure());
    let hidden = dump(|offset| is_secure(offset).then_some(Loss::Error)).read("a.dump");
    // The Non-secure record of HN-F 0x28 is valid, and holds an uncorrected error.
    let folder = Folder::new().with("a.dump", format!("{hidden}R 0x1414c3110 0x60000000\n"));
    expect("partial-logged-error", [folder.run("check a.dump").exits(1)]);
}

#[test]
fn a_non_secure_dump_answers_only_what_it_holds_and_is_modelled_from_reset() {
    let model = built_in("rdn2-cfg1").unwrap().model().unwrap();
    for loss in [Loss::Absent, Loss::Error] {
        let is_secure = |offset| model.describe(offset).register.is_some_and(|it| it.is_secure());
        let folder = dump(|offset| is_secure(offset).then_some(loss));
        let commands = [
            ("check a.dump", 0),
            ("show a.dump", 0),
            ("show a.dump --route 0", 2),
            ("diff rdn2-cfg1 a.dump", 0),
            ("apply --mesh a.dump /dev/null --output b.dump", 0),
            ("diff rdn2-cfg1 b.dump", 0),
            ("apply --mesh a.dump --reset /dev/null --output b.dump", 0),
            // So the default targets and the DVM domain are back too.
            ("diff rdn2-cfg1 b.dump", 0),
        ];
        expect(
            "partial-non-secure",
            commands.map(|(command, status)| folder.run(command).exits(status)),
        );
    }
}
