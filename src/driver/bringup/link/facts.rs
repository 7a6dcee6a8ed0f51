//! What the gateways hold now, compared with the links that are to be applied.

use super::config::Links;
use super::handshake::Agents;
use super::set::GatewaySet;
use crate::driver::bringup::sam::{Content, NonHashed, Parts, Sams, has_link_ranges, link_ranges};
use crate::driver::engine::Chip;
use crate::hw::decode::{HomeSam, SamBuild};
use crate::hw::mesh::{NodeId, NodeKind};
use crate::hw::range::AddressRange;
use crate::hw::rules::Ranges;

/// The state of the gateways before a call changes them.
pub struct LinkFacts {
    /// The gateways whose tables may not be as reset left them. Those that serve CXL memory are
    /// left out.
    pub programmed: GatewaySet,
    /// The gateways whose links must go down before anything is written. Each was started with
    /// other tables than the new ones, or its snoops go through a link that was.
    pub outdated: GatewaySet,
    /// The outdated gateways whose links may be carrying traffic.
    pub outdated_in_use: GatewaySet,
}

impl LinkFacts {
    pub const NONE: Self = Self {
        programmed: GatewaySet::NONE,
        outdated: GatewaySet::NONE,
        outdated_in_use: GatewaySet::NONE,
    };

    /// Reads the gateways. `table` holds the non-hashed ranges that are mapped now.
    pub fn observe(chip: &Chip, sams: &Sams, links: &Links, table: &NonHashed) -> Self {
        let mesh = chip.mesh;
        let cut_off = sams.unfinished.contains(Parts::GATEWAYS);
        let programmed = Agents::select(mesh, GatewaySet::ALL, &mut |agents| match cut_off {
            true => !agents.serves_cxl(chip),
            false => has_link_ranges(chip, agents.request),
        });
        let started = Agents::select(mesh, GatewaySet::ALL, &mut |agents| agents.is_enabled(chip));
        let changed = Agents::select(mesh, started, &mut |agents| {
            // A link is also outdated if a range that the new links do not name is mapped to it.
            // Half-written ranges prove nothing, and are ignored.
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

    /// A gateway whose tables the links would rewrite, although some home sends it CXL memory that
    /// is `in_use`. That can happen if other firmware set the gateway up without `cxsa_mode_en`.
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
    /// The block with this index, unless its gateway holds it already. A block that the gateway
    /// holds is reserved for the link even while that is down, so mapping it takes nothing from
    /// DRAM.
    pub(crate) fn new_block(&self, chip: &Chip, index: u8) -> Option<AddressRange> {
        let (gateway, block) = self.block(index)?;
        let held = link_ranges(chip, Agents::of(chip.mesh, gateway.logical_id)?.request);
        (0..held.slots()).all(|slot| held.get(slot) != Some(block)).then_some(block)
    }
}
