//! The CBusy section.

use core::mem::MaybeUninit;

use cmn700::AnyTuning;
use cmn700::cbusy::{CBusy, Limits, MultiSource, Source, Throttle, WriteLimits};

use super::{Settings, cmn700_tuning_kind};
use crate::error::{Misuse, Name};
use crate::scratch::Scratch;
use crate::values::{
    cmn700_homes, cmn700_levels, cmn700_number, cmn700_switch, either, switch, unless_zero,
};

/// Whose level a home tells its requesters.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_source {
    CMN700_SOURCE_KEEP,
    CMN700_SOURCE_HOME,
    CMN700_SOURCE_MEMORY,
    CMN700_SOURCE_HIGHEST,
}

/// What the third bit of CBusy means.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_multi_source {
    CMN700_MULTI_SOURCE_KEEP,
    /// The queue holds requests from more than one requester.
    CMN700_MULTI_SOURCE_ALL,
    /// The same, not counting RN-Is.
    CMN700_MULTI_SOURCE_EXCLUDE_RNI,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum cmn700_throttle_mode {
    CMN700_THROTTLE_KEEP,
    /// Not on r0.
    CMN700_THROTTLE_OFF,
    /// Each level has a fixed limit on outstanding requests.
    CMN700_THROTTLE_STATIC,
    /// The limit steps down while memory is at level 3, and up while it is at 0 or 1.
    CMN700_THROTTLE_DYNAMIC,
}

/// How a home limits its requests to a busy memory node.
#[repr(C)]
pub struct cmn700_throttle {
    mode: MaybeUninit<cmn700_throttle_mode>,
    /// For the static mode, on r3. They fall.
    limits: cmn700_levels,
    /// For the dynamic mode: 2, 4 or 8, and on r3 also 1.
    step: u8,
    /// How many of memory's responses a home judges it by: 128 or 256.
    window: u16,
    /// How many responses at each level in a window put memory at that level.
    thresholds: cmn700_levels,
}

impl cmn700_throttle {
    fn mode(&self) -> Result<Option<Throttle>, Misuse> {
        let (mut limits, mut step) =
            (self.limits.get(Name::ThrottleLimits)?, unless_zero(self.step));
        let mode = choose!(self.mode, Name::ThrottleMode, cmn700_throttle_mode {
            CMN700_THROTTLE_KEEP => None,
            CMN700_THROTTLE_OFF => Some(Throttle::Off),
            CMN700_THROTTLE_STATIC => Some(Throttle::Static { limits: limits.take() }),
            CMN700_THROTTLE_DYNAMIC => Some(Throttle::Dynamic { step: step.take() }),
        });
        match (limits, step) {
            (None, None) => Ok(mode),
            (Some(_), _) => Err(Misuse::Conflict(Name::ModeAndLimits)),
            (_, Some(_)) => Err(Misuse::Conflict(Name::ModeAndStep)),
        }
    }
}

/// The load level that nodes return with each response, and a home's throttling towards memory.
/// For different settings in different homes, apply several sections.
#[repr(C)]
pub struct cmn700_cbusy {
    homes: cmn700_homes,
    /// The entries in use in a home's queue at which it reports each level.
    limits: cmn700_levels,
    /// Limits that judge writes apart from reads.
    write_limits: cmn700_levels,
    /// In their place: writes are judged with reads again.
    shared_write_limits: bool,
    source: MaybeUninit<cmn700_source>,
    /// Each MPAM partition is told its own level. Not on r0.
    per_partition: MaybeUninit<cmn700_switch>,
    multi_source: MaybeUninit<cmn700_multi_source>,
    /// In its place: the third bit means that the queue holds more entries than this. Not on r0.
    watermark: cmn700_number,
    throttle: cmn700_throttle,
    /// The limits of every SBSX, and of every gateway's request agent.
    sbsx_limits: cmn700_levels,
    gateway_limits: cmn700_levels,
}

impl Settings for cmn700_cbusy {
    fn section<'s>(&'s self, scratch: &mut Scratch<'s>) -> Result<AnyTuning<'s>, Misuse> {
        let separate =
            self.write_limits.get(Name::WriteLimits)?.map(Limits).map(WriteLimits::Separate);
        let shared = self.shared_write_limits.then_some(WriteLimits::Shared);
        let counted = choose!(self.multi_source, Name::MultiSource, cmn700_multi_source {
            CMN700_MULTI_SOURCE_KEEP => None,
            CMN700_MULTI_SOURCE_ALL => Some(MultiSource::AllRequesters),
            CMN700_MULTI_SOURCE_EXCLUDE_RNI => Some(MultiSource::ExcludeRni),
        });
        let watermark = self.watermark.get(Name::Watermark)?.map(MultiSource::Watermark);
        let cbusy = CBusy {
            homes: self.homes.get()?,
            limits: self.limits.get(Name::Limits)?.map(Limits),
            write_limits: either(separate, shared, Name::BothWriteLimits)?,
            source: choose!(self.source, Name::Source, cmn700_source {
                CMN700_SOURCE_KEEP => None,
                CMN700_SOURCE_HOME => Some(Source::Home),
                CMN700_SOURCE_MEMORY => Some(Source::Memory),
                CMN700_SOURCE_HIGHEST => Some(Source::Highest),
            }),
            per_partition: switch(self.per_partition, Name::PerPartition)?,
            multi_source: either(counted, watermark, Name::MultiSourceAndWatermark)?,
            throttle: self.throttle.mode()?,
            window: unless_zero(self.throttle.window),
            thresholds: self.throttle.thresholds.get(Name::ThrottleThresholds)?,
            sbsx_limits: self.sbsx_limits.get(Name::SbsxLimits)?.map(Limits),
            gateway_limits: self.gateway_limits.get(Name::GatewayLimits)?.map(Limits),
        };
        scratch.keep(cbusy).map(AnyTuning::from)
    }
}

#[unsafe(no_mangle)]
pub static cmn700_cbusy_kind: cmn700_tuning_kind = cmn700_tuning_kind::of::<cmn700_cbusy>();
