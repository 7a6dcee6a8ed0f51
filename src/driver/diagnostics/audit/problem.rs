//! Everything that an audit can find, with what it leads to and what to do.

use crate::driver::diagnostics::ras::Fault;
use crate::driver::error::Setting;
use crate::driver::tuning::dvm::DomainFault;
use crate::driver::tuning::mpam::ErrorCode;
use crate::hw::decode::LinkFault;
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::{AddressRange, RangeProblem};
use core::fmt;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Severity {
    /// It may be meant, it rests on an assumption, or something could not be examined.
    Warning,
    /// The system can hang or lose data, or the hardware forbids it.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// Defines an enum of problems, each with its severity, its message, its effect and its fix.
macro_rules! problems {
    ($(#[$doc:meta])* enum $enum:ident; $($severity:ident $name:ident $({ $($field:ident: $type:ty),+ })?: $what:literal, $effect:literal, $fix:literal;)+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each message says what its fields are")]
        pub enum $enum {
            $(
                #[doc = concat!(stringify!($severity), ": `", $what, "`.")]
                #[error($what)]
                $name $({ $($field: $type),+ })?,
            )+
        }

        impl $enum {
            /// How much it matters.
            pub const fn severity(&self) -> Severity {
                match self { $(Self::$name { .. } => Severity::$severity,)+ }
            }

            /// What it leads to.
            pub const fn effect(&self) -> &'static str {
                match self { $(Self::$name { .. } => $effect,)+ }
            }

            /// What to do about it.
            pub const fn fix(&self) -> &'static str {
                match self { $(Self::$name { .. } => $fix,)+ }
            }
        }
    };
}

pub(crate) use problems;

self::problems! {
    /// What is wrong.
    enum Problem;

    Warning Hidden: "the Secure registers are hidden",
        "address maps, power, links, DVM, CBusy, MPAM enables and Secure error records were not examined",
        "audit or dump from Secure state, or with configure_secure_access set to 1";
    Warning UnknownHomeLayout: "the homes have regions of their own, but Arm has not published how an r2 home reports their format",
        "they were read as in r1 or as in r3, whichever the homes' build parameters fit",
        "check them against the manual for r2";
    Warning External: "it is outside the mesh's power domain, so it was not read",
        "if it is an RN-SAM, its map was not examined",
        "give it the same map as the others once it has power";
    Error NotBroughtUp: "the mesh is not brought up: no RN-SAM has a region",
        "every request goes to the default target, and there is no DRAM",
        "apply an address map";

    Error Stalled: "requests are still stalled, so a call that changed the maps may have been cut off",
        "the requester hangs at its next access, and its map, which may be half written, was not examined",
        "apply the configuration again, which finishes the call; without this driver, set nstall_req";
    Error MapUnused: "use_default_node is still set, so a call that wrote the maps may have been cut off",
        "this requester sends everything to the default target, and its map was not examined",
        "apply the configuration again, which finishes the call; without this driver, clear use_default_node and set nstall_req";
    Error MapsDisagree { range: AddressRange, other: NodeId }: "{range} is not mapped as in node {other}",
        "one address has two homes or two memories, so data goes stale or is lost",
        "give every such node the same regions, targets, hash and masks";
    Warning ExitsDiffer { range: AddressRange, other: NodeId }: "{range} does not leave by the same gateways as in node {other}",
        "none, if each requester is meant to have gateways of its own",
        "give every RN-SAM the same gateways and aggregation groups for the range";
    Warning DefaultsDiffer { other: NodeId }: "its default target is not that of node {other}",
        "an address outside every region reaches different devices from different requesters",
        "keep default_nodeid when writing this register";
    Error Overlap { range: AddressRange, other: AddressRange }: "{range} overlaps {other}, of the same priority",
        "an address in both has no defined target",
        "shrink or remove one of them";
    Error Backwards { base: u64 }: "the region at {base:#x} ends before it starts",
        "it matches nothing",
        "write the address of its last granule to its end register";
    Error Unfit { range: AddressRange, problem: RangeProblem }: "the region {range} {problem}",
        "it matches other addresses than were meant: the hardware rounds a base down, and a size that it lacks is undefined",
        "align it, or split it into regions that fit";
    Warning TooHigh { range: AddressRange, bits: u8 }: "the region {range} ends past the mesh's {bits} address bits",
        "no request can reach the part that lies past them",
        "shrink or move it";
    Warning EndIgnored { range: AddressRange, end: u64 }:
        "an end address says that the region runs to {end:#x}, but this map is built for sizes and ignores it",
        "the size was left at 0, so the region covers only 64 MiB from its base",
        "write the size instead; a home takes end addresses only if its unit_info_1 has bit 28 set on r1, or bit 29 on r3";
    Warning LowOnes { range: AddressRange }: "the end address of {range} has ones below the granule",
        "none is expected, as those bits are not compared",
        "write the address of the last granule, not that of the last byte";
    Warning Covered { range: AddressRange, other: AddressRange }: "non-hashed ranges, such as {other}, hide all of the hashed range {range}",
        "none of its memory can be reached",
        "move the non-hashed ranges, or remove the hashed one";
    Warning Trusted: "the secure field of this region is 0, and not 2 as after reset",
        "the mesh treats devices as trusted in each such region; despite its name, the field has nothing to do with TrustZone",
        "keep bits 7:6 when writing a region, unless devices are meant to be trusted there";
    Error WrongTarget { range: AddressRange, target: NodeId, wanted: &'static str }:
        "{range} goes to node {target}, which is not {wanted}",
        "requests there hang or come back with an error",
        "name a working node of that kind, or correct the target type";
    Error WrongDefault { target: NodeId, wanted: &'static str }:
        "its default target is node {target}, which is not {wanted}",
        "requests that match no region hang or come back with an error",
        "name a working node of that kind as the default";
    Error NoPortGroup { range: AddressRange, group: u8 }: "{range} goes to aggregation group {group}, which is not valid or is too wide",
        "requests there have no gateway",
        "set the group up, or send the range to one gateway";
    Error UnsoundHash { range: AddressRange, entries: u8 }: "the hash for {range} cannot serve its {entries} table entries",
        "some addresses have no home",
        "use a power of two, or enable a hash that fits the count and the table";
    Warning ClusterBits { range: AddressRange }: "the hierarchical hash for {range} skips more or fewer address bits than it takes to choose a cluster",
        "the homes of a cluster may be used unevenly",
        "set hier_enable_address_striping to log2 of the number of clusters";
    Warning PrefetchLost { home: NodeId, target: NodeId }: "prefetch hints for home {home} go to node {target}, which is not a memory node",
        "no memory is read early, and that node gets requests that it does not expect",
        "give each entry of the prefetch table the memory node of its home";
    Warning PrefetchAstray { home: NodeId }: "prefetch hints for home {home} do not go where that home sends its misses",
        "hints reach the wrong memory node, or the home does",
        "copy the homes' memory nodes and stripe to the prefetch table; homes on one port share an entry, so they need the same ones";
    Warning PrefetchUnbuilt { group: u8 }: "group {group} has prefetch entries, but the RN-SAM says that it was built to steer no hints for that group",
        "the entries do nothing, or else the build parameters were misread, since a table that was not built should read as zero",
        "write prefetch entries only where unit_info and unit_info1 say that they exist";
    Error WindowHashed { range: AddressRange }: "the mesh's own registers lie in the hashed range {range}, with no I/O range over them",
        "a processor's accesses to them go to DRAM",
        "add an I/O range for the window, with the HN-D as its target";
    Error WindowElsewhere { range: AddressRange, root: NodeId }:
        "the mesh's own registers lie in {range}, which does not go to node {root}",
        "a processor's accesses to them reach another device",
        "send the window to the HN-D, or keep it out of that range";
    Warning WindowRemote { range: AddressRange }: "the mesh's own registers lie in {range}, which goes to another chip",
        "a processor's accesses to them leave the chip, unless the mesh's own requesters see them at another address than the audit was given",
        "keep the window out of that range, or give its system address with Mmio::with_system_address or a dump's WINDOW line";
    Warning UnusedSubregion { range: AddressRange }: "no requester sends the sub-region {range} to this home",
        "it has no effect, and its memory is out of reach",
        "move it into a hashed range, with the chip's offset if there is one";
    Warning StripesDiffer { range: AddressRange, other: NodeId }: "the striped region {range} is not as in home {other}",
        "none, if each home is meant to have memory nodes of its own there",
        "give the homes of a group the same striped regions";
    Error Unserved { range: AddressRange }: "requesters send {range} here, but the home has no memory node for some of it",
        "a miss there has no target",
        "cover the range with the default region, or with regions of the home's own";
    Warning ConstantTopBit { bit: u8 }: "the stripe tells blocks of DRAM apart by address bit {bit}, which never changes in its DRAM",
        "the memory nodes fill unevenly, and two addresses may share one location",
        "name top address bits that change within the DRAM";
    Warning IllFormedStripe: "the stripe lists a node twice, or its top address bits or its shift are out of range",
        "the memory nodes fill unevenly, or the one for an address is undefined",
        "list each node once, with top bits that rise from 28 to 47 and a shift of at most 5";
    Warning UnequalShares { fuller: NodeId, other: NodeId }: "with homes fused off, memory node {fuller} gets more of this group's addresses than {other}",
        "it may get more addresses than it holds",
        "let every home stripe over the memory nodes";
    Error UnsoundStripe: "several ways of striping over memory nodes are enabled at once",
        "the memory node for an address is undefined",
        "set at most one of the enables";
    Warning HomeOff: "the home is sent requests, but does not report its snoop filter as powered",
        "unless the dump merely lacks status bits, its addresses are not kept coherent",
        "request power with por_hnf_ppu_pwpr, and wait for this status";

    Error LinkBroken { link: u8, fault: LinkFault }: "link {link} is down: {fault}",
        "accesses to the other chip hang, or the chips do not stay coherent",
        "bring the link up in both agents and at both ends, before requesters are given its range";
    Warning LinkDown { link: u8, fault: LinkFault }: "link {link}, which no requester uses yet, is down: {fault}",
        "the other chip is out of reach",
        "bring the link up at both ends, or take the gateway out of the configuration";
    Warning LinkSilent { link: u8 }: "link {link} is down: its status does not acknowledge every request",
        "unless the dump merely lacks status bits, the other chip is out of reach, and accesses that are sent to it hang",
        "bring the link up at both ends, or take the gateway out of the configuration";
    Warning ActsAsMemory { link: u8 }: "link {link} is in SMP mode, but its request agent acts as a memory node",
        "requests may not reach the other chip's homes",
        "clear cxsa_mode_en, which is for CXL memory";
    Error NotForwarded { range: AddressRange }: "requesters send {range} here, but the gateway's own map does not cover it",
        "requests there have no home on the other chip",
        "add the range to the gateway's map, with the remote home agent's ID";
    Error IllFormedCxl { range: AddressRange }: "the CXL region {range} names a gateway twice, or more gateways than its table holds",
        "misses there may reach the wrong memory, or none",
        "give it 1, 2, 4, 8 or 16 different gateways, and list at most 16 in all regions together";
    Error CxlNotForwarded { range: AddressRange }: "homes send {range} here as CXL memory, but the gateway's own map does not cover it",
        "misses there do not reach the device",
        "add the range to the gateway's map";
    Warning NotInCxlMode { field: &'static str }: "homes use this gateway for CXL memory, but {field} is clear",
        "misses may not reach the device",
        "set it before the link starts";
    Error CxlInSmpMode: "homes use this gateway for CXL memory, but its link is in SMP mode",
        "the device does not speak that protocol",
        "clear smp_mode_en";
    Warning NoLink { haid: u16 }: "the remote home agent {haid} is behind no link",
        "requests to it may never leave the gateway",
        "enter its ID in the agent-to-link table";
    Warning NoSnoopLink { agent: u16 }: "agent {agent} is snooped through this gateway, but is behind no link",
        "snoops and responses to it may never leave the gateway",
        "enter its ID in the agent-to-link table";
    Warning StrayLinkEntry { agent: u16 }: "ID {agent} is in the agent-to-link table, but is neither a far requester nor a home agent that the gateway's map names",
        "if that is the ID of the far home agent, the map sends requests to the wrong agent",
        "give the map the far home agent's ID, or remove the entry";
    Warning LinkTablesDiffer { agent: u16 }: "the gateway's two agents disagree on which link agent {agent} is behind",
        "what one of them sends to that agent may never leave the gateway",
        "give both the same agent-to-link table";
    Warning HomeAgentShared { haid: u16 }: "home agent ID {haid} is also that of another gateway, here or at a far end",
        "requests and responses may reach the wrong one",
        "give each gateway in the system an ID of its own";
    Error SmpDowngrade { link: u8 }: "SMP link {link} downgrades exclusives or overrides their response",
        "two chips can hold the same lock at once",
        "clear excl_load_dwngrd, excl_store_dwngrd and excl_resperr_ovrd, which are only for a far end with no exclusive monitor";
    Warning Downgrade { link: u8 }: "link {link} downgrades exclusives or overrides their response",
        "two requesters can hold the same lock at once, if it lies in memory behind the link",
        "keep locks out of that memory, or clear excl_load_dwngrd, excl_store_dwngrd and excl_resperr_ovrd";
    Error NoAgentId { kind: NodeKind, requester: NodeId }: "{kind} {requester} has no agent ID",
        "its requests cannot cross the link",
        "enter every local requester in every gateway that is in use";
    Error AgentIdsDisagree { requester: NodeId, other: NodeId }: "requester {requester} has another agent ID in gateway {other}",
        "the other chips take it for two requesters, or for another one",
        "number the agents alike in every gateway";
    Error AgentIdShared { agent: u16 }: "agent ID {agent} stands for two RN-Fs",
        "snoops and responses go to the wrong one",
        "give each RN-F of the system its own agent ID, and let every chip number the agents in the same way";
    Warning AgentIdsUneven: "the agent IDs do not rise evenly with the requesters' logical IDs",
        "if that is not meant, the other chips do not know one of the requesters",
        "number the RN-Fs, the RN-Ds and the RN-Is from the same first ID, in equal steps";
    Warning BaseShared { agent: u16, other: u16 }: "agents {agent} and {other} are on different chips, but their IDs share their low six bits",
        "links are assumed to be chosen by those bits, so messages for one go to the other's chip",
        "put the chip's number in the low bits of its agent IDs";
    Error LogicalIdsDisagree { agent: u16, other: NodeId }: "agent {agent} has another logical ID in gateway {other}",
        "the snoop filter takes it for two requesters, and misses copies",
        "number the remote RN-Fs alike in every gateway";
    Error LogicalIdShared { logical_id: u16 }: "logical ID {logical_id} stands for two RN-Fs",
        "the snoop filter confuses them, and misses copies",
        "give each remote RN-F its own logical ID, after the local ones";
    Error NotSnooped { logical_id: u16 }: "the remote RN-F with logical ID {logical_id} has no entry that leads to a gateway",
        "it is never snooped, so it keeps stale data",
        "enter it in every home, with the gateway's home agent as its node";
    Warning FewRemoteEntries { entries: u16, rnfs: u16 }: "only {entries} entries of its RN-F table lead to a gateway, for {rnfs} remote RN-Fs",
        "an RN-F without an entry is never snooped, so it keeps stale data",
        "enter each remote RN-F in every home, with the gateway's home agent as its node";
    Warning UnknownSnoopLayout: "its RN-F table has no known layout, because clustering is off or the cluster size is unusual",
        "the table was not examined",
        "leave sf_rn_cluster_mode_en set, as it is after reset";
    Warning UnconfirmedClusters: "the local RN-Fs' entries do not show which slot of a cluster belongs to which RN-F",
        "the homes' RN-F tables were compared and their remote entries counted, but an entry in the wrong slot would pass",
        "leave the local entries as they are after reset, and check the others against the part's manual";
    Warning SnoopsAstray { requester: NodeId }: "snoops for the local RN-F {requester} go to another node",
        "it is never snooped, so it keeps stale data",
        "leave the local RN-Fs' entries as they are after reset";
    Warning UnknownRnf { logical_id: u16 }: "the remote RN-F with logical ID {logical_id} is in no coherent gateway's table",
        "its requests are not kept coherent",
        "give its agent ID that logical ID in the gateways' home agents";
    Warning SnoopsDiffer { logical_id: u16, other: NodeId }: "snoops for logical ID {logical_id} do not go the same way as from home {other}",
        "unless each home is meant to have gateways of its own, that RN-F misses snoops",
        "give every home the same RN-F table and aggregation groups";

    Error Domains { fault: DomainFault }: "{fault}",
        "invalidations miss a requester, arrive twice or deadlock",
        "give each DN one connected piece of the mesh, cover every requester, and keep linked gateways together";
    Error WrongDn { named: NodeId }: "DVM operations go to node {named}, which is not this requester's DN",
        "TLB invalidations are lost",
        "name the DN whose domain holds the requester, and keep dn_nodeid when unstalling";
    Error FiltersDiffer { other: NodeId }: "this VMID filter is not the same in DN {other}",
        "an invalidation can reach the TLBs of one DN's domain, and miss those of another",
        "give every DN the same filters";
    Error NoTargets { vmid: u16 }: "the filter for VMID {vmid} has no working target",
        "that VMID's invalidations may reach nobody",
        "name its targets before setting valid, or clear valid";
    Warning KeptOnChip { setting: Setting }: "{setting} keeps invalidations on this chip, which has a coherent link",
        "the other chips can keep stale translations",
        "let invalidations leave the chip, unless software confines those translations to one chip";

    Error LimitsOutOfOrder { limits: [u8; 3] }: "the CBusy limits {limits:?} fall from one level to the next",
        "a busier queue can report a lower level",
        "order them low, medium, high";
    Error LimitAboveDepth { limit: u8, depth: u16 }: "the CBusy limit {limit} is above the queue's depth of {depth}",
        "that level is never reported, so requesters do not back off",
        "keep the limits within the depth";
    Error StaticLimits { limits: [u8; 3], depth: u16 }: "the throttle limits {limits:?} must fall, be at least 1, and stay 2 or more below the depth of {depth}",
        "the hardware forbids them, and throttling is undefined",
        "give each level a lower limit than the one before, from at most the depth less 2 down to at least 1";
    Error ThrottleStep { step: u8 }: "the throttle step {step} is not one that this revision has",
        "throttling is undefined",
        "use a step of 2, 4 or 8, or on r3 also 1";
    Error StreamsWrites { requester: NodeId }: "Non-cacheable writes complete at memory, but I/O requester {requester} streams them",
        "Arm forbids that combination",
        "set dis_ncwr_stream in every RN-I and RN-D, or clear ncdevcmo_mc_comp";
    Warning OrderRegionMisaligned { region: u8 }: "address region {region} does not start at a multiple of its size",
        "its ordering applies to other addresses than were meant",
        "align base_addr, or make the region smaller";
    Error Reserved { field: &'static str }: "{field} is 3, which is a reserved value",
        "what the node does with it is undefined",
        "give the field 0, 1 or 2";
    Warning FewMonitors { requesters: u16, monitors: u16 }: "{requesters} requesters share {monitors} exclusive monitors",
        "the result is unpredictable if more requesters than it has monitors use non-cacheable exclusives at this home",
        "keep locks in cacheable memory, or limit who takes them";
    Error NoPortions { partid: u16 }: "PARTID {partid} has no portion of the cache",
        "Arm forbids a bitmap of zero, and does not say where the partition then allocates",
        "set at least one bit of the partition's bitmap";
    Warning PortionsIgnored { partid: u16 }: "PARTID {partid} has cache portions, but the home does not enforce portions",
        "the partition can allocate anywhere",
        "set slc_mpam_cpor_enable";
    Warning CapacityIgnored { partid: u16 }: "PARTID {partid} has a capacity limit, but the home does not enforce capacity limits",
        "the partition can fill the cache",
        "set slc_mpam_ccap_enable";

    Error Logged { fault: Fault }: "it has logged an {fault}",
        "a request failed or data was lost",
        "remove the cause, then clear the record";
    Error Poisoned { fault: Fault }: "it has logged a {fault}",
        "whoever uses that data will take an error",
        "remove the cause, then clear the record";
    Warning Corrected { fault: Fault }: "it has logged a {fault}",
        "none yet, but repeats foretell a failure",
        "clear the record, and watch for more";
    Warning MpamLogged { code: ErrorCode, id: u16 }: "it has logged that {code}: number {id}",
        "a setting or a request's label was out of range, and did not act as meant",
        "keep PARTIDs, monitoring groups and monitors within the limits that the page's ID registers report, then clear the status";
}
