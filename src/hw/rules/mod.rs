//! What makes a configuration sound, stated once and on decoded values.
//!
//! `apply` holds the state that it is about to write to these rules. The audit and the model hold
//! the present state to them.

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
