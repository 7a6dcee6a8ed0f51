//! Decides when a status register answers a request. It does so after a delay, or never if the
//! handshake is jammed.

use super::Model;
use crate::hw::mesh::{Node, NodeId, NodeKind};
use alloc::collections::VecDeque;
use alloc::vec::Vec;

/// Something that firmware asks for and then waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Handshake {
    /// A home changes its power state.
    Power,
    /// A home flushes a range.
    Flush,
    /// An RN-F or RN-D enters or leaves coherency.
    Coherency,
    /// A gateway's direct link starts or stops.
    DirectLink,
    /// A gateway's agent acknowledges a request for its link.
    LinkUp,
    /// A gateway's agent takes its link down.
    LinkDown,
    /// A gateway enters or leaves the snoop domain.
    SnoopDomain,
    /// A gateway enters or leaves the DVM domain.
    DvmDomain,
}

impl Handshake {
    /// Each one, with its name on the command line.
    pub const NAMED: [(&str, Self); 8] = [
        ("power", Self::Power),
        ("flush", Self::Flush),
        ("coherency", Self::Coherency),
        ("direct-link", Self::DirectLink),
        ("link-up", Self::LinkUp),
        ("link-down", Self::LinkDown),
        ("snoop-domain", Self::SnoopDomain),
        ("dvm-domain", Self::DvmDomain),
    ];

    /// The handshake by which a gateway's agent joins its domain: the DVM domain for a request
    /// agent, and the snoop domain for a home agent.
    pub(super) fn domain_of(agent: Node) -> Self {
        if agent.kind() == NodeKind::CcgRa { Self::DvmDomain } else { Self::SnoopDomain }
    }
}

/// What firmware has asked of one device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Request {
    pub handshake: Handshake,
    /// The node that has the registers.
    pub node: Node,
    /// The device that answers. It differs from `node` for an RN-F, whose registers are in its
    /// crosspoint. A gateway goes by the ID of its request agent.
    pub device: NodeId,
    /// The link or the port.
    pub index: u16,
    /// The device's bit in the port's register.
    pub lane: u16,
}

impl Request {
    pub const fn new(handshake: Handshake, node: Node, index: u16) -> Self {
        Self { handshake, node, device: node.id(), index, lane: 0 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Handshakes {
    delay: u32,
    /// Counts accesses while anything is under way.
    clock: u64,
    /// The requests that await their answers, each with the time of its answer, soonest first.
    under_way: VecDeque<(u64, Request)>,
    /// The requests that wait for a repair, or for another part of the system.
    blocked: Vec<Request>,
    jammed: Vec<(NodeId, Handshake)>,
}

impl Handshakes {
    /// Forgets every request, as a reset does. Faults stay.
    pub fn abandon(&mut self) {
        self.under_way.clear();
        self.blocked.clear();
    }

    pub fn is_jammed(&self, device: NodeId, handshake: Handshake) -> bool {
        self.jammed.contains(&(device, handshake))
    }

    /// Whether a request to `node` is blocked, so that time alone will not answer it.
    pub fn is_blocked_in(&self, node: Node) -> bool {
        self.blocked.iter().any(|request| request.node == node)
    }

    pub fn is_pending(&self, request: Request) -> bool {
        self.blocked.contains(&request) || self.under_way.iter().any(|entry| entry.1 == request)
    }

    /// Starts `request`, unless it is pending.
    pub fn start(&mut self, request: Request) {
        if !self.is_pending(request) {
            // The access that asks is counted too.
            let due = self.clock + u64::from(self.delay) + 1;
            let place = self.under_way.partition_point(|entry| entry.0 <= due);
            self.under_way.insert(place, (due, request));
        }
    }

    /// Tries the blocked requests again, now that something has changed.
    pub fn retry(&mut self) {
        for request in core::mem::take(&mut self.blocked) {
            self.start(request);
        }
    }
}

impl Model {
    /// Delays the answer to each later request by this many accesses. With 3, the third poll is
    /// the first to see it. The default is 0, which answers at once.
    pub fn set_delay(&mut self, accesses: u32) {
        self.handshakes.delay = accesses;
    }

    /// Lets time pass until every request that can be answered has been.
    pub fn settle(&mut self) {
        while let Some(&(due, _)) = self.handshakes.under_way.front() {
            self.handshakes.clock = due;
            self.answer_due();
        }
    }

    /// Injects a fault: the device with this ID no longer completes `handshake`.
    pub fn jam(&mut self, device: NodeId, handshake: Handshake) {
        self.handshakes.jammed.push((device, handshake));
        self.far_ends.news = true;
    }

    /// Removes every injected fault. Requests that were stuck go on.
    pub fn repair(&mut self) {
        self.handshakes.jammed.clear();
        self.far_ends.mend();
        self.handshakes.retry();
    }

    /// Counts one access.
    #[inline]
    pub(super) fn tick(&mut self) {
        if !self.handshakes.under_way.is_empty() {
            self.handshakes.clock += 1;
            self.answer_due();
        }
    }

    #[cold]
    fn answer_due(&mut self) {
        let now = self.handshakes.clock;
        while let Some((_, request)) = self.handshakes.under_way.pop_front_if(|due| due.0 <= now) {
            let jammed = self.handshakes.is_jammed(request.device, request.handshake);
            if jammed || !self.answer(request) {
                self.handshakes.blocked.push(request);
            }
        }
    }

    /// Updates the status. Returns false if the request must still wait for the far end of a link.
    fn answer(&mut self, request: Request) -> bool {
        match request.handshake {
            Handshake::Power => self.answer_power(request.node),
            Handshake::Flush => self.answer_flush(request.node),
            Handshake::Coherency => self.answer_coherency(request),
            _ => return self.answer_link(request),
        }
        true
    }
}
