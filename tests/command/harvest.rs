//! Harvested parts whose nodes lie at the addresses of a real r3 build, or at shuffled ones.

use cmn700::model::files::{Dump, built_in, read_toml};

use crate::support::Folder;
use crate::transcript::expect;

/// A 3x2 mesh with HN-Ss 0x8, 0x24, 0x28 and 0x44. The last shares its crosspoint with RN-F 0x40.
const REAL: &str = include_str!("real-addresses.dump");

const MAP: &str = "
dram = [{ base = 0x8000_0000, size = 0x8000_0000 }]
io = [{ base = 0x6000_0000, size = 0x1000_0000, target = 0x0 }]
memory_targets = [0x4]
";

fn board(harvested: &str) -> Folder {
    Folder::new().with("real.dump", REAL).with("c.toml", format!("harvested = [{harvested}]{MAP}"))
}

/// `dump` without the registers of the nodes whose addresses start with one of `pages`.
fn lacking(dump: &str, pages: &[&str]) -> String {
    let kept = |line: &&str| !pages.iter().any(|page| line.starts_with(&format!("R {page}")));
    dump.lines().filter(kept).map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_real_build_comes_up_without_a_home_and_reads_back() {
    for harvested in ["0x44", "{ id = 0x44, offsets = [0x20d_0000] }"] {
        let folder = board(harvested);
        let run = folder.run("apply --mesh real.dump c.toml --output up.dump").exits(0);
        let views = ["show up.dump", "check up.dump"].map(|view| folder.run(view).exits(0));
        expect("harvest-real", [run].into_iter().chain(views));
        folder.run("simulate --mesh up.dump --workload stream --transactions 100").exits(0);
        folder.run("apply --mesh up.dump c.toml --output again.dump").exits(0);
        assert!(folder.read("again.dump") == folder.read("up.dump"));
    }
}

#[test]
fn each_home_and_rnf_of_a_real_build_can_be_harvested() {
    for (ids, pages) in [
        ("0x8", &["0x604c"][..]),
        ("0xc", &["0x605a"]),
        ("0x20", &["0x610a"]),
        ("0x24, 0x2c", &["0x610d", "0x615a"]),
        ("0x40, 0x44", &["0x620a", "0x620d"]),
    ] {
        // A dump of the harvested part has nothing of those nodes.
        let folder = board(ids).with("part.dump", lacking(REAL, pages));
        for mesh in ["real.dump", "part.dump"] {
            let run = folder.run(&format!("apply --mesh {mesh} c.toml --output up.dump")).exits(0);
            assert!(!pages.iter().any(|page| run.stdout.contains(page)), "{ids}");
            assert_eq!(folder.run("check up.dump").exits(0).stdout, "0 errors, 0 warnings\n");
        }
    }
}

#[test]
fn a_real_builds_silent_nodes_are_known_by_what_their_crosspoint_lacks() {
    let folder = Folder::new()
        .with("a.dump", lacking(REAL, &["0x620d", "0x615a"]))
        .with("b.dump", lacking(REAL, &["0x6249"]));
    expect(
        "harvest-silent",
        [folder.run("show a.dump").exits(0), folder.run("show b.dump").exits(2)],
    );
}

#[test]
fn show_lists_the_offsets_as_a_configuration_takes_them() {
    let list = |mesh| board("").run(&format!("show {mesh} --offsets")).exits(0);
    expect("harvest-offsets", ["real.dump", "hns-r3"].map(list));

    let image = built_in("rdn2").unwrap().shuffled(7).image().unwrap();
    let folder = Folder::new().with("a.dump", Dump(&image).to_string());
    let listed = folder.run("show a.dump --offsets").exits(0).stdout;
    let some: Vec<_> = listed.lines().step_by(3).collect();
    let folder = folder.with("c.toml", format!("harvested = [\n{}\n]", some.join("\n")));
    folder.run("apply --mesh a.dump c.toml --output b.dump").exits(0);
    assert_eq!(folder.read("b.dump").matches("HARVESTED ").count(), 16);
}

#[test]
fn stated_offsets_must_be_the_meshs() {
    let entries = [
        ("{ id = 0x44, offsets = [0x20a_0000] }", 1),
        ("{ id = 0x44, offsets = [] }", 1),
        ("{ id = 0x44, offsets = [-1] }", 1),
        ("{ id = 0x44, offset = 0x20d_0000 }", 2),
        ("'0x44'", 2),
    ];
    let run = |(entry, status)| {
        board(entry).run("apply --mesh real.dump c.toml").exits(status).given(entry)
    };
    expect("harvest-refused", entries.map(run));
}

#[test]
fn the_external_key_tells_apart_two_maps_on_one_crosspoint() {
    let mesh = r#"
        size = "2x1"
        revision = 3
        crosspoints."0,0" = ["HN-D", "RN-I", "HN-F", "SN-F"]
        crosspoints."1,0" = [{ type = "RN-F", external = true }, { type = "RN-F", external = true }]"#;
    let map = "io = [{ base = 0x1_4000_0000, size = 0x4000_0000, target = 0x0 }]";
    let runs = ["0x20", "0x24"].map(|powered| {
        let config = format!("external = [{powered}]\n{map}");
        let folder = Folder::new().with("m.toml", mesh).with("c.toml", &config);
        folder.run("apply --mesh m.toml c.toml").exits(0).given(config)
    });
    expect("harvest-external", runs);
}

#[test]
fn only_two_dumps_differ_in_where_their_nodes_lie() {
    let mesh = "size = '1x1'\nrevision = 3\ncrosspoints.'0,0' = ['HN-D', 'RN-F']";
    let design = read_toml(mesh).unwrap();
    let dump = |seed| Dump(&design.clone().shuffled(seed).image().unwrap()).to_string();
    let folder = Folder::new().with("a.dump", dump(1)).with("b.dump", dump(2));
    let folder = folder.with("m.toml", mesh);
    expect(
        "diff-pointers",
        [folder.run("diff m.toml a.dump").exits(0), folder.run("diff a.dump b.dump").exits(1)],
    );
}
