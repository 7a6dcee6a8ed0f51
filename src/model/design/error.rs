//! Why a design cannot be built.

use crate::hw::mesh::{DiscoveryError, Geometry, NodeKind};
use crate::hw::regs::Revision;

/// No CMN-700 fits the description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum DesignError {
    #[error("base {0:#x} must be a multiple of 64 KiB, below 2^52")]
    Base(u64),
    #[error("{name} is {value}, but must be {min} to {max}")]
    Parameter { name: &'static str, value: u16, min: u16, max: u16 },
    #[error("{name} is {value}, but must be a power of two from {min} to {max}")]
    NoPowerOfTwo { name: &'static str, value: u16, min: u16, max: u16 },
    #[error("cache_kib is {kib}, but on {revision} must be one of {allowed:?}")]
    CacheSize { kib: u16, revision: Revision, allowed: &'static [u16] },
    #[error("crosspoint ({x},{y}) lies outside a {geometry} mesh")]
    Outside { x: u8, y: u8, geometry: Geometry },
    #[error("crosspoint ({x},{y}) has {ports} ports, but can have 1 to {most}")]
    PortCount { x: u8, y: u8, ports: usize, most: u8 },
    #[error("crosspoint ({x},{y}) has {nodes} nodes, but can list {most}")]
    NodeCount { x: u8, y: u8, nodes: usize, most: u16 },
    #[error("crosspoint ({x},{y}) reports to DTC {dtc}, which the mesh lacks")]
    NoSuchDtc { x: u8, y: u8, dtc: u8 },
    #[error("crosspoint ({x},{y}) has a link with {slices} credited slices, but 15 is the most")]
    Slices { x: u8, y: u8, slices: u8 },
    #[error("port {port} of crosspoint ({x},{y}) {problem}")]
    Port { x: u8, y: u8, port: u8, problem: PortProblem },
    #[error("a mesh needs exactly one HN-D, and this has {0}")]
    HnDCount(usize),
    #[error("a mesh can have four DVM nodes, and this has {0}")]
    DnCount(usize),
    #[error(transparent)]
    Undiscoverable(#[from] DiscoveryError),
}

/// What is wrong with one port of a design.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum PortProblem {
    #[error("has device type {0:#x}, which no CMN-700 has")]
    UnknownType(u8),
    #[error("has {devices} devices, but can have 1 to {most}")]
    DeviceCount { devices: u8, most: u8 },
    #[error("has {given} logical IDs for {devices} devices")]
    LogicalIdCount { given: usize, devices: u8 },
    #[error("reuses logical ID {logical_id} for a second {kind}")]
    LogicalIdTaken { kind: NodeKind, logical_id: u16 },
    #[error("needs logical ID {logical_id} for its {kind}, but those end at {last}")]
    LogicalIdRange { kind: NodeKind, logical_id: u16, last: u16 },
    #[error("is marked external, but has no RN-SAM that could be")]
    NothingExternal,
    #[error("cannot have that part: only a single CCG has an RN-I, and only a single HN-T a DN")]
    NoSuchExtra,
    #[error("has a node on device {0}, which its node IDs cannot address")]
    NoSuchDevice(u8),
    #[error("has {0} credited slices, but 15 is the most")]
    Slices(u8),
}

impl DesignError {
    /// The X and Y of the crosspoint at fault, if one is.
    pub const fn crosspoint(&self) -> Option<(u8, u8)> {
        match *self {
            Self::Outside { x, y, .. }
            | Self::PortCount { x, y, .. }
            | Self::NodeCount { x, y, .. }
            | Self::NoSuchDtc { x, y, .. }
            | Self::Slices { x, y, .. }
            | Self::Port { x, y, .. } => Some((x, y)),
            _ => None,
        }
    }
}
