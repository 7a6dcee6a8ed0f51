//! What the bring-up asks of the CXL section.

use super::config::Cxl;
use crate::driver::bringup::link::GatewaySet;
use crate::driver::bringup::sam::{Layout, Sams};
use crate::driver::engine::{Chip, Sink};
use crate::driver::error::Error;
use crate::hw::mesh::NodeId;
use crate::hw::rules::Ranges;

/// The CXL section as the bring-up sees it. It is called through a trait object, so that firmware
/// without CXL memory links none of its code.
pub trait CxlSection: Ranges {
    /// The gateways that the section names.
    fn gateways(&self) -> GatewaySet;

    /// Refuses what the mesh cannot hold. `linked` has the gateways of this call's links.
    fn check(&self, sams: &Sams, layout: &Layout, linked: GatewaySet) -> Result<(), Error>;

    /// Emits the gateways' tables, and then the homes'. `fresh` says that the RN-SAMs are fresh; if
    /// they are not, no home is taken to be.
    fn emit(&self, chip: &Chip, sink: &dyn Sink, fresh: bool);

    /// The first home that would send an address which is `in_use` to other memory than it does
    /// now.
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
