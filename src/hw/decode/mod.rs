//! What the registers of the address maps say, with no allocator and no side effect.
//!
//! Each decoder takes a function that reads one node's register at an offset, so it works on
//! silicon, on the model and on a dump. The layouts are those of r1 and r3. Where they differ, r2
//! is assumed to have r3's.

mod build;
pub(crate) mod capacity;
pub(crate) mod cbusy;
mod cxl;
pub(crate) mod dvm;
mod format;
mod gateway;
mod hash;
mod home;
mod link;
mod reader;
mod requester;
mod snoop_table;
mod striping;
pub(crate) mod tables;

pub(crate) use build::{HomeBuild, SamBuild, address_bits};
pub use cxl::CxlRegion;
pub(crate) use format::{Format, bytes, zeros};
pub(crate) use gateway::LINKED_AGENTS;
pub use gateway::{GatewaySam, HomeAgent, RemoteRegion};
pub use hash::{Hash, Spread};
pub use home::{HomeSam, SnoopTarget, Subregion};
pub use link::{LinkFault, link_fault};
pub(crate) use link::{downgrades_exclusives, gateway_fault};
pub use requester::{Flow, Group, Members, PortGroup, Region, RnSam, Target, TargetType};
pub(crate) use snoop_table::SnoopTable;
pub use striping::Striping;
pub(crate) use tables::{Lanes, RangeTable, Slot};
