//! The names by which errors refer to settings.

use crate::hw::explained::{Explain, Printer, displayed, packed};

macro_rules! settings {
    ($($variant:ident = $name:literal,)+) => {
        /// A setting. It prints as its key in a configuration file, where it has one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("`", $name, "`")] $variant,)+
        }

        displayed!(Setting);

        impl Explain for Setting {
            fn explain(&self, out: &mut Printer) {
                out.message(packed!($($name),+), *self as u8);
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for Setting {
            fn format(&self, f: defmt::Formatter<'_>) {
                match self { $(Self::$variant => defmt::write!(f, $name),)+ }
            }
        }
    };
}

settings! {
    Dvm = "dvm",
    EarlyCompletion = "dvm.early_completion",
    GatewayEarlyCompletion = "dvm.gateway_early_completion",
    BroadcastInner = "dvm.broadcast_inner",
    BroadcastOuter = "dvm.broadcast_outer",
    LocalOnFilterMiss = "dvm.local_on_filter_miss",
    RndIcacheFilter = "dvm.rnd_icache_filter",
    Filters = "dvm.filter",
    FilterRnd = "dvm.filter.rnd",
    Domains = "dvm.domains",
    Limits = "cbusy.limits",
    WriteLimits = "cbusy.write_limits",
    PerPartition = "cbusy.per_partition",
    MultiSource = "cbusy.multi_source",
    ThrottleOff = "cbusy.throttle.mode = \"off\"",
    ThrottleLimits = "cbusy.throttle.limits",
    ThrottleStep = "cbusy.throttle.step",
    ThrottleWindow = "cbusy.throttle.window",
    ThrottleThresholds = "cbusy.throttle.thresholds",
    SbsxLimits = "cbusy.sbsx_limits",
    GatewayLimits = "cbusy.gateway_limits",
    Mpam = "mpam",
    EnforcePortions = "mpam.enforce_portions",
    EnforceCapacity = "mpam.enforce_capacity",
    PartitionId = "mpam.partition.id",
    Portions = "mpam.partition.portions",
    MaxPercent = "mpam.partition.max_percent",
    Registers = "register",
    Counters = "the performance counters",
    Event = "the event",
    Monitor = "the occupancy monitor",
    MonitorGroup = "the monitoring group",
    AddressMap = "the address map",
    Dram = "dram",
    DramHomes = "dram.homes",
    NonPowerOfTwoHash = "the hash over a number of homes that is not a power of two",
    HierarchicalHash = "dram.clusters",
    SeveralGroups = "a member table for more than one dram range",
    Io = "io",
    NonHashedRanges = "io and gateway ranges",
    Gic = "gic",
    Memory = "memory_targets",
    HomeLogicalId = "the logical ID by which a home finds its place in memory_targets",
    Stripe = "stripe.targets",
    StripeShift = "stripe.shift",
    Subregion = "subregion",
    Power = "power",
    Flush = "the range to flush",
    External = "the address map of an external node",
    Coherency = "coherency entry and exit",
    Chip = "chip",
    Chips = "chips",
    Gateway = "gateway",
    GatewayId = "gateway.logical_id",
    Haid = "gateway.haid",
    RemoteHaid = "gateway.remote_haid",
    RemoteChip = "gateway.remote_chip",
    Aggregated = "gateway.aggregated",
    AgentIds = "the agent IDs of all chips",
    GatewayBlocks = "the aligned powers of two that make up a gateway's ranges",
    RemoteRnfs = "the RN-Fs of all chips",
    TrackedRnfs = "the RN-Fs of the other chips, which the homes must be built to track",
    RnfClusters = "the clusters of RN-Fs, each of which needs a bit in the snoop filter",
    RequesterLogicalId = "the logical ID of a requester in a gateway's table",
    Cxl = "cxl",
    CxlGateways = "cxl.gateways",
    CxlRegions = "the region that a home needs for each cxl range (cxl_regions)",
}
