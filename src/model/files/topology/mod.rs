//! Arm's JSON description of a system's meshes. Keys that are not named here are passed over.
//!
//! The writer leaves out each key whose value the mesh's own file did not state.

mod linux;
mod read;
mod write;

pub use linux::{is_linux_map, read_linux_map};
pub use read::{read_json, read_topologies};
pub use write::{port_name, write_json, write_topology};

use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
struct System {
    #[serde(skip_deserializing)]
    version: u32,
    #[serde(skip_deserializing)]
    generator: &'static str,
    elements: Vec<Element>,
}

#[derive(Deserialize, Serialize)]
struct Element {
    #[serde(rename = "type", skip_deserializing)]
    kind: &'static str,
    #[serde(default)]
    product: String,
    version: Option<Product>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<u8>,
    config: Option<Config>,
}

/// `"CMN-700"`, or in older files `700`.
#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a product such as \"CMN-700\"")]
enum Product {
    Name(String),
    Number(u32),
}

#[derive(Deserialize, Serialize)]
struct Config {
    #[serde(skip_serializing_if = "Option::is_none")]
    mpam_enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chi_version: Option<u8>,
    #[serde(rename = "X")]
    width: u8,
    #[serde(rename = "Y")]
    height: u8,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    extra_ports: Option<bool>,
    xps: Vec<Xp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    rootnode_offset: Option<&'static str>,
}

#[derive(Deserialize, Serialize)]
struct Xp {
    #[serde(rename = "X")]
    x: u8,
    #[serde(rename = "Y")]
    y: u8,
    /// Older files leave it out, and list every port.
    #[serde(skip_serializing_if = "Option::is_none")]
    n_ports: Option<u8>,
    id: Option<u16>,
    #[serde(skip_deserializing)]
    logical_id: u16,
    #[serde(default)]
    ports: Vec<XpPort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dtc: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mcs_east: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mcs_north: Option<u8>,
    #[serde(default, skip_serializing)]
    disabled: bool,
    /// Not zero if Arm's tools did not read some of the crosspoint's nodes.
    #[serde(skip_serializing)]
    skipped: Option<u8>,
}

#[derive(Deserialize, Serialize)]
struct XpPort {
    port: u8,
    /// Older files have `null` for a port that is not in use.
    #[serde(rename = "type")]
    kind: Option<u8>,
    /// The port's first node ID. A port that has this key and no `type` was not captured.
    #[serde(skip_serializing)]
    base_id: Option<u16>,
    #[serde(skip_deserializing)]
    type_s: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cal: Option<Cal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ccs: Option<u8>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pdevices: Option<Vec<Device>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    devices: Option<Vec<DeviceNode>>,
    /// Our own key, for RN-Fs that are fused off. Arm's format has no node for an RN-F.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    harvested: Vec<u16>,
}

/// The devices behind a CAL, or in older files whether there are two.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected the number of devices behind the CAL")]
enum Cal {
    Devices(u8),
    Present(bool),
}

#[derive(Serialize)]
struct Device {
    device_number: u8,
    id: u16,
}

#[derive(Deserialize, Serialize)]
struct DeviceNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u16>,
    #[serde(rename = "type")]
    node_type: u16,
    #[serde(skip_deserializing)]
    type_s: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    logical_id: Option<u16>,
    #[serde(default, skip_serializing)]
    is_external: bool,
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    disabled: bool,
}
