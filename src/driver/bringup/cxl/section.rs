//! What the bring-up asks of the CXL section.

use super::config::Cxl;
use crate::driver::bringup::link::GatewaySet;
use crate::driver::bringup::sam::{Layout, Sams};
use crate::driver::engine::{Chip, Sink};
use crate::driver::error::Error;
use crate::hw::mesh::NodeId;
use crate::hw::rules::Ranges;

/// The section as the bring-up sees it. Being a trait keeps its code out of firmware that has none.
pub trait CxlSection: Ranges {
    /// The gateways that it names.
    fn gateways(&self) -> GatewaySet;

    /// Refuses what the mesh cannot hold beside the rest of `layout` and the `linked` gateways.
    fn check(&self, sams: &Sams, layout: &Layout, linked: GatewaySet) -> Result<(), Error>;

    /// States the gateways, and then the homes. Unless the RN-SAMs are `fresh`, no home is.
    fn emit(&self, chip: &Chip, sink: &dyn Sink, fresh: bool);

    /// Whether every address that is `in_use` keeps its memory.
    fn changed_home(&self, chip: &Chip, in_use: &dyn Ranges) -> Option<NodeId>;
}

impl CxlSection for Cxl<'_> {
    fn gateways(&self) -> GatewaySet {
        self.entries().fold(GatewaySet::NONE, |set, (_, id)| set.union(GatewaySet::only(id)))
    }

    fn check(&self, sams: &Sams, layout: &Layout, linked: GatewaySet) -> Result<(), Error> {
        self.check_gateways(layout.chip, linked)?;
        self.check_homes(layout.chip)?;
        self.check_inside_dram(sams, layout)
    }

    fn emit(&self, chip: &Chip, sink: &dyn Sink, fresh: bool) {
        self.emit_gateways(chip, sink, self.gateways());
        self.emit_homes(chip, sink, fresh, None);
    }

    fn changed_home(&self, chip: &Chip, in_use: &dyn Ranges) -> Option<NodeId> {
        chip.first_to_differ(|sink| self.emit_homes(chip, sink, false, Some(in_use)))
    }
}
