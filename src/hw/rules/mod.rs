//! The rules that make a configuration sound. Each is stated once, on decoded values.
//!
//! `apply` checks the state that it is about to write against them. The audit and the model check
//! the present state. So the three cannot disagree.

mod area;
mod cbusy;
mod controls;
mod domains;
mod memory;
mod programmed;
mod ranges;
mod requester;

pub use area::Area;
pub use cbusy::{LevelFault, QueueDepth};
pub use controls::{misaligned_regions, streamed_late_writes};
pub use domains::{
    DomainFault, MAX_DOMAINS, Members, check_members, require_apart, require_joined,
    require_together,
};
pub use memory::{HomeFault, HomeMap, is_memory, unequal_shares};
pub use programmed::{RangeFault, SamFault, Space, judge_sam, range_fault};
pub use ranges::{Computed, Ranges};
pub use requester::{GIC_LARGEST, MapEntry, MapFault, RequesterMap, leads_to};
