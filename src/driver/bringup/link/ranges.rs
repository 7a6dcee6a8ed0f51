//! The remote ranges in the requesters' maps, which are there only while their links are up.

use super::config::{Gateway, Links};
use super::set::GatewaySet;
use crate::driver::bringup::sam::{Content, NamedRanges, NonHashed, Parts, RemoteRanges, Sams};
use crate::driver::engine::Chip;
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{Region, Target, TargetType};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Ranges};

/// Each index stands for one block of the ranges of the gateways that lead their bundles.
impl RemoteRanges for Links<'_> {
    fn count(&self) -> u8 {
        <dyn Ranges>::blocks(&self.leader_ranges())
    }

    fn region(&self, mesh: Mesh, index: u8, slot: u8) -> Option<Region> {
        let (gateway, range) = self.block(index)?;
        let node = mesh.find_logical(NodeKind::CcgRa, gateway.logical_id)?.id();
        let target =
            self.port_group(gateway).map_or(Target::Node(node), |it| Target::Ports(it.number));
        Some(Region { slot, range, target_type: TargetType::GATEWAY, node, target })
    }
}

impl<'a> Links<'a> {
    fn leader_ranges(&self) -> impl Ranges {
        Computed(self.gateways.len(), |index| {
            self.gateways.get(index).filter(|it| self.is_leader(it)).map(|it: &Gateway| it.range)
        })
    }

    /// The block with this index, after the gateway that it goes to.
    pub(crate) fn block(&self, index: u8) -> Option<(&'a Gateway, AddressRange)> {
        let (entry, block) = <dyn Ranges>::block(&self.leader_ranges(), index.into())?;
        Some((self.gateways.get(entry)?, block))
    }

    /// The gateways that carry the block with this index.
    fn bundle_of_block(&self, index: u8) -> GatewaySet {
        self.block(index).map_or(GatewaySet::NONE, |(gateway, _)| self.bundle(gateway))
    }

    /// Removes every remote range from `table`, except those of the bundles within `kept`.
    pub(crate) fn keep_ranges(&self, table: &mut NonHashed, kept: GatewaySet) {
        table.remove_where(&|content| match content {
            Content::Remote(index) => !self.bundle_of_block(index).is_within(kept),
            _ => content.part() == Parts::REMOTE_RANGES,
        });
    }

    /// The gateways with a block that `table` holds, or with one that it does not.
    fn with_block(&self, table: &NonHashed, held: bool) -> GatewaySet {
        let is_held = |index| table.slot_of(Content::Remote(index)).is_some();
        let chosen = (0..self.count()).filter(|&index| is_held(index) == held);
        chosen.fold(GatewaySet::NONE, |all, index| all.union(self.bundle_of_block(index)))
    }

    /// The gateways to which `table` sends some address.
    pub(crate) fn mapped_gateways(&self, table: &NonHashed) -> GatewaySet {
        self.with_block(table, true)
    }

    /// Gives `table` the ranges of the bundles within `chosen`. One that it lacks takes the slot
    /// that it would get if all were entered, so the order in which links come up does not show.
    pub(crate) fn add_ranges(&self, table: &mut NonHashed, chosen: GatewaySet) {
        let mut skipped = 0;
        for index in 0..self.count() {
            let held = table.slot_of(Content::Remote(index));
            if self.bundle_of_block(index).is_within(chosen) {
                table.set(held.unwrap_or_else(|| table.free_slot(skipped)), Content::Remote(index));
            } else if held.is_none() {
                skipped += 1;
            }
        }
    }

    /// Refuses ranges for which some RN-SAM has no room, or which its format cannot hold.
    pub(crate) fn check_room(&self, sams: &Sams, table: &NonHashed) -> Result<(), Error> {
        let blocks = Computed(self.count().into(), |index| Some(self.block(index as u8)?.1));
        table.check_room(sams, &blocks, Setting::Gateway)
    }

    /// The addresses from the lowest of its ranges to the highest.
    pub(crate) fn span(&self) -> AddressRange {
        let ranges = self.gateways.iter().map(|gateway| gateway.range);
        let (base, end) =
            ranges.fold((u64::MAX, 0), |(base, end), it| (it.base.min(base), it.end().max(end)));
        AddressRange::new(base, end.saturating_sub(base))
    }

    /// An empty table that can take its ranges.
    pub(crate) fn empty_table<'c, 'm>(
        &'c self,
        chip: &'c Chip<'m>,
        sams: &Sams,
    ) -> NonHashed<'c, 'm> {
        NonHashed::new(chip, sams, NamedRanges { remote: Some(self), ..NamedRanges::default() })
    }

    /// Makes `table` what the RN-SAMs would hold if the remote ranges were just those of `chosen`.
    pub(crate) fn lay_out_ranges(&self, sams: &Sams, table: &mut NonHashed, chosen: GatewaySet) {
        table.observe(sams);
        self.keep_ranges(table, chosen);
        self.add_ranges(table, chosen.intersection(self.with_block(table, false)));
    }

    /// The same, refusing ranges that do not fit beside the others, which may have changed since
    /// the table of gateways was applied.
    pub(super) fn check_ranges(
        &self,
        sams: &Sams,
        table: &mut NonHashed,
        chosen: GatewaySet,
    ) -> Result<(), Error> {
        self.lay_out_ranges(sams, table, chosen);
        self.check_room(sams, table)?;
        // The window was checked, or vouched for, when the table was applied.
        let (hashed, window) = (&sams.hashed_ranges(table.chip), AddressRange::default());
        table.check_rules(None, hashed, self.span(), window)
    }

    /// Makes the remote ranges in every RN-SAM those of the links that are up.
    pub(crate) fn enter_ranges(&self, chip: &Chip, sams: &mut Sams) -> Result<(), Error> {
        let table = &mut self.empty_table(chip, sams);
        self.check_ranges(sams, table, self.up(chip))?;
        write_ranges(sams, table)
    }

    /// Removes the ranges of the `chosen` gateways from every RN-SAM.
    pub(crate) fn withdraw_ranges(
        &self,
        chip: &Chip,
        sams: &mut Sams,
        chosen: GatewaySet,
    ) -> Result<(), Error> {
        let table = &mut self.empty_table(chip, sams);
        table.observe(sams);
        self.keep_ranges(table, GatewaySet::ALL.without(chosen));
        write_ranges(sams, table)
    }
}

/// Writes the remote ranges of `table`, if it was edited or an earlier call needs finishing.
fn write_ranges(sams: &mut Sams, table: &mut NonHashed) -> Result<(), Error> {
    if !table.is_touched() && !sams.are_left_stalled() {
        return Ok(());
    }
    table.sweep_if_needed(sams, Parts::REMOTE_RANGES);
    table.check_sweep(sams, Parts::REMOTE_RANGES)?;
    table.write(sams, sams.note_for(Parts::REMOTE_RANGES))
}
