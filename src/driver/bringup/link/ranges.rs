//! The remote ranges in the RN-SAMs. A range is mapped only while the links of its bundle are up.
//!
//! The RN-SAMs hold the same blocks as the gateways do, one in each slot.

use super::config::{Gateway, Links};
use super::set::GatewaySet;
use crate::driver::bringup::sam::{Content, NamedRanges, NonHashed, Parts, RemoteRanges, Sams};
use crate::driver::engine::Chip;
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{Region, Target, TargetType};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::rules::{Computed, Ranges};

/// The indexes number the blocks of all bundles, in the order of the list of gateways.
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
    /// The ranges of the bundles' leaders. The other gateways of a bundle only repeat them.
    fn leader_ranges(&self) -> impl Ranges {
        Computed(self.gateways.len(), |index| {
            self.gateways.get(index).filter(|it| self.is_leader(it)).map(|it: &Gateway| it.range)
        })
    }

    /// The block with this index, and the leader of the bundle that it goes to.
    pub(crate) fn block(&self, index: u8) -> Option<(&'a Gateway, AddressRange)> {
        let (entry, block) = <dyn Ranges>::block(&self.leader_ranges(), index.into())?;
        Some((self.gateways.get(entry)?, block))
    }

    /// The gateways that carry the block with this index.
    fn bundle_of_block(&self, index: u8) -> GatewaySet {
        self.block(index).map_or(GatewaySet::NONE, |(gateway, _)| self.bundle(gateway))
    }

    /// Removes every remote range from `table`, except those whose whole bundle is in `kept`.
    pub(crate) fn keep_ranges(&self, table: &mut NonHashed, kept: GatewaySet) {
        table.remove_where(&|content| match content {
            Content::Remote(index) => !self.bundle_of_block(index).is_within(kept),
            _ => content.part() == Parts::REMOTE_RANGES,
        });
    }

    /// The gateways with a block that `table` holds if `held` is true, or with a block that it
    /// lacks if `held` is false.
    fn with_block(&self, table: &NonHashed, held: bool) -> GatewaySet {
        let is_held = |index| table.slot_of(Content::Remote(index)).is_some();
        let chosen = (0..self.count()).filter(|&index| is_held(index) == held);
        chosen.fold(GatewaySet::NONE, |all, index| all.union(self.bundle_of_block(index)))
    }

    /// The gateways to which `table` sends some address.
    pub(crate) fn mapped_gateways(&self, table: &NonHashed) -> GatewaySet {
        self.with_block(table, true)
    }

    /// Adds to `table` the ranges whose whole bundle is in `chosen`.
    ///
    /// A new range gets the slot that it would get if all ranges were added at once. The result
    /// therefore does not depend on the order in which the links come up.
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

    /// The addresses from the start of the lowest remote range to the end of the highest.
    pub(crate) fn span(&self) -> AddressRange {
        let ranges = self.gateways.iter().map(|gateway| gateway.range);
        let (base, end) =
            ranges.fold((u64::MAX, 0), |(base, end), it| (it.base.min(base), it.end().max(end)));
        AddressRange::new(base, end.saturating_sub(base))
    }

    /// An empty table of non-hashed ranges, to which these links' ranges can be added.
    pub(crate) fn empty_table<'c, 'm>(
        &'c self,
        chip: &'c Chip<'m>,
        sams: &Sams,
    ) -> NonHashed<'c, 'm> {
        NonHashed::new(chip, sams, NamedRanges { remote: Some(self), ..NamedRanges::default() })
    }

    /// Fills `table` with what the RN-SAMs hold, but with the remote ranges of just the `chosen`
    /// gateways. Only the slots that differ are touched.
    pub(crate) fn lay_out_ranges(&self, sams: &Sams, table: &mut NonHashed, chosen: GatewaySet) {
        table.observe(sams);
        self.keep_ranges(table, chosen);
        self.add_ranges(table, chosen.intersection(self.with_block(table, false)));
    }

    /// Lays the ranges out as [`Self::lay_out_ranges`] does, and refuses them if they do not fit.
    /// The rest of the map may have changed since the links were applied.
    pub(super) fn check_ranges(
        &self,
        sams: &Sams,
        table: &mut NonHashed,
        chosen: GatewaySet,
    ) -> Result<(), Error> {
        self.lay_out_ranges(sams, table, chosen);
        self.check_room(sams, table)?;
        // The window needs no check. `apply` made one, or the caller of `remap` chose to do
        // without.
        let (hashed, window) = (&sams.hashed_ranges(table.chip), AddressRange::default());
        table.check_rules(None, hashed, self.span(), window)
    }

    /// Maps the ranges of the links that are up in every RN-SAM, and unmaps all other remote
    /// ranges.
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

/// Writes the remote ranges of `table`, if they changed or an earlier call left the RN-SAMs
/// stalled.
fn write_ranges(sams: &mut Sams, table: &mut NonHashed) -> Result<(), Error> {
    if !table.is_touched() && !sams.are_left_stalled() {
        return Ok(());
    }
    table.sweep_if_needed(sams, Parts::REMOTE_RANGES);
    table.check_sweep(sams, Parts::REMOTE_RANGES)?;
    table.write(sams, sams.note_for(Parts::REMOTE_RANGES))
}
