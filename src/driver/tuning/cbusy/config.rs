//! The CBusy settings.

use crate::driver::engine::Homes;
use crate::hw::decode::cbusy::{Limits, MultiSource, Source, Throttle, WriteLimits};

/// The CBusy section of a configuration; `None` keeps what is there.
///
/// Separate write limits, a source other than the home, and throttling share one enable, which
/// the driver sets when any of them is asked for. The other two then act as their registers say,
/// and after reset those say dynamic throttling: name [`Throttle::Off`] to prevent that.
///
/// ```
/// use cmn700::cbusy::{CBusy, Limits, Throttle};
///
/// const CBUSY: CBusy = CBusy {
///     limits: Some(Limits([8, 16, 24])),
///     throttle: Some(Throttle::Dynamic { step: Some(4) }),
///     ..CBusy::KEEP
/// };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct CBusy<'a> {
    /// The homes that a home's settings go to. For different settings, apply several sections.
    pub homes: Homes<'a>,
    /// A home's limits.
    pub limits: Option<Limits>,
    /// Whether a home judges its writes apart.
    pub write_limits: Option<WriteLimits>,
    /// Whose level the requesters are told.
    pub source: Option<Source>,
    /// Each MPAM partition is told its own level. Not on r0.
    pub per_partition: Option<bool>,
    /// What the third bit means.
    pub multi_source: Option<MultiSource>,
    /// Throttling towards memory.
    pub throttle: Option<Throttle>,
    /// How many of memory's responses a home judges it by: 128 or 256.
    pub window: Option<u16>,
    /// How many responses at level 1, 2 and 3 in a window put memory at that level.
    pub thresholds: Option<[u16; 3]>,
    /// The limits of every SBSX, of which there must be one. It does not report its tracker's
    /// depth, so only their order is checked.
    pub sbsx_limits: Option<Limits>,
    /// The limits of every gateway's request agent, of which there must be one.
    pub gateway_limits: Option<Limits>,
}

impl CBusy<'_> {
    /// Names nothing.
    pub const KEEP: Self = Self {
        homes: Homes::All,
        limits: None,
        write_limits: None,
        source: None,
        per_partition: None,
        multi_source: None,
        throttle: None,
        window: None,
        thresholds: None,
        sbsx_limits: None,
        gateway_limits: None,
    };
}
