//! Harvested parts whose nodes lie at the addresses of a real r3 build, or at shuffled ones.

use cmn700::model::files::{Dump, built_in};

use crate::support::Folder;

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
        assert!(run.stderr.is_empty() && !run.stdout.contains("0x620d"), "{}", run.stderr);
        run.prints("0x610d0d00 HN-S 0x24").prints("0x620a1100 RN-SAM 0x40");
        folder.run("show up.dump").exits(0).prints("Harvested: HN-S 0x44\n3 homes");
        folder.run("check up.dump").exits(0).prints("0 errors");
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
            folder.run("check up.dump").exits(0).prints("0 errors, 0 warnings");
        }
    }
}

#[test]
fn a_real_builds_silent_nodes_are_known_by_what_their_crosspoint_lacks() {
    let folder = Folder::new().with("a.dump", lacking(REAL, &["0x620d", "0x615a"]));
    let shown = folder.run("show a.dump").exits(0);
    shown.complains("taken as harvested: 0x44\n").complains("without power: 0x2c\n");
    let folder = folder.with("b.dump", lacking(REAL, &["0x6249"]));
    folder.run("show b.dump").exits(2).complains("node at 0x62490000 has no identity");
}

#[test]
fn show_lists_the_offsets_as_a_configuration_takes_them() {
    let shown = board("").run("show real.dump --offsets").exits(0);
    assert_eq!(shown.stderr, "");
    let shown = shown.prints("{ id = 0x44, offsets = [0x20d_0000] }, # HN-S\n");
    shown.prints("{ id = 0xc, offsets = [0x5a_0000] }, # RN-F\n");
    board("").run("show rdn2 --offsets").exits(0).complains("the model's own");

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
    for (offsets, status, message) in [
        ("offsets = [0x20a_0000]", 1, "offsets of 0x44 are [0x20d_0000], not [0x20a_0000]"),
        ("offsets = []", 1, "offsets of 0x44 are [0x20d_0000], not []"),
        ("offsets = [-1]", 1, "harvested.offsets: -1 is negative"),
        ("offset = 0x20d_0000", 2, "unknown field `offset`"),
    ] {
        let folder = board(&format!("{{ id = 0x44, {offsets} }}"));
        folder.run("apply --mesh real.dump c.toml").exits(status).complains(message);
    }
    board("'0x44'")
        .run("apply --mesh real.dump c.toml")
        .exits(2)
        .complains("a node ID, or a table");
}

#[test]
fn the_external_key_tells_apart_two_maps_on_one_crosspoint() {
    let mesh = r#"
        size = "2x1"
        revision = 3
        crosspoints."0,0" = ["HN-D", "RN-I", "HN-F", "SN-F"]
        crosspoints."1,0" = [{ type = "RN-F", external = true }, { type = "RN-F", external = true }]"#;
    let map = "io = [{ base = 0x1_4000_0000, size = 0x4000_0000, target = 0x0 }]";
    for (powered, other) in [("0x20", "0x24"), ("0x24", "0x20")] {
        let config = format!("external = [{powered}]\n{map}");
        let folder = Folder::new().with("m.toml", mesh).with("c.toml", config);
        let run = folder.run("apply --mesh m.toml c.toml").exits(0);
        assert!(
            !run.prints(&format!("RN-SAM {powered} ")).stdout.contains(&format!("RN-SAM {other} "))
        );
    }
}

#[test]
fn only_two_dumps_differ_in_where_their_nodes_lie() {
    let design = built_in("rdn2-cfg1").unwrap();
    let dump = |seed| Dump(&design.clone().shuffled(seed).image().unwrap()).to_string();
    let folder = Folder::new().with("a.dump", dump(1)).with("b.dump", dump(2));
    folder.run("diff rdn2-cfg1 a.dump").exits(0);
    folder.run("diff a.dump b.dump").exits(1).prints("por_mxp_child_pointer");
}
