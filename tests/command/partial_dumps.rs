//! Dumps that lack nodes or registers, as Arm's tools print them from a real part.

use cmn700::model::files::built_in;

use crate::support::Folder;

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
        let shown = folder.run("show a.dump").exits(0).complains("taken as harvested: 0x28\n");
        shown.prints("Harvested: HN-F 0x28\n7 homes");
        folder.run("diff rdn2-cfg1 a.dump").exits(1).prints("HN-F 0x28:\n  harvested in a.dump\n");
        folder.run("apply --mesh a.dump c.toml --output b.dump").exits(0).prints(" 7 writes");
        assert_eq!(folder.run("show b.dump").prints("Harvested: HN-F 0x28\n").stderr, "");
    }
}

#[test]
fn an_address_map_without_registers_has_no_power() {
    let folder = dump(|offset| (offset >> 16 == RN_SAM).then_some(Loss::Absent));
    folder.run("show a.dump").exits(0).complains("without power: 0x2c\n").prints("1 external");
    let json = folder.run("show a.dump --json").exits(0).stdout;
    folder.with("a.json", json).run("show a.json").exits(0).prints("8 RN-F");
}

#[test]
fn other_gaps_are_refused_with_what_to_do() {
    let absent = |lost: fn(u32) -> bool| dump(|offset| lost(offset).then_some(Loss::Absent));
    let refusal = |lost| absent(lost).run("show a.dump").exits(2);
    refusal(|offset| offset >> 16 == RN_D).complains("0x1403c0000").complains("`R 0x140020118 ..`");
    absent(|offset| offset >> 16 == RN_D || offset == 0x2_0118).run("show a.dump").exits(0);
    // The home still answers: a line or an MPAM page is lost.
    refusal(|offset| offset == HOME[0] << 16).complains("node at 0x1414c0000 has no identity");
    refusal(|offset| offset >> 16 == HOME[1]).complains("node at 0x1417f0000 has no identity");
    refusal(|offset| offset >= 0x200_0000).complains("crosspoint at 0x142020000");
}

#[test]
fn a_non_secure_dump_says_so_and_can_be_reset() {
    let model = built_in("rdn2-cfg1").unwrap().model().unwrap();
    for loss in [Loss::Absent, Loss::Error] {
        let is_secure = |offset| model.describe(offset).register.is_some_and(|it| it.is_secure());
        let folder = dump(|offset| is_secure(offset).then_some(loss));
        folder.run("check a.dump").exits(0).prints("0 errors");
        folder.run("show a.dump --route 0").exits(2).complains("without Secure access");
        folder.run("apply --mesh a.dump c.toml").exits(0).complains("--reset gives");
        folder.run("apply --mesh a.dump --reset c.toml").exits(0).prints(" 8 writes");
    }
}
