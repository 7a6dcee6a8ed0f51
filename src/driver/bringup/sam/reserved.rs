//! Keeping room for the ranges of links that are down.
//!
//! A remote range is in the RN-SAMs only while its link is up, but the gateway's own map holds it
//! all the time. If I/O ranges took its addresses or its slot, the link could not come up again.

use super::non_hashed::{Content, NonHashed};
use super::survey::Sams;
use crate::driver::engine::Chip;
use crate::driver::error::Error;
use crate::hw::decode::tables::REMOTE;
use crate::hw::decode::{GatewaySam, SamBuild};
use crate::hw::mesh::{Node, NodeKind};
use crate::hw::regs::ccg_ra::por_ccg_ra_cfg_ctl as modes;
use crate::hw::rules::{Computed, Ranges};

/// Whether the homes use this request `agent` as a memory node, for CXL memory.
pub fn serves_cxl(chip: &Chip, agent: Node) -> bool {
    chip.read(agent, modes).is_set(modes::cxsa_mode_en)
}

/// Whether this request `agent` holds ranges for a link. Its map is filled from the first entry.
pub fn has_link_ranges(chip: &Chip, agent: Node) -> bool {
    chip.reader(agent)(REMOTE.word(0)) != 0 && !serves_cxl(chip, agent)
}

/// The ranges that this request `agent` holds for a link.
pub fn link_ranges(chip: &Chip, agent: Node) -> impl Ranges {
    let (revision, read) = (chip.revision(), chip.reader(agent));
    let slots =
        if has_link_ranges(chip, agent) { GatewaySam::new(revision, &read).slots() } else { 0 };
    Computed(slots.into(), move |slot| GatewaySam::new(revision, &read).slot(slot as u16).range())
}

impl NonHashed<'_, '_> {
    /// Refuses I/O ranges of this call that would leave no room for a link that is down.
    pub fn check_reserved(&self, sams: &Sams) -> Result<(), Error> {
        let (chip, agents) = (self.chip, self.chip.mesh.all(NodeKind::CcgRa));
        let filled = || (0..SamBuild::MOST_SLOTS).filter(|&it| self.content(it) != Content::Empty);
        let mut needed = filled().count();
        for (place, agent) in agents.clone().enumerate() {
            let held = link_ranges(chip, agent);
            for range in (0..held.slots()).filter_map(|slot| held.get(slot)) {
                let overlaps = |&slot: &u16| self.range(slot).is_some_and(|it| it.overlaps(range));
                // Aggregated gateways hold the same ranges, and share one slot for each.
                let shares_it = |earlier| {
                    let theirs: &dyn Ranges = &link_ranges(chip, earlier);
                    theirs.overlapping(range, theirs.slots()).is_some()
                };
                let has_room = match filled().find(overlaps) {
                    Some(slot) => !matches!(self.content(slot), Content::Io(_)),
                    None if agents.clone().take(place).any(shares_it) => true,
                    None => {
                        needed += 1;
                        needed <= sams.fewest_non_hashed_slots.into()
                    }
                };
                if !has_room {
                    let gateway = agent.logical_id();
                    return Err(Error::ReservedForLink { gateway, base: range.base });
                }
            }
        }
        Ok(())
    }
}
