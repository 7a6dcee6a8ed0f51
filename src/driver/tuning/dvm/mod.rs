//! Distributed virtual memory: how TLB and instruction-cache invalidations cross the mesh.

mod controls;
mod domains;
mod filter;
mod nearest;
mod vectors;

pub use crate::hw::decode::dvm::{FILTER_SLOTS, Filter, Targets};
pub use crate::hw::rules::{Area, DomainFault};
pub use controls::{Dvm, Scope};
pub use domains::Domains;
pub(crate) use domains::point_at_its_dn;
pub use nearest::Domain;
