//! Memory partitioning and monitoring: each PARTID's share of the system cache.

mod features;
mod monitor;
mod partition;
mod section;
mod space;
mod status;

pub use features::Features;
pub use monitor::{Monitor, Watch};
pub use partition::Partition;
pub(crate) use partition::each_limited;
pub use section::Mpam;
pub use space::Space;
pub use status::{ErrorCode, ErrorStatus};
