//! The number of each error, and the node and value that it is about.
//!
//! Firmware logs these numbers, so none is ever changed or used again. A new error takes the next.

use cmn700::dvm::DomainFault as Fault;
use cmn700::mesh::DiscoveryError as Found;
use cmn700::{Disruption, Error, NodeId, plan};

use super::Misuse;

/// An error as C sees it.
pub trait Coded {
    fn code(&self) -> u16;
    fn node(&self) -> Option<NodeId>;
    fn value(&self) -> u64;
}

/// One line of a table, as text for the header.
#[cfg(not(target_os = "none"))]
pub struct Code {
    pub number: u16,
    pub name: &'static str,
    pub pattern: &'static str,
    pub node: &'static str,
    pub value: &'static str,
}

#[cfg(not(target_os = "none"))]
pub const CODES: &[&[Code]] = &[MISUSE, DRIVER, processor::CPU, PLAN];

/// For an error that has no line here. A test keeps it from being returned.
const UNLISTED: u16 = 99;

/// The base of the range, the ID of the home or the logical ID of the gateway that is in use.
fn base_or_home_or_gateway(cause: Disruption) -> u64 {
    match cause {
        Disruption::Dram { base } | Disruption::Covered { base, .. } => base,
        Disruption::Home { home, .. } => home.0.into(),
        Disruption::Link { gateway } | Disruption::CxlGateway { gateway } => gateway.into(),
        _ => 0,
    }
}

/// Implements [`Coded`] from a table. A line has the number, the name in C, the pattern that matches
/// the error, and the bindings that are its node and its value.
macro_rules! codes {
    ($table:ident for $type:ty:
        $($number:literal $name:ident [$pattern:pat] $(, node $node:expr)? $(, value $value:expr)?;)+
    ) => {
        #[cfg(not(target_os = "none"))]
        pub const $table: &[Code] = &[$(Code {
            number: $number,
            name: stringify!($name),
            pattern: stringify!($pattern),
            node: stringify!($($node)?),
            value: stringify!($($value)?),
        }),+];

        #[allow(unused_variables, unreachable_patterns, reason = "each function uses part of a line")]
        impl Coded for $type {
            fn code(&self) -> u16 {
                match *self { $($pattern => $number,)+ _ => UNLISTED }
            }

            fn node(&self) -> Option<NodeId> {
                match *self { $($pattern => None $(.or(Some($node)))?,)+ _ => None }
            }

            fn value(&self) -> u64 {
                match *self { $($pattern => 0 $(+ $value as u64)?,)+ _ => 0 }
            }
        }
    };
}

codes! {
    MISUSE for Misuse:
    1 NULL [Misuse::Null(_)];
    2 MISALIGNED [Misuse::Misaligned(_)];
    3 BAD_VALUE [Misuse::BadValue(_, value) | Misuse::BadCount(_, value)], value value;
    4 CONFLICT [Misuse::Conflict(_)];
    5 STORAGE_TOO_SMALL [Misuse::StorageTooSmall { needed: bytes_needed, .. }], value bytes_needed;
    6 NOT_FILLED [Misuse::NotFilled(_)];
    7 BUSY [Misuse::Busy];
    8 NOT_BY_MACRO [Misuse::NotByMacro(..)];
}

codes! {
    DRIVER for Error:
    100 WINDOW_TOO_SMALL [Error::Discovery(Found::WindowTooSmall { size })], value size;
    101 NO_ROOT [Error::Discovery(Found::NoRoot { node_type })], value node_type;
    102 WRONG_PART [Error::Discovery(Found::WrongPart(cmn700::mesh::Part(part)))], value part;
    103 UNKNOWN_REVISION [Error::Discovery(Found::UnknownRevision(revision))], value revision;
    104 BAD_CHILD_LIST [Error::Discovery(Found::BadChildList { offset, .. })], value offset;
    105 BAD_POINTER [Error::Discovery(Found::BadPointer { offset, .. })], value offset;
    106 BAD_NODE [Error::Discovery(Found::BadNode { offset, id, .. })], node id, value offset;
    107 LISTED_TWICE [Error::Discovery(Found::ListedTwice { offset })], value offset;
    108 BAD_PORT_COUNT [Error::Discovery(Found::BadPortCount { xp, ports })], node xp, value ports;
    109 BAD_DEVICE_COUNT [Error::Discovery(Found::BadDeviceCount { xp, port, .. })], node xp, value port;
    110 BAD_GEOMETRY [Error::Discovery(Found::BadGeometry { crosspoints })], value crosspoints;
    111 NOT_HARVESTABLE [Error::Discovery(Found::NotHarvestable(id))], node id;
    112 NEEDS_OFFSETS [Error::Discovery(Found::NeedsOffsets(id))], node id;
    113 NO_SUCH_POINTER [Error::Discovery(Found::NoSuchPointer { node: id, offset })], node id, value offset;
    114 OFFSET_LEFT_OUT [Error::Discovery(Found::OffsetLeftOut { node: id, offset })], node id, value offset;
    115 HOME_NOT_FOUND [Error::Discovery(Found::HomeNotFound(home))], node home;
    116 NOT_EXTERNAL [Error::Discovery(Found::NotExternal { node: id, offset })], node id, value offset;
    117 EXTERNAL_NEEDS_OFFSET [Error::Discovery(Found::ExternalNeedsOffset(id))], node id;

    200 UNSUPPORTED [Error::Unsupported { revision, .. }], value revision;
    201 NOT_BUILT [Error::NotBuilt { node: id, .. }], node id;
    202 OUT_OF_RANGE [Error::OutOfRange { node: id, value, .. }], node id, value value;
    203 NOT_ALLOWED [Error::NotAllowed { value, .. }], value value;
    204 NOT_RISING [Error::NotRising { .. }];
    205 NOT_FALLING [Error::NotFalling { .. }];
    206 REPEATED [Error::Repeated { value, .. }], value value;
    207 REPEATED_NODE [Error::RepeatedNode { id, .. }], node id;
    208 NO_SUCH_NODE [Error::NoSuchNode { id, .. }], node id;
    209 NO_SUCH_TARGET [Error::NoSuchTarget { logical_id, .. }], value logical_id;
    210 NO_NODE_FOR [Error::NoNodeFor { .. }];
    211 OUTSIDE_MESH [Error::OutsideMesh { .. }];
    212 NO_HOMES [Error::NoHomes];
    213 NO_SUCH_REGISTER [Error::NoSuchRegister(register)], node register.node, value register.offset;
    214 SECTION_TWICE [Error::SectionTwice(_)];
    230 FIELD_OWNED [Error::FieldOwned { field, .. }], value field.offset;
    231 NO_SUCH_FIELD [Error::NoSuchField { field, .. }], value field.offset;
    232 FIELD_TOO_SMALL [Error::FieldTooSmall { field, .. }], value field.offset;
    233 FIELD_IN_NO_NODE [Error::FieldInNoNode(field)], value field.offset;
    234 FIELD_NOT_IN_NODE [Error::FieldNotInNode { field, id }], node id, value field.offset;
    235 STREAMS_WRITES [Error::StreamsWrites { requester, .. }], node requester;
    236 MISALIGNED_REGION [Error::MisalignedRegion { home, region }], node home, value region;

    300 NO_TARGETS [Error::NoTargets { vmid }], value vmid;
    301 NO_SUCH_FILTER [Error::NoSuchFilter { node: dn, vmid, .. }], node dn, value vmid;
    302 FILTERS_OFF [Error::FiltersOff { node: dn }], node dn;
    303 WOULD_LOSE_COHERENCY [Error::WouldLoseCoherency { .. }];
    304 DOMAIN_OUTSIDE [Error::Domains(Fault::Outside { dn })], node dn;
    305 DOMAINS_OVERLAP [Error::Domains(Fault::Overlap { first: dn, second: NodeId(other_dn), .. })], node dn, value other_dn;
    306 UNSERVED [Error::Domains(Fault::Unserved { logical_id, .. })], value logical_id;
    307 DOMAIN_SCATTERED [Error::Domains(Fault::Scattered { dn, .. })], node dn;
    308 SPLIT_GATEWAYS [Error::Domains(Fault::SplitGateways { first: dn, second: NodeId(other_dn) })], node dn, value other_dn;
    309 NODES_DISAGREE [Error::NodesDisagree { first: id, other: NodeId(other_id), .. }], node id, value other_id;
    310 MONITOR_STOPPED [Error::MonitorStopped { node: home, monitor }], node home, value monitor;
    311 NO_EVENT_SOURCE [Error::NoEventSource(_)];
    312 NOT_COUNTING [Error::NotCounting(_)];
    313 NO_FREE_COUNTER [Error::NoFreeCounter { node: id, .. }], node id;
    314 FILTER_IN_USE [Error::FilterInUse { node: id, .. }], node id;
    315 UNCONFIRMED [Error::Unconfirmed { node: home, bytes }], node home, value bytes;
    316 WOULD_THROTTLE [Error::WouldThrottle { node: home }], node home;

    400 BAD_RANGE [Error::BadRange { node: id, range, .. }], node id, value range.base;
    401 OVERLAP [Error::Overlap { second: base, .. }], value base;
    402 DRAM_HIDDEN [Error::DramHidden { dram: base, .. }], value base;
    403 NO_SUCH_RANGE [Error::NoSuchRange { base }], value base;
    404 NOT_AN_IO_HOME [Error::NotAnIoHome { id, .. }], node id;
    405 NOT_MEMORY [Error::NotMemory { id, .. }], node id;
    406 NO_MEMORY [Error::NoMemory { home }], node home;
    407 NO_DEFAULT_REGION [Error::NoDefaultRegion { home }], node home;
    408 UNEQUAL_SHARES [Error::UnequalShares { more, .. }], node more;
    409 CONSTANT_TOP_BIT [Error::ConstantTopBit { home, bit }], node home, value bit;
    410 UNEVEN_SPREAD [Error::UnevenSpread { targets, .. }], value targets;
    411 NOT_IN_ONE_STRIPE [Error::NotInOneStripe { home }], node home;
    412 BAD_TOP_BITS [Error::BadTopBits { ways, .. }], value ways;
    413 CONTRARY_PROPERTIES [Error::ContraryProperties { id }], node id;
    414 UNLIKE_EXTERNAL [Error::UnlikeExternal { external, .. }], node external;
    415 INCOMPLETE_CAL [Error::IncompleteCal { group, .. }], value group;
    416 UNSUITABLE_HASH [Error::UnsuitableHash { group, .. }], value group;
    417 COMPACT_TABLES [Error::CompactTables];
    418 HALF_PROGRAMMED [Error::HalfProgrammed { node: id, .. }], node id;
    419 MASKED_ADDRESS_BITS [Error::MaskedAddressBits { node: id }], node id;
    420 WOULD_REMAP [Error::WouldRemap(cause)], value base_or_home_or_gateway(cause);
    421 WOULD_HIDE_WINDOW [Error::WouldHideWindow { window, root, .. }], node root, value window.base;

    500 LINK_TO_SELF [Error::LinkToSelf { gateway, .. }], value gateway;
    501 NO_LINK_TO [Error::NoLinkTo { chip }], value chip;
    502 SAME_HAID [Error::SameHaid { gateway, .. }], value gateway;
    503 FIXED_PORT_GROUPS [Error::FixedPortGroups { gateway }], value gateway;
    504 UNLIKE_AGGREGATE [Error::UnlikeAggregate { gateway }], value gateway;
    505 CARRIES_SNOOPS [Error::CarriesSnoops { other: other_gateway }], value other_gateway;
    506 GATEWAY_NOT_APPLIED [Error::GatewayNotApplied { gateway }], value gateway;
    507 UNKNOWN_RNF_TABLE [Error::UnknownRnfTable { home }], node home;
    508 RENUMBERED_RNF [Error::RenumberedRnf { id }], node id;
    509 GATEWAY_TAKEN [Error::GatewayTaken { gateway }], value gateway;
    510 OUTSIDE_DRAM [Error::OutsideDram { base }], value base;
    511 BAD_INTERLEAVE [Error::BadInterleave { bytes }], value bytes;
    512 RESERVED_FOR_LINK [Error::ReservedForLink { gateway, .. }], value gateway;

    600 RESET_WHILE_SUSPENDED [Error::ResetWhileSuspended];
    601 FLUSH_ABORTED [Error::FlushAborted { home, status }], node home, value status;
    602 ACCESS_DENIED [Error::AccessDenied(register)], node register.node, value register.offset;
    603 WRITE_IGNORED [Error::WriteIgnored(register)], node register.node, value register.offset;
    604 MISMATCH [Error::Mismatch { register, .. }], node register.node, value register.offset;
    605 TIMED_OUT [Error::TimedOut { node: id, .. }], node id;
    606 LINK_TIMED_OUT [Error::LinkTimedOut { gateway, node: id, .. }], node id, value gateway;
    607 NOT_REACHED [Error::NotReached { node: id, .. }], node id;
}

/// The causes have stable numbers of their own, which spares a ROM a table.
impl Coded for plan::Error {
    fn code(&self) -> u16 {
        PLAN_BASE + self.cause as u16
    }

    fn node(&self) -> Option<NodeId> {
        (self.site.step != 0).then_some(self.site.node)
    }

    fn value(&self) -> u64 {
        u64::from(self.site.part) << 16 | u64::from(self.site.step)
    }
}

const PLAN_BASE: u16 = 800;

macro_rules! plan_codes {
    ($($name:ident $cause:ident,)+) => {
        #[cfg(not(target_os = "none"))]
        const PLAN: &[Code] = &[$(Code {
            number: PLAN_BASE + plan::Cause::$cause as u16,
            name: concat!("PLAN_", stringify!($name)),
            pattern: concat!("Cause::", stringify!($cause)),
            node: "",
            value: "",
        }),+];
    };
}

plan_codes! {
    DAMAGED Damaged,
    OTHER_VERSION OtherVersion,
    NO_SUCH_VARIANT NoSuchVariant,
    BAD_DRAM_SIZE BadDramSize,
    STORAGE_TOO_SMALL StorageTooSmall,
    OTHER_TOPOLOGY OtherTopology,
    OTHER_BUILD OtherBuild,
    NON_SECURE NonSecure,
    HALF_PROGRAMMED HalfProgrammed,
    WOULD_REMAP WouldRemap,
    WRITE_IGNORED WriteIgnored,
    TIMED_OUT TimedOut,
    MISMATCH Mismatch,
    OTHER_OFFSETS OtherOffsets,
    WINDOW_TOO_SMALL WindowTooSmall,
}

/// A Cortex-M has no `cmn700::cpu`.
#[cfg(any(not(target_arch = "arm"), feature = "arm11"))]
mod processor {
    use super::*;
    use cmn700::cpu::Error as Cpu;

    codes! {
        CPU for Cpu:
        700 REVERSED_RANGE [Cpu::ReversedRange { start, .. }], value start;
        701 RANGE_NOT_OWNED [Cpu::RangeNotOwned { start, .. }], value start;
        702 UNSUPPORTED_CORE [Cpu::UnsupportedCore { midr }], value midr;
        703 USER_MODE [Cpu::UserMode];
        704 NO_FOLDING_SWITCH [Cpu::NoFoldingSwitch(_)];
        705 NO_SUCH_EVENT [Cpu::NoSuchEvent(..)];
        706 WHOLE_CACHE_CLEAN_DISABLED [Cpu::WholeCacheCleanDisabled];
    }
}
