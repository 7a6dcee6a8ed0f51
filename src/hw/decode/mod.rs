//! What the registers of the address maps mean. Decoding needs no allocator and writes nothing.
//!
//! Each decoder takes a function that returns one node's register at an offset. So the same code
//! works on silicon, on the model and on a dump. Arm publishes no layout for r2. Where r1 and r3
//! differ, r2 is read as r3, except that a home's build parameters are read in the layout that they
//! fit.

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
