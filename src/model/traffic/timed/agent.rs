//! One logical processor of a workload: what it sends next, and when it may.

use super::cbusy::Busy;
use super::counts::Counts;
use super::{Group, Pattern, Timing};
use crate::hw::mesh::{Node, NodeId, NodeKind};
use crate::model::traffic::{Atomic, AtomicOp, LINE, Op, Request, Response};
use core::ops::Range;
use fastrand::Rng;

/// How far an agent has come in taking and freeing the lock.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lock {
    Looking,
    SeenFree,
    Taken,
    /// It holds the lock, and has read this value from the counter that the lock guards.
    Counted(u128),
    /// It has written the counter, and frees the lock next.
    Leaving,
}

pub(super) struct Agent<'w> {
    pub group: &'w Group,
    /// Its group's index in the workload, which its requests carry as their logical processor ID.
    pub lpid: u8,
    pub node: Node,
    pub in_flight: u16,
    /// How many it may have in flight, given the last CBusy that it saw.
    window: u16,
    /// The first cycle at which it may send again.
    pub ready_at: u64,
    /// The calendar, or a stalled port, is going to wake it.
    pub waiting: bool,
    /// A request that found its port's tracker or buffers full, with the cycle of its issue.
    pub stalled: Option<(Request, Op, u64)>,
    /// What its DVM operation in flight will add to the tally.
    pub invalidation: Counts,
    /// The numbers of the lines that it uses. For a stream, that is its own slice of the range.
    lines: Range<u64>,
    /// The line that a stream asked for last.
    last_line: u64,
    lock: Lock,
    /// Invalidations since the last Sync.
    unsynced: u16,
    rng: Rng,
}

impl<'w> Agent<'w> {
    /// The agent for the group's requester number `index`.
    pub fn new(group: &'w Group, lpid: u8, index: usize, node: Node, mut rng: Rng) -> Self {
        let mut lines = group.lines();
        let slice = (lines.end - lines.start) / group.requesters.len() as u64;
        if group.pattern == Pattern::Stream && slice > 0 {
            lines.start += slice * index as u64;
            lines.end = lines.start + slice;
        }
        Self {
            group,
            lpid,
            node,
            in_flight: 0,
            window: group.outstanding,
            ready_at: rng.u64(..=u64::from(group.gap)),
            waiting: true,
            stalled: None,
            invalidation: Counts::default(),
            last_line: rng.u64(lines.clone()),
            lines,
            lock: Lock::Looking,
            unsynced: 0,
            rng,
        }
    }

    pub fn has_room(&self) -> bool {
        match self.group.pattern {
            Pattern::Lock | Pattern::Shootdown => self.in_flight == 0,
            _ => self.in_flight < self.window,
        }
    }

    pub fn holds_lock(&self) -> bool {
        !matches!(self.lock, Lock::Looking | Lock::SeenFree)
    }

    /// Its next request, unless its pattern is a shootdown.
    pub fn next_request(&mut self) -> (Request, Op) {
        let Group { pattern, write_percent, caching, label, .. } = *self.group;
        let line = match pattern {
            Pattern::Stream => {
                let next = self.last_line + 1;
                self.last_line = if next == self.lines.end { self.lines.start } else { next };
                self.last_line
            }
            Pattern::Lock => self.lines.start,
            _ => self.rng.u64(self.lines.clone()),
        };
        let (offset, bytes, op) = match (pattern, self.lock) {
            (Pattern::Atomic, _) => (0, 8, Op::Atomic(Atomic::Load(AtomicOp::Add, 1))),
            (Pattern::Lock, Lock::Looking) => (0, 8, Op::LoadExclusive),
            (Pattern::Lock, Lock::SeenFree) => (0, 8, Op::StoreExclusive(1)),
            (Pattern::Lock, Lock::Taken) => (8, 8, Op::Read),
            (Pattern::Lock, Lock::Counted(count)) => (8, 8, Op::Write(count + 1)),
            (Pattern::Lock, Lock::Leaving) => (0, 8, Op::Write(0)),
            // Zeroes take no room, so a run's memory does not grow with its length.
            _ if self.rng.u8(..100) < write_percent => (0, 64, Op::Write(0)),
            _ => (0, 64, Op::Read),
        };
        let request = Request::new(self.node.id(), line * LINE + offset);
        (Request { lpid: self.lpid, bytes, caching, label, ..request }, op)
    }

    /// The page that a shootdown invalidates next, with a requester that may hold it, or `None`
    /// when a Sync is due.
    pub fn next_invalidation(&mut self) -> Option<(u64, NodeId)> {
        let due = self.unsynced == self.group.outstanding;
        self.unsynced = if due { 0 } else { self.unsynced + 1 };
        let peer = self.rng.u32(..self.group.requesters.len() as u32);
        (!due).then(|| {
            (self.rng.u64(self.lines.clone()) * LINE / 4096, self.group.requesters[peer as usize])
        })
    }

    /// Takes in an answer. An RN-F backs off by its CBusy level, and a lock moves on a step.
    pub fn answered(&mut self, response: &Response, busy: Busy, timing: &Timing) {
        self.in_flight -= 1;
        if self.node.kind() == NodeKind::RnF {
            let level = usize::from(busy.level).checked_sub(1);
            let percent = level.map_or(100, |level| timing.backoff[level].min(100));
            self.window =
                (u32::from(self.group.outstanding) * u32::from(percent) / 100).max(1) as u16;
        }
        if self.group.pattern == Pattern::Lock {
            self.lock = match self.lock {
                Lock::Looking if response.value == 0 => Lock::SeenFree,
                Lock::SeenFree if response.exclusive_ok => Lock::Taken,
                Lock::Taken => Lock::Counted(response.value),
                Lock::Counted(_) => Lock::Leaving,
                Lock::Looking | Lock::SeenFree | Lock::Leaving => Lock::Looking,
            };
        }
    }
}
