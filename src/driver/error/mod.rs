//! What the driver can refuse or report.

mod disruption;
mod field;
mod register;
mod setting;
mod step;

pub use crate::hw::range::RangeProblem;
pub use disruption::Disruption;
pub use field::FieldId;
pub use register::RegisterId;
pub use setting::Setting;
pub use step::Step;

use crate::hw::events::Event;
use crate::hw::explained::{SpellOut, explained};
use crate::hw::mesh::{DiscoveryError, Geometry, NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::regs::{Owner, Revision};
use crate::hw::rules::DomainFault;
use core::fmt;

explained! {
    /// Why a call failed.
    ///
    /// A call that is refused has changed nothing. Only a time-out, an aborted flush or an ignored
    /// write can come after the first change.
    pub enum Error {
        Discovery(cause: DiscoveryError) => "{}", cause;

        Unsupported { setting: Setting, revision: Revision }
            => "{} is absent from {}, or its bits there are not established", setting, revision;
        NotBuilt { node: NodeId, setting: Setting }
            => "{}: node {} was built without it", setting, node;
        OutOfRange { node: NodeId, setting: Setting, value: u32, min: u16, max: u32 }
            => "{}: {} is outside {} to {}, at node {}", setting, value, min, max, node;
        NotAllowed { setting: Setting, value: u16, allowed: &'static [u16] }
            => "{}: {} is not one of {:?}", setting, value, allowed;
        NotRising { setting: Setting, values: [u8; 3] }
            => "{}: {:?} must not fall from one level to the next", setting, values;
        NotFalling { setting: Setting, values: [u8; 3] }
            => "{}: {:?} must fall from each level to the next", setting, values;
        Repeated { setting: Setting, value: u16 } => "{}: {} is named twice", setting, value;
        RepeatedNode { setting: Setting, id: NodeId } => "{}: node {} is named twice", setting, id;
        NoSuchNode { kind: NodeKind, id: NodeId }
            => "the mesh has no working {} with ID {}", kind, id;
        NoSuchTarget { kind: NodeKind, logical_id: u16 }
            => "the mesh has no working {} with logical ID {}", kind, logical_id;
        NoNodeFor { setting: Setting, kind: NodeKind }
            => "{} would do nothing, because the mesh has no {}", setting, kind;
        OutsideMesh { x: u8, y: u8, size: Geometry }
            => "homes: the rectangle reaches ({},{}), which is outside the {} mesh", x, y, size;
        NoHomes => "no working HN-F or HN-S is among the chosen homes";
        NoSuchRegister(register: RegisterId) => "{} does not exist", register;

        FieldOwned { field: FieldId, owner: Owner } => "register: {} {}", field, owner;
        NoSuchField { field: FieldId, revision: Revision }
            => "register: {} is absent from {}, or its bits there are not established", field, revision;
        FieldTooSmall { field: FieldId, highest: u64 }
            => "register: {} takes at most {}", field, highest;
        FieldInNoNode(field: FieldId) => "register: no working node of those chosen has {}", field;
        FieldNotInNode { field: FieldId, id: NodeId } => "register: no node {} has {}", id, field;
        StreamsWrites { home: NodeId, requester: NodeId }
            => "register: ncdevcmo_mc_comp in home {} needs dis_ncwr_stream in every RN-I and RN-D, such as {}",
            home, requester;
        MisalignedRegion { home: NodeId, region: u8 }
            => "register: base_addr of region {} in I/O home {} is no multiple of its size", region, home;

        NoTargets { vmid: u16 }
            => "the filter for VMID {} would have no target, so its invalidations would reach nobody",
            vmid;
        NoSuchFilter { node: NodeId, vmid: u16, mask: u16 }
            => "DN {} has no filter for VMID {} with mask {:#x}", node, vmid, mask;
        WouldThrottle { node: NodeId }
            => "cbusy.source or write_limits would start throttling in home {}, which r0 cannot turn off; name cbusy.throttle.mode too",
            node;
        FiltersOff { node: NodeId }
            => "VMID filters are turned off in DN {}, by por_dn_aux_ctl.disable_vmf", node;
        WouldLoseCoherency { setting: Setting }
            => "{} keeps invalidations on this chip, which has a coherent link to another; if that is meant, declare dvm.scope = \"chip\"",
            setting;
        Domains(fault: DomainFault) => "{}", fault;
        NodesDisagree { setting: Setting, first: NodeId, other: NodeId }
            => "{} differs between nodes {} and {}", setting, first, other;
        MonitorStopped { node: NodeId, monitor: u16 }
            => "occupancy monitor {} is not running at node {}", monitor, node;
        Unconfirmed { node: NodeId, bytes: u64 }
            => "the occupancy is {} bytes, but the monitor at node {} never said that it was ready", bytes, node;
        NoEventSource(event: Event)
            => "no working node of the mesh, or of those named, has the event {}", event;
        NotCounting(event: Event) => "these counters are not counting {}", event;
        NoFreeCounter { kind: NodeKind, node: NodeId }
            => "{} {} has no free counter left", kind, node;
        FilterInUse { node: NodeId, held_by: Event }
            => "the events of node {} share one filter, which {} holds at another value",
            node, held_by;

        BadRange { node: NodeId, setting: Setting, range: AddressRange, problem: RangeProblem }
            => "{}: {} {}, at node {}", setting, range, problem, node;
        Overlap { setting: Setting, first: u64, second: u64 }
            => "{}: the ranges that start at {:#x} and {:#x} overlap", setting, first, second;
        DramHidden { dram: u64, under: u64 }
            => "all of the dram range at {:#x} lies under I/O or gateway ranges, such as the one at {:#x}",
            dram, under;
        NoSuchRange { base: u64 } => "no I/O range starts at {:#x}", base;
        NotAnIoHome { setting: Setting, id: NodeId }
            => "{}: node {} is not an HN-I, HN-P, HN-D, HN-T or HN-V of this mesh", setting, id;
        NotMemory { setting: Setting, id: NodeId }
            => "{}: node {} is not a memory node (SN-F, SBSX or MTSX) of this mesh", setting, id;
        NoMemory { home: NodeId }
            => "home {} would hold DRAM, but has no memory node; name memory_targets", home;
        NoDefaultRegion { home: NodeId }
            => "home {} has no default region for its DRAM; cover all of it with subregions, and name no memory_targets",
            home;
        UnequalShares { more: NodeId, less: NodeId }
            => "after harvesting, memory node {} would get more addresses than {}; use a stripe over them",
            more, less;
        ConstantTopBit { home: NodeId, bit: u8 }
            => "stripe.top_bits: address bit {} never changes in the DRAM of home {}", bit, home;
        UnevenSpread { targets: u16, homes: u16 }
            => "memory_targets: {} targets cannot be spread evenly over {} homes", targets, homes;
        NotInOneStripe { home: NodeId } => "stripe: home {} must be in exactly one stripe", home;
        BadTopBits { ways: u8, needed: u8 }
            => "stripe: {}-way striping takes {} top_bits, rising, from 28 to 47, and can invert only one of those",
            ways, needed;
        ContraryProperties { id: NodeId }
            => "memory node {} cannot have persistent cache maintenance both withheld and converted",
            id;
        UnlikeExternal { external: NodeId, other: NodeId }
            => "external RN-SAM {} was built unlike {}, so its map cannot be copied; declare its power before `apply`",
            external, other;
        IncompleteCal { group: u8, homes: u16 }
            => "dram.cal: the {} homes of group {} do not fill whole CAL ports of one size",
            homes, group;
        UnsuitableHash { group: u8, entries: u16 }
            => "dram.hash: the {} hash targets of group {} do not suit that hash", entries, group;
        CompactTables
            => "the RN-SAMs have compact member tables, whose hash controls are not established";
        HalfProgrammed { node: NodeId, setting: Setting }
            => "an earlier call was cut off and left RN-SAM {} stalled; repeat it, or apply a configuration that names {}",
            node, setting;
        MaskedAddressBits { node: NodeId }
            => "the compare mask of RN-SAM {} ignores some of address bits 31:16; set them", node;
        SectionTwice(setting: Setting) => "{} appears twice in one configuration", setting;
        WouldRemap(cause: Disruption) => "{}; that takes the unsafe `remap` or `remap_io`", cause;
        WouldHideWindow { setting: Setting, window: AddressRange, root: NodeId }
            => "{} would take the mesh's own window, {}, from node {}; map the window to that node with an I/O range, and keep other ranges off it. If requesters see the window elsewhere, say so with `Mmio::with_system_address`",
            setting, window, root;
        LinkToSelf { gateway: u16, remote_chip: u8 }
            => "gateway {} cannot lead to chip {}, which is this one", gateway, remote_chip;
        NoLinkTo { chip: u8 }
            => "no gateway leads to chip {}, so its RN-Fs would never be snooped", chip;
        SameHaid { gateway: u16, haid: u16 }
            => "gateway {} has home agent ID {} at both ends; set both haid and remote_haid",
            gateway, haid;
        FixedPortGroups { gateway: u16 }
            => "gateway {}: this mesh's aggregation groups start 2 entries apart, and hold at most 8, 2, 4, 2 and 2 gateways",
            gateway;
        UnlikeAggregate { gateway: u16 }
            => "gateway {} must have the same ranges and mode as those it is aggregated with",
            gateway;
        CarriesSnoops { other: u16 }
            => "the link carries the snoops for the chip behind gateway {}, whose link must go down first",
            other;
        GatewayNotApplied { gateway: u16 }
            => "gateway {} was not programmed from these links", gateway;
        UnknownRnfTable { home: NodeId }
            => "home {} clusters its RN-Fs, and its entries for the local ones do not show where remote ones would go",
            home;
        RenumberedRnf { id: NodeId }
            => "the crosspoint of RN-F {} overrides its logical ID, so no gateway's table can be made", id;
        ReservedForLink { gateway: u16, base: u64 }
            => "io would take the addresses or the slot that gateway {} needs for its range at {:#x} when its link comes up",
            gateway, base;
        GatewayTaken { gateway: u16 }
            => "gateway {} cannot serve both a link and cxl; first apply a table that frees it", gateway;
        OutsideDram { base: u64 }
            => "cxl: the range at {:#x} must lie inside dram, since the homes send to it", base;
        BadInterleave { bytes: u32 }
            => "cxl.interleave: {} is not a power of two from 64 to 0x200000", bytes;
        ResetWhileSuspended
            => "the mesh was reset while it was suspended; apply its configuration again";
        FlushAborted { home: NodeId, status: u8 }
            => "home {} gave up the flush, with status {:#x}", home, status;

        AccessDenied(register: RegisterId)
            => "{} is Secure and this caller cannot reach it, so writes would be ignored", register;
        WriteIgnored(register: RegisterId) => "a write to {} did not take effect", register;
        Mismatch { register: RegisterId, expected: u64, found: u64 }
            => "{} holds {:#x}, not {:#x}", register, found, expected;
        TimedOut { node: NodeId, step: Step } => "timed out at node {}, waiting for {}", node, step;
        LinkTimedOut { gateway: u16, node: NodeId, step: Step }
            => "timed out at gateway {} (node {}), waiting for {}", gateway, node, step;
        NotReached { node: NodeId, step: Step } => "node {} is still waiting for {}", node, step;
    }
}

impl Error {
    /// The message with Arm's name for each register, and `perf`'s for each event. Calling this
    /// links some 60 KB of names, which is why `Display` prints numbers instead.
    pub fn with_names(self) -> impl fmt::Display {
        fmt::from_fn(move |f| self.spell_out(f))
    }
}

impl From<DiscoveryError> for Error {
    fn from(cause: DiscoveryError) -> Self {
        Self::Discovery(cause)
    }
}

impl From<DomainFault> for Error {
    fn from(fault: DomainFault) -> Self {
        Self::Domains(fault)
    }
}
