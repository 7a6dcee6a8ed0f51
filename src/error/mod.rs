//! What the driver can refuse or report.

mod setting;
mod step;

pub use crate::range::RangeProblem;
pub use setting::Setting;
pub use step::Step;

use crate::AddressRange;
use crate::mesh::{DiscoveryError, Geometry, Node, NodeId, NodeKind};
use crate::regs::{self, Block, Revision};
use core::fmt;

/// A register of a node. It prints with Arm's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RegisterId {
    /// The node's ID.
    pub node: NodeId,
    /// The node's kind.
    pub kind: NodeKind,
    /// The mesh's revision.
    pub revision: Revision,
    /// The offset within the node.
    pub offset: u16,
}

impl RegisterId {
    pub(crate) const fn new(node: Node, offset: u16, revision: Revision) -> Self {
        Self { node: node.id(), kind: node.kind(), revision, offset }
    }
}

impl fmt::Display for RegisterId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ", self.kind, self.node)?;
        let blocks = [self.kind.block(), Block::Any];
        match regs::instances(self.revision)
            .find(|it| blocks.contains(&it.block) && it.offset() == self.offset)
        {
            Some(register) => write!(f, "{register}"),
            None => write!(f, "register {:#x}", self.offset),
        }
    }
}

/// Why a call failed. Unless it is a time-out, an aborted flush, an ignored write or
/// [`NoFreeSlot`](Self::NoFreeSlot), the call changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Discovery(#[from] DiscoveryError),

    #[error("{setting} is absent from {revision}, or its bits there are not established")]
    Unsupported { setting: Setting, revision: Revision },
    #[error("{setting}: node {node} was built without it")]
    NotBuilt { node: NodeId, setting: Setting },
    #[error("{setting}: {value} is outside {min} to {max}, at node {node}")]
    OutOfRange { node: NodeId, setting: Setting, value: u32, min: u16, max: u32 },
    #[error("{setting}: {value} is not one of {allowed:?}")]
    NotAllowed { setting: Setting, value: u16, allowed: &'static [u16] },
    #[error("{setting}: {values:?} must not fall from one level to the next")]
    NotRising { setting: Setting, values: [u8; 3] },
    #[error("{setting}: {values:?} must fall from each level to the next")]
    NotFalling { setting: Setting, values: [u8; 3] },
    #[error("{setting}: {value} is named twice")]
    Repeated { setting: Setting, value: u16 },
    #[error("{setting}: node {id} is named twice")]
    RepeatedNode { setting: Setting, id: NodeId },
    #[error("the mesh has no working {kind} with ID {id}")]
    NoSuchNode { kind: NodeKind, id: NodeId },
    #[error("the mesh has no working {kind} with logical ID {logical_id}")]
    NoSuchTarget { kind: NodeKind, logical_id: u16 },
    #[error("{setting} would do nothing, because the mesh has no {kind}")]
    NoNodeFor { setting: Setting, kind: NodeKind },
    #[error("homes: the rectangle reaches ({x},{y}), which is outside the {size} mesh")]
    OutsideMesh { x: u8, y: u8, size: Geometry },
    #[error("no working HN-F or HN-S is among the chosen homes")]
    NoHomes,
    #[error("{0} does not exist")]
    NoSuchRegister(RegisterId),

    #[error(
        "the filter for VMID {vmid} would have no target, so its invalidations would reach nobody"
    )]
    NoTargets { vmid: u16 },
    #[error("DN {node} has no filter for VMID {vmid} with mask {mask:#x}")]
    NoSuchFilter { node: NodeId, vmid: u16, mask: u16 },
    #[error("VMID filters are turned off in DN {node}, by por_dn_aux_ctl.disable_vmf")]
    FiltersOff { node: NodeId },
    #[error(
        "{setting} keeps invalidations on this chip, which has a coherent link to another; if that is meant, declare dvm.scope = \"chip\""
    )]
    WouldLoseCoherency { setting: Setting },
    #[error("{kind} {id} is named twice")]
    NamedTwice { kind: NodeKind, id: NodeId },
    #[error(transparent)]
    Domains(#[from] crate::dvm::DomainFault),
    #[error("{setting} differs between nodes {first} and {other}")]
    NodesDisagree { setting: Setting, first: NodeId, other: NodeId },
    #[error("occupancy monitor {monitor} is not running at node {node}")]
    MonitorStopped { node: NodeId, monitor: u16 },
    #[error("no working node of the mesh, or of those named, has the event {0}")]
    NoEventSource(crate::pmu::Event),
    #[error("these counters are not counting {0}")]
    NotCounting(crate::pmu::Event),
    #[error("{kind} {node} has no free counter left")]
    NoFreeCounter { kind: NodeKind, node: NodeId },
    #[error("the events of node {node} share one filter, which {held_by} holds at another value")]
    FilterInUse { node: NodeId, held_by: crate::pmu::Event },

    #[error("{setting}: {range} {problem}, at node {node}")]
    BadRange { node: NodeId, setting: Setting, range: AddressRange, problem: RangeProblem },
    #[error("{setting}: the ranges that start at {first:#x} and {second:#x} overlap")]
    Overlap { setting: Setting, first: u64, second: u64 },
    #[error(
        "all of the dram range at {dram:#x} lies under the I/O or gateway range at {under:#x}, which wins over it"
    )]
    DramHidden { dram: u64, under: u64 },
    #[error(
        "RN-SAM {node} holds other ranges than the rest, and had no slot left for a remote one"
    )]
    NoFreeSlot { node: NodeId },
    #[error("no I/O range starts at {base:#x}")]
    NoSuchRange { base: u64 },
    #[error("{setting}: node {id} is not an HN-I, HN-P, HN-D, HN-T or HN-V of this mesh")]
    NotAnIoHome { setting: Setting, id: NodeId },
    #[error("{setting}: node {id} is not a memory node (SN-F, SBSX or MTSX) of this mesh")]
    NotMemory { setting: Setting, id: NodeId },
    #[error("home {home} would hold DRAM, but has no memory node; name memory_targets")]
    NoMemory { home: NodeId },
    #[error("memory_targets: {targets} targets cannot be spread evenly over {homes} homes")]
    UnevenSpread { targets: u16, homes: u16 },
    #[error("stripe: home {home} must be in exactly one stripe")]
    NotInOneStripe { home: NodeId },
    #[error(
        "stripe: {ways}-way striping takes {needed} top_bits, rising, from 28 to 47, and can invert only one of those"
    )]
    BadTopBits { ways: u8, needed: u8 },
    #[error(
        "memory node {id} cannot have persistent cache maintenance both withheld and converted"
    )]
    ContraryProperties { id: NodeId },
    #[error(
        "external RN-SAM {external} was built unlike {other}, so its map cannot be copied; declare its power before `apply`"
    )]
    UnlikeExternal { external: NodeId, other: NodeId },
    #[error("dram.cal: the {homes} homes of group {group} do not fill whole CAL ports of one size")]
    IncompleteCal { group: u8, homes: u16 },
    #[error("dram.hash: the {entries} hash targets of group {group} do not suit that hash")]
    UnsuitableHash { group: u8, entries: u16 },
    #[error("the RN-SAMs have compact member tables, whose hash controls are not established")]
    CompactTables,
    #[error(
        "an earlier call was cut off and left {setting} half written, at node {node}; apply the whole configuration"
    )]
    HalfProgrammed { node: NodeId, setting: Setting },
    #[error("{0} appears twice in one configuration")]
    SectionTwice(Setting),
    #[error("{0} would change memory or a link that is in use; that takes the unsafe `remap`")]
    WouldRemap(Setting),
    #[error(
        "{setting} would take the mesh's own window, {window}, from node {root}; it needs an I/O range to that node over it"
    )]
    WouldHideWindow { setting: Setting, window: AddressRange, root: NodeId },
    #[error("gateway {gateway} cannot lead to chip {remote_chip}, which is this one")]
    LinkToSelf { gateway: u16, remote_chip: u8 },
    #[error("gateway {gateway} must have the same range and mode as those it is aggregated with")]
    UnlikeAggregate { gateway: u16 },
    #[error(
        "the link carries the snoops for the chip behind gateway {other}, whose link must go down first"
    )]
    CarriesSnoops { other: u16 },
    #[error("gateway {gateway} was not programmed from these links")]
    GatewayNotApplied { gateway: u16 },
    #[error(
        "the RN-Fs are clustered or speak CHI-A, and how home {home} would list remote ones is not established"
    )]
    UnknownRnfTable { home: NodeId },
    #[error("the mesh was reset while it was suspended; apply its configuration again")]
    ResetWhileSuspended,
    #[error("home {home} gave up the flush, with status {status:#x}")]
    FlushAborted { home: NodeId, status: u8 },

    #[error("{0} is Secure and this caller cannot reach it, so writes would be ignored")]
    AccessDenied(RegisterId),
    #[error("a write to {0} did not take effect")]
    WriteIgnored(RegisterId),
    #[error("{register} holds {found:#x}, not {expected:#x}")]
    Mismatch { register: RegisterId, expected: u64, found: u64 },
    #[error("timed out at node {node}, waiting for {step}")]
    TimedOut { node: NodeId, step: Step },
    #[error("timed out at gateway {gateway} (node {node}), waiting for {step}")]
    LinkTimedOut { gateway: u16, node: NodeId, step: Step },
    #[error("node {node} is still waiting for {step}")]
    NotReached { node: NodeId, step: Step },
}
