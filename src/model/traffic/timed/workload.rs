//! What the requesters do during a simulation.

use crate::hw::mesh::NodeId;
use crate::model::RouteError;
use crate::model::traffic::{Caching, LINE, Label};
use alloc::vec::Vec;
use core::ops::Range;

/// What each requester of a group sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Pattern {
    /// Whole lines in order, round and round its own slice of the range.
    Stream,
    /// Whole lines from anywhere in the range.
    Random,
    /// Atomic additions of 1 to the first word of any line in the range, of up to 16 MiB.
    Atomic,
    /// Takes the lock in the range's first word with exclusives, adds 1 to the second word with
    /// a plain read and write, and frees the lock.
    Lock,
    /// TLB invalidations, with a Sync after each batch of `outstanding`.
    Shootdown,
}

/// Requesters that behave alike. Their requests carry the group's index in the workload as their
/// logical processor ID (LPID).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// RN-Fs, RN-Is or RN-Ds.
    pub requesters: Vec<NodeId>,
    /// What they send.
    pub pattern: Pattern,
    /// The addresses, in whole lines.
    pub range: Range<u64>,
    /// The percentage of a stream's or a random pattern's requests that are writes.
    pub write_percent: u8,
    /// The most requests that each has in flight. A lock has one.
    pub outstanding: u16,
    /// The fewest cycles between two of its requests.
    pub gap: u16,
    /// Where copies may be kept.
    pub caching: Caching,
    /// The MPAM label.
    pub label: Label,
    /// The virtual machine whose entries a shootdown invalidates.
    pub vmid: u16,
    /// Whether that virtual machine runs on these requesters. A shootdown that misses one of them
    /// is then a violation.
    pub resident: bool,
}

impl Group {
    /// Reads through the system cache in partition 0, 16 at a time and up to one a cycle.
    pub const fn new(requesters: Vec<NodeId>, pattern: Pattern, range: Range<u64>) -> Self {
        Self {
            requesters,
            pattern,
            range,
            write_percent: 0,
            outstanding: 16,
            gap: 1,
            caching: Caching::System,
            label: Label::partition(0),
            vmid: 0,
            resident: true,
        }
    }

    pub(super) const fn lines(&self) -> Range<u64> {
        self.range.start / LINE..self.range.end / LINE
    }

    pub(super) const fn line_count(&self) -> u64 {
        (self.range.end - self.range.start) / LINE
    }

    fn problem(&self) -> Option<&'static str> {
        let Range { start, end } = self.range;
        let problems = [
            (self.requesters.is_empty(), "it has no requester"),
            (start >= end, "its range is empty"),
            ((start | end) % LINE != 0, "its range must be whole lines of 64 bytes"),
            (end > 1 << 52, "its range must lie within 52 bits"),
            // Each counter takes room in the model, whereas the other patterns write zeroes.
            (
                self.pattern == Pattern::Atomic && end.saturating_sub(start) > 16 << 20,
                "the range of atomics must be at most 16 MiB",
            ),
            (self.write_percent > 100, "`write_percent` must be at most 100"),
            (self.outstanding == 0, "`outstanding` must be at least 1"),
        ];
        problems.into_iter().find_map(|(found, problem)| found.then_some(problem))
    }
}

/// Groups that run side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workload {
    /// How many requests they send between them. A lock's holder goes on until it has freed it.
    pub transactions: u64,
    /// The groups.
    pub groups: Vec<Group>,
}

/// Why a workload cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant is")]
pub enum WorkloadError {
    #[error("a workload has 1 to {max} groups, not {0}", max = Workload::MAX_GROUPS)]
    Groups(usize),
    #[error("a run has 1 to {max} transactions, not {0}", max = Workload::MAX_TRANSACTIONS)]
    Transactions(u64),
    #[error("at most {max} requests may be in flight, not {0}", max = Workload::MAX_IN_FLIGHT)]
    InFlight(u64),
    #[error("group {}: {problem}", index + 1)]
    Group { index: usize, problem: &'static str },
    #[error("group {}: {id} is no RN-F, RN-I or RN-D of this mesh", index + 1)]
    Requester { index: usize, id: NodeId },
    #[error("requester {id} cannot reach {address:#x}: {error}")]
    Route { id: NodeId, address: u64, error: RouteError },
}

impl Workload {
    /// One for each LPID.
    pub(crate) const MAX_GROUPS: usize = 32;
    /// The longest run.
    #[doc(hidden)]
    pub const MAX_TRANSACTIONS: u64 = 10_000_000_000;
    /// The most that all requesters together may have outstanding.
    pub(crate) const MAX_IN_FLIGHT: u64 = 1 << 20;

    pub(super) fn check(&self) -> Result<(), WorkloadError> {
        if !(1..=Self::MAX_GROUPS).contains(&self.groups.len()) {
            return Err(WorkloadError::Groups(self.groups.len()));
        }
        if !(1..=Self::MAX_TRANSACTIONS).contains(&self.transactions) {
            return Err(WorkloadError::Transactions(self.transactions));
        }
        let mut in_flight = 0;
        for (index, group) in self.groups.iter().enumerate() {
            group
                .problem()
                .map_or(Ok(()), |problem| Err(WorkloadError::Group { index, problem }))?;
            in_flight += group.requesters.len() as u64 * u64::from(group.outstanding);
        }
        if in_flight > Self::MAX_IN_FLIGHT {
            Err(WorkloadError::InFlight(in_flight))
        } else {
            Ok(())
        }
    }
}
