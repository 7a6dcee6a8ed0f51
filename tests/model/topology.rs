//! Arm's JSON.

use crate::support::*;
use crate::transcript::expect;
use cmn700::Revision::*;
use cmn700::mesh::NodeKind;
use cmn700::model::Design;
use cmn700::model::files::{read_json, write_json};
use serde_json::{Value, json};

fn small_json() -> Value {
    serde_json::from_str(&write_json(&small_model(R3))).unwrap()
}

#[test]
fn it_is_written_in_arms_form() {
    let mut system = small_json();
    let crosspoints = system["elements"][0]["config"]["xps"].take();
    let config = json!({
        "mpam_enabled": true, "chi_version": 5, "X": 2, "Y": 2, "extra_ports": true, "xps": null,
        "base": "0x140000000", "rootnode_offset": "0x0",
    });
    let element = json!({
        "type": "interconnect", "product": "CMN", "version": "CMN-700", "revision": 3, "config": config,
    });
    assert_eq!(system["elements"], json!([element]));
    let processors = json!({
        "port": 1, "type": 25, "type_s": "RN-F_E_E", "cal": 2, "ccs": 0,
        "pdevices": [{ "device_number": 0, "id": 4 }, { "device_number": 1, "id": 5 }],
        "devices": [{ "id": 4, "type": 15, "type_s": "RN-SAM" }],
    });
    assert_eq!(crosspoints[0]["ports"][1], processors);
    assert_eq!(
        [&crosspoints[1]["Y"], &crosspoints[1]["id"], &crosspoints[1]["logical_id"]],
        [1, 8, 2]
    );
}

/// Arm's `cmn_discover.py` lists the same for a dump of this mesh.
#[test]
fn a_gateways_link_agent_is_a_device_of_its_port() {
    let model = model("server-r3");
    let system: Value = serde_json::from_str(&write_json(&model)).unwrap();
    assert_eq!(
        system["elements"][0]["config"]["xps"][6]["ports"][0]["pdevices"],
        json!([{ "device_number": 0, "id": 0x80 }, { "device_number": 1, "id": 0x81 }])
    );
}

#[test]
fn generated_meshes_survive_the_round_trip() {
    for seed in 0..12 {
        let text = write_json(&Design::from_seed(seed).model().unwrap());
        assert!(write_json(&read_json(&text).unwrap()[0].model().unwrap()) == text, "seed {seed}");
    }
}

#[test]
fn the_files_own_nodes_and_numbers_are_kept() {
    let mut system = small_json();
    system["date"] = json!(1.5e9);
    system["elements"][0]["version"] = json!(700);
    // The main DVM node, numbered like no built-in one.
    system["elements"][0]["config"]["xps"][0]["ports"][0]["devices"][1]["logical_id"] = json!(9);
    let crosspoint = &mut system["elements"][0]["config"]["xps"][2];
    crosspoint["mcs_north"] = json!(2);
    crosspoint["ports"] = json!([
        { "port": 0, "type": 14, "cal": true, "devices": [
            { "id": 0x20, "type": 5, "logical_id": 9 }, { "id": 0x21, "type": 5, "logical_id": 4 }] },
        { "port": 1, "type": null },
    ]);
    crosspoint.as_object_mut().unwrap().remove("n_ports");
    system["elements"][0]["config"]["mpam_enabled"] = json!(null);
    system["elements"].as_array_mut().unwrap().push(json!({ "type": "memory" }));
    let model = read_json(&format!("\u{feff}{system}")).unwrap()[0].model().unwrap();
    let homes: Vec<_> = model.mesh().homes().map(|home| (home.id().0, home.logical_id())).collect();
    assert_eq!(homes, [(0x21, 4), (0x20, 9)]);
    assert_eq!(model.mesh().all(NodeKind::MpamSecure).count(), 0);
    assert_eq!(model.image().get(0x102_0040), 2);
    assert_eq!(node(&model, NodeKind::Dn, 0).logical_id(), 9);
}

#[test]
fn a_fault_has_its_cause() {
    let edits = [
        ("/version", json!("CMN-600")),
        ("/revision", json!(7)),
        ("/product", json!("CCN")),
        ("/config/X", json!(13)),
        ("/config/X", json!("2")),
        ("/config/X", json!(3)),
        ("/config/base", json!("here")),
        ("/config/xps/1/id", json!(16)),
        ("/config/xps/1/ports/1/port", json!(2)),
        ("/config/xps/1/ports/1/port", json!(0)),
        ("/config/xps/2/dtc", json!(3)),
        ("/config/xps/0/ports/0/type", json!(9)),
        ("/config/xps/1/ports/0/devices/0/id", json!(12)),
    ];
    let faults = edits.map(|(pointer, value)| {
        let mut system = small_json();
        *system["elements"][0].pointer_mut(pointer).unwrap() = value.clone();
        format!("{pointer} = {value}\n  {}", read_json(&format!("{system:#}")).unwrap_err())
    });
    expect("topology-faults", faults);
}

#[test]
fn what_was_not_working_or_not_seen_is_not_taken_as_working() {
    let read = |pointer: &str, key: &str, value| {
        let mut system = small_json();
        let xps = &mut system["elements"][0]["config"]["xps"];
        xps.pointer_mut(pointer).unwrap()[key] = value;
        read_json(&system.to_string()).map(|designs| designs[0].model().unwrap())
    };
    let model = read("/2/ports/0/devices/0", "disabled", json!(true)).unwrap();
    assert!(model.mesh().homes().map(|home| home.id().0).eq([0x21]));
    assert_eq!(model.image().harvested, [cmn700::NodeId(0x20)]);

    let model = read("/0/ports/1/devices/0", "is_external", json!(true)).unwrap();
    assert!(model.mesh().all(NodeKind::External).map(|sam| sam.id().0).eq([0x4]));
    assert!(read("/1", "skipped", json!(0)).is_ok());
    let edits = [
        ("/0/ports/1/devices/0", "disabled", json!(true)),
        ("/1", "disabled", json!(true)),
        ("/1", "skipped", json!(1)),
    ];
    let faults = edits.map(|(pointer, key, value)| read(pointer, key, value).err().unwrap());
    let mut system = small_json();
    system["elements"][0]["config"]["xps"][1]["ports"][0] = json!({ "port": 0, "base_id": 8 });
    expect("topology-unseen", faults.into_iter().chain(read_json(&system.to_string()).err()));
}
