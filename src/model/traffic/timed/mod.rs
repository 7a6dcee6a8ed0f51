//! Runs many requests in simulated time. A request takes effect when its turn comes at its home,
//! and the work that it caused is then played out through the queues.
//!
//! An *agent* is one requester's part in one group of the workload. A *flight* is a request that is
//! under way. A *station* is the queue of a home or a gateway, with what decides its CBusy.

mod agent;
mod at_home;
mod at_memory;
mod at_requester;
mod batches;
mod calendar;
mod cbusy;
mod counts;
mod fill;
mod histogram;
mod memory_node;
mod port;
mod queue;
mod results;
mod simulation;
mod station;
mod throttle;
mod timing;
mod trace;
mod warm_up;
mod workload;

pub use batches::Margins;
pub use results::{Curves, GroupResults, QueueResults, Results};
pub use simulation::Simulation;
pub use timing::Timing;
pub use trace::{Activity, Sample};
pub use workload::{Group, Pattern, Workload, WorkloadError};

/// An index into the table of requests in flight.
type FlightId = u32;

/// `sum / count`, where a count of 0 is taken as 1.
fn ratio(sum: u64, count: u64) -> f64 {
    sum as f64 / count.max(1) as f64
}
