//! The parameters that no register holds.

use crate::model::dvm;
use core::num::NonZeroU16;

/// Delays in mesh cycles, and the habits of the devices around the mesh. They are plausible
/// round numbers, **not calibrated against silicon**: compare runs with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "cli",
    derive(serde::Deserialize, serde::Serialize),
    serde(default, deny_unknown_fields)
)]
pub struct Timing {
    /// To pass one crosspoint.
    pub hop: NonZeroU16,
    /// For a home to look in its cache and snoop filter.
    pub lookup: u16,
    /// For a requester to act on a snoop. Each further snoop of a request adds one cycle.
    pub snoop: u16,
    /// For memory to serve a request, once it starts.
    pub memory: u16,
    /// Between the starts of two requests at one memory node.
    pub memory_interval: u16,
    /// Entries in a memory node's queue. Left unsaid, the memory nodes that the workload uses
    /// share half as many as their homes have.
    pub memory_queue: Option<NonZeroU16>,
    /// For a device behind an I/O home to answer.
    pub io: u16,
    /// Over a link to another chip, one way.
    pub link: u16,
    /// For a DVM operation to pass a DN.
    pub dn: u16,
    /// The operations that a DN can track.
    pub dn_tracker: u8,
    /// The lowest limit that dynamic throttling reaches.
    pub throttle_floor: NonZeroU16,
    /// The percentage of its outstanding requests that an RN-F keeps at CBusy 1, 2 and 3.
    pub backoff: [u8; 3],
}

impl Default for Timing {
    fn default() -> Self {
        let dvm::Timing { snoop, link, dn, tracker_entries, .. } = dvm::Timing::DEFAULT;
        Self {
            hop: const { NonZeroU16::new(dvm::Timing::DEFAULT.hop).unwrap() },
            lookup: 12,
            snoop,
            memory: 100,
            memory_interval: 4,
            memory_queue: None,
            io: 200,
            link,
            dn,
            dn_tracker: tracker_entries,
            throttle_floor: const { NonZeroU16::new(2).unwrap() },
            backoff: [85, 70, 50],
        }
    }
}

impl Timing {
    pub(super) fn dvm(&self) -> dvm::Timing {
        let Self { hop, dn, snoop, link, dn_tracker, .. } = *self;
        dvm::Timing { hop: hop.get(), dn, snoop, link, tracker_entries: dn_tracker }
    }
}
