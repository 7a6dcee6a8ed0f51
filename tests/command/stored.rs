//! Files as each release read or wrote them. They are never edited: a later release must open them whole.
//!
//! Machine and system files need QEMU, so `tests/target/stored.rs` opens those.

use std::fs;

use crate::support::Folder;
use crate::transcript::expect;

const RELEASES: [&str; 2] = ["0.1", "0.2"];

/// A copy of the files of this release.
fn stored(release: &str) -> Folder {
    let files = fs::read_dir(format!("{}/tests/stored/{release}", env!("CARGO_MANIFEST_DIR")));
    files.unwrap().map(Result::unwrap).fold(Folder::new(), |folder, file| {
        folder.with(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap())
    })
}

#[test]
fn a_stored_dump_loses_no_line() {
    let kinds: [&[&str]; 2] =
        [&["R ", "BANK ", "HARVESTED "], &["R ", "BANK ", "HARVESTED ", "WINDOW "]];
    for (release, kinds) in RELEASES.into_iter().zip(kinds) {
        let folder = stored(release).with("nothing.toml", "");
        folder.run("apply --mesh board.dump nothing.toml --output again.dump").exits(0);
        let (stored, again) = (folder.read("board.dump"), folder.read("again.dump"));
        for kind in kinds {
            let lines = |dump: &str| {
                Vec::from_iter(dump.lines().filter(|it| it.starts_with(kind)).map(String::from))
            };
            assert!(!lines(&stored).is_empty() && lines(&stored) == lines(&again), "{kind}");
        }
    }
}

#[test]
fn a_stored_description_and_topology_give_the_same_nodes() {
    for release in RELEASES {
        let shown = ["show mesh.toml", "show topology.json"].map(|it| stored(release).run(it));
        expect(&format!("stored-{release}-meshes"), shown);
    }
}

#[test]
fn a_stored_configuration_and_workload_still_run() {
    // These lie behind a gateway, and in CXL memory.
    for (release, address) in RELEASES.into_iter().zip(["0x400_0000_0000", "0x480_0000_0000"]) {
        let folder = stored(release);
        folder.run("apply --mesh mesh.toml config.toml --output now.dump").exits(0);
        let route = folder.run(&format!("show now.dump --route {address}"));
        expect(&format!("stored-{release}-route"), [route]);
        folder.run("simulate --mesh now.dump --workload workload.toml --transactions 100").exits(0);
    }
}

#[test]
fn a_stored_plan_leaves_the_registers_that_its_release_did() {
    let folder = stored("0.2");
    folder
        .run("apply --mesh mesh.toml board.plan --dram-size 0x4_0000_0000 --output now.dump")
        .exits(0);
    assert_eq!(folder.run("diff board.dump now.dump").exits(0).stdout, "");
}
