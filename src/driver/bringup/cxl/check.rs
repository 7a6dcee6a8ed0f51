//! The checks that CXL memory must pass before anything is written.

use super::config::{Cxl, CxlRange};
use crate::driver::bringup::link::GatewaySet;
use crate::driver::bringup::link::blocks::check_blocks;
use crate::driver::bringup::link::handshake::Agents;
use crate::driver::bringup::sam::{Layout, Sams, check_fit, home_build};
use crate::driver::engine::{Chip, at_most, one_of, require_built};
use crate::driver::error::{Error, Setting};
use crate::hw::decode::CxlRegion;
use crate::hw::mesh::NodeKind;
use crate::hw::regs::ccg_la::por_ccla_unit_info as info;
use crate::hw::regs::ccg_ra::por_ccg_ra_agentid_to_linkid_val as far_agents;
use crate::hw::regs::hnf_sam::por_hnf_sam_htg_cfg3_memregion::sa_device_interleave_cntl;
use crate::hw::rules::Ranges;

/// The largest interleave, in bytes.
const COARSEST: u32 = CxlRegion::FINEST << sa_device_interleave_cntl.mask;

impl CxlRange<'_> {
    /// Refuses a list of gateways or an interleave that no home can hold.
    fn check(&self) -> Result<(), Error> {
        let (setting, bytes) = (Setting::CxlGateways, self.interleave);
        one_of(setting, self.gateways.len().min(u16::MAX.into()) as u16, &[1, 2, 4, 8, 16])?;
        for (index, &value) in self.gateways.iter().enumerate() {
            if self.gateways.iter().take(index).any(|&earlier| earlier == value) {
                return Err(Error::Repeated { setting, value });
            }
        }
        match bytes.is_power_of_two() && (CxlRegion::FINEST..=COARSEST).contains(&bytes) {
            true => Ok(()),
            false => Err(Error::BadInterleave { bytes }),
        }
    }
}

impl Cxl<'_> {
    /// Refuses gateways that the mesh lacks, that were built without CXL, that cannot hold their
    /// ranges, or that lead to another chip. `linked` has the gateways of this call's links.
    pub(super) fn check_gateways(&self, chip: &Chip, linked: GatewaySet) -> Result<(), Error> {
        let (mesh, setting) = (chip.mesh, Setting::CxlGateways);
        chip.require(self.ranges.is_empty() || chip.features().home_regions(), Setting::Cxl)?;
        self.ranges.iter().try_for_each(CxlRange::check)?;
        let entries = self.entries().count() as u32;
        at_most(mesh.root(), setting, entries, CxlRegion::MOST_GATEWAYS.into())?;
        for (_, logical_id) in self.entries() {
            let missing = |kind| Error::NoSuchTarget { kind, logical_id };
            let agents = Agents::of(mesh, logical_id).ok_or(missing(NodeKind::CcgRa))?;
            let link = agents.link.ok_or(missing(NodeKind::CcgLa))?;
            at_most(link, setting, logical_id.into(), GatewaySet::LAST_ID.into())?;
            // If the whole register is zero, the build does not say what it has, and is trusted.
            let build = chip.read(link, info);
            require_built(link, Setting::Cxl, build.is_set(info::cxl_present) || build.get() == 0)?;
            if linked.contains(logical_id) || leads_to_a_chip(chip, &agents) {
                return Err(Error::GatewayTaken { gateway: logical_id });
            }
            check_blocks(chip, agents.request, &self.ranges_behind(logical_id), Setting::Cxl)?;
        }
        Ok(())
    }

    /// Refuses ranges for which some home has no room, or which its format cannot hold.
    pub(super) fn check_homes(&self, chip: &Chip) -> Result<(), Error> {
        let setting = Setting::Cxl;
        for home in chip.mesh.homes() {
            let build = home_build(chip, home);
            let has_regions = build.striped_regions() != 0;
            require_built(home, Setting::CxlRegions, self.ranges.is_empty() || has_regions)?;
            at_most(home, setting, self.slots() as u32, build.striped_regions().into())?;
            check_fit(chip, home, build.format(), self, setting)?;
        }
        Ok(())
    }

    /// Refuses a range that is not wholly in DRAM, since its requests would never reach a home.
    pub(super) fn check_inside_dram(&self, sams: &Sams, layout: &Layout) -> Result<(), Error> {
        let dram: &dyn Ranges = match layout.map.dram {
            Some(_) => &layout.map.hashed_ranges(),
            None => &sams.hashed_ranges(layout.chip),
        };
        match (0..).map_while(|index| self.get(index)).find(|&range| !dram.cover(range)) {
            Some(range) => Err(Error::OutsideDram { base: range.base }),
            None => Ok(()),
        }
    }
}

/// Whether an earlier call set the gateway up for another chip: its link has been started, or its
/// table lists that chip's agents.
fn leads_to_a_chip(chip: &Chip, agents: &Agents) -> bool {
    agents.is_enabled(chip)
        || chip.read(agents.request, far_agents).get() != 0 && !agents.serves_cxl(chip)
}
