//! A plan that a build script compiled, on a Cortex-M7.

use std::fs;

use cmn700::NodeId;
use cmn700::model::files::read_dump;
use cmn700::model::{Matched, Model};
use tempfile::TempDir;

use crate::support::{Build, CORTEX_M7, run};

const EXAMPLE: Build = Build { package: "cmn700-plan-example", feature: "cortex-m7", ..CORTEX_M7 };

#[test]
fn the_example_maps_the_dram_size_that_it_is_given() {
    let folder = TempDir::new().unwrap();
    let dump = folder.path().join("after.dump");
    let example = run(EXAMPLE.image("rom"), &["--delay=40", "--output", dump.to_str().unwrap()]);
    assert_eq!(example.exits(0).output, "INFO the mesh is up, with 24 GiB of DRAM\n");

    let mut model = Model::new(&read_dump(&fs::read_to_string(dump).unwrap()).unwrap()).unwrap();
    let end = 0x80_0000_0000 + (24 << 30);
    let mut region = |address| model.route(NodeId(0x4c), address).unwrap().region;
    assert_eq!([region(end - 1), region(end)], [Matched::Group(0), Matched::Default]);
}

#[test]
fn on_another_mesh_it_is_refused() {
    let example = run(EXAMPLE.image("rom"), &["--mesh=rdn2-cfg2"]);
    example.exits(1).prints(
        "ERROR the mesh has other nodes or ports than the plan was compiled for\n\
         error: the guest exited with status 1\n",
    );
}
