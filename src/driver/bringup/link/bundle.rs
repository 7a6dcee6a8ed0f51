//! How the gateways of a configuration belong together.
//!
//! A *bundle* is a set of gateways that carry the same ranges: a single gateway, or several that
//! are aggregated. The one that is listed first is its *leader*. All snoops for one chip go through
//! one bundle, which is that chip's *snoop carrier*.

use super::config::{Gateway, Links};
use super::set::GatewaySet;
use crate::hw::rules::{Computed, Ranges};
use core::ptr;

impl Gateway {
    /// Whether the two are in one bundle. That includes two entries for the same gateway.
    pub(super) fn shares_bundle_with(&self, other: &Self) -> bool {
        self.logical_id == other.logical_id
            || self.aggregated && other.aggregated && self.remote_chip == other.remote_chip
    }
}

impl<'a> Links<'a> {
    /// The first entry for the gateway with this logical ID.
    pub(super) fn gateway(&self, logical_id: u16) -> Option<&'a Gateway> {
        self.gateways.iter().find(|gateway| gateway.logical_id == logical_id)
    }

    /// Each gateway once, as its first entry. Its later entries only add ranges.
    pub(crate) fn each_gateway(&self) -> impl Iterator<Item = &'a Gateway> {
        let is_first =
            |it: &&Gateway| self.gateway(it.logical_id).is_some_and(|first| ptr::eq(first, *it));
        self.gateways.iter().filter(is_first)
    }

    /// The gateways of the bundle that `gateway` is in.
    pub(super) fn members(&self, gateway: &Gateway) -> impl Iterator<Item = &'a Gateway> {
        self.each_gateway().filter(|it| it.shares_bundle_with(gateway))
    }

    /// The ranges of the gateway with this logical ID, each at the index of its entry.
    pub(super) fn ranges_behind(&self, logical_id: u16) -> impl Ranges {
        Computed(self.gateways.len(), move |index| {
            let entry: &Gateway = self.gateways.get(index)?;
            (entry.logical_id == logical_id).then_some(entry.range)
        })
    }

    /// The listed gateways that `test` accepts.
    pub(super) fn matching(&self, test: impl Fn(&Gateway) -> bool) -> GatewaySet {
        let accepted = self.gateways.iter().filter(|gateway| test(gateway));
        accepted.fold(GatewaySet::NONE, |set, it| set.union(GatewaySet::only(it.logical_id)))
    }

    /// All the gateways that these links name.
    pub(crate) fn listed(&self) -> GatewaySet {
        self.matching(|_| true)
    }

    /// The gateways whose links are in SMP mode.
    pub(crate) fn coherent(&self) -> GatewaySet {
        self.matching(|gateway| gateway.smp)
    }

    /// The bundle that `gateway` is in, as a set.
    pub(crate) fn bundle(&self, gateway: &Gateway) -> GatewaySet {
        self.matching(|other| other.shares_bundle_with(gateway))
    }

    /// Whether `gateway` is the first of its bundle.
    pub(crate) fn is_leader(&self, gateway: &Gateway) -> bool {
        let first = self.gateways.iter().find(|other| other.shares_bundle_with(gateway));
        first.is_some_and(|first| first.logical_id == gateway.logical_id)
    }

    /// A gateway of the bundle that carries the snoops for `chip`.
    ///
    /// SMP links come first, and among them the one with the lowest home agent ID at either end.
    /// Both chips know both IDs of each link, so they make the same choice.
    pub(super) fn snoop_carrier(&self, chip: u8) -> Option<&'a Gateway> {
        let to_chip = self.gateways.iter().filter(|it| it.remote_chip == chip && chip < self.chips);
        to_chip.min_by_key(|it| u32::from(!it.smp) << 16 | u32::from(it.haid.min(it.remote_haid)))
    }

    /// The other gateways whose links must be up while that of `gateway` is, because they carry the
    /// snoops for its chip.
    pub(crate) fn prerequisites_of(&self, gateway: &Gateway) -> GatewaySet {
        match self.snoop_carrier(gateway.remote_chip) {
            Some(carrier) if !carrier.shares_bundle_with(gateway) => self.bundle(carrier),
            _ => GatewaySet::NONE,
        }
    }
}
