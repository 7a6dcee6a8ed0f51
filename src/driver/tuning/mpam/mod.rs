//! MPAM: sharing the system cache out among partitions, and measuring what each holds.
//!
//! Every request carries the number of its partition, the PARTID. Each home has two MPAM *pages* of
//! registers, one for the Secure partitions and one for the Non-secure. A page shows one partition
//! or one monitor at a time, which a *selector* register chooses.

mod features;
mod monitor;
mod partition;
mod section;
mod space;
mod status;

pub use features::Features;
pub use monitor::{Monitor, Watch};
pub use partition::Partition;
pub(crate) use partition::each_limited_partition;
pub use section::Mpam;
pub use space::Space;
pub use status::{ErrorCode, ErrorStatus};
