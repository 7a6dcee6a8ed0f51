//! The CBusy section.

use cmn700::AnyTuning;
use cmn700::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};

use super::{Settings, cmn700_tuning_kind};
use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{cmn700_homes, cmn700_levels, cmn700_optional, either};

/// Whose CBusy level a home reports to its requesters: its own, its memory node's, or the higher of
/// the two.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_source {
    CMN700_SOURCE_HOME = 2,
    CMN700_SOURCE_MEMORY,
    CMN700_SOURCE_HIGHEST,
}

/// What the third bit of CBusy means.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_multi_source {
    /// The home's queue holds requests from more than one requester.
    CMN700_MULTI_SOURCE_ALL = 2,
    /// The home's queue holds requests from more than one requester that is not an RN-I.
    CMN700_MULTI_SOURCE_EXCLUDE_RNI,
}

/// How a home chooses its limit on outstanding requests to a memory node.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_throttle_mode {
    /// The home does not throttle. r0 lacks this mode.
    CMN700_THROTTLE_OFF = 0,
    /// Each CBusy level of the memory node has a fixed limit.
    CMN700_THROTTLE_STATIC = 2,
    /// The limit steps down while the memory node is at level 3, and up while it is at 0 or 1.
    CMN700_THROTTLE_DYNAMIC,
}

/// How a home limits its requests to a busy memory node.
#[repr(C)]
pub struct cmn700_throttle {
    pub mode: cmn700_optional<cmn700_throttle_mode>,
    /// In the static mode, the limit at each level. Each is below the one before. Only r3 has
    /// these.
    pub limits: cmn700_optional<cmn700_levels>,
    /// In the dynamic mode, how far the limit moves at a time: 2, 4 or 8, and on r3 also 1.
    pub step: cmn700_optional<u8>,
    /// How many responses a home judges the memory node by: 128 or 256.
    pub window: cmn700_optional<u16>,
    /// For each level, how many responses at that level in a window put the memory node there.
    pub thresholds: cmn700_optional<cmn700_levels>,
}

impl cmn700_throttle {
    fn mode(&self) -> Result<Option<Throttle>, Misuse> {
        let (mut limits, mut step) =
            (self.limits.bytes(Name::ThrottleLimits)?, self.step.get(Name::ThrottleStep)?);
        let mode = choose!(self.mode, Name::ThrottleMode, cmn700_throttle_mode {
            CMN700_THROTTLE_OFF => Throttle::Off,
            CMN700_THROTTLE_STATIC => Throttle::Static { limits: limits.take() },
            CMN700_THROTTLE_DYNAMIC => Throttle::Dynamic { step: step.take() },
        });
        match (limits, step) {
            (None, None) => Ok(mode),
            (Some(_), _) => Err(Misuse::Conflict(Name::ModeAndLimits)),
            (_, Some(_)) => Err(Misuse::Conflict(Name::ModeAndStep)),
        }
    }
}

/// The settings of CBusy, which is the load level that a node returns with each response. To give
/// different homes different settings, apply several of these sections.
#[repr(C)]
pub struct cmn700_cbusy {
    /// The homes that get these settings. By default all do.
    pub homes: cmn700_homes,
    /// How many entries of a home's queue are in use when it reports each level.
    pub limits: cmn700_optional<cmn700_levels>,
    /// Separate limits for writes, which are then judged apart from reads. CMN700_SHARED_LIMITS
    /// judges them together again.
    pub write_limits: cmn700_optional<cmn700_levels>,
    pub source: cmn700_optional<cmn700_source>,
    /// Whether each MPAM partition is told its own level. r0 lacks this.
    pub per_partition: cmn700_optional<bool>,
    pub multi_source: cmn700_optional<cmn700_multi_source>,
    /// Set this instead of `multi_source`, to make the third bit mean that the queue holds more
    /// than this many entries. r0 lacks this.
    pub watermark: cmn700_optional<u8>,
    pub throttle: cmn700_throttle,
    /// The `limits` of every SBSX.
    pub sbsx_limits: cmn700_optional<cmn700_levels>,
    /// The `limits` of every gateway's request agent.
    pub gateway_limits: cmn700_optional<cmn700_levels>,
}

impl Settings for cmn700_cbusy {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let write_limits = match self.write_limits.is_shared() {
            true => Some(WriteLimits::Shared),
            false => {
                self.write_limits.bytes(Name::WriteLimits)?.map(Limits).map(WriteLimits::Separate)
            }
        };
        let counted = choose!(self.multi_source, Name::MultiSource, cmn700_multi_source {
            CMN700_MULTI_SOURCE_ALL => MultiSource::AllRequesters,
            CMN700_MULTI_SOURCE_EXCLUDE_RNI => MultiSource::ExcludeRni,
        });
        let watermark = self.watermark.get(Name::Watermark)?.map(MultiSource::Watermark);
        let cbusy = CBusy {
            homes: self.homes.get()?,
            limits: self.limits.bytes(Name::Limits)?.map(Limits),
            write_limits,
            source: choose!(self.source, Name::Source, cmn700_source {
                CMN700_SOURCE_HOME => Source::Home,
                CMN700_SOURCE_MEMORY => Source::Memory,
                CMN700_SOURCE_HIGHEST => Source::Highest,
            }),
            per_partition: self.per_partition.get(Name::PerPartition)?,
            multi_source: either(counted, watermark, Name::MultiSourceAndWatermark)?,
            throttle: self.throttle.mode()?,
            window: self.throttle.window.get(Name::ThrottleWindow)?,
            thresholds: self.throttle.thresholds.get(Name::ThrottleThresholds)?,
            sbsx_limits: self.sbsx_limits.bytes(Name::SbsxLimits)?.map(Limits),
            gateway_limits: self.gateway_limits.bytes(Name::GatewayLimits)?.map(Limits),
        };
        scratch.keep(cbusy).map(AnyTuning::from)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_cbusy_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_cbusy>();
