//! The CBusy settings.

use crate::driver::engine::Homes;
use crate::hw::decode::cbusy::{Limits, MultiSource, Source, Throttle, WriteLimits};

/// The CBusy section of a configuration. A setting that is `None` keeps the effect that it has.
///
/// Where several sections name one setting of one home, the last holds.
///
/// r0 cannot turn throttling off. It starts there with separate write limits or with a source other
/// than the home, so name a [`Throttle`] with those, or get [`Error::WouldThrottle`](crate::Error).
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
    /// The homes that the settings go to. For different settings, apply several sections.
    pub homes: Homes<'a>,
    /// How full a home's queue is when the home reports each level.
    pub limits: Option<Limits>,
    /// Whether a home judges its writes apart from its reads.
    pub write_limits: Option<WriteLimits>,
    /// Whose level the requesters are told.
    pub source: Option<Source>,
    /// Whether each MPAM partition is told its own level. r0 lacks it.
    pub per_partition: Option<bool>,
    /// What the third bit of CBusy means.
    pub multi_source: Option<MultiSource>,
    /// How a home limits its requests to a busy memory node.
    pub throttle: Option<Throttle>,
    /// How many responses of a memory node a home counts before it judges that node: 128 or 256.
    pub window: Option<u16>,
    /// How many responses at level 1, 2 and 3 in a window put the memory node at that level.
    pub thresholds: Option<[u16; 3]>,
    /// The limits of every SBSX. The mesh must have an SBSX. An SBSX does not report the depth of
    /// its tracker, so only the order of the limits is checked.
    pub sbsx_limits: Option<Limits>,
    /// The limits of every gateway's request agent. The mesh must have a gateway.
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

    /// Takes over each setting that `later` names. The choice of homes stays as it is.
    pub(super) fn overrule(&mut self, later: &CBusy) {
        use Throttle::{Dynamic, Static};
        self.limits = later.limits.or(self.limits);
        self.write_limits = later.write_limits.or(self.write_limits);
        self.source = later.source.or(self.source);
        self.per_partition = later.per_partition.or(self.per_partition);
        self.multi_source = later.multi_source.or(self.multi_source);
        self.throttle = match (self.throttle, later.throttle) {
            // A mode that is named again without its numbers keeps the earlier ones.
            (earlier @ Some(Static { .. }), Some(Static { limits: None }))
            | (earlier @ Some(Dynamic { .. }), Some(Dynamic { step: None }))
            | (earlier, None) => earlier,
            (_, later) => later,
        };
        self.window = later.window.or(self.window);
        self.thresholds = later.thresholds.or(self.thresholds);
        self.sbsx_limits = later.sbsx_limits.or(self.sbsx_limits);
        self.gateway_limits = later.gateway_limits.or(self.gateway_limits);
    }
}
