//! A gateway's own address map. It holds each range as *blocks*: powers of two that are aligned to
//! their size.

use crate::driver::bringup::sam::check_fit;
use crate::driver::engine::{Chip, Tables, at_most, require_built};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::tables::REMOTE;
use crate::hw::decode::{Format, GatewaySam};
use crate::hw::mesh::Node;
use crate::hw::regs::ccg_ra::por_ccg_ra_sam_addr_region_reg as region;
use crate::hw::rules::Ranges;

/// The smallest block is 64 KiB, so any range that starts and ends on a multiple of that can be
/// made of blocks.
const MADE_OF_BLOCKS: Format = Format::Ends { granule: 16 };

/// Refuses `ranges` that the map of this request `agent` cannot hold.
pub fn check_blocks(
    chip: &Chip,
    agent: Node,
    ranges: &dyn Ranges,
    setting: Setting,
) -> Result<(), Error> {
    let slots = GatewaySam::new(chip.revision(), &chip.reader(agent)).slots();
    require_built(agent, setting, slots != 0)?;
    check_fit(chip, agent, MADE_OF_BLOCKS, ranges, setting)?;
    at_most(agent, Setting::GatewayBlocks, ranges.blocks().into(), slots.into())
}

/// Emits the map of a request agent, which sends `ranges` to the far home agent `haid`.
pub fn emit_blocks(tables: &Tables, ranges: &dyn Ranges, haid: u16) {
    for slot in 0..region.len(tables.revision) {
        let block = ranges.block(slot.into()).map(|(_, block)| block);
        tables.range(&REMOTE, Format::FROM_64_KIB, slot, block, region::ha_tgtid.val(haid.into()));
    }
}
