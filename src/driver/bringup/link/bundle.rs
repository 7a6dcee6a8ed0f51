//! How the gateways of a table belong together.
//!
//! A *bundle* is the gateways that carry the same ranges: a single one, or several that are aggregated.
//! Its first gateway *leads* it. All snoops for one chip go through one bundle, its *carrier*.

use super::config::{Gateway, Links};
use super::set::GatewaySet;
use crate::hw::rules::{Computed, Ranges};
use core::ptr;

impl Gateway {
    /// Whether the two are in one bundle. A gateway is with itself.
    pub(super) fn shares_bundle_with(&self, other: &Self) -> bool {
        self.logical_id == other.logical_id
            || self.aggregated && other.aggregated && self.remote_chip == other.remote_chip
    }
}

impl<'a> Links<'a> {
    pub(super) fn gateway(&self, logical_id: u16) -> Option<&'a Gateway> {
        self.gateways.iter().find(|gateway| gateway.logical_id == logical_id)
    }

    /// The first entry of each gateway. Its later ones only add ranges.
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

    /// The gateways of the table that `test` accepts.
    pub(super) fn matching(&self, test: impl Fn(&Gateway) -> bool) -> GatewaySet {
        let accepted = self.gateways.iter().filter(|gateway| test(gateway));
        accepted.fold(GatewaySet::NONE, |set, it| set.union(GatewaySet::only(it.logical_id)))
    }

    pub(crate) fn listed(&self) -> GatewaySet {
        self.matching(|_| true)
    }

    /// The gateways whose links are in SMP mode.
    pub(crate) fn coherent(&self) -> GatewaySet {
        self.matching(|gateway| gateway.smp)
    }

    pub(crate) fn bundle(&self, gateway: &Gateway) -> GatewaySet {
        self.matching(|other| other.shares_bundle_with(gateway))
    }

    pub(crate) fn is_leader(&self, gateway: &Gateway) -> bool {
        let first = self.gateways.iter().find(|other| other.shares_bundle_with(gateway));
        first.is_some_and(|first| first.logical_id == gateway.logical_id)
    }

    /// A gateway of the carrier for `chip`. Both ends of a link know both its home agents, so the
    /// two chips choose the same one.
    pub(super) fn snoop_carrier(&self, chip: u8) -> Option<&'a Gateway> {
        let to_chip = self.gateways.iter().filter(|it| it.remote_chip == chip && chip < self.chips);
        to_chip.min_by_key(|it| u32::from(!it.smp) << 16 | u32::from(it.haid.min(it.remote_haid)))
    }

    /// The gateways that must be up for `gateway` to be, because they carry its chip's snoops.
    pub(crate) fn prerequisites_of(&self, gateway: &Gateway) -> GatewaySet {
        match self.snoop_carrier(gateway.remote_chip) {
            Some(carrier) if !carrier.shares_bundle_with(gateway) => self.bundle(carrier),
            _ => GatewaySet::NONE,
        }
    }
}
