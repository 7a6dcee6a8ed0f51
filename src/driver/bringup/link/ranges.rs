//! The remote ranges in the requesters' maps, which are there only while their links are up.

use super::config::{Gateway, Links};
use super::set::GatewaySet;
use crate::driver::bringup::sam::{NonHashed, Parts, Sams};
use crate::driver::engine::Chip;
use crate::driver::error::{Error, Setting};
use crate::hw::decode::{Region, Target, TargetType};
use crate::hw::mesh::{Mesh, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::rules::Computed;

impl Links<'_> {
    /// The region for `slot` that `gateway` stands for, if it leads a bundle within `chosen`.
    fn region(
        &self,
        mesh: Mesh,
        chosen: GatewaySet,
        gateway: &Gateway,
        slot: u8,
    ) -> Option<Region> {
        if !self.leads(gateway) || !self.bundle(gateway).without(chosen).is_empty() {
            return None;
        }
        let node = mesh.find_logical(NodeKind::CcgRa, gateway.logical_id)?.id();
        let target =
            self.port_group(gateway).map_or(Target::Node(node), |it| Target::Ports(it.number));
        Some(Region { slot, range: gateway.range, target_type: TargetType::GATEWAY, node, target })
    }

    /// Whether `held` is the range of a bundle within `chosen`.
    pub(super) fn has_region(&self, mesh: Mesh, chosen: GatewaySet, held: &Region) -> bool {
        self.gateways.iter().any(|it| self.region(mesh, chosen, it, held.slot) == Some(*held))
    }

    /// Removes every remote range from `table`, except those of the bundles within `kept`.
    pub(crate) fn keep_ranges(&self, mesh: Mesh, table: &mut NonHashed, kept: GatewaySet) {
        table.remove_where(&|held| {
            held.target_type.is_remote() && !self.has_region(mesh, kept, held)
        });
    }

    /// The gateways whose ranges `table` has.
    pub(crate) fn entered(&self, mesh: Mesh, table: &NonHashed) -> GatewaySet {
        self.those(|it| {
            table.regions.find(|held| self.has_region(mesh, self.bundle(it), held)).is_some()
        })
    }

    /// Gives `table` the ranges of the bundles within `chosen`. One that it lacks takes the slot
    /// that it would get if all were entered, so the order in which links come up does not show.
    pub(crate) fn add_ranges(&self, mesh: Mesh, table: &mut NonHashed, chosen: GatewaySet) {
        let mut skipped = 0;
        for gateway in self.gateways {
            let region = |slot| self.region(mesh, GatewaySet::ALL, gateway, slot);
            let held = table.regions.find(|held| region(held.slot) == Some(*held));
            let Some(region) = held.or_else(|| region(table.free_slot(skipped))) else { continue };
            if self.has_region(mesh, chosen, &region) {
                table.put(&region);
            } else if held.is_none() {
                skipped += 1;
            }
        }
    }

    /// Refuses ranges for which some RN-SAM has no room, or which its format cannot hold.
    pub(crate) fn check_room(
        &self,
        chip: &Chip,
        sams: &Sams,
        table: &NonHashed,
    ) -> Result<(), Error> {
        let ranges =
            Computed(self.gateways.len(), |n| self.gateways.get(n).map(|it: &Gateway| it.range));
        table.check_room(chip, sams, &ranges, Setting::Gateway)
    }

    /// Makes `table` what the RN-SAMs would hold if the remote ranges were just those of `chosen`.
    pub(crate) fn lay_out_ranges(
        &self,
        chip: &Chip,
        sams: &Sams,
        table: &mut NonHashed,
        chosen: GatewaySet,
    ) {
        table.observe(chip, sams);
        self.keep_ranges(chip.mesh, table, chosen);
        self.add_ranges(chip.mesh, table, chosen.without(self.entered(chip.mesh, table)));
    }

    /// The same, refusing ranges that do not fit beside the others, which may have changed since
    /// the table of gateways was applied.
    pub(super) fn check_ranges(
        &self,
        chip: &Chip,
        sams: &Sams,
        table: &mut NonHashed,
        chosen: GatewaySet,
    ) -> Result<(), Error> {
        self.lay_out_ranges(chip, sams, table, chosen);
        self.check_room(chip, sams, table)?;
        // The window was checked, or vouched for, when the table was applied.
        table.check_rules(chip, None, &sams.hashed_ranges(chip), AddressRange::default())
    }

    /// Makes the remote ranges in every RN-SAM those of the links that are up.
    pub(crate) fn enter_ranges(&self, chip: &Chip, sams: &mut Sams) -> Result<(), Error> {
        let table = &mut { NonHashed::EMPTY };
        self.check_ranges(chip, sams, table, self.up(chip))?;
        write_ranges(chip, sams, table)
    }

    /// Removes the ranges of the `chosen` gateways from every RN-SAM.
    pub(crate) fn withdraw_ranges(
        &self,
        chip: &Chip,
        sams: &mut Sams,
        chosen: GatewaySet,
    ) -> Result<(), Error> {
        self.withdraw_ranges_using(chip, sams, &mut { NonHashed::EMPTY }, chosen)
    }

    /// The same, for a caller whose stack already holds a `table` to work in.
    pub(crate) fn withdraw_ranges_using(
        &self,
        chip: &Chip,
        sams: &mut Sams,
        table: &mut NonHashed,
        chosen: GatewaySet,
    ) -> Result<(), Error> {
        table.observe(chip, sams);
        self.keep_ranges(chip.mesh, table, GatewaySet::ALL.without(chosen));
        write_ranges(chip, sams, table)
    }
}

/// Writes the remote ranges of `table`, if it was edited or an earlier call needs finishing.
fn write_ranges(chip: &Chip, sams: &mut Sams, table: &mut NonHashed) -> Result<(), Error> {
    if !table.is_touched() && !sams.are_held_up() {
        return Ok(());
    }
    table.sweep_if_needed(chip, sams, Parts::REMOTE_RANGES);
    table.check_sweep(chip, sams, Parts::REMOTE_RANGES)?;
    table.write(chip, sams, sams.note(Parts::REMOTE_RANGES))
}
