//! The write tracker and the atomic buffers of an RN-I or RN-D.

use crate::hw::decode::capacity::Capacities;
use crate::model::traffic::Op;
use alloc::vec::Vec;

/// What a request has to wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shortage {
    Tracker,
    Buffers,
}

pub(super) struct Port {
    /// The tracker entries and the buffers that are free.
    entries: u16,
    buffers: u16,
    /// The agents that wait for an entry or a buffer.
    pub stalled: Vec<u32>,
}

impl Port {
    pub fn new(built: Capacities) -> Self {
        let free = |count: Option<u16>| count.unwrap_or(0).max(1);
        Self {
            entries: free(built.queue_depth),
            buffers: free(built.atomic_buffers),
            stalled: Vec::new(),
        }
    }

    /// How many tracker entries and atomic buffers `op` takes.
    fn needs(op: &Op) -> (u16, u16) {
        ((!op.is_read()).into(), matches!(op, Op::Atomic(_)).into())
    }

    pub fn take(&mut self, op: &Op) -> Result<(), Shortage> {
        let (entries, buffers) = Self::needs(op);
        let buffers = self.buffers.checked_sub(buffers).ok_or(Shortage::Buffers)?;
        self.entries = self.entries.checked_sub(entries).ok_or(Shortage::Tracker)?;
        self.buffers = buffers;
        Ok(())
    }

    pub fn give_back(&mut self, op: &Op) {
        let (entries, buffers) = Self::needs(op);
        self.entries += entries;
        self.buffers += buffers;
    }
}
