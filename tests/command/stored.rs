//! Files as each release read or wrote them. They are never edited: a later release must open them whole.

use crate::support::Folder;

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
    let nodes = "4 HN-F, 1 HN-D, 1 HN-I, 1 HN-T, 1 DN, 2 DTC, 2 RN-F, 1 RN-I, 1 RN-D, 3 SN-F, 1 SBSX, 2 CCG";
    for mesh in ["mesh.toml", "topology.json"] {
        release_0_1().run(&format!("show {mesh}")).exits(0).prints(nodes);
    }
}

#[test]
fn a_stored_configuration_and_workload_still_run() {
    let folder = release_0_1();
    folder.run("apply --mesh mesh.toml config.toml --output now.dump").exits(0);
    folder.run("show now.dump --route 0x400_0000_0000").prints("to home agent 4");
    folder.run("simulate --mesh now.dump --workload workload.toml --transactions 100").exits(0);
}
