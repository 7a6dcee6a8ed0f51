//! Compares the map that the kernel's driver draws with the mesh that it was given.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Statements such as `(1, 0) port 1: HN-F`, which both sides can make.
type Facts = BTreeSet<String>;

/// Both are in Arm's JSON format. Returns how many facts agree.
pub fn compare(drawn: &Value, given: &Value) -> Result<usize> {
    let (drawn, given) = facts(drawn).zip(facts(given)).context("an unexpected topology")?;
    let missing: Vec<_> = given.difference(&drawn).collect();
    let extra: Vec<_> = drawn.difference(&given).collect();
    ensure!(drawn == given, "the kernel's map lacks {missing:?}, and adds {extra:?}");
    Ok(given.len())
}

/// The node type and logical ID of the last home.
pub fn last_home(topology: &Value) -> Option<(u64, u64)> {
    let xps = topology["elements"][0]["config"]["xps"].as_array()?;
    let ports = xps.iter().filter_map(|xp| xp["ports"].as_array()).flatten();
    ports
        .flat_map(homes)
        .filter_map(|home| home["type"].as_u64().zip(home["logical_id"].as_u64()))
        .max()
}

fn homes(port: &Value) -> impl Iterator<Item = &Value> {
    let nodes = port["devices"].as_array().into_iter().flatten();
    nodes.filter(|node| node["type_s"].as_str().is_some_and(is_home))
}

fn is_home(kind: &str) -> bool {
    matches!(kind, "HN-F" | "HN-S")
}

fn facts(topology: &Value) -> Option<Facts> {
    let mut facts = Facts::new();
    for xp in topology["elements"][0]["config"]["xps"].as_array()? {
        let at = format!("({}, {})", xp["X"], xp["Y"]);
        facts.insert(format!("{at} XP #{}", xp["logical_id"]));
        facts.insert(format!("{at} DTC {}", xp["dtc"].as_u64().unwrap_or(0)));
        for port in xp["ports"].as_array()? {
            let at = format!("{at} port {}", port["port"]);
            facts.insert(format!("{at}: {}", port["type_s"].as_str()?));
            for (device, home) in homes(port).enumerate() {
                facts.insert(format!("{at} device {device}: #{}", home["logical_id"]));
            }
        }
    }
    Some(facts)
}

#[test]
fn a_wrong_home_is_named() {
    let with_home = |logical_id: u16| {
        serde_json::json!({"elements": [{"config": {"xps": [
        {"X": 0, "Y": 0, "logical_id": 0, "dtc": 0, "ports": [
            {"port": 0, "type_s": "HN-F", "devices": [{"type_s": "HN-F", "logical_id": logical_id}]}]}]}}]})
    };
    assert_eq!(compare(&with_home(7), &with_home(7)).unwrap(), 4);
    let error = compare(&with_home(6), &with_home(7)).unwrap_err().to_string();
    assert!(error.contains("(0, 0) port 0 device 0: #7"), "{error}");
}
