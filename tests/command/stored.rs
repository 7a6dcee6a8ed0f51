//! Files as each release read or wrote them. They are never edited: a later release must open them whole.

use crate::support::Folder;
use crate::transcript::expect;

fn release_0_1() -> Folder {
    Folder::new()
        .with("mesh.toml", include_str!("../stored/0.1/mesh.toml"))
        .with("topology.json", include_str!("../stored/0.1/topology.json"))
        .with("config.toml", include_str!("../stored/0.1/config.toml"))
        .with("workload.toml", include_str!("../stored/0.1/workload.toml"))
        .with("board.dump", include_str!("../stored/0.1/board.dump"))
}

#[test]
fn a_stored_dump_loses_no_line() {
    let folder = release_0_1().with("nothing.toml", "");
    folder.run("apply --mesh board.dump nothing.toml --output again.dump").exits(0);
    let (stored, again) = (folder.read("board.dump"), folder.read("again.dump"));
    for kind in ["R ", "BANK ", "HARVESTED "] {
        let lines = |dump: &str| {
            Vec::from_iter(dump.lines().filter(|it| it.starts_with(kind)).map(String::from))
        };
        assert!(!lines(&stored).is_empty() && lines(&stored) == lines(&again), "{kind}");
    }
}

#[test]
fn a_stored_description_and_topology_give_the_same_nodes() {
    expect(
        "stored-meshes",
        ["show mesh.toml", "show topology.json"].map(|it| release_0_1().run(it).exits(0)),
    );
}

#[test]
fn a_stored_configuration_and_workload_still_run() {
    let folder = release_0_1();
    folder.run("apply --mesh mesh.toml config.toml --output now.dump").exits(0);
    expect("stored-route", [folder.run("show now.dump --route 0x400_0000_0000").exits(0)]);
    folder.run("simulate --mesh now.dump --workload workload.toml --transactions 100").exits(0);
}
