//! Traffic to memory: reads, writes, atomics and exclusives, as the registers say to serve them.
//!
//! [`Model::transact`](super::Model::transact) carries out one request at once. A [`Simulation`]
//! runs a workload of the same requests in time, through queues that fill, retry and throttle.
//!
//! Every request reaches its home: hits in a requester's own cache are not modelled.

mod atomic;
mod cache;
mod exclusive;
mod hazard;
mod home;
mod memory;
mod partition;
mod request;
mod sets;
mod snoop_filter;
mod state;
mod timed;
mod transact;
mod visit;

pub use atomic::{Atomic, AtomicOp};
pub use hazard::{Hazard, TrafficError};
pub use request::{Caching, Label, Op, Request, Response};
pub use state::Statistics;
pub use timed::{
    Activity, Curves, Group, GroupResults, Margins, Pattern, QueueResults, Results, Sample,
    Simulation, Timing, Workload, WorkloadError,
};

pub(super) use home::Flush;
pub(super) use state::State;

use crate::hw::mesh::NodeId;

/// The bytes in a cache line.
#[doc(hidden)]
pub const LINE: u64 = 64;

/// Its hasher has no random state, which keeps runs repeatable.
type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;

/// A requester anywhere in a system.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    chip: u8,
    id: NodeId,
}

/// A node's entry in a table that grows to the highest ID in use.
#[inline]
fn slot<T>(table: &mut alloc::vec::Vec<Option<T>>, id: NodeId) -> &mut Option<T> {
    let index = usize::from(id.0);
    if table.len() <= index {
        table.resize_with(index + 1, || None);
    }
    &mut table[index]
}
