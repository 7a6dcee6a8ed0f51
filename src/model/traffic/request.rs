//! What a requester asks for, and what it gets back.

use super::{Atomic, LINE};
use crate::driver::tuning::mpam::Space;
use crate::hw::mesh::NodeId;

/// The MPAM label that a request carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    /// The security state that the PARTID belongs to.
    pub space: Space,
    /// The partition.
    pub partid: u16,
    /// The monitoring group within it.
    pub pmg: u8,
}

impl Label {
    /// Group 0 of a Non-secure partition.
    pub const fn partition(partid: u16) -> Self {
        Self { space: Space::NonSecure, partid, pmg: 0 }
    }
}

/// Where a copy of the line may be kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Caching {
    /// Nowhere: Non-cacheable or Device memory (ReadNoSnp, WriteNoSnp).
    None,
    /// In the system cache (ReadOnce, WriteUnique).
    #[default]
    System,
    /// In the requester's own cache (ReadShared, ReadUnique), until it is snooped or sends
    /// [`Op::Evict`]. Only an RN-F has one; for the others this is `System`.
    Private,
}

/// Who asks, and for which bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// An RN-F, RN-I or RN-D.
    pub requester: NodeId,
    /// The logical processor within it, below 32.
    pub lpid: u8,
    /// The physical address, aligned to the size.
    pub address: u64,
    /// A power of two up to 64. For a compare, the size of one operand.
    pub bytes: u8,
    /// A bit for each byte that a write changes, the first in bit 0. An atomic needs them all.
    pub strobes: u64,
    /// Where copies may be kept.
    pub caching: Caching,
    /// The MPAM label.
    pub label: Label,
    /// The guest's program counter, for the report.
    pub pc: Option<u64>,
}

impl Request {
    /// Eight bytes, through the system cache, from logical processor 0 in partition 0.
    pub const fn new(requester: NodeId, address: u64) -> Self {
        Self {
            requester,
            lpid: 0,
            address,
            bytes: 8,
            strobes: u64::MAX,
            caching: Caching::System,
            label: Label::partition(0),
            pc: None,
        }
    }

    pub(super) const fn line(&self) -> u64 {
        self.address / LINE
    }

    pub(super) const fn is_sparse(&self) -> bool {
        self.strobes.trailing_ones() < self.bytes as u32
    }
}

/// What a request does. Values are little-endian. Past 16 bytes, a write repeats its value and a
/// read returns the first 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Op {
    /// Reads.
    Read,
    /// Writes.
    Write(u128),
    /// Reads, changes and writes in one step, at the home.
    Atomic(Atomic),
    /// Reads, and starts to watch for other processors' writes.
    LoadExclusive,
    /// Writes, unless that watch has been broken.
    StoreExclusive(u128),
    /// Gives up the requester's own copy to the system cache (WriteBack, WriteEvict).
    Evict,
}

impl Op {
    pub(super) const fn is_exclusive(&self) -> bool {
        matches!(self, Self::LoadExclusive | Self::StoreExclusive(_))
    }

    pub(super) const fn is_read(&self) -> bool {
        matches!(self, Self::Read | Self::LoadExclusive)
    }
}

/// The answer to a request, with the work that it caused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Response {
    /// What was read. An atomic store, like a write, returns 0.
    pub value: u128,
    /// An exclusive load is being watched, or an exclusive store was carried out.
    pub exclusive_ok: bool,
    /// The system cache held the line.
    pub cache_hit: bool,
    /// Snoops sent to requesters.
    pub snoops: u16,
    /// Reads from the memory node, or from what lies behind an I/O home or a gateway.
    pub memory_reads: u8,
    /// Writes to it, those of evicted lines included.
    pub memory_writes: u8,
    /// The last node that was written to. An evicted line may belong to another memory node.
    pub(super) written_to: Option<NodeId>,
}
