//! A memory node in time: a queue in front of a device of fixed bandwidth.

use super::Timing;
use super::cbusy::level;
use super::queue::Queue;
use crate::hw::mesh::Node;

pub(super) struct MemoryNode {
    pub node: Node,
    pub queue: Queue,
    limits: [u16; 3],
    /// When it can next start a request.
    free_at: u64,
}

impl MemoryNode {
    /// An SN-F has no `limits` to program, and is taken to use quarters of its queue.
    pub fn new(node: Node, depth: u16, limits: Option<[u16; 3]>) -> Self {
        let quarters = [1, 2, 3].map(|n| (u32::from(depth) * n).div_ceil(4) as u16);
        Self { node, queue: Queue::new(depth), limits: limits.unwrap_or(quarters), free_at: 0 }
    }

    /// Books the device for a request, and returns the cycles until it has been served.
    pub fn serve(&mut self, now: u64, timing: &Timing) -> u64 {
        let start = self.free_at.max(now);
        self.free_at = start + u64::from(timing.memory_interval);
        start - now + u64::from(timing.memory)
    }

    pub fn level(&self) -> u8 {
        if self.queue.is_full() { 3 } else { level(self.queue.occupancy, self.limits) }
    }
}
