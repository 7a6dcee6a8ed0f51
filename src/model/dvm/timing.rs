//! How long DVM traffic takes.

use alloc::collections::VecDeque;

/// Delays in mesh cycles, and a depth that no register reports. None is calibrated against silicon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// Through one crosspoint.
    pub hop: u16,
    /// Through a DN.
    pub dn: u16,
    /// For a requester to act on a snoop.
    pub snoop: u16,
    /// Over a link, one way.
    pub link: u16,
    /// The operations that a DN can track, of which there is at least one.
    pub tracker_entries: u8,
}

impl Timing {
    /// What a [`Network`](super::Network) starts with.
    pub const DEFAULT: Self = Self { hop: 2, dn: 4, snoop: 20, link: 100, tracker_entries: 32 };

    /// The delay from a device on one crosspoint to a device on another.
    #[inline]
    pub(in crate::model) fn between(&self, from: (u8, u8), to: (u8, u8)) -> u64 {
        u64::from(from.0.abs_diff(to.0) + from.1.abs_diff(to.1) + 1) * u64::from(self.hop)
    }
}

/// The cycles at which a DN's latest operations leave its tracker, which they do in order.
#[derive(Clone, Default)]
pub(super) struct Tracker(VecDeque<u64>);

impl Tracker {
    /// The cycle from which fewer than `limit` operations are left.
    pub fn below(&self, limit: u8) -> u64 {
        self.0.get(usize::from(limit.saturating_sub(1))).copied().unwrap_or_default()
    }

    pub fn add(&mut self, leaves: u64) {
        let leaves = leaves.max(self.below(1));
        self.0.truncate(u8::MAX.into());
        self.0.push_front(leaves);
    }
}
