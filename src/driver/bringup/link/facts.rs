//! Observing the gateways, beside the table that is to be applied.

use super::config::Links;
use super::handshake::Agents;
use super::set::GatewaySet;
use crate::driver::bringup::sam::{Content, NonHashed, Parts, Sams, has_link_ranges, link_ranges};
use crate::driver::engine::Chip;
use crate::hw::decode::{HomeSam, SamBuild};
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::rules::Ranges;

/// What the gateways hold now.
pub struct LinkFacts {
    /// Those whose tables may not be as reset left them.
    pub programmed: GatewaySet,
    /// Those whose links have been started with other tables than the new ones, or that need such
    /// a link. They must go down before anything is written.
    pub outdated: GatewaySet,
    /// Traffic may be crossing one of those.
    pub outdated_in_use: GatewaySet,
}

impl LinkFacts {
    pub const NONE: Self = Self {
        programmed: GatewaySet::NONE,
        outdated: GatewaySet::NONE,
        outdated_in_use: GatewaySet::NONE,
    };

    /// `table` has the remote ranges that are in force.
    pub fn observe(chip: &Chip, sams: &Sams, links: &Links, table: &NonHashed) -> Self {
        let mesh = chip.mesh;
        let cut_off = sams.unfinished.contains(Parts::GATEWAYS);
        let programmed = Agents::select(mesh, GatewaySet::ALL, &mut |agents| match cut_off {
            true => !agents.serves_cxl(chip),
            false => has_link_ranges(chip, agents.request),
        });
        let started = Agents::select(mesh, GatewaySet::ALL, &mut |agents| agents.is_enabled(chip));
        let changed = Agents::select(mesh, started, &mut |agents| {
            // A half-written range says nothing of what the link is used for.
            let serves_another_range = !sams.unfinished.intersects(Parts::REMOTE_RANGES)
                && (0..SamBuild::MOST_SLOTS).any(|slot| {
                    table.content(slot) == Content::Existing(Parts::REMOTE_RANGES)
                        && table.region(slot).is_some_and(|it| it.node == agents.request.id())
                });
            serves_another_range || !links.is_applied(chip, sams, agents, true)
        });
        let dependent =
            links.matching(|gateway| links.prerequisites_of(gateway).intersects(changed));
        let outdated = changed.union(dependent.intersection(started));
        let outdated_in_use =
            Agents::select(mesh, outdated, &mut |agents| agents.is_declared_up(chip));
        Self { programmed, outdated, outdated_in_use }
    }

    /// Whether a gateway that would be rewritten has CXL memory that is `in_use`. Other firmware
    /// can leave one so without setting its mode. The first home stands for all.
    pub fn rewritten_cxl_gateway(&self, chip: &Chip, in_use: &dyn Ranges) -> Option<u16> {
        let if_rewritten = |&id: &NodeId| {
            let gateway = chip.mesh.find(NodeKind::CcgRa, id)?.logical_id();
            self.programmed.contains(gateway).then_some(gateway)
        };
        chip.mesh.homes().filter(|_| !self.programmed.is_empty()).find_map(|home| {
            HomeSam::new(chip.revision(), &chip.reader(home))
                .cxl_regions()
                .filter(|region| in_use.overlapping(region.range, in_use.slots()).is_some())
                .find_map(|region| region.gateways().iter().find_map(if_rewritten))
        })
    }
}

impl Links<'_> {
    /// The block with this index, unless its gateway holds that already. Such a block has been
    /// set aside, even while its link is down and the RN-SAMs lack it.
    pub(crate) fn new_block(&self, chip: &Chip, index: u8) -> Option<AddressRange> {
        let (gateway, block) = self.block(index)?;
        let held = link_ranges(chip, Agents::of(chip.mesh, gateway.logical_id)?.request);
        (0..held.slots()).all(|slot| held.get(slot) != Some(block)).then_some(block)
    }
}
