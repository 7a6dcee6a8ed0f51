//! The mistakes that only C allows.

use core::fmt;

/// A mistake that Rust's types would have prevented. Each names the argument or field.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Misuse {
    Null(Name),
    Misaligned(Name),
    BadValue(Name, u32),
    BadCount(Name, u32),
    Conflict(Name),
    StorageTooSmall {
        needed: u32,
        given: u32,
    },
    NotFilled(Name),
    Busy,
    /// A field, and the macro that should have made it.
    NotByMacro(Name, Name),
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null(name) => write!(f, "{name} is a null pointer"),
            Self::Misaligned(name) => write!(f, "{name} is not aligned to 8 bytes"),
            Self::BadValue(name, value) => write!(f, "{name} cannot be {value}"),
            Self::BadCount(name, count) => write!(f, "{name} cannot have {count} items"),
            Self::Conflict(names) => write!(f, "{names} do not go together"),
            Self::StorageTooSmall { needed, given } => {
                write!(f, "the storage has {given} bytes, and this call needs at least {needed}")
            }
            Self::NotFilled(name) => write!(f, "{name} is not as the library left it"),
            Self::Busy => f.write_str("another call on this handle has not returned"),
            Self::NotByMacro(name, macros) => write!(f, "{name} was not made by {macros}"),
        }
    }
}

macro_rules! names {
    ($($variant:ident = $text:literal,)+) => {
        /// An argument or a field. It is a number, so that only an image which prints errors has the text.
        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = "some belong to one processor")]
        #[repr(u8)]
        pub enum Name {
            $($variant,)+
        }

        impl fmt::Display for Name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut all = concat!($($text, "|"),+).as_bytes().split(|&byte| byte == b'|');
                let text = all.nth(*self as usize).unwrap_or_default();
                text.iter().try_for_each(|&byte| fmt::Write::write_char(f, byte.into()))
            }
        }
    };
}

names! {
    BroadcastInner = "broadcast_inner",
    BroadcastOuter = "broadcast_outer",
    Bytes = "bytes",
    CallerOwns = "caller_owns",
    Clock = "clock",
    ClockAndNoTicks = "a clock and no ticks",
    Cmn = "cmn",
    Count = "count",
    CxlAndNoMap = "CMN700_CXL and a call without a map",
    DivisionAndList = "domains.division and domains.list",
    Assignments = "assignments",
    AssignmentField = "assignment.field",
    AssignmentNodes = "assignment.nodes",
    DomainArea = "domain.area",
    DomainsDivision = "domains.division",
    DomainsList = "domains.list",
    Dram = "dram",
    DramCal = "dram.cal",
    DramClusters = "dram.clusters",
    DramHash = "dram.hash",
    Dynamic = "dynamic",
    EarlyCompletion = "early_completion",
    Enabled = "enabled",
    EnforceCapacity = "enforce_capacity",
    EnforcePortions = "enforce_portions",
    Error = "the cmn700_error",
    ExternalAndOffsets = "unread.external and several offsets",
    Features = "features",
    Filter = "filter",
    FilterGateways = "filter.gateways",
    FilterMask = "filter.mask",
    FilterRnd = "filter.rnd",
    FilterRnf = "filter.rnf",
    Filters = "filters",
    Folding = "folding",
    Found = "found",
    GatewayEarlyCompletion = "gateway_early_completion",
    GatewayLimits = "gateway_limits",
    Gateways = "gateways",
    Gic = "gic",
    Handle = "the handle",
    HandleStorage = "the handle's storage",
    HashAndClusters = "dram.hash and dram.clusters",
    HomesIds = "homes.ids",
    Ids = "ids",
    IdsAndRectangle = "homes.ids and homes.rectangle",
    Index = "index",
    Interleave = "interleave",
    Io = "io",
    LevelsMacro = "CMN700_LEVELS",
    Limits = "limits",
    Links = "links",
    ListMacros = "CMN700_LIST, or by CMN700_ITEMS with a possible count",
    LocalOnFilterMiss = "local_on_filter_miss",
    Map = "map",
    MaxPercent = "max_percent",
    MemoryTargets = "memory_targets",
    MemoryTargetsAndStripes = "memory_targets and stripes",
    Mesh = "mesh",
    ModeAndLimits = "this throttle.mode and throttle.limits",
    ModeAndStep = "this throttle.mode and throttle.step",
    MultiSource = "multi_source",
    MultiSourceAndWatermark = "multi_source and watermark",
    Node = "node",
    OpenFilters = "open_filters",
    Other = "other",
    Partition = "partition",
    Partitions = "partitions",
    PerPartition = "per_partition",
    Plan = "plan",
    Pmg = "pmg",
    Polls = "polls",
    PollsAndClock = "polls and clock",
    Portions = "portions",
    Power = "power",
    PowerCache = "power.cache",
    PowerDynamicRetention = "power.dynamic_retention",
    Predictors = "predictors",
    Print = "print",
    Properties = "properties",
    Ranges = "ranges",
    ReturnStack = "return_stack",
    RndIcacheFilter = "rnd_icache_filter",
    Running = "running",
    SbsxLimits = "sbsx_limits",
    Scope = "scope",
    SetMacro = "CMN700_SET",
    Smp = "smp",
    Source = "source",
    State = "state",
    StaticRule = "static_rule",
    Storage = "storage",
    StripeTargets = "stripe.targets",
    Stripes = "stripes",
    Subregions = "subregions",
    Swi = "swi",
    SwiLr = "swi.lr",
    SystemAddress = "window.system_address",
    ThrottleLimits = "throttle.limits",
    ThrottleMode = "throttle.mode",
    ThrottleStep = "throttle.step",
    ThrottleThresholds = "throttle.thresholds",
    ThrottleWindow = "throttle.window",
    Timeout = "timeout",
    Tuning = "tuning",
    TuningKind = "tuning.kind",
    TuningSettings = "tuning.settings",
    Unread = "unread",
    Watermark = "watermark",
    Window = "window",
    WindowAddress = "window.address",
    WriteLimits = "write_limits",
}
